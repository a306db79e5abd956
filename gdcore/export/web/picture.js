// A slide: charts as Plotly exports them, side by side, with words above and below.

import { coloursOf, dataOf, figureOf } from "../../charts/web/figures.js";
import Plotly from "../../charts/web/plotly.js";

const FAMILY = "Arial, Helvetica, sans-serif"; // an exported chart cannot use the page's web font

// Fixed sizes, so that a slide is the same from any window. `scale` is its pixels to each of these.
export const PICTURE = { width: 960, chartHeight: 520, font: 20, scale: 2, format: "png" };
export const ANIMATION = { width: 1600, chartHeight: 490, font: 22, scale: 1, format: "svg" };

// Places runs of [text, colour, weight] word by word, in at most `most` lines.
function wrapped(context, runs, { left, top, width, font, most = 2 }) {
  const [words, lineHeight] = [[], 1.35 * font];
  let [x, line] = [0, 0];
  for (const [text, colour = "ink", weight = 400] of runs) {
    context.font = `${weight} ${font}px ${FAMILY}`;
    for (const word of text.match(/[^ ]+ */g) ?? []) {
      if (x && x + context.measureText(word.trimEnd()).width > width) [x, line] = [0, line + 1];
      if (line < most) words.push({ word, colour, font: context.font, x: left + x, y: top + line * lineHeight, room: width + font - x });
      x += context.measureText(word).width;
    }
  }
  if (line >= most) words.at(-1).word = "…";
  return { words, bottom: top + (words.length ? Math.min(line + 1, most) * lineHeight : 0) };
}

// A copy of what a slide needs of a chart, as it stands now.
export const snapshot = (chart) => ({ ...chart.panel, view: chart.seen, colour: coloursOf(chart.plot) });

// Gives a PNG of the charts under `paragraphs`, each of which is a list of runs of text.
export async function slide(charts, fill, paragraphs, { width, chartHeight, font, scale, format }) {
  const canvas = document.createElement("canvas");
  const [context, words, margin, { colour }] = [canvas.getContext("2d"), [], 0.9 * font, charts[0]];
  const write = (runs, where) => {
    const flow = wrapped(context, runs, { left: margin, width: width - 2 * margin, font, ...where });
    words.push(...flow.words);
    return flow.bottom;
  };
  const top = paragraphs.reduce((top, runs) => write(runs, { top, most: runs.lines ?? 3 }), margin) + 0.4 * font;

  const look = { width: Math.floor((width - margin) / charts.length - margin), height: chartHeight, font, family: FAMILY, colour };
  const [images, chartTop] = [[], top + 1.7 * font];
  let bottom = 0;
  for (const [index, { title, note, view }] of charts.entries()) {
    const column = { left: margin + index * (look.width + margin), width: look.width };
    write([[title, "ink", 700]], { ...column, top, font: 1.1 * font, most: 1 });
    bottom = Math.max(bottom, write([[note, "muted"]], { ...column, top: chartTop + chartHeight + 0.3 * font, font: 0.87 * font, most: 6 }));
    const src = await Plotly.toImage(figureOf(view, dataOf(view, fill), look), { format, scale, width: look.width, height: look.height });
    const image = Object.assign(new Image(), { src });
    await image.decode();
    images.push([image, column.left]);
  }

  Object.assign(canvas, { width: width * scale, height: Math.ceil(bottom + margin / 2) * scale });
  context.scale(scale, scale);
  Object.assign(context, { fillStyle: colour("var(--gd-paper)"), textBaseline: "top" }).fillRect(0, 0, canvas.width, canvas.height);
  for (const [image, left] of images) context.drawImage(image, Math.round(left), Math.round(chartTop), look.width, look.height);
  for (const { word, x, y, room, ...style } of words) {
    Object.assign(context, { font: style.font, fillStyle: colour(`var(--gd-${style.colour})`) }).fillText(word, x, y, room);
  }
  return new Promise((done) => canvas.toBlob(done));
}
