// Numbers at the cursor: the equation and the readouts.
/** @import {Equation, Moment, Numbers, Readout, Term, Words} from "../types.js" */
import { areZero, exact, figure, noiseIn, typicalSizes } from "./digits.js";
import { changeDetector, cssColour, el, rich, setText } from "../dom.js";
import { sample } from "../runtime/samples.js";

/** A term that is added, and is zero throughout, folds away with its plus sign. @param {Equation["parts"]} parts */
function withoutZeros(parts) {
  const terms = parts.filter((part) => typeof part !== "string");
  const zero = areZero(terms.map(({ value }) => value));
  const folds = (/** @type {number} */ i) => {
    const term = /** @type {Term} */ (parts[i]);
    return (
      parts[i - 1] === "+" &&
      term.folds &&
      zero[terms.indexOf(term)] &&
      ["+", "=", undefined].some((after) => after === parts[i + 1])
    );
  };
  return parts.filter((_, i) => !folds(i) && !folds(i + 1));
}

export class EquationBar {
  #changed = changeDetector();
  /** @type {Equation[]} */
  #equations = [];
  /** @type {{value: Numbers, typical: number[], whole: boolean}[]} */
  #terms = [];
  #noise = 0;
  /** @type {HTMLElement[][]} */
  #cells = [];
  chosen = "";

  /** @param {Words} words @param {() => void} switched @param {(names: string[]) => void} light */
  constructor(words, switched, light) {
    this.light = light;
    this.meaning = el("div", { class: "meaning", role: "status", hidden: true });
    this.select = el("select", { hidden: true, "aria-label": words.equation });
    this.select.onchange = () => {
      this.chosen = this.select.value;
      this.load(this.#equations);
      switched();
    };
    this.parts = el("div", { class: "parts", tabIndex: 0, role: "group", "aria-label": words.equation });
    this.residual = el("div", { class: "residual", title: words.residual_hint });
    this.element = el("div", { class: "equation" }, this.select, this.parts, this.residual, this.meaning);
    this.words = words;
  }

  /** @param {Equation[]} equations */
  load(equations) {
    this.#equations = equations;
    const equation = equations.find(({ name }) => name === this.chosen) ?? equations[0];
    const parts = withoutZeros(equation?.parts ?? []);
    this.#terms = parts.flatMap((part) =>
      typeof part === "string"
        ? []
        : {
            value: part.value,
            typical: typicalSizes(part.value, 0),
            whole: !equation.unit && part.value.data.every(Number.isInteger),
          },
    );
    this.#noise = noiseIn(this.#terms.map(({ value }) => value));

    const outline = parts.map((part) => (typeof part === "string" ? part : [part.symbol, part.value.shape.slice(1)]));
    if (!this.#changed([equations.map(({ label }) => label), equation?.name, equation?.unit, outline])) return;
    this.element.hidden = !equation;
    this.select.hidden = equations.length < 2;
    this.select.replaceChildren(...equations.map(({ name, label }) => el("option", { value: name }, label)));
    this.select.value = equation?.name;
    this.#cells = [];
    if (!this.meaning.hidden) this.#point(null);
    const elements = parts.map((part) => {
      if (typeof part === "string") return el("div", { class: "operator" }, rich(part));
      const [rows = 1, columns = 1] = part.value.shape.slice(1);
      const cells = Array.from({ length: rows * columns }, () => el("span"));
      this.#cells.push(cells);
      const grid = el("div", { class: cells.length > 1 ? "entries bracketed" : "entries" }, ...cells);
      grid.style.gridTemplateColumns = `repeat(${columns}, auto)`;
      const term = el("div", { class: "term" }, rich(part.symbol), grid);
      term.style.setProperty("--hue", cssColour(part.colour));
      if (!part.name) return term;
      term.tabIndex = 0;
      term.dataset.term = part.name;
      term.onpointerenter = term.onfocus = () => this.#point(part);
      term.onpointerleave = term.onblur = () => this.#point(null);
      return term;
    });
    this.parts.replaceChildren(...elements, el("div", { class: "unit" }, equation?.unit ?? ""));
  }

  /** @param {Term | null} term */
  #point(term) {
    this.meaning.hidden = !term;
    if (term) this.meaning.replaceChildren(el("b", {}, rich(term.symbol)), " ", rich(term.label));
    this.light(term ? [term.name, ...term.lights] : []);
  }

  /** @param {number | null} residual */
  balance(residual) {
    const shown = residual === 0 ? "0" : residual?.toExponential(0).replace("-", "−");
    const verdict = Number(residual) < 1e-6 ? this.words.balanced : this.words.unbalanced;
    setText(this.residual, shown ? `${verdict}\n${this.words.residual} ${shown}` : "");
  }

  /** @param {Moment} moment */
  print(moment) {
    const noise = this.#noise;
    this.#terms.forEach(({ value, typical, whole }, i) =>
      sample(value, 0, moment).forEach((x, k) =>
        setText(this.#cells[i][k], whole ? exact(x, 4, noise) : figure(x, { typical: typical[k], noise })),
      ),
    );
  }
}

export class Readouts {
  #changed = changeDetector();
  /** @type {(Readout & {typical: number, noise: number})[]} */
  #readouts = [];
  /** @type {HTMLElement[]} */
  #cells = [];
  element = el("div", { class: "readouts" });

  /** @param {Readout[]} readouts */
  load(readouts) {
    this.#readouts = readouts.map((readout) => ({
      ...readout,
      typical: typicalSizes(readout.value, 0)[0],
      noise: noiseIn([readout.value]),
    }));
    if (!this.#changed(readouts.map(({ label }) => label))) return;
    this.#cells = readouts.map(({ name }) => el("b", { "data-readout": name }));
    this.element.replaceChildren(...readouts.map(({ label }, i) => el("div", {}, rich(label), this.#cells[i])));
  }

  /** @param {Moment} moment */
  print(moment) {
    this.#readouts.forEach(({ value, typical, noise, digits, unit }, i) => {
      const [x] = sample(value, 0, moment);
      const number = value.shape.length || unit ? figure(x, { digits, typical, noise }) : exact(x, digits, noise);
      this.#cells[i].dataset.value = String(Number(x.toPrecision(7)));
      setText(this.#cells[i], number + (unit === "°" || !unit ? unit : ` ${unit}`));
    });
  }
}
