// The scale and the middle of a view. Both hold still while a value changes, and give way only as far as they must.
/** @import {Range} from "../types.js" */

const LOOSEST = 1.9; // a view that has become this many times too wide is fitted afresh
const SPARE = 1.02;
const [CRAMPED, AMPLE] = [260, 310]; // pixels, on a view's shorter side
const MOST_GIVEN_UP = 0.75;

/** @typedef {{middle: Range, reach: Range}} Box What must be in sight, in metres. */

/** @param {Box[]} boxes @returns {Box} */
function around(boxes) {
  const [low, high] = [-1, 1].map((side) =>
    [0, 1].map((k) => side * Math.max(...boxes.map(({ middle, reach }) => side * middle[k] + reach[k]))),
  );
  return {
    middle: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2],
    reach: [(high[0] - low[0]) / 2, (high[1] - low[1]) / 2],
  };
}

/**
 * A small view cannot spare all the room that is kept for a slider's whole range. A longer rod is still drawn longer.
 * @param {Box} box @param {ArrayLike<number> | undefined} needed The corners of what is in use. @param {number[]} size
 * @returns {Box}
 */
export function affordable(box, needed, size) {
  if (!needed) return box;
  const share = MOST_GIVEN_UP * Math.min(Math.max((AMPLE - Math.min(...size)) / (AMPLE - CRAMPED), 0), 1);
  /** @param {Range} kept @param {(k: number) => number} used */
  const toward = (kept, used) => /** @type {Range} */ (kept.map((x, k) => x + share * (used(k) - x)));
  return {
    middle: toward(box.middle, (k) => (needed[2 + k] + needed[k]) / 2),
    reach: toward(box.reach, (k) => (needed[2 + k] - needed[k]) / 2),
  };
}

export class Framing {
  /** The size of a pixel in metres, or 0 until it is chosen. */
  pixel = 0;
  /** @type {number[]} */
  middle = [0, 0];

  /** @param {Box[]} boxes @param {number[]} size Of the view, in pixels. */
  fit(boxes, size) {
    const { middle, reach } = around(boxes);
    const needed = SPARE * Math.max(1e-9, ...reach.map((half, k) => (2 * half) / size[k]));
    if (!this.pixel || this.pixel > LOOSEST * needed) [this.pixel, this.middle] = [needed, middle];
    this.pixel = Math.max(this.pixel, needed);
    this.middle = middle.map((wanted, k) => {
      const slack = (size[k] * this.pixel) / 2 - reach[k];
      return Math.min(Math.max(this.middle[k], wanted - slack), wanted + slack);
    });
  }

  /** A round length of at most 100 pixels, in metres. */
  get ruler() {
    const decade = 10 ** Math.floor(Math.log10(100 * this.pixel));
    return decade * ([5, 2].find((k) => k * decade <= 100 * this.pixel) ?? 1);
  }
}
