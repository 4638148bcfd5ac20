// One number from a whole curve. Each says when the run was too short for it.
/** @import {Floats} from "../types.js" */

/** @typedef {{value: number, short?: boolean}} Found The value is NaN if the run was too short to give any. */

const SETTLED = 0.02; // of the swing, by which the last two quarters of a run may differ
const DIED_AWAY = 1e-3; // of the curve's whole range
const STILL_CHANGING = 0.005; // of that range, over the last twentieth of the run
const NOISE = 1e-6; // of a curve's size: its samples have seven digits

/**
 * The greatest of `sign` times y. A smooth top lies between two samples, and a parabola finds it. A corner, as where a
 * motor saturates, is taken as it is.
 * @param {Floats} y @param {number} sign
 */
function top(y, sign) {
  const bend = (/** @type {number} */ i) => sign * (y[i - 1] - 2 * y[i] + y[i + 1]);
  let found = -Infinity;
  for (let i = 0; i < y.length; i++) {
    const here = sign * y[i];
    found = Math.max(found, here);
    if (!(here >= sign * y[i - 1] && here >= sign * y[i + 1])) continue;
    const smooth = [i - 1, i + 1].every((k) => Math.abs(bend(k) - bend(i)) < -0.5 * bend(i));
    if (smooth) found = Math.max(found, here - (y[i + 1] - y[i - 1]) ** 2 / (8 * bend(i)));
  }
  return found;
}

/** @param {Floats} y */
function ends(y) {
  return [-top(y, -1), top(y, 1)];
}

/** @param {Floats} y */
function stillChanging(y) {
  const [low, high] = ends(y);
  const [lately, highLately] = ends(y.subarray(Math.floor(0.95 * (y.length - 1))));
  return highLately - lately > STILL_CHANGING * (high - low) + NOISE * Math.max(-low, high);
}

/** An extreme that is only where the run happened to end is in doubt. @param {Floats} y @param {number} sign */
function extreme(y, sign) {
  const value = sign * top(y, sign);
  const atTheEnd = value === y[y.length - 1] && sign * value > top(y.subarray(0, -1), sign);
  return { value, short: atTheEnd && stillChanging(y) };
}

/** @param {Floats} y @param {Floats} t */
function rms(y, t) {
  if (y.length === 1) return { value: Math.abs(y[0]) };
  let integral = 0;
  for (let i = 1; i < y.length; i++) integral += ((y[i - 1] ** 2 + y[i] ** 2) / 2) * (t[i] - t[i - 1]);
  return { value: Math.sqrt(integral / (t[y.length - 1] - t[0])) };
}

/** Half the swing in the last quarter of the run, if the quarter before it swung the same. @param {Floats} y */
function amplitude(y) {
  const quarter = Math.floor(y.length / 4);
  if (quarter < 2) return { value: NaN, short: true };
  const [least, most] = ends(y);
  const [lowBefore, highBefore] = ends(y.subarray(-2 * quarter, -quarter));
  const [low, high] = ends(y.subarray(-quarter));
  const change = Math.max(Math.abs(high - highBefore), Math.abs(low - lowBefore));
  const steady = change <= (SETTLED * (high - low)) / 2;
  const gone = high - low <= DIED_AWAY * (most - least) + NOISE * Math.max(-least, most);
  return steady || gone ? { value: (high - low) / 2 } : { value: NaN, short: true };
}

/** @type {Record<string, (y: Floats, t: Floats) => Found>} */
export const STATISTICS = {
  peak(y) {
    const [up, down] = [extreme(y, 1), extreme(y, -1)];
    const larger = up.value >= -down.value ? up : down;
    return { ...larger, value: Math.abs(larger.value) };
  },
  greatest: (y) => extreme(y, 1),
  least: (y) => extreme(y, -1),
  rms,
  final: (y) => ({ value: y[y.length - 1], short: stillChanging(y) }),
  amplitude,
};
