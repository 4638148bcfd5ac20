// The pinned runs side by side: the values in which they differ, and their readouts at the cursor.
/** @import {Answer, Run, Words} from "../types.js" */
import { figure, noiseIn, typicalSizes } from "./digits.js";
import { changeDetector, el, icon, rich, setText } from "../dom.js";
import { momentAt, nearest, sample } from "../runtime/samples.js";
import { differences } from "../runtime/values.js";

/** @param {Node} heading @param {HTMLElement[]} cells */
function row(heading, cells) {
  return el(
    "div",
    { role: "row" },
    el("span", { role: "rowheader" }, heading),
    el("span", { class: "cells" }, ...cells),
  );
}

/** @param {string} label @param {string} unit */
function named(label, unit) {
  return rich(unit ? `${label} (${unit})` : label);
}

export class PinTable {
  #newValues = changeDetector();
  #newReadouts = changeDetector();
  #values = el("div", { role: "rowgroup", class: "pin-values" });
  #readouts = el("div", { role: "rowgroup" });
  /** For each readout, a cell for each run. @type {{name: string, cells: HTMLElement[]}[]} */
  #rows = [];
  /** Without it, the runs cannot be unpinned. @type {((index: number) => void) | undefined} */
  remove;

  /** @param {Words} words @param {(index: number) => void} point Told the run that is pointed at, and −1 afterwards. */
  constructor(words, point) {
    this.words = words;
    this.point = point;
    this.head = el("div", { role: "rowgroup" });
    const table = el("div", { role: "table", "aria-label": words.pins }, this.head, this.#values, this.#readouts);
    this.element = el("div", { class: "pins", hidden: true }, table);
  }

  /** @param {number} index */
  #heading(index) {
    const number = el("span", { class: "pin-number" }, String(index + 1));
    const title = `${this.words.unpin} ${index + 1}`;
    const onclick = () => this.remove?.(index);
    const unpin = el("button", { type: "button", title, "aria-label": title, onclick }, number, icon("close"));
    const cell = el("span", { role: "columnheader" }, this.remove ? unpin : number);
    cell.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.point(index);
    unpin.onfocus = () => unpin.matches(":focus-visible") && this.point(index);
    cell.onpointerleave = unpin.onblur = () => this.point(-1);
    return cell;
  }

  /** @param {Answer | null} shown @param {(Answer | null)[]} pinned Null for one that is still on its way. */
  describe(shown, pinned) {
    const rows = shown && pinned.length ? differences(shown, pinned) : [];
    if (!this.#newValues([pinned.length, rows])) return;
    if (this.head.querySelectorAll(".pin-number").length !== pinned.length) {
      this.head.replaceChildren(
        row(
          el("b", {}, this.words.pins),
          pinned.map((_, i) => this.#heading(i)),
        ),
      );
      this.element.hidden = !pinned.length;
      this.element.style.setProperty("--pins", String(pinned.length));
    }
    const cell = (/** @type {string} */ text) => el("span", { role: "cell" }, rich(text));
    this.#values.replaceChildren(...rows.map(({ label, unit, texts }) => row(named(label, unit), texts.map(cell))));
  }

  /** @param {(Run | null)[]} runs @param {number} t */
  print(runs, t) {
    const all = new Map(runs.flatMap((run) => run?.readouts ?? []).map((readout) => [readout.name, readout]));
    if (this.#newReadouts([runs.length, [...all.keys()]])) {
      this.#rows = [...all.keys()].map((name) => ({ name, cells: runs.map(() => el("span", { role: "cell" })) }));
      const rows = [...all.values()].map(({ label, unit }, i) => row(named(label, unit), this.#rows[i].cells));
      this.#readouts.replaceChildren(...rows);
    }
    runs.forEach((run, i) => {
      for (const { name, cells } of this.#rows) {
        const readout = run?.readouts.find((each) => each.name === name);
        const ended = !run || (readout?.value.shape.length && t > run.t.data[run.t.data.length - 1] + 0.05);
        if (!readout || ended) setText(cells[i], "–");
        else {
          const { value, digits } = readout;
          const [x] = sample(value, 0, nearest(momentAt(run.t, t)));
          setText(cells[i], figure(x, { digits, typical: typicalSizes(value, 0)[0], noise: noiseIn([value]) }));
        }
      }
    });
  }
}
