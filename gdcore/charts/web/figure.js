// Draws a figure of Plotly's schema as SVG. It knows the parts that gdcore/charts uses, and no more.

const DASHES = { dash: [6, 5], dot: [1, 2] };
const SYMBOLS = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
  diamond: (r) => `m0 ${-1.3 * r}l${1.3 * r} ${1.3 * r}l${-1.3 * r} ${1.3 * r}l${-1.3 * r} ${-1.3 * r}z`,
  "triangle-up": (r) => `m0 ${-1.2 * r}l${1.1 * r} ${2 * r}h${-2.2 * r}z`,
  "triangle-left": (r) => `m${-r} 0l${1.7 * r} ${r}v${-2 * r}z`,
  "x-thin": (r) => `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
};
const SCHEMA_FONT = 14; // the size of type for which a figure gives its widths and sizes

// Cuts a title that would not fit in `length` pixels.
function fitted(title, length, font) {
  const [text, most] = [plainText(title), Math.floor(length / (0.5 * font))];
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

class Plot {
  // The axes that fit `layout` into a frame of `size`: {width, height, font}.
  constructor(layout, { width, height, font }) {
    Object.assign(this, { layout, font, zoom: font / SCHEMA_FONT, top: Math.round(0.5 * font) });
    this.height = Math.max(20, Math.round(height - this.top - 2.9 * font));
    this.left = 0;
    // The margin depends on the ticks, and with equal axes the ticks depend on the margin.
    for (let attempt = 0; attempt < 3; attempt++) {
      this.width = Math.max(20, Math.round(width - this.left - 0.8 * font));
      this.xaxis = new Axis(layout.xaxis, this.width);
      this.yaxis = new Axis(layout.yaxis, this.height, true);
      if (layout.yaxis.scaleanchor) {
        const common = Math.max(this.xaxis.unitsPerPixel, this.yaxis.unitsPerPixel);
        for (const axis of [this.xaxis, this.yaxis]) axis.widenTo(common);
      }
      const needed = Math.round(1.75 * font + Math.max(1.7 * font, widest(this.yaxis.ticks(font), font)));
      if (needed <= this.left || attempt === 2) break;
      this.left = needed;
    }
  }

  x(value) {
    return this.xaxis.toPixel(value);
  }

  y(value) {
    return this.yaxis.toPixel(value);
  }

  // The path of the part of a segment that is in view. SVG mangles the huge numbers of a blow-up.
  // A segment that `follows` the one before needs no move to its start.
  segment(x0, y0, x1, y1, follows = false) {
    if (this.inView(x0, y0) && this.inView(x1, y1)) return `${follows ? "" : `M${pixel(x0, y0)}`}L${pixel(x1, y1)}`;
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

  // Through points that are already in pixels.
  polyline(xs, ys) {
    let path = "";
    for (let i = 1; i < xs.length; i++) path += this.segment(xs[i - 1], ys[i - 1], xs[i], ys[i], path !== "");
    return path;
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

  // Everything but the traces.
  drawFrame(svg) {
    svg.replaceChildren();
    const frame = add(svg, "g", { transform: `translate(${this.left} ${this.top})`, "font-size": this.font });
    this.drawAxes(frame);
    this.inside = add(frame, "svg", { width: this.width, height: this.height });
    for (const { x0, line } of this.layout.shapes ?? []) {
      this.stroke(frame, `M${pixel(this.x(x0), 0)}V${this.height}`, line);
    }
    for (const note of this.layout.annotations ?? []) this.annotate(frame, note);
  }

  // Returns the points that have something to say when pointed at.
  drawTraces(traces) {
    this.inside.replaceChildren();
    return traces.flatMap((trace) => this.drawTrace(this.inside, unpacked(trace)));
  }

  drawAxes(frame) {
    const { width, height, font, layout } = this;
    const grid = add(frame, "path", { class: "gd-grid" });
    let lines = "";
    for (const [value, label] of this.xaxis.ticks(font)) {
      const x = this.x(value);
      if (layout.xaxis.showgrid !== false) lines += `M${pixel(x, 0)}V${height}`;
      const tick = add(frame, "g", { class: "gd-xtick", transform: `translate(${x} ${height})` });
      const overhang = Math.max(0, x + widest([[value, label]], font) / 2 - width - 0.8 * font);
      add(tick, "text", { x: -overhang, y: 1.15 * font, "text-anchor": "middle" }, label);
    }
    for (const [value, label] of this.yaxis.ticks(font)) {
      if (layout.yaxis.showgrid !== false) lines += `M${pixel(0, this.y(value))}H${width}`;
      const tick = add(frame, "g", { class: "gd-ytick", transform: `translate(0 ${this.y(value)})` });
      add(tick, "text", { x: -0.3 * font, y: 0.35 * font, "text-anchor": "end" }, label);
    }
    grid.setAttribute("d", lines);
    add(frame, "path", { class: "gd-axes", d: `M0 0V${height}H${width}` });
    const title = (axis, length, transform) =>
      add(frame, "text", { transform, "text-anchor": "middle", "font-size": 1.1 * font }, fitted(axis.title.text, length, 1.1 * font));
    title(layout.xaxis, width + 1.6 * font, `translate(${width / 2} ${height + 2.5 * font})`);
    title(layout.yaxis, height, `translate(${font - this.left} ${height / 2}) rotate(-90)`);
  }

  stroke(parent, d, { color, width, dash }) {
    const { style } = add(parent, "path", { d, fill: "none", "stroke-width": width * this.zoom });
    style.stroke = color;
    if (DASHES[dash]) style.strokeDasharray = DASHES[dash].map((part) => part * width * this.zoom).join();
  }

  drawTrace(parent, trace) {
    const [xs, ys] = [Array.from(trace.x, (x) => this.x(x)), Array.from(trace.y, (y) => this.y(y))];
    if (trace.type === "contour") this.stroke(parent, zeroLine(xs, ys, trace.z).line, trace.line);
    else if (trace.mode === "lines") this.stroke(parent, this.polyline(xs, ys), trace.line);
    else this.drawMarkers(parent, xs, ys, trace.marker);
    return trace.hovertemplate ? xs.map((x, index) => ({ x, y: ys[index], trace, index })) : [];
  }

  drawMarkers(parent, xs, ys, { color, size, opacity = 1, symbol = "circle", line }) {
    const group = add(parent, "g", { "stroke-width": (line?.width ?? 1.3) * this.zoom, "fill-opacity": opacity, "stroke-opacity": opacity });
    group.style.fill = group.style.stroke = color;
    xs.forEach((x, index) => {
      if (!this.inView(x, ys[index])) return;
      const [name, open] = (Array.isArray(symbol) ? symbol[index] : symbol).split(/-(?=open)/);
      const d = `M${pixel(x, ys[index])}${SYMBOLS[name]((size * this.zoom) / 2)}`;
      add(group, "path", { class: "gd-point", d, [open ? "fill" : "stroke"]: "none" });
    });
  }

  // As in Plotly, an annotation on a log axis is placed in powers of ten.
  annotate(parent, { x, y, yref, text, font }) {
    const across = this.x(this.xaxis.log ? 10 ** x : x);
    const up = yref === "paper" ? (1 - y) * this.height : this.y(y);
    if (!this.inView(across, up)) return;
    const side = across > this.width / 2 ? -1 : 1;
    const room = (side < 0 ? across : this.width - across) - 0.5 * text.length * this.font;
    const place = { x: across + side * Math.min(0.4 * this.font, room), y: Math.max(this.font, up - 0.5 * this.font) };
    const label = add(parent, "text", { class: "gd-label", ...place, "text-anchor": side < 0 ? "end" : "start" }, plainText(text));
    label.style.fill = font.color;
  }
}

function hoverText({ trace, index }) {
  const filled = trace.hovertemplate.replace(/%\{(x|y|text)(?::\.(\d)~g)?\}/g, (_, name, digits) =>
    name === "text" ? trace.text[index] : shown(trace[name][index], Number(digits ?? 7)),
  );
  return plainText(filled.replace("<extra></extra>", "").replaceAll("<br>", "\n"));
}
