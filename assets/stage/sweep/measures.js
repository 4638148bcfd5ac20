// What can be measured in a run. A measure's key is a readout's name, or a statistic and a quantity: "peak.angle.theta".
/** @import {Readout, Run, Words} from "../types.js" */
import { phrase } from "../runtime/phrases.js";
import { everyQuantityOf } from "../runtime/quantities.js";
import { STATISTICS } from "./statistics.js";

/**
 * @typedef {{label: string, unit: string}} Named
 * @typedef {object} Point What one run gave.
 * @property {number} value NaN in a gap.
 * @property {string} [why] The reason for a gap, or for doubting a value.
 * @property {Named} [measure]
 * @property {{name: string, label: string, value: number}[]} [forms] What the lesson's closed forms say.
 */

/** @param {string} key @returns {{statistic: string, name: string}} A readout has no statistic. */
export function readMeasure(key) {
  const [first, ...rest] = key.split(".");
  const ofCurve = rest.length && Object.hasOwn(STATISTICS, first);
  return ofCurve ? { statistic: first, name: rest.join(".") } : { statistic: "", name: key };
}

/** The readouts that have one number for the whole run. @param {Run} run @returns {Readout[]} */
export function wholeReadouts({ readouts }) {
  return readouts.filter(({ value }) => value.data.length === 1);
}

/** A curve's own label may be only "Gravity", so its plot's goes with it. @param {{label: string, group: string}} quantity */
export function fullLabel({ label, group }) {
  return group && group !== label ? `${group} · ${label}` : label;
}

/** @param {string} why @returns {Point} */
export function gap(why) {
  return { value: NaN, why };
}

/** @param {Run} run @param {string} key @param {Words} words @returns {Point | null} */
function valueIn(run, key, words) {
  const { statistic, name } = readMeasure(key);
  if (!statistic) {
    const readout = run.readouts.find((each) => each.name === name);
    if (!readout) return null;
    const { label, unit, value } = readout;
    const whole = value.data.length === 1;
    const measure = { label: whole ? label : phrase(words.final_of, { name: label }), unit };
    return { value: value.data[value.data.length - 1], measure };
  }
  const quantity = everyQuantityOf(run).find((each) => each.key === name);
  if (!quantity) return null;
  const measure = { label: phrase(words[`${statistic}_of`], { name: fullLabel(quantity) }), unit: quantity.unit };
  const [y, t] = [quantity.values.data, run.t.data];
  if (y.length < t.length) return { ...gap(phrase(words.ends_early, { t: t[y.length - 1] })), measure };
  const { value, short } = STATISTICS[statistic](y, t);
  return { value, measure, ...(short && { why: words[`short_for_${statistic}`] ?? words.short_for_extreme }) };
}

/**
 * @param {Run} run @param {string} key @param {Words} words
 * @param {() => string[]} notes The run's. They are worked out only if they must explain a gap.
 * @returns {Point}
 */
export function measured(run, key, words, notes = () => run.notes) {
  if (run.stopped.length) return gap(run.stopped[0]);
  const lacking = () => {
    const why = words[`without_${key}`] ?? words.no_value;
    return gap(why.includes("{{note}}") ? phrase(why, { note: notes()[0] ?? words.no_value }) : why);
  };
  const point = valueIn(run, key, words) ?? lacking();
  const forms = run.closed_forms
    .filter(({ measure }) => measure === key)
    .map(({ name, label, value }) => ({ name, label, value: value.data[0] }));
  return forms.length ? { ...point, forms } : point;
}
