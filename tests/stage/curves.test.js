import assert from "node:assert/strict";
import { test } from "node:test";
import { pixelOf, steadyEnd, steadyRange, trace, within } from "../../assets/stage/drawing/curves.js";
import { seeded } from "./support.js";
import { thinningError } from "./thinning.js";

const SIZE = { width: 300, height: 140 };
const times = (count, rate) => Float64Array.from({ length: count }, (_, i) => i / rate);

/** Stretches that are flat, straight, wavy or noisy, with steps and spikes between them. */
function randomCurve(random, count) {
  let shape = () => 0;
  return Float64Array.from({ length: count }, (_, i) => {
    if (random() < 2 / count) return 10 * (random() - 0.5);
    if (random() < 8 / count) {
      const [level, size, rate] = [random() < 0.3 ? 0 : random() - 0.5, random(), random() ** 4];
      const shapes = [() => 0, () => 0, (k) => (k - i) / count, (k) => Math.sin(rate * k), random];
      const chosen = shapes[Math.floor(random() * shapes.length)];
      shape = (k) => level + size * chosen(k);
    }
    return shape(i);
  });
}

test("a thinned curve stays within a pixel of the whole one", () => {
  for (let seed = 0; seed < 150; seed++) {
    const random = seeded(seed);
    const count = 2 + Math.floor(6000 * random() ** 2);
    let t = 0;
    const x = Float64Array.from({ length: count }, () => (t += seed % 3 ? 1 / 60 : random() / 30));
    const [log, wrap] = [seed % 5 === 0, seed % 5 === 1 ? 1 : 0];
    const y = randomCurve(random, count).map((y) => (log ? 10 ** y : wrap ? y - Math.round(y) : y));
    const span = seed % 2 ? [0, t] : [0.4 * random() * t, (0.6 + random()) * t];
    const size = { width: 150 + 900 * random(), height: 60 + 600 * random() };
    const error = thinningError(x, y, { span, log, wrap, ...size });
    assert.ok(error <= 1, `seed ${seed} is ${error} pixels out`);
  }
});

test("a force that starts after a long flat stretch does not ramp up to it, wherever it starts", () => {
  const x = times(601, 60);
  for (let start = 290; start < 310; start++) {
    const y = x.map((_, i) => (i < start ? 0 : -7.5));
    const drawn = trace({ x, y }, 0, true, pixelOf([0, 10], [-8, 1], false, SIZE));
    assert.deepEqual(drawn, { x: [0, x[start - 1], x[start], 10], y: [0, 0, -7.5, -7.5] });
  }
});

test("a long smooth run needs fewer points than the plot has pixels across", () => {
  const x = times(20_000, 2000);
  const y = x.map((t) => Math.sin(3 * t));
  assert.ok(trace({ x, y }, 0, true, pixelOf([0, 10], [-1, 1], false, SIZE)).x.length < SIZE.width / 2);
});

test("the pen lifts where a wrapped angle jumps, on either axis of a phase portrait", () => {
  const [angle, other] = [Float64Array.of(170, 179, -178), Float64Array.of(0, 1, 2)];
  assert.deepEqual(trace({ x: other, y: angle }, 360, true).y, [170, 179, null, -178]);
  assert.deepEqual(trace({ x: angle, y: other }, 360, false).x, [170, 179, null, -178]);
  assert.deepEqual(trace(within(new Float64Array(), new Float64Array(), [0, 1]), 0, true), { x: [], y: [] });
});

test("a zoomed curve reaches both edges", () => {
  assert.deepEqual([...within(times(10, 1), times(10, 1), [2.5, 4.5]).x], [2, 3, 4, 5]);
});

test("an axis holds still until its curve leaves it or shrinks to almost nothing", () => {
  const first = steadyRange([[-1, 1]], false, null);
  for (const size of [0.25, 0.6, 1.2]) assert.equal(steadyRange([[-size, size]], false, first), first);
  assert.ok(steadyRange([[-2, 2]], false, first)[1] > 2);
  assert.ok(steadyRange([[-0.1, 0.1]], false, first)[1] < 0.2);
});

test("only the end that was outgrown moves, and a drag to ten times the size moves it a few times", () => {
  const ranges = new Set([steadyRange([[0, 1]], false, null)]);
  for (let size = 1; size < 10; size += 0.01) ranges.add(steadyRange([[0, size]], false, [...ranges].at(-1)));
  assert.ok(ranges.size <= 7);
  assert.equal(new Set([...ranges].map(([low]) => low)).size, 1);
});

test("a constant is shown against zero, and holds its axis too", () => {
  const range = steadyRange([[4, 4 + 1e-9]], false, null);
  assert.ok(range[0] <= 0 && range[1] > 4);
  for (const value of [1, 4.4]) assert.equal(steadyRange([[value, value]], false, range), range);
});

test("whatever the values do, the axis holds them", () => {
  const random = seeded(3);
  for (const log of [false, true]) {
    let range = null;
    for (let i = 0; i < 2000; i++) {
      const level = (random() - (log ? 0 : 0.5)) * 10 ** (6 * random() - 3);
      const values = [level, level * (1 + 10 ** (9 * random() - 8))];
      range = steadyRange([values], log, range);
      for (const value of log ? values.map(Math.log10) : values) assert.ok(range[0] <= value && value <= range[1]);
    }
  }
});

test("the time axis holds while the run fits it", () => {
  assert.deepEqual([steadyEnd(4, 0), steadyEnd(2, 4), steadyEnd(1, 4)], [4, 4, 1]);
  assert.ok(steadyEnd(4.1, 4) > 5);
});

test("a loop that is drawn with fewer points keeps within half a pixel of every sample", () => {
  const angles = times(20_000, 3000);
  const [x, y] = [angles.map(Math.cos), angles.map(Math.sin)];
  const drawn = trace({ x, y }, 0, false, pixelOf([-1, 1], [-1, 1], false, { width: 100, height: 100 }));
  assert.ok(drawn.x.length < 700);
  for (let i = 0; i < x.length; i += 37)
    assert.ok(drawn.x.some((_, k) => 50 * Math.hypot(drawn.x[k] - x[i], drawn.y[k] - y[i]) <= 0.5));
});
