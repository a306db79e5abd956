// Type grows with the room that there is, and lines and margins grow with the type.

import { clamp } from "./basics.js";

export function sizeToWindow(root) {
  const width = root.clientWidth;
  if (!width) return;
  root.style.fontSize = `${Math.round(clamp(Math.min(width / 68, innerHeight / 46), width < 800 ? 14 : 15, 40))}px`;
  root.style.setProperty("--gd-width", `${width}px`);
  root.dataset.width = width < 620 ? "phone" : width < 900 ? "narrow" : "wide";
}

export function growWithWindow(root, onResize) {
  const resize = () => {
    sizeToWindow(root);
    onResize();
  };
  // A frame later, since resizing within the observer would call it again.
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(root);
  addEventListener("resize", resize);
}
