// Setting the start by hand: on the landscape, or by taking hold of the line on the Fit chart.

// A button over a chart that can be dragged, or moved with the arrow keys.
class Handle {
  // `grab` begins a gesture: {move(x, y), end()}, in the chart's pixels.
  constructor(chart, label, grab) {
    this.chart = chart;
    this.button = add(chart.frame, "button", { type: "button", class: "gd-handle", "aria-label": label, hidden: "" });
    let gesture = null;
    const end = () => {
      gesture?.end();
      gesture = null;
    };
    this.button.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key].map((direction) => direction * (event.shiftKey ? 20 : 4));
      gesture ??= grab(this);
      gesture.move(this.x + right, this.y + down);
    });
    this.button.addEventListener("keyup", end);
    this.button.addEventListener("blur", end);
  }

  place(x, y) {
    const { left, top, width, height } = this.chart.plot;
    [this.x, this.y] = [x, y];
    this.button.hidden = !(x > -5 && y > -5 && x < width + 5 && y < height + 5);
    if (!this.button.hidden) this.button.style.transform = `translate(${left + x}px, ${top + y}px)`;
  }
}

// What the two ways share. `onStart(theta, dragging, hand)` is told of each new start,
// once the pointer has moved by `slack` pixels.
class Hand {
  constructor(chart, onStart, slack) {
    Object.assign(this, { chart, onStart, slack, enabled: false, busy: false });
    chart.frame.addEventListener("pointerdown", (down) => {
      if (!this.enabled || this.busy || down.button || !this.takes(down)) return;
      down.preventDefault();
      const from = chart.locate(down);
      const gesture = this.grab(from);
      let moving = false;
      const move = (event) => {
        const { x, y } = chart.locate(event);
        moving ||= Math.hypot(x - from.x, y - from.y) >= this.slack;
        if (moving) gesture.move(x, y);
      };
      move(down);
      follow(down, move, gesture.end);
    });
    // A finger that has hold of something must not scroll the page. Any other finger does.
    chart.frame.addEventListener("touchstart", (event) => this.busy && event.preventDefault(), { passive: false });
  }

  // `thetaAt` gives the start for a place on the chart.
  gesture(thetaAt) {
    const { chart } = this;
    let theta = null;
    this.busy = true;
    chart.frame.classList.add("gd-in-hand");
    return {
      move: (x, y) => {
        this.at = { x: clamp(x, 0, chart.plot.width), y: clamp(y, 0, chart.plot.height) };
        const next = thetaAt(this.at.x, this.at.y);
        if (String(next) !== String(theta)) this.onStart((theta = next), true, this);
      },
      end: () => {
        this.busy = false;
        chart.frame.classList.remove("gd-in-hand");
        chart.say(null);
        if (theta) this.onStart(theta, false, this);
      },
    };
  }
}

class StartHand extends Hand {
  constructor(chart, onStart) {
    super(chart, onStart, 0);
    this.handle = new Handle(chart, "The start. Move it with the arrow keys", () => this.grab());
    this.handle.button.classList.add("gd-start-handle");
    // A finger away from the handle may be scrolling, so only its tap counts.
    chart.frame.addEventListener("click", (event) => {
      const { x, y, inside } = chart.locate(event);
      if (!this.enabled || !this.tapping || !inside) return;
      const gesture = this.grab();
      gesture.move(x, y);
      gesture.end();
    });
  }

  takes(down) {
    const onHandle = down.target === this.handle.button;
    this.tapping = down.pointerType === "touch" && !onHandle;
    return onHandle || (!this.tapping && this.chart.locate(down).inside);
  }

  grab() {
    const { theta, axes } = this.start;
    return this.gesture((x, y) => {
      const { xaxis, yaxis } = this.chart.plot;
      const moved = [...theta];
      moved[axes[0]] = xaxis.toRoundValue(x);
      if (axes.length > 1) {
        moved[axes[1]] = yaxis.toRoundValue(y);
        this.handle.place(x, y);
      }
      return moved;
    });
  }

  show(start, run, pending) {
    const { chart, handle } = this;
    this.start = start;
    this.enabled = Boolean(start && chart.plot);
    chart.frame.classList.toggle("gd-clickable", this.enabled);
    if (!this.enabled) handle.button.hidden = true;
    else if (!(this.busy || pending) || start.axes.length === 1) handle.place(chart.plot.x(run.across[0]), chart.plot.y(run.up[0]));
  }
}

// The line has a handle for each θ. Taken near one, it turns about the other; between them, it shifts.
class LineHand extends Hand {
  constructor(chart, onStart) {
    super(chart, onStart, 4); // a mere click must not move the start to where the run ends
    const names = ["The line's right end", "The line's left end"];
    this.handles = names.map((name) => new Handle(chart, `${name}. Move it with the arrow keys`, (handle) => this.grab(handle)));
    chart.frame.addEventListener("pointermove", (event) => chart.frame.classList.toggle("gd-near", this.enabled && this.takes(event)));
    chart.frame.addEventListener("pointerleave", () => chart.frame.classList.remove("gd-near"));
  }

  heightAt(x) {
    const { across, drawn } = this.layer;
    return between(drawn.heights[0], drawn.heights[1], (x - across[0]) / (across[1] - across[0]));
  }

  takes(event) {
    const { x, y, inside } = this.chart.locate(event);
    const distance = Math.abs(y - this.heightAt(x)) / Math.hypot(1, this.heightAt(x + 1) - this.heightAt(x));
    return inside && distance < (event.pointerType === "touch" ? 22 : this.chart.size.font);
  }

  grab({ x, y }) {
    const { plot } = this.chart;
    const { places, toTheta, digits } = this.grip;
    const xs = places.map((place) => plot.x(place));
    const heights = xs.map((at) => this.heightAt(at));
    // How far each handle goes for a pixel of the hand, so that the line stays under it.
    let shares = [1, 1];
    if (xs.length === 1) {
      const lever = (x - plot.x(0)) / (xs[0] - plot.x(0));
      shares = [Math.abs(lever) < 0.1 ? 1 : 1 / lever];
    } else {
      const along = (x - xs[1]) / (xs[0] - xs[1]);
      if (along > 2 / 3) shares = [1 / along, 0];
      if (along < 1 / 3) shares = [0, 1 / (1 - along)];
    }
    return this.gesture((_, now) => {
      const moved = heights.map((height, index) => height + shares[index] * (now - y));
      moved.forEach((height, index) => this.handles[index].place(xs[index], height));
      const values = moved.map((height) => plot.yaxis.toValue(height));
      return Array.from(weighted(toTheta, values), (value) => Number(value.toPrecision(digits)));
    });
  }

  // `layer` has just drawn the line.
  show(grip, layer) {
    Object.assign(this, { grip, layer, enabled: Boolean(grip && layer) });
    if (this.busy) return;
    this.handles.forEach((handle, index) => {
      const place = this.enabled ? grip.places[index] : undefined;
      if (place === undefined) handle.button.hidden = true;
      else handle.place(this.chart.plot.x(place), this.heightAt(this.chart.plot.x(place)));
    });
  }
}
