// A study as Plotly's traces. The first is always the sweep itself.
/** @import {Range, Theme, Trace, Words} from "../types.js" */
/** @import {Axis, Study} from "./study.js" */
import { phrase } from "../runtime/phrases.js";
import { amount } from "./findings.js";
import { nearestKnown } from "./grid.js";
import { powerLaw } from "./laws.js";

/**
 * @typedef {{x: number, value: number}} Spot
 * @typedef {{style: Trace, points: {x: (number | null)[], y: (number | null)[]}, scales?: boolean}} Layer One that `scales`
 *   must fit into the plot. One whose style has a name is in the legend.
 */

// Hues of pages/kit/palette.py.
const MAIN = "#0C6AED";
const FORMS = ["#A37FF1", "#8A9198"];
const FIT = "#CD8400";
const FAMILY = ["#9258AA", "#029ED9", "#078758", "#CD8400", "#CE3820"];
export const GAP = "rgba(128,134,144,0.2)";
const FEW = 30; // points, up to which each is marked
const POOR_FIT = 0.05;

/** A line that is never drawn across a gap. @param {Spot[]} spots @param {boolean} log */
function line(spots, log) {
  const drawn = spots.map(({ value }) => (log ? value > 0 : !Number.isNaN(value)));
  return {
    x: spots.map(({ x }, i) => (drawn[i] ? x : null)),
    y: spots.map(({ value }, i) => (drawn[i] ? value : null)),
  };
}

/** The edges between the values of an axis, with half a step beyond each end. @param {Pick<Axis, "values" | "log">} axis */
export function edgesOf({ values, log }) {
  const at = log ? values.map(Math.log10) : values;
  const last = at.length - 1;
  const middles = at.slice(1).map((value, i) => (value + at[i]) / 2);
  const edges = last
    ? [2 * at[0] - middles[0], ...middles, 2 * at[last] - middles[last - 1]]
    : [at[0] - 0.5, at[0] + 0.5];
  return log ? edges.map((edge) => 10 ** edge) : edges;
}

/** Grey bands over the gaps of a curve. @param {Study} study @param {Range} heights @returns {Layer} */
export function gapBands(study, [low, high]) {
  const spots = study.curve();
  const edges = edgesOf({ values: spots.map(({ x }) => x), log: study.axes[0].log });
  const isGap = (/** @type {number} */ i) => i in spots && Number.isNaN(spots[i].value);
  const lefts = spots.flatMap((_, i) => (isGap(i) && !isGap(i - 1) ? [edges[i]] : []));
  const rights = spots.flatMap((_, i) => (isGap(i) && !isGap(i + 1) ? [edges[i + 1]] : []));
  return {
    style: { mode: "lines", fill: "toself", fillcolor: FORMS[1], opacity: 0.2, line: { width: 0 }, meta: lefts.length },
    points: {
      x: lefts.flatMap((left, i) => [left, rights[i], rights[i], left, null]),
      y: lefts.flatMap(() => [low, low, high, high, null]),
    },
  };
}

/** The power law through the present curve, and what to say of it. @param {Study} study @param {string} measure Its label. @param {Words} words */
export function fitOf(study, measure, words) {
  const spots = study.curve();
  const law = powerLaw(
    spots.map(({ x }) => x),
    spots.map(({ value }) => value),
  );
  if (!law) return { name: "", spots: [], remark: words.no_fit };
  const { factor, exponent, worst } = law;
  const slider = study.axes[0].control.label;
  return {
    name: phrase(worst > POOR_FIT ? words.poor_fit : words.power_law, { measure, slider, exponent, worst }),
    spots: spots.filter(({ x }) => x > 0).map(({ x }) => ({ x, value: factor * x ** exponent })),
    remark: "",
  };
}

/**
 * @param {Study} study @param {{name: string, spots: Spot[]} | null} fit @param {boolean} log Of the measure.
 * @param {Theme} theme @param {Words} words @returns {Layer[]}
 */
export function curveLayers(study, fit, log, { zoom, ink, paper }, words) {
  const second = study.axes.at(1);
  const stroke = (/** @type {string} */ color, /** @type {number} */ width, dash = "solid") => ({
    mode: "lines",
    line: { color, width: width * zoom, dash, simplify: false },
  });
  const curves = (second?.values ?? [NaN]).flatMap((value, row) => {
    const spots = study.curve(row);
    const rank = second?.values.filter((other, i) => i && other < value).length ?? 0;
    const color = row ? FAMILY[rank] : second ? ink : MAIN;
    const name = second ? amount(value, second.control.unit) : words.simulated;
    const points = line(spots, log);
    const alone = (/** @type {number} */ i) => (points.x[i - 1] ?? points.x[i + 1] ?? null) === null;
    const marked = spots.filter(({ why }, i) => !why && (study.axes[0].values.length <= FEW || alone(i)));
    const doubted = spots.filter(({ why }) => why);
    const marks = (/** @type {Spot[]} */ some, /** @type {string} */ fill) => ({
      style: { mode: "markers", marker: { color: fill, size: 6 * zoom, line: { color, width: 1.2 } } },
      points: line(some, log),
    });
    return [
      { style: { ...stroke(color, row ? 1.8 : 3), name }, points, scales: true },
      marks(marked, color),
      marks(doubted, paper),
    ];
  });
  const spots = second ? [] : study.curve();
  const listed = spots.map(({ forms = [] }) => forms).sort((a, b) => b.length - a.length); // in the lesson's order
  const named = new Map(listed.flatMap((forms) => forms.map(({ name, label }) => [name, label])));
  const forms = [...named].map(([name, label], i) => {
    const own = spots.map(({ x, forms }) => ({ x, value: forms?.find((form) => form.name === name)?.value ?? NaN }));
    return {
      style: { ...stroke(FORMS[i % FORMS.length], 2, "dash"), name: label },
      points: line(own, log),
      scales: true,
    };
  });
  const fitted = fit?.name
    ? [{ style: { ...stroke(FIT, 2.5, "dot"), name: fit.name }, points: line(fit.spots, log) }]
    : [];
  return [...curves, ...forms, ...fitted];
}

/** A measure that takes both signs is pale where it is zero. @param {Range} range @param {boolean} log */
export function coloursFor([low, high], log) {
  const zero = low / (low - high);
  if (log || !(zero > 0.15 && zero < 0.85)) return "Viridis";
  return [
    [0, MAIN],
    [zero, "#FFFDF0"],
    [1, FAMILY[4]],
  ];
}

/** A cell that is still to come has the colour of a coarser one, and a gap has none. @param {Study} study @param {boolean} log Then z is in decades. */
export function mapPoints({ axes: [across, up], points }, log) {
  const columns = across.values.length;
  const cell = (/** @type {number} */ index) => {
    const known = nearestKnown(points, columns, index)?.value ?? NaN;
    const value = log ? Math.log10(known) : known;
    return Number.isFinite(value) ? value : null;
  };
  const z = up.values.map((_, row) => across.values.map((_, column) => cell(row * columns + column)));
  return { x: across.values, y: up.values, z };
}
