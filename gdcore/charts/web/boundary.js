// The boundary between two classes.

// Where `values`, given row by row on a grid of pixels, pass through 0, and where they lie above it.
function zeroLine(xs, ys, values) {
  const pieces = [];
  let region = "";
  for (let row = 1; row < ys.length; row++) {
    let from = null; // where the present stretch of cells that lie wholly above 0 began
    const endStretch = (x) => {
      if (from !== null) region += `M${pixel(from, ys[row - 1])}L${pixel(x, ys[row - 1])}L${pixel(x, ys[row])}L${pixel(from, ys[row])}z`;
      from = null;
    };
    for (let column = 1; column < xs.length; column++) {
      const corner = (i, j) => [xs[j], ys[i], values[i * xs.length + j]];
      const corners = [corner(row - 1, column - 1), corner(row - 1, column), corner(row, column), corner(row, column - 1)];
      if (corners.every(([, , value]) => value > 0)) {
        from ??= xs[column - 1];
        continue;
      }
      endStretch(xs[column - 1]);
      const [around, crossings] = [[], []];
      corners.forEach(([x, y, value], index) => {
        const [nextX, nextY, next] = corners[(index + 1) % 4];
        if (value > 0) around.push(pixel(x, y));
        const share = value / (value - next);
        if (value > 0 === next > 0 || !Number.isFinite(share)) return;
        crossings.push(pixel(between(x, nextX, share), between(y, nextY, share)));
        around.push(crossings.at(-1));
      });
      if (around.length) region += `M${around.join("L")}z`;
      for (let i = 1; i < crossings.length; i += 2) pieces.push(crossings.slice(i - 1, i + 1));
    }
    endStretch(xs.at(-1));
  }
  return { line: joined(pieces), region };
}

// Pieces that share an end become one line, along which dashes can run.
function joined(pieces) {
  let path = "";
  while (pieces.length) {
    const chain = pieces.pop();
    for (let end = 0; end < 2; end++) {
      for (let next; (next = pieces.findIndex((piece) => piece.includes(chain.at(-1)))) >= 0; ) {
        const [[from, to]] = pieces.splice(next, 1);
        chain.push(from === chain.at(-1) ? to : from);
      }
      chain.reverse();
    }
    path += `M${chain.join("L")}`;
  }
  return path;
}
