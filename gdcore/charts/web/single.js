// A chart by itself. Where its panel `picks` a link key, a click sets that to the nearest point's x.

import { add, nearest, setChanged, setText, typed } from "./basics.js";
import { Chart } from "./chart.js";
import { Chart3d } from "./chart3d.js";
import Plotly from "./plotly.js";
import { growWithWindow, sizeToWindow } from "./sizing.js";

export class Single {
  constructor({ send, onPicture }) {
    Object.assign(this, { send, onPicture });
    this.root = Object.assign(document.createElement("div"), { className: "gd gd-single" });
    growWithWindow(this.root, () => this.chart?.measure());
  }

  show(panel, theme) {
    setChanged(this.root, "data-theme", theme);
    const Kind = panel.figure.layout.scene ? Chart3d : Chart;
    if (this.chart?.constructor !== Kind) this.build(Kind);
    this.chart.show(panel);
    setText(this.hint, panel.hint ? `${panel.hint} ` : "");
  }

  build(Kind) {
    if (this.chart) Plotly.purge(this.chart.plot); // a browser has room for few 3-D scenes
    this.root.replaceChildren();
    const chart = (this.chart = new Kind(add(this.root, "figure")));
    this.hint = add(chart.caption, "span", { class: "gd-hint" });
    chart.note.before(this.hint);
    chart.onPicture = (click) => this.onPicture(click, chart);
    chart.onClick = (place) => {
      if (!chart.panel.picks) return;
      const value = nearest([...chart.plot.data[0].x], chart.valuesAt(place)[0]);
      this.send({ set: { [chart.panel.picks]: typed(value, 12) }, dragging: false });
    };
    sizeToWindow(this.root);
  }
}
