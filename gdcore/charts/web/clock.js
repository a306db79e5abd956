// Where playback stands. Time is logarithmic, so the first steps are slow and any run ends soon.

import { indexAt } from "./basics.js";

const SECONDS = 7;

export class Clock {
  constructor(onTick, onRest) {
    Object.assign(this, { onTick, onRest, speed: 1, position: 0, playing: false, pausedAt: null });
  }

  // `ticks` are the passes over the data at which some run has a frame.
  load(ticks) {
    const warp = (passes) => Math.log1p(passes / (ticks[1] ?? 1));
    this.ticks = ticks;
    this.positions = ticks.map((passes) => warp(passes) / (warp(ticks.at(-1)) || 1));
    this.seconds = Math.min(SECONDS, 0.7 * ticks.length);
  }

  get tick() {
    return indexAt(this.positions, this.position);
  }

  // While playing, each step rests for a moment and then glides to the next.
  get blend() {
    const [from, to] = this.positions.subarray(this.tick);
    if (!this.playing || to === undefined) return 0;
    const t = Math.max(0, ((this.position - from) / (to - from) - 0.3) / 0.7);
    return t * t * (3 - 2 * t);
  }

  play() {
    if (this.position >= 1) this.position = 0;
    [this.playing, this.pausedAt] = [true, null];
    let before = null;
    const advance = (now) => {
      const elapsed = Math.min(now - (before ?? now), 100) / 1000; // a hidden tab does not skip
      before = now;
      this.position = Math.min(1, this.position + (elapsed * this.speed) / this.seconds);
      if (this.position === 1) return this.restAt(Infinity);
      this.onTick(); // first, so that the charts ask for their turn before the next tick does
      this.request = requestAnimationFrame(advance);
    };
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(advance);
  }

  restAt(tick) {
    cancelAnimationFrame(this.request);
    this.playing = false;
    this.position = this.positions[Math.max(0, Math.min(tick, this.ticks.length - 1))];
    this.onTick();
    this.onRest();
  }

  // Unlike coming to the end, a pause lasts through changes to the settings. `pausedAt` is in passes.
  pauseAt(tick) {
    this.pausedAt = tick >= this.ticks.length - 1 ? Infinity : this.ticks[Math.max(0, tick)];
    this.restAt(tick);
  }
}
