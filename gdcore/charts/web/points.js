// Typed points on the Fit chart: moving one, adding one and removing one.

import { clamp, setChanged, setText, shown } from "./basics.js";
import { distance, Drag, FINGER_REACH, Handle, roundedAt } from "./dragging.js";

const inWords = (point) => `(${point.map((value) => shown(value, 12)).join(", ")})`;

export class PointDrag extends Drag {
  name = "point";
  near = "gd-near-point";
  places = []; // the points' values, across and up. They run ahead of the server's while it has yet to answer
  handles = [];
  picked = null; // the index of the point that was last touched

  // `send` gets {point, at, dragging}: server/messages.py reads it.
  constructor(chart, parts, send) {
    super(chart, (at, dragging) => this.put(this.picked, at, dragging));
    Object.assign(this, { parts, send });
    chart.onClick = (place) => this.enabled && !this.isHeld && this.add(place);
    chart.frame.addEventListener("pointerdown", () => (this.isHeld = this.busy));
    parts.add.onclick = () => this.add(this.vacancy());
    parts.remove.onclick = ({ detail }) => detail < 2 && this.remove();
  }

  // Without `at`, the point is removed.
  put(point, at, dragging = false) {
    this.places = this.places.toSpliced(point, 1, ...(at ? [at] : []));
    this.send({ point, at, dragging });
    this.draw();
  }

  add(place) {
    this.put(this.places.length, roundedAt(this.chart, place));
    this.pick(this.places.length - 1);
  }

  // The focus stays among the points, so that the keyboard can go on.
  remove() {
    const index = this.picked;
    this.put(index, null);
    if (this.places.length) this.pick(Math.min(index, this.places.length - 1));
    else this.parts.add.focus();
  }

  pick(index) {
    this.picked = index;
    this.draw();
    this.handles[index].button.focus({ preventScroll: true });
  }

  // A free place near the chart's middle.
  vacancy() {
    const { width, height } = this.chart.area;
    const places = [0.5, 0.6, 0.4, 0.7, 0.3].map((share) => ({ x: share * width, y: height / 2 }));
    return places.find((place) => this.indexAt(place, this.chart.size.font) === null) ?? places[0];
  }

  // The nearest point within `reach`, or null.
  indexAt(place, reach) {
    const near = this.handles.filter((handle) => handle.isAt(place, reach));
    const [nearest] = near.sort((a, b) => distance(a, place) - distance(b, place));
    return nearest ? this.handles.indexOf(nearest) : null;
  }

  takes(place, { pointerType, shiftKey }) {
    const reach = pointerType === "touch" ? FINGER_REACH : 0.8 * this.chart.size.font;
    return !shiftKey && this.indexAt(place, reach) !== null;
  }

  // The point keeps its distance from the pointer, and keeps a number exactly until that is moved.
  grab(from, index = this.indexAt(from, Infinity)) {
    const { chart } = this;
    const [first, { x, y }] = [this.places[index], this.handles[index]];
    this.pick(index);
    return this.gesture((now) => {
      const by = [now.x - from.x, now.y - from.y];
      const place = { x: clamp(x + by[0], 0, chart.area.width), y: clamp(y + by[1], 0, chart.area.height) };
      const at = roundedAt(chart, place).map((value, axis) => (Math.abs(by[axis]) < 0.5 ? first[axis] : value));
      this.showTip(inWords(at));
      return at;
    });
  }

  show(points, pending) {
    this.offered = this.chart.eager = Boolean(points);
    this.parts.edit.hidden = !points;
    if (!points || !(pending || this.busy)) this.places = points?.places ?? [];
    this.draw();
  }

  draw() {
    const { chart, handles, places, parts } = this;
    this.enabled = this.offered && Boolean(chart.axes);
    if (this.picked >= places.length) this.picked = null;
    while (handles.length < places.length) handles.push(this.handle(handles.length));
    handles.forEach((handle, index) => {
      const at = this.enabled && places[index];
      handle.place(at ? chart.placeOf(...at) : undefined);
      handle.button.classList.toggle("gd-picked", index === this.picked);
      if (at) setChanged(handle.button, "aria-label", `Point ${index + 1}, ${inWords(at)}. Arrow keys move it, and Delete removes it`);
    });
    parts.remove.hidden = this.picked === null;
    if (this.picked !== null) setText(parts.remove, `Remove point ${this.picked + 1}`);
  }

  handle(index) {
    const handle = new Handle(this.chart, "", ({ x, y }) => this.grab({ x, y }, index));
    handle.button.classList.add("gd-point");
    handle.button.addEventListener("focus", () => this.picked === index || this.busy || this.pick(index));
    handle.button.addEventListener("keydown", (event) => {
      if (!["Delete", "Backspace"].includes(event.key) || event.repeat || this.busy) return;
      event.preventDefault();
      this.remove();
    });
    return handle;
  }
}
