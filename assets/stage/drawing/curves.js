// Preparing curves for a plot: fewer points, and an axis that holds still.
/** @import {Floats, Range} from "../types.js" */

const EMPTIEST = 6; // an axis keeps its range until that is this many times too wide for the curves
const ROOM = 0.12; // beyond the curves, as a part of their span
const MORE_ROOM = 0.5; // on the side where they have outgrown an axis, so that it seldom has to move again
const FINEST = 5e-3; // the least span of an axis, as a part of its values: four digits still tell its ticks apart
const NOISE = 1e-9;
const COLUMN = 0.65; // pixels. With the slack it adds up to under one, which is the most that thinning moves a curve.
const SLACK = 0.3;

/**
 * @typedef {{x: Floats, y: Floats}} Samples
 * @typedef {{seconds: number, up: (y: number) => number}} Pixel The width of a pixel in x, and the way from y to pixels.
 */

/**
 * The samples within a range of x, and one beyond each end.
 * @param {Floats} x @param {Floats} y @param {Range | null} range Null for an x that is not in order. @returns {Samples}
 */
export function within(x, y, range) {
  let [first, last] = [0, Math.min(x.length, y.length) - 1];
  if (range) {
    while (first < last && x[first + 1] <= range[0]) first++;
    while (last > first && x[last - 1] >= range[1]) last--;
  }
  return { x: x.subarray(first, last + 1), y: y.subarray(first, last + 1) };
}

/**
 * The first and last index of each stroke of the pen, which lifts where a wrapped angle jumps.
 * @param {Samples} samples @param {number} wrap The angle's period, or 0. @param {boolean} timed If not, x may wrap too.
 */
function strokes({ x, y }, wrap, timed) {
  const starts = y.length ? [0] : [];
  for (let i = 1; wrap && i < y.length; i++) {
    if (Math.max(timed ? 0 : Math.abs(x[i] - x[i - 1]), Math.abs(y[i] - y[i - 1])) > wrap / 2) starts.push(i);
  }
  return starts.map((first, k) => [first, (starts[k + 1] ?? y.length) - 1]);
}

/**
 * Of the samples in each narrow column: the first, the lowest, the highest and the last.
 * @param {Samples} samples @param {number} first @param {number} last @param {number} width Of a column, in x.
 */
function columnEnds({ x, y }, first, last, width) {
  const kept = [];
  for (let start = first, end = first; start <= last; start = ++end) {
    const edge = (Math.floor(x[start] / width) + 1) * width; // columns keep their place in time, as a live plot scrolls
    let [low, high] = [start, start];
    while (end < last && x[end + 1] < edge) {
      end++;
      if (y[end] < y[low]) low = end;
      if (y[end] > y[high]) high = end;
    }
    kept.push(start);
    if (end === start) continue;
    for (const i of [Math.min(low, high), Math.max(low, high), end]) if (i > kept[kept.length - 1]) kept.push(i);
  }
  return kept;
}

/**
 * Leave out the points that a straight line passes within the slack. Each point narrows the slopes that the line from
 * the last corner may have, and the point before the first one outside them is the next corner.
 * @param {Samples} samples @param {number[]} indices @param {(y: number) => number} up From y to pixels.
 */
function corners({ x, y }, indices, up) {
  const kept = [indices[0]];
  let [fromX, fromY] = [x[indices[0]], up(y[indices[0]])];
  let [least, most] = [-Infinity, Infinity];
  for (let k = 1; k < indices.length; k++) {
    const [before, toX, toY] = [indices[k - 1], x[indices[k]], up(y[indices[k]])];
    const slope = (toY - fromY) / (toX - fromX);
    if (k > 1 && !(least <= slope && slope <= most)) {
      kept.push(before);
      [fromX, fromY, least, most] = [x[before], up(y[before]), -Infinity, Infinity];
    }
    least = Math.max(least, (toY - fromY - SLACK) / (toX - fromX));
    most = Math.min(most, (toY - fromY + SLACK) / (toX - fromX));
  }
  if (indices.length > 1) kept.push(indices[indices.length - 1]);
  return kept;
}

/**
 * Of a curve that may turn back on itself: the points that are at least half a pixel from the last one kept.
 * @param {Samples} samples @param {number} first @param {number} last @param {Pixel} pixel
 */
function apart({ x, y }, first, last, { seconds, up }) {
  const kept = [first];
  for (let i = first + 1, from = first; i <= last; i++) {
    const [across, rise] = [(x[i] - x[from]) / seconds, up(y[i]) - up(y[from])];
    if (i === last || across * across + rise * rise >= 0.25) kept.push((from = i));
  }
  return kept;
}

/**
 * The points to draw, where null lifts the pen. Given the plot's scale, they are few, and within a pixel of the whole.
 * @param {Samples} samples @param {number} wrap The period of a wrapped angle, or 0. @param {boolean} timed
 * @param {Pixel} [pixel]
 */
export function trace(samples, wrap, timed, pixel) {
  /** @type {{x: (number | null)[], y: (number | null)[]}} */
  const points = { x: [], y: [] };
  for (const [first, last] of strokes(samples, wrap, timed)) {
    if (first) for (const list of [points.x, points.y]) list.push(null);
    let kept;
    if (!pixel) kept = Array.from({ length: last - first + 1 }, (_, k) => first + k);
    else if (timed) kept = corners(samples, columnEnds(samples, first, last, COLUMN * pixel.seconds), pixel.up);
    else kept = apart(samples, first, last, pixel);
    for (const i of kept) {
      points.x.push(samples.x[i]);
      points.y.push(samples.y[i]);
    }
  }
  return points;
}

/**
 * The size of a pixel on a plot whose x axis is linear.
 * @param {Range} span @param {Range} range Of y, in decades if `log`. @param {boolean} log
 * @param {{width: number, height: number}} size In pixels.
 */
export function pixelOf(span, [low, high], log, { width, height }) {
  const slope = height / (high - low);
  const up = log
    ? (/** @type {number} */ y) => slope * Math.log10(Math.max(y, Number.MIN_VALUE))
    : (/** @type {number} */ y) => slope * y;
  return { seconds: (span[1] - span[0]) / width, up };
}

/** The least and the greatest of some values. On a log axis only positive ones count. @param {Floats[]} lists @returns {Range} */
function extent(lists, log = false) {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists) {
    for (let i = 0; i < list.length; i++) {
      const value = list[i];
      if (log && value <= 0) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return [low, high];
}

/** Whether values differ by no more than rounding. @param {Range} extent */
function isFlat([low, high]) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  return high - low <= 1e-5 * size || size < NOISE;
}

/** @param {Floats} values */
export function isConstant(values) {
  return isFlat(extent([values]));
}

/**
 * An axis range for these values, in decades if `log`. It stays `current` until they leave it or shrink to almost
 * nothing, so that a slider visibly reshapes a curve instead of relabelling its axis.
 * @param {Floats[]} lists @param {boolean} log @param {Range | null} current
 * @param {number} [room] Beyond the values, as a part of their span. @returns {Range}
 */
export function steadyRange(lists, log, current, room = ROOM) {
  let [low, high] = extent(lists, log);
  if (low > high) return current ?? [-1, 1];
  if (log) [low, high] = [Math.log10(low), Math.log10(high)];
  const [below, above] = [Boolean(current && low < current[0]), Boolean(current && high > current[1])];
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (isFlat([low, high])) {
    // A constant is shown against zero, where a change in it can be seen, and rounding noise cannot.
    if (current && !below && !above && (log || size < NOISE)) return current;
    [low, high] = log || size < NOISE ? [low - 1, high + 1] : [Math.min(low, 0), Math.max(high, 0)];
  }
  const span = Math.max(high - low, log ? FINEST : FINEST * size);
  const holds = current && current[1] - current[0] <= EMPTIEST * span;
  if (holds && !below && !above) return current;
  const spare = (span - (high - low)) / 2;
  /** @param {number} end @param {boolean} outgrown */
  const beyond = (end, outgrown) => spare + span * (end === 0 ? 0.05 : outgrown ? Math.max(MORE_ROOM, room) : room);
  return [
    holds && !below ? current[0] : low - beyond(low, below),
    holds && !above ? current[1] : high + beyond(high, above),
  ];
}

/** Where the time axis ends. Like any other, it holds still while the run fits it. @param {number} duration @param {number} current Or 0. */
export function steadyEnd(duration, current) {
  if (current && duration > current * (1 + 1e-6)) return Math.max(duration, 1.4 * current);
  return duration > current / 3 && current ? current : duration;
}
