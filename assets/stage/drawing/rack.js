// The column of slots. It shows as many as have room to be read, and a tap or a swipe brings up the others.
/** @import {Slot} from "./slot.js" */
/** @import {Words} from "../types.js" */
import { button, changeDetector, el } from "../dom.js";

const SWIPE = 40; // pixels

/**
 * The slots that have a claim to be seen, the strongest first.
 * @template {{enlarged: boolean, leftOut: boolean}} S
 * @param {S[]} slots @param {S[]} picked By the visitor, the latest first. @param {boolean} presenting
 */
export function byClaim(slots, picked, presenting) {
  const large = slots.filter(({ enlarged }) => enlarged);
  if (large.length) return large;
  const all = new Set([...picked, ...slots.filter(({ leftOut }) => !leftOut), ...slots]);
  return [...all].filter((slot) => slots.includes(slot) && !(presenting && slot.leftOut));
}

export class Rack {
  /** @type {Slot[]} */
  slots = [];
  /** @type {Slot[]} */
  picked = [];
  /** @type {Slot[]} */
  #shown = [];
  /** Whether the screen, as a phone's, shows one slot at a time. */
  #single = false;
  #resized = true;
  #newContent = changeDetector();
  #newPages = changeDetector();
  #observer = new ResizeObserver(() => (this.#resized = true));

  /** @param {HTMLElement} root @param {Words} words @param {() => void} changed */
  constructor(root, words, changed) {
    this.root = root;
    this.changed = changed;
    this.column = el("div", { class: "rack" });
    this.pager = el("div", { class: "pager", role: "group", "aria-label": words.choose_plot, hidden: true });
    this.element = el("div", { class: "plots" }, this.column, this.pager);
    this.#observer.observe(this.element);
    this.#listenForSwipes();
  }

  /** @param {Slot} slot */
  add(slot) {
    this.slots.push(slot);
    this.column.append(slot.element);
    this.#observer.observe(slot.head);
  }

  /** @param {number} count */
  keep(count) {
    for (const slot of this.slots.splice(count)) {
      this.#observer.unobserve(slot.head);
      slot.table.observer.disconnect();
      slot.plot.figure.destroy();
      slot.element.remove();
    }
  }

  /** @param {Slot | null} own Null shows them all again. */
  enlarge(own) {
    for (const slot of this.slots) slot.enlarged = slot === own;
    this.changed();
  }

  /** @param {Slot} slot */
  #bringUp(slot) {
    if (this.#single) this.enlarge(slot);
    else this.picked = [...new Set([slot, ...this.picked])];
  }

  /** Where there is one plot at a time, a finger's drag turns to the next, and does not zoom. */
  #listenForSwipes() {
    let from = 0;
    const follow = (/** @type {PointerEvent} */ event) => {
      if (event.pointerType !== "touch" || !this.#single || this.pager.hidden) return;
      if (event.type === "pointerdown") from = event.clientX;
      const swiped = event.type === "pointerup" && Math.abs(event.clientX - from) > SWIPE;
      if (swiped || event.type === "pointermove") event.stopPropagation();
      if (!swiped) return;
      const next = this.slots.indexOf(this.#shown[0]) + Math.sign(from - event.clientX);
      this.#bringUp(this.slots[(next + this.slots.length) % this.slots.length]);
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup"]))
      this.column.addEventListener(type, follow, { capture: true });
  }

  /** Called on every frame. @returns {boolean} Whether a plot has gained or lost the labels of the time axis. */
  settle() {
    const presenting = this.root.classList.contains("presenting");
    const claims = byClaim(this.slots, this.picked, presenting);
    const content = claims.map(({ current, constant }) => [current.name, constant]);
    if (!this.#newContent([presenting, content]) && !this.#resized) return false;
    this.#resized = false;
    const before = String(this.slots.map(({ plot }) => plot.sharesTime));
    this.#fit(claims, presenting);
    return before !== String(this.slots.map(({ plot }) => plot.sharesTime));
  }

  /** The styles say how small a slot may be, so one that has no room overflows. @param {Slot[]} claims @param {boolean} presenting */
  #fit(claims, presenting) {
    const { column } = this;
    const style = getComputedStyle(this.root);
    this.#single = style.getPropertyValue("--plot-columns").trim() === "0";
    const mayPair = style.getPropertyValue("--plot-columns").trim() === "2" && claims.length > 2;
    const overflows = () => column.scrollHeight > column.clientHeight + 1;
    const pages = this.slots.filter((slot) => this.#single || claims.includes(slot));
    this.#listPages(pages);
    this.pager.hidden = !this.#single || pages.length < 2;
    let count = this.#single ? 1 : claims.length;
    // When a presentation is crowded, an equation that its step does not need makes way.
    for (const crowded of presenting ? [false, true] : [false]) {
      this.root.classList.toggle("crowded", crowded);
      this.#show(claims.slice(0, count), false);
      if (mayPair && overflows()) this.#show(claims, true);
      if (!overflows()) break;
    }
    while (count > 1 && overflows()) {
      this.pager.hidden = false;
      this.#show(claims.slice(0, --count), false);
    }
    pages.forEach((slot, i) => (this.pager.children[i].ariaPressed = String(this.#shown.includes(slot))));
    this.root.classList.toggle("some-left-out", presenting && this.slots.some(({ leftOut }) => leftOut));
  }

  /** @param {Slot[]} pages */
  #listPages(pages) {
    if (!this.#newPages(pages.map((slot) => [this.slots.indexOf(slot), slot.current.label]))) return;
    const page = (/** @type {number} */ i) => button(this.slots[i].current.label, () => this.#bringUp(this.slots[i]));
    this.pager.replaceChildren(...pages.map((slot) => page(this.slots.indexOf(slot))));
  }

  /** @param {Slot[]} slots @param {boolean} paired In two columns. */
  #show(slots, paired) {
    this.#shown = this.slots.filter((slot) => slots.includes(slot));
    this.root.classList.toggle("paired", paired);
    this.column.classList.toggle("alone", slots.length === 1);
    const lowest = this.#shown.findLast(({ timed }) => timed);
    for (const slot of this.slots) {
      slot.element.hidden = !slots.includes(slot);
      slot.plot.sharesTime = slot.timed && !paired && !slot.element.hidden && slot !== lowest;
      slot.element.classList.toggle("shares-time", slot.plot.sharesTime);
    }
  }

  destroy() {
    this.keep(0);
    this.#observer.disconnect();
  }
}
