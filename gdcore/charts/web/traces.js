// Fills in the moving traces for a frame. Python's traces.py and shapes.py say which there are.

import { between, clamp, indexAt, unpacked, weighted } from "./basics.js";
import { NOTHING } from "./figures.js";

const opened = new WeakMap();

// What Python packed, unpacked once.
function open(packed, more = () => ({})) {
  if (packed && !opened.has(packed)) {
    const arrays = unpacked(packed);
    opened.set(packed, Object.assign(arrays, more(arrays)));
  }
  return packed && opened.get(packed);
}

export const historyOf = (packed) =>
  open(packed, ({ steps, stepsPerPass, excess, leastCost }) => ({
    passes: new Float64Array(steps).map((step) => step / stepsPerPass),
    costs: new Float64Array(excess).map((each) => each + leastCost),
    kept: new Map(),
  }));

// What `make` gave last time under this name, unless the `inputs` are others. The chart then sees that it is not new.
function kept(run, name, inputs, make) {
  const last = run.kept.get(name);
  if (!last?.inputs.every((input, index) => input === inputs[index])) run.kept.set(name, { inputs, value: make() });
  return run.kept.get(name).value;
}

export function coefficientsAt({ coefficients: all, steps }, frame, blend = 0) {
  const n = all.length / steps.length;
  return all.slice(frame * n, (frame + 1) * n).map((b, j) => between(b, all[(frame + 1) * n + j], blend));
}

// Where a shape has a `link`, that is a function which Python has tabulated from −reach to reach.
function predictions({ link, reach }, basis, coefficients) {
  return weighted(basis, coefficients).map((sum) => {
    if (!link) return sum;
    const place = ((clamp(sum, -reach, reach) + reach) / (2 * reach)) * (link.length - 1);
    return between(link[Math.floor(place)], link[Math.floor(place) + 1], place % 1);
  });
}

function fitted(shape, coefficients) {
  const { across: x, up: y, basis, basisUp } = shape;
  if (!basisUp) return { x, y: predictions(shape, basis, coefficients) };
  const row = (index) => coefficients.map((b, j) => b * basisUp[index * coefficients.length + j]);
  return { x, y, z: Array.from(y, (_, index) => Array.from(weighted(basis, row(index)))) };
}

// Each gives a trace's data, `blend` of the way from `frame` to the next.
const PARTS = {
  ghost: ({ curve, frame }) => (frame === curve.x.length - 1 ? { ...curve, ...NOTHING } : curve),

  trail: ({ curve, tip, frame }) => {
    const soFar = (key, last) => Object.assign(curve[key].slice(0, frame + 2), { [frame + 1]: last });
    return { x: soFar("x", tip.x), y: soFar("y", tip.y), customdata: soFar("customdata", curve.customdata[frame]) };
  },

  marker: ({ curve, tip, frame }) => ({ x: [tip.x], y: [tip.y], customdata: [curve.customdata[frame]] }),

  footprints: ({ curve, run, frame }) => {
    const made = run.footprints.filter((each) => each <= frame);
    return { x: made.map((each) => curve.x[each]), y: made.map((each) => curve.y[each]) };
  },

  tangent: ({ curve, run, frame, blend, meta: { reach } }) => {
    const at = frame + Math.round(blend);
    return { x: [-reach, reach].map((by) => curve.x[at] + by), y: [-reach, reach].map((by) => curve.y[at] + by * run.slopes[at]) };
  },

  fit: ({ run, shape, frame, blend, most }) => {
    const data = fitted(shape, coefficientsAt(run, frame, blend));
    return most ? { x: data.x.subarray(0, most), y: data.y.subarray(0, most) } : data;
  },

  // Where it will end or, if it diverges, the fan of its overshoots.
  goal: ({ run, shape, meta }) => {
    if (!run.diverged || meta.run > 0 || shape.basisUp) return fitted(shape, coefficientsAt(run, run.steps.length - 1));
    const curves = Array.from(run.steps.subarray(0, shape.fan), (_, frame) => fitted(shape, coefficientsAt(run, frame)));
    return { x: curves.flatMap(({ x }) => [...x, NaN]), y: curves.flatMap(({ y }) => [...y, NaN]) };
  },

  rows: ({ run, shape, rows, frame }) => ({ customdata: predictions(shape, rows.basis, coefficientsAt(run, frame)) }),

  residuals: ({ run, shape, rows, frame, blend }) => {
    const predicted = predictions(shape, rows.basis ?? shape.basis, coefficientsAt(run, frame, blend));
    return { x: [...rows.across].flatMap((x) => [x, x, x]), y: [...rows.up].flatMap((y, row) => [y, predicted[row], NaN]) };
  },

  batch: ({ run, shape, rows, frame, blend }) => {
    const size = run.batches.length / run.steps.length;
    const used = [...run.batches.subarray(frame * size, (frame + 1) * size)].filter((row) => row >= 0);
    const up = rows.kind === "dots" ? fitted(shape, coefficientsAt(run, frame, blend)).y : rows.up;
    return { x: used.map((row) => rows.across[row]), y: used.map((row) => up[row]) };
  },
};

// A run's whole curve on these axes, and its tip, which glides straight across the chart.
function along(run, meta, layout, frame, blend) {
  const lowest = ["x", "y"].map((axis) => (layout[`${axis}axis`].type === "log" ? meta.lowest[axis] : null));
  const curve = kept(run, `curve of ${meta.y}`, lowest, () => {
    const [x, y] = [meta.x, meta.y].map((name, axis) => new Float64Array(run[name]).map((value) => Math.max(value, lowest[axis] ?? -Infinity)));
    const customdata = kept(run, "hover", [], () => Array.from(x, (_, each) => run.hover.map((name) => run[name][each])));
    return { x, y, customdata };
  });
  const glide = ({ [frame]: from, [frame + 1]: to }, log) => (log && blend ? from * (to / from) ** blend : between(from, to, blend));
  return { curve, tip: { x: glide(curve.x, lowest[0]), y: glide(curve.y, lowest[1]) } };
}

export const frameOf = (run, clock) => indexAt(run.passes, clock.ticks[clock.tick]);

// A Chart's `fill`, for where the clock stands in a scene. In a `hurry`, a cloud of dots is thinned.
export function filling(scene, runs, clock, hurry = false) {
  const [next, clockBlend] = [clock.ticks[clock.tick + 1], clock.blend];
  const frames = runs.map((run) => frameOf(run, clock));
  return ({ name, meta }, layout) => {
    const [run, shape, rows] = [runs[meta.run], open(scene.shapes[meta.run]), open(scene.rows)];
    const frame = meta.part === "goal" ? 0 : frames[meta.run];
    const blend = run.passes[frame + 1] === next && meta.part !== "goal" ? clockBlend : 0;
    const { curve, tip } = meta.x ? along(run, meta, layout, frame, blend) : {};
    const most = hurry && shape?.hurried;
    const inputs = [frame, blend, most, curve, shape, rows, meta.reach, meta.run];
    return kept(run, name, inputs, () => PARTS[meta.part]({ run, meta, shape, rows, curve, tip, frame, blend, most }));
  };
}
