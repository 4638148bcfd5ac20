// A table of numbers at the cursor. It is laid out so that no number is ever cut short.
/** @import {Moment, Table} from "../types.js" */
import { alike, exact, figure, noiseIn, typicalSizes } from "./digits.js";
import { changeDetector, el, rich, setText } from "../dom.js";
import { largest, sample } from "../runtime/samples.js";

const MOST_PRINTED = 7; // columns of a heat map that still have room for their numbers
const MOST_NAMED = 20; // rows of a heat map that still have room for their names
const SHORT_NAME = 4; // characters

/** @param {string} name */
function heading(name) {
  return el("th", {}, rich(name));
}

export class TablePanel {
  #changed = changeDetector();
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {number[]} */
  #typical = [];
  #largest = 0;
  #noise = 0;
  #dense = false;
  element = el("div", { class: "table" });
  observer = new ResizeObserver(() => this.#measure());

  constructor() {
    this.observer.observe(this.element);
  }

  /** The keyboard stops here only if there is something to scroll. */
  #measure() {
    const { element } = this;
    const scrolls = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
    if (scrolls) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }

  /** @param {Table} table */
  load(table) {
    this.#largest = largest(table.values);
    this.#noise = noiseIn([table.values]);
    const [height, width] = table.values.shape.slice(-2);
    this.#dense = table.heat && width > MOST_PRINTED;
    this.#typical = typicalSizes(table.values, 2);
    if (table.heat) {
      // A matrix is written in one way, except where a small entry of its diagonal would read 0.
      const most = Math.max(...this.#typical);
      this.#typical = alike(this.#typical).map((size, i) => (height === width && i % (width + 1) ? most : size));
    }
    if (!this.#changed([table.name, height, width, table.rows, table.columns])) return;
    this.#cells = Array.from({ length: height * width }, () => el("td"));
    const strip = height === 1 && !table.heat && table.columns.length > 0;
    this.element.replaceChildren(strip ? this.#strip(table) : this.#grid(table, height, width));
    requestAnimationFrame(() => this.#measure());
  }

  /** One row, as a little table for each column, so that it can wrap. @param {Table} table */
  #strip({ columns, rows }) {
    const pairs = columns.map((name, i) => el("table", {}, el("tr", {}, heading(name)), el("tr", {}, this.#cells[i])));
    return el("div", { class: "strip" }, ...rows.map((name) => el("b", {}, rich(name))), ...pairs);
  }

  /** @param {Table} table @param {number} height @param {number} width */
  #grid(table, height, width) {
    let { rows, columns } = table;
    const square = table.heat && rows.length === width && (!columns.length || String(rows) === String(columns));
    if (square && (this.#dense || rows.some((name) => name.length > SHORT_NAME))) {
      // A matrix's rows are numbered and named, and its columns carry the same numbers.
      const every = Math.ceil(height / MOST_NAMED);
      columns = rows.map((_, i) => (i % every ? "" : String(i + 1)));
      rows = rows.map((name, i) => (i % every ? "" : `${name} · ${i + 1}`));
    }
    const lines = Array.from({ length: height }, (_, i) =>
      el("tr", {}, ...rows.slice(i, i + 1).map(heading), ...this.#cells.slice(i * width, (i + 1) * width)),
    );
    if (columns.length) lines.unshift(el("tr", {}, ...(rows.length ? [el("td")] : []), ...columns.map(heading)));
    const kind = this.#dense ? "heat dense" : table.heat ? "heat" : "";
    const made = el("table", { class: kind, "aria-label": table.label }, ...lines);
    made.style.setProperty("--columns", String(width));
    return made;
  }

  /** @param {Table} table The one that was loaded, or its successor in a live run. @param {Moment} moment */
  print({ values, heat }, moment) {
    const fixed = values.shape.length === 2 && !heat;
    const noise = this.#noise;
    sample(values, 2, moment).forEach((value, i) => {
      const cell = this.#cells[i];
      const text = fixed ? exact(value, 4, noise) : figure(value, { typical: this.#typical[i], noise });
      if (!this.#dense) setText(cell, text);
      if (!heat) return;
      cell.title = exact(value, 4, noise); // a small entry has few digits beside a large one
      // The square root keeps a wrist's entries visible beside a shoulder's.
      const strength = (0.6 * Math.sqrt(Math.abs(value) / (this.#largest || 1))).toFixed(2);
      cell.style.backgroundColor = `rgb(${value < 0 ? "213 94 0" : "35 128 200"} / ${strength})`;
    });
  }
}
