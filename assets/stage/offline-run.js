// The offline copy of a scene that the server computes: one saved run.
/** @import {Arrangement, Setup, Step} from "./types.js" */
import { Board } from "./drawing/board.js";
import { showKey } from "./controls/dialogs.js";
import { button, el, rich } from "./dom.js";
import { loadPlotly } from "./drawing/figure.js";
import { Header } from "./controls/header.js";
import { onKey } from "./controls/keys.js";
import { decode, fromBase64 } from "./runtime/samples.js";
import { captions, inWords } from "./runtime/values.js";
import { Walkthrough } from "./teaching/walkthrough.js";

/** @param {{setup: Setup, run: string, pinned: string[], view: Partial<Arrangement> & {t?: number, question?: Step}}} saved */
export async function play({ setup, view, ...packed }) {
  await loadPlotly();
  const answer = decode(fromBase64(packed.run));
  const pinned = packed.pinned.map((text) => decode(fromBase64(text)));
  const root = el("div", { class: "stage", lang: setup.lang, "data-state": "ready" });
  const ignored = { touched() {}, pose() {}, rearranged() {}, async caughtUp() {} };
  const board = new Board(root, setup, { ...ignored, captions: () => captions(answer, pinned, setup.words) });
  const header = new Header(setup, () => {}, [button(setup.words.key, () => showKey(root, setup))]);
  const values = answer.controls.flatMap((control) => [
    el("dt", {}, rich(control.label)),
    el("dd", {}, inWords(control, answer.values)),
  ]);
  const side = el(
    "div",
    { class: "side" },
    el("dl", { class: "controls saved", tabIndex: 0 }, ...values),
    board.pinTable.element,
  );
  const strip = new Walkthrough(setup, {
    set: (step) => step && board.clock.restart(false),
    run: () => board.clock.restart(true),
    explain: async () => null, // an own question brings its explanation
    presenting: () => false,
    progressed() {},
  });
  const deck = el("div", { class: "deck" }, side, board.equation.element);
  root.append(header.element, strip.element, board.motion, deck, board.rack.element);
  document.querySelector("main")?.append(root);
  document.addEventListener("keydown", (event) => onKey(event, root, board.clock));
  for (const { shapes } of answer.run?.views ?? []) for (const shape of shapes) shape.handle = "";
  board.pins = pinned.map(({ run }) => run);
  board.pinTable.describe(answer, pinned);
  board.arrange(view);
  board.load(answer.run);
  board.clock.seek(Number(view.t) || 0);
  board.clock.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  if (view.question) strip.ask(view.question);
}
