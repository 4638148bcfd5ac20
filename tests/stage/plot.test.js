import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { PlotPanel } from "../../assets/stage/drawing/plot.js";
import { numbers, words } from "./support.js";

const THEME = { ink: "#000", zoom: 1 };

/** A plot with these curves, by name. */
function layer(curves, Kind = Float32Array) {
  const list = Object.entries(curves).map(([name, y]) => {
    return { name, label: name, colour: "ink", y: numbers(y, Kind), cursor: true, folds: true };
  });
  return { plot: { name: "energy", label: "", curves: list }, times: numbers([0, 1, 2], Kind) };
}

function panel() {
  const made = new PlotPanel({ span: () => null }, new Set(), words, () => {});
  made.figure.draw = () => {};
  return made;
}

test("a level plot is constant until it first moves, and a live one never is", () => {
  const plot = panel();
  const after = (now) => (plot.load(now, [], THEME), plot.constant);
  const [level, moving] = [layer({ M: [2, 2, 2] }), layer({ M: [2, 3, 2] })];
  assert.deepEqual([level, moving, level].map(after), [true, false, false]);
  plot.refit();
  assert.deepEqual([level, layer({ M: [2, 2, 2] }, Float64Array)].map(after), [true, false]);
});

test("curves of one colour have different marks, which stay theirs when another folds away", () => {
  const plot = panel();
  const symbols = (b) => {
    plot.load(layer({ a: [1, 2, 3], b, c: [3, 2, 1] }), [], THEME);
    return Object.fromEntries(plot.whole.data.map(({ name, marker }) => [name, marker.symbol]));
  };
  const { a, b, c } = symbols([1, 1, 2]);
  assert.equal(new Set([a, b, c]).size, 3);
  assert.deepEqual(symbols([0, 0, 0]), { a, c });
});

test("a picture has the run from before the change, which does not widen the axis", () => {
  const plot = panel();
  plot.load(layer({ a: [0, 1, 0] }), [], THEME, layer({ a: [0, 50, 0] }));
  const { data, layout } = plot.whole;
  assert.deepEqual(
    data.map(({ y, meta }) => [y[1], meta.ghost]),
    [
      [50, "before"],
      [1, ""],
    ],
  );
  assert.ok(layout.yaxis.range[1] < 2);
});
