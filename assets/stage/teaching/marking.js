// What a step asks for, and whether an answer is right.
/** @import {Run, Step} from "../types.js" */
import { figure, noiseIn } from "../drawing/digits.js";
import { momentAt, nearest, sample } from "../runtime/samples.js";

/** A teacher's note asks nothing. @param {Step} step */
export function isNote({ choices, number }) {
  return !choices.length && !number;
}

/** The number that was typed, with or without its unit, or else NaN. @param {string} typed @param {string} unit */
export function readNumber(typed, unit) {
  const tidy = (/** @type {string} */ text) => text.normalize("NFKC").trim().replaceAll("−", "-");
  const whole = tidy(typed);
  const bare = unit && whole.endsWith(tidy(unit)) ? whole.slice(0, -tidy(unit).length).trim() : whole;
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(bare)) return NaN; // 1,250 could mean either
  const text = bare.replace(/[,。]/, ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

/**
 * What a readout shows at the question's moment, and the test of an answer. Null if the run has no such readout.
 * @param {Run} run @param {NonNullable<Step["number"]>} number
 */
export function reading(run, { readout, t, tolerance }) {
  const found = run.readouts.find(({ name }) => name === readout);
  if (!found) return null;
  const { label, value, digits, unit } = found;
  const [x] = sample(value, 0, nearest(momentAt(run.t, t)));
  const noise = noiseIn([value]);
  const shown = figure(x, { digits, noise }) + (unit === "°" || !unit ? unit : ` ${unit}`);
  const accepts = (/** @type {number} */ answer) => Math.abs(answer - x) <= (tolerance / 100) * Math.abs(x) + noise;
  return { label, shown, accepts };
}
