// The scale of an axis: which values it marks and how they read, and keeping Plotly's drawing of them true as it moves.
/** @import {Range} from "../types.js" */
import { scale } from "./mover.js";

const LONGEST = 6; // characters of a label that fit beside a plot
const SLACK = 1e-9;

/**
 * @typedef {{values: number[], texts: string[], factor: string}} Marked The labels are to be multiplied by `factor`.
 */

/** @param {number} exponent */
function powerOfTen(exponent) {
  return `10${String(exponent).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(sign)] ?? "⁻")}`;
}

/** @param {Range} range @param {number} step */
function multiples([low, high], step) {
  const first = Math.ceil(low / step - SLACK);
  return Array.from({ length: Math.floor(high / step + SLACK) - first + 1 }, (_, i) => (first + i) * step + 0);
}

/** Multiples of 1, 2 or 5 times a power of ten. @param {Range} range @param {number} most */
function roundValues(range, most) {
  const rough = (range[1] - range[0]) / most;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const steps = [10, 5, 2, 1, 0.5, 0.2, 0.1].map((k) => k * decade);
  const roomy = steps.findLast((step) => step >= rough * (1 - SLACK)) ?? steps[0];
  const step = steps.find((each) => each <= roomy && multiples(range, each).length >= 2) ?? roomy;
  const values = multiples(range, step);
  return { step, values: step === roomy ? values : [values[0], values[values.length - 1]] };
}

/** @param {Range} range @param {number} most @returns {Marked} */
function evenly(range, most) {
  const { step, values } = roundValues(range, most);
  const written = (/** @type {number} */ exponent) => {
    const decimals = Math.min(Math.max(exponent - Math.floor(Math.log10(step) + SLACK), 0), 20);
    return values.map((value) => (value ? (value / 10 ** exponent).toFixed(decimals).replace("-", "−") : "0"));
  };
  const texts = written(0);
  if (texts.every((text) => text.length <= LONGEST && Number(text.replace("−", "")) < 1e5))
    return { values, texts, factor: "" };
  const exponent = Math.floor(Math.log10(Math.max(...values.map(Math.abs))) + SLACK);
  return { values, texts: written(exponent), factor: exponent ? `×${powerOfTen(exponent)}` : "" };
}

/** @param {Range} decades @param {number} most @returns {Marked} */
function byDecades([low, high], most) {
  let step = Math.ceil((high - low) / most);
  while (step > 1 && multiples([low, high], step).length < 2) step--;
  const exponents = multiples([low, high], step);
  if (exponents.length < 2) {
    const { values, texts, factor } = evenly([10 ** low, 10 ** high], high - low > 0.5 ? Math.min(most, 3) : most);
    // Large values crowd together on such an axis, so the ends are the ones to keep.
    const keep = (/** @type {unknown} */ _, /** @type {number} */ i) =>
      high - low < 0.5 || !i || i === values.length - 1;
    return { values: values.filter(keep), texts: texts.filter(keep), factor };
  }
  const plain = exponents.every((exponent) => Math.abs(exponent) <= 3);
  const values = exponents.map((exponent) => Number(`1e${exponent}`));
  return { values, texts: plain ? values.map(String) : exponents.map(powerOfTen), factor: "" };
}

/**
 * At least two round values within a range, all written in one way.
 * @param {Range} range In decades if `log`. @param {boolean} log @param {number} most How many labels' room the axis has.
 */
export function ticksFor(range, log, most) {
  return (log ? byDecades : evenly)(range, Math.max(most, 1));
}

/** The labels and grid lines that Plotly has drawn on one axis. */
export class Ticks {
  /** @type {SVGElement[][]} */
  #nodes = [];

  /** @param {Element} plot @param {"x" | "y"} name @param {number[]} ends In pixels. */
  constructor(plot, name, ends) {
    this.plot = plot;
    this.name = name;
    this.ends = ends;
  }

  /** Plotly may finish its axes after it has returned, so their nodes are looked for only when they must move. */
  #collect() {
    if (this.#nodes[1]?.[0]?.isConnected) return this.#nodes;
    const kinds = ["tick text", "grid", "zl"];
    this.#nodes = kinds.map(
      (kind) => /** @type {SVGElement[]} */ ([...this.plot.querySelectorAll(`.${this.name}${kind}`)]),
    );
    return this.#nodes;
  }

  /** @param {import("./figure.js").Axis} axis @returns {boolean} False if there is nothing to copy, and Plotly must draw. */
  follow(axis) {
    const { range, tickvals = [], ticktext = [], showticklabels, zeroline } = axis;
    const [labels, lines, zero] = this.#collect();
    const hasZero = zeroline && range[0] < 0 && 0 < range[1];
    if (!lines.length || (showticklabels && !labels.length) || (hasZero && !zero.length)) return false;
    const toPixels = scale(axis, this.ends[0], this.ends[1]);
    /** @param {SVGElement[]} nodes @param {number[]} values */
    const place = (nodes, values) => {
      while (nodes.length && nodes.length < values.length) {
        nodes.push(/** @type {SVGElement} */ (nodes[0].cloneNode(true)));
        nodes[0].after(nodes[nodes.length - 1]);
      }
      nodes.forEach((node, i) => {
        node.style.visibility = i < values.length ? "" : "hidden";
        if (i >= values.length) return;
        const pixels = toPixels(values[i]);
        node.setAttribute("transform", this.name === "x" ? `translate(${pixels},0)` : `translate(0,${pixels})`);
      });
    };
    place(labels, tickvals);
    place(lines, tickvals);
    place(zero, hasZero ? [0] : []);
    labels.forEach((node, i) => node.textContent === (ticktext[i] ?? "") || (node.textContent = ticktext[i] ?? ""));
    return true;
  }

  /** Before Plotly draws again: it must not reuse what has been rewritten. */
  release() {
    const [labels = [], ...lines] = this.#nodes;
    for (const node of labels) node.parentElement?.remove();
    for (const node of lines.flat()) node.remove();
  }
}
