import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Director } from "../../assets/stage/runtime/director.js";
import { Memory } from "../../assets/stage/runtime/memory.js";
import { Scene } from "../../assets/stage/runtime/scene.js";

/** A page with a sweep open, whose address follows its values. `back` gives what Back opens, or null if it leaves. */
function sweeping(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  history.replaceState(null, "", "/pendulum");
  const earlier = [];
  t.mock.method(history, "pushState", () => earlier.push(location.href));
  const memory = new Memory("pendulum", "");
  class Server {
    ask({ values }) {
      memory.keep(new URL(`?${new URLSearchParams({ ...values, sweep: "L" })}`, location.href), {});
    }
  }
  const scene = new Scene({}, Server, { asked() {}, chosen: () => [] });
  const director = new Director({ scene, address: { memory }, board: { clock: { restart() {} } } });
  scene.replace({});
  const back = () => {
    t.mock.timers.tick(1000);
    if (!earlier.length) return null;
    history.replaceState(null, "", earlier.pop());
    return String(memory.wentTo());
  };
  return { director, back };
}

test("Back undoes each click on a sweep's curve or map, however quickly they came", (t) => {
  const { director, back } = sweeping(t);
  director.visit({ L: 2 }, false);
  director.visit({ L: 3, g: 5 }, false);
  t.mock.timers.tick(1000);
  assert.equal(location.search, "?L=3&g=5&sweep=L");
  assert.deepEqual([back(), back(), back()], ["L=2&sweep=L", "sweep=L", null]);
});

test("a whole drag is one step back, and a second click on the same point is none", (t) => {
  const { director, back } = sweeping(t);
  for (const L of [2, 3, 4]) director.visit({ L }, true);
  director.visit({ L: 5 }, false);
  director.visit({ L: 5 }, false);
  assert.deepEqual([back(), back()], ["sweep=L", null]);
});
