// The top row: the page's question, its presets, and the tools.
/** @import {Preset, Setup} from "../types.js" */
import { button, el, rich } from "../dom.js";

const MOST_BUTTONS = 4;

export class Header {
  /** @type {Preset | null | undefined} */
  marked;

  /** @param {Setup} setup @param {(preset: Preset) => void} choose @param {HTMLElement[]} tools */
  constructor({ page, presets, words }, choose, tools) {
    presets = presets.filter(({ listed }) => listed !== false);
    this.presets = presets;
    this.buttons = presets.slice(0, MOST_BUTTONS).map((preset) => button(preset.label, () => choose(preset)));
    // Every preset is in the menu too, which is all that a narrow screen has room for.
    const options = presets.map(({ id, label }) => el("option", { value: id }, label));
    this.menu = el(
      "select",
      { "aria-label": words.presets },
      el("option", { value: "", disabled: true, selected: true }, words.presets),
      ...options,
    );
    this.menu.onchange = () => {
      this.marked = undefined;
      if (this.menu.value) choose(presets[this.menu.selectedIndex - 1]);
    };
    this.group = el("div", { class: "presets", role: "group", "aria-label": words.presets }, ...this.buttons);
    const title = el("h1", {}, rich(page.title));
    this.element = el(
      "div",
      { class: "header" },
      title,
      this.group,
      this.menu,
      el("div", { class: "tools" }, ...tools),
    );
    this.menu.hidden = !presets.length;
  }

  /** @param {Preset | null} preset The one that the scene still equals. */
  mark(preset) {
    if (preset === this.marked) return;
    this.marked = preset;
    this.buttons.forEach((made, i) => (made.ariaPressed = String(this.presets[i] === preset)));
    const shown = this.buttons.some(
      (made) => made.ariaPressed === "true" && made.offsetTop < this.group.offsetTop + 10,
    );
    this.menu.value = preset && !shown && this.presets.includes(preset) ? preset.id : "";
  }
}
