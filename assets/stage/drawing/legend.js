// A legend whose entries hide what they name, and can carry its value at the cursor.
import { changeDetector, cssColour, el, rich } from "../dom.js";

export class Legend {
  #changed = changeDetector();
  /** @type {HTMLElement[]} */
  values = [];
  /** @type {string[]} */
  #names = [];
  #owner = "";
  element = el("div", { class: "legend" });

  /** @param {Set<string>} hidden The board's hidden entries, as "plot.curve". @param {() => void} toggled
   * @param {import("../types.js").Words} words */
  constructor(hidden, toggled, words) {
    this.words = words;
    this.hidden = hidden;
    this.toggled = toggled;
  }

  /** @param {string} name */
  hides(name) {
    return this.hidden.has(`${this.#owner}.${name}`);
  }

  /** @param {string} owner @param {{name: string, label: string, colour: string, dash?: string}[]} items
   * @param {{label: string}[]} [folded] */
  list(owner, items, folded = []) {
    this.#owner = owner;
    this.#names = items.map(({ name }) => name);
    const entries = items.map(({ name, label, colour, dash }) => ({ name, label, colour, dash }));
    const zero = folded.map(({ label }) => label).join(this.words.list_separator);
    if (this.#changed([owner, entries, zero])) {
      this.values = entries.map(() => el("span", { class: "value" }));
      const buttons = entries.map(({ name, label, colour, dash }, i) => {
        const swatch = el("span", { class: `swatch ${dash ?? ""}` });
        swatch.style.color = cssColour(colour);
        const onclick = () => this.#toggle(name);
        return el("button", { type: "button", onclick }, swatch, rich(label), this.values[i]);
      });
      this.element.replaceChildren(...buttons);
      if (zero) this.element.append(el("small", { class: "folded" }, rich(`${this.words.always_zero}${zero}`)));
    }
    this.#mark();
  }

  /** @param {string} name */
  #toggle(name) {
    const key = `${this.#owner}.${name}`;
    if (!this.hidden.delete(key)) this.hidden.add(key);
    this.#mark();
    this.toggled();
  }

  #mark() {
    this.#names.forEach((name, i) => {
      const [entry, shown] = [this.element.children[i], String(!this.hides(name))];
      if (entry.ariaPressed !== shown) entry.ariaPressed = shown;
    });
  }
}
