// What every other script uses: making elements, and reading and writing numbers.

function add(parent, tag, attributes = {}, text = "") {
  const svg = tag === "svg" || parent instanceof SVGElement;
  const child = svg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  if (text !== "") child.textContent = text;
  return parent.appendChild(child);
}

// These two spare the browser a layout when nothing is new.
function setChanged(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const ARRAYS = { i1: Int8Array, f4: Float32Array, f8: Float64Array };

// The numbers of an array that Python packed.
function unpack(packed) {
  if (!packed) return null;
  const text = atob(packed.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[packed.dtype](bytes.buffer);
}

// A copy of `source` with its packed arrays unpacked.
function unpacked(source) {
  return Object.fromEntries(Object.entries(source).map(([key, value]) => [key, value?.bdata === undefined ? value : unpack(value)]));
}

const WHOLE = new Intl.NumberFormat("en");
const DIGITS = new Intl.NumberFormat("en", { minimumSignificantDigits: 4, maximumSignificantDigits: 4 });

// For a readout: always four digits, so that it does not jump about.
function number(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  let text = value.toExponential(3).replace("e+", "e");
  if (size >= 1e-4 && size < 1e9) text = size < 1e4 ? DIGITS.format(value) : WHOLE.format(Math.round(value));
  return text.replaceAll("-", "−");
}

// As one would type it, to at most `digits` significant digits.
function typed(value, digits, longest = 1e9) {
  const short = Number(value.toPrecision(digits));
  const plain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < longest);
  return plain ? String(short) : short.toExponential().replace("e+", "e");
}

const shown = (value, digits, longest) => typed(value, digits, longest).replaceAll("-", "−");

// Undoes Python's `literal`, which keeps Plotly from reading users' text as markup.
function plainText(text) {
  const signs = { amp: "&", lt: "<", gt: ">", "#37": "%", "#36": "$" };
  return text.replace(/&(amp|lt|gt|#37|#36);/g, (_, name) => signs[name]);
}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
const between = (a, b, blend) => (blend ? a + blend * (b - a) : a);
const pixel = (x, y) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

// The one of these positive numbers that differs from `value` by the least factor.
const nearest = (values, value) => values.reduce((a, b) => (Math.abs(Math.log(b / value)) < Math.abs(Math.log(a / value)) ? b : a));

// The last index whose value is at most `value`.
function indexAt(values, value) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

// Follows a pointer from its `down` event until it lets go, wherever it strays.
function follow(down, onMove, onEnd) {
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

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
