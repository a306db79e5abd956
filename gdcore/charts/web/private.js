// Every use of a part of plotly.js that is not public. requirements.txt pins its version for this.

// The axes as Plotly has laid them out, or null.
export const axesOf = (plot) => (plot._fullLayout?.xaxis?._length ? plot._fullLayout : null);

// The area between the axes, within the plot.
export function areaOf(plot) {
  const { xaxis, yaxis } = plot._fullLayout;
  return { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
}

// The layout does not hear of a finger's turning, so the scene is asked.
export const cameraOf = (plot) => plot._fullLayout?.scene?._scene?.getCamera();

// Has Plotly draw some traces again with new data: `changes` are [index, {x, y, …}], with no array empty.
// These are the last steps of `Plotly.animate`. Its first ones check the whole figure against
// the schema at every frame, which takes five times as long as the drawing.
export function moveTraces(plot, changes) {
  const subplot = plot._fullLayout._plots.xy;
  for (const [index, data] of changes) {
    Object.assign(plot.data[index], data);
    const trace = Object.assign(plot._fullData[index], data);
    if (!data.x && !data.y && !data.z) continue; // only a hover will differ
    if (!trace.z) trace._length = trace.x.length;
    const { calc, plot: draw, style } = trace._module;
    const points = (plot.calcdata[index] = calc(plot, trace));
    Object.assign(points[0], { trace, t: points[0].t ?? {} });
    const layer = subplot.plot.select(`.${trace.type}layer`);
    if (trace.type === "scatter") draw(plot, subplot, [points], layer, { duration: 0 });
    else {
      draw(plot, subplot, plot.calcdata.filter(([each]) => each.trace.type === trace.type), layer);
      style(plot);
    }
  }
  if (changes.length) plot._fullLayout._rehover?.();
}
