import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrival } from "../../assets/stage/runtime/arrival.js";
import { linkTo, readLink } from "../../assets/stage/runtime/link.js";
import { readQuestion } from "../../assets/stage/teaching/question.js";

const setup = {
  scene: "pendulum",
  page: {},
  chapters: [{ steps: ["mass"] }],
  words: { unknown_link: "{{name}}={{value}}", own_heading: "Question" },
  presets: [{ id: "damped", values: { c: 0.5 }, show: ["phase"] }],
  steps: [{ id: "mass", values: { m: 3 }, compare: { m: 1 }, show: ["energy"] }],
  places: ["code", "experiments.period"],
  live: { challenges: [{ id: "loop", values: { theta0: 0 } }] },
};
const arriving = (query, more = null) => arrival(setup, new URLSearchParams(query), more);
const view = {
  show: ["phase"],
  hide: ["energy.kinetic"],
  zoom: [1, 2.5],
  camera: [30, -10],
  large: "phase",
  sweep: { slider: "L", measure: "peak.angle.theta", view: "map", second: "g", range: "1,", log: "slider" },
};
const link = {
  values: { L: "2", table: "planar;0,-g,0;;R|a+b & c" },
  pinned: [{ m: "3" }, {}, { m: "5", L: "2" }, {}],
  t: "1.5",
  step: "mass",
  course: "dynamics",
  chapter: "2",
  challenge: null,
  place: "experiments.period",
  present: true,
  bare: false,
  view,
};

test("a link gives back all that was on screen", () => {
  assert.deepEqual(readLink(linkTo(setup, link).searchParams), { ...link, preset: null });
  assert.deepEqual(readLink(linkTo(setup, { ...link, pinned: [{}] }).searchParams).pinned, [{}]);
});

test("a link carries the language only if it was chosen, and a switch as 0 or 1", () => {
  const written = (keepLang) => linkTo({ lang: "zh", keepLang }, { ...link, values: { ghost: false } }).searchParams;
  assert.deepEqual([written(true).get("lang"), written(false).get("lang")], ["zh", null]);
  assert.equal(written(false).get("ghost"), "0");
});

test("an own question travels as text, and only whole", () => {
  const question = { question: "=Is <b>m</b> & 质量?", choices: ["a,b", "c"], correct: 1, explain: "It cancels." };
  const { searchParams } = linkTo(setup, { ...link, step: "own", question });
  assert.deepEqual(readQuestion(searchParams, setup.words), { ...question, id: "own", values: {}, title: "Question" });
  assert.deepEqual(readLink(searchParams).values, link.values);
  searchParams.set("question.correct", "3");
  assert.equal(readQuestion(searchParams, setup.words), null);
});

test("a link that only names a step, a preset or a challenge gets all that goes with it", () => {
  const step = arriving("step=mass");
  assert.deepEqual([step.values, step.pinned, step.view.show], [{ m: 3 }, [{ m: 1 }], ["energy"]]);
  assert.deepEqual(arriving("preset=damped&L=2").values, { c: 0.5, L: "2" });
  assert.deepEqual(arriving("challenge=loop").values, { theta0: 0, live: true });
});

test("a link with values of its own keeps them under a step or a challenge", () => {
  const changed = arriving("step=mass&L=2");
  assert.deepEqual([changed.values, changed.pinned], [{ L: "2" }, []]);
  assert.deepEqual(arriving("challenge=loop&L=2").values, { L: "2", live: true });
});

test("what does not exist is named, and the rest of the link opens", () => {
  const { doubts, values, t } = arriving("preset=x&step=y&challenge=z&t=soon&tab=w&L=2");
  assert.deepEqual(doubts, ["preset=x", "step=y", "challenge=z", "t=soon", "tab=w"]);
  assert.deepEqual([values, t], [{ L: "2" }, 0]);
});

test("a link of the release, with one pinned run, opens as it did", () => {
  const pinned = (query) => readLink(new URLSearchParams(query)).pinned;
  assert.deepEqual(["pin=1&pin.L=2", "pin.L=2", "pin=1", "pin=0", "pin=x", ""].map(pinned), [
    [{ L: "2" }],
    [{ L: "2" }],
    [{}],
    [],
    [],
    [],
  ]);
});

test("a step may pin several runs, and show any two quantities", () => {
  const steps = [{ id: "mass", values: {}, compare: [{ L: 2 }, { L: 3 }], show: ["state.omega-vs-angle.theta"] }];
  const { pinned, view } = arrival({ ...setup, steps }, new URLSearchParams("step=mass"), null);
  assert.deepEqual([pinned, view.show], [steps[0].compare, steps[0].show]);
});

test("an experiment that is a sweep opens it, unless the link is of a screen on which it had been closed", () => {
  const sweep = { slider: "theta0", measure: "period" };
  const own = { ...setup, experiments: [{ id: "period", values: { duration: 20 }, sweep }] };
  const opened = (query) => {
    const { values, view, place } = arrival(own, new URLSearchParams(query), null);
    return [values, view.sweep, place];
  };
  assert.deepEqual(opened("experiment=period"), [{ duration: 20 }, sweep, "experiments.period"]);
  assert.deepEqual(opened("experiment=period&L=2"), [{ L: "2" }, sweep, "experiments.period"]);
  const closed = linkTo(own, {
    ...link,
    values: {},
    step: null,
    course: null,
    chapter: null,
    view: { ...view, sweep: null },
  });
  assert.deepEqual(opened(closed.search), [{}, null, "experiments.period"]);
});

test("an experiment pins its runs beside its own scene, and never beside a link's", () => {
  const bodies = { id: "period", values: { ghost: false }, show: ["angle"], compare: [{ body: "rod" }] };
  const opened = (query) => arrival({ ...setup, experiments: [bodies] }, new URLSearchParams(query), null);
  assert.deepEqual(opened("experiment=period").pinned, [{ ghost: false, body: "rod" }]);
  assert.deepEqual(opened("experiment=period").view.show, ["angle"]);
  assert.deepEqual(opened("experiment=period&L=2").pinned, []);
  assert.deepEqual(opened("experiment=period&sweep=L").pinned, []);
  assert.deepEqual(opened("experiment=period&pin=1&pin.m=2").pinned, [{ m: "2" }]);
  assert.deepEqual(opened("tab=experiments.period").pinned, []);
});
