// The editor of a table of typed cells. Its declaration has the forms and their columns, and the scene reads the cells.
/** @import {GridControl, CellPlace, Values} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";
import { Drafts } from "./drafts.js";
import { Sheet, negated } from "./sheet.js";

const PAUSE = 450; // ms without a key, after which the table is read

export class Grid {
  /** The text that was last handed over or shown. */
  #known = "";
  /** The sliders that go with it. @type {Values} */
  #values = {};
  #timer = 0;
  /** By row and column. @type {Map<string, HTMLElement>} */
  #boxes = new Map();
  /** @type {CellPlace | null} */
  #fault = null;
  /** The visitor's own table, after a preset or Reset has replaced it. @type {Values | null} */
  #replaced = null;
  element = el("div", { class: "grid" });

  /**
   * @param {GridControl} control @param {(name: string, value: Values[string]) => void} edit
   * @param {() => void} discarding Called before an edit that throws away what was typed.
   */
  constructor(control, edit, discarding) {
    this.control = control;
    this.words = control.words;
    this.edit = edit;
    this.discarding = discarding;
    this.sheet = new Sheet(control, "");
    this.drafts = new Drafts(control);
  }

  /** The table as it stands, with its sliders. @returns {Values} */
  get #draft() {
    return { ...this.#values, [this.control.name]: this.sheet.text };
  }

  /** A table from elsewhere replaces this one. Its own echo leaves the typing alone. @param {string} text @param {Values} values */
  show(text, values) {
    if (text !== this.#known) {
      clearTimeout(this.#timer);
      if (this.#known && !this.control.examples.includes(this.#known)) this.#replaced = this.#draft;
      if (this.#replaced?.[this.control.name] === text) this.#replaced = null;
      this.#known = text;
      this.sheet = new Sheet(this.control, text);
      this.#render();
    }
    this.#values = { ...values };
  }

  /** What the scene made of the table. @param {boolean} refused @param {CellPlace | null} fault */
  judge(refused, fault) {
    if (!refused) this.sheet.accept();
    this.#fault = fault;
    this.#markFault();
  }

  /** Take back the one edit that was refused, and keep the others. @returns {boolean} Whether there was one. */
  undo() {
    const undone = this.sheet.undo(this.#fault);
    if (undone) this.#reshape(() => {});
    return undone;
  }

  #markFault() {
    for (const [place, box] of this.#boxes) {
      const faulty = place === String(this.#fault);
      if ((box.getAttribute("aria-invalid") === "true") !== faulty) box.setAttribute("aria-invalid", String(faulty));
    }
  }

  #handOver() {
    clearTimeout(this.#timer);
    const text = this.sheet.handOver();
    if (text !== this.#known) this.edit(this.control.name, (this.#known = text));
  }

  /** @param {() => void} change */
  #reshape(change) {
    change();
    this.#fault = null;
    this.#render();
    this.#handOver();
  }

  /** @param {Values} draft */
  #open(draft) {
    const { name } = this.control;
    this.discarding();
    this.drafts.keep(this.sheet.form, this.#draft);
    this.#replaced = null;
    this.#reshape(() => (this.sheet = new Sheet(this.control, String(draft[name]))));
    for (const [key, value] of Object.entries(draft)) if (key !== name && key !== "live") this.edit(key, value);
  }

  /** A box to type in, or a list to choose from. @param {number} row @param {string} column @param {string} label */
  #box(row, column, label) {
    const value = this.sheet.get([row, column]);
    const options = this.control.choices[column];
    const box = options ? this.#list(options, this.words.choices[column], value) : this.#field(column, value);
    box.setAttribute("aria-label", label);
    box.addEventListener("input", () => {
      this.sheet.set([row, column], box.value);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#handOver(), PAUSE);
    });
    box.onchange = () => this.#handOver();
    this.#boxes.set(String([row, column]), box);
    return box;
  }

  /** @param {string[]} options @param {Record<string, string>} labels @param {string} chosen */
  #list(options, labels, chosen) {
    return el(
      "select",
      {},
      ...options.map((value) => el("option", { value, selected: value === chosen }, labels[value])),
    );
  }

  /** @param {string} column @param {string} value */
  #field(column, value) {
    const placeholder = this.words.empty[column] ?? "0";
    const box = el("input", { type: "text", value, placeholder, maxLength: 200, "data-column": column });
    Object.assign(box, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    const fit = () => (box.size = Math.max(box.value.length, this.control.wide.includes(column) ? 6 : 3));
    fit();
    box.oninput = fit;
    return box;
  }

  /** @param {number} row From 1. */
  #row(row) {
    const { words, sheet } = this;
    const remove = iconButton("close", `${words.remove} ${row}`, () => {
      this.discarding();
      this.#reshape(() => sheet.remove(row));
    });
    remove.disabled = sheet.length < 2;
    // A phone has no room for a row, and shows each cell under its own heading.
    const cells = sheet.columns.map((column) => {
      const heading = el("small", { "aria-hidden": true }, rich(words.columns[column]));
      return el("td", {}, heading, this.#box(row, column, `${words.columns[column]} ${row}`));
    });
    return el("tr", {}, el("th", {}, String(row)), ...cells, el("td", { class: "remove" }, remove));
  }

  /** A cell that belongs to no row. @param {string} name */
  #setting(name) {
    const { words, sheet } = this;
    const label = el("label", { title: words.hints[name] }, words[name], this.#box(0, name, words[name]));
    const reverse = () => this.#reshape(() => sheet.set([0, name], negated(sheet.get([0, name]))));
    return this.control.reversible.includes(name) ? [label, button(words.reverse, reverse)] : [label];
  }

  #head() {
    const { words, control, sheet } = this;
    const form = this.#list(Object.keys(control.forms), words.forms, sheet.form);
    form.setAttribute("aria-label", words.form);
    form.onchange = () => this.#open(this.drafts.of(form.value));
    const settings = Object.keys(control.settings).filter((name) => control.settings[name].includes(sheet.form));
    const replaced = this.#replaced;
    const note = replaced
      ? el(
          "span",
          { class: "replaced", role: "status" },
          words.replaced,
          button(words.restore, () => this.#open(replaced)),
        )
      : el("span", { class: "hint" }, rich(words.how[sheet.form]));
    const add = button(words.add, () => this.#reshape(() => sheet.add()), {
      disabled: sheet.length >= control.most_rows,
    });
    return el("div", { class: "grid-head" }, form, add, ...settings.flatMap((name) => this.#setting(name)), note);
  }

  #render() {
    const { words, sheet } = this;
    this.#boxes.clear();
    const headings = sheet.columns.map((column) =>
      el("th", { title: words.hints[column] }, rich(words.columns[column])),
    );
    const rows = Array.from({ length: sheet.length }, (_, i) => this.#row(i + 1));
    const table = el("table", {}, el("tr", {}, el("td"), ...headings, el("td")), ...rows);
    const focused = [...this.element.querySelectorAll("button, select")].indexOf(
      /** @type {Element} */ (document.activeElement),
    );
    this.element.replaceChildren(this.#head(), el("div", { class: "grid-rows" }, table));
    this.#markFault();
    /** @type {HTMLElement | undefined} */ (this.element.querySelectorAll("button, select")[focused])?.focus();
    /** @type {HTMLElement | null} */ (this.element.closest(".stage"))?.style.setProperty(
      "--grid-rows",
      String(sheet.length),
    );
  }
}
