// The player: the verdict, the controls, the charts and one clock. All its numbers come from Python.

const NO_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const SLIDERS = ["alpha", "iterations", "ridge"];
const SECOND_GRIP = 2000; // milliseconds for which a line that was let go waits to be taken again

function equation({ opening, terms, closing }, coefficients) {
  const parts = terms.slice(0, 9).map((term, j) => {
    const b = coefficients[j];
    return (j ? `${b < 0 ? "−" : "+"}\u00a0${number(Math.abs(b))}` : number(b)) + (term && `·${term}`);
  });
  return `${opening}${parts.join(" ")}${terms.length > 9 ? " …" : ""}${closing}`;
}

// What lies above the charts keeps its height during a drag, so that nothing slides away under the hand.
function keepHeight(part, keep) {
  if (!keep) part.style.height = "";
  else if (!part.style.height) part.style.height = `${part.getBoundingClientRect().height}px`;
}

function historyOf(packed) {
  const run = unpacked(packed);
  const passes = Float64Array.from(run.steps, (step) => step / run.stepsPerPass);
  return { ...run, passes, costs: Float64Array.from(run.excess, (excess) => excess + run.leastCost) };
}

class Player {
  // `send` gets each action, and `keys` are the link keys that it can set: all, unless given.
  // Without `send`, as in a notebook, nothing is offered that would need an answer.
  constructor(send, keys) {
    this.send = send;
    this.can = (key) => Boolean(send) && (!keys || keys.includes(key));
    const root = (this.root = document.createElement("div"));
    Object.assign(root, { className: "gd gd-player", innerHTML: MARKUP, tabIndex: -1 });
    const parts = (this.parts = {});
    for (const part of root.querySelectorAll("[class]")) parts[part.classList[0].slice("gd-".length)] = part;
    Object.assign(this, { scene: {}, runs: [], pending: [], histories: new WeakMap() });

    const set = (values, dragging) => this.set(values, dragging);
    this.verdict = new Verdict(parts.judgement, root, set);
    this.sliders = Object.fromEntries(SLIDERS.map((key) => [key, new Slider(parts.sliders, key, set)]));
    this.stage = new Stage(root, () => this.layOut());
    const { fit, cost, landscape } = this.stage.charts;
    cost.title.after(parts.log);
    landscape.caption.prepend(parts.pickers, parts.hint, parts.typing);
    fit.caption.append(parts.grip);
    this.log = parts.log.querySelector("input");
    this.pickers = [...parts.pickers.querySelectorAll("select")];
    this.startBox = new Box(parts.typing.querySelector("input"), (start) => this.set({ start: start.trim() || "none" }, false));
    const onStart = (theta, dragging, hand) => this.set({ start: theta.join() }, dragging, hand);
    this.hands = { landscape: new StartHand(landscape, onStart), fit: new LineHand(fit, onStart) };
    this.clock = new Clock(() => this.render(), () => this.reportStep());
    this.resize = growWithWindow(root, () => {
      this.verdict.fit();
      if (Object.values(this.stage.charts).filter((chart) => chart.measure()).length) this.layOut();
    });
    this.listen();
  }

  set(values, dragging, hand = null) {
    clearTimeout(this.waiting);
    this.placed = hand && { hand, among: this.scene.apartFromStart };
    this.send({ set: values, dragging });
  }

  listen() {
    const { clock, parts, root, pickers } = this;
    const toggle = () => (clock.playing ? clock.pauseAt(clock.tick) : clock.play());
    const step = (by) => clock.pauseAt(clock.tick + by);
    parts.play.onclick = toggle;
    parts.back.onclick = () => step(-1);
    parts.forward.onclick = () => step(1);
    parts.scrub.oninput = () => clock.pauseAt(indexAt(clock.positions, parts.scrub.valueAsNumber));
    parts.speed.onchange = () => (clock.speed = Number(parts.speed.value));
    this.log.onchange = () => {
      if (this.can("cost")) this.send({ set: { cost: this.log.checked ? "log" : "linear" }, dragging: false });
      this.showCharts();
    };
    pickers.forEach((picker, which) => {
      picker.onchange = () => {
        const other = pickers[1 - which];
        if (other.value === picker.value) other.value = this.picked[which];
        this.picked = pickers.map(({ value }) => value);
        this.set({ axes: this.picked.join() }, false);
      };
    });
    parts.type.onclick = () => {
      this.typing = true;
      this.showControls();
      this.startBox.input.focus();
      this.startBox.input.select();
    };
    parts.reset.onclick = () => {
      this.typing = false;
      root.focus({ preventScroll: true });
      this.set({ start: "none" }, false);
    };
    root.addEventListener("mousedown", (event) => this.verdict.guards(event) && event.preventDefault(), true);

    const keys = {
      " ": toggle,
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => clock.pauseAt(0),
      End: () => clock.pauseAt(Infinity),
    };
    document.addEventListener("keydown", (event) => {
      const { target, key } = event;
      if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
      if (!root.contains(target) && !(target.contains(root) && target.querySelectorAll(".gd-player").length === 1)) return;
      if (key === "Escape") this.stage.choose(this.stage.chosen, false);
      const native = key === " " ? "button:not(.gd-handle), [type=checkbox], [type=text], select" : ".gd-slider input, [type=text], select";
      if (!keys[key] || target.matches(native) || !this.runs.length || this.scene.asking) return;
      event.preventDefault();
      keys[key]();
    });
  }

  // `patch` holds the keys of the scene that are new. `pending` are the link keys that await an answer.
  show(patch, theme, pending = []) {
    const before = this.scene;
    const scene = (this.scene = { ...before, ...patch });
    const { root } = this;
    this.pending = pending;
    setChanged(root, "data-theme", theme);
    if (!root.dataset.width) this.resize();
    this.runs = (scene.labels ?? []).map((_, index) => {
      const packed = scene[`run${index}`];
      if (!this.histories.has(packed)) this.histories.set(packed, historyOf(packed));
      return this.histories.get(packed);
    });
    const states = { empty: !this.runs.length, racing: this.runs.length > 1, asking: scene.asking, stale: scene.stale, placing: this.placing };
    for (const [name, holds] of Object.entries(states)) root.classList.toggle(`gd-${name}`, Boolean(holds));
    const remedies = scene.verdict?.remedies.filter((remedy) => Object.keys(remedy.set).every(this.can));
    for (const part of [this.parts.judgement, this.parts.legend]) keepHeight(part, this.dragged);
    this.verdict.show(scene.verdict, remedies, this.dragged);
    setText(this.parts.notice, scene.notice ?? "");
    this.showControls();
    if (!this.runs.length) return;

    if (scene.labels !== before.labels) this.showLegend();
    const followed = this.can("cost") ? !pending.includes("cost") : scene.logCost !== before.logCost;
    if (followed) this.log.checked = scene.logCost;
    this.ready = false; // until the layers match the clock
    this.cue(before);
    this.showCharts();
    this.reportStep();
  }

  get dragged() {
    return Boolean(this.scene.dragged?.length);
  }

  get placing() {
    return Boolean(this.scene.dragged?.includes("start"));
  }

  showControls() {
    const { scene, parts, pending, pickers } = this;
    const offered = (key) => (this.can(key) && !scene.asking && scene[key]) || null;
    for (const key of SLIDERS) this.sliders[key].show(offered(key), pending.includes(key));
    parts.sliders.hidden = !SLIDERS.some(offered);
    for (const name of ["play", "back", "forward", "scrub"]) parts[name].disabled = Boolean(scene.asking);
    setText(parts.method, scene.method ?? "");

    const start = offered("start");
    parts.typing.hidden = !(start && (this.typing || start.chosen));
    parts.hint.hidden = !start || !parts.typing.hidden;
    parts.grip.hidden = !(start && scene.grip);
    if (start && !pending.includes("start")) this.startBox.show(start.text);

    const axes = offered("axes");
    parts.pickers.hidden = !axes;
    if (!axes || pending.includes("axes")) return;
    this.picked = axes.chosen.map(String);
    pickers.forEach((picker, which) => {
      if (axes.options.join() !== this.options) picker.replaceChildren(...axes.options.map((name, index) => new Option(name, index)));
      if (picker.value !== this.picked[which]) picker.value = this.picked[which];
    });
    this.options = axes.options.join();
  }

  showLegend() {
    const { legend } = this.parts;
    legend.replaceChildren();
    for (const [index, label] of this.runs.length > 1 ? this.scene.labels.entries() : []) {
      const item = add(legend, "li", { "data-run": index });
      add(item, "b", {}, String(index + 1));
      item.append(label);
    }
  }

  // Decides where playback stands in a new scene.
  cue(before) {
    const { clock, scene, runs } = this;
    const renewed = runs.some((_, index) => scene[`run${index}`] !== before[`run${index}`]) || runs.length !== before.labels?.length;
    if (renewed) clock.load(Float64Array.from(new Set(runs.flatMap((run) => [...run.passes]))).sort());
    const letGo = before.dragged?.length && !this.dragged;
    if (before.asking || this.placing) clock.pausedAt = null;
    if (scene.seek && scene.seek.id !== before.seek?.id && before.labels) {
      clock.pauseAt(indexAt(clock.ticks, scene.seek.step / runs[0].stepsPerPass));
    } else if (scene.id === before.id && scene.asking === before.asking && !this.dragged && !letGo) return;
    else if (scene.asking || this.placing) clock.restAt(0);
    else if (clock.pausedAt !== null) clock.restAt(indexAt(clock.ticks, clock.pausedAt));
    else if (this.placed?.hand === this.hands.fit) {
      clock.restAt(0);
      clearTimeout(this.waiting);
      if (!NO_MOTION.matches) this.waiting = setTimeout(() => clock.pausedAt === null && clock.play(), SECOND_GRIP);
    } else if (this.dragged || (letGo && !before.dragged.includes("start")) || NO_MOTION.matches) clock.restAt(Infinity);
    else {
      clock.position = 0;
      clock.play();
    }
  }

  // Axes hold still under the hand. The chart on which a start was placed keeps them until something else changes.
  showCharts() {
    const { scene } = this;
    if (this.placed?.among !== scene.apartFromStart || (!scene.start?.chosen && !this.pending.length && !this.placed?.hand.busy)) this.placed = null;
    let held = CHARTS.filter((name) => this.placed && this.hands[name] === this.placed.hand);
    if (this.dragged) held = CHARTS.filter((name) => name !== "cost" || this.placing);
    this.stage.show(scene, this.log.checked, held);
    this.layOut();
  }

  layOut() {
    const { scene, runs } = this;
    if (!runs.length) return;
    this.stage.layOut(scene, runs, this.log.checked);
    this.movable = this.can("start") && !scene.asking && !scene.stale;
    this.hands.landscape.show(this.movable && scene.start, runs[0], this.pending.includes("start"));
    this.ready = true;
    this.render();
  }

  frameOf(run) {
    return indexAt(run.passes, this.clock.ticks[this.clock.tick]);
  }

  render() {
    if (!this.ready) return;
    const { scene, clock, parts, stage } = this;
    const next = clock.ticks[clock.tick + 1];
    for (const layer of stage.layers.values()) {
      const run = this.runs[layer.index];
      const frame = this.frameOf(run);
      layer.show(frame, run.passes[frame + 1] === next ? clock.blend : 0);
    }
    this.hands.fit.show(this.movable && scene.grip, stage.layers.get("fit 0"));

    const [run] = this.runs;
    const frame = this.frameOf(run);
    const progress = `${WHOLE.format(run.steps[frame])} of ${WHOLE.format(run.lastStep)}`;
    const epoch = Math.max(1, Math.ceil(run.passes[frame]));
    const step = run.stepsPerPass > 1 ? `Update ${progress}, epoch ${WHOLE.format(epoch)}` : `Iteration ${progress}`;
    const cost = `J = ${number(run.costs[frame])}`;
    setText(parts.step, step);
    setText(parts.j, run.heldOut ? `${cost}, held out ${number(run.heldOut[frame])}` : cost);
    parts.j.classList.toggle("gd-both", Boolean(run.heldOut));
    setText(parts.equation, equation(scene.equation, coefficientsAt(run, frame, 0)));
    for (const hand of Object.values(this.hands)) if (hand.busy && this.placing) hand.chart.say(cost, hand.at);
    parts.scrub.value = clock.position;
    parts.scrub.style.setProperty("--gd-place", clock.position);
    if (!clock.playing) setChanged(parts.scrub, "aria-valuetext", step);
    setChanged(parts.play, "aria-label", clock.playing ? "Pause" : "Play");
    parts.play.classList.toggle("gd-playing", clock.playing);
  }

  // Only while a tab shows this step's arithmetic, and only at rest, is the server told the step.
  reportStep() {
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => {
      const [{ workedStep }, [run]] = [this.scene, this.runs];
      const step = run.steps[this.frameOf(run)];
      if (workedStep != null && !this.clock.playing && !this.dragged && step !== workedStep) this.send({ step });
    }, 120);
  }
}
