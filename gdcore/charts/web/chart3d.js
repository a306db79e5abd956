// A 3-D chart, which keeps its point of view while its figure changes, and turns with the arrow keys too.

import { ARROWS, clamp } from "./basics.js";
import { Chart } from "./chart.js";
import { cameraOf } from "./private.js";

const KEY_TURN = 0.1; // radians

export class Chart3d extends Chart {
  tools = ["tableRotation", "zoom3d", "pan3d"];

  constructor(figure) {
    super(figure);
    this.frame.tabIndex = 0;
    // The wheel scrolls the page. With Ctrl, as in a pinch, it zooms.
    this.frame.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true, passive: true });
    this.frame.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key] || !this.camera) return;
      event.preventDefault();
      this.turn(...ARROWS[event.key]);
    });
  }

  get camera() {
    return cameraOf(this.plot);
  }

  turn(right, down) {
    const { eye, center, ...rest } = this.wanted ?? this.camera;
    const [x, y, z] = [eye.x - center.x, eye.y - center.y, eye.z - center.z];
    const [distance, round] = [Math.hypot(x, y, z), Math.atan2(y, x) - KEY_TURN * right];
    const tilt = clamp(Math.asin(z / distance) + KEY_TURN * down, -1.5, 1.5);
    const flat = distance * Math.cos(tilt);
    const moved = { x: center.x + flat * Math.cos(round), y: center.y + flat * Math.sin(round), z: center.z + distance * Math.sin(tilt) };
    this.lookFrom({ ...rest, center, eye: moved });
  }

  reset() {
    this.lookFrom(this.panel.figure.layout.scene.camera);
  }

  lookFrom(camera) {
    this.wanted = camera;
    this.makeUp &&= "to be drawn again";
    this.update();
  }

  // The view, from where it is seen now.
  get seen() {
    const { layout } = this.view;
    return { ...this.view, layout: { ...layout, scene: { ...layout.scene, camera: this.wanted ?? this.camera ?? layout.scene.camera } } };
  }

  redraw(data) {
    super.redraw(data);
    this.wanted = null;
  }
}
