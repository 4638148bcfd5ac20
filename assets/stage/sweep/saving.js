// A sweep as a picture that can stand alone.
/** @import {Theme, Trace, Words} from "../types.js" */
/** @import {Chart, Place} from "./chart.js" */
/** @import {Study} from "./study.js" */
import { label } from "../drawing/figure.js";
import { percent } from "./bars.js";
import { ranking } from "./findings.js";

/** @typedef {{data: Trace[], layout: any}} Drawing */

/** @param {Chart} chart @param {Place} present @param {Theme} theme @returns {Drawing} */
export function chartDrawing(chart, present, theme) {
  const { data, layout } = /** @type {Drawing} */ (/** @type {unknown} */ (chart.figure.plot));
  const [x, y] = chart.coordinates(present);
  const marker = { size: 13, color: theme.paper, line: { color: theme.ink, width: 3 } };
  const traces = data.map((trace) => ({ ...structuredClone(trace), showlegend: Boolean(trace.name) }));
  return {
    data: [...traces, { x: [x], y: [y], mode: "markers", marker, showlegend: false }],
    layout: { ...structuredClone(layout), paper_bgcolor: theme.paper },
  };
}

/** @param {Study} study @param {Words} words @param {Theme} theme @returns {Drawing} */
export function barsDrawing(study, words, theme) {
  const rows = ranking(study, words).filter(({ why }) => !why);
  const longest = 1.25 * Math.max(...rows.map(({ value }) => Math.abs(value)), 0.1);
  const bars = {
    type: "bar",
    orientation: "h",
    x: rows.map(({ value }) => value),
    y: rows.map(({ control }) => label(control.label)),
    text: rows.map(({ value }) => percent(value)),
    textposition: "outside",
    marker: { color: rows.map(({ value }) => (value < 0 ? "#cd8400" : "#0c6aed")) },
    showlegend: false,
  };
  const layout = {
    font: { color: theme.ink },
    paper_bgcolor: theme.paper,
    plot_bgcolor: theme.paper,
    xaxis: {
      range: [-longest, longest],
      gridcolor: theme.grid,
      zerolinecolor: theme.faint,
      title: { text: words.per_percent },
    },
    yaxis: { type: "category", autorange: "reversed", automargin: true },
  };
  return { data: [bars], layout };
}
