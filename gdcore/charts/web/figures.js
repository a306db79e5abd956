// From Python's figures to what Plotly takes: in the theme's colours, and as large as the type.

import { clamp, unpack } from "./basics.js";

const FIGURE_FONT = 14; // the size of type for which Python gives its widths and sizes
const SIZES = new Set(["size", "width", "standoff", "l", "r", "t", "b"]);

// Gives the colour for a variable of `element`'s theme. Any other colour stays.
export function coloursOf(element) {
  const style = getComputedStyle(element);
  const known = {};
  return (colour) => (known[colour] ??= colour.replace(/^var\((.+)\)$/, (_, name) => style.getPropertyValue(name).trim()));
}

// The `size` of contours is a difference in J, and so stays.
function styled(part, look, key = "") {
  if (typeof part === "string") return key.includes("color") ? look.colour(part) : part;
  if (typeof part === "number") return SIZES.has(key) ? (part * look.font) / FIGURE_FONT : part;
  if (Array.isArray(part)) return part.map((each) => styled(each, look, key));
  if (!part || typeof part !== "object") return part;
  return Object.fromEntries(Object.entries(part).map(([name, each]) => [name, styled(each, name === "contours" ? { ...look, font: FIGURE_FONT } : look, name)]));
}

export function withArrays(data) {
  const array = (packed) => {
    const values = unpack(packed);
    if (!packed.shape) return values;
    const [rows, columns] = packed.shape.split(",").map(Number);
    return Array.from({ length: rows }, (_, row) => Array.from(values.subarray(row * columns, (row + 1) * columns)));
  };
  return Object.fromEntries(Object.entries(data).map(([key, each]) => [key, each.bdata === undefined ? each : array(each)]));
}

export const span = ({ range }) => Math.abs(range[1] - range[0]);

// Given more ticks than this, a log axis would label every digit of each decade.
export const withFewTicks = (axis) => (axis.type === "log" ? { ...axis, nticks: clamp(Math.floor(span(axis) / 0.71), 4, 7) } : axis);

// Suits an axis to its `length`, in units of the type. A title is not cut in the middle of an entity.
function fit(axis, length, font) {
  const [letters, most] = [axis.title.text.match(/&#?\w+;|./gsu) ?? [], Math.floor(length / 0.55)];
  if (letters.length > most) axis.title.text = `${letters.slice(0, most - 1).join("")}…`;
  axis.title.font = { size: 1.1 * font };
  axis.nticks = clamp(Math.floor(length / 3.1), 4, axis.nticks);
}

// A panel's traces, each as its `style` and its `data`. Its finest contours come with `magnification`.
export function tracesOf(panel, magnification) {
  return panel.figure.data.map(({ x, y, z, customdata, ...style }) => {
    const data = Object.fromEntries(Object.entries({ x, y, z, customdata }).filter(([, each]) => each));
    if (style.meta?.part !== "closer") return { style, data };
    const { zooms } = style.meta;
    const rings = zooms.filter((zoom) => zoom <= magnification).length;
    const shown = (values) => values.subarray(0, (rings * values.length) / zooms.length);
    return { style, data: rings ? { x: shown(unpack(x)), y: shown(unpack(y)) } : NOTHING };
  });
}

export const NOTHING = { x: [NaN], y: [NaN] }; // with no point at all, Plotly would drop the trace

// `fill` gives a moving trace's data.
export const dataOf = ({ traces, layout }, fill) =>
  traces.map(({ style, data }) => (style.meta?.run === undefined ? data : { ...data, ...fill(style, layout) }));

// `look` is {width, height, font, family, colour}.
export function figureOf(view, data, look) {
  const { width, height, font, family } = look;
  const layout = { ...styled(view.layout, look), width, height };
  layout.font.family = layout.hoverlabel.font.family = family;
  if (layout.xaxis) {
    fit(layout.xaxis, width / font - 3, font);
    fit(layout.yaxis, height / font - 3, font);
  }
  return { layout, data: view.traces.map(({ style }, index) => ({ ...styled(style, look), ...withArrays(data[index]) })) };
}
