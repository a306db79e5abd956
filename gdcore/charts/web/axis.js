// One axis of a figure: from values to pixels and back, and where its ticks go.

class Axis {
  // `spec` is in Plotly's schema, so a log axis has its range in powers of ten.
  constructor(spec, length, upright = false) {
    Object.assign(this, { spec, length, upright, log: spec.type === "log" });
    [this.low, this.high] = spec.range;
  }

  get unitsPerPixel() {
    return (this.high - this.low) / this.length;
  }

  widenTo(unitsPerPixel) {
    const [middle, half] = [(this.low + this.high) / 2, (unitsPerPixel * this.length) / 2];
    [this.low, this.high] = [middle - half, middle + half];
  }

  // A log axis has no 0, so that is put at its low end.
  toPixel(value) {
    const place = this.log ? (value > 0 ? Math.log10(value) : this.low) : value;
    return ((this.upright ? this.high - place : place - this.low) / (this.high - this.low)) * this.length;
  }

  toValue(pixels) {
    const place = this.upright ? this.high - pixels * this.unitsPerPixel : this.low + pixels * this.unitsPerPixel;
    return this.log ? 10 ** place : place;
  }

  // Rounded to about a pixel, so that a hand gives numbers one could type.
  toRoundValue(pixels) {
    const unit = 10 ** Math.floor(Math.log10(this.unitsPerPixel));
    return Number((Math.round(this.toValue(pixels) / unit) * unit).toPrecision(12));
  }

  // Each tick as [value, label]: as many as have room in type of size `font`.
  ticks(font) {
    const { spec } = this;
    if (spec.tickvals) return spec.tickvals.map((value, index) => [value, plainText(spec.ticktext[index])]);
    if (this.log && this.upright && this.high - this.low < 2.6) return this.ticksWithinDecades();
    let ticks = [];
    for (let most = clamp(Math.floor(this.length / (2.6 * font)), 4, 7); most >= 1; most--) {
      ticks = this.roundTicks((this.high - this.low) / most);
      const gap = ticks.length > 1 ? this.toPixel(ticks[1][0]) - this.toPixel(ticks[0][0]) : Infinity;
      if (this.upright || gap > widest(ticks, font) + 0.7 * font) break;
    }
    return ticks;
  }

  ticksWithinDecades() {
    const values = [1, 3, 10, 30, 100, 300, 1000, 3000].map((lead) => lead * 10 ** Math.floor(this.low));
    const within = values.filter((value) => Math.log10(value) >= this.low && Math.log10(value) <= this.high);
    return within.map((value) => [value, shown(value, 1, 1e4)]);
  }

  roundTicks(leastStep) {
    const power = 10 ** Math.floor(Math.log10(leastStep));
    const round = power * [1, 2, 5, 10].find((lead) => lead * power >= 0.85 * leastStep);
    const step = Math.max(round, this.log ? 1 : (this.spec.dtick ?? 0));
    const first = Math.ceil(this.low / step);
    const count = Math.min(12, Math.floor(this.high / step) - first + 1);
    return Array.from({ length: count }, (_, index) => {
      const place = (first + index) * step;
      const value = this.log ? 10 ** place : place;
      return [value, shown(value, 12, this.log ? 1e4 : 1e6)];
    });
  }
}

// Digits are all about this wide, so nothing has to be measured.
const widest = (ticks, font) => 0.56 * font * Math.max(0, ...ticks.map(([, label]) => label.length));
