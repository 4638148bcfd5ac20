// Numbers at the cursor: the equation and the readouts.
/** @import {Equation, Moment, Numbers, Readout, Term, Words} from "../types.js" */
import { alike, areZero, exact, figure, noiseIn, typicalSizes } from "./digits.js";
import { renewMenu, titleMenu } from "../controls/menu.js";
import { button, changeDetector, cssColour, el, rich, setText } from "../dom.js";
import { Symbols } from "./symbols.js";
import { sample } from "../runtime/samples.js";

const SMALLEST_TYPE = 0.8; // of the usual size. An equation that needs less than this wraps.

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
  #residual = "";
  #fitted = false;
  #width = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
  chosen = "";
  symbols = new Symbols();

  /** @param {Words} words @param {() => void} switched @param {(names: string[]) => void} light */
  constructor(words, switched, light) {
    this.light = light;
    this.meaning = el("div", { class: "meaning", role: "status", hidden: true });
    this.switched = switched;
    this.title = el("div", { class: "equation-title" });
    this.parts = el("div", { class: "parts", role: "group", "aria-label": words.equation });
    this.residual = el("div", { class: "residual" });
    this.residual.onpointerenter = this.residual.onfocus = () =>
      this.#explain(this.#residual, ". ", words.residual_hint);
    this.residual.onpointerleave = this.residual.onblur = () => (this.meaning.hidden = true);
    this.head = el("div", { class: "equation-head" }, this.title, this.residual);
    this.element = el("div", { class: "equation" }, this.head, this.symbols.element, this.parts, this.meaning);
    // The terms explain themselves to the keyboard too, once it has come this far.
    this.element.addEventListener("focusin", () => this.#admitKeyboard());
    this.words = words;
    this.#width.observe(this.element);
  }

  #admitKeyboard() {
    for (const part of this.element.querySelectorAll("[data-term], .residual")) part.setAttribute("tabindex", "0");
  }

  /** Make the type smaller, and then wrap, until the whole equation is in sight. */
  #fit() {
    const { parts } = this;
    parts.style.fontSize = "";
    parts.classList.remove("wrapped");
    const share = parts.clientWidth / parts.scrollWidth;
    if (share < 1) parts.style.fontSize = `${Math.max(share * 0.97, SMALLEST_TYPE)}em`;
    parts.classList.toggle("wrapped", parts.scrollWidth > parts.clientWidth);
    // One matrix can be wider than a phone, and then it scrolls.
    if (parts.scrollWidth > parts.clientWidth) parts.tabIndex = 0;
    else parts.removeAttribute("tabindex");
    this.#fitted = true;
  }

  /** @param {Equation[]} equations @param {Equation | undefined} current */
  #entitle(equations, current) {
    const choose = (/** @type {string} */ name) => {
      this.chosen = name;
      this.load(this.#equations);
      this.switched();
    };
    renewMenu(
      this.title,
      ...(current ? [titleMenu(equations, { ...current, unit: "" }, this.words.equation, choose)] : []),
    );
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
    this.parts.hidden = !equation;
    this.#entitle(equations, equation);
    this.#fitted = false;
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
      term.dataset.term = part.name;
      term.onpointerenter = term.onfocus = () => this.#point(part);
      term.onpointerleave = term.onblur = () => this.#point(null);
      return term;
    });
    this.parts.replaceChildren(...elements, el("div", { class: "unit" }, equation?.unit ?? ""));
    if (this.element.contains(document.activeElement)) this.#admitKeyboard();
  }

  /** @param {string} what @param {string} separator @param {string} meaning */
  #explain(what, separator, meaning) {
    this.meaning.hidden = false;
    this.meaning.replaceChildren(el("b", {}, rich(what)), separator, rich(meaning));
  }

  /** @param {Term | null} term */
  #point(term) {
    if (term) this.#explain(term.symbol, " ", term.label);
    else this.meaning.hidden = true;
    this.light(term ? [term.name, ...term.lights] : []);
  }

  /** @param {number | null} residual */
  balance(residual) {
    const shown = residual === 0 ? "0" : residual?.toExponential(0).replace("-", "−");
    this.#residual = `${this.words.residual} ${shown}`;
    const verdict = Number(residual) < 1e-6 ? this.words.balanced : `${this.words.unbalanced}: ${this.#residual}`;
    setText(this.residual, shown ? verdict : "");
  }

  /** @param {Moment} moment */
  print(moment) {
    const noise = this.#noise;
    this.#terms.forEach(({ value, typical, whole }, i) =>
      sample(value, 0, moment).forEach((x, k) =>
        setText(this.#cells[i][k], whole ? exact(x, 4, noise) : figure(x, { typical: typical[k], noise })),
      ),
    );
    if (!this.#fitted) this.#fit();
  }

  destroy() {
    this.#width.disconnect();
  }
}

export class Readouts {
  #changed = changeDetector();
  /** @type {(Readout & {typical: number, noise: number})[]} */
  #readouts = [];
  /** @type {HTMLElement[]} */
  #cells = [];
  #list = el("div", { class: "readouts" });

  /**
   * Numbers that change ten times a second would flood a screen reader, so it hears them when it asks.
   * @param {Words} words @param {() => string[]} others What else is to be read out.
   */
  constructor(words, others) {
    const spoken = el("div", { class: "spoken", role: "status" });
    const speak = () => {
      const own = this.#readouts.map(({ label }, i) => `${label} ${this.#cells[i].textContent}`);
      spoken.replaceChildren(...[...own, ...others()].map((line) => el("p", {}, line)));
    };
    const ask = button(words.read_out, speak, { class: "read-out" });
    this.element = el(
      "div",
      { class: "instruments", role: "group", "aria-label": words.readouts },
      this.#list,
      ask,
      spoken,
    );
  }

  /** @param {Readout[]} readouts */
  load(readouts) {
    const sizes = readouts.map(({ value }) => typicalSizes(value, 0)[0]);
    this.#readouts = readouts.map((readout, i) => {
      const { unit, digits, value } = readout;
      const siblings = sizes.filter((_, k) => unit && readouts[k].unit === unit && readouts[k].digits === digits);
      return { ...readout, typical: alike([sizes[i], ...siblings])[0], noise: noiseIn([value]) };
    });
    if (!this.#changed(readouts.map(({ label }) => label))) return;
    this.#cells = readouts.map(({ name }) => el("b", { "data-readout": name }));
    this.#list.replaceChildren(...readouts.map(({ label }, i) => el("div", {}, rich(label), this.#cells[i])));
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
