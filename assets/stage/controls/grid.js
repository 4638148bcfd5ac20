// The editor of a table of typed cells. Its declaration has the forms and their columns, and the scene reads the cells.
/** @import {GridControl, CellPlace, Values} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";
import { Drafts } from "./drafts.js";
import { Sheet, negated } from "./sheet.js";

const PAUSE = 450; // ms without a key, after which the table is read
const WIDEST = 44; // characters of a box
const ONE_LINE = 32; // characters that a phone has room for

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
  /** The groups of optional columns that have been asked for or used. @type {Set<string>} */
  #asked = new Set();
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
      this.#asked.clear();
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

  /** An empty cell that follows from another says so. */
  #markFilled() {
    for (const [column, source] of Object.entries(this.control.filled_by)) {
      for (const row of this.sheet.rows) {
        const filled = this.sheet.get([row, source]);
        this.#boxes.get(String([row, column]))?.setAttribute("placeholder", filled ? this.words.filled : "0");
      }
    }
  }

  /** The groups of columns that this form has, and that are not shown. */
  get #folded() {
    const groups = Object.entries(this.control.optional);
    for (const [group, columns] of groups)
      if (columns.some((column) => this.sheet.uses(column))) this.#asked.add(group);
    return groups.filter(([group, columns]) => !this.#asked.has(group) && this.sheet.columns.includes(columns[0]));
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
    this.#asked.clear();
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
      this.#markFilled();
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
      ...options.map((value) => el("option", { value, selected: value === chosen }, labels[value || "none"])),
    );
  }

  /** @param {string} column @param {string} value */
  #field(column, value) {
    const placeholder = this.words.empty[column] ?? "0";
    const box = value.length > ONE_LINE ? this.#lines() : this.#line(column, placeholder, value);
    Object.assign(box, { value, placeholder, maxLength: 400, spellcheck: false });
    Object.assign(box, { autocapitalize: "off", autocomplete: "off" });
    box.dataset.column = column;
    box.classList.toggle("long", value.length > 10); // on a phone it gets a whole line
    return box;
  }

  /** A box that widens with its text. @param {string} column @param {string} placeholder @param {string} value */
  #line(column, placeholder, value) {
    const box = el("input", { type: "text" });
    const least = Math.max(this.control.wide.includes(column) ? 6 : 4, placeholder.length - 1);
    const fit = (/** @type {string} */ text) => (box.size = Math.min(Math.max(text.length, least), WIDEST));
    fit(value);
    box.oninput = () => fit(box.value);
    return box;
  }

  /** A box in which a long formula wraps. Enter hands it over, as in any other. */
  #lines() {
    const box = el("textarea", { rows: 2, cols: WIDEST });
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.#handOver();
    };
    return box;
  }

  /** @param {number} row From 1. @param {string[]} columns */
  #row(row, columns) {
    const { words, sheet } = this;
    const kind = sheet.kindOf(row);
    const remove = iconButton("close", `${kind ? words.remove_row : words.remove} ${row}`, () => {
      this.discarding();
      this.#reshape(() => sheet.remove(row));
    });
    remove.disabled = !kind && sheet.rows.length < 2;
    // A phone has no room for a row, and shows each cell under its own heading.
    const cells = columns.map((column) => {
      const heading = el("small", { "aria-hidden": true }, rich(words.columns[column]));
      return el(
        "td",
        { title: words.hints[column] ?? "" },
        heading,
        this.#box(row, column, `${words.columns[column]} ${row}`),
      );
    });
    const name = el("th", {}, kind ? `${row} ${words.extras[kind]}` : String(row));
    return el("tr", { class: "cells" }, name, ...cells, el("td", { class: "remove" }, remove));
  }

  /** The menu of all that a plain table leaves out. */
  #more() {
    const { words, control, sheet } = this;
    const kinds = sheet.extras.length < control.most_extras ? Object.keys(control.extras) : [];
    const offered = [...this.#folded.map(([group]) => group), ...kinds];
    const menu = this.#list(["", ...offered], words.more, "");
    menu.setAttribute("aria-label", words.more.none);
    menu.className = "more";
    menu.hidden = !offered.length;
    menu.onchange = () => {
      const { value } = menu;
      const isRow = kinds.includes(value);
      if (isRow) sheet.addExtra(value, words.first[value]);
      else this.#asked.add(value);
      this.#reshape(() => {});
      const place = isRow
        ? [sheet.extras.at(-1), control.extras[value][0]]
        : [sheet.rows.at(-1), control.optional[value][0]];
      this.#boxes.get(String(place))?.focus();
    };
    return menu;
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
      disabled: sheet.rows.length >= control.most_rows,
    });
    return el(
      "div",
      { class: "grid-head" },
      form,
      add,
      this.#more(),
      ...settings.flatMap((name) => this.#setting(name)),
      note,
    );
  }

  #render() {
    const { words, sheet } = this;
    this.#boxes.clear();
    const folded = this.#folded.flatMap(([, columns]) => columns);
    const shown = sheet.columns.filter((column) => !folded.includes(column));
    const headings = shown.map((column) => el("th", { title: words.hints[column] }, rich(words.columns[column])));
    const rows = sheet.rows.map((row) => this.#row(row, shown));
    const extras = sheet.extras.map((row) =>
      el("table", { class: "extra" }, this.#row(row, this.control.extras[String(sheet.kindOf(row))])),
    );
    const table = el("table", {}, el("tr", {}, el("td"), ...headings, el("td")), ...rows);
    const focused = [...this.element.querySelectorAll("button, select")].indexOf(
      /** @type {Element} */ (document.activeElement),
    );
    this.element.replaceChildren(this.#head(), el("div", { class: "grid-rows" }, table, ...extras));
    this.#markFilled();
    this.#markFault();
    /** @type {HTMLElement | undefined} */ (this.element.querySelectorAll("button, select")[focused])?.focus();
    /** @type {HTMLElement | null} */ (this.element.closest(".stage"))?.style.setProperty(
      "--grid-rows",
      String(rows.length + extras.length),
    );
  }
}
