// The top row: the page's question, its presets, and the tools.
/** @import {Preset, Setup} from "../types.js" */
import { el, rich } from "../dom.js";

export class Header {
  /** @type {Preset | null | undefined} */
  marked;

  /** @param {Setup} setup @param {(preset: Preset) => void} choose @param {HTMLElement[]} tools */
  constructor({ page, presets, words }, choose, tools) {
    this.presets = presets.filter(({ listed }) => listed !== false);
    this.menu = el(
      "select",
      { class: "presets", "aria-label": words.presets, hidden: !this.presets.length },
      el("option", { value: "", disabled: true, selected: true }, words.presets),
      ...this.presets.map(({ id, label }) => el("option", { value: id }, label)),
    );
    this.menu.onchange = () => {
      this.marked = undefined;
      if (this.menu.value) choose(this.presets[this.menu.selectedIndex - 1]);
    };
    const title = el("h1", {}, rich(page.title));
    this.element = el("div", { class: "header" }, title, this.menu, el("div", { class: "tools" }, ...tools));
  }

  /** @param {Preset | null} preset The one that the scene still equals. */
  mark(preset) {
    if (preset === this.marked) return;
    this.marked = preset;
    this.menu.value = preset && this.presets.includes(preset) ? preset.id : "";
  }
}
