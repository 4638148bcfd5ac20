// What was typed in each form of a table, with its sliders, for a change of mind. The tab keeps it through a reload.
/** @import {GridControl, Values} from "../types.js" */

export class Drafts {
  /** @type {Record<string, Values>} */
  #kept = {};

  /** @param {GridControl} control */
  constructor(control) {
    this.control = control;
    this.key = `dynamics-lab:drafts:${control.name}`;
    try {
      this.#kept = JSON.parse(sessionStorage.getItem(this.key) ?? "{}");
    } catch {
      // Storage can be switched off. The drafts then last until a reload.
    }
  }

  /** @param {string} form @param {Values} values */
  keep(form, values) {
    this.#kept[form] = values;
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.#kept));
    } catch {
      // As in reading it.
    }
  }

  /** The visitor's last table of this form, or else the first example. @param {string} form @returns {Values} */
  of(form) {
    const { name, examples } = this.control;
    return this.#kept[form] ?? { [name]: examples.find((example) => example.startsWith(`${form};`)) ?? form };
  }
}
