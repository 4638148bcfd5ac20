import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "../../assets/stage/runtime/memory.js";

let pages = 0;

/** A lesson that this document has not shown yet. The tab showed it earlier, with L = 2. */
function open(t, search, { type = "navigate", referrer = "", loadName } = {}) {
  const scene = `lesson${pages++}`;
  history.replaceState(null, "", `/lab/${scene}${search}`);
  const name = loadName ?? location.href;
  t.mock.method(performance, "getEntriesByType", () => [{ type, name }]);
  Object.defineProperty(document, "referrer", { value: referrer, configurable: true });
  const memory = new Memory(scene, "");
  sessionStorage.setItem(memory.key, JSON.stringify({ query: "L=2", address: "L=2", more: { t: 3 } }));
  t.after(() => memory.close());
  return memory;
}

const recalled = (memory) => String(memory.recall().query);
const keep = (memory, search) => memory.keep(new URL(search, location.href), { t: 1 });

test("a link from outside shows what it says, and nothing of the tab's past", (t) => {
  assert.equal(recalled(open(t, "")), "");
  assert.equal(recalled(open(t, "", { referrer: "http://localhost/course/week1" })), "");
  assert.equal(open(t, "?L=2").recall().more, null);
});

test("a file in Firefox, whose load is not named by its address, tells opening from reloading", (t) => {
  assert.equal(recalled(open(t, "", { loadName: "document" })), "");
  assert.equal(recalled(open(t, "", { loadName: "document", type: "reload" })), "L=2");
});

test("the home page's link, a reload and Back return to the visitor's scene", (t) => {
  assert.equal(recalled(open(t, "?lang=zh", { referrer: "http://localhost/lab/?lang=zh" })), "L=2");
  for (const type of ["reload", "back_forward"]) assert.deepEqual(open(t, "?L=2", { type }).recall().more, { t: 3 });
  assert.equal(recalled(open(t, "?L=3", { type: "reload" })), "L=3");
});

test("the menu returns to the visitor's scene, even after a link from outside", (t) => {
  const memory = open(t, "");
  keep(memory, "?m=4");
  history.replaceState(null, "", location.pathname);
  assert.equal(recalled(new Memory(memory.path.slice(1), "")), "m=4");
});

test("an embed leaves the tab's storage as it was", (t) => {
  const memory = open(t, "?bare=1", { type: "reload" });
  keep(memory, "?m=4&bare=1");
  assert.equal(JSON.parse(sessionStorage.getItem(memory.key)).query, "L=2");
});

test("a held key changes the address too seldom for Safari to object, and its last value arrives", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const memory = open(t, "");
  const writes = t.mock.method(history, "replaceState");
  for (let i = 1; i <= 1000; i++) {
    keep(memory, `?t=${i}`);
    t.mock.timers.tick(30);
  }
  assert.ok(writes.mock.callCount() < 100);
  assert.equal(recalled(memory), "t=1000"); // as after a reload, with the address still behind
  t.mock.timers.tick(1000);
  assert.equal(location.search, "?t=1000");
});

test("Back opens the earlier address, even a bare one, and a late write does not overwrite it", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const memory = open(t, "");
  keep(memory, "?step=one");
  assert.equal(memory.wentTo(), null);
  keep(memory, "?step=two");
  history.replaceState(null, "", location.pathname);
  assert.equal(String(memory.wentTo()), "");
  t.mock.timers.tick(1000);
  assert.equal(location.search, "");
});

test("a reload finds the newest scene, though the address moved on while the page was being left", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const leaving = open(t, "");
  for (const search of ["?t=1", "?t=7"]) keep(leaving, search);
  t.mock.timers.tick(1000);
  keep(leaving, "?t=7");
  const reloaded = open(t, "?t=1", { type: "reload" });
  sessionStorage.setItem(reloaded.key, sessionStorage.getItem(leaving.key));
  assert.equal(recalled(reloaded), "t=7");
});

test("an edit that has no picture yet leaves the address alone, and outlasts a reload", (t) => {
  const leaving = open(t, "?tab=check");
  leaving.store(new URL("?m=7&tab=check", location.href), {});
  assert.equal(location.search, "?tab=check");
  const reloaded = open(t, "?tab=check", { type: "reload" });
  sessionStorage.setItem(reloaded.key, sessionStorage.getItem(leaving.key));
  assert.equal(recalled(reloaded), "m=7&tab=check");
});
