// Numbers at the cursor: tables, the equation and the readouts.
/** @import {Equation, Moment, Numbers, Readout, Table, Words} from "./types.js" */
import { changeDetector, cssColour, el, figure, rich, setText } from "./dom.js";
import { largest, sample } from "./samples.js";

const MOST_PRINTED = 9; // columns of a heat map that still have room for their numbers

export class TablePanel {
  #changed = changeDetector();
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {Table | undefined} */
  #table;
  #scale = 0;
  element = el("div", { class: "table", tabIndex: 0 });

  /** @param {Table} table */
  load(table) {
    [this.#table, this.#scale] = [table, largest(table.values)];
    const [height, width] = table.values.shape.slice(-2);
    if (!this.#changed([table.name, height, width, table.rows, table.columns])) return;
    const dense = table.heat && width > MOST_PRINTED;
    const heading = (/** @type {string} */ name) => el("th", { title: name }, rich(name));
    this.#cells = Array.from({ length: height * width }, () => el("td"));
    const named = table.rows.length > 0 && !dense;
    const rows = Array.from({ length: height }, (_, i) =>
      el("tr", {}, ...(named ? [heading(table.rows[i])] : []), ...this.#cells.slice(i * width, (i + 1) * width)),
    );
    if (table.columns.length && !dense) {
      rows.unshift(el("tr", {}, ...(named ? [el("td")] : []), ...table.columns.map(heading)));
    }
    const kind = dense ? "heat dense" : table.heat ? "heat" : "";
    this.element.replaceChildren(el("table", { class: kind, "aria-label": table.label }, ...rows));
  }

  /** @param {Moment} moment */
  print(moment) {
    if (!this.#table) return;
    const { values, heat } = this.#table;
    const dense = heat && values.shape[values.shape.length - 1] > MOST_PRINTED;
    const fixed = values.shape.length === 2 && !heat;
    sample(values, 2, moment).forEach((value, i) => {
      const cell = this.#cells[i];
      if (!dense) setText(cell, fixed ? exact(value, 4) : figure(value, this.#scale, 4));
      if (!heat) return;
      // The square root keeps a wrist's entries visible beside a shoulder's.
      const strength = (0.6 * Math.sqrt(Math.abs(value) / (this.#scale || 1))).toFixed(2);
      cell.style.backgroundColor = `rgb(${value < 0 ? "213 94 0" : "35 128 200"} / ${strength})`;
    });
  }
}

/** A fixed number: a count has no decimals. @param {number} value @param {number} digits */
function exact(value, digits) {
  return figure(value, Math.abs(value), Number.isInteger(value) ? 1 : digits);
}

export class EquationBar {
  #changed = changeDetector();
  /** @type {Equation[]} */
  #equations = [];
  /** @type {{value: Numbers, scale: number, whole: boolean}[]} */
  #terms = [];
  /** @type {HTMLElement[][]} */
  #cells = [];
  chosen = "";

  /** @param {Words} words @param {() => void} switched */
  constructor(words, switched) {
    this.select = el("select", { hidden: true, "aria-label": words.equation });
    this.select.onchange = () => {
      this.chosen = this.select.value;
      this.load(this.#equations);
      switched();
    };
    this.parts = el("div", { class: "parts", tabIndex: 0, role: "group", "aria-label": words.equation });
    this.residual = el("div", { class: "residual", title: words.residual_hint });
    this.element = el("div", { class: "equation" }, this.select, this.parts, this.residual);
    this.words = words;
  }

  /** @param {Equation[]} equations */
  load(equations) {
    this.#equations = equations;
    const equation = equations.find(({ name }) => name === this.chosen) ?? equations[0];
    const parts = equation?.parts ?? [];
    this.#terms = parts.flatMap((part) =>
      typeof part === "string"
        ? []
        : {
            value: part.value,
            scale: largest(part.value),
            whole: !equation.unit && part.value.data.every(Number.isInteger),
          },
    );
    const floor = 1e-7 * Math.max(...this.#terms.map(({ scale }) => scale));
    for (const term of this.#terms) if (term.scale < floor) term.scale = 0;

    const outline = parts.map((part) => (typeof part === "string" ? part : [part.symbol, part.value.shape.slice(1)]));
    if (!this.#changed([equations.map(({ label }) => label), equation?.name, equation?.unit, outline])) return;
    this.select.hidden = equations.length < 2;
    this.select.replaceChildren(...equations.map(({ name, label }) => el("option", { value: name }, label)));
    this.select.value = equation?.name;
    this.#cells = [];
    const elements = parts.map((part) => {
      if (typeof part === "string") return el("div", { class: "operator" }, rich(part));
      const [rows = 1, columns = 1] = part.value.shape.slice(1);
      const cells = Array.from({ length: rows * columns }, () => el("span"));
      this.#cells.push(cells);
      const grid = el("div", { class: cells.length > 1 ? "entries bracketed" : "entries" }, ...cells);
      grid.style.gridTemplateColumns = `repeat(${columns}, auto)`;
      const term = el("div", { class: "term" }, rich(part.symbol), grid);
      term.style.setProperty("--hue", cssColour(part.colour));
      return term;
    });
    this.parts.replaceChildren(...elements, el("div", { class: "unit" }, equation?.unit ?? ""));
  }

  /** @param {number | null} residual */
  balance(residual) {
    const shown = residual === 0 ? "0" : residual?.toExponential(0).replace("-", "−");
    setText(this.residual, shown ? `${this.words.residual}\n${shown}` : "");
  }

  /** @param {Moment} moment */
  print(moment) {
    this.#terms.forEach(({ value, scale, whole }, i) =>
      sample(value, 0, moment).forEach((x, k) => setText(this.#cells[i][k], figure(x, scale, whole ? 1 : 4))),
    );
  }
}

export class Readouts {
  #changed = changeDetector();
  /** @type {(Readout & {scale: number})[]} */
  #readouts = [];
  /** @type {HTMLElement[]} */
  #cells = [];
  element = el("div", { class: "readouts" });

  /** @param {Readout[]} readouts */
  load(readouts) {
    this.#readouts = readouts.map((readout) => ({ ...readout, scale: largest(readout.value) }));
    if (!this.#changed(readouts.map(({ label }) => label))) return;
    this.#cells = readouts.map(() => el("b"));
    this.element.replaceChildren(...readouts.map(({ label }, i) => el("div", {}, rich(label), this.#cells[i])));
  }

  /** @param {Moment} moment */
  print(moment) {
    this.#readouts.forEach(({ value, scale, digits, unit }, i) => {
      const [x] = sample(value, 0, moment);
      const number = value.shape.length || unit ? figure(x, scale, digits) : exact(x, digits);
      setText(this.#cells[i], number + (unit === "°" || !unit ? unit : ` ${unit}`));
    });
  }
}
