// A 3-D chart, which keeps its point of view while its figure changes.

import { ARROWS, clamp, follow, isSideways } from "./basics.js";
import { Chart } from "./chart.js";
import Plotly from "./plotly.js";
import { cameraOf } from "./private.js";

const [KEY_TURN, PIXEL_TURN] = [0.1, 0.007]; // radians

export class Chart3d extends Chart {
  tools = ["tableRotation", "zoom3d", "pan3d"];

  constructor(figure) {
    super(figure);
    const { frame, plot } = this;
    const listen = (type, listener) => frame.addEventListener(type, listener, { capture: true, passive: type !== "keydown" });
    frame.tabIndex = 0;
    frame.style.touchAction = "pan-y";
    listen("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.turn(...ARROWS[event.key].map((direction) => direction * KEY_TURN));
    });
    // Plotly would take the wheel and every finger from the page. With Ctrl, as in a pinch, the wheel zooms.
    listen("wheel", (event) => event.ctrlKey || event.stopPropagation());
    const turning = () => plot.layout?.scene.dragmode === "turntable";
    for (const type of ["touchstart", "touchmove", "touchend"]) listen(type, (event) => turning() && event.stopPropagation());
    listen("pointerdown", (last) => {
      if (last.pointerType !== "touch" || !turning()) return;
      let sliding = false;
      const move = (event) => {
        if (!(sliding ||= isSideways(last, event))) return;
        this.turn(PIXEL_TURN * (event.clientX - last.clientX), PIXEL_TURN * (event.clientY - last.clientY));
        last = event;
      };
      follow(last, move, () => {});
    });
  }

  turn(right, down) {
    if (!cameraOf(this.plot)) return;
    const { eye, center, ...rest } = cameraOf(this.plot);
    const [x, y, z] = [eye.x - center.x, eye.y - center.y, eye.z - center.z];
    const [distance, round] = [Math.hypot(x, y, z), Math.atan2(y, x) - right];
    const tilt = clamp(Math.asin(z / distance) + down, -1.5, 1.5);
    const flat = distance * Math.cos(tilt);
    const moved = { x: center.x + flat * Math.cos(round), y: center.y + flat * Math.sin(round), z: center.z + distance * Math.sin(tilt) };
    Plotly.relayout(this.plot, { "scene.camera": { ...rest, center, eye: moved } });
  }

  reset() {
    const { camera, dragmode } = structuredClone(this.panel.figure.layout.scene);
    Plotly.relayout(this.plot, { "scene.camera": camera, "scene.dragmode": dragmode });
  }

  // The view, from where it is seen now.
  get seen() {
    const { layout } = this.view;
    return { ...this.view, layout: { ...layout, scene: { ...layout.scene, camera: cameraOf(this.plot) ?? layout.scene.camera } } };
  }
}
