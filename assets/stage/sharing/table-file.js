// Runs as CSV: a live one with the columns that pages/server/export.py gives a recorded one, or one plot of any.
/** @import {Layer} from "../drawing/plot.js" */
/** @import {Floats, Plot, Run} from "../types.js" */

/** @typedef {[heading: string, data: Floats]} Column */

/** A spreadsheet would evaluate a cell that starts like a formula, and may start a cell at a semicolon or a tab. @param {string} name */
export function asText(name) {
  const guarded = name.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@])/g, "$1'");
  return /[,;"\t\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** What the headings of the shown run, and then of each pinned one, begin with. @param {number} index */
function prefix(index) {
  return ["", "pinned."][index] ?? `pinned${index}.`;
}

/** @param {Column[][]} runs @param {number} rows @param {number} from 0 lines up the columns' starts, and −rows their ends. */
function csv(runs, rows, from) {
  const columns = runs.flatMap((own, i) => own.map(([heading, data]) => ({ heading: prefix(i) + heading, data })));
  const cell = (/** @type {Floats} */ data, /** @type {number} */ row) => {
    const value = data.at(from + row);
    return value === undefined ? "" : Number(value.toPrecision(data instanceof Float32Array ? 7 : 12));
  };
  const lines = Array.from({ length: rows }, (_, row) => columns.map(({ data }) => cell(data, row)));
  const text = [columns.map(({ heading }) => asText(heading)), ...lines].map((cells) => `${cells}\r\n`).join("");
  return new Blob(["\uFEFF", text], { type: "text/csv" });
}

/** @param {Plot} plot @returns {Column[]} */
function curvesOf({ name: owner, unit, curves, headings }) {
  return curves.flatMap(({ name, x, y }) => {
    const [across, up] = headings ?? [`${owner}.${name}.x`, `${owner}.${name} (${unit || "1"})`];
    return /** @type {Column[]} */ ([...(x ? [[across, x.data]] : []), [up, y.data]]);
  });
}

/** @param {Run} run @returns {Column[]} */
function columnsOf({ t, columns = {}, panels }) {
  const own = Object.entries({ "t (s)": t, ...columns }).map(
    ([heading, { data }]) => /** @type {Column} */ ([heading, data]),
  );
  const curves = panels.flat().flatMap((panel) => (panel.kind === "plot" && !panel.x_label ? curvesOf(panel) : []));
  return [...new Map([...own, ...curves])];
}

/** All runs end at the same time, and a pinned one may have begun later. @param {Run} run @param {(Run | null)[]} pinned */
export function tableFile(run, pinned) {
  const rows = run.t.data.length;
  return csv(
    [run, ...pinned].map((each) => (each ? columnsOf(each) : [])),
    rows,
    -rows,
  );
}

/** One plot, of the run and then of the pinned ones, each with its own time. @param {(Layer | undefined)[]} layers */
export function plotFile(layers) {
  const runs = layers.map((layer) => {
    if (!layer) return [];
    const columns = curvesOf(layer.plot);
    if (layer.plot.curves.some(({ cursor }) => cursor)) columns.unshift(["t (s)", layer.times.data]);
    return [...new Map(columns)];
  });
  return csv(runs, Math.max(...runs.flat().map(([, data]) => data.length)), 0);
}
