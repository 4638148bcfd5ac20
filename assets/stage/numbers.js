// Numbers at the cursor: the equation and the readouts.
/** @import {Equation, Moment, Numbers, Readout, Words} from "./types.js" */
import { exact, figure, noiseIn, typicalSizes } from "./digits.js";
import { changeDetector, cssColour, el, rich, setText } from "./dom.js";
import { sample } from "./samples.js";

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
            typical: typicalSizes(part.value, 0),
            whole: !equation.unit && part.value.data.every(Number.isInteger),
          },
    );
    this.#noise = noiseIn(this.#terms.map(({ value }) => value));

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
    this.#cells = readouts.map(() => el("b"));
    this.element.replaceChildren(...readouts.map(({ label }, i) => el("div", {}, rich(label), this.#cells[i])));
  }

  /** @param {Moment} moment */
  print(moment) {
    this.#readouts.forEach(({ value, typical, noise, digits, unit }, i) => {
      const [x] = sample(value, 0, moment);
      const number = value.shape.length || unit ? figure(x, { digits, typical, noise }) : exact(x, digits, noise);
      setText(this.#cells[i], number + (unit === "°" || !unit ? unit : ` ${unit}`));
    });
  }
}
