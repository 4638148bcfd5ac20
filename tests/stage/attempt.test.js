import assert from "node:assert/strict";
import { test } from "node:test";
import { Attempt } from "../../assets/stage/teaching/attempt.js";

const ALL = { near: true, slow: true };

function observe(attempt, conditions, from, to) {
  for (let sample = 60 * from; sample <= 60 * to; sample++) attempt.observe(conditions, sample / 60);
  return attempt;
}

test("a challenge is solved once all its conditions have held for its seconds", () => {
  const attempt = observe(new Attempt(2), ALL, 1, 2.5);
  assert.deepEqual([attempt.solved, attempt.heldFor], [false, 1.5]);
  assert.ok(observe(attempt, ALL, 2.5, 3).solved);
});

test("one failing condition is enough to fail, and so is another scene", () => {
  assert.ok(!observe(new Attempt(0), { near: true, slow: false }, 0, 5).solved);
  assert.ok(!observe(new Attempt(0), null, 0, 5).solved);
});

test("a break of one sample starts the timer again", () => {
  const attempt = observe(new Attempt(2), ALL, 0, 1.5);
  attempt.observe({ near: false, slow: true }, 1.51);
  assert.equal(attempt.heldFor, 0);
  assert.ok(!observe(attempt, ALL, 2, 3.5).solved);
});

test("rewinding starts the timer again", () => {
  const attempt = observe(new Attempt(2), ALL, 0, 1.5);
  assert.ok(!observe(attempt, ALL, 1, 2.5).solved);
});

test("a challenge without seconds is solved by one sample", () => {
  assert.ok(observe(new Attempt(0), ALL, 3, 3).solved);
});
