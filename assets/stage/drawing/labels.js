// Keeps a view's labels inside it, off each other and off its arrows. All lengths are pixels from the view's middle.
/** @import {Range} from "../types.js" */

/** @typedef {{at: Range, half: Range}} Label Its middle, and half of its width and height. */

/** The moves that a label tries, shortest first. @type {Range[]} */
const MOVES = [0, 4, 8, 13, 19, 26, 34, 44, 56].flatMap((far) =>
  (far ? [2, 6, 0, 4, 1, 3, 5, 7] : [0]).map((eighth) => {
    const angle = (eighth * Math.PI) / 4;
    return /** @type {Range} */ ([far * Math.cos(angle), far * Math.sin(angle)]);
  }),
);

/** Half of the width and height of a text, estimated. @param {string} text @param {number} size @returns {Range} */
export function halfSize(text, size) {
  const letters = [...text.replace(/[_{}]/g, "")];
  const width = letters.reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : 0.54), 0);
  return [(size * width) / 2 + 1, 0.6 * size];
}

/** @param {Label} a @param {Label} b */
function overlap(a, b) {
  return [0, 1].every((k) => Math.abs(a.at[k] - b.at[k]) < a.half[k] + b.half[k]);
}

/** @param {Label} label @param {Range[]} stroke Its two ends. */
function crossed(label, [[x0, y0], [x1, y1]]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  if (!overlap(label, { at: [x0 + dx / 2, y0 + dy / 2], half: [Math.abs(dx) / 2, Math.abs(dy) / 2] })) return false;
  const aside = (label.at[0] - x0) * dy - (label.at[1] - y0) * dx;
  return Math.abs(aside) < label.half[0] * Math.abs(dy) + label.half[1] * Math.abs(dx);
}

/**
 * Where each label goes. Earlier ones have the first choice, and one that is out of sight stays there.
 * @param {Label[]} labels @param {Range[][]} strokes @param {Range} edge Half of the view's width and height.
 * @returns {Range[]}
 */
export function spread(labels, strokes, edge) {
  /** @type {Label[]} */
  const placed = [];
  for (const label of labels) {
    const { at, half } = label;
    const moved = (/** @type {Range} */ move) => {
      const to = at.map((x, k) => Math.min(Math.max(x + move[k], half[k] - edge[k]), edge[k] - half[k]));
      return { at: /** @type {Range} */ (to), half };
    };
    const free = (/** @type {Label} */ place) =>
      !placed.some((other) => overlap(place, other)) && !strokes.some((stroke) => crossed(place, stroke));
    const inSight = overlap(label, { at: [0, 0], half: edge });
    const move = inSight && MOVES.find((each) => free(moved(each)));
    placed.push(move ? moved(move) : label);
  }
  return placed.map(({ at }) => at);
}
