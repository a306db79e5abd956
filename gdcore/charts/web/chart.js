// One chart: its heading, a figure that stands still, overlays for what moves, and its note.

class Chart {
  // `onResize` is called when a new size has moved the axes.
  constructor(figure, onResize = () => {}) {
    this.figure = figure;
    this.heading = add(figure, "div", { class: "gd-heading" });
    this.title = add(this.heading, "span", { class: "gd-title" });
    this.frame = add(figure, "div", { class: "gd-frame" });
    this.still = add(this.frame, "svg", { class: "gd-still", role: "img" });
    this.ghosts = add(this.frame, "svg", { class: "gd-overlay", "aria-hidden": true });
    this.overlay = add(this.frame, "svg", { class: "gd-overlay", "aria-hidden": true });
    this.tip = add(this.frame, "div", { class: "gd-tip", hidden: "" });
    this.caption = add(figure, "figcaption");
    this.note = add(this.caption, "span");
    this.points = [];
    this.size = { width: 320, height: 300, font: SCHEMA_FONT }; // until it is seen
    new ResizeObserver(() => this.measure() && onResize()).observe(this.frame);
    for (const type of ["pointermove", "pointerup"]) this.frame.addEventListener(type, (event) => this.hover(event));
    this.frame.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.say(null));
  }

  // Returns whether the chart had to be drawn again.
  measure() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (!width) return false;
    this.size = { width, height, font: parseFloat(getComputedStyle(this.still).fontSize) };
    return this.draw();
  }

  // With `hold`, the axes stay as they are for as long as they measure the same thing.
  show(panel, hold = false) {
    const { layout } = panel.figure;
    const kept = hold && this.panel && panel.space === this.panel.space;
    this.layout = kept ? { ...layout, xaxis: this.layout.xaxis, yaxis: this.layout.yaxis } : layout;
    if (panel !== this.panel) this.traces = JSON.stringify(panel.figure.data);
    this.panel = panel;
    setText(this.title, panel.title);
    setText(this.note, panel.note);
    setChanged(this.still, "aria-label", `${panel.title}. ${panel.alt}`);
    this.draw();
  }

  // `plot` is replaced only when the axes move, so what was laid out on it can be kept.
  draw() {
    if (!this.panel) return false;
    const placing = JSON.stringify([this.layout, this.size]);
    if (placing === this.placing && this.traces === this.drawn) return false;
    if (placing !== this.placing) {
      const { left, top, width, height } = (this.plot = new Plot(this.layout, this.size));
      this.plot.drawFrame(this.still);
      for (const { style } of [this.ghosts, this.overlay]) {
        style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      }
    }
    [this.placing, this.drawn] = [placing, this.traces];
    this.points = this.plot.drawTraces(this.panel.figure.data);
    return true;
  }

  // Where an event happened, in pixels from the corner of the axes.
  locate({ clientX, clientY }) {
    const box = this.frame.getBoundingClientRect();
    const [x, y] = [clientX - box.left - this.plot.left, clientY - box.top - this.plot.top];
    return { x, y, inside: x >= 0 && y >= 0 && x <= this.plot.width && y <= this.plot.height };
  }

  // The point under the pointer, if any.
  pointAt(event) {
    const { x, y, inside } = this.locate(event);
    const byX = this.layout.hovermode === "x";
    let [nearest, least] = [null, byX ? Infinity : this.size.font];
    for (const point of inside ? this.points : []) {
      const distance = Math.hypot(point.x - x, byX ? 0 : point.y - y);
      if (distance < least) [nearest, least] = [point, distance];
    }
    return nearest;
  }

  hover(event) {
    if (!this.plot || event.buttons) return;
    const point = this.pointAt(event);
    this.say(point && hoverText(point), point);
  }

  // Shows `text` beside a place on the axes, on the side that has room. Null hides it.
  say(text, place) {
    this.tip.hidden = !text;
    if (!text) return;
    const { left, top, width, height } = this.plot;
    const [x, y] = [clamp(place.x, 0, width), clamp(place.y, 0, height)];
    const shift = `${(-100 * x) / width}%, ${y < height / 3 ? "1.3em" : "calc(-100% - 1.3em)"}`;
    this.tip.style.cssText = `left:${left + x}px;top:${top + y}px;transform:translate(${shift})`;
    setText(this.tip, text);
  }
}

// Type grows with the room that `root` has, and lines and margins grow with the type.
function sizeToWindow(root) {
  const width = root.clientWidth;
  if (!width) return;
  root.style.fontSize = `${Math.round(clamp(Math.min(width / 68, innerHeight / 46), width < 800 ? 14 : 15, 40))}px`;
  root.style.setProperty("--gd-width", `${width}px`);
  root.dataset.width = width < 620 ? "phone" : width < 900 ? "narrow" : "wide";
}

function growWithWindow(root, onResize) {
  const resize = () => {
    sizeToWindow(root);
    onResize();
  };
  // A frame later, since resizing within the observer would call it again.
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(root);
  addEventListener("resize", resize);
}
