// Pictures and an animation for slides. A second player, out of sight and of a fixed size, lays them out.

const PICTURE_ZOOM = 2;
const FRAME_TIME = 5; // these are in hundredths of a second
const FIRST_FRAME_TIME = 60;
const LAST_FRAME_TIME = 200;
const MOVING = ".gd-overlay, .gd-readout";

const understudies = new Map(); // kept, since each listens to the window for good
let lastJob = Promise.resolve();

// Calls `job` with a Player or Single of that `form`, when earlier jobs have finished with it.
function offstage(Kind, form, job) {
  const start = async () => {
    if (!understudies.has(Kind)) understudies.set(Kind, new Kind());
    const understudy = understudies.get(Kind);
    const wings = add(document.body, "div", { class: "gd-wings", "data-form": form, inert: "" });
    wings.append(understudy.root);
    sizeToWindow(understudy.root);
    try {
      return await job(understudy);
    } finally {
      wings.remove();
    }
  };
  return (lastJob = lastJob.then(start, start));
}

// Gives `job` a copy of what `player` shows now, with the `chosen` chart alone, or with all.
function withCopy(player, chosen, job) {
  const [{ scene }, logCost, { theme }] = [player, player.log.checked, player.root.dataset];
  return offstage(Player, chosen ? "picture" : "animation", (copy) => {
    const words = scene.labels.length > 1 ? `run 1 (${scene.labels[0]})` : scene.labels[0];
    const method = words[0].toUpperCase() + words.slice(1);
    copy.show({ ...scene, method, stale: false, dragged: [], seek: null, workedStep: null }, theme);
    copy.clock.restAt(0);
    copy.log.checked = logCost;
    copy.stage.choose(chosen ?? "fit", Boolean(chosen));
    copy.showCharts();
    copy.stage.measure();
    copy.layOut();
    return job(copy);
  });
}

function pictureOf(root) {
  const painter = new Painter(root, PICTURE_ZOOM);
  painter.paint(root);
  return new Promise((done) => painter.canvas.toBlob(done));
}

// At the step where the player rests or, while it plays, at the end.
function playerPicture(player, name) {
  const tick = player.clock.playing ? Infinity : player.clock.tick;
  return withCopy(player, name, (copy) => {
    copy.clock.restAt(tick);
    return pictureOf(copy.root);
  });
}

function singlePicture({ chart, root }) {
  return offstage(Single, "picture", (copy) => {
    copy.show(chart.panel, root.dataset.theme);
    Object.assign(copy.chart, { turn: chart.turn, tilt: chart.tilt }).measure();
    return pictureOf(copy.root);
  });
}

// `onProgress` is told the share that is done.
function animation(player, onProgress) {
  return withCopy(player, null, async (copy) => {
    const { clock, root } = copy;
    const painter = new Painter(root, 1);
    const { pen, canvas: { width, height } } = painter;
    painter.paint(root, MOVING);
    const still = pen.getImageData(0, 0, width, height);
    const pixelsAt = (position) => {
      Object.assign(clock, { position, playing: true }); // so that it glides between steps
      copy.render();
      clock.playing = false;
      pen.putImageData(still, 0, 0);
      for (const part of root.querySelectorAll(MOVING)) painter.paint(part);
      return new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
    };

    const gif = new Gif(width, height, [0, 0.3, 1].map(pixelsAt));
    const last = Math.ceil((100 * clock.seconds) / FRAME_TIME);
    for (let frame = 0; frame <= last; frame++) {
      gif.add(pixelsAt(frame / last), { 0: FIRST_FRAME_TIME, [last]: LAST_FRAME_TIME }[frame] ?? FRAME_TIME);
      onProgress(frame / last);
      await aMoment();
    }
    return gif.blob();
  });
}

// Lets the page answer its user. A timer would crawl once she turned to another tab.
function aMoment() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((done) => {
    port1.onmessage = done;
    port2.postMessage(null);
  });
}

// A button that downloads what `make` promises. It is deaf meanwhile, so a double click gives one file.
function savesFile(button, title, make) {
  button.onclick = async ({ detail }) => {
    if (detail > 1 || button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", true);
    try {
      const name = title().toLowerCase().match(/[a-z]+/g).slice(0, 4).join("-");
      const file = await make();
      const href = URL.createObjectURL(file);
      Object.assign(document.createElement("a"), { href, download: `gdcore-${name}.${file.type.split("/")[1]}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } finally {
      button.removeAttribute("aria-busy");
    }
  };
}

function offerPicture(chart, make) {
  const label = "Download this chart as a picture";
  const button = add(chart.heading, "button", { type: "button", class: "gd-save", title: label, "aria-label": label });
  add(add(button, "svg", { viewBox: "0 0 16 16" }), "path", { d: "M8 1v9M4 6.5l4 4l4-4M2 14h12" });
  chart.enlarge?.before(button);
  savesFile(button, () => chart.panel.title, make);
}

// A row of buttons: each of the player's charts, and the animation.
class Slides {
  constructor(player) {
    const root = (this.root = Object.assign(document.createElement("div"), { className: "gd gd-slides" }));
    add(root, "span", {}, "For slides:");
    const pictures = Object.entries(player.stage.charts).map(([name, chart]) => {
      const button = add(root, "button", { type: "button" });
      savesFile(button, () => chart.panel.title, () => playerPicture(player, name));
      return [button, chart];
    });
    const button = add(root, "button", { type: "button" }, "Animation (GIF)");
    savesFile(button, () => "animation", () => animation(player, (done) => button.style.setProperty("--gd-place", done)));

    const follow = () => {
      setChanged(root, "data-theme", player.root.dataset.theme ?? "light");
      root.hidden = !player.runs.length;
      for (const [button, { figure, panel }] of pictures) {
        button.hidden = figure.hidden;
        setText(button, `${panel?.title} (PNG)`);
      }
    };
    follow();
    new MutationObserver(follow).observe(player.root, { attributeFilter: ["class", "data-theme"] });
    for (const [, { title }] of pictures) new MutationObserver(follow).observe(title, { childList: true });
  }
}
