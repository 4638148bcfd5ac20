import assert from "node:assert/strict";
import { test } from "node:test";
import { steadyRange } from "../../assets/stage/drawing/curves.js";
import { ticksFor } from "../../assets/stage/drawing/ticks.js";
import { seeded } from "./support.js";

/** The value of a label or a factor, such as −0.5, 10⁻⁶ or ×10⁴. */
function read(text) {
  const power = text.normalize("NFKC").replace("−", "-").replace("×", "");
  return text.normalize("NFKC") === text ? Number(power) : 10 ** Number(power.slice(2));
}

test("every axis has two labels or more, which are short, differ, and tell the truth", () => {
  const random = seeded(5);
  for (let i = 0; i < 6000; i++) {
    const log = i % 3 === 0;
    const level = (random() - (log ? 0 : 0.5)) * 10 ** (14 * random() - 6);
    const other = level * (1 + (i % 3 === 1 ? -1 : 1) * 10 ** (8 * random() - 5));
    const range = steadyRange([[level, other]], log, null);
    const most = 0.5 + 9 * random() ** 2;
    const { values, texts, factor } = ticksFor(range, log, most);
    const about = JSON.stringify({ range, log, most, texts, factor });
    assert.ok(values.length >= 2 && values.length <= Math.max(most + 1, 3), about);
    assert.equal(new Set(texts).size, values.length, about);
    values.forEach((value, k) => {
      const part = ((log ? Math.log10(value) : value) - range[0]) / (range[1] - range[0]);
      assert.ok(part > -1e-6 && part < 1 + 1e-6 && texts[k].length <= 6, about);
      assert.ok(Math.abs(read(texts[k]) * read(factor || "1") - value) <= 1e-9 * Math.abs(value), about);
    });
  }
});

test("the labels of an axis have the same decimals, and zero reads 0", () => {
  assert.deepEqual(ticksFor([-0.6, 1.1], false, 4).texts, ["−0.5", "0", "0.5", "1.0"]);
  assert.deepEqual(ticksFor([0, 10], false, 9).texts, ["0", "2", "4", "6", "8", "10"]);
  assert.deepEqual(ticksFor([-9.5, 0.5], true, 4).texts, ["10⁻⁹", "10⁻⁶", "10⁻³", "10⁰"]);
});
