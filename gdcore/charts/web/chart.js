// One Plotly chart, with its heading and its note. It keeps its zoom while its figure changes.

import { add, apart, clamp, follow, setChanged, setText } from "./basics.js";
import { coloursOf, dataOf, figureOf, span, tracesOf, withArrays, withFewTicks } from "./figures.js";
import Plotly from "./plotly.js";
import { areaOf, axesOf, moveTraces } from "./private.js";

const DOUBLE_CLICK = 500; // milliseconds from press to press. A click waits, in case it is half of one
const AXES = ["xaxis", "yaxis"];
const FINGER = matchMedia("(pointer: coarse)");

const same = (a, b) => a === b || (a.bdata !== undefined && a.bdata === b?.bdata);

function distanceToSegment({ x, y }, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy), 0, 1) || 0;
  return Math.hypot(from.x + share * dx - x, from.y + share * dy - y);
}

export class Chart {
  tools = ["zoom2d", "pan2d", "zoomOut2d"];
  fill = () => ({}); // gives a moving trace's data
  onDraw = () => {};
  onClick = () => {}; // gets the place, and whether anything that answers a hover or a drag is there
  onPicture = () => {};
  eager = false; // whether every click counts, and so waits only while there is a zoom to reset

  constructor(figure) {
    this.figure = figure;
    this.heading = add(figure, "div", { class: "gd-heading" });
    this.title = add(this.heading, "span", { class: "gd-title" });
    this.frame = add(figure, "div", { class: "gd-frame" });
    this.plot = add(this.frame, "div", { class: "gd-plot", role: "figure" });
    this.caption = add(figure, "figcaption");
    this.note = add(this.caption, "span");
    this.resets = 0;
    new ResizeObserver(() => this.measure()).observe(this.frame);
    this.frame.addEventListener("pointerdown", (down) => this.press(down));
  }

  measure() {
    const { fontSize, fontFamily: family } = getComputedStyle(this.plot);
    this.size = { width: this.frame.clientWidth, height: this.frame.clientHeight, font: parseFloat(fontSize), family };
    this.update();
  }

  // The axes stay while they are zoomed or on `hold`, for as long as they measure the same thing.
  // They do if only the points have `moved`.
  show(panel, hold = false, moved = false) {
    const alike = this.panel && (moved || (panel.space !== undefined && panel.space === this.panel.space));
    const kept = alike && (hold || this.zoomed);
    this.zoomed &&= alike;
    setText(this.title, panel.title);
    setText(this.note, panel.note);
    setChanged(this.plot, "aria-label", `${panel.title}. ${panel.alt}`);
    if (panel !== this.panel || kept !== this.kept) {
      Object.assign(this, { panel, kept });
      this.look(kept && { xaxis: this.view.layout.xaxis, yaxis: this.view.layout.yaxis });
    }
    this.update();
  }

  // Makes the `view`: the panel's figure, seen through these axes or else its own.
  look(axes) {
    const own = this.panel.figure.layout;
    const layout = { ...own, ...axes };
    for (const name of own.xaxis ? AXES : []) layout[name] = withFewTicks(layout[name]);
    const magnification = this.zoomed ? Math.max(...AXES.map((name) => span(own[name]) / span(layout[name]))) : 1;
    const traces = tracesOf(this.panel, magnification);
    const [xaxis, yaxis] = AXES.map((name) => ({ ...layout[name], range: null }));
    // Plotly draws nothing from the rest of `meta`, which changes as a point is dragged.
    const styles = traces.map(({ style }) => ({ ...style, meta: [style.meta?.run, style.meta?.part] }));
    this.view = { layout, traces, makeUp: JSON.stringify([{ ...layout, xaxis, yaxis }, styles]) };
    this.update();
  }

  get seen() {
    return this.view;
  }

  reset() {
    this.zoomed = this.kept = false;
    if (FINGER.matches) this.resets++; // which gives the finger back to scrolling
    this.look();
  }

  // However often it is asked, it draws once in a frame.
  update() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      if (this.view && this.size?.width && !this.figure.hidden && !this.pressed) this.draw();
    });
  }

  // While the figure's make-up stays, only its traces and axes are moved, which is many times quicker.
  draw() {
    const { view, size, plot } = this;
    const before = this.data;
    const data = (this.data = dataOf(view, this.fill));
    const makeUp = `${view.makeUp} ${Object.values(size)} ${plot.closest(".gd").dataset.theme} ${this.resets}`;
    const newIn = (each, index) => Object.fromEntries(Object.entries(each).filter(([key, values]) => !same(values, before[index][key])));
    const changes = makeUp === this.makeUp && [...data.map(newIn).entries()].filter(([, each]) => Object.keys(each).length);
    const ranges = view.layout.xaxis && Object.fromEntries(AXES.map((name) => [`${name}.range`, [...view.layout[name].range]]));
    if (changes && ranges) {
      moveTraces(plot, changes.map(([index, each]) => [index, withArrays(each)]));
      if (JSON.stringify(ranges) !== this.ranges) Plotly.relayout(plot, structuredClone(ranges));
    } else if (changes.length !== 0) this.redraw(data);
    Object.assign(this, { makeUp, ranges: JSON.stringify(ranges) });
    this.onDraw();
  }

  redraw(data) {
    const colour = coloursOf(this.plot);
    const figure = figureOf(this.seen, data, { ...this.size, colour });
    const [color, activecolor] = ["muted", "run0"].map((name) => colour(`var(--gd-${name})`));
    // A finger scrolls the page until the mode bar is told to zoom or pan.
    Object.assign(figure.layout, { dragmode: FINGER.matches ? false : "zoom", hoverdistance: -1 });
    figure.layout.modebar = { color, activecolor, bgcolor: "transparent", uirevision: this.resets + 1 };
    if (this.makeUp) return Plotly.react(this.plot, figure);

    const reset = { name: "reset", title: "Reset the view", icon: Plotly.Icons.home, click: () => this.reset() };
    const picture = { name: "picture", title: "Download a picture", icon: Plotly.Icons.camera, click: (_, event) => this.onPicture(event) };
    const config = { modeBarButtons: [[...this.tools, reset, picture]], displayModeBar: FINGER.matches || "hover", displaylogo: false };
    Object.assign(config, { doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false, scrollZoom: "gl3d" });
    Plotly.newPlot(this.plot, { ...figure, config });
    this.plot.on("plotly_afterplot", () => this.onDraw());
    // A zoom or a pan sets each end of a range, and `draw` the whole.
    this.plot.on("plotly_relayout", (changes) => Object.keys(changes).some((key) => key.includes("axis.range[")) && this.keepZoom());
    // Plotly knows only a curve's corners. It names the nearest, wherever the curve is touched.
    this.plot.on("plotly_beforehover", (event) => {
      if (!this.axes || this.view.layout.hovermode === "x" || this.answersAt(this.locate(event))) return true;
      Plotly.Fx.unhover(this.plot);
      return false;
    });
  }

  keepZoom() {
    const zoomed = (name) => [name, { ...this.view.layout[name], range: [...this.axes[name].range] }];
    this.zoomed = this.kept = true;
    this.ranges = null;
    this.look(Object.fromEntries(AXES.map(zoomed)));
  }

  // Nothing is drawn while Plotly has the pointer, since that would take its box or its pan away.
  press(down) {
    if (down.button || down.ctrlKey || !down.target.closest(".draglayer, .gl-container")) return;
    const last = this.lastClick;
    const second = last && down.timeStamp - last.timeStamp < DOUBLE_CLICK && apart(down, last) < 30;
    if (second || !this.eager) clearTimeout(this.clicking);
    this.clicking = null;
    this.pressed = !down.defaultPrevented;
    let moved = false;
    const move = (event) => {
      moved ||= apart(event, down) > 5;
      this.frame.classList.toggle("gd-looking", moved && this.pressed);
    };
    follow(down, move, (up) => {
      this.frame.classList.remove("gd-looking");
      this.lastClick = moved || up.type === "pointercancel" ? null : down;
      const place = this.axes && this.locate(up);
      if (this.lastClick && second) this.reset();
      else if (this.lastClick && place?.inside) {
        const answers = !this.pressed || this.answersAt(place);
        const click = () => {
          this.clicking = null;
          this.onClick(place, answers);
        };
        this.clicking = setTimeout(click, this.eager && !this.zoomed ? 0 : down.timeStamp + DOUBLE_CLICK - up.timeStamp);
      }
      this.pressed = false;
      this.update();
    });
  }

  // Whether it has yet to be drawn, or to act on a click.
  get busy() {
    return Boolean(this.request || this.clicking);
  }

  get axes() {
    return axesOf(this.plot);
  }

  // A *place* is in pixels from this area's top left corner.
  get area() {
    return areaOf(this.plot);
  }

  placeOf(x, y) {
    return { x: this.axes.xaxis.c2p(x), y: this.axes.yaxis.c2p(y) };
  }

  valuesAt({ x, y }) {
    return [this.axes.xaxis.p2c(x), this.axes.yaxis.p2c(y)];
  }

  locate({ clientX, clientY }) {
    const [box, { left, top, width, height }] = [this.frame.getBoundingClientRect(), this.area];
    const [x, y] = [clientX - box.left - left, clientY - box.top - top];
    return { x, y, inside: x >= 0 && y >= 0 && x <= width && y <= height };
  }

  // Whether a point or a curve that answers a hover is at this place.
  answersAt(place) {
    const reach = (FINGER.matches ? 1.6 : 1) * this.size.font;
    return this.plot.data.some(({ hovertemplate, mode, x, y }) => {
      const places = hovertemplate ? Array.from(x, (_, index) => this.placeOf(x[index], y[index])) : [];
      return places.some((from, index) => distanceToSegment(place, from, (mode === "lines" && places[index + 1]) || from) < reach);
    });
  }
}
