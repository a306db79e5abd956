// The player: three charts, one clock and the controls. All its numbers come from Python.

add(document.head, "style").textContent = STYLES;

const WHOLE = new Intl.NumberFormat("en");
const DIGITS = new Intl.NumberFormat("en", { minimumSignificantDigits: 4, maximumSignificantDigits: 4 });
const NO_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

function number(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  let text = value.toExponential(3).replace("e+", "e");
  if (size >= 1e-4 && size < 1e9) text = size < 1e4 ? DIGITS.format(value) : WHOLE.format(Math.round(value));
  return text.replaceAll("-", "−");
}

const named = (term) => (term.includes(" = ") ? `[${term}]` : term);

function equation({ target, terms }, [intercept, ...slopes]) {
  const parts = slopes.slice(0, 8).map((b, j) => `${b < 0 ? "−" : "+"}\u00a0${number(Math.abs(b))}·${named(terms[j])}`);
  return `${target} = ${number(intercept)} ${parts.join(" ")}${slopes.length > 8 ? " …" : ""}`;
}

// Rounded to a hundredth of the axis or finer, so that a click gives numbers one could type.
function rounded(value, { range }) {
  const unit = 10 ** Math.floor(Math.log10((range[1] - range[0]) / 100));
  return Number((Math.round(value / unit) * unit).toPrecision(12));
}

class Player {
  // Without `send`, as in a saved file, there is no server to tell of clicks.
  constructor(send) {
    this.send = send;
    this.root = document.createElement("div");
    this.root.className = "gd gd-player";
    this.root.innerHTML = MARKUP;
    this.parts = {};
    for (const name of ["play", "back", "forward", "scrub", "speed", "step", "j", "equation", "legend"]) {
      this.parts[name] = this.root.querySelector(`.gd-${name}`);
    }
    this.log = this.root.querySelector(".gd-log input");
    this.charts = {};
    for (const figure of this.root.querySelectorAll("figure")) {
      this.charts[figure.dataset.panel] = new Chart(figure, () => this.layOut());
    }
    this.layers = [];
    this.clock = new Clock(() => this.render(), () => this.reportStep());
    this.listen();
  }

  listen() {
    const { clock, parts, charts } = this;
    const toggle = () => (clock.playing ? clock.pauseAt(clock.tick) : clock.play());
    const step = (by) => clock.pauseAt(clock.tick + by);
    parts.play.onclick = toggle;
    parts.back.onclick = () => step(-1);
    parts.forward.onclick = () => step(1);
    parts.scrub.oninput = () => clock.pauseAt(indexAt(clock.positions, parts.scrub.valueAsNumber));
    parts.speed.onchange = () => (clock.speed = Number(parts.speed.value));
    this.log.onchange = () => {
      this.showPanels();
      this.send?.("log", this.log.checked);
    };
    if (this.send) {
      const { landscape } = charts;
      landscape.onClick((x, y) => this.send("start", [rounded(x, landscape.xaxis), rounded(y, landscape.yaxis)]));
    }

    const keys = {
      " ": toggle,
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => clock.pauseAt(0),
      End: () => clock.pauseAt(Infinity),
    };
    document.addEventListener("keydown", (event) => {
      const { target, key } = event;
      const ours = this.root.contains(target) || (target.contains(this.root) && this.root.isConnected);
      const native = target === parts.speed || (key === " " && target.matches("button, [type=checkbox]"));
      if (!keys[key] || !ours || native || this.scene.held) return;
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[key]();
    });
  }

  show(data, theme) {
    const before = this.scene;
    const arrays = (source, names) => Object.fromEntries(names.map((name) => [name, unpack(source[name])]));
    const runs = data.runs.map((run) => {
      const history = arrays(run, ["steps", "excess", "coefficients", "path"]);
      const passes = history.steps.map((step) => step / run.stepsPerPass);
      return { ...run, ...history, passes, cost: history.excess.map((excess) => excess + run.leastCost) };
    });
    const ticks = Float64Array.from(new Set(runs.flatMap((run) => [...run.passes]))).sort();
    const scene = (this.scene = { ...data, ...arrays(data, ["x", "y", "batches"]), runs, ticks });
    this.theme = theme;
    if (scene.logCost !== before?.logCost) this.log.checked = scene.logCost;
    this.root.classList.toggle("gd-racing", runs.length > 1);
    this.root.classList.toggle("gd-held", Boolean(scene.held));
    for (const name of ["play", "back", "forward", "scrub"]) this.parts[name].disabled = scene.held;
    this.parts.legend.replaceChildren();
    for (const [index, run] of runs.length > 1 ? runs.entries() : []) {
      const item = add(this.parts.legend, "li", { "data-run": index });
      add(item, "b").textContent = index + 1;
      item.append(run.label);
    }

    this.layers = [];
    if (scene.id !== before?.id || scene.held !== before.held) this.begin(before);
    if (before && scene.seek && scene.seek.id !== before.seek?.id) {
      this.clock.pauseAt(indexAt(scene.ticks, scene.seek.step / runs[0].stepsPerPass));
    }
    this.showPanels();
    this.reportStep();
  }

  begin(before) {
    const { clock, scene } = this;
    const passes = clock.position < 1 ? clock.ticks?.[clock.tick] : Infinity;
    clock.load(scene.ticks);
    if (before?.held) clock.paused = false;
    if (scene.held) clock.restAt(0);
    else if (clock.paused) clock.restAt(indexAt(scene.ticks, passes));
    else if (NO_MOTION.matches) clock.restAt(Infinity);
    else {
      clock.position = 0;
      clock.play();
    }
  }

  showPanels() {
    const { panels } = this.scene;
    for (const [name, chart] of Object.entries(this.charts)) {
      chart.show(name === "cost" && this.log.checked ? panels.excess : panels[name], this.theme);
    }
    this.layOut();
  }

  // Turns the histories into pixels, once for each change of data or size.
  layOut() {
    const { scene, charts } = this;
    const { fit, cost, landscape } = charts;
    if (!(fit.xaxis && cost.xaxis && landscape.xaxis)) return;
    for (const chart of [fit, cost, landscape]) {
      chart.overlay.replaceChildren();
      chart.ghosts.replaceChildren();
    }
    this.layers = [];
    for (const [index, run] of [...scene.runs.entries()].reverse()) {
      const [frames, tag] = [run.steps.length, scene.runs.length > 1 && index + 1];
      const heights = this.log.checked ? run.excess.map((excess) => Math.max(excess, scene.excessFloor)) : run.cost;
      const theta = (frame) => [run.path[2 * frame], run.path[2 * frame + 1]];
      this.layers[index] = [
        new Trail(cost, index, frames, (frame) => [run.passes[frame], heights[frame]], tag),
        ...(run.path ? [new Trail(landscape, index, frames, theta, tag, true)] : []),
        ...(run.coefficients ? [new Fitted(fit, index, run, scene)] : []),
      ];
    }
    this.render();
  }

  frameOf(run) {
    return indexAt(run.passes, this.clock.ticks[this.clock.tick]);
  }

  render() {
    const { scene, clock, parts } = this;
    const next = clock.ticks[clock.tick + 1];
    this.layers.forEach((layers, index) => {
      const run = scene.runs[index];
      const frame = this.frameOf(run);
      const blend = run.passes[frame + 1] === next ? clock.blend : 0;
      for (const layer of layers) layer.show(frame, blend);
    });

    const [run] = scene.runs;
    const [frame, n] = [this.frameOf(run), scene.terms.length + 1];
    const progress = `${WHOLE.format(run.steps[frame])} of ${WHOLE.format(run.lastStep)}`;
    const epoch = Math.max(1, Math.ceil(run.passes[frame]));
    const step = run.stepsPerPass > 1 ? `Update ${progress}, epoch ${WHOLE.format(epoch)}` : `Iteration ${progress}`;
    parts.step.textContent = step;
    parts.j.textContent = `J = ${number(run.cost[frame])}`;
    parts.equation.textContent = equation(scene, run.coefficients.subarray(frame * n, (frame + 1) * n));
    parts.scrub.value = clock.position;
    if (!clock.playing) setChanged(parts.scrub, "aria-valuetext", step);
    setChanged(parts.play, "aria-label", clock.playing ? "Pause" : "Play");
    parts.play.classList.toggle("gd-playing", clock.playing);
  }

  // Only while a tab shows this step's arithmetic, and only at rest, is the server told the step.
  reportStep() {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      const { runs, workedStep } = this.scene;
      const step = runs[0].steps[this.frameOf(runs[0])];
      if (workedStep != null && !this.clock.playing && step !== workedStep) this.send("step", step);
    }, 120);
  }
}

// A chart by itself. A click on one that `takesClicks` sends its x.
class Single {
  constructor(send) {
    this.send = send;
    this.root = document.createElement("div");
    this.root.className = "gd gd-single";
    this.chart = new Chart(add(this.root, "figure"));
  }

  show(panel, theme) {
    if (panel.takesClicks && !this.listening) this.chart.onClick((x) => this.send("x", x));
    [this.listening, this.latest] = [panel.takesClicks, [panel, theme]];
    if (this.chart.drawn) return this.chart.show(panel, theme);
    this.chart.title.textContent = "Drawing…"; // a first 3-D chart can take a second
    requestAnimationFrame(() => setTimeout(() => this.chart.show(...this.latest)));
  }
}

window.gdcore = { Player, Single };
