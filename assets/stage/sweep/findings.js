// A study in words and rows: why it has gaps, its ranking, and its CSV.
/** @import {Control, Words} from "../types.js" */
/** @import {Point} from "./measures.js" */
/** @import {Study} from "./study.js" */
import { asText } from "../sharing/table-file.js";
import { phrase } from "../runtime/phrases.js";
import { NUDGES, sensitivity } from "./laws.js";
import { valueOf } from "./study.js";

/** @param {number} value @param {string} unit @param {number} [digits] */
export function amount(value, unit, digits = 6) {
  return `${phrase(`{{value:.${digits}g}}`, { value })} ${unit}`.trim().replace(" °", "°");
}

/** Stretches of neighbours, as "0 … 0.4 m, 3 m". @param {number[]} columns In order. @param {import("./study.js").Axis} axis */
function stretches(columns, { values, control }) {
  const firsts = columns.filter((column, i) => columns[i - 1] !== column - 1);
  const lasts = columns.filter((column, i) => columns[i + 1] !== column + 1);
  const written = firsts.map((first, i) => {
    const last = amount(values[lasts[i]], control.unit);
    return first === lasts[i] ? last : `${amount(values[first], "")} … ${last}`;
  });
  return written.length > 3 ? "" : written.join(", ");
}

/**
 * One line for each reason, the commonest first. Reasons that differ only in their numbers are one.
 * @param {Study} study @param {Words} words @returns {{isGap: boolean, text: string}[]}
 */
export function remarks({ points, axes, view, done }, words) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  points.forEach((point, index) => {
    if (!point?.why) return;
    const kind = point.why.replace(/[\d.−+e]*\d/g, "");
    if (!groups.get(kind)?.push(index)) groups.set(kind, [index]);
  });
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .map((indices) => {
      const { value, why } = /** @type {Point} */ (points[indices[0]]);
      const isGap = Number.isNaN(value);
      const some = phrase(words.some_runs, { count: indices.length, total: done });
      const where = (view === "curve" && stretches(indices, axes[0])) || some;
      const alike = indices.every((index) => points[index]?.why === why);
      const reason = alike ? why : phrase(words.for_example, { why });
      return { isGap, text: phrase(isGap ? words.gap : words.doubt, { where, why: reason }) };
    });
}

/**
 * The sliders by how much they matter. One that has no figure comes last, with the reason.
 * @param {Study} study @param {Words} words @returns {{control: Control, value: number, why: string}[]}
 */
export function ranking(study, words) {
  const { points, nudged } = study;
  const [base] = points;
  if (!base?.value) return [];
  const rows = nudged.flatMap(({ control, first }) => {
    if (first === undefined) {
      const why = control.whole ? words.counts : valueOf(study, control) ? words.at_limit : words.at_zero;
      return [{ control, value: NaN, why }];
    }
    const near = NUDGES.flatMap((_, i) => points[first + i] ?? []);
    if (near.length < NUDGES.length) return [];
    const lacking = near.find(({ value }) => Number.isNaN(value));
    if (lacking) return [{ control, value: NaN, why: lacking.why ?? "" }];
    const value = sensitivity(
      base.value,
      near.map((point) => point.value),
    );
    return [{ control, value, why: Number.isNaN(value) ? words.chaotic : "" }];
  });
  const weight = (/** @type {{value: number, why: string}} */ { value, why }) =>
    why ? (why === words.chaotic ? -1 : -2) : Math.round(100 * Math.abs(value));
  return rows.sort((a, b) => weight(b) - weight(a));
}

/** @param {string | number} cell */
function written(cell) {
  if (typeof cell === "string") return asText(cell);
  return Number.isNaN(cell) ? "" : String(Number(cell.toPrecision(7)));
}

/** @param {Study} study @param {string} unit The measure's. @returns {(string | number)[][]} */
function gridRows(study, unit) {
  const heading = (/** @type {string} */ name, /** @type {string} */ own) => `${name} (${own || "1"})`;
  const known = study.points.flatMap((point, index) => (point ? [{ ...point, index }] : []));
  const forms = [...new Set(known.flatMap((point) => point.forms ?? []).map(({ name }) => name))];
  return [
    [
      ...study.axes.map(({ control }) => heading(control.name, control.unit)),
      ...[study.measure, ...forms].map((name) => heading(name, unit)),
      "note",
    ],
    ...known.map((point) => [
      ...study.axes.map(({ control }) => Number(study.changesAt(point.index)[control.name])),
      point.value,
      ...forms.map((name) => point.forms?.find((form) => form.name === name)?.value ?? NaN),
      point.why ?? "",
    ]),
  ];
}

/** The headings are the same in any language. A gap is a blank, with its reason beside it. @param {Study} study @param {string} unit @param {Words} words */
export function asCsv(study, unit, words) {
  const ranks = () => [
    ["slider", "value", "unit", `${study.measure} (% per %)`, "note"],
    ...ranking(study, words).map(({ control, value, why }) => [
      control.name,
      valueOf(study, control),
      control.unit,
      value,
      why,
    ]),
  ];
  const rows = study.view === "ranking" ? ranks() : gridRows(study, unit);
  return `\uFEFF${rows.map((cells) => `${cells.map(written)}\r\n`).join("")}`;
}
