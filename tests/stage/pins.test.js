import "./dom.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Pin } from "../../assets/stage/controls/pin.js";
import { PinTable } from "../../assets/stage/drawing/pin-table.js";
import { numbers, words } from "./support.js";

const CONTROLS = ["L", "m"].map((name) => ({ kind: "slider", name, label: name, unit: "", default: 1 }));

/** A length that is not positive has no run. */
function answerTo(values) {
  const readouts = [
    { name: "twice", label: "2L", unit: "", digits: 2, value: { data: [2 * (values.L ?? 1)], shape: [] } },
  ];
  const run = values.L <= 0 ? null : { t: numbers([0, 1]), readouts };
  return { values, run, controls: CONTROLS, defaults: { L: 1, m: 1 } };
}

function pinning() {
  const scene = {
    shown: answerTo({}),
    async caughtUp() {},
    server: { fetchRun: async ({ values }) => answerTo(values) },
  };
  const board = { pinTable: new PinTable(words, () => {}), root: document.body, load() {} };
  const lost = [];
  const pin = new Pin(words, scene, board, { pin() {} }, { changed() {}, lost: () => lost.push(1) });
  const pinAt = async (values) => {
    scene.shown = answerTo(values);
    await pin.button.onclick();
  };
  const table = () => {
    board.pinTable.print(board.pins, 0);
    const rows = [...board.pinTable.element.querySelectorAll("[role=row]")].slice(1);
    return rows.map((row) => [...row.querySelectorAll("[role]")].map((cell) => cell.textContent).join(" "));
  };
  return { pin, pinAt, table, board, lost };
}

test("four runs can be pinned, each once, and each is labelled with what differs and its readouts", async () => {
  const { pin, pinAt, table, board } = pinning();
  for (const L of [0.5, 0.5, 2, 3, 4, 5]) await pinAt({ L });
  assert.deepEqual(table(), ["L 0.5 2 3 4", "2L 1.0 4.0 6.0 8.0"]);
  board.pinTable.element.querySelectorAll("button")[1].click();
  await pinAt({ m: 2 });
  assert.deepEqual(pin.values, [{ L: 0.5 }, { L: 3 }, { L: 4 }, { m: 2 }]);
  assert.deepEqual(table().slice(0, 2), ["L 0.5 3 4 1", "m 1 1 1 2"]);
});

test("a run that cannot be computed is dropped with a message, and the others stay", async () => {
  const { pin, lost, board } = pinning();
  await pin.set([{ L: 2 }, { L: -1 }, { L: 3 }]);
  assert.deepEqual([pin.values, lost.length, board.pins.length], [[{ L: 2 }, { L: 3 }], 1, 2]);
});

test("runs that were still on their way do not come back after Reset", async () => {
  const { pin, board } = pinning();
  await Promise.all([pin.set([{ L: 2 }, { L: 3 }]), pin.set(null)]);
  assert.deepEqual([pin.values, board.pins, board.pinTable.element.hidden], [[], [], true]);
});
