// Writes a looping GIF, which is the one kind of animation that every slide program plays.
// A frame holds only the pixels that differ from the frame before. Pixels are a canvas's, as 32-bit numbers.

const UNCHANGED = 255; // the palette's transparent entry
const MOST_CODES = 4096;

const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
const twoBytes = (value) => [value & 255, value >> 8];
const ascii = (text) => [...text].map((letter) => letter.charCodeAt(0));
const colourGap = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;

// The commonest colours, but none that is nearly a commoner one, so that rare hues have room.
function paletteOf(samples) {
  const counts = new Map();
  for (const pixels of samples) {
    for (let i = 0; i < pixels.length; i++) {
      const first = i;
      while (pixels[i + 1] === pixels[first]) i++;
      counts.set(pixels[first], (counts.get(pixels[first]) ?? 0) + i - first + 1);
    }
  }
  const common = [...counts].sort((a, b) => b[1] - a[1]).map(([pixel]) => channels(pixel));
  for (let apart = 16; ; apart *= 2) {
    const palette = [];
    for (const colour of common) {
      if (palette.length <= UNCHANGED && palette.every((other) => colourGap(colour, other) > apart)) palette.push(colour);
    }
    if (palette.length <= UNCHANGED) return palette;
  }
}

// The format's LZW: each code stands for an earlier code and one more index.
function compressed(indices) {
  const [CLEAR, END] = [256, 257];
  const [bytes, codes] = [[], new Uint16Array(MOST_CODES << 8)]; // by earlier code and index; 0 if there is none
  let [buffer, filled, width, next] = [0, 0, 9, END + 1];
  const write = (code) => {
    buffer |= code << filled;
    for (filled += width; filled >= 8; filled -= 8, buffer >>= 8) bytes.push(buffer & 255);
    if (next >= 1 << width && width < 12) width++;
  };
  write(CLEAR);
  let code = indices[0];
  for (let i = 1; i < indices.length; i++) {
    const longer = (code << 8) | indices[i];
    const known = codes[longer];
    if (!known) {
      write(code);
      if (next < MOST_CODES) codes[longer] = next++;
      else {
        write(CLEAR);
        codes.fill(0);
        [width, next] = [9, END + 1];
      }
    }
    code = known || indices[i];
  }
  write(code);
  write(END);
  if (filled) bytes.push(buffer);
  return bytes;
}

class Gif {
  // The palette is made from `samples`, a few of the frames to come.
  constructor(width, height, samples) {
    Object.assign(this, { width, height, palette: paletteOf(samples), indices: new Map(), before: new Uint32Array(width * height) });
    const table = Array.from({ length: 256 }, (_, index) => this.palette[index] ?? [0, 0, 0]).flat();
    const loopForEver = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.chunks = [[...ascii("GIF89a"), ...twoBytes(width), ...twoBytes(height), 0xf7, 0, 0, ...table, ...loopForEver]];
  }

  indexOf(pixel) {
    if (!this.indices.has(pixel)) {
      const gaps = this.palette.map((colour) => colourGap(colour, channels(pixel)));
      this.indices.set(pixel, gaps.indexOf(Math.min(...gaps)));
    }
    return this.indices.get(pixel);
  }

  add(pixels, hundredths) {
    const { width, before } = this;
    const indices = new Uint8Array(pixels.length).fill(UNCHANGED);
    let [first, last] = [-1, 0];
    for (let i = 0; i < pixels.length; i++) {
      if (pixels[i] === before[i]) continue;
      indices[i] = this.indexOf(pixels[i]);
      if (first < 0) first = i;
      last = i;
    }
    this.before = pixels;
    const [top, bottom] = [Math.floor(Math.max(0, first) / width), Math.floor(last / width) + 1];
    const timing = [0x21, 0xf9, 4, 0b101, ...twoBytes(hundredths), UNCHANGED, 0]; // 0b101: lies over the last, with holes
    const place = [0x2c, ...[0, top, width, bottom - top].flatMap(twoBytes), 0];
    this.chunks.push([...timing, ...place, 8]);
    const bytes = compressed(indices.subarray(top * width, bottom * width));
    for (let start = 0; start < bytes.length; start += 255) {
      const block = bytes.slice(start, start + 255);
      this.chunks.push([block.length, ...block]);
    }
    this.chunks.push([0]);
  }

  blob() {
    return new Blob([Uint8Array.from([...this.chunks.flat(), 0x3b])], { type: "image/gif" });
  }
}
