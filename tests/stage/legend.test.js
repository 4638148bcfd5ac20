import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Legend } from "../../assets/stage/drawing/legend.js";

test("an entry hides its curve and shows it again, and its label stays text", () => {
  const hidden = new Set();
  const legend = new Legend(hidden, () => {});
  legend.list("energy", [{ name: "kinetic", label: "<b>T</b>", colour: "ink" }]);
  const entry = legend.element.querySelector("button");
  assert.equal(legend.element.textContent, "<b>T</b>");
  assert.equal(entry.getAttribute("aria-label"), "<b>T</b>");
  entry.click();
  assert.deepEqual([...hidden], ["energy.kinetic"]);
  entry.click();
  assert.equal(legend.hides("kinetic"), false);
});

test("a value's room never shrinks, so that the entries stay where they are", () => {
  const legend = new Legend(new Set(), () => {});
  legend.list("energy", [{ name: "kinetic", label: "T", colour: "ink" }]);
  const widths = ["0", "−1.234", "−12.3456", "0"].map((text) => {
    legend.print(0, text);
    return parseFloat(legend.element.querySelector(".value").style.width);
  });
  assert.ok(widths[0] === widths[1] && widths[1] < widths[2] && widths[2] === widths[3]);
});
