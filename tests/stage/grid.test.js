// The table's editor, with a declaration that has none of the mechanism page's columns.
import "./dom.js";
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Grid } from "../../assets/stage/controls/grid.js";
import { negated, Sheet } from "../../assets/stage/controls/sheet.js";

const named = (...keys) => Object.fromEntries(keys.map((key) => [key, key]));
const control = {
  name: "parts",
  forms: { short: ["kind", "size", "note"], long: ["kind", "size", "note", "more"] },
  optional: { more: ["more"] },
  filled_by: {},
  extras: { tie: ["to", "size"] },
  most_extras: 1,
  examples: ["short;1, 0;A|s1", "long;1, 0;A|s1||2"],
  settings: { wind: ["short"] },
  choices: { kind: ["A", "B"] },
  wide: [],
  not_copied: ["note"],
  reversible: ["wind"],
  most_rows: 3,
  words: {
    ...named("form", "add", "remove", "reverse", "wind", "replaced", "restore"),
    columns: named("kind", "size", "note", "more", "to"),
    more: named("none", "more", "tie"),
    extras: named("tie"),
    first: { tie: { to: "#" } },
    forms: named("short", "long"),
    how: named("short", "long"),
    choices: { kind: named("A", "B") },
    hints: {},
    empty: {},
  },
};

function opened(values) {
  const grid = new Grid(
    control,
    (name, value) => (values[name] = value),
    () => {},
  );
  grid.show(values.parts, values);
  const box = (label) => grid.element.querySelector(`[aria-label="${label}"]`);
  const type = (label, text) => {
    box(label).value = text;
    for (const kind of ["input", "change"]) box(label).dispatchEvent(new Event(kind));
  };
  const press = (label) => [...grid.element.querySelectorAll("button")].find((b) => b.textContent === label).click();
  return { grid, values, box, type, press };
}

beforeEach(() => sessionStorage.clear());

test("a new row is like the last, with names of its own", () => {
  const { values, type, press } = opened({ parts: "short;1, 0;A|θ1 + l_{c1}|x" });
  type("kind 1", "B");
  press("add");
  press("reverse");
  assert.equal(values.parts, "short;-1, 0;B|θ1 + l_{c1}|x;B|θ2 + l_{c2}");
});

test("optional columns and extra rows appear when they are asked for or used", () => {
  assert.ok(opened({ parts: "long;;A|||2" }).box("more 1"));
  const { values, box, type, press } = opened({ parts: "long;;A|s1" });
  assert.equal(box("more 1"), null);
  type("none", "more");
  type("more 1", "7");
  type("none", "tie");
  press("add");
  type("size 3", "x");
  assert.equal(values.parts, "long;;A|s1||7;A|s2||7;tie|1|x");
  assert.ok(box("none").hidden);
});

test("a vector is reversed inside its brackets", () => {
  const typed = ["0, -g, 1e-3", "(0, 0, -9.81) m/s²", "(a), b - c, 0"];
  assert.deepEqual(typed.map(negated), ["0, g, -1e-3", "(0, 0, 9.81) m/s²", "-(a), -(b - c), 0"]);
});

test("bars in a cell are an absolute value, and never part the cells", () => {
  const sheet = new Sheet(control, "");
  const place = [0, Object.keys(control.settings)[0]];
  const kept = ["-c|qd1| qd1", "|q1| + |θ̇2|", "1|2"].map((typed) => (sheet.set(place, typed), sheet.get(place)));
  assert.deepEqual(kept, ["-c abs(qd1) qd1", "abs(q1) + abs(θ̇2)", "1,2"]);
});

test("the faulty cell is marked, and going back keeps the later edits", () => {
  const { grid, values, box, type } = opened({ parts: "short;;A|1;A|2" });
  type("size 1", "5");
  grid.judge(false, null);
  type("size 1", "5 +");
  type("size 1", "5 + +");
  type("size 2", "7");
  grid.judge(true, [1, "size"]);
  assert.deepEqual(
    [...grid.element.querySelectorAll("[aria-invalid=true]")].map((b) => b.value),
    ["5 + +"],
  );
  assert.ok(grid.undo());
  assert.equal(values.parts, "short;;A|5;A|7");
  assert.notEqual(box("size 1").getAttribute("aria-invalid"), "true");
  grid.judge(false, null);
  assert.ok(!grid.undo());
});

test("a table and its sliders outlast a change of form and a reload", () => {
  const before = opened({ parts: "short;;A|w", w: 3 });
  before.type("form", "long");
  assert.equal(before.values.parts, control.examples[1]);
  const after = opened({ parts: before.values.parts });
  after.type("form", "short");
  assert.deepEqual(after.values, { parts: "short;;A|w", w: 3 });
});

test("one's own table is offered back when it is replaced, and an example is not", () => {
  const { grid, values, press } = opened({ parts: control.examples[1] });
  grid.show("short;;A|w", { w: 3 });
  assert.ok(!grid.element.textContent.includes("replaced"));
  grid.show(control.examples[0], {});
  press("restore");
  assert.deepEqual(values, { parts: "short;;A|w", w: 3 });
});
