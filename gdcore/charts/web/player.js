// The player: the verdict, the controls, the charts and one clock. All its numbers come from Python.

import { add, indexAt, number, setChanged, setText } from "./basics.js";
import { Clock } from "./clock.js";
import { AxisPickers, Slider, TypedStart, Verdict } from "./controls.js";
import { LineDrag, StartDrag } from "./dragging.js";
import MARKUP from "./markup.js";
import { Playback } from "./playback.js";
import { PointDrag } from "./points.js";
import { growWithWindow, sizeToWindow } from "./sizing.js";
import { CHARTS, Panels } from "./panels.js";
import { filling, frameOf, historyOf } from "./traces.js";

const NO_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const SLIDERS = ["alpha", "momentum", "iterations", "ridge"];
const AXES_REST = 400; // milliseconds for which the cost's axes stay, each time that they follow a drag
const SECOND_GRIP = 2000; // milliseconds for which a line that was let go waits to be taken again

// What lies above the charts keeps its height during a drag, so that nothing slides away under the pointer.
function keepHeight(part, keep) {
  if (!keep) part.style.height = "";
  else if (!part.style.height) part.style.height = `${part.getBoundingClientRect().height}px`;
}

// Every place at which some run has a frame, in order.
function ticksOf(runs) {
  const all = new Set();
  for (const run of runs) for (const passes of run.passes) all.add(passes);
  return Float64Array.from(all).sort();
}

export class Player {
  // `send` gets each action, and `keys` are the link keys that it can set: all, unless given.
  // Without `send`, as in a notebook, nothing is offered that would need an answer.
  // `onPicture` gets the click on a chart's camera, the chart and the player.
  constructor({ send, keys, onPicture }) {
    this.send = send;
    this.can = (key) => Boolean(send) && (!keys || keys.includes(key));
    const root = (this.root = document.createElement("div"));
    Object.assign(root, { className: "gd gd-player", innerHTML: MARKUP, tabIndex: -1 });
    const parts = (this.parts = {});
    for (const part of root.querySelectorAll("[class]")) parts[part.classList[0].slice("gd-".length)] = part;
    Object.assign(this, { scene: {}, runs: [], pending: [] });

    this.panels = new Panels(root);
    const { fit, cost, landscape } = this.panels.charts;
    cost.title.after(parts.log);
    landscape.caption.prepend(parts.pickers, parts.hint, parts.typing);
    fit.caption.append(parts.grip, parts.edit);

    const set = (values, dragging) => this.set(values, dragging);
    this.verdict = new Verdict(parts.judgement, root, (values) => this.set(values, false, { remedy: true }));
    this.sliders = Object.fromEntries(SLIDERS.map((key) => [key, new Slider(parts.sliders, key, set)]));
    this.pickers = new AxisPickers(parts.pickers, set);
    this.typedStart = new TypedStart(parts, root, set);
    const onStart = (theta, dragging, drag) => this.set({ start: theta.join() }, dragging, { drag });
    this.points = new PointDrag(fit, parts, (action) => this.act(action)); // before the line, which it lies on
    this.drags = { landscape: new StartDrag(landscape, onStart), fit: new LineDrag(fit, onStart) };
    this.log = parts.log.querySelector("input");
    this.log.onchange = () => {
      if (this.can("cost")) this.send({ set: { cost: this.log.checked ? "log" : "linear" }, dragging: false });
      this.showCharts();
    };
    fit.onDraw = () => {
      this.drags.fit.show(this.movable && this.scene.grip);
      this.points.draw();
    };
    landscape.onDraw = () => this.drags.landscape.show(this.movable && this.scene.start, this.runs[0], this.pending.includes("start"));
    for (const chart of Object.values(this.panels.charts)) chart.onPicture = (click) => onPicture(click, chart, this);

    this.clock = new Clock(() => this.render(), () => this.reportStep());
    this.playback = new Playback(root, parts, this.clock);
    growWithWindow(root, () => {
      this.verdict.fit();
      for (const chart of this.panels.used) chart.measure();
    });
  }

  // `placed` remembers a start that a `drag` chose, for as long as nothing else changes.
  set(values, dragging, { drag = null, remedy } = {}) {
    this.act({ set: values, dragging, remedy }, drag && { drag, start: values.start, among: this.scene.apartFromStart });
  }

  act(action, placed = null) {
    clearTimeout(this.waiting);
    this.placed = placed;
    this.send(action);
  }

  get dragged() {
    return Boolean(this.scene.dragged?.length);
  }

  get placing() {
    return Boolean(this.scene.dragged?.includes("start"));
  }

  // `patch` holds the keys of the scene that are new. `pending` are the link keys that await an answer.
  show(patch, theme, pending = []) {
    const before = this.scene;
    const scene = (this.scene = { ...before, ...patch });
    const { root, placed } = this;
    this.pending = pending;
    this.runs = (scene.labels ?? []).map((_, index) => historyOf(scene[`run${index}`]));
    setChanged(root, "data-theme", theme);
    const states = { empty: !this.runs.length, racing: this.runs.length > 1, asking: scene.asking, stale: scene.stale, placing: this.placing };
    for (const [name, holds] of Object.entries(states)) root.classList.toggle(`gd-${name}`, Boolean(holds));
    if (!root.dataset.width) sizeToWindow(root);
    this.showControls();
    if (!this.runs.length) return;

    if (scene.labels !== before.labels) this.showLegend();
    const followed = this.can("cost") ? !pending.includes("cost") : scene.logCost !== before.logCost;
    if (followed) this.log.checked = scene.logCost;
    this.log.parentElement.hidden = scene.logCost === null;
    const startIsOurs = pending.includes("start") || placed?.drag.busy || placed?.start === scene.start.theta.join();
    if (!startIsOurs || placed?.among !== scene.apartFromStart) this.placed = null;
    const moved = Boolean(scene.points) && scene.points !== before.points && scene.points.rest === before.points?.rest;
    this.placePlayback(before, moved);
    this.showCharts(moved);
    this.reportStep();
  }

  showControls() {
    const { scene, parts, pending } = this;
    for (const part of [parts.judgement, parts.legend]) keepHeight(part, this.dragged);
    const remedies = scene.verdict?.remedies.filter((remedy) => Object.keys(remedy.set).every(this.can));
    this.verdict.show(scene.verdict, remedies, this.dragged);
    if (!this.dragged) setText(parts.notice, scene.notice ?? "");
    setText(parts.method, scene.method ?? "");
    this.playback.enable(this.runs.some((run) => run.lastStep) && !scene.asking);

    const offered = (key) => (this.can(key) && !scene.asking && scene[key]) || null;
    for (const key of SLIDERS) {
      const spec = offered(key) && { ...scene[key], ...(scene.stale && scene.refused[key]) };
      this.sliders[key].show(spec, pending.includes(key));
    }
    parts.sliders.hidden = !SLIDERS.some(offered);
    parts.also.hidden = !(offered("start") && scene.grip);
    parts.grip.hidden = parts.also.hidden || Boolean(offered("points"));
    this.points.show(offered("points"), pending.includes("point"));
    this.typedStart.show(offered("start"), pending.includes("start"));
    this.pickers.show(offered("axes"), pending.includes("axes"));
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

  // Decides where playback stands in a new scene. If only the points have `moved`, it shows their fit at once.
  placePlayback(before, moved) {
    const { clock, scene, runs } = this;
    const renewed = runs.length !== before.labels?.length || runs.some((_, index) => scene[`run${index}`] !== before[`run${index}`]);
    if (renewed) clock.load(ticksOf(runs));
    if (before.asking || this.placing) clock.pausedAt = null;
    const letGo = before.dragged?.length && !this.dragged;
    if (before.labels && scene.seek && scene.seek.id !== before.seek?.id) {
      clock.pauseAt(indexAt(clock.ticks, scene.seek.step / runs[0].stepsPerPass));
    } else if (scene.id !== before.id || scene.asking !== before.asking || this.dragged || letGo) {
      this.begin(moved || this.dragged || (letGo && !before.dragged.includes("start")));
    }
  }

  // A run that was `watched` while a slider shaped it is not played again.
  begin(watched) {
    const { clock, scene } = this;
    clearTimeout(this.waiting);
    if (scene.asking || this.placing) clock.restAt(0);
    else if (clock.pausedAt !== null) clock.restAt(indexAt(clock.ticks, clock.pausedAt));
    else if (this.placed?.drag === this.drags.fit) {
      clock.restAt(0);
      const setOff = () => clock.pausedAt === null && !this.drags.fit.busy && clock.play();
      if (!NO_MOTION.matches) this.waiting = setTimeout(setOff, SECOND_GRIP);
    } else if (watched || NO_MOTION.matches) clock.restAt(Infinity);
    else {
      clock.position = 0;
      clock.play();
    }
  }

  // Axes hold still during a drag. The chart on which a start was placed keeps them afterwards too.
  showCharts(moved = false) {
    let held = CHARTS.filter((name) => this.placed && this.drags[name] === this.placed.drag);
    if (this.dragged) held = CHARTS.filter((name) => name !== "cost" || this.placing || this.resting);
    if (this.dragged && !this.resting) this.resting = setTimeout(() => this.followCost(), AXES_REST);
    this.panels.show(this.scene, this.log.checked, held, moved);
    this.render();
  }

  followCost() {
    this.resting = null;
    if (this.dragged) this.showCharts();
  }

  // Whether it has yet to draw or to send something. Playback itself does not count.
  get busy() {
    return !this.clock.playing && (Boolean(this.reporting) || this.panels.used.some((chart) => chart.busy));
  }

  get movable() {
    return this.can("start") && !this.scene.asking && !this.scene.stale;
  }

  render() {
    const { scene, clock, runs } = this;
    const fill = filling(scene, runs, clock, clock.playing || this.dragged);
    for (const chart of this.panels.used) Object.assign(chart, { fill }).update();
    this.playback.show(runs[0], frameOf(runs[0], clock), scene.equation);
    for (const drag of this.placing ? Object.values(this.drags) : []) drag.showTip(`J = ${number(runs[0].costs[0])}`);
  }

  // Only while a tab shows this step's arithmetic, and only at rest, is the server told the step.
  reportStep() {
    clearTimeout(this.reporting);
    this.reporting = this.scene.workedStep != null && setTimeout(() => {
      this.reporting = null;
      const [run] = this.runs;
      const step = run.steps[frameOf(run, this.clock)];
      if (!this.clock.playing && !this.dragged && step !== this.scene.workedStep) this.send({ step });
    }, 120);
  }
}
