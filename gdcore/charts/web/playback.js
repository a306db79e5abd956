// The buttons, keys and readout of playback.

import { indexAt, number, setChanged, setText, WHOLE } from "./basics.js";
import { onSlide } from "./controls.js";
import { coefficientsAt } from "./traces.js";

// A function has `names` for its variables, and a model `terms` for its coefficients.
function equation({ names, opening, terms, closing }, coefficients) {
  if (names) return names.map((name, j) => `${name} = ${number(coefficients[j])}`).join(", ");
  const parts = terms.slice(0, 9).map((term, j) => {
    const b = coefficients[j];
    return (j ? `${b < 0 ? "−" : "+"}\u00a0${number(Math.abs(b))}` : number(b)) + (term && `·${term}`);
  });
  return `${opening}${parts.join(" ")}${terms.length > 9 ? " …" : ""}${closing}`;
}

export function readout(run, frame, words) {
  const progress = `${WHOLE.format(run.steps[frame])} of ${WHOLE.format(run.lastStep)}`;
  const epoch = Math.max(1, Math.ceil(run.passes[frame]));
  return {
    step: run.stepsPerPass > 1 ? `Update ${progress}${run.lastStep ? `, epoch ${WHOLE.format(epoch)}` : ""}` : `Iteration ${progress}`,
    j: `J = ${number(run.costs[frame])}${run.heldOut ? `, held out ${number(run.heldOut[frame])}` : ""}`,
    equation: equation(words, coefficientsAt(run, frame)),
  };
}

export class Playback {
  constructor(root, parts, clock) {
    Object.assign(this, { root, parts, clock });
    const toggle = () => (clock.playing ? clock.pauseAt(clock.tick) : clock.play());
    const step = (by) => clock.pauseAt(clock.tick + by);
    parts.play.onclick = toggle;
    parts.back.onclick = () => step(-1);
    parts.forward.onclick = () => step(1);
    onSlide(parts.scrub, () => clock.pauseAt(indexAt(clock.positions, parts.scrub.valueAsNumber)));
    parts.speed.onchange = () => (clock.speed = Number(parts.speed.value));

    const keys = {
      " ": toggle,
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => clock.pauseAt(0),
      End: () => clock.pauseAt(Infinity),
    };
    document.addEventListener("keydown", (event) => {
      if (!keys[event.key] || !this.enabled || !this.isMeant(event)) return;
      event.preventDefault();
      keys[event.key]();
    });
  }

  // A key is ours within the player, or anywhere round a lone one, unless a control has a use for it.
  isMeant({ target, key, defaultPrevented, altKey, ctrlKey, metaKey }) {
    if (defaultPrevented || altKey || ctrlKey || metaKey) return false;
    const around = target.contains(this.root) && target.querySelectorAll(".gd-player").length === 1;
    const users = key === " " ? "button:not(.gd-handle), [type=checkbox]" : ".gd-slider input";
    return (around || this.root.contains(target)) && !target.matches(`${users}, [type=text], select`);
  }

  enable(enabled) {
    this.enabled = enabled;
    for (const name of ["play", "back", "forward", "scrub"]) this.parts[name].disabled = !enabled;
  }

  show(run, frame, words) {
    const { clock, parts } = this;
    const said = readout(run, frame, words);
    for (const [name, text] of Object.entries(said)) setText(parts[name], text);
    parts.j.classList.toggle("gd-both", Boolean(run.heldOut));
    parts.scrub.value = clock.position;
    parts.scrub.style.setProperty("--gd-place", clock.position);
    if (!clock.playing) setChanged(parts.scrub, "aria-valuetext", said.step);
    setChanged(parts.play, "aria-label", clock.playing ? "Pause" : "Play");
    parts.play.classList.toggle("gd-playing", clock.playing);
  }
}
