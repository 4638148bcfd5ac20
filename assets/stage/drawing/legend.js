// A row of names, each with its value at the cursor. It reads as text, and a click or Enter hides what an entry names.
import { changeDetector, cssColour, el, rich, setText } from "../dom.js";
import { markElement } from "./marks.js";

const USUAL_WIDTH = 6; // characters, as in −1.234

/** @typedef {{name: string, label: string, colour: string, dash?: string, mark?: number, markers?: unknown}} Entry */

export class Legend {
  #changed = changeDetector();
  /** @type {{name: string, element: HTMLElement, button: HTMLElement, value: HTMLElement, width: number}[]} */
  #entries = [];
  #owner = "";
  element = el("div", { class: "legend" });
  /** Told the name of the entry that is pointed at, and "" afterwards. @type {(name: string) => void} */
  pointed = () => {};

  /** @param {Set<string>} hidden The board's hidden entries, as "plot.curve". @param {() => void} toggled */
  constructor(hidden, toggled) {
    this.hidden = hidden;
    this.toggled = toggled;
  }

  /** @param {string} name */
  hides(name) {
    return this.hidden.has(`${this.#owner}.${name}`);
  }

  /** The words and the colour of each entry that is not hidden. */
  get shown() {
    return this.#entries
      .filter(({ name }) => !this.hides(name))
      .map(({ element }) => ({ text: element.textContent ?? "", colour: getComputedStyle(element.children[0]).color }));
  }

  /** @param {string} owner @param {Entry[]} items @param {string} [remark] It follows the entries. */
  list(owner, items, remark = "") {
    this.#owner = owner;
    const looks = items.map(({ name, label, colour, dash, mark }) => [name, label, colour, dash, mark]);
    if (this.#changed([owner, looks, remark])) {
      this.#entries = items.map((item) => this.#entry(item));
      this.element.replaceChildren(...this.#entries.map(({ element }) => element));
      if (remark) this.element.append(el("span", { class: "hint" }, remark));
    }
    this.#mark();
  }

  /** @param {Entry} item */
  #entry({ name, label, colour, dash, mark, markers }) {
    const swatch = el("span", { class: `swatch ${mark !== undefined && markers ? "none" : (dash ?? "")}` });
    swatch.style.color = cssColour(colour);
    if (swatch.classList.toggle("marked", mark !== undefined)) swatch.append(markElement(mark ?? 0, colour));
    const [words, value] = [rich(label), el("span", { class: "value", hidden: true })];
    const button = el("button", { type: "button", "aria-label": words.textContent });
    const element = el("span", { class: "entry", onclick: () => this.#toggle(name) }, swatch, words, value, button);
    element.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.pointed(name);
    button.onfocus = () => button.matches(":focus-visible") && this.pointed(name);
    element.onpointerleave = button.onblur = () => this.pointed("");
    return { name, element, button, value, width: 0 };
  }

  /** A value's room only ever grows, so that its neighbours stay where they are. @param {number} index @param {string} text */
  print(index, text) {
    const entry = this.#entries[index];
    setText(entry.value, text);
    if (text.length <= entry.width) return;
    entry.value.hidden = false;
    entry.width = Math.max(text.length, USUAL_WIDTH);
    entry.value.style.width = `${entry.width - 0.4}ch`; // the point is narrower than a digit
  }

  /** @param {string} name */
  #toggle(name) {
    const key = `${this.#owner}.${name}`;
    if (!this.hidden.delete(key)) this.hidden.add(key);
    this.#mark();
    this.toggled();
  }

  #mark() {
    for (const { name, element, button } of this.#entries) {
      const shown = String(!element.classList.toggle("off", this.hides(name)));
      if (button.ariaPressed !== shown) button.ariaPressed = shown;
    }
  }
}
