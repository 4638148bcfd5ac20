import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { arrival } from "../../assets/stage/runtime/arrival.js";
import { linkTo } from "../../assets/stage/runtime/link.js";
import { words } from "./support.js";

const table = { id: "table", values: { system: "turntable" }, opens: { instead_of: { system: "arm" } } };
const presets = [{ id: "fast", values: { qd1: 3 } }, table];
const setup = { page: {}, presets, chapters: [], steps: [], places: ["code"], live: null, words };
const opened = (search, more = null) => arrival(setup, new URLSearchParams(search), more).values;

test("only an empty address opens the beginner's scene, so a stored link opens as it did", () => {
  for (const search of ["", "lang=zh", "embed=true"]) assert.deepEqual(opened(search), table.values);
  for (const search of ["t=1.5", "tab=code", "show=mass", "present=1", "pin=1"]) assert.deepEqual(opened(search), {});
  assert.deepEqual(opened("q2=30"), { q2: "30" });
  assert.deepEqual(opened("live=1"), { live: "1" });
  assert.deepEqual(opened("preset=fast"), { qd1: 3 });
  assert.deepEqual(opened("", { t: 0 }), {});
});

test("a link to the defaults names them, and so comes back to them", () => {
  const { search } = linkTo(setup, { values: {}, pinned: [], place: "", view: { show: [], hide: [] } });
  assert.deepEqual(opened(search), { system: "arm" });
});
