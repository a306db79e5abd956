// Copies what the player has laid out onto a canvas. It knows the elements that the player uses, and no more.

class Painter {
  // The canvas covers `root`, with `zoom` of its pixels to each of the page's.
  constructor(root, zoom) {
    const { width, height } = root.getBoundingClientRect();
    this.canvas = Object.assign(document.createElement("canvas"), { width: width * zoom, height: height * zoom });
    this.pen = this.canvas.getContext("2d", { alpha: false, willReadFrequently: true });
    Object.assign(this, { root, zoom });
  }

  // Paints all but the elements that `skipped` selects.
  paint(element, skipped = ":not(*)") {
    const { x, y } = this.root.getBoundingClientRect();
    this.fromScreen = new DOMMatrix().scale(this.zoom).translate(-x, -y);
    this.element(element, skipped);
  }

  element(element, skipped) {
    const [{ pen }, style] = [this, getComputedStyle(element)];
    if (style.display === "none" || style.visibility === "hidden" || element.matches(skipped)) return;
    pen.save();
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    if (element instanceof SVGElement) this.shape(element, style);
    else this.box(element, style);
    for (const child of element.children) this.element(child, skipped);
    pen.restore();
  }

  shape(element, style) {
    const { pen } = this;
    const length = (name) => element[name].baseVal.value;
    const { a, b, c, d, e, f } = element.getScreenCTM();
    pen.setTransform(this.fromScreen.multiply(new DOMMatrix([a, b, c, d, e, f])));
    // A dot is a line of no length, which a canvas may leave out.
    const path = new Path2D((element.getAttribute("d") ?? "").replace(/h0(?=M|$)/g, "h0.1"));
    if (element.tagName === "svg") {
      const [width, height] = element.ownerSVGElement ? [length("width"), length("height")] : [style.width, style.height].map(parseFloat);
      path.rect(0, 0, width, height);
      return pen.clip(path);
    }
    if (element.tagName === "circle") path.arc(length("cx"), length("cy"), length("r"), 0, 2 * Math.PI);
    const text = element.tagName === "text" && [element.textContent, ...["x", "y"].map((name) => Number(element.getAttribute(name)))];
    pen.textAlign = style.textAnchor === "middle" ? "center" : style.textAnchor;
    const fill = () => {
      if (style.fill === "none") return;
      Object.assign(pen, { fillStyle: style.fill, globalAlpha: style.fillOpacity });
      return text ? pen.fillText(...text) : pen.fill(path);
    };
    const stroke = () => {
      if (style.stroke === "none") return;
      Object.assign(pen, { strokeStyle: style.stroke, globalAlpha: style.strokeOpacity, lineWidth: parseFloat(style.strokeWidth) });
      Object.assign(pen, { lineCap: style.strokeLinecap, lineJoin: style.strokeLinejoin });
      pen.setLineDash(style.strokeDasharray.match(/[\d.]+/g) ?? []);
      return text ? pen.strokeText(...text) : pen.stroke(path);
    };
    for (const step of text ? [stroke, fill] : [fill, stroke]) step();
  }

  // An HTML element's background, the line that is a legend's swatch, and its own words.
  box(element, style) {
    const { pen } = this;
    const box = element.getBoundingClientRect();
    pen.setTransform(this.fromScreen);
    pen.beginPath();
    pen.roundRect(box.x, box.y, box.width, box.height, style.borderRadius === "50%" ? box.height / 2 : 0);
    pen.fillStyle = style.backgroundColor;
    pen.fill();
    if (element.matches(".gd-swatch")) {
      Object.assign(pen, { strokeStyle: style.borderTopColor, lineWidth: box.height });
      pen.setLineDash(style.borderTopStyle === "solid" ? [] : [box.height, box.height]);
      pen.stroke(new Path2D(`M${box.x} ${box.y + box.height / 2}h${box.width}`));
    }
    pen.fillStyle = style.color;
    for (const node of element.childNodes) if (node instanceof Text) this.words(node, box);
  }

  // Line by line, as the browser broke them. Lines that `box` hides become an ellipsis.
  words(node, box) {
    const [range, lines] = [new Range(), []];
    let start = 0;
    for (const letter of node.data) {
      range.setStart(node, start);
      range.setEnd(node, (start += letter.length));
      const { left, right, top, bottom, width } = range.getBoundingClientRect();
      if (!width) continue;
      const middle = (top + bottom) / 2;
      if (!lines.length || top > lines.at(-1).middle) lines.push({ text: "", left, right, middle });
      const line = lines.at(-1);
      Object.assign(line, { text: line.text + letter, left: Math.min(line.left, left), right: Math.max(line.right, right) });
    }
    const seen = lines.filter(({ middle }) => middle < box.bottom);
    if (seen.length && seen.length < lines.length) seen.at(-1).text += " …";
    const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = this.pen.measureText("");
    for (const { text, left, middle } of seen) this.pen.fillText(text, left, middle + (above - below) / 2, box.right - left + 1);
  }
}
