// The cells of a table, and the line of text that stands for them: form;setting;…;row;row, with | between a row's cells.
// Rows of the extra kinds come last, and each begins with the name of its kind.
/** @import {GridControl, CellPlace} from "../types.js" */

/** @typedef {Record<string, string>} Row */
/** @typedef {{row: Row, column: string, before: string}} Edit */

const EXTRA = "kind of row";
const BARS = /\|([^|,]*[^|,\s+\-−*/^(])\s*\|/g; // an absolute value, as in |qd1|

/** The opposite vector, with any brackets and unit left where they are. @param {string} vector */
export function negated(vector) {
  const [, opening = "", entries = vector, closing = ""] = /^(\s*[([])([^()[\]]*)([)\]][^,，]*)$/.exec(vector) ?? [];
  const opposite = (/** @type {string} */ text) => {
    if (Number(text) === 0) return text;
    if (/[^^(eE][-+−]|(?<!\d)[eE][-+−]/.test(text)) return `-(${text})`;
    return /^[-−]/.test(text) ? text.slice(1) : `-${text}`;
  };
  const opposites = entries.split(/[,，]/).map((entry) => opposite(entry.trim()));
  return opening + opposites.join(", ") + closing;
}

export class Sheet {
  /** Row 0 has the settings, which belong to no row. @type {Row[]} */
  #rows;
  /** Edits that have not been handed over. @type {Edit[]} */
  #typed = [];
  /** Edits that have been handed over since the table last worked. @type {Edit[]} */
  #doubtful = [];

  /** @param {GridControl} control @param {string} text */
  constructor(control, text) {
    this.control = control;
    const [form, ...parts] = text.split(";");
    this.form = Object.hasOwn(control.forms, form) ? form : Object.keys(control.forms)[0];
    this.columns = control.forms[this.form];
    const named = (/** @type {string[]} */ names, /** @type {string[]} */ cells) =>
      Object.fromEntries(names.map((name, i) => [name, cells[i] ?? ""]));
    const settings = Object.keys(control.settings);
    const rows = parts.slice(settings.length, settings.length + 2 * (control.most_rows + control.most_extras));
    const read = (/** @type {string[]} */ cells) =>
      named(Object.hasOwn(control.extras, cells[0]) ? [EXTRA, ...control.extras[cells[0]]] : this.columns, cells);
    this.#rows = [named(settings, parts), ...rows.map((row) => read(row.split("|")))];
  }

  /** The numbers of the ordinary rows. */
  get rows() {
    return [...this.#rows.keys()].filter((row) => row && !this.kindOf(row));
  }

  /** The numbers of the rows of extra kinds. */
  get extras() {
    return [...this.#rows.keys()].filter((row) => this.kindOf(row));
  }

  /** @param {number} row @returns {string | undefined} */
  kindOf(row) {
    return this.#rows[row][EXTRA];
  }

  /** Whether anything is typed in a column. @param {string} column */
  uses(column) {
    return this.rows.some((row) => this.#rows[row][column]);
  }

  get text() {
    const [settings, ...rows] = this.#rows.map((row) => Object.values(row));
    return [this.form, ...settings, ...rows.map((cells) => cells.join("|").replace(/\|+$/, ""))].join(";");
  }

  /** @param {CellPlace} place */
  get([row, column]) {
    return this.#rows[row][column];
  }

  /** @param {CellPlace} place @param {string} text */
  set([number, column], text) {
    const row = this.#rows[number];
    this.#typed.push({ row, column, before: row[column] });
    const unbarred = text.replace(
      BARS,
      (_, inside, at) => `${/[\p{L}\d_]/u.test(text[at - 1] ?? "") ? " " : ""}abs(${inside})`,
    );
    row[column] = unbarred.replace(/[;；|]/g, ","); // these part the rows and the cells
  }

  /** A new row is like the last, with names of its own. */
  add() {
    const number = this.rows.length;
    const index = new RegExp(`(?<=[\\p{L}_{])${number}\\b`, "gu");
    const cells = this.columns.map((column) => {
      const copied = number && !this.control.not_copied.includes(column);
      const first = this.control.choices[column]?.[0] ?? "";
      return [column, copied ? this.#rows[number][column].replace(index, String(number + 1)) : first];
    });
    this.#rows.splice(number + 1, 0, Object.fromEntries(cells));
  }

  /** @param {string} kind @param {Record<string, string>} first What it begins with. # is the last ordinary row. */
  addExtra(kind, first) {
    const last = String(this.rows.length);
    const cells = this.control.extras[kind].map((column) => [column, first[column]?.replace("#", last) ?? ""]);
    this.#rows.push({ [EXTRA]: kind, ...Object.fromEntries(cells) });
  }

  /** @param {number} row */
  remove(row) {
    this.#rows.splice(row, 1);
  }

  /** The text, for the scene to try. */
  handOver() {
    this.#doubtful.push(...this.#typed.splice(0));
    return this.text;
  }

  /** What was handed over has worked. */
  accept() {
    this.#doubtful = [];
  }

  /**
   * Put back what the faulty cell held when the table last worked. If it was not edited, the first edit is to blame.
   * @param {CellPlace | null} fault @returns {boolean} Whether there was such an edit.
   */
  undo(fault) {
    const edits = this.#doubtful.filter(
      ({ row, column, before }) => this.#rows.includes(row) && row[column] !== before,
    );
    const blamed =
      edits.find(({ row, column }) => fault && row === this.#rows[fault[0]] && column === fault[1]) ?? edits[0];
    if (!blamed) return false;
    blamed.row[blamed.column] = blamed.before;
    this.#doubtful = this.#doubtful.filter(({ row, column }) => row !== blamed.row || column !== blamed.column);
    return true;
  }
}
