import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Legend } from "../../assets/stage/drawing/legend.js";
import { words } from "./support.js";

test("an entry hides its curve and shows it again, and its label stays text", () => {
  const hidden = new Set();
  const legend = new Legend(hidden, () => {}, words);
  legend.list("energy", [{ name: "kinetic", label: "<b>T</b>", colour: "ink" }]);
  const entry = legend.element.querySelector("button");
  assert.equal(entry.textContent, "<b>T</b>");
  entry.click();
  assert.deepEqual([...hidden], ["energy.kinetic"]);
  entry.click();
  assert.equal(legend.hides("kinetic"), false);
});
