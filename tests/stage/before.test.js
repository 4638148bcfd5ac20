import assert from "node:assert/strict";
import { test } from "node:test";
import { Before } from "../../assets/stage/runtime/before.js";

/** The run that is kept after each of these changes, where the n-th change finds run n on show. */
function kept(...changes) {
  const before = new Before();
  return changes.map(([name, held, time], i) => (before.note(name, held, i + 1, time), before.run));
}

test("a drag keeps the run from its start, however long it takes, and the next drag keeps its own", () => {
  assert.deepEqual(kept(["L", true, 0], ["L", true, 5000], ["L", false, 9000], ["L", true, 9100]), [1, 1, 1, 4]);
});

test("quick presses of an arrow key are one change, and a pause or another value begins a new one", () => {
  assert.deepEqual(kept(["L", false, 0], ["L", false, 300], ["L", false, 3000], ["m", false, 3100]), [1, 1, 3, 4]);
});
