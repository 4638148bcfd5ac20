import "./dom.js";
import { nextTick } from "node:process";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Walkthrough } from "../../assets/stage/teaching/walkthrough.js";
import { words } from "./support.js";

const steps = ["one", "two"].map((id) => ({ id, title: id, question: `${id}?`, choices: ["no", "yes"], correct: 1 }));
const answered = () => new Promise(nextTick);

function started(t, { presenting = false, explain = async ({ id }) => `Because ${id}.`, next = null } = {}) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const scenes = [];
  const walkthrough = new Walkthrough(
    { steps, words, next, api: "/school/lab/_lab", keepLang: true, lang: "zh" },
    {
      set: (step) => scenes.push(step?.id ?? null),
      run: () => walkthrough.started(),
      explain,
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
  assert.equal(text(), "wrong Because one.");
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
  assert.deepEqual([text(), walkthrough.progress], ["one?", { phase: "predict", guess: -1 }]);
});

test("the second click of a double click answers nothing", (t) => {
  const { walkthrough, press } = started(t);
  press("yes", 2);
  assert.deepEqual(walkthrough.progress, { phase: "predict", guess: -1 });
});

test("an explanation that comes late is not shown under the next question", async (t) => {
  let arrive;
  const { walkthrough, press, watch, text } = started(t, { explain: () => new Promise((done) => (arrive = done)) });
  press("yes");
  await watch();
  walkthrough.open(1);
  arrive("Because one.");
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
  const went = t.mock.method(location, "assign", () => {});
  walkthrough.resume(1, { phase: "reveal", guess: 1 });
  await answered();
  press("next_page");
  assert.equal(
    String(went.mock.calls[0].arguments[0]),
    "http://localhost/school/lab/double_pendulum?step=chaos&lang=zh",
  );
});
