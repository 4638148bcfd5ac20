// How far a thinned curve lies from the whole one. Given files of runs, it prints the worst of each as JSON.
import { readFileSync } from "node:fs";
import { argv } from "node:process";
import { pixelOf, steadyRange, trace, within } from "../../assets/stage/drawing/curves.js";
import { decode } from "../../assets/stage/runtime/samples.js";

/** The straight pieces of a curve, in pixels. */
function pieces({ x, y }, { seconds, up }) {
  const at = (i) => [x[i] / seconds, up(y[i])];
  return x.flatMap((_, i) => (x[i] === null ? [] : [[...at(i), ...at((x[i + 1] ?? null) === null ? i : i + 1)]]));
}

function distance(x, y, [x0, y0, x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

/** The farthest that the ends and middles of some pieces are from the others. Both run from left to right. */
function farthest(some, others) {
  let [worst, first] = [0, 0];
  for (const [x0, y0, x1, y1] of some) {
    while (first < others.length - 1 && others[first][2] < x0 - 2) first++;
    for (const part of [0, 0.5, 1]) {
      const [x, y] = [x0 + part * (x1 - x0), y0 + part * (y1 - y0)];
      let nearest = Infinity;
      for (let k = first; nearest > worst && others[k]?.[0] <= x + 2; k++)
        nearest = Math.min(nearest, distance(x, y, others[k]));
      worst = Math.max(worst, nearest);
    }
  }
  return worst;
}

/** In pixels, either way, on a plot of this size. */
export function thinningError(
  x,
  y,
  { span = [x[0], x.at(-1)], wrap = 0, log = false, width = 300, height = 140 } = {},
) {
  const samples = within(x, y, span);
  const pixel = pixelOf(span, steadyRange([samples.y], log, null), log, { width, height });
  const [whole, thinned] = [undefined, pixel].map((scale) => pieces(trace(samples, wrap, true, scale), pixel));
  return Math.max(farthest(whole, thinned), farthest(thinned, whole));
}

function errorsIn(file) {
  const { t, panels } = decode(new Uint8Array(readFileSync(file)).buffer).run;
  const plots = panels.flat().filter((panel) => panel.kind === "plot" && !panel.x_label);
  return plots.flatMap(({ name, curves, log_y }) =>
    curves.map(({ x, y, wrap, name: curve }) => [
      `${file} ${name}.${curve}`,
      String(thinningError((x ?? t).data, y.data, { span: [0, t.data.at(-1)], wrap, log: log_y })),
    ]),
  );
}

if (import.meta.filename === argv[1]) console.log(JSON.stringify(Object.fromEntries(argv.slice(2).flatMap(errorsIn))));
