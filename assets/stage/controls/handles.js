// What can be grabbed in a view: a ring over each handle, and the hand that holds one by pointer or by keys.
/** @import {Range} from "../types.js" */
import { changeDetector, el } from "../dom.js";

/** @typedef {{name: string, label: string, at: Range, size: number}} Handle In pixels from the view's middle, y up. */

const GRAB = 28; // pixels around a handle
const KEY_SPEED = 240; // pixels a second
const KEY_LEAD = 110; // pixels by which a hand on the keys may get ahead of what it holds

/** @type {Record<string, Range>} */
const DIRECTIONS = {
  ...{ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] },
  ...{ KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, 1], KeyS: [0, -1] },
};

export class Handles {
  /** @type {Handle[]} */
  #handles = [];
  #changed = changeDetector();
  /** @type {Set<string>} */
  #keys = new Set();
  #latched = false;
  #last = "";
  /** @type {{name: string, at: Range} | null} */
  held = null;
  element = el("div", { class: "handles" });

  /** @param {(name: string, at: Range | null) => void} moved With null when the hand lets go. */
  constructor(moved) {
    this.moved = moved;
    this.element.addEventListener("focusout", () => this.#latched && this.release());
  }

  /** @param {Handle[]} handles */
  place(handles) {
    this.#handles = handles;
    if (this.#changed(handles.map(({ name, label }) => [name, label]))) {
      const rings = handles.map(({ name, label }) =>
        el("div", { "data-handle": name, tabIndex: 0, role: "button", "aria-label": label, title: label }),
      );
      this.element.replaceChildren(...rings);
    }
    handles.forEach(({ at: [x, y], size }, i) => {
      const { style } = /** @type {HTMLElement} */ (this.element.children[i]);
      const width = `${Math.round(Math.max(size + 14, 30))}px`;
      if (style.width !== width) style.width = width;
      style.transform = `translate(${x.toFixed(1)}px,${(-y).toFixed(1)}px) translate(-50%,-50%)`;
    });
  }

  /** @param {Range} at */
  near([x, y]) {
    const gap = (/** @type {Handle} */ { at, size }) => Math.hypot(at[0] - x, at[1] - y) - size / 2;
    return this.#handles.toSorted((a, b) => gap(a) - gap(b)).find((handle) => gap(handle) < GRAB)?.name;
  }

  /** @param {string} name @param {Range} at */
  hold(name, at) {
    this.held = { name, at };
    this.#last = name;
    this.element.classList.add("holding");
    this.moved(name, at);
  }

  release() {
    const { held } = this;
    this.held = null;
    this.#latched = false;
    this.#keys.clear();
    this.element.classList.remove("holding");
    if (held) this.moved(held.name, null);
  }

  /**
   * Arrows and WASD move the handle that has the focus, or else the one last held. Enter keeps hold of it.
   * @param {KeyboardEvent} event @returns {boolean} Whether the key was used.
   */
  key({ code, type, target, repeat }) {
    if (type === "keyup") {
      if (this.#keys.delete(code) && !this.#keys.size && !this.#latched) this.release();
      return false;
    }
    const focused = /** @type {HTMLElement} */ (target).dataset.handle;
    const wanted = this.held?.name ?? focused ?? this.#last;
    const handle = this.#handles.find(({ name }) => name === wanted) ?? this.#handles.at(-1);
    const latching = code === "Enter" && focused;
    if (!handle || !(latching || DIRECTIONS[code])) return false;
    if (repeat) return true;
    if (latching && this.#latched) this.release();
    else {
      if (latching) this.#latched = true;
      else this.#keys.add(code);
      if (!this.held) this.hold(handle.name, handle.at);
    }
    return true;
  }

  /** @param {number} seconds Since the last frame. */
  tick(seconds) {
    const handle = this.#handles.find(({ name }) => name === this.held?.name);
    if (!this.#keys.size || !this.held || !handle) return;
    const lead = this.held.at.map((from, k) => {
      const way = [...this.#keys].reduce((sum, code) => sum + DIRECTIONS[code][k], 0);
      return from + way * KEY_SPEED * Math.min(seconds, 0.1) - handle.at[k];
    });
    const share = Math.min(KEY_LEAD / Math.hypot(...lead), 1);
    this.hold(handle.name, [handle.at[0] + share * lead[0], handle.at[1] + share * lead[1]]);
  }
}
