import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Slot } from "../../assets/stage/drawing/slot.js";
import { PAIR, choicesIn, pairReads, slotForPair } from "../../assets/stage/runtime/pairs.js";
import { plotFile } from "../../assets/stage/sharing/table-file.js";
import { numbers, words } from "./support.js";

/** A swing of this size, with a plotted angle, its state as columns, and one readout that moves. */
function runOf(size) {
  const angle = numbers([size, 0, -size]);
  const curves = [{ name: "theta1", label: "θ₁", colour: "ink", y: angle, cursor: true, wrap: 0 }];
  return {
    t: numbers([0, 1, 2]),
    panels: [[{ kind: "plot", name: "angle", label: "Angle", unit: "°", curves }]],
    columns: { "theta1 (deg)": angle, "omega1 (rad/s)": numbers([0, -size / 10, 0]) },
    column_labels: { "theta1 (deg)": "Angle θ₁", "omega1 (rad/s)": "Angular velocity ω₁" },
    readouts: [
      { name: "period", label: "Period", unit: "s", value: { data: Float32Array.of(4), shape: [] } },
      { name: "tension", label: "Tension", unit: "N", value: numbers([5, 9, 5]) },
    ],
  };
}

/** A slot that shows this pair, beside these pinned runs. */
function showing(pair, pins = []) {
  const run = runOf(30);
  const load = () => slot.load(run.panels[0], run, pins, { zoom: 1 });
  const slot = new Slot({ words }, {}, new Set(), { reload: load });
  Object.assign(slot, { offersPair: true, chosen: PAIR, pair });
  load();
  return slot;
}

test("every series is offered once, and a single number is not", () => {
  const offered = choicesIn(runOf(30)).map(({ key, label }) => `${key} ${label}`);
  assert.deepEqual(offered, ["angle.theta1 θ₁", "readout.tension Tension", "state.omega1 Angular velocity ω₁", "t t"]);
});

test("it opens as a phase portrait, also for a name that the run does not have", () => {
  for (const pair of ["", "nothing-vs-t"]) assert.equal(showing(pair).shown, "state.omega1-vs-angle.theta1");
});

test("a menu changes its axis, and the link follows", () => {
  const slot = showing("state.omega1-vs-state.theta1");
  const [up] = slot.axes.element.querySelectorAll("select");
  up.value = "readout.tension";
  up.onchange();
  assert.equal(slot.shown, "readout.tension-vs-state.theta1");
  const [{ x, y }] = slot.plot.whole.data;
  assert.deepEqual(
    [x, y],
    [
      [30, 0, -30],
      [5, 9, 5],
    ],
  );
});

test("its file has both quantities of the run and of each pinned one", async () => {
  const { layers } = showing("", [runOf(10), runOf(20)]).plot;
  const [headings, first] = (await plotFile(layers).text()).trim().split("\r\n");
  const own = ["t (s)", "angle.theta1 (°)", "state.omega1 (rad/s)"];
  assert.equal(headings, String(["", "pinned.", "pinned2."].map((prefix) => own.map((name) => prefix + name))));
  assert.equal(first, "0,30,0,0,10,0,0,20,0");
});

test("a name from a file stays text in a spreadsheet", async () => {
  const plot = { name: "load", unit: "N", curves: [{ name: 'a;=1+1,"b', y: numbers([1]) }] };
  assert.equal((await plotFile([{ plot }]).text()).trim(), `"load.a;'=1+1,""b (N)"\r\n1`);
});

test("it takes a slot that has a menu anyway, and a draft keeps what it reads", () => {
  assert.deepEqual([slotForPair([[1], [1, 2], [1, 2]]), slotForPair([[1], [1, 2]], (i) => i !== 1)], [1, 0]);
  const reads = ["state", "angle", "energy"].map((source) => pairReads(["energy", "state.w-vs-angle.q"], source));
  assert.deepEqual(reads, [true, true, false]);
});
