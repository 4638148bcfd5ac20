import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { byClaim } from "../../assets/stage/drawing/rack.js";

const [a, b, c] = [{ leftOut: true }, { leftOut: false }, { leftOut: false }].map((slot, id) => ({ id, ...slot }));

test("the visitor's choice comes first, then what the scene is about, then the rest", () => {
  assert.deepEqual(byClaim([a, b, c], [], false), [b, c, a]);
  assert.deepEqual(byClaim([a, b, c], [a, c], false), [a, c, b]);
});

test("a presentation omits what is beside the point, and a slot that has gone has no claim", () => {
  assert.deepEqual(byClaim([a, b], [c, a], true), [b]);
});

test("an enlarged slot is alone", () => {
  const large = { ...a, enlarged: true };
  assert.deepEqual(byClaim([large, b, c], [c], true), [large]);
});
