// The top row: the page's question, its presets, and the tools.
/** @import {Preset, Setup} from "../types.js" */
import { el, rich } from "../dom.js";
import { boxedMenu, groupedOptions } from "./menu.js";

export class Header {
  /** @type {Preset | null | undefined} */
  marked;

  /** @param {Setup} setup @param {(preset: Preset) => void} choose @param {HTMLElement[]} tools */
  constructor({ page, presets, groups, words }, choose, tools) {
    this.presets = presets.filter(({ listed }) => listed !== false);
    this.menu = el(
      "select",
      { class: "presets", "aria-label": words.presets },
      el("option", { value: "", disabled: true, selected: true }, words.presets),
      ...groupedOptions(
        this.presets.map(({ id, label }) => [id, label]),
        groups.map(({ title, presets: members }) => ({ title, members })),
      ),
    );
    this.menu.onchange = () => {
      this.marked = undefined;
      const chosen = this.presets.find(({ id }) => id === this.menu.value);
      if (chosen) choose(chosen);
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
