// The player's charts side by side or one alone, with each run's layers on them.

const CHARTS = ["fit", "cost", "landscape", "beside"]; // "beside" is the landscape of the other scaling

class Stage {
  constructor(root, onResize) {
    this.root = root;
    this.charts = {};
    this.switches = {};
    for (const name of CHARTS) {
      const chart = new Chart(add(root.querySelector(".gd-panels"), "figure", { "data-panel": name }), onResize);
      chart.enlarge = add(chart.heading, "button", { type: "button", class: "gd-enlarge" });
      add(add(chart.enlarge, "svg", { viewBox: "0 0 16 16" }), "path");
      chart.enlarge.onclick = () => this.choose(name, !this.enlarged);
      this.switches[name] = add(root.querySelector(".gd-switch"), "button", { type: "button" });
      this.switches[name].onclick = () => this.choose(name, false);
      this.charts[name] = chart;
    }
    this.layers = new Map();
    this.choose("fit", false);
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.choose(this.chosen, false));
  }

  // The chosen chart is the one that a phone shows, and that any screen shows when `enlarged`.
  choose(chosen, enlarged) {
    Object.assign(this, { chosen, enlarged });
    this.root.classList.toggle("gd-enlarged", enlarged);
    for (const [name, chart] of Object.entries(this.charts)) {
      const label = enlarged ? "Show all the charts" : "Enlarge this chart";
      Object.assign(chart.enlarge, { title: label }).setAttribute("aria-label", label);
      chart.enlarge.querySelector("path").setAttribute("d", enlarged ? "M3 3l10 10M13 3L3 13" : "M9 2h5v5M14 2L9 7M7 14H2V9M2 14l5-5");
      chart.figure.classList.toggle("gd-chosen", name === chosen);
      this.switches[name].setAttribute("aria-pressed", name === chosen);
    }
  }

  // Returns whether any chart had to be drawn again.
  measure() {
    return Object.values(this.charts).map((chart) => chart.measure()).includes(true);
  }

  // `held` names the charts whose axes must stay.
  show(scene, logCost, held) {
    const panels = { ...scene, cost: logCost ? scene.excess : scene.cost };
    this.root.classList.toggle("gd-four", Boolean(scene.beside));
    if (!panels[this.chosen]) this.choose("landscape", this.enlarged);
    for (const [name, chart] of Object.entries(this.charts)) {
      chart.figure.hidden = this.switches[name].hidden = !panels[name];
      if (!panels[name]) continue;
      setText(this.switches[name], panels[name].title);
      chart.show(panels[name], held.includes(name));
    }
  }

  // Turns the histories into pixels. Only what has changed is laid out again.
  layOut(scene, runs, logCost) {
    const [before, racing] = [this.layers, runs.length > 1];
    const { fit, cost } = this.charts;
    this.layers = new Map();
    runs.forEach((run, index) => {
      const place = (name, chart, inputs, make) => {
        const [key, sources] = [`${name} ${index}`, [run, chart.plot, racing, ...inputs]];
        let layer = before.get(key);
        if (layer?.sources.every((source, i) => source === sources[i])) before.delete(key);
        else layer = Object.assign(make(), { sources, index });
        this.layers.set(key, layer);
      };
      const [tag, landscape, shape] = [racing ? String(index + 1) : "", this.charts[run.on], scene.shapes[index]];
      const rows = index === 0 ? scene.rows : null;
      if (run.heldOut && !logCost) place("held out", cost, [], () => new Trail(cost, index, run.passes, run.heldOut, { heldOut: true }));
      place("cost", cost, [logCost], () => {
        const heights = logCost ? run.excess.map((excess) => Math.max(excess, scene.excessFloor)) : run.costs;
        return new Trail(cost, index, run.passes, heights, { tag });
      });
      if (run.slopes) place("tangent", landscape, [], () => new Tangent(landscape, index, run));
      if (landscape) place("path", landscape, [], () => new Trail(landscape, index, run.across, run.up, { tag, footprints: true }));
      if (shape && run.coefficients) place("fit", fit, [shape, rows], () => new Fitted(fit, index, run, shape, rows));
    });
    for (const layer of before.values()) layer.remove();
    // The first run lies on top.
    for (const { overlay } of Object.values(this.charts)) {
      const groups = [...overlay.children];
      const ordered = [...groups].sort((a, b) => b.dataset.run - a.dataset.run);
      if (ordered.some((group, i) => group !== groups[i])) overlay.append(...ordered);
    }
  }
}
