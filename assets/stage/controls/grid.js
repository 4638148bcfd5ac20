// The editor of a table of typed cells. dynamics/builder/table.py describes the line of text that it stands for.
/** @import {GridControl} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";

const PAUSE = 450; // ms without a key, after which the table is read
const VECTORS = ["at", "rpy", "com", "inertia"];

/** @param {string} entry */
function negated(entry) {
  const text = entry.trim();
  if (Number(text) === 0) return text;
  if (/.[-+−]/.test(text)) return `-(${text})`;
  return /^[-−]/.test(text) ? text.slice(1) : `-${text}`;
}

export class Grid {
  #form = "";
  /** Gravity and the tip. */
  #settings = ["", ""];
  /** @type {string[][]} */
  #rows = [];
  /** The text that was last handed over or shown. */
  #known = "";
  #timer = 0;
  /** What was typed in each form, for a change of mind. @type {Map<string, string>} */
  #drafts = new Map();
  element = el("div", { class: "grid" });

  /** @param {GridControl} control @param {(text: string) => void} edit @param {() => void} discarding */
  constructor(control, edit, discarding) {
    this.discarding = discarding;
    this.control = control;
    this.words = control.words;
    this.edit = edit;
    for (const example of control.examples.toReversed()) this.#drafts.set(example.split(";")[0], example);
  }

  get #text() {
    const rows = this.#rows.map((cells) => cells.join("|").replace(/\|+$/, ""));
    return [this.#form, ...this.#settings, ...rows].join(";");
  }

  /** A table from elsewhere replaces this one. Its own echo leaves the typing alone. @param {string} text */
  show(text) {
    if (text === this.#known) return;
    clearTimeout(this.#timer);
    this.#known = text;
    this.#read(text);
  }

  /** @param {string} text */
  #read(text) {
    const { forms, most_rows } = this.control;
    const [form, gravity = "", tip = "", ...rows] = text.split(";");
    this.#form = Object.hasOwn(forms, form) ? form : Object.keys(forms)[0];
    this.#settings = [gravity, tip];
    this.#rows = rows.slice(0, 2 * most_rows).map((row) => forms[this.#form].map((_, i) => row.split("|")[i] ?? ""));
    this.#render();
  }

  #handOver() {
    clearTimeout(this.#timer);
    if (this.#text !== this.#known) this.edit((this.#known = this.#text));
  }

  /** @param {() => void} change */
  #reshape(change) {
    change();
    this.#render();
    this.#handOver();
  }

  /** @param {string[]} cells @param {number} i @param {string} label @param {string} column */
  #box(cells, i, label, column) {
    const placeholder = this.words.empty[column] ?? "0";
    const box = el("input", {
      type: "text",
      value: cells[i],
      placeholder,
      maxLength: 200,
      "aria-label": label,
      "data-column": column,
    });
    Object.assign(box, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
    const fit = () => (box.size = Math.max(box.value.length, VECTORS.includes(column) ? 6 : 3));
    fit();
    box.oninput = () => {
      cells[i] = box.value.replace(/[;；|]/g, ","); // these part the rows and the cells
      fit();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#handOver(), PAUSE);
    };
    box.onchange = () => this.#handOver();
    return box;
  }

  /** @param {string[]} cells @param {number} index */
  #row(cells, index) {
    const { words, control } = this;
    const options = control.joints.map((value) =>
      el("option", { value, selected: value === cells[0] }, words.joints[value]),
    );
    const joint = el("select", { "aria-label": `${words.columns.joint} ${index + 1}` }, ...options);
    joint.onchange = () => {
      cells[0] = joint.value;
      this.#handOver();
    };
    const boxes = control.forms[this.#form]
      .slice(1)
      .map((column, i) => this.#box(cells, i + 1, `${words.columns[column]} ${index + 1}`, column));
    const remove = iconButton("close", `${words.remove} ${index + 1}`, () => {
      this.discarding();
      this.#reshape(() => this.#rows.splice(index, 1));
    });
    remove.disabled = this.#rows.length < 2;
    // A phone has no room for a row, and shows each cell under its own heading.
    const headings = control.forms[this.#form].map((column) =>
      el("small", { "aria-hidden": true }, rich(words.columns[column])),
    );
    const parts = [joint, ...boxes].map((part, i) => el("td", {}, headings[i], part));
    return el("tr", {}, el("th", {}, String(index + 1)), ...parts, el("td", { class: "remove" }, remove));
  }

  /** A new body is like the last, with names of its own. */
  #add() {
    const number = this.#rows.length;
    const last = this.#rows.at(-1) ?? this.control.forms[this.#form].map((_, i) => (i ? "" : this.control.joints[0]));
    const columns = this.control.forms[this.#form];
    const renamed = last.map((cell) => cell.replace(new RegExp(`(?<=[A-Za-z_])${number}\\b`, "g"), String(number + 1)));
    this.#rows.push(renamed.map((cell, i) => (["turn", "parent"].includes(columns[i]) ? "" : cell)));
  }

  #render() {
    const { words, control } = this;
    const options = Object.keys(control.forms).map((value) =>
      el("option", { value, selected: value === this.#form }, words.forms[value]),
    );
    const form = el("select", { "aria-label": words.form }, ...options);
    form.onchange = () => {
      this.#drafts.set(this.#form, this.#text);
      this.#reshape(() => this.#read(this.#drafts.get(form.value) ?? ""));
    };
    const setting = (/** @type {number} */ i, /** @type {string} */ name) =>
      el("label", { title: words.hints[name] }, words[name], this.#box(this.#settings, i, words[name], name));
    const reverse = () => (this.#settings[0] = this.#settings[0].split(/[,，]/).map(negated).join(", "));
    const head = el(
      "div",
      { class: "grid-head" },
      form,
      button(words.add, () => this.#reshape(() => this.#add()), { disabled: this.#rows.length >= control.most_rows }),
      setting(0, "gravity"),
      button(words.reverse, () => this.#reshape(reverse)),
      ...(this.#form === "planar" ? [] : [setting(1, "tip")]),
      el("span", { class: "hint" }, rich(words.how[this.#form])),
    );
    const headings = control.forms[this.#form].map((column) =>
      el("th", { title: words.hints[column] }, rich(words.columns[column])),
    );
    const table = el(
      "table",
      {},
      el("tr", {}, el("td"), ...headings, el("td")),
      ...this.#rows.map((cells, i) => this.#row(cells, i)),
    );
    const focused = [...this.element.querySelectorAll("button, select")].indexOf(
      /** @type {Element} */ (document.activeElement),
    );
    this.element.replaceChildren(head, el("div", { class: "grid-rows" }, table));
    /** @type {HTMLElement | undefined} */ (this.element.querySelectorAll("button, select")[focused])?.focus();
    /** @type {HTMLElement | null} */ (this.element.closest(".stage"))?.style.setProperty(
      "--grid-rows",
      String(this.#rows.length),
    );
  }
}
