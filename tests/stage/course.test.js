import "./dom.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { bearings, locate, resumption, stepAddress, stopsOf, within } from "../../assets/stage/course/course.js";
import { Progress } from "../../assets/stage/course/progress.js";

const KEY = "dynamics-lab.progress";
const step = (id, page = "pendulum") => ({ key: `step/${page}/${id}`, page, id, title: id });
const [a, b, c, d] = [step("a"), step("b", "robot"), step("c"), step("d")];
const week = { id: "interview.arms", reviews: true, chapters: [[a, b], [c], [d]].map((steps) => ({ steps })) };
const order = (course, here) => stopsOf(course, new Progress(), here).map(({ id, chapter }) => id + chapter);

beforeEach(() => localStorage.clear());

test("what was missed begins each later day, until it is right", () => {
  new Progress().record(a.key, false);
  new Progress().record(b.key, true);
  assert.deepEqual(order(week), ["a0", "b0", "a1", "c1", "a2", "d2"]);
  assert.deepEqual(order({ ...week, reviews: false }), ["a0", "b0", "c1", "d2"]);
  new Progress().record(a.key, null); // seeing the answer does not mend it
  assert.equal(order(week).length, 6);

  const here = locate(week, "pendulum", "a", "2");
  new Progress().record(a.key, true);
  const { previous, next, number, count } = bearings(week, new Progress(), here);
  assert.deepEqual([previous.id, next.id, number, count], ["b", "c", 1, 2]);
  assert.deepEqual(order(week), ["a0", "b0", "c1", "d2"]);
});

test("an address finds its step again, on its own day or on a later one", () => {
  new Progress().record(a.key, false);
  const site = { pages: { pendulum: { path: "pendulum.html" }, robot: { path: "robot.html" } } };
  for (const stop of stopsOf(week, new Progress())) {
    const { searchParams } = stepAddress(site, week, stop);
    assert.deepEqual(locate(week, stop.page, searchParams.get("step"), searchParams.get("chapter")), stop);
  }
  for (const chapter of ["0", "1", "99", "2.5", "x"]) assert.equal(locate(week, "pendulum", "c", chapter).chapter, 1);
  assert.equal(locate(week, "robot", "a"), null);
});

test("Continue goes on from the last step visited, and at the end returns to what was skipped", () => {
  const next = () => resumption(week, new Progress())?.id;
  assert.equal(next(), "a");
  new Progress().visit(week.id, { chapter: 1, key: c.key });
  assert.equal(next(), "c");
  new Progress().record(c.key, true);
  assert.equal(next(), "d");
  new Progress().record(d.key, true);
  assert.equal(next(), "a");
  for (const { key } of [a, b]) new Progress().record(key, true);
  assert.equal(next(), undefined);
});

test("a site plays the steps on the pages that it has, and counts the others", () => {
  const course = within({ pages: { robot: {} } }, week);
  assert.deepEqual([order(course), course.left_out], [["b0"], 3]);
  const misspelt = { chapters: [{ steps: ["pendulm", "robot", "pendulm"].map((page) => ({ page })) }] };
  assert.deepEqual(within({ pages: { robot: {} } }, misspelt).lacking, ["pendulm"]);
});

test("progress from the first release stays whole, and two tabs lose nothing", () => {
  const released = readFileSync("tests/progress_v1.json", "utf8");
  localStorage.setItem(KEY, released);
  const [one, other] = [new Progress(), new Progress()];
  one.record(a.key, true);
  other.visit("dynamics", { chapter: 0, key: a.key });
  other.visit("dynamics", { chapter: 0, key: b.key });
  const now = JSON.parse(localStorage.getItem(KEY));
  for (const key of [a.key, `course/dynamics/0/${b.key}`]) assert.ok(now.items[key] && delete now.items[key]);
  assert.deepEqual(now, JSON.parse(released));
});

test("progress that is damaged or newer is left as it is", () => {
  const sound = { version: 1, items: {}, rounds: [] };
  const faults = [{ version: 2 }, { extra: 1 }, { items: [] }, { items: { x: null } }, { items: { x: { at: 1 } } }];
  for (const text of ["", "{", "null", ...faults.map((fault) => JSON.stringify({ ...sound, ...fault }))]) {
    localStorage.setItem(KEY, text);
    const progress = new Progress();
    progress.record(a.key, true);
    assert.deepEqual([localStorage.getItem(KEY), progress.usable], [text, false]);
  }
});
