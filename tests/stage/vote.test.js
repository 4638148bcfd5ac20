import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Vote } from "../../assets/stage/teaching/vote.js";
import { Voter } from "../../assets/vote/voter.js";
import { words } from "./support.js";

const STEP = { id: "own", question: "Over the top?", choices: ["No", "Only just", "Yes"] };
const POLL = { name: "first", question: "Over the top?", choices: ["No", "Yes"], state: "open", mine: null };

/** Takes over the clock and the network. `server.answer` is what comes back, and `server.heard` what was sent. */
function network(t, answer) {
  const server = { answer, statuses: [], down: false, heard: [] };
  const ticks = [];
  t.mock.method(globalThis, "setInterval", (tick) => ticks.push(tick));
  t.mock.method(navigator, "sendBeacon", (_, body) => server.heard.push(JSON.parse(body)));
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    if (server.down) throw new TypeError("offline");
    if (body) server.heard.push(JSON.parse(body));
    const status = server.statuses.shift() ?? 200;
    return { status, ok: status === 200, json: async () => structuredClone(server.answer) };
  });
  server.says = async (change) => {
    Object.assign(server.answer, change);
    for (const tick of ticks) tick();
    await settle();
  };
  server.orders = () => server.heard.map(({ action }) => action).filter((action) => action !== "look");
  document.body.replaceChildren();
  return server;
}

const visible = (selector) => [...document.querySelectorAll(selector)].filter((part) => !part.closest("[hidden]"));
const texts = (selector) => visible(selector).map((part) => part.textContent);
const named = (label) => visible("button").find((button) => button.textContent === label);

async function present(t, step, phase = "predict") {
  const vote = new Vote({ api: "/_lab", scene: "pendulum", classroom: ["http://localhost"], words });
  document.body.replaceChildren(vote.element);
  t.after(() => vote.stop());
  vote.follow(true, step, phase);
  await settle();
  return vote;
}

async function openVote(t, step = STEP, phase = "predict") {
  const server = network(t, { kept: 0 });
  const vote = await present(t, step, phase);
  named("vote_open").click();
  await settle();
  await server.says({ ...server.heard.at(-1), name: "first", state: "open", count: 0, kept: 1 });
  return { server, vote };
}

test("votes are not shown under other choices to the same question", async (t) => {
  const { server, vote } = await openVote(t);
  await server.says({ state: "revealed", count: 3, tally: [3, 0, 0] });
  assert.deepEqual(texts("label"), ["No3", "Only just0", "Yes0"]);
  vote.follow(true, { ...STEP, choices: ["Yes", "No"] }, "predict");
  assert.deepEqual(texts("label"), []);
  assert.deepEqual(texts("button"), ["vote_open"]);
});

test("a vote outlasts a change of language, under the words that were tapped", async (t) => {
  const { server, vote } = await openVote(t, { ...STEP, id: "top" });
  vote.stop();
  server.answer.state = "left";
  t.mock.method(globalThis, "fetch", async (_, { body }) => {
    server.heard.push(JSON.parse(body));
    if (JSON.parse(body).action === "return") server.answer.state = "open";
    return { ok: true, json: async () => structuredClone(server.answer) };
  });
  await present(t, { id: "top", question: "能越过最高点吗？", choices: ["不能", "勉强", "能"] });
  assert.deepEqual(server.orders(), ["open", "leave", "return"]);
  await server.says({ state: "revealed", count: 1, tally: [0, 0, 1] });
  assert.deepEqual(texts("label"), ["No0", "Only just0", "Yes1"]);
});

for (const [what, step, phase] of [
  ["running the scene", STEP, "run"],
  ["showing the answer", STEP, "reveal"],
  ["leaving the question", null, "predict"],
]) {
  test(`${what} closes the vote, even if the server is away at first`, async (t) => {
    const { server, vote } = await openVote(t);
    server.down = true;
    vote.follow(true, step, phase);
    await settle();
    server.down = false;
    await server.says({});
    assert.deepEqual(server.orders(), ["open", "close"]);
    assert.equal(server.heard.at(-1).key, server.answer.key);
  });
}

test("a pause leaves a vote open, and leaving the page does not", async (t) => {
  const { server, vote } = await openVote(t, STEP, "run");
  vote.follow(true, STEP, "run");
  await settle();
  assert.deepEqual(server.orders(), ["open"]);
  dispatchEvent(new Event("pagehide"));
  assert.deepEqual(server.orders(), ["open", "leave"]);
});

test("the tallies can be saved from a page that has had no vote", async (t) => {
  network(t, { kept: 2 });
  await present(t, null);
  assert.deepEqual(texts("a"), ["vote_save"]);
});

test("an arriving vote leaves the presenter's focus alone", async (t) => {
  const { server } = await openVote(t);
  named("vote_reveal").focus();
  await server.says({ count: 1 });
  assert.ok(document.activeElement === named("vote_reveal"));
});

async function phone(t) {
  const server = network(t, { ...POLL });
  new Voter(document.body, { en: words });
  await settle();
  return server;
}

test("a phone whose cookie has expired is counted, and keeps its focus", async (t) => {
  const server = await phone(t);
  Object.assign(server, { statuses: [409], answer: { ...POLL, mine: 1 } });
  named("Yes").focus();
  named("Yes").click();
  await settle();
  assert.deepEqual(server.heard, Array(2).fill({ name: "first", choice: 1 }));
  assert.deepEqual(texts("[role=status], [aria-pressed=true]"), ["Yes", "counted"]);
  assert.ok(document.activeElement === named("Yes"));
});

test("a phone that refuses cookies is told so", async (t) => {
  const server = await phone(t);
  server.statuses = Array(9).fill(409);
  named("No").click();
  await settle();
  assert.deepEqual([server.heard.length, ...texts("[role=status]")], [2, "no_cookies"]);
});

test("a tap for one poll is not shown in the next", async (t) => {
  const server = await phone(t);
  server.says({ name: "second", choices: ["Yes", "No"] });
  named("No").click();
  await settle();
  assert.deepEqual(texts("[role=status], [aria-pressed=true]"), ["choose"]);
});

test("a tap while the presenter reloads is sent again", async (t) => {
  const server = await phone(t);
  server.answer.state = "left";
  named("No").click();
  await settle();
  await server.says({ state: "open", mine: 0 });
  assert.deepEqual([server.heard.length, ...texts("[role=status]")], [2, "counted"]);
});

test("a phone answers a numeric question with a number, and a note offers no vote", async (t) => {
  const server = await phone(t);
  await server.says({ name: "second", question: "How far? (m)", choices: [], numeric: true });
  for (const value of ["2 kg", "", "-250,0 cm"]) {
    const box = Object.assign(document.querySelector("input"), { value });
    box.form.dispatchEvent(new Event("submit"));
  }
  assert.deepEqual(server.heard, [{ name: "second", choice: -2.5 }]);
  await server.says({ state: "closed" });
  await present(t, { id: "1", question: "Watch this.", choices: [], explain: "" });
  assert.equal(named("vote_open"), undefined);
});
