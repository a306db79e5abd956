// The player's charts, side by side or one alone.

import { add, setText } from "./basics.js";
import { Chart } from "./chart.js";

export const CHARTS = ["fit", "cost", "landscape", "beside"]; // "beside" is the landscape of the other scaling

export class Panels {
  constructor(root) {
    this.root = root;
    this.charts = {};
    this.switches = {};
    for (const name of CHARTS) {
      const chart = new Chart(add(root.querySelector(".gd-panels"), "figure", { "data-panel": name }));
      chart.enlarge = add(chart.heading, "button", { type: "button", class: "gd-enlarge" });
      add(add(chart.enlarge, "svg", { viewBox: "0 0 16 16" }), "path");
      chart.enlarge.onclick = () => this.choose(name, !this.enlarged);
      this.switches[name] = add(root.querySelector(".gd-switch"), "button", { type: "button" });
      this.switches[name].onclick = () => this.choose(name, false);
      this.charts[name] = chart;
    }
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

  // The charts that the scene has, in the order in which they stand.
  get used() {
    const charts = Object.values(this.charts).filter((chart) => !chart.figure.hidden);
    return this.charts.fit.figure.hidden ? charts.reverse() : charts;
  }

  // `held` names the charts whose axes must stay. `moved` says that only the points are new.
  show(scene, logCost, held, moved) {
    const panels = { ...scene, cost: logCost ? scene.excess : scene.cost };
    this.root.classList.toggle("gd-four", Boolean(scene.beside));
    this.root.classList.toggle("gd-two", !scene.fit);
    if (!panels[this.chosen]) this.choose("landscape", this.enlarged);
    for (const [name, chart] of Object.entries(this.charts)) {
      chart.figure.hidden = this.switches[name].hidden = !panels[name];
      if (!panels[name]) continue;
      setText(this.switches[name], panels[name].title);
      chart.show(panels[name], held.includes(name), moved);
    }
  }
}
