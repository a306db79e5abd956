// Dragging the start: on the landscape, or by taking hold of the line on the Fit chart.
// points.js drags typed points by the same means.

import { add, ARROWS, between, clamp, follow, setText, weighted } from "./basics.js";

const SLACK = 4; // pixels: a mere click moves nothing
export const FINGER_REACH = 22;

export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

// A ring over a chart, which can be moved with the arrow keys. Pointers pass through it, to the chart.
export class Handle {
  // `grab` begins a gesture: {move(place), end()}.
  constructor(chart, label, grab) {
    this.chart = chart;
    this.button = add(chart.frame, "button", { type: "button", class: "gd-handle", "aria-label": label, hidden: "" });
    let gesture = null;
    const end = () => {
      gesture?.end();
      gesture = null;
    };
    this.button.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key].map((direction) => direction * (event.shiftKey ? 20 : 4));
      gesture ??= grab(this);
      gesture.move({ x: this.x + right, y: this.y + down });
    });
    this.button.addEventListener("keyup", end);
    this.button.addEventListener("blur", end);
  }

  // Without a place, it is hidden.
  place({ x, y } = {}) {
    const { left, top, width, height } = x === undefined ? {} : this.chart.area;
    const hidden = !(x > -5 && y > -5 && x < width + 5 && y < height + 5);
    [this.x, this.y] = [x, y];
    if (this.button.hidden !== hidden) this.button.hidden = hidden;
    if (!hidden) this.button.style.transform = `translate(${left + x}px, ${top + y}px)`;
  }

  isAt(place, reach) {
    return !this.button.hidden && distance(this, place) < reach;
  }
}

// The values at a place, rounded to about a pixel, so that a drag gives numbers one could type.
export function roundedAt(chart, place) {
  const beside = chart.valuesAt({ x: place.x + 1, y: place.y - 1 });
  return chart.valuesAt(place).map((value, axis) => {
    const unit = 10 ** Math.floor(Math.log10(Math.abs(beside[axis] - value)));
    return Number((Math.round(value / unit) * unit).toPrecision(15));
  });
}

// What all drags share. `onMove(values, dragging, drag)` is told of each new start or point.
// Of two on one chart, the one that was made first has the first claim on a press.
export class Drag {
  name = "start"; // of what is dragged
  near = "gd-near"; // the chart's class while the pointer could take hold

  constructor(chart, onMove) {
    Object.assign(this, { chart, onMove, enabled: false, busy: false });
    const { frame } = chart;
    const takes = (event) => this.enabled && event.target.closest(".draglayer") && this.takes(chart.locate(event), event);
    this.tip = chart.tip ??= add(frame, "div", { class: "gd-tip", hidden: "" });
    const press = (down) => {
      if (this.busy || down.button || down.defaultPrevented || !takes(down)) return;
      down.preventDefault(); // so that Plotly begins no zoom
      const from = chart.locate(down);
      const gesture = this.grab(from);
      let moving = false;
      const move = (event) => {
        moving ||= distance(chart.locate(event), from) >= SLACK;
        if (moving) gesture.move(chart.locate(event));
      };
      follow(down, move, gesture.end);
    };
    frame.addEventListener("pointerdown", press, true);
    // While something is held, a finger neither scrolls nor zooms, and nothing answers a hover.
    const keep = (event) => {
      if (!this.busy) return;
      event.preventDefault();
      event.stopPropagation();
    };
    for (const type of ["touchstart", "mousemove"]) frame.addEventListener(type, keep, { capture: true, passive: false });
    frame.addEventListener("pointermove", (event) => frame.classList.toggle(this.near, Boolean(takes(event))));
    frame.addEventListener("pointerleave", () => frame.classList.remove(this.near));
  }

  // `valuesAt` gives what to report for a place on the chart.
  gesture(valuesAt) {
    const { chart } = this;
    let values = null;
    this.busy = true;
    return {
      move: ({ x, y }) => {
        chart.frame.classList.add("gd-dragging");
        chart.frame.dataset.held = this.name;
        this.at = { x: clamp(x, 0, chart.area.width), y: clamp(y, 0, chart.area.height) };
        const next = valuesAt(this.at);
        if (String(next) !== String(values)) this.onMove((values = next), true, this);
      },
      end: () => {
        [this.busy, this.at, this.tip.hidden] = [false, null, true];
        chart.frame.classList.remove("gd-dragging");
        delete chart.frame.dataset.held;
        if (values) this.onMove(values, false, this);
      },
    };
  }

  // Shows `text` beside what is held, on the side that has room.
  showTip(text) {
    if (!this.at) return;
    const [{ x, y }, { left, top, width, height }] = [this.at, this.chart.area];
    const shift = `${(-100 * x) / width}%, ${y < height / 3 ? "1.3em" : "calc(-100% - 1.3em)"}`;
    this.tip.style.cssText = `left:${left + x}px;top:${top + y}px;transform:translate(${shift})`;
    this.tip.hidden = false;
    setText(this.tip, text);
  }
}

export class StartDrag extends Drag {
  constructor(chart, onStart) {
    super(chart, onStart);
    this.handle = new Handle(chart, "The start. Move it with the arrow keys", () => this.grab());
    this.handle.button.classList.add("gd-start-handle");
    chart.onClick = (place, answers) => {
      if (!this.enabled || this.busy || answers) return;
      const gesture = this.grab();
      gesture.move(place);
      gesture.end();
    };
  }

  takes(place, { pointerType }) {
    return this.handle.isAt(place, pointerType === "touch" ? FINGER_REACH : this.chart.size.font);
  }

  grab() {
    const [{ theta, axes }, { chart }] = [this.start, this];
    return this.gesture((place) => {
      const [values, moved] = [roundedAt(chart, place), [...theta]];
      axes.forEach((index, axis) => (moved[index] = values[axis]));
      if (axes.length > 1) this.handle.place(place);
      return moved;
    });
  }

  show(start, run, pending) {
    const { chart, handle } = this;
    Object.assign(this, { start, enabled: Boolean(start && chart.axes) });
    if (!this.enabled) return handle.place();
    const [x, y] = start.axes.map((index) => start.theta[index]);
    if (!(this.busy || pending) || y === undefined) handle.place(chart.placeOf(x, y ?? run.heights[0]));
  }
}

// The line has a handle for each θ. Taken near one, it turns about the other; between them, it shifts.
export class LineDrag extends Drag {
  constructor(chart, onStart) {
    super(chart, onStart);
    const names = ["The line's right end", "The line's left end"];
    this.handles = names.map((name) => new Handle(chart, `${name}. Move it with the arrow keys`, (handle) => this.grab(handle)));
  }

  // The line's place above the value `x`.
  above(x) {
    const { x: xs, y: ys } = this.line;
    return this.chart.placeOf(x, between(ys[0], ys.at(-1), (x - xs[0]) / (xs.at(-1) - xs[0])));
  }

  // Not while panning. A finger away from the handles may be scrolling the page.
  takes(place, { pointerType, shiftKey }) {
    if (shiftKey || this.chart.plot.layout.dragmode === "pan") return false;
    if (pointerType === "touch") return this.handles.some((handle) => handle.isAt(place, FINGER_REACH));
    const [here, next] = [0, 1].map((by) => this.above(this.chart.valuesAt({ x: place.x + by, y: 0 })[0]).y);
    return place.inside && Math.abs(place.y - here) / Math.hypot(1, next - here) < 0.6 * this.chart.size.font;
  }

  grab({ x, y }) {
    const { chart } = this;
    const { places, toTheta, digits, level } = this.grip;
    const ends = places.map((place) => this.above(place));
    // How far each handle goes for a pixel of the pointer, so that the line stays under it.
    let shares = [1, 1];
    if (ends.length === 1) {
      const lever = level ? 1 : chart.valuesAt({ x, y })[0] / places[0];
      shares = [Math.abs(lever) < 0.1 ? 1 : 1 / lever];
    } else {
      const along = (x - ends[1].x) / (ends[0].x - ends[1].x);
      if (along > 2 / 3) shares = [1 / along, 0];
      if (along < 1 / 3) shares = [0, 1 / (1 - along)];
    }
    return this.gesture((now) => {
      const moved = ends.map((end, index) => ({ x: end.x, y: end.y + shares[index] * (now.y - y) }));
      moved.forEach((place, index) => this.handles[index].place(place));
      const heights = moved.map((place) => chart.valuesAt(place)[1]);
      return Array.from(weighted(toTheta.flat(), heights), (value) => Number(value.toPrecision(digits)));
    });
  }

  // The chart has just been drawn, with the first run's line on top.
  show(grip) {
    const { chart } = this;
    Object.assign(this, { grip, line: chart.data?.at(-1), enabled: Boolean(grip && chart.axes) });
    if (this.busy) return;
    this.handles.forEach((handle, end) => handle.place(this.enabled && end < grip.places.length ? this.above(grip.places[end]) : undefined));
  }
}
