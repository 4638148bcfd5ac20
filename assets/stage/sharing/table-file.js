// A live run as CSV, with the columns that pages/server/export.py gives a recorded one.
/** @import {Floats, Run} from "../types.js" */

/** @param {Run} run @param {string} prefix @returns {[string, Floats][]} */
function columnsOf({ t, columns = {}, panels }, prefix) {
  const curves = panels
    .flat()
    .flatMap((panel) =>
      panel.kind === "plot" && !panel.x_label
        ? panel.curves.map(({ name, y }) => [`${panel.name}.${name} (${panel.unit || "1"})`, y])
        : [],
    );
  const all = { "t (s)": t, ...columns, ...Object.fromEntries(curves) };
  return Object.entries(all).map(([heading, { data }]) => [prefix + heading, data]);
}

/** @param {Run} run @param {Run | null} pinned */
export function tableFile(run, pinned) {
  const columns = [...columnsOf(run, ""), ...(pinned ? columnsOf(pinned, "pinned.") : [])];
  const headings = columns.map(([heading]) => (heading.includes(",") ? `"${heading}"` : heading));
  // Both runs end at the same time, and a pinned one may have begun later.
  const rows = Array.from(run.t.data, (_, row) =>
    columns
      .map(([, data]) => data.at(row - run.t.data.length))
      .map((x) => (x === undefined ? "" : Number(x.toPrecision(12)))),
  );
  return new Blob(["\uFEFF", [headings, ...rows].map((cells) => `${cells}\r\n`).join("")], { type: "text/csv" });
}
