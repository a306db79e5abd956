// A chart by itself. Where its panel `picks` a link key, a click sets that to the nearest point's x.

class Single {
  constructor(send) {
    this.send = send;
    this.root = document.createElement("div");
    this.root.className = "gd gd-single";
    growWithWindow(this.root, () => this.chart?.measure());
  }

  show(panel, theme) {
    setChanged(this.root, "data-theme", theme);
    const Kind = panel.figure.layout.scene ? SurfaceChart : Chart;
    if (this.chart?.constructor !== Kind) this.build(Kind);
    const picks = Boolean(this.send && panel.picks);
    this.chart.frame.classList.toggle("gd-clickable", picks);
    this.chart.show(panel);
    setText(this.hint, panel.hint && (picks || !panel.picks) ? `${panel.hint} ` : "");
    this.legend.replaceChildren();
    for (const { name, line } of panel.figure.data.filter((trace) => trace.showlegend)) {
      const item = add(this.legend, "li");
      add(item, "i", { class: `gd-swatch gd-${line.dash}` }).style.borderColor = line.color;
      item.append(plainText(name));
    }
  }

  build(Kind) {
    this.root.replaceChildren();
    const chart = (this.chart = new Kind(add(this.root, "figure")));
    this.legend = add(chart.figure, "ol", { class: "gd-legend" });
    chart.frame.before(this.legend);
    this.hint = add(chart.caption, "span", { class: "gd-hint" });
    chart.note.before(this.hint);
    chart.frame.addEventListener("click", (event) => {
      const point = this.send && chart.panel.picks && chart.pointAt(event);
      if (point) this.send({ set: { [chart.panel.picks]: typed(point.trace.x[point.index], 12) }, dragging: false });
    });
    offerPicture(chart, () => singlePicture(this));
    sizeToWindow(this.root);
    chart.measure();
  }
}
