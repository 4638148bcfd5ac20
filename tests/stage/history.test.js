import assert from "node:assert/strict";
import { test } from "node:test";
import { History } from "../../assets/stage/runtime/history.js";

function filled(rows, history = new History(2), first = 0) {
  for (let i = first; i < first + rows; i++) history.append([["pair", Float64Array.of(i, -i)]]);
  return history;
}

test("it keeps the last half minute, in order", () => {
  const history = filled(500);
  assert.equal(history.length, 61);
  assert.deepEqual([...history.row("pair", 0), ...history.row("pair", 60)], [439, -439, 499, -499]);
});

test("rows that follow a truncation take the place of the forgotten ones", () => {
  const history = filled(100);
  history.truncate(2);
  assert.deepEqual([...filled(1, history, 7).read("pair")], [39, -39, 40, -40, 7, -7]);
});

test("what a plot has read does not change as the history grows", () => {
  const history = filled(70);
  const read = history.read("pair");
  const copy = [...read];
  filled(300, history, 70);
  assert.deepEqual([...read], copy);
});
