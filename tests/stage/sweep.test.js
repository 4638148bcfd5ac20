import assert from "node:assert/strict";
import { test } from "node:test";
import { OnServer } from "../../assets/stage/sweep/engines.js";
import { asCsv } from "../../assets/stage/sweep/findings.js";
import { coarseToFine, rangeOf, valuesOf } from "../../assets/stage/sweep/grid.js";
import { NUDGES, powerLaw, sensitivity } from "../../assets/stage/sweep/laws.js";
import { fixedRange, isSweepKey, readSweep } from "../../assets/stage/sweep/request.js";
import { Runner } from "../../assets/stage/sweep/runner.js";
import { STATISTICS } from "../../assets/stage/sweep/statistics.js";
import { Study } from "../../assets/stage/sweep/study.js";
import { curveLayers, mapPoints } from "../../assets/stage/sweep/traces.js";

const t = Float32Array.from({ length: 601 }, (_, i) => i / 30);
const of = (statistic, f) => STATISTICS[statistic](t.map(f), t);
const near = (a, b, within) => assert.ok(Math.abs(a - b) <= within, `${a} is not ${b}`);
const slider = (name, more) => ({ kind: "slider", name, low: 0, high: 4, default: 1, limits: [0, 100], ...more });
const study = (request = {}, values = {}) =>
  new Study(
    { slider: "a", measure: "m", ...request },
    { values, controls: [slider("a"), slider("b")] },
    { curve: 5, map: 8, family: 3 },
  );

test("a smooth top is found between samples, and a saturated one is not exceeded", () => {
  near(of("peak", (x) => -3 * Math.exp(-((5 * (x - 1.016)) ** 2))).value, 3, 1e-3);
  assert.equal(of("greatest", (x) => Math.min(2 * Math.sin(3 * x), 1)).value, 1);
  assert.equal(of("least", (x) => (x > 1 ? -2 : 0)).value, -2);
  near(of("rms", (x) => 2 * Math.sin(Math.PI * x)).value, Math.SQRT2, 1e-6);
});

test("an amplitude is given only once the start has died away", () => {
  const driven = (decay) => (x) => 5 + 0.7 * Math.sin(4 * x) + 3 * Math.exp(-decay * x) * Math.cos(2.7 * x);
  near(of("amplitude", driven(1)).value, 0.7, 1e-3);
  near(of("amplitude", (x) => Math.exp(-x) * Math.cos(9 * x)).value, 0, 1e-5);
  for (const unsettled of [driven(0.1), (x) => x, (x) => Math.sin(0.2 * x)])
    assert.deepEqual(of("amplitude", unsettled), { value: NaN, short: true });
});

test("a peak or a final value is in doubt while the curve is still on its way", () => {
  const doubts = (f) => ["peak", "final"].map((statistic) => of(statistic, f).short);
  assert.deepEqual(
    doubts((x) => x),
    [true, true],
  );
  assert.deepEqual(
    doubts((x) => 1 - Math.exp(-x)),
    [false, false],
  );
  assert.deepEqual(
    doubts((x) => Math.exp(-x / 20)),
    [false, true],
  );
});

test("a power law passes over gaps and zeros, and says how well it fits", () => {
  const { factor, exponent, worst } = powerLaw([-1, 0, 1, 2, 3, 4], [5, 0, -3, -12, NaN, -48]);
  for (const error of [factor + 3, exponent - 2, worst]) near(error, 0, 1e-12);
  assert.ok(powerLaw([1, 2, 4, 8], [1, 2, 4, 8].map(Math.exp)).worst > 1);
  assert.equal(powerLaw([1, 2, 3], [1, -1, 1]), null);
});

test("a sensitivity is a power law's exponent, and a corner or a jump has none", () => {
  const at = (f) =>
    sensitivity(
      f(1),
      NUDGES.map((share) => f(1 + share)),
    );
  near(
    at((x) => -2 * x ** 3),
    3,
    1e-3,
  );
  for (const f of [(x) => 1 + Math.abs(x - 1), (x) => (x > 1.005 ? 2 : 1)]) assert.ok(Number.isNaN(at(f)));
});

test("a range holds the present value, stays within the limits, and can be logarithmic", () => {
  const free = [NaN, NaN];
  assert.deepEqual(rangeOf(slider("a"), 9, free, false), [0, 9]);
  assert.deepEqual(rangeOf(slider("a"), 1, [-5, 1e9], false), [0, 100]);
  assert.deepEqual(rangeOf(slider("a"), 1, free, true), [0.04, 4]);
  assert.deepEqual(valuesOf({}, [0.001, 10], 5, true), [0.001, 0.01, 0.1, 1, 10]);
  assert.deepEqual(valuesOf({ whole: true }, [-2, 0], 50, false), [-2, -1, 0]);
  for (const range of ["3,1", "a,b", ",", "1e999,"]) assert.deepEqual(fixedRange({ range }, "slider"), free);
});

test("a map is whole at every level, and a gap has no colour", () => {
  assert.deepEqual(coarseToFine(8, 8, false).slice(0, 4), [0, 4, 32, 36]);
  const map = study({ second: "b" });
  map.add(map.task.runs.slice(0, 4).map(([index]) => [index, { value: index === 36 ? NaN : index }]));
  const { z } = mapPoints(map, false);
  assert.deepEqual(
    [z[3], z[7]],
    [
      [0, 0, 0, 0, 4, 4, 4, 4],
      [32, 32, 32, 32, null, null, null, null],
    ],
  );
  assert.equal(map.task.runs.length, 60);
});

test("no line crosses a gap, a lone point is marked, and a reason stays text in the CSV", () => {
  const curve = study();
  curve.add([1, 2, NaN, 0, NaN].map((value, i) => [i, { value, why: i === 2 ? '=1+1, "so"' : "" }]));
  const [line, marks] = curveLayers(curve, null, false, { zoom: 1 }, {});
  assert.deepEqual(line.points, { x: [0, 1, null, 3, null], y: [1, 2, null, 0, null] });
  assert.ok(marks.points.x.includes(3));
  assert.equal(asCsv(curve, "s", {}).split("\r\n")[3], `2,,"'=1+1, ""so"""`);
});

test("a control that is called sweep keeps its key", () => {
  assert.deepEqual(readSweep(new URLSearchParams("sweep=30&sweep=speed&measure=2")), { slider: "speed" });
  assert.equal(readSweep(new URLSearchParams("sweep=30")), null);
  assert.equal(isSweepKey("sweep", "30"), false);
});

test("the swept slider computes nothing anew, and a drag of another is shown before its newest value is begun", () => {
  const tasks = [];
  const runner = new Runner({ live: true, start: (task, on) => tasks.push({ task, on }), stop() {} }, () => {});
  const finish = () => tasks.at(-1).on.found(tasks.at(-1).task.runs.map(([index]) => [index, { value: 1 }]));
  runner.follow(study(), false);
  finish();
  runner.follow(study({}, { a: 2 }), true);
  assert.equal(tasks.length, 1);
  for (const b of [2, 3, 4]) runner.follow(study({}, { b }), true);
  assert.deepEqual(runner.shown.values, {});
  finish();
  assert.deepEqual([runner.shown.values, tasks.at(-1).task.values, tasks.length], [{ b: 2 }, { b: 4 }, 3]);
  tasks.at(-1).on.found([[0, { value: 1 }]]);
  runner.stop();
  assert.equal(runner.busy, false);
  runner.resume();
  assert.equal(tasks.at(-1).task.runs.length, 4);
});

test("the server is asked for one run at a time, and its refusal is a gap", async () => {
  let waiting = 0;
  const run = (a) => ({ stopped: [], closed_forms: [], readouts: [{ name: "m", value: { data: [a * a] } }] });
  const server = {
    async fetchRun({ values: { a } }) {
      assert.equal(waiting++, 0);
      await null;
      waiting--;
      return a === 4 ? { run: null, refusal: "Too much." } : { run: run(a) };
    },
  };
  const curve = study();
  await new OnServer(server, {}).start(curve.task, { found: (points) => curve.add(points) });
  assert.deepEqual(
    curve.points.map(({ value, why }) => why ?? value),
    [0, 1, 4, 9, "Too much."],
  );
});
