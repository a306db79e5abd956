// What moves. Each layer's `show` draws a run `blend` of the way from one frame to the next.

const between = (a, b, blend) => (blend ? a + blend * (b - a) : a);

// A run's curve or path: all of it faintly, and firmly as far as its marker.
class Trail {
  // `point` gives a frame's x and y in the data's units. `tag` labels the marker in a race.
  constructor(chart, index, frames, point, tag, footprints = false) {
    this.chart = chart;
    this.xs = new Float64Array(frames);
    this.ys = new Float64Array(frames);
    this.ends = new Uint32Array(frames); // how much of `path` leads up to each frame
    this.footEnds = new Uint32Array(frames);
    let [path, feet, lastX, lastY] = ["", "", 0, 0];
    for (let frame = 0; frame < frames; frame++) {
      const [dataX, dataY] = point(frame);
      const [x, y] = [(this.xs[frame] = chart.x(dataX)), (this.ys[frame] = chart.y(dataY))];
      const length = Math.hypot(x - lastX, y - lastY);
      if (frame === 0 || length > 1) {
        path += frame ? chart.segment(lastX, lastY, x, y, path !== "") : chart.moveTo(x, y);
        if (footprints && frame < 60 && (frame === 0 || length > 7)) feet += chart.dot(x, y);
        [lastX, lastY] = [x, y];
      }
      [this.ends[frame], this.footEnds[frame]] = [path.length, feet.length];
    }
    [this.path, this.feet] = [path, feet];

    add(chart.ghosts, "path", { class: "gd-ghost", "data-run": index, d: path });
    const group = add(chart.overlay, "g", { "data-run": index });
    this.trail = add(group, "path", { class: "gd-trail" });
    this.footprints = add(group, "path", { class: "gd-footprints" });
    this.marker = add(group, "g", { class: "gd-marker" });
    add(this.marker, "circle", { r: tag ? 9 : 7 });
    if (tag) add(this.marker, "text", { y: 4 }).textContent = tag;
  }

  show(frame, blend) {
    const { xs, ys, chart } = this;
    const x = between(xs[frame], xs[frame + 1], blend);
    const y = between(ys[frame], ys[frame + 1], blend);
    const tip = blend ? chart.segment(xs[frame], ys[frame], x, y) : "";
    setChanged(this.trail, "d", this.path.slice(0, this.ends[frame]) + tip);
    setChanged(this.footprints, "d", this.feet.slice(0, this.footEnds[frame]));
    setChanged(this.marker, "transform", `translate(${chart.inView(x, y) ? pixel(x, y) : "-99"})`);
  }
}

// A run's line over one feature, or its predictions from several.
class Fitted {
  constructor(chart, index, run, scene) {
    Object.assign(this, { chart, run, scene, terms: scene.terms.length });
    this.detailed = index === 0 && scene.residuals;
    const group = add(chart.overlay, "g", { "data-run": index });
    const kind = this.terms === 1 ? "gd-line" : `gd-predictions ${scene.residuals ? "" : "gd-many"}`;
    this.residuals = add(group, "path", { class: "gd-residuals" });
    this.fit = add(group, "path", { class: kind });
    this.batch = add(group, "path", { class: "gd-batch" });
    this.across = Array.from(this.terms === 1 ? scene.x : scene.y, (value) => chart.x(value));
    if (this.terms === 1) {
      // Where the line will end or, if it diverges, the fan of its overshoots.
      const frames = [...run.steps.keys()];
      const shown = run.diverged && index === 0 ? frames.slice(0, 20) : frames.slice(-1);
      const d = shown.map((frame) => this.line(this.coefficients(frame, 0))).join("");
      add(chart.ghosts, "path", { class: "gd-ghost", "data-run": index, d });
    }
  }

  coefficients(frame, blend) {
    const [all, n] = [this.run.coefficients, this.terms + 1];
    return all.slice(frame * n, (frame + 1) * n).map((b, j) => between(b, all[(frame + 1) * n + j], blend));
  }

  line([intercept, slope]) {
    const { chart } = this;
    const [left, right] = chart.xaxis.range;
    return chart.segment(0, chart.y(intercept + slope * left), chart.width, chart.y(intercept + slope * right));
  }

  heights(b) {
    const { chart, scene, terms } = this;
    return this.across.map((_, row) => {
      let predicted = b[0];
      for (let j = 0; j < terms; j++) predicted += b[j + 1] * scene.x[row * terms + j];
      return chart.y(predicted);
    });
  }

  show(frame, blend) {
    const { chart, scene, across } = this;
    const b = this.coefficients(frame, blend);
    const heights = this.detailed || this.terms > 1 ? this.heights(b) : [];
    const dots = () => across.map((x, row) => chart.dot(x, heights[row])).join("");
    setChanged(this.fit, "d", this.terms === 1 ? this.line(b) : dots());
    if (!this.detailed) return;

    const actual = (row) => chart.y(scene.y[row]);
    const residuals = across.map((x, row) => chart.segment(x, actual(row), x, heights[row]));
    setChanged(this.residuals, "d", residuals.join(""));
    if (!scene.batches) return;

    const size = scene.batches.length / this.run.steps.length;
    const rows = [...scene.batches.subarray(frame * size, (frame + 1) * size)].filter((row) => row >= 0);
    const rings = rows.map((row) => {
      const centre = chart.moveTo(across[row], this.terms === 1 ? actual(row) : heights[row]);
      return centre && `${centre}m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0`;
    });
    setChanged(this.batch, "d", rings.join(""));
  }
}

function setChanged(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}
