// What a step asks for, and whether an answer is right.
/** @import {Run, Step} from "../types.js" */
import { figure, noiseIn } from "../drawing/digits.js";
import { momentAt, nearest, sample } from "../runtime/samples.js";

/** A teacher's note asks nothing. @param {Step} step */
export function isNote({ choices, number }) {
  return !choices.length && !number;
}

/**
 * What a readout shows at the question's moment, and the test of an answer. Null if the run has no such readout.
 * @param {Run} run @param {NonNullable<Step["number"]>} number
 */
export function reading(run, { readout, t, tolerance }) {
  const found = run.readouts.find(({ name }) => name === readout);
  if (!found) return null;
  const { label, value, digits, unit } = found;
  const [x] = sample(value, 0, nearest(momentAt(run.t, t ?? 0)));
  const noise = noiseIn([value]);
  const shown = figure(x, { digits, noise }) + (unit === "°" || !unit ? unit : ` ${unit}`);
  const accepts = (/** @type {number} */ answer) => Math.abs(answer - x) <= (tolerance / 100) * Math.abs(x) + noise;
  return { label, shown, accepts };
}
