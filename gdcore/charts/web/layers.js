// What moves. Each layer's `show` draws a run `blend` of the way from one frame to the next.
// A layer lasts as long as its run and its chart's axes do.

class Layer {
  constructor(chart, index) {
    this.plot = chart.plot;
    this.ghost = add(chart.ghosts, "path", { class: "gd-ghost", "data-run": index });
    this.group = add(chart.overlay, "g", { "data-run": index });
  }

  part(name) {
    return add(this.group, "path", { class: name });
  }

  remove() {
    this.ghost.remove();
    this.group.remove();
  }
}

// A run's curve or path: all of it faintly, and firmly as far as its marker.
class Trail extends Layer {
  // `across` and `up` hold each frame's place in the data's units. `tag` labels the marker in a race.
  constructor(chart, index, across, up, { tag, footprints, heldOut }) {
    super(chart, index);
    const { plot } = this;
    const frames = across.length;
    const xs = (this.xs = Float64Array.from(across, (value) => plot.x(value)));
    const ys = (this.ys = Float64Array.from(up, (value) => plot.y(value)));
    this.ends = new Uint32Array(frames); // how much of `path` leads up to each frame
    this.footEnds = new Uint32Array(frames);
    let [path, feet, last] = ["", "", 0];
    for (let frame = 0; frame < frames; frame++) {
      const length = Math.abs(xs[frame] - xs[last]) + Math.abs(ys[frame] - ys[last]);
      if (frame === 0 || length > 1) {
        path += frame ? plot.segment(xs[last], ys[last], xs[frame], ys[frame], path !== "") : plot.moveTo(xs[0], ys[0]);
        if (footprints && frame < 60 && (frame === 0 || length > 9)) feet += plot.dot(xs[frame], ys[frame]);
        last = frame;
      }
      this.ends[frame] = path.length;
      this.footEnds[frame] = feet.length;
    }
    [this.path, this.feet] = [path, feet];

    for (const element of heldOut ? [this.group, this.ghost] : []) element.classList.add("gd-held-out");
    this.trail = this.part(heldOut ? "gd-held-out-trail" : "gd-trail");
    this.footprints = this.part("gd-footprints");
    this.marker = add(this.group, "g", { class: heldOut ? "gd-held-out-marker" : "gd-marker" });
    add(this.marker, "circle", { r: plot.zoom * (heldOut ? 4.5 : tag ? 9 : 7) });
    if (tag) add(this.marker, "text", { y: 4.2 * plot.zoom, "font-size": 12 * plot.zoom }, tag);
  }

  show(frame, blend) {
    const { xs, ys, plot } = this;
    const x = between(xs[frame], xs[frame + 1], blend);
    const y = between(ys[frame], ys[frame + 1], blend);
    const tip = blend ? plot.segment(xs[frame], ys[frame], x, y) : "";
    setChanged(this.ghost, "d", frame === xs.length - 1 ? "" : this.path);
    setChanged(this.trail, "d", this.path.slice(0, this.ends[frame]) + tip);
    setChanged(this.footprints, "d", this.feet.slice(0, this.footEnds[frame]));
    setChanged(this.marker, "transform", `translate(${plot.inView(x, y) ? pixel(x, y) : "-99"})`);
  }
}

// With one parameter, the slope of J at the present step.
class Tangent extends Layer {
  constructor(chart, index, run) {
    super(chart, index);
    this.run = run;
    this.line = this.part("gd-tangent");
  }

  show(frame, blend) {
    const { plot, run } = this;
    const at = blend > 0.5 ? frame + 1 : frame;
    const reach = 0.22 * plot.width * plot.xaxis.unitsPerPixel;
    const end = (side) => [plot.x(run.across[at] + side * reach), plot.y(run.up[at] + side * reach * run.slopes[at])];
    setChanged(this.line, "d", plot.segment(...end(-1), ...end(1)));
  }
}

function coefficientsAt(run, frame, blend) {
  const { coefficients: all, steps } = run;
  const n = all.length / steps.length;
  return all.slice(frame * n, (frame + 1) * n).map((b, j) => between(b, all[(frame + 1) * n + j], blend));
}

// Python gives each place on the Fit chart as a row of `basis`, to be weighted by a frame's coefficients.
function weighted(basis, coefficients) {
  const n = coefficients.length;
  const sums = new Float64Array(basis.length / n);
  for (let row = 0; row < sums.length; row++) {
    for (let j = 0; j < n; j++) sums[row] += basis[row * n + j] * coefficients[j];
  }
  return sums;
}

// Looks `value` up in a function that Python has tabulated from −reach to reach.
function lookUp({ table, reach }, value) {
  const place = ((clamp(value, -reach, reach) + reach) / (2 * reach)) * (table.length - 1);
  const below = Math.floor(place);
  return between(table[below], table[below + 1], place - below);
}

// A run on the Fit chart. `shape.kind` is "curve" (a line too), "dots" or "boundary".
class Fitted extends Layer {
  // `rows` are the data's, if there are few enough to show their residuals and batches.
  constructor(chart, index, run, shape, rows) {
    super(chart, index);
    const { plot } = this;
    Object.assign(this, { run, shape: unpacked(shape), rows: rows && unpacked(rows) });
    this.link = shape.link && unpacked(shape.link);
    this.across = this.shape.across.map((value) => plot.x(value));
    this.region = this.part("gd-region");
    this.residuals = this.part("gd-residuals");
    this.fit = this.part(shape.kind !== "dots" ? "gd-line" : `gd-predictions ${this.across.length > 100 ? "gd-many" : ""}`);
    this.batch = this.part("gd-batch");
    if (shape.kind === "dots") return;
    // Where it will end or, if it diverges, the fan of its overshoots.
    const frames = [...run.steps.keys()];
    const ahead = run.diverged && index === 0 && shape.kind === "curve" ? frames.slice(0, 20) : frames.slice(-1);
    this.ghost.setAttribute("d", ahead.map((frame) => this.outline(coefficientsAt(run, frame, 0)).line).join(""));
  }

  heights(basis, coefficients) {
    return weighted(basis, coefficients).map((sum) => this.plot.y(this.link ? lookUp(this.link, sum) : sum));
  }

  outline(coefficients) {
    const { plot, shape, across } = this;
    if (shape.kind === "boundary") {
      return zeroLine(across, shape.up.map((value) => plot.y(value)), weighted(shape.basis, coefficients));
    }
    const heights = this.heights(shape.basis, coefficients);
    const line = shape.kind === "curve" ? plot.polyline(across, heights) : Array.from(across, (x, row) => plot.dot(x, heights[row])).join("");
    return { line, region: "", heights };
  }

  show(frame, blend) {
    const { plot, run, rows, shape } = this;
    const coefficients = coefficientsAt(run, frame, blend);
    this.drawn = this.outline(coefficients);
    setChanged(this.fit, "d", this.drawn.line);
    if (this.group.dataset.run === "0") setChanged(this.region, "d", this.drawn.region);
    if (!rows) return;

    const [xs, ys] = [Array.from(rows.across, (x) => plot.x(x)), Array.from(rows.up, (y) => plot.y(y))];
    const predicted = this.heights(rows.basis, coefficients);
    if (rows.residuals) setChanged(this.residuals, "d", xs.map((x, row) => plot.segment(x, ys[row], x, predicted[row])).join(""));
    if (!run.batches) return;

    const size = run.batches.length / run.steps.length;
    const used = [...run.batches.subarray(frame * size, (frame + 1) * size)].filter((row) => row >= 0);
    const centres = used.map((row) => plot.moveTo(xs[row], shape.kind === "dots" ? predicted[row] : ys[row]));
    setChanged(this.batch, "d", centres.map((centre) => centre && centre + SYMBOLS.circle(9 * plot.zoom)).join(""));
  }
}
