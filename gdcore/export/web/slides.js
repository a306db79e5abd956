// Downloads for slides: a picture of a chart, and an animation of all the player's.

import { add, setChanged, setText } from "../../charts/web/basics.js";
import { Clock } from "../../charts/web/clock.js";
import { ANIMATION, PICTURE, slide, snapshot } from "./picture.js";
import { readout } from "../../charts/web/playback.js";
import { filling, frameOf } from "../../charts/web/traces.js";

const FRAME_TIME = 100; // these are in milliseconds
const FIRST_FRAME_TIME = 600;
const LAST_FRAME_TIME = 2000;

const saving = new Set();

// Downloads the blob that `make` gives. A double click gives one file.
async function save({ detail }, name, make) {
  if (detail > 1 || saving.has(name)) return;
  saving.add(name);
  try {
    const href = URL.createObjectURL(await make());
    Object.assign(document.createElement("a"), { href, download: `gdcore-${name}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    saving.delete(name);
  }
}

// A slide of the player's scene, as it stands where `clock` does.
function playerSlide(charts, { scene, runs }, clock, form) {
  const { step, j, equation } = readout(runs[0], frameOf(runs[0], clock), scene.equation);
  const key = (label, index) => [[`${index + 1} `, index < 6 ? `run${index}` : "muted", 700], [`${label}    `, index < 6 ? `run${index}` : "muted"]];
  const racing = runs.length > 1;
  const heading = racing ? scene.labels.flatMap(key) : [[scene.labels[0], "muted"]];
  const numbers = [[[`${racing ? "Run 1: " : ""}${step}    ${j}`]], [[equation, "run0", 700]]].map((line) => Object.assign(line, { lines: 1 }));
  const formula = scene.equation.formula ? [[[scene.equation.formula, "ink", 700]]] : [];
  return slide(charts, filling(scene, runs, clock), [...formula, Object.assign(heading, { lines: 7 }), ...numbers], form);
}

// A copy of the player's clock at this position, so that playback is not disturbed.
function clockAt({ clock: { ticks } }, position, playing = false) {
  const clock = new Clock();
  clock.load(ticks);
  return Object.assign(clock, { position, playing });
}

// Downloads a chart as a PNG. A `player`'s is shown at the step where it rests or, while it plays, at the end.
export function savePicture(click, chart, player) {
  const name = chart.panel.title.toLowerCase().match(/[a-z]+/g).slice(0, 4).join("-");
  return save(click, `${name}.png`, () => {
    if (!player) return slide([snapshot(chart)], null, [], PICTURE);
    return playerSlide([snapshot(chart)], player, clockAt(player, player.clock.playing ? 1 : player.clock.position), PICTURE);
  });
}

// Gives the animation's frames as [PNG, milliseconds]. `onProgress` is told the share that is done.
async function animationFrames(player, onProgress) {
  const [charts, shown, clock] = [player.panels.used.map(snapshot), { ...player }, clockAt(player, 0, true)];
  const [frames, last] = [[], Math.ceil((1000 * clock.seconds) / FRAME_TIME)];
  let before = null;
  for (let frame = 0; frame <= last; frame++) {
    clock.position = frame / last;
    const [now, time] = [clock.tick + clock.blend, { 0: FIRST_FRAME_TIME, [last]: LAST_FRAME_TIME }[frame] ?? FRAME_TIME];
    if (now === before) frames.at(-1)[1] += time;
    else frames.push([await playerSlide(charts, shown, clock, ANIMATION), time]);
    before = now;
    onProgress(frame / last);
  }
  return frames;
}

// A row of buttons: each of the player's charts and, where something can make frames `intoGif`, the animation.
export class Slides {
  constructor(player, intoGif) {
    const root = (this.root = Object.assign(document.createElement("div"), { className: "gd gd-slides" }));
    add(root, "span", {}, "For slides:");
    const pictures = Object.values(player.panels.charts).map((chart) => {
      const button = add(root, "button", { type: "button" });
      button.onclick = (click) => savePicture(click, chart, player);
      return [button, chart];
    });
    if (intoGif) this.offerAnimation(player, intoGif);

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
    for (const [, { title }] of pictures) new MutationObserver(follow).observe(title, { childList: true, characterData: true, subtree: true });
  }

  offerAnimation(player, intoGif) {
    const button = add(this.root, "button", { type: "button" }, "Animation (GIF)");
    const notice = add(this.root, "p", { class: "gd-notice", role: "status" });
    const make = async () => {
      button.setAttribute("aria-busy", true);
      setText(notice, "");
      try {
        return await intoGif(await animationFrames(player, (done) => button.style.setProperty("--gd-place", 0.9 * done)));
      } finally {
        button.removeAttribute("aria-busy");
      }
    };
    button.onclick = (click) => save(click, "animation.gif", make).catch(({ message }) => setText(notice, `The animation could not be made. ${message}`));
  }
}
