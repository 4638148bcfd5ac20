// Each curve of a plot has a shape of its own, at the cursor and in the legend, so that hue is never the only cue.
import { cssColour, el } from "../dom.js";

/** Plotly's name for each, and its outline around (0, 0), about ten units wide. */
const MARKS = [
  ["circle", "M-4.5 0a4.5 4.5 0 109 0a4.5 4.5 0 10-9 0z"],
  ["square", "M-4-4h8v8h-8z"],
  ["triangle-up", "M0-5.500L5.500 4h-11z"],
  ["diamond", "M0-5.500L5.500 0 0 5.500-5.500 0z"],
  ["triangle-down", "M0 5.500L5.500-4h-11z"],
  ["cross", "M-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z"],
  ["hourglass", "M-4.500-4.500h9L1 0l3.500 4.500h-9L-1 0z"],
];

/** @param {number} index The curve's place in its plot. */
export function markOf(index) {
  const [symbol, outline] = MARKS[index % MARKS.length];
  return { symbol, outline };
}

/** @param {number} index @param {string} colour */
export function markElement(index, colour) {
  const innerHTML = `<svg viewBox="-7 -7 14 14" aria-hidden="true"><path d="${markOf(index).outline}"/></svg>`;
  const made = el("span", { class: "mark", innerHTML });
  made.style.color = cssColour(colour);
  return made;
}
