import "./dom.js";
import { nextTick } from "node:process";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Progress } from "../../assets/stage/course/progress.js";
import { Walkthrough } from "../../assets/stage/teaching/walkthrough.js";
import { numbers, words } from "./support.js";

const steps = ["one", "two"].map((id) => ({ id, title: id, question: `${id}?`, choices: ["no", "yes"], correct: 1 }));
const answered = () => new Promise(nextTick);

const pages = Object.fromEntries(["home", "pendulum", "double_pendulum"].map((path) => [path, { path }]));
const because = async ({ id }) => ({ text: `Because ${id}.`, wrong: { 0: `Not ${id}.` } });

function started(t, { presenting = false, explain = because, next = null, chapters = [["one", "two"]], measure } = {}) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  localStorage.clear();
  const scenes = [];
  const page = { scene: "pendulum", page: {}, steps, chapters: chapters.map((steps) => ({ title: "", steps })) };
  const walkthrough = new Walkthrough(
    { ...page, words, next, catalogue: { pages, words }, api: "/school/lab/_lab", keepLang: true, lang: "zh" },
    {
      set: (step) => scenes.push(step?.id ?? null),
      run: () => walkthrough.started(),
      explain,
      measure,
      presenting: () => presenting,
      progressed() {},
    },
  );
  walkthrough.start();
  const { element } = walkthrough;
  const press = (label, detail = 1) =>
    [...element.querySelectorAll("button")]
      .find((button) => button.textContent === label)
      .dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
  const watch = () => (t.mock.timers.tick(3000), answered());
  return { walkthrough, scenes, press, watch, text: () => element.querySelector("p").textContent };
}

test("a prediction runs the scene, and is judged after it has been watched", async (t) => {
  const { press, watch, text, scenes } = started(t);
  press("no");
  await answered();
  assert.equal(text(), "one?");
  await watch();
  assert.equal(text(), "wrong Not one. Because one.");
  press("next");
  press("yes");
  await watch();
  assert.equal(text(), "right Because two.");
  press("explore");
  assert.deepEqual(scenes, ["one", "two", null]);
});

test("in a presentation only the clicker reveals, and back returns to the question", async (t) => {
  const { walkthrough, press, watch, text } = started(t, { presenting: true });
  press("yes");
  await watch();
  assert.equal(text(), "one?");
  walkthrough.forward();
  await answered();
  assert.equal(text(), "right Because one.");
  walkthrough.back();
  assert.deepEqual([text(), walkthrough.progress], ["one?", { phase: "predict", guess: -1, typed: "" }]);
});

test("the second click of a double click answers nothing", (t) => {
  const { walkthrough, press } = started(t);
  press("yes", 2);
  assert.deepEqual(walkthrough.progress, { phase: "predict", guess: -1, typed: "" });
});

test("an explanation that comes late is not shown under the next question", async (t) => {
  let arrive;
  const { walkthrough, press, watch, text } = started(t, { explain: () => new Promise((done) => (arrive = done)) });
  press("yes");
  await watch();
  walkthrough.start("two");
  arrive({ text: "Because one.", wrong: {} });
  await answered();
  assert.equal(text(), "two?");
});

test("a changed scene keeps the step's words and its way on, and offers the step's scene again", async (t) => {
  const { walkthrough, press, watch, text, scenes } = started(t);
  const notice = () => walkthrough.element.querySelector(".changed");
  press("yes");
  await watch();
  assert.ok(notice().hidden);
  walkthrough.fit(false);
  assert.deepEqual([text(), notice().hidden], ["right Because one.", false]);
  press("restore");
  press("next");
  assert.deepEqual(scenes, ["one", "one", "two"]);
});

test("a prediction is tested on the step's own scene", (t) => {
  const { walkthrough, press, scenes } = started(t);
  walkthrough.fit(false);
  press("yes");
  assert.deepEqual([scenes, walkthrough.progress.phase], [["one", "one"], "run"]);
});

test("the last step leads to the first of the next page, in the chosen language", async (t) => {
  const { walkthrough, press } = started(t, { next: { name: "double_pendulum", label: "", step: "chaos" } });
  walkthrough.start("two");
  walkthrough.resume(walkthrough.stop, { phase: "reveal", guess: 1 });
  await answered();
  press("next_page");
  assert.equal(location.href, "http://localhost/school/lab/double_pendulum?step=chaos&lang=zh");
});

test("Guide me ends with its chapter, and offers the next one", async (t) => {
  const { walkthrough, press, watch, scenes } = started(t, { chapters: [["one"], ["two"]] });
  assert.ok(walkthrough.element.querySelector(".where > div > :last-child").disabled);
  press("yes");
  await watch();
  press("next_chapter");
  assert.deepEqual(scenes, ["one", "two"]);
});

test("an answer counts once, even after a reload, and never in a presentation", async (t) => {
  const stored = () => JSON.parse(localStorage.getItem("dynamics-lab.progress"))?.items["step/pendulum/one"];
  const { walkthrough, press, watch } = started(t);
  press("no");
  await watch();
  walkthrough.resume(walkthrough.stop, walkthrough.progress);
  await answered();
  assert.deepEqual({ ...stored(), at: 0 }, { at: 0, right: 0, wrong: 1, missed: true });
  walkthrough.director.presenting = () => true;
  walkthrough.back();
  press("yes");
  walkthrough.forward();
  await answered();
  assert.equal(stored().right, 0);
});

test("a clicker takes a course to its next page, still presenting, and one click too many goes no further", async (t) => {
  const { walkthrough } = started(t, { presenting: true });
  const [first, second] = [walkthrough.stop, { key: "step/double_pendulum/twin", page: "double_pendulum", id: "twin" }];
  walkthrough.course = { id: "dynamics", title: "", chapters: [{ title: "", steps: [first, second] }] };
  walkthrough.resume(first, { phase: "reveal", guess: -1 });
  await answered();
  const went = t.mock.method(history, "pushState");
  walkthrough.forward();
  walkthrough.forward();
  assert.equal(went.mock.callCount(), 1);
  assert.equal(location.search, "?course=dynamics&step=twin&present=1&lang=zh");
  assert.equal(new Progress().place("dynamics").key, "step/pendulum/one");
});

for (const [typed, verdict] of [
  ["2.09", "right"],
  ["１,９１ s", "right"],
  ["2.11", "wrong"],
  ["-2", "wrong"],
  ["2 ms", "wrong"],
  ["2000 ms", "right"],
  ["2 m", null],
  ["2,000", null],
]) {
  test(`“${typed}” for a period of 2 s within 5% is ${verdict ?? "asked for again"}`, async (t) => {
    const run = { t: numbers([0, 1, 2]), readouts: [{ name: "period", unit: "s", value: numbers([9, 2, 9]) }] };
    const { walkthrough, watch, text } = started(t, { measure: async () => run });
    const number = { readout: "period", unit: "s", tolerance: 5, t: 1 };
    walkthrough.ask({ id: "own", title: "", question: "How long?", choices: [], explain: "", number });
    const box = Object.assign(walkthrough.element.querySelector("input"), { value: typed });
    box.dispatchEvent(new Event("input"));
    box.form.dispatchEvent(new Event("submit"));
    await watch();
    assert.equal(text().trim(), verdict ? `How long? ${verdict} reads` : "How long?");
  });
}

test("the explanation is asked for once, as the scene starts, and a wait for it is shown", async (t) => {
  const asked = [];
  const { walkthrough, press, watch, text } = started(t, { explain: () => new Promise((done) => asked.push(done)) });
  press("no");
  assert.equal(asked.length, 1);
  await watch();
  press("working");
  assert.equal(asked.length, 1);
  asked[0](null);
  await answered();
  press("reveal");
  asked[1]({ text: "质量被约去了。", wrong: { 0: "惯性也更大。" } });
  await answered();
  assert.deepEqual([text(), walkthrough.progress.phase], ["wrong 惯性也更大。质量被约去了。", "reveal"]);
});

test("a question about a readout that changes names its moment, even the first", (t) => {
  const { walkthrough } = started(t);
  const shown = [0, null].map((moment) => {
    const number = { readout: "torque", unit: "N·m", tolerance: 5, t: moment };
    walkthrough.ask({ id: "own", title: "", question: "How much?", choices: [], explain: "", number });
    return walkthrough.element.querySelector("form").textContent.startsWith("t = 0.00 s:");
  });
  assert.deepEqual(shown, [true, false]);
});

test("a teacher's question with no explanation stays beside its answer", async (t) => {
  const { walkthrough, press, watch, text } = started(t);
  walkthrough.ask({ id: "own", title: "", question: "Does it fall?", choices: ["no", "yes"], correct: 1, explain: "" });
  press("no");
  await watch();
  assert.equal(text(), "Does it fall? wrong yes");
});
