import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Slot } from "../../assets/stage/drawing/slot.js";
import { numbers, words } from "./support.js";

/** A live run, with one plot and one table of the same numbers. */
function runOf(values) {
  const y = numbers(values, Float64Array);
  const plot = {
    kind: "plot",
    name: "mass",
    label: "",
    curves: [{ name: "M12", label: "", colour: "ink", y, cursor: true }],
  };
  const table = {
    kind: "table",
    name: "matrix",
    label: "",
    rows: [],
    columns: [],
    values: { ...y, shape: [values.length, 1, 1] },
  };
  return { t: numbers(values.keys(), Float64Array), panels: [[plot, table]] };
}

test("a legend and a table print the newest sample, though the drawing is some samples behind", () => {
  const [drawn, newest] = [runOf([-0.5, -0.4623]), runOf([-0.5, -0.4623, -0.4, -0.3282])];
  for (const [chosen, cell] of Object.entries({ mass: ".legend .value", matrix: "td" })) {
    const slot = Object.assign(new Slot({ words }, {}, new Set(), {}), { chosen });
    slot.load(drawn.panels[0], drawn, [], {});
    slot.print(newest, { index: 3, fraction: 0 });
    assert.equal(slot.element.querySelector(cell).textContent, "−0.3282");
  }
});
