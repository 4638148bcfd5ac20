// Questions about a set of values: is it this preset's, and how is it put into words?
/** @import {Answer, Control, Values, Words} from "../types.js" */

/** Whether an answer is for these values, which need not have been validated. @param {Answer} answer @param {Values} values */
export function isFor(answer, values = {}) {
  const { defaults } = answer;
  const plain = (/** @type {unknown} */ value) => String(typeof value === "boolean" ? Number(value) : value);
  return Object.keys(defaults).every(
    (name) => plain(answer.values[name] ?? defaults[name]) === plain(values[name] ?? defaults[name]),
  );
}

/** @param {Control} control @param {Values} values */
export function inWords({ name, unit, options, kind, default: initial }, values) {
  const value = values[name] ?? initial;
  if (kind === "slider") return `${Number(Number(value).toPrecision(6))} ${unit}`.trim().replace(" °", "°");
  return options?.find(([key]) => key === value)?.[1] ?? (value ? "✓" : "–");
}

/**
 * Phrases for under a picture: every value of the run, then those in which the pinned run differs.
 * @param {Answer} shown @param {Answer | null} pinned @param {Words} words
 */
export function captions(shown, pinned, words) {
  const phrases = (/** @type {Answer} */ { controls, values }) =>
    controls.filter(({ kind }) => kind !== "grid").map((control) => `${control.label} = ${inWords(control, values)}`);
  const own = phrases(shown);
  const [first, ...others] = pinned ? phrases(pinned).filter((phrase) => !own.includes(phrase)) : [];
  return first ? [own, [`${words.pinned}: ${first}`, ...others]] : [own];
}
