import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Scene } from "../../assets/stage/runtime/scene.js";
import { Server } from "../../assets/stage/runtime/server.js";
import { words } from "./support.js";

/** A scene whose server answers when it is told to. */
function slowScene(t) {
  const asked = [];
  class Slow extends Server {
    fetchRun({ values }) {
      const answer = { run: {}, values, defaults: { L: 1 }, resets: {}, controls: [], notices: [] };
      return new Promise((resolve, reject) => asked.push({ answer: () => resolve(answer), fail: reject }));
    }
  }
  const scene = new Scene({ words }, Slow, new Proxy({}, { get: () => () => {} }));
  t.after(() => scene.server.close());
  return { scene, asked };
}

test("whoever hands out a file waits for the run of the typed value", async (t) => {
  const { scene, asked } = slowScene(t);
  scene.edit("L", 2, false);
  const saved = scene.caughtUp().then(() => scene.shown?.values);
  await setImmediate();
  asked[0].answer();
  assert.deepEqual(await saved, { L: 2 });
});

test("nobody waits for a server that is out of reach", async (t) => {
  const { scene, asked } = slowScene(t);
  scene.edit("L", 2, false);
  const waited = scene.caughtUp();
  asked[0].fail(new Error("lost"));
  await waited;
  await scene.caughtUp();
  assert.equal(scene.shown, null);
});
