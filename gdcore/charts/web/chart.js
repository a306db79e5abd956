// One chart. Plotly draws what stands still, and an SVG overlay holds what moves.

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };

function add(parent, tag, attributes = {}) {
  const svg = tag === "svg" || parent instanceof SVGElement;
  const child = svg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return parent.appendChild(child);
}

// The numbers of an array that Python packed.
function unpack(packed) {
  if (!packed) return null;
  const text = atob(packed.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return packed.dtype === "i1" ? new Int8Array(bytes.buffer) : new Float64Array(bytes.buffer);
}

class Chart {
  // `onDraw` is called when a new size or theme has moved the axes.
  constructor(figure, onDraw = () => {}) {
    this.title = add(figure, "div", { class: "gd-title" });
    this.frame = add(figure, "div", { class: "gd-frame", role: "img" });
    this.plot = add(this.frame, "div", { class: "gd-plot" });
    this.ghosts = add(this.frame, "svg", { class: "gd-overlay" });
    this.overlay = add(this.frame, "svg", { class: "gd-overlay" });
    this.note = add(figure, "figcaption");
    this.size = null;
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      if (this.draw()) onDraw();
    }).observe(this.frame);
  }

  show(panel, theme) {
    this.title.textContent = panel.title;
    this.note.textContent = panel.note;
    this.frame.setAttribute("aria-label", `${panel.title}. ${panel.alt}`);
    this.figure = JSON.stringify(panel.figure);
    this.theme = theme;
    this.draw();
  }

  // Calls Plotly, which is slow, only if something of its own changed. Returns whether it did.
  draw() {
    if (!this.figure || !this.size) return false;
    const wanted = [this.figure, this.theme, this.size.width, this.size.height].join();
    if (wanted === this.drawn) return false;
    this.drawn = wanted;

    const colours = {};
    const resolve = (variable) => {
      this.plot.style.color = variable;
      return getComputedStyle(this.plot).color;
    };
    const { data, layout } = JSON.parse(this.figure, (key, value) =>
      key.endsWith("color") && value.startsWith("var(") ? (colours[value] ??= resolve(value)) : value,
    );
    layout.font.family = getComputedStyle(this.plot).fontFamily;
    Plotly.react(this.plot, data, { ...layout, ...this.size }, CONFIG);
    this.placeOverlay();
    return true;
  }

  placeOverlay() {
    const { xaxis, yaxis } = this.plot._fullLayout;
    if (!xaxis) return; // a 3-D chart
    [this.xaxis, this.yaxis] = [xaxis, yaxis];
    [this.width, this.height] = [xaxis._length, yaxis._length];
    for (const { style } of [this.ghosts, this.overlay]) {
      style.cssText = `left:${xaxis._offset}px;top:${yaxis._offset}px;
        width:${this.width}px;height:${this.height}px`;
    }
  }

  // From data to pixels. A log axis has no 0, so that is put at its low end.
  x(value) {
    return value <= 0 && this.xaxis.type === "log" ? 0 : this.xaxis.c2p(value);
  }

  y(value) {
    return value <= 0 && this.yaxis.type === "log" ? this.height : this.yaxis.c2p(value);
  }

  // Calls `listener` with the data's x and y at a click inside the axes.
  onClick(listener) {
    this.frame.classList.add("gd-clickable");
    this.frame.addEventListener("click", ({ clientX, clientY }) => {
      const box = this.overlay.getBoundingClientRect();
      const [x, y] = [clientX - box.left, clientY - box.top];
      if (x < 0 || y < 0 || x > box.width || y > box.height) return;
      listener(this.xaxis.p2c(x), this.yaxis.p2c(y));
    });
  }

  // The path of the part of a segment that is in view. SVG mangles the huge numbers of a blow-up.
  // A segment that `follows` the one before needs no move to its start.
  segment(x0, y0, x1, y1, follows = false) {
    const [far0, far1] = [Math.hypot(x0, y0), Math.hypot(x1, y1)];
    if (!(Math.min(far0, far1) < 1e12 && Math.max(far0, far1) < Infinity)) return "";
    if (far0 > 1e6 && far0 > far1) return this.segment(x1, y1, x0, y0) + this.moveTo(x1, y1);
    let [from, to] = [0, 1];
    for (const [start, change, size] of [[x0, x1 - x0, this.width], [y0, y1 - y0, this.height]]) {
      const [a, b] = [(-20 - start) / change, (size + 20 - start) / change];
      from = Math.max(from, Math.min(a, b));
      to = Math.min(to, Math.max(a, b));
    }
    if (!(from <= to)) return "";
    const at = (t) => pixel(x0 + t * (x1 - x0), y0 + t * (y1 - y0));
    return `${follows && from === 0 ? "" : `M${at(from)}`}L${at(to)}`;
  }

  inView(x, y) {
    return x > -20 && y > -20 && x < this.width + 20 && y < this.height + 20;
  }

  moveTo(x, y) {
    return this.inView(x, y) ? `M${pixel(x, y)}` : "";
  }

  dot(x, y) {
    return this.inView(x, y) ? `M${pixel(x, y)}h0` : "";
  }
}

const pixel = (x, y) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;
