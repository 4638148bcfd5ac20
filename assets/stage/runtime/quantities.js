// Every quantity of a run that has one number for each sample.
/** @import {Numbers, Run} from "../types.js" */

/**
 * @typedef {object} Quantity
 * @property {string} key "plot.curve", "state.name" or "readout.name". Links hold it, and it is the same in any language.
 * @property {string} label
 * @property {string} group The title of its plot, if it has one.
 * @property {string} unit
 * @property {Numbers} values
 * @property {number} wrap The period of a wrapped angle, or 0.
 * @property {string} [colour]
 * @property {boolean} log Whether its plot is logarithmic.
 */

/** @type {Record<string, string>} */
const SYMBOLS = { theta: "θ", omega: "ω", qd: "q̇", qdd: "q̈", tau: "τ" };

/** From a column's heading, such as "omega1 (rad/s)". @param {string} heading @param {Numbers} values @returns {Quantity} */
function ofColumn(heading, values) {
  const [, name, unit = ""] = /** @type {string[]} */ (heading.match(/^(.*?)(?: \(([^()]*)\))?$/));
  const [, stem = name, number = ""] = name.match(/^([a-z]+)(\d+)$/) ?? [];
  const label = (SYMBOLS[stem] ?? stem) + number.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);
  const shownUnit = { deg: "°", 1: "" }[unit] ?? unit;
  return { key: `state.${name}`, label, group: "", unit: shownUnit, values, wrap: 0, log: false };
}

/** @param {Run} run @returns {Quantity[]} */
export function everyQuantityOf({ t, panels, readouts, columns = {} }) {
  const curves = panels.flat().flatMap((plot) => {
    if (plot.kind !== "plot" || plot.x_label) return [];
    const common = { group: plot.label, unit: plot.unit, log: plot.log_y };
    return plot.curves
      .filter(({ x, cursor }) => cursor && !x)
      .map(({ name, label, y, wrap, colour }) => ({
        ...common,
        key: `${plot.name}.${name}`,
        label,
        values: y,
        wrap,
        colour,
      }));
  });
  const state = Object.entries(columns)
    .filter(([heading, { shape }]) => !heading.includes(".") && shape[0] === t.data.length)
    .map(([heading, values]) => ofColumn(heading, values));
  const plain = { group: "", wrap: 0, log: false };
  const read = readouts
    .filter(({ value }) => value.shape[0] === t.data.length)
    .map(({ name, label, unit, value }) => ({ ...plain, key: `readout.${name}`, label, unit, values: value }));
  return [...curves, ...read, ...state];
}

/** The same, without the readouts and columns that repeat a curve under the same words. @param {Run} run */
export function quantitiesOf(run) {
  const all = everyQuantityOf(run);
  return all.filter(
    (one, i) => one.group || all.findIndex(({ label, unit }) => label === one.label && unit === one.unit) === i,
  );
}
