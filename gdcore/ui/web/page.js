// Joins the channel to the page: the player, the address bar, and Streamlit's reruns.

import "../../charts/web/plotly.js"; // the largest, so it is asked for at once
import { Player } from "../../charts/web/player.js";
import { Single } from "../../charts/web/single.js";
import { savePicture, Slides } from "../../export/web/slides.js";
import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { PointsTable } from "./points_table.js";

const WAIT_SHOWN_AFTER = 400; // ms
const RERUN_AGAIN = 700; // ms before a rerun that has not begun is asked for again
const FAILED = "These charts could not be drawn. Go back, or change a setting.";
const NOT_PASSED = "Its frames did not reach the server, or its answer did not come back. The pictures need no server.";

function closePhoneSidebar() {
  const button = "[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
  if (matchMedia("(max-width: 768px)").matches) document.querySelector(button)?.click();
}

class Page {
  constructor() {
    this.address = new Address();
    this.channel = new Channel(this);
    this.send = (action) => {
      this.channel.send(action);
      const lesson = !action.dragging && document.querySelector(".st-key-lesson");
      if (lesson) document.body.style.setProperty("--gd-lesson", `${lesson.getBoundingClientRect().height}px`);
      this.showWait();
    };
    this.player = new Player({ send: this.send, onPicture: savePicture });
    this.place = document.createElement("div");
    this.place.append(this.player.root);
    this.place.hidden = true;
    this.table = new PointsTable((action) => (this.send(action), this.channel.count));
    this.parts = new Map(); // single charts and live HTML, kept while Streamlit unmounts them
    this.sign = Object.assign(document.createElement("div"), { className: "gd-wait", hidden: true });
    this.sign.innerHTML = "<span role=status></span><progress aria-label=Progress></progress>";
    document.body.append(this.sign);
    this.wantsTab = new URLSearchParams(location.search).has("tab");
    closePhoneSidebar(); // Streamlit remembers an open one, which would cover what a link came to show

    addEventListener("popstate", () => this.send({ open: this.address.link }));
    // By a double click's second half, a rerun may have put another button under the pointer.
    const second = (event) => event.detail > 1 && event.target.closest?.(".stButton");
    addEventListener("click", (event) => second(event) && event.stopPropagation(), true);
  }

  mount(content, { parentElement: parent, setTriggerValue, setStateValue }) {
    const { kind, key, token, panel, revealing } = content;
    if (kind === "relay") return this.channel.relay.use(setStateValue);
    if (kind === "relayed") return this.channel.relay.deliver(content);
    this.theme = getComputedStyle(parent).colorScheme === "dark" ? "dark" : "light";
    document.body.dataset.gdTheme = this.theme;
    const root = kind === "player" ? this.place : this.part(kind, key).root;
    if (root.parentElement !== parent) parent.append(root);
    if (kind === "chart") this.part(kind, key).show(panel, this.theme);
    if (kind !== "player") return;
    this.trigger = setTriggerValue;
    if (revealing && revealing !== this.revealed) {
      closePhoneSidebar();
      parent.closest("[data-testid=stMain]")?.scrollTo(0, 0);
    }
    this.revealed = revealing;
    if (!this.place.hidden) this.player.show({}, this.theme, this.channel.pending);
    this.channel.use(token);
    this.showWait();
  }

  part(kind, key) {
    const make = {
      chart: () => new Single({ send: this.send, onPicture: savePicture }),
      slides: () => new Slides(this.player, (frames) => this.intoGif(frames)),
      points: () => this.table,
      live: () => ({ root: document.createElement("div") }),
    };
    if (!this.parts.has(key)) this.parts.set(key, make[kind]());
    return this.parts.get(key);
  }

  // server/gif.py has the other end.
  async intoGif(frames) {
    const headers = { "Gdcore-Token": this.channel.token, "Gdcore-Frames": frames.map(([png, time]) => `${png.size}:${time}`).join() };
    const request = { method: "PUT", headers, body: new Blob(frames.map(([png]) => png)) };
    const response = await fetch(new URL("../../../../gdcore-animation", import.meta.url), request).catch(() => null);
    const type = response?.headers.get("Content-Type") ?? "";
    if (type === "image/gif") return response.blob();
    const explained = [400, 403].includes(response?.status) && !type.includes("html");
    throw new Error((explained && (await response.text())) || NOT_PASSED);
  }

  // server/replies.py says what a reply holds.
  answered(reply) {
    const { channel } = this;
    const { scene, live = {}, link = null, stale, hasCharts } = reply;
    const playerChanged = hasCharts && (reply.n !== this.reply?.n || Object.keys(scene).length);
    this.reply = reply;
    this.place.hidden = !hasCharts;
    for (const [key, html] of Object.entries(live)) this.part("live", key).root.innerHTML = html;
    if (link !== null && !channel.pending.length) this.address.write(link);
    this.askForRerun(stale);
    if (!stale) this.setCut(false);
    this.showWait();
    if (reply.table && !channel.unanswered.length) this.table.show(reply.table, reply.n);
    if (playerChanged) this.player.show(scene, this.theme, channel.pending);
    if (hasCharts && this.wantsTab) this.showTab();
  }

  // The number of the View that the player has drawn, or null while anything is on its way to it.
  get drawnInPlayer() {
    const busy = this.isCut || this.channel.pending.length || this.player.busy;
    return busy ? null : (this.reply?.view ?? null);
  }

  // The same number, once Streamlit's widgets, the tab's chart and the address bar agree with it too.
  get drawn() {
    const finished = `[data-test-script-state=notRunning] [data-gd-rerun="${this.reply?.rerun}"]`;
    const busy = this.address.writing || this.parts.values().some((part) => part.chart?.busy);
    return !busy && document.querySelector(finished) ? this.drawnInPlayer : null;
  }

  // Streamlit drops a request while its own connection is down, so it is repeated until heard.
  askForRerun(wanted) {
    if (wanted && !this.asking) {
      const ask = () => this.trigger("rerun", Date.now());
      this.asking = setInterval(() => this.channel.relay.isAnswering || ask(), RERUN_AGAIN);
      ask();
    } else if (!wanted) {
      clearInterval(this.asking);
      this.asking = null;
    }
  }

  cut() {
    this.progress = null;
    this.setCut(true);
  }

  // The server has restarted, or has let this visit go. A rerun makes a new one, with a new token.
  lost() {
    this.cut();
    this.askForRerun(true);
  }

  // Until both connections are back, Streamlit's controls take no action that would be lost.
  setCut(cut) {
    this.isCut = cut;
    document.body.classList.toggle("gd-cut", cut);
    this.showWait();
  }

  working(progress) {
    this.progress = progress;
    this.showWait();
  }

  showWait() {
    const { sign, progress, reply } = this;
    const [words, bar] = sign.children;
    const waiting = this.isCut || !reply || reply.failed || progress || this.channel.unanswered.length;
    clearTimeout(this.waitTimer);
    if (!waiting) sign.hidden = true;
    else if (progress) sign.hidden = false;
    else this.waitTimer = setTimeout(() => (sign.hidden = false), WAIT_SHOWN_AFTER);
    let text = progress?.text ?? (reply?.failed ? FAILED : "Working…");
    if (this.isCut) text = "Reconnecting…";
    bar.hidden = text === FAILED;
    if (words.textContent !== text) words.textContent = text;
    if (progress?.done) bar.value = progress.done;
    else bar.removeAttribute("value");
  }

  // A link that names a tab brings it into view, while its contents arrive and until the visitor moves.
  showTab() {
    this.wantsTab = false;
    const scroll = () => document.querySelector(".stTabs")?.scrollIntoView({ block: "nearest" });
    const growing = new ResizeObserver(scroll);
    growing.observe(this.place.closest("[data-testid=stMainBlockContainer]"));
    for (const event of ["wheel", "pointerdown", "keydown", "touchstart"]) {
      addEventListener(event, () => growing.disconnect(), { once: true, capture: true, passive: true });
    }
    setTimeout(() => growing.disconnect(), 5000);
  }
}

window.gdcorePage ??= new Page();
