// What the other modules use: making elements, and reading and writing numbers.

export function add(parent, tag, attributes = {}, text = "") {
  const svg = tag === "svg" || parent instanceof SVGElement;
  const child = svg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  if (text !== "") child.textContent = text;
  return parent.appendChild(child);
}

// These two spare the browser a layout when nothing is new.
export function setChanged(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

export function setText(element, text) {
  if (!element.firstChild) element.append("");
  if (element.firstChild.data !== text) element.firstChild.data = text;
}

const ARRAYS = { i1: Int8Array, f4: Float32Array, f8: Float64Array };

// The numbers of an array that Python packed.
export function unpack(packed) {
  const text = atob(packed.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[packed.dtype](bytes.buffer);
}

// A copy of `source` with its packed arrays unpacked.
export function unpacked(source) {
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, value?.bdata === undefined ? value : unpack(value)]));
}

export const WHOLE = new Intl.NumberFormat("en");
const DIGITS = new Intl.NumberFormat("en", { minimumSignificantDigits: 4, maximumSignificantDigits: 4 });

// For a readout: always four digits, so that it does not jump about.
export function number(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  let text = value.toExponential(3).replace("e+", "e");
  if (size >= 1e-4 && size < 1e9) text = size < 1e4 ? DIGITS.format(value) : WHOLE.format(Math.round(value));
  return text.replaceAll("-", "−");
}

// As one would type it, to at most `digits` significant digits.
export function typed(value, digits) {
  const short = Number(value.toPrecision(digits));
  const plain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e9);
  return plain ? String(short) : short.toExponential().replace("e+", "e");
}

export const shown = (value, digits) => typed(value, digits).replaceAll("-", "−");

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
export const between = (a, b, blend) => (blend ? a + blend * (b - a) : a);

// The one of these positive numbers that differs from `value` by the least factor.
export const nearest = (values, value) => values.reduce((a, b) => (Math.abs(Math.log(b / value)) < Math.abs(Math.log(a / value)) ? b : a));

// The last index whose value is at most `value`.
export function indexAt(values, value) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Each row of `basis`, weighted by the coefficients.
export function weighted(basis, coefficients) {
  const n = coefficients.length;
  const sums = new Float64Array(basis.length / n);
  for (let row = 0; row < sums.length; row++) {
    for (let j = 0; j < n; j++) sums[row] += basis[row * n + j] * coefficients[j];
  }
  return sums;
}

export const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

// Whether a finger has clearly gone sideways, and so is not scrolling the page.
export const isSideways = (from, to) => Math.abs(to.clientX - from.clientX) > Math.max(8, Math.abs(to.clientY - from.clientY));

// Follows a pointer from its `down` event until it lets go, wherever it strays.
export function follow(down, onMove, onEnd) {
  const listening = new AbortController();
  const listen = (type, listener) => {
    const ours = (event) => event.pointerId === down.pointerId && listener(event);
    addEventListener(type, ours, { signal: listening.signal, capture: true });
  };
  const end = (event) => {
    listening.abort();
    onEnd(event);
  };
  listen("pointermove", onMove);
  listen("pointerup", end);
  listen("pointercancel", end);
}

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
