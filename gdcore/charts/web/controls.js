// The controls that set something: boxes, sliders, the verdict's remedies and the axis pickers.
// Each calls `set({key: text}, dragging)`, and leaves reading the text to whoever answers the player.

import { add, clamp, follow, indexAt, isSideways, nearest, setChanged, setText, typed } from "./basics.js";

const DOUBLE_CLICK = 500; // milliseconds

// A text input that commits an edit on Enter or on losing the focus, and drops it on Escape.
class Box {
  constructor(input, commit) {
    this.input = input;
    const finish = () => {
      if (!this.edited) return;
      this.edited = false;
      commit(input.value);
    };
    input.addEventListener("input", () => (this.edited = true));
    input.addEventListener("blur", finish);
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") finish();
      if (key === "Escape") this.replace(this.text);
    });
  }

  // What is being typed is left alone.
  show(text) {
    this.text = text;
    if (!this.edited) this.replace(text);
  }

  replace(text) {
    this.edited = false;
    if (this.input.value !== text) this.input.value = text;
  }
}

// Calls `listener` when a range input moves. A finger moves it on landing, but may be about to scroll the page.
export function onSlide(range, listener) {
  let before = null; // the value, while it is not known what the finger wants
  range.addEventListener("input", () => before === null && listener());
  range.addEventListener("pointerdown", (down) => {
    if (down.pointerType !== "touch") return;
    before = range.value;
    const decide = (slides) => {
      const was = before;
      before = null;
      if (was === null || was === range.value) return;
      if (slides) listener();
      else range.value = was;
    };
    follow(down, (event) => isSideways(down, event) && decide(true), ({ type }) => decide(type === "pointerup"));
  });
}

// A slider with a box. Its scale is `knots`: places from 0 to 100, each with its value, and logarithmic between two,
// or linear if the first is 0.
export class Slider {
  constructor(parent, key, set) {
    this.root = add(parent, "div", { class: "gd-slider", "data-key": key });
    this.label = add(this.root, "span", { class: "gd-slider-name" });
    const track = add(this.root, "div", { class: "gd-track" });
    this.limit = add(track, "span", { class: "gd-limit" });
    this.limitText = add(this.limit, "span");
    const range = (this.range = add(track, "input", { type: "range", min: 0, max: 100, step: "any" }));
    // With the whole keyboard, since a phone's keypad for numbers has no "e".
    const input = add(this.root, "input", { type: "text", "data-box": key, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.box = new Box(input, (text) => set({ [key]: text }, false));

    // First, so that a tap has slid before it is released.
    onSlide(range, () => {
      const text = this.textAt(range.valueAsNumber);
      this.box.replace(text);
      this.fill();
      if (text === this.moved) return;
      if (this.held) this.moved = text;
      set({ [key]: text }, Boolean(this.held));
    });
    // A held key is a drag too. Without either, as from a screen reader, each change is final.
    const release = () => {
      if (this.moved) set({ [key]: this.moved }, false);
      [this.held, this.moved] = [false, null];
    };
    range.addEventListener("pointerdown", (down) => {
      this.held = true;
      follow(down, () => {}, release);
    });
    range.addEventListener("keydown", (event) => (this.held ||= /^(Arrow|Page|Home|End)/.test(event.key)));
    range.addEventListener("keyup", release);
    range.addEventListener("blur", release);
  }

  // The value at a place, with only as many digits as a small move changes.
  textAt(place) {
    const { knots, unit: least = 0 } = this.spec;
    const index = Math.min(indexAt(knots.map(([at]) => at), place), knots.length - 2);
    const [[from, low], [to, high]] = knots.slice(index);
    const share = (place - from) / (to - from);
    const value = low ? low * (high / low) ** share : high * share;
    if (this.spec.stops) return typed(nearest(this.spec.stops, value), 10);
    const nudge = (0.4 * (low ? value * Math.log(high / low) : high)) / (to - from);
    const unit = Math.max(least, 10 ** Math.floor(Math.log10(nudge)));
    return typed(Math.round(value / unit) * unit, 10);
  }

  placeOf(value) {
    const { knots } = this.spec;
    const index = Math.min(indexAt(knots.map(([, at]) => at), value), knots.length - 2);
    const [[from, low], [to, high]] = knots.slice(index);
    const share = low ? Math.log(value / low) / Math.log(high / low) : value / high;
    return clamp(from + share * (to - from), 0, 100);
  }

  fill() {
    this.root.style.setProperty("--gd-place", this.range.valueAsNumber / 100);
  }

  show(spec, pending) {
    this.root.hidden = !spec;
    if (!spec || (this.spec && (this.held || pending))) return;
    this.spec = spec;
    setChanged(this.range, "step", String(spec.step ?? "any"));
    setText(this.label, spec.label);
    setChanged(this.range, "aria-label", spec.name);
    setChanged(this.range, "aria-valuetext", spec.limit ? `${spec.text}, ${spec.limit.text}` : spec.text);
    setChanged(this.box.input, "aria-label", `${spec.label}, typed`);
    this.box.show(spec.text);
    // A thumb that already stands for this value stays, or small moves could never add up.
    if (Number(this.textAt(this.range.valueAsNumber)) !== spec.value) this.range.value = this.placeOf(spec.value);
    this.fill();
    this.limit.hidden = !spec.limit;
    if (!spec.limit) return;
    this.root.style.setProperty("--gd-limit", this.placeOf(spec.limit.value) / 100);
    setText(this.limitText, spec.limit.text);
  }
}

// The verdict's text, and a button for each remedy.
export class Verdict {
  // After a remedy the focus goes to `home`, so that Space cannot press the next verdict's.
  constructor(root, home, set) {
    Object.assign(this, { root, home, set, pressedAt: -Infinity });
    this.text = add(root, "p", { class: "gd-verdict", role: "status" });
    this.remedies = add(root, "div", { class: "gd-remedies" });
  }

  // While it is `changing`, a screen reader is asked to wait.
  show(verdict, remedies, changing) {
    this.root.hidden = !verdict;
    if (!verdict) return;
    setChanged(this.root, "data-tone", verdict.tone);
    setChanged(this.text, "aria-busy", String(changing));
    setText(this.text, verdict.text);

    const offered = JSON.stringify(remedies);
    // A button that is replaced while it is pressed loses its click.
    if (offered !== this.offered) {
      this.remedies.replaceChildren();
      for (const remedy of remedies) {
        add(this.remedies, "button", { type: "button" }, remedy.label).onclick = (event) => this.press(remedy, event);
      }
    }
    const length = verdict.text.length + offered.length;
    if (!changing || Math.abs(length - this.fittedLength) > 4) this.fit(length);
    this.offered = offered;
  }

  // A long verdict is set smaller before it may push the charts down.
  fit(length = this.fittedLength) {
    const { root, text, remedies } = this;
    this.fittedLength = length;
    const room = parseFloat(getComputedStyle(root).minHeight) - 0.3 * parseFloat(getComputedStyle(root).fontSize);
    for (const size of [1, 0.9, 0.8]) {
      root.style.setProperty("--gd-shrink", size);
      if (!(Math.max(text.scrollHeight, remedies.scrollHeight) > room)) break;
    }
  }

  press(remedy, { detail, timeStamp }) {
    this.home.focus({ preventScroll: true });
    if (detail > 1 || timeStamp - this.pressedAt < DOUBLE_CLICK) return;
    this.pressedAt = timeStamp;
    this.set(remedy.set);
  }
}

// Two lists that choose the θ on the landscape's axes. Picking the other's θ swaps them.
export class AxisPickers {
  constructor(root, set) {
    this.root = root;
    const pickers = (this.pickers = [...root.querySelectorAll("select")]);
    pickers.forEach((picker, which) => {
      picker.onchange = () => {
        const other = pickers[1 - which];
        if (other.value === picker.value) other.value = this.picked[which];
        this.picked = pickers.map(({ value }) => value);
        set({ axes: this.picked.join() }, false);
      };
    });
  }

  show(axes, pending) {
    this.root.hidden = !axes;
    if (!axes || pending) return;
    this.picked = axes.chosen.map(String);
    this.pickers.forEach((picker, which) => {
      if (axes.options !== this.options) picker.replaceChildren(...axes.options.map((name, index) => new Option(name, index)));
      if (picker.value !== this.picked[which]) picker.value = this.picked[which];
    });
    this.options = axes.options;
  }
}

// A box for θ, which stays behind a hint until it is asked for or the start has been moved.
export class TypedStart {
  constructor(parts, home, set) {
    this.parts = parts;
    const input = parts.typing.querySelector("input");
    this.box = new Box(input, (text) => set({ start: text.trim() || "none" }, false));
    parts.type.onclick = () => {
      this.asked = true;
      this.show(this.start, false);
      input.focus();
      input.select();
    };
    parts.reset.onclick = () => {
      this.asked = false;
      home.focus({ preventScroll: true });
      set({ start: "none" }, false);
    };
  }

  show(start, pending) {
    const { typing, hint, starting, reset } = this.parts;
    this.start = start;
    typing.hidden = !(start && (this.asked || start.chosen));
    hint.hidden = !start || !typing.hidden;
    if (!start) return;
    setText(starting, start.label);
    reset.hidden = !start.resets;
    if (!pending) this.box.show(start.text);
  }
}
