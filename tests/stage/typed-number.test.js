import assert from "node:assert/strict";
import { test } from "node:test";
import { typedNumber } from "../../assets/stage/controls/typed-number.js";

test("a slider's box reads a number as people write it, with the box's own unit", () => {
  const read = { "1,5": 1.5, "0,425": 0.425, "１。２": 1.2, "−.5": -0.5, " 2e-3 ": 0.002, "9.8 m/s²": 9.8 };
  for (const [typed, value] of Object.entries(read)) assert.equal(typedNumber(typed, "m/s²"), value, typed);
  assert.equal(typedNumber("30°", "°"), 30);
});

test("it does not guess at another unit or a separator of thousands", () => {
  for (const typed of ["50 cm", "2 mm", "1,000", "1 000", "1,000.5", "1.2.3", "pi/2", "m", ""])
    assert.ok(Number.isNaN(typedNumber(typed, "m")), typed);
});
