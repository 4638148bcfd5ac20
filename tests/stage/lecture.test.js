import "./dom.js";
import assert from "node:assert/strict";
import { Blob } from "node:buffer";
import { beforeEach, test } from "node:test";
import { Editor } from "../../assets/stage/course/editor.js";
import { asCourse, pack, readLecture, unpack, writeLecture } from "../../assets/stage/course/lecture.js";
import { inHand, keep, lectureOf, lectures, shelve } from "../../assets/stage/course/shelf.js";
import { asSlide } from "../../assets/stage/course/slide-form.js";
import { words } from "./support.js";

globalThis.Blob = Blob; // the one that has streams

const TEXT = '=<img src=x onerror="1"> & 质量 {{x}}?';
const slides = [
  { page: "pendulum", scene: "L=2&t=1.5&pin=1&pin.L=1&present=1&question=x", text: TEXT },
  { page: "robot", scene: "", text: "Which?", choices: ["a", "b"], correct: 1 },
  { page: "pendulum", scene: "t=2", text: "How far?", readout: "theta", unit: "°", tolerance: 5 },
];
const lecture = { title: "Week 1", slides };
const pages = Object.fromEntries(["home", "pendulum", "robot"].map((name) => [name, { name, path: name }]));
const site = { pages, words, courses: {} };
const changed = (change) => JSON.stringify({ ...JSON.parse(writeLecture(lecture)), ...change });
const withSlide = (change) => changed({ slides: [slides[0], { ...slides[1], ...change }] });

beforeEach(() => localStorage.clear());

test("a lecture comes back whole from its file and from its link", async () => {
  assert.deepEqual(readLecture(writeLecture(lecture, 1)), lecture);
  const packed = await pack(lecture);
  assert.match(packed, /^[\w-]+$/);
  assert.deepEqual(await unpack(packed), lecture);
  for (const broken of [packed.slice(0, -9), "%%", ""]) await assert.rejects(unpack(broken), /broken_link/);
});

test("a file that cannot be used is refused by its cause", () => {
  for (const [text, message, details = {}] of [
    ["", "not_a_lecture"],
    ['{"version":1,"items":{},"rounds":[]}', "not_a_lecture"],
    [writeLecture(lecture).slice(0, -5), "damaged"],
    [writeLecture(lecture, 2).replace('"Week 1",', '"Week 1"'), "bad_line", { line: 5 }],
    [changed({ version: 2 }), "newer", { version: 2 }],
    [changed({ slides: Array(61).fill(slides[1]) }), "too_many", { limit: 60 }],
    [" ".repeat(300_001), "too_large", { limit: 300 }],
    [changed({ slides: [null] }), "bad_field", { number: 1, field: "page", limit: 0 }],
    [withSlide({ correct: 2 }), "bad_field", { number: 2, field: "correct", limit: 0 }],
    [withSlide({ choises: "a" }), "unknown_field", { number: 2, field: "choises", limit: 0 }],
    [withSlide({ text: "x".repeat(501) }), "long_field", { number: 2, field: "text", limit: 500 }],
  ])
    assert.throws(() => readLecture(text), { message, details });
});

test("a note opens at its moment, and a question at the start", () => {
  const [note, , number] = asCourse(site, "lecture.a", lecture).chapters[0].steps;
  assert.deepEqual([note.scene, note.step.values, note.step.t], ["L=2&t=1.5&pin=1&pin.L=1", { L: "2" }, 1.5]);
  assert.deepEqual([number.scene, number.step.t, number.step.number.t], ["", 0, 2]);
});

test("a scene that is shown twice is two steps", () => {
  const { steps } = asCourse(site, "lecture.a", { title: "", slides: [slides[0], slides[1], slides[0]] }).chapters[0];
  assert.equal(new Set(steps.map(({ key }) => key)).size, 3);
});

test("opening a lecture never replaces one that has been edited since", () => {
  const id = shelve(lecture);
  assert.equal(shelve(lecture), id);
  keep(id, { ...lecture, title: "Mine" });
  assert.notEqual(shelve(lecture), id);
  assert.deepEqual(
    lectures().map(([, { title }]) => title),
    ["Mine", "Week 1"],
  );
});

function editing(id) {
  const readouts = [{ name: "theta", label: "θ", unit: "°", moves: true }];
  const screen = { page: "pendulum", scene: "L=3", t: 1.25, paused: false, readouts };
  const { element } = new Editor(site, id, { screen, changed() {} });
  document.body.replaceChildren(element);
  const set = (selector, properties) =>
    Object.assign(element.querySelector(selector), properties).dispatchEvent(new Event("input", { bubbles: true }));
  const submit = () => element.querySelector("form").dispatchEvent(new Event("submit"));
  return { element, set, submit, click: (title, i = 0) => element.querySelectorAll(`[title=${title}]`)[i].click() };
}

test("a step being written outlasts a reload, and is added with the scene on screen", () => {
  const before = editing(null);
  before.set("[value=number]", { checked: true });
  before.set("[name=text]", { value: TEXT });
  before.set("[name=tolerance]", { value: "0" });
  const { element, set, submit } = editing(null);
  submit();
  assert.equal(element.querySelector("form .complaint").textContent, "needs_tolerance");
  set("[name=tolerance]", { value: "2 %" });
  submit();
  const added = { page: "pendulum", scene: "L=3&t=1.25", text: TEXT, explain: "", readout: "theta", unit: "°" };
  assert.deepEqual(lectureOf(inHand()).slides, [{ ...added, tolerance: 2 }]);
  assert.deepEqual([element.querySelector("li a").textContent, element.querySelector("img")], [TEXT, null]);
});

test("steps are reordered, edited on another page, removed and put back", () => {
  const id = shelve(lecture);
  const { element, click, set, submit } = editing(id);
  click("move_down");
  click("edit");
  set("[name=text]", { value: "Which one?" });
  submit();
  const expected = [{ ...slides[1], text: "Which one?", explain: "" }, slides[0], slides[2]];
  assert.deepEqual(lectureOf(id).slides, expected);
  click("remove", 1);
  assert.equal(lectureOf(id).slides.length, 2);
  [...element.querySelectorAll("button")].find(({ textContent }) => textContent === "put_back").click();
  assert.deepEqual(lectureOf(id).slides, expected);
});

test("a number that is asked for at the start keeps that moment, unless its readout never changes", () => {
  const readouts = [
    { name: "torque", moves: true },
    { name: "period", moves: false },
  ];
  const slides = readouts.map(({ name }) => {
    const fields = new URLSearchParams({ kind: "number", text: "How much?", readout: name, tolerance: "5" });
    return asSlide(fields, null, { page: "pendulum", scene: "", t: 0, readouts });
  });
  const moments = asCourse(site, "lecture.a", { title: "", slides }).chapters[0].steps.map(({ step }) => step.number.t);
  assert.deepEqual(moments, [0, null]);
});
