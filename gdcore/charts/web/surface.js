// A 3-D figure of Plotly's schema as SVG, which can be turned by hand or with the arrow keys.

const TALLNESS = 1.25; // of the box, whose floor reaches from −1 to 1

class SurfaceChart extends Chart {
  constructor(figure) {
    super(figure);
    [this.turn, this.tilt] = [0.55, 0.42];
    this.frame.classList.add("gd-turnable");
    this.frame.tabIndex = 0;
    this.frame.addEventListener("pointerdown", (down) => {
      let last = down;
      const move = (event) => {
        this.rotate(event.clientX - last.clientX, event.clientY - last.clientY);
        last = event;
      };
      follow(down, move, () => {});
    });
    this.frame.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.rotate(...ARROWS[event.key].map((direction) => 15 * direction));
    });
  }

  rotate(right, down) {
    this.turn += right / 150;
    this.tilt = clamp(this.tilt + down / 150, 0, Math.PI / 2);
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => this.draw());
  }

  // From a place in the box to [x, y, depth] on the screen.
  project(x, y, z) {
    const { width, height } = this.size;
    const unit = Math.min(width / 4.2, height / 2.45);
    const [cos, sin] = [Math.cos(this.turn), Math.sin(this.turn)];
    const [across, away, up] = [x * cos - y * sin, x * sin + y * cos, z - TALLNESS / 2];
    const rise = up * Math.cos(this.tilt) + away * Math.sin(this.tilt);
    const depth = away * Math.cos(this.tilt) - up * Math.sin(this.tilt);
    const squeeze = 1 / (1 + 0.55 * Math.sin(this.tilt) ** 2); // the floor's diagonal must fit from above
    return [width / 2 + unit * across * 1.15 * squeeze, 0.44 * height - unit * rise * squeeze, depth];
  }

  draw() {
    if (!this.panel) return false;
    const { scene } = this.layout;
    const axes = [new Axis(scene.xaxis, 2), new Axis(scene.yaxis, 2), new Axis(scene.zaxis, TALLNESS)];
    this.still.replaceChildren();
    this.drawBox(axes);
    for (const trace of this.panel.figure.data) {
      const { x, y, z } = unpacked(trace);
      const points = Array.from(x, (_, i) => this.project(axes[0].toPixel(x[i]) - 1, axes[1].toPixel(y[i]) - 1, axes[2].toPixel(z[i])));
      if (trace.type === "surface") this.drawMesh(points, Number(trace.x.shape.split(",")[1]));
      else this.drawPath(points, trace.line.color);
    }
    return true;
  }

  drawBox([xaxis, yaxis, zaxis]) {
    const { font } = this.size;
    const grid = add(this.still, "path", { class: "gd-grid" });
    const edges = add(this.still, "path", { class: "gd-axes" });
    const line = (from, to) => `M${pixel(...this.project(...from))}L${pixel(...this.project(...to))}`;
    const write = (place, text, anchor = "middle", shift = 0) => {
      const [x, y] = this.project(...place);
      add(this.still, "text", { x: x + shift, y: y + 0.35 * font, "text-anchor": anchor }, text);
    };
    const ticks = (axis) => axis.roundTicks((axis.high - axis.low) / 4);
    // The floor's two near edges carry its ticks, and its leftmost corner carries J's.
    const [nearX, nearY] = [Math.sin(this.turn) > 0 ? -1 : 1, Math.cos(this.turn) > 0 ? -1 : 1];
    const sides = [[xaxis, (along, out) => [along, nearY * out, 0]], [yaxis, (along, out) => [nearX * out, along, 0]]];
    let [gridLines, edgeLines] = ["", ""];
    for (const [axis, at] of sides) {
      for (const [value, label] of ticks(axis)) {
        const along = axis.toPixel(value) - 1;
        gridLines += line(at(along, -1), at(along, 1));
        write(at(along, 1.17), label);
      }
      edgeLines += line(at(-1, 1), at(1, 1));
      write(at(0, 1.62), fitted(axis.spec.title.text, 12 * font, font));
    }
    const corner = [nearY, -nearX];
    for (const [value, label] of ticks(zaxis)) write([...corner, zaxis.toPixel(value)], label, "end", -0.5 * font);
    write([...corner, 1.12 * TALLNESS], plainText(zaxis.spec.title.text));
    grid.setAttribute("d", gridLines);
    edges.setAttribute("d", edgeLines + line([...corner, 0], [...corner, TALLNESS]));
  }

  // Each row of the mesh is a contour. The bands between them are translucent, so that none hides the path.
  drawMesh(points, columns) {
    const through = (some) => `M${some.map((point) => pixel(...point)).join("L")}`;
    for (let first = columns; first < points.length; first += columns) {
      const [inner, outer] = [points.slice(first - columns, first), points.slice(first, first + columns)];
      const faces = ["", ""]; // those seen from inside and from outside, which would cancel in one path
      for (let i = 1; i < columns; i++) {
        const [a, b, c, d] = [inner[i - 1], outer[i - 1], outer[i], inner[i]];
        const clockwise = (c[0] - a[0]) * (d[1] - b[1]) > (c[1] - a[1]) * (d[0] - b[0]);
        faces[Number(clockwise)] += `${through([a, b, c, d])}z`;
      }
      for (const d of faces) add(this.still, "path", { class: "gd-band", d });
      add(this.still, "path", { class: "gd-ring", d: through(outer) });
    }
    const spokes = [];
    for (let i = 0; i < columns - 1; i += 6) spokes.push(through(points.filter((_, index) => index % columns === i)));
    add(this.still, "path", { class: "gd-ring gd-spokes", d: spokes.join("") });
  }

  drawPath(points, color) {
    const places = points.map((point) => pixel(...point));
    const steps = [...places.slice(0, 30), places.at(-1)].map((place) => `M${place}h0`);
    add(this.still, "path", { class: "gd-descent", d: `M${places.join("L")}` }).style.stroke = color;
    add(this.still, "path", { class: "gd-descent gd-steps", d: steps.join("") }).style.stroke = color;
  }
}
