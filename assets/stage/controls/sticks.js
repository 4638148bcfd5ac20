// Two control sticks, moved by the keyboard, a finger, the mouse or a gamepad. Each axis runs from −1 to 1.
/** @import {Range} from "../types.js" */
import { el } from "../dom.js";

/** For each key its axis and its sign. The axes are the left stick's up and right, then the right stick's. @type {Record<string, Range>} */
const KEYS = {
  ...{ KeyW: [0, 1], KeyS: [0, -1], KeyD: [1, 1], KeyA: [1, -1] },
  ...{ ArrowUp: [2, 1], ArrowDown: [2, -1], ArrowRight: [3, 1], ArrowLeft: [3, -1] },
};
const CAPS = [..."WDSA↑→↓←"];
const DEAD = 0.12; // of a gamepad's travel, since its sticks never quite centre

/** @param {number} x */
const limited = (x) => Math.min(Math.max(x, -1), 1);

function gamepads() {
  try {
    return navigator.getGamepads();
  } catch {
    return []; // there are none without HTTPS, or where the site around a frame forbids them
  }
}

function gamepadAxes() {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = gamepads().find((pad) => pad?.connected)?.axes ?? [];
  return [-y1, x1, -y2, x2].map((x) => (Math.abs(x) > DEAD ? x : 0));
}

export class Sticks {
  /** @type {Set<string>} */
  #keys = new Set();
  #touch = [0, 0, 0, 0];

  /** @param {string[]} captions Of the left and the right stick. @param {() => void} touched */
  constructor(captions, touched) {
    this.touched = touched;
    this.knobs = captions.map(() => el("div", { class: "knob" }));
    this.element = el("div", { class: "sticks" }, ...captions.map((caption, i) => this.#pad(i, caption)));
  }

  /** @param {number} side @param {string} caption */
  #pad(side, caption) {
    const caps = CAPS.slice(4 * side, 4 * side + 4).map((cap) => el("kbd", {}, cap));
    const pad = el("div", { class: "pad", "data-stick": side ? "right" : "left" }, ...caps, this.knobs[side]);
    pad.onpointerdown = pad.onpointermove = (event) => {
      if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
      if (!pad.hasPointerCapture(event.pointerId)) return;
      const { left, top, width } = pad.getBoundingClientRect();
      const [right, down] = [event.clientX - left, event.clientY - top].map((x) =>
        limited((x - width / 2) / (0.4 * width)),
      );
      this.#touch.splice(2 * side, 2, -down, right);
      this.touched();
    };
    pad.onlostpointercapture = () => this.#touch.splice(2 * side, 2, 0, 0);
    return el("div", { class: "stick" }, pad, el("span", {}, caption));
  }

  /** @param {KeyboardEvent} event @returns {boolean} Whether the key was used. */
  key({ code, type }) {
    if (!KEYS[code]) return false;
    if (type === "keyup") return this.#keys.delete(code);
    this.#keys.add(code);
    this.touched();
    return true;
  }

  release() {
    this.#keys.clear();
  }

  /** The four axes now. The knobs show them. */
  read() {
    const axes = gamepadAxes().map((x, axis) => x + this.#touch[axis]);
    for (const code of this.#keys) axes[KEYS[code][0]] += KEYS[code][1];
    const found = axes.map(limited);
    this.knobs.forEach(
      ({ style }, i) => (style.transform = `translate(${found[2 * i + 1] * 75}%,${-found[2 * i] * 75}%)`),
    );
    return found;
  }
}
