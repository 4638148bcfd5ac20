// A legend whose entries hide what they name, and can carry its value at the cursor.
import { changeDetector, cssColour, el, rich } from "./dom.js";

export class Legend {
  #changed = changeDetector();
  /** @type {HTMLElement[]} */
  values = [];
  /** @type {Set<string>} */
  hidden = new Set();
  element = el("div", { class: "legend" });

  /** @param {() => void} toggled */
  constructor(toggled) {
    this.toggled = toggled;
  }

  /** @param {{name: string, label: string, colour: string, dash?: string}[]} items */
  list(items) {
    const entries = items.map(({ name, label, colour, dash }) => ({ name, label, colour, dash }));
    if (!this.#changed(entries)) return;
    this.values = entries.map(() => el("span", { class: "value" }));
    const buttons = entries.map(({ name, label, colour, dash }, i) => {
      const swatch = el("span", { class: `swatch ${dash ?? ""}` });
      swatch.style.color = cssColour(colour);
      const entry = el("button", { type: "button", title: label }, swatch, rich(label), this.values[i]);
      entry.ariaPressed = String(!this.hidden.has(name));
      entry.onclick = () => {
        if (!this.hidden.delete(name)) this.hidden.add(name);
        entry.ariaPressed = String(!this.hidden.has(name));
        this.toggled();
      };
      return entry;
    });
    this.element.replaceChildren(...buttons);
  }
}
