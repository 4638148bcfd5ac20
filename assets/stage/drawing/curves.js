// Preparing curves for a plot: fewer points, and an axis that holds still.
/** @import {Floats, Range} from "../types.js" */

const FULLEST = 2.5; // an axis keeps its range until that is this many times too wide

/**
 * The samples within `range`, thinned to the lowest and highest of each of `buckets`, so that peaks survive.
 * @param {Floats} x @param {Floats} y @param {Range | null} range Null for an x that is not in order.
 * @param {number} buckets @param {number} wrap The period of a wrapped angle: the pen lifts where it jumps.
 */
export function thin(x, y, range, buckets, wrap) {
  let [first, last] = [0, Math.min(x.length, y.length) - 1];
  if (range) {
    while (first < last && x[first + 1] <= range[0]) first++;
    while (last > first && x[last - 1] >= range[1]) last--;
  }
  /** @type {{x: (number | null)[], y: (number | null)[]}} */
  const kept = { x: [], y: [] };
  let previous = -1;
  const keep = (/** @type {number} */ i) => {
    if (i === previous) return;
    const jump = Math.max(range ? 0 : Math.abs(x[i] - x[previous]), Math.abs(y[i] - y[previous]));
    if (wrap && jump > wrap / 2) {
      kept.x.push(null);
      kept.y.push(null);
    }
    kept.x.push(x[i]);
    kept.y.push(y[i]);
    previous = i;
  };
  if (last < 0) return kept;
  // The buckets keep their place in time, or a scrolling curve would shimmer.
  const spacing = (x[last] - x[first]) / (last - first) || 1;
  const stride = range ? Math.ceil((range[1] - range[0]) / spacing / buckets) : 1;
  keep(first);
  for (let edge = first - (Math.round(Math.abs(x[first]) / spacing) % stride); edge <= last; edge += stride) {
    const start = Math.max(edge, first);
    const end = Math.min(edge + stride - 1, last);
    let [low, high] = [start, start];
    for (let i = start + 1; i <= end; i++) {
      if (y[i] < y[low]) low = i;
      if (y[i] > y[high]) high = i;
    }
    if (range && y[low] === y[high] && y[low] === y[start - 1] && y[low] === y[end + 1]) continue; // flat
    keep(Math.min(low, high));
    keep(Math.max(low, high));
  }
  keep(last);
  return kept;
}

/**
 * An axis range for these values, in decades if `log`. It stays `current` while that fits, so that a slider visibly
 * reshapes a curve instead of relabelling its axis.
 * @param {(number | null)[][]} lists @param {boolean} log @param {Range | null} current @returns {Range}
 */
export function steadyRange(lists, log, current) {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (const value of list) {
      if (value === null || (log && value <= 0)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  if (low > high) return current ?? [-1, 1];
  if (log) [low, high] = [Math.log10(low), Math.log10(high)];
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (high - low <= 1e-5 * size || size < 1e-9) {
    // A constant is shown against zero, where a change in it can be seen, and rounding noise cannot.
    [low, high] = log || size < 1e-9 ? [low - 1, high + 1] : [Math.min(1.3 * low, 0), Math.max(1.3 * high, 0)];
  }
  const span = high - low;
  if (current && current[0] <= low && high <= current[1] && current[1] - current[0] <= FULLEST * span) return current;
  const room = span * (current ? 0.25 : 0.08);
  return [low - (low === 0 ? 0.05 * span : room), high + (high === 0 ? 0.05 * span : room)];
}
