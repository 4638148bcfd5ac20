// The top row: the page's question, its presets, and the tools.
/** @import {Preset, Setup} from "../types.js" */
import { el, rich } from "../dom.js";
import { boxedMenu } from "./menu.js";

export class Header {
  /** @type {Preset | null | undefined} */
  marked;

  /** @param {Setup} setup @param {(preset: Preset) => void} choose @param {HTMLElement[]} tools */
  constructor({ page, presets, words }, choose, tools) {
    this.presets = presets.filter(({ listed }) => listed !== false);
    this.menu = el(
      "select",
      { class: "presets", "aria-label": words.presets },
      el("option", { value: "", disabled: true, selected: true }, words.presets),
      ...this.presets.map(({ id, label }) => el("option", { value: id }, label)),
    );
    this.menu.onchange = () => {
      this.marked = undefined;
      if (this.menu.value) choose(this.presets[this.menu.selectedIndex - 1]);
    };
    this.box = boxedMenu(this.menu);
    this.box.element.hidden = !this.presets.length;
    const title = el("h1", {}, rich(page.title));
    this.element = el("div", { class: "header" }, title, this.box.element, el("div", { class: "tools" }, ...tools));
  }

  /** @param {Preset | null} preset The one that the scene still equals. */
  mark(preset) {
    if (preset === this.marked) return;
    this.marked = preset;
    this.box.show(preset && this.presets.includes(preset) ? preset.id : "");
  }
}
