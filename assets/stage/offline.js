// One saved run, played without a server.
/** @import {Setup} from "./types.js" */
import { Board } from "./board.js";
import { showKey } from "./dialogs.js";
import { button, el, rich } from "./dom.js";
import { loadPlotly } from "./figure.js";
import { Header } from "./header.js";
import { onKey } from "./keys.js";
import { decode } from "./samples.js";

/** @param {{setup: Setup, run: string, view: {t?: number, show?: string[]}}} saved */
export async function play({ setup, run, view }) {
  await loadPlotly();
  const answer = decode(Uint8Array.from(atob(run), (character) => character.charCodeAt(0)).buffer);
  const root = el("div", { class: "stage", lang: setup.lang, "data-state": "ready" });
  const board = new Board(root, setup, { touched() {}, pose() {} });
  const header = new Header(setup, () => {}, [button(setup.words.key, () => showKey(root, setup))]);
  const values = answer.controls.flatMap(({ name, label, unit, options, kind, default: initial }) => {
    const value = answer.values[name] ?? initial;
    const shown =
      kind === "slider" ? `${value} ${unit}` : (options?.find(([key]) => key === value)?.[1] ?? (value ? "✓" : "–"));
    return [el("dt", {}, rich(label)), el("dd", {}, shown)];
  });
  const side = el("div", { class: "side" }, el("dl", { class: "controls saved", tabIndex: 0 }, ...values));
  root.append(header.element, board.motion, side, board.plots, board.equation.element);
  document.body.append(root);
  document.addEventListener("keydown", (event) => onKey(event, root, board.clock));
  for (const { shapes } of answer.run.views) for (const shape of shapes) shape.handle = "";
  board.bringForward(view.show ?? []);
  board.load(answer.run);
  board.clock.seek(Number(view.t) || 0);
  board.clock.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}
