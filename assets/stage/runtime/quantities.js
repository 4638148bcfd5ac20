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

/**
 * From a column's heading, such as "omega1 (rad/s)".
 * @param {string} heading @param {string} label @param {Numbers} values @returns {Quantity}
 */
function ofColumn(heading, label, values) {
  const [, name, unit = ""] = /** @type {string[]} */ (heading.match(/^(.*?)(?: \(([^()]*)\))?$/));
  const shownUnit = { deg: "°", 1: "" }[unit] ?? unit;
  return { key: `state.${name}`, label, group: "", unit: shownUnit, values, wrap: 0, log: false };
}

/** @param {Run} run @returns {Quantity[]} */
export function everyQuantityOf({ t, panels, readouts, columns = {}, column_labels = {} }) {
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
    .map(([heading, values]) => ofColumn(heading, column_labels[heading], values));
  const plain = { group: "", wrap: 0, log: false };
  const read = readouts
    .filter(({ value }) => value.shape[0] === t.data.length)
    .map(({ name, label, unit, value }) => ({ ...plain, key: `readout.${name}`, label, unit, values: value }));
  return [...curves, ...read, ...state];
}

/** Under the same words, or as the column "Angle θ₁" repeats the curve "θ₁". @param {Quantity} one @param {Quantity} other */
function repeats({ key, label, unit }, other) {
  const sameSymbol = key.startsWith("state.") && label.endsWith(` ${other.label}`);
  return unit === other.unit && (label === other.label || sameSymbol);
}

/** The same, without the readouts and columns that repeat a curve. @param {Run} run */
export function quantitiesOf(run) {
  const all = everyQuantityOf(run);
  return all.filter((one, i) => one.group || all.findIndex((other) => repeats(one, other)) === i);
}
