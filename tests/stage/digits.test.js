import assert from "node:assert/strict";
import { test } from "node:test";
import { alike, areZero, exact, figure, noiseIn, typicalSizes } from "../../assets/stage/drawing/digits.js";
import { numbers, seeded } from "./support.js";

test("a printed number reads back to four significant figures", () => {
  const random = seeded(1);
  for (let i = 0; i < 2000; i++) {
    const value = (random() - 0.5) * 10 ** (20 * random() - 10);
    const read = Number(figure(value).replaceAll("−", "-"));
    assert.ok(Math.abs(read - value) <= 5.01e-4 * Math.abs(value), `${value} reads ${read}`);
  }
});

test("a number keeps its decimals as it rises and falls, and zero always reads 0", () => {
  const printed = [-0.0123, 0.5, 12.34567].map((value) => figure(value, { typical: 5 }));
  assert.deepEqual(printed, ["−0.012", "0.500", "12.346"]);
  for (const typical of [0, 0.001, 5, 1e7]) assert.equal(figure(0, { typical }), "0");
  assert.equal(figure(-0.0001, { typical: 5 }), "0");
});

test("what is not a number is a dash, and a count has no decimals", () => {
  assert.deepEqual([figure(NaN), figure(Infinity), exact(12, 4, 0), exact(1.5, 4, 0)], ["–", "–", "12", "1.500"]);
});

test("rounding noise reads 0 beside real numbers, and a small signal does not", () => {
  const group = [numbers([9.81, -9.81]), numbers([1e-15, -3e-16]), numbers([1e-5, 0])];
  assert.deepEqual(areZero(group), [false, true, false]);
  assert.equal(figure(1e-15, { noise: noiseIn(group) }), "0");
  assert.equal(figure(1e-5, { noise: noiseIn(group) }), "1.000e−5");
});

test("one spike does not change a typical size", () => {
  assert.deepEqual(typicalSizes(numbers([1e6, ...Array(99).fill(-2)]), 0), [2]);
});

test("a run of nothing but rounding noise reads 0", () => {
  assert.equal(figure(-5.92e-12, { noise: noiseIn([numbers([-5.92e-12, 3e-11])]) }), "0");
  assert.equal(figure(-1.5e-13, { noise: noiseIn([numbers([-1.5e-13, 2e-14])]) }), "0");
});

test("numbers side by side have the same decimals, except one that is far smaller", () => {
  const values = [-3.4213, 0.5162, 12.06, 0.002];
  const printed = alike(values.map(Math.abs)).map((typical, i) => figure(values[i], { typical }));
  assert.deepEqual(printed, ["−3.42", "0.52", "12.06", "0.002000"]);
});
