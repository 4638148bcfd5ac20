// A visitor in Hands on, who follows a script. The run and the judge are the stage's own modules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { LiveRun } from "../../assets/stage/runtime/live-run.js";
import { Local } from "../../assets/stage/runtime/local.js";
import { NO_HAND } from "../../assets/stage/runtime/session.js";
import { tableFile } from "../../assets/stage/sharing/table-file.js";
import { Attempt } from "../../assets/stage/teaching/attempt.js";

const { setup, bundles, values, challenge, script } = JSON.parse(readFileSync(0, "utf8"));
const local = new Local(setup);
local.bundle = async (variant) => Uint8Array.from(Buffer.from(bundles[variant], "base64")).buffer;

async function fresh(wanted) {
  const answer = await local.fetchRun({ values: { ...wanted, live: true } });
  assert.ok(answer.session && !answer.notices.length, answer.refusal ?? answer.notices[0]);
  return answer;
}

let live = new LiveRun((await fresh(values)).session);
let refusal = "";
const attempt = new Attempt(challenge?.seconds ?? 0);

const visitor = {
  assert,
  live: () => live,
  csv: () => tableFile(live.session.run, live.pinnedRuns).text(),
  restart: () => void (live = new LiveRun(live.session.restarted(), live.ghosts)),
  /** Only controls that are on screen can be set. */
  async set(changes) {
    const { session, controls } = await fresh({ ...live.session.settings.changes, ...changes });
    const hidden = Object.keys(changes).filter((name) => !controls.some((control) => control.name === name));
    assert.ok(!challenge || !hidden.length, `${hidden} is not offered`);
    if (live.mustRestartFor(session)) live = new LiveRun(session, live.ghosts);
    else live.change(session);
  },
  read(plot, curve) {
    const { curves } = live.session.run.panels.flat().find(({ name }) => name === plot);
    return curves.find(({ name }) => name === curve).y.data.at(-1);
  },
  readout: (name, run = live.session.run) => run.readouts.find((each) => each.name === name)?.value.data.at(-1),
  /** `hand` may be a function of the seconds since this call. */
  run(seconds, hand = {}) {
    for (let t = 0; t < seconds - 1e-9 && !refusal; t += 1 / live.session.live.rate) {
      refusal = live.advance({ ...NO_HAND, ...(typeof hand === "function" ? hand(t) : hand) });
      if (challenge) attempt.observe(live.session.conditions(challenge.id), live.session.t);
    }
  },
};
const AsyncFunction = fresh.constructor;
await new AsyncFunction(...Object.keys(visitor), script)(...Object.values(visitor));

const finite = (node) =>
  typeof node === "number"
    ? Number.isFinite(node)
    : !node || typeof node !== "object" || Object.values(node).every(finite);
const { run, state, history } = live.session;
const ended = {
  solved: attempt.solved,
  conditions: challenge && live.session.conditions(challenge.id),
  refusal,
  finite: finite(run),
  residual: run.residual,
  notes: run.notes,
  state: [...state],
  rows: history.length,
};
console.log(JSON.stringify(ended));
