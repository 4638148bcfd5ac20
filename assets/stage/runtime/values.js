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
 * The controls in which some pinned run differs from the one on show, each with its value in every pinned run.
 * @param {Answer} shown @param {(Answer | null)[]} pinned
 */
export function differences(shown, pinned) {
  const answers = [shown, ...pinned.filter((answer) => answer !== null)];
  const controls = new Map(answers.flatMap((answer) => answer.controls).map((control) => [control.name, control]));
  return [...controls.values()].flatMap(({ name, label, unit, kind }) => {
    /** @param {Answer | null} answer */
    const valueIn = (answer) => {
      const control = answer?.controls.find((each) => each.name === name);
      if (!answer || !control) return null;
      return kind === "grid"
        ? String(answer.values[name] ?? control.default)
        : inWords({ ...control, unit: "" }, answer.values);
    };
    // A control that only some runs have came with a choice, and the choice says enough.
    if (new Set(answers.map(valueIn).filter((value) => value !== null)).size < 2) return [];
    const worded = (/** @type {string | null} */ value) => {
      if (value === null) return "–";
      return kind === "grid" ? (value === valueIn(shown) ? "=" : "≠") : value.replace(/^-/, "−");
    };
    return { label, unit: kind === "slider" ? unit : "", texts: pinned.map(valueIn).map(worded) };
  });
}

/**
 * Phrases for under a picture: every value of the run, then for each pinned run those in which it differs.
 * @param {Answer} shown @param {(Answer | null)[]} pinned @param {Words} words
 */
export function captions(shown, pinned, words) {
  const phrases = (/** @type {Answer} */ { controls, values }) =>
    controls.filter(({ kind }) => kind !== "grid").map((control) => `${control.label} = ${inWords(control, values)}`);
  const own = phrases(shown);
  const others = pinned.flatMap((answer, i) => {
    const [first, ...rest] = answer ? phrases(answer).filter((phrase) => !own.includes(phrase)) : [];
    return first ? [[`${words.pinned} ${i + 1}: ${first}`, ...rest]] : [];
  });
  return [own, ...others];
}
