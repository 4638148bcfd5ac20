// The playhead, and the bar that moves it.
/** @import {Words} from "../types.js" */
import { el, iconButton, setIcon, setText } from "../dom.js";
import { momentAt, nearest } from "../runtime/samples.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2];
const LONGEST_TICK = 0.25; // s: a tab that comes back from the background does not leap ahead

export class Clock {
  t = 0;
  playing = false;
  /** @type {import("../types.js").Numbers} */
  times = { data: new Float32Array([0, 1]), shape: [2] };
  /** In a live run, which has no end: compute as far as this time. @type {((t: number) => void) | null} */
  reach = null;

  /** @param {Words} words @param {() => void} touched Called when the visitor plays, pauses or seeks. */
  constructor(words, touched) {
    this.words = words;
    this.touched = touched;
    this.toggle = iconButton("play", words.play, () => this.play(!this.playing), "play");
    this.scrub = el("input", {
      type: "range",
      class: "scrub",
      min: 0,
      max: 1,
      value: 0,
      step: "any",
      "aria-label": words.time,
    });
    this.scrub.oninput = () => this.seek(this.scrub.valueAsNumber);
    const speeds = SPEEDS.map((value) => el("option", { value, selected: value === 1 }, `${value}×`));
    this.speed = el("select", { class: "speed on-demand", "aria-label": words.speed }, ...speeds);
    this.speed.onchange = () => this.show();
    this.display = el("span", { class: "time" });
    const back = iconButton("back", words.step_back, () => this.step(-1), "on-demand");
    const forward = iconButton("forward", words.step_forward, () => this.step(1), "on-demand");
    this.past = el("span", { class: "past", hidden: true }, words.replaying);
    this.resting = el("span", { class: "resting", "aria-hidden": true });
    const fine = el("div", { class: "fine" }, this.resting, back, forward, this.speed);
    this.element = el("div", { class: "transport" }, this.past, this.toggle, this.scrub, this.display, fine);
  }

  get duration() {
    return this.times.data[this.times.data.length - 1];
  }

  /** @param {import("../types.js").Numbers} times */
  load(times) {
    this.times = times;
    if (this.reach) return;
    this.t = Math.min(this.t, this.duration);
    this.#fitScrub();
  }

  #fitScrub() {
    const [first] = this.times.data;
    if (Number(this.scrub.min) !== first) this.scrub.min = String(first);
    if (Number(this.scrub.max) !== this.duration) this.scrub.max = String(this.duration);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    setIcon(this.toggle, playing ? "pause" : "play", playing ? this.words.pause : this.words.play);
    this.touched();
  }

  /** @param {number} t */
  seek(t) {
    this.t = Math.min(Math.max(t, this.times.data[0]), this.duration);
    this.touched();
  }

  /** @param {boolean} playing */
  restart(playing) {
    this.seek(0);
    this.play(playing);
  }

  /** @param {number} samples */
  step(samples) {
    if (samples > 0 && nearest(momentAt(this.times, this.t)).index === this.times.data.length - 1) {
      this.reach?.(this.duration + 1e-6);
    }
    const index = nearest(momentAt(this.times, this.t)).index + samples;
    this.t = this.times.data[index] ?? this.t;
    this.play(false);
  }

  /** @param {number} seconds Of real time. */
  tick(seconds) {
    if (!this.playing || this.scrub.matches(":active")) return;
    const t = this.t + Math.min(seconds, LONGEST_TICK) * Number(this.speed.value);
    this.reach?.(t);
    this.t = this.reach ? Math.min(t, this.duration) : t % this.duration;
  }

  show() {
    this.#fitScrub();
    this.scrub.valueAsNumber = this.t;
    const present = !this.reach || this.t > this.duration - 0.1;
    if (this.past.hidden !== present) this.past.hidden = present;
    setText(this.resting, `/ ${Number(this.duration.toFixed(1))} s\u2003${this.speed.value}×`);
    setText(this.display, `${this.t.toFixed(this.duration < 2 && !this.reach ? 3 : 2)} s`);
  }
}
