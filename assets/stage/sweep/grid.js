// The values at which a slider is tried, and the order of the runs: from coarse to fine.
/** @import {Control, Range} from "../types.js" */

const LOG_SPAN = 100; // a logarithmic axis cannot start at zero, so it starts this many times below its end

/**
 * The slider's own range, widened to hold its value, unless the visitor has fixed an end.
 * @param {Control} slider @param {number} value @param {Range} fixed @param {boolean} log @returns {Range}
 */
export function rangeOf({ low, high, limits }, value, fixed, log) {
  const own = [Math.min(low, value), Math.max(high, value)];
  let [from, to] = fixed.map((end, i) => (Number.isNaN(end) ? own[i] : Math.min(Math.max(end, limits[0]), limits[1])));
  if (from >= to) [from, to] = own;
  return log && from <= 0 && to > 0 ? [to / LOG_SPAN, to] : [from, to];
}

/**
 * Short decimals, so that a click can put exactly the same number into the slider's box.
 * @param {Control} slider @param {Range} range @param {number} count @param {boolean} log
 */
export function valuesOf({ whole }, [from, to], count, log) {
  const at = (/** @type {number} */ i) => {
    const part = i / (count - 1);
    return log ? from * (to / from) ** part : from + part * (to - from);
  };
  const values = Array.from({ length: count }, (_, i) => {
    if (whole) return Math.round(at(i)) + 0;
    if (i === 0 || i === count - 1) return i ? to : from;
    const decimals = Math.ceil(-Math.log10((at(i + 1) - at(i)) / 20));
    return Number(at(i).toFixed(Math.min(Math.max(decimals, 0), 20))) + 0;
  });
  return [...new Set(values)];
}

/** The largest power of two that divides an index. The finest points, the odd ones, have 1. @param {number} i */
export function coarseness(i) {
  return i & -i || Infinity;
}

/**
 * The indices of a grid, row by row, with the coarsest first.
 * @param {number} columns @param {number} rows @param {boolean} wholeRows Every row is a curve, so none is finer than another.
 */
export function coarseToFine(columns, rows, wholeRows) {
  const level = (/** @type {number} */ index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    if (wholeRows) return column === columns - 1 ? columns : Math.min(coarseness(column), columns);
    return Math.min(coarseness(column), coarseness(row), columns);
  };
  return Array.from({ length: columns * rows }, (_, index) => index).sort((a, b) => level(b) - level(a));
}

/** The cell that stands in for one that is still to come. @template T @param {(T | undefined)[]} cells @param {number} columns @param {number} index */
export function nearestKnown(cells, columns, index) {
  const [column, row] = [index % columns, Math.floor(index / columns)];
  for (let size = 1; size < columns; size *= 2) {
    const cell = cells[(row - (row % size)) * columns + column - (column % size)];
    if (cell) return cell;
  }
  return undefined;
}
