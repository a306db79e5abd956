// The player with no Python behind it: in a saved file, and in a notebook's frame.

import { add, nearest, setText, shown, typed } from "../../charts/web/basics.js";
import { Player } from "../../charts/web/player.js";
import { savePicture, Slides } from "./slides.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");

// Gives a function that resolves the references of Python's SharedParts.
// A part that scenes share stays one object, so the player sees that it is not new.
function resolver(parts) {
  const opened = [];
  const open = (part) => {
    if (part === null || typeof part !== "object") return part;
    if ("$" in part) return (opened[part.$] ??= open(parts[part.$]));
    if (Array.isArray(part)) return part.map(open);
    return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, open(value)]));
  };
  return open;
}

// The number in a typed text, or NaN. Python's `pattern` admits only what the page reads alike.
function readNumber(typedText, pattern) {
  const text = typedText.trim().replaceAll("−", "-");
  return new RegExp(pattern).test(text) ? Number(text.replace(",", ".")) : NaN;
}

// Answers the player as the server would, from runs that were computed beforehand.
class Saved {
  constructor({ runs, parts, numberPattern }) {
    Object.assign(this, { runs, numberPattern, open: resolver(parts), scale: runs[0].scale, alpha: runs[0].alpha });
    const send = runs.length > 1 && ((action) => this.act(action));
    this.player = new Player({ send, keys: ["alpha", "scale"], onPicture: savePicture });
    const label = add(this.player.parts.sliders, "label", { class: "gd-scaling" });
    this.scaling = add(label, "input", { type: "checkbox" });
    this.scaling.onchange = () => this.act({ set: { scale: this.scaling.checked } });
    this.scalingName = add(label, "span");
    label.hidden = runs.every(({ scale }) => scale === this.scale);
    document.querySelector("main").append(this.player.root);
    document.querySelector("#slides").append(new Slides(this.player).root);
    DARK.addEventListener("change", () => this.player.show({}, this.theme));
    this.act({ set: {} });
  }

  get theme() {
    return DARK.matches ? "dark" : "light";
  }

  // `this.alpha` is the α last asked for, which comes back when the scaling does.
  act({ set, dragging = false }) {
    const alpha = readNumber(String(set.alpha ?? this.alpha), this.numberPattern);
    const usable = alpha > 0 && alpha < Infinity;
    if (usable) this.alpha = alpha;
    this.scale = set.scale ?? this.scale;

    const alike = this.runs.filter(({ scale }) => scale === this.scale);
    const stops = alike.map((run) => run.alpha);
    const run = alike[stops.indexOf(nearest(stops, this.alpha))];
    const kind = alike.length === this.runs.length ? "" : this.scale ? "scaled " : "raw ";
    let notice = null;
    if (!usable) notice = "α must be a number above 0, such as 0.01, with no thousands mark.";
    else if (typed(run.alpha, 10) !== typed(this.alpha, 10)) {
      notice = `This file has no ${kind}run at α = ${shown(this.alpha, 10)}, so it shows the nearest.`;
    }
    this.show(this.open(run.scene), stops, { notice, dragged: dragging ? ["alpha"] : [] });
  }

  show(scene, stops, more) {
    const racing = scene.labels.length > 1;
    const isSaved = ({ set }) => this.runs.some(({ scale, alpha }) => scale === set.scale && alpha === set.alpha);
    const verdict = scene.verdict && { ...scene.verdict, remedies: scene.verdict.remedies.filter(isSaved) };
    // Each stop gets as much of the slider as any other, so that a hand can find the close ones.
    const gap = 100 / (stops.length - 1);
    const even = stops.length > 1 && { knots: [...stops].sort((a, b) => a - b).map((stop, index) => [gap * index, stop]), step: gap - 1e-6 };
    const alpha = { ...scene.alpha, ...even, stops, label: racing ? "Run 1’s α" : scene.alpha.label };
    this.player.show({ ...scene, verdict, alpha, ...more }, this.theme);
    this.scaling.checked = this.scale;
    setText(this.scalingName, racing ? "Scale run 1’s features" : "Scale the features");
    // Python has escaped the names in these.
    document.querySelector("#coefficients").innerHTML = scene.coefficients;
    document.querySelector("#settings").innerHTML = scene.settings.map((item) => `<li>${item}</li>`).join("");
  }
}

export const openSaved = (content) => new Saved(content);

// Fits the frame to the player, and the player to the notebook's theme, which shows in the colour of its text.
export function openInFrame(scene) {
  const [player, frame] = [new Player({ onPicture: savePicture }), window.frameElement];
  const theme = () => {
    const [, green] = frame ? parent.getComputedStyle(frame).color.match(/[\d.]+/g) ?? [] : [];
    return green > 128 ? "dark" : "light";
  };
  const show = (patch) => {
    player.show(patch, theme());
    document.documentElement.style.background = getComputedStyle(player.root).getPropertyValue("--gd-paper");
  };
  player.root.classList.add("gd-framed");
  document.body.append(player.root);
  show(scene);
  if (!frame) return;
  frame.nextElementSibling?.remove(); // the note for where scripts may not run
  new ResizeObserver(() => (frame.style.height = `${document.body.offsetHeight + 1}px`)).observe(document.body);
  // JupyterLab leaves the focus in a frame when its cell's margin is clicked, and then hears no keys.
  const returnFocus = () => parent.document.activeElement === frame && frame.closest("[tabindex]")?.focus({ preventScroll: true });
  parent.addEventListener("pointerdown", returnFocus, true);
  addEventListener("pagehide", () => parent.removeEventListener("pointerdown", returnFocus, true));
  // Notebooks have no event in common for a change of theme.
  setInterval(() => theme() === player.root.dataset.theme || show({}), 500);
}
