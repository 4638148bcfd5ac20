// What a sweep is of, and how it is drawn: its title's menus, its kinds of view, and its axes.
/** @import {Answer, Range, Run, Words} from "../types.js" */
/** @import {Named} from "./measures.js" */
/** @import {AxisName, Request} from "./request.js" */
import { titleMenu } from "../controls/menu.js";
import { typedNumber } from "../controls/typed-number.js";
import { button, changeDetector, el, rich } from "../dom.js";
import { quantitiesOf } from "../runtime/quantities.js";
import { fullLabel, readMeasure, wholeReadouts } from "./measures.js";
import { RANGES, VIEWS, fixedRange, isLog, viewOf } from "./request.js";
import { STATISTICS } from "./statistics.js";
import { slidersOf } from "./study.js";

/** @typedef {Named & {name: AxisName, range?: Range}} AxisRow `range` is the one in use. */

/** @param {string} text @param {(on: boolean) => void} change */
function toggle(text, change) {
  const box = el("input", { type: "checkbox", onchange: () => change(box.checked) });
  return { box, element: el("label", { class: "toggle" }, box, text) };
}

export class Options {
  /** @type {Request} */
  #request = { slider: "" };
  #newTitle = changeDetector();
  #newAxes = changeDetector();
  /** @type {((rows: AxisRow[]) => void)[]} */
  #followers = [];

  /** @param {Words} words @param {(changes: Partial<Request>) => void} change */
  constructor(words, change) {
    this.words = words;
    this.change = change;
    this.title = el("div", { class: "sweep-title" });
    this.kinds = VIEWS.map((view) => button(words[view], () => change({ view }), { "data-view": view }));
    this.views = el("div", { class: "pager", role: "group", "aria-label": words.views }, ...this.kinds);
    this.axes = el("div", { class: "sweep-axes", hidden: true });
    this.log = toggle(words.log_axes, (on) => change({ log: on ? "slider,measure" : "" }));
    this.fit = toggle(words.fit, (on) => change({ fit: on ? "power" : "" }));
    const unfold = () => (this.more.ariaExpanded = String(!(this.axes.hidden = !this.axes.hidden)));
    /** @type {HTMLButtonElement} */
    this.more = button(words.axes, unfold, { class: "quiet", "aria-expanded": false });
    this.switches = el("div", { class: "sweep-switches" }, this.log.element, this.fit.element, this.more);
  }

  /** @param {Request} request @param {Answer} answer @param {Named} measure @param {AxisRow[]} rows */
  show(request, answer, measure, rows) {
    this.#request = request;
    const view = viewOf(request);
    this.kinds.forEach((kind, i) => {
      kind.ariaPressed = String(VIEWS[i] === view);
      kind.hidden = ["family", "map"].includes(VIEWS[i]) && slidersOf(answer).length < 2;
    });
    this.log.box.checked = isLog(request, "slider") && isLog(request, "measure");
    this.fit.box.checked = Boolean(request.fit);
    if (answer.run && !answer.draft) this.#entitle(request, answer, answer.run, measure);
    if (this.#newAxes(rows.map(({ name, label, unit }) => [name, label, unit]))) {
      this.#followers = [];
      this.axes.replaceChildren(...rows.flatMap((row, i) => this.#axisRow(row, i)));
    }
    for (const follow of this.#followers) follow(rows);
  }

  /** @param {Request} request @param {Answer} answer @param {Run} run @param {Named} measure */
  #entitle(request, answer, run, measure) {
    const { words, change } = this;
    const { statistic, name } = readMeasure(request.measure ?? "");
    const readouts = wholeReadouts(run).map((readout) => ({ name: readout.name, label: readout.label }));
    const curves =
      run.t.data.length > 1 ? quantitiesOf(run).map((one) => ({ name: one.key, label: fullLabel(one) })) : [];
    const subjects = [...readouts, ...curves];
    if (!subjects.some((each) => each.name === name)) subjects.unshift({ name, label: measure.label });
    const sliders = slidersOf(answer).map((control) => ({ name: control.name, label: control.label }));
    const view = viewOf(request);
    if (!this.#newTitle([subjects, sliders, view, request.measure, request.slider, request.second])) return;

    /** @param {string} field @param {{name: string, label: string}[]} items @param {string} chosen @param {(name: string) => void} choose */
    const menu = (field, items, chosen, choose) => {
      const current = items.find((item) => item.name === chosen) ?? { name: chosen, label: chosen };
      const made = titleMenu([...new Set([...items, current])], current, words[`choose_${field}`], choose);
      made.dataset.menu = field;
      return made;
    };
    const measuring = (/** @type {string} */ key) => change({ measure: key, measure_range: "" });
    const statistics = Object.keys(STATISTICS).map((each) => ({ name: each, label: words[each] }));
    const ofWhat = menu("measure", subjects, name, (chosen) =>
      measuring(curves.some((curve) => curve.name === chosen) ? `${statistic || "peak"}.${chosen}` : chosen),
    );
    const how = statistic ? [menu("statistic", statistics, statistic, (chosen) => measuring(`${chosen}.${name}`))] : [];
    const first = menu("slider", sliders, request.slider, (slider) => change({ slider }));
    const others = sliders.filter((each) => each.name !== request.slider);
    const second = menu("second", others, request.second ?? "", (chosen) =>
      change({ second: chosen, second_range: "" }),
    );
    const joined = (/** @type {string} */ word, /** @type {Node} */ part) =>
      el("span", {}, el("span", { class: "hint" }, word), part);
    const against = view === "ranking" ? [] : [joined(words.against, first)];
    if (view === "family" || view === "map") against.push(joined(words[`and_in_${view}`], second));
    const focused = /** @type {HTMLElement | null} */ (this.title.querySelector("[data-menu]:focus-within"))?.dataset
      .menu;
    this.title.replaceChildren(...how, ofWhat, ...against);
    /** @type {HTMLElement | null} */ (this.title.querySelector(`[data-menu=${focused}] select`))?.focus();
  }

  /** The two ends of an axis, and whether it is logarithmic. @param {AxisRow} row @param {number} place */
  #axisRow({ name, label, unit }, place) {
    const { words } = this;
    const ends = [words.from, words.to].map((end) =>
      el("input", { type: "text", placeholder: words.automatic, "aria-label": `${label}: ${end}`, "data-range": name }),
    );
    const complaint = el("p", { class: "notice", role: "alert", hidden: true }, words.bad_range);
    for (const box of ends) {
      box.onchange = () => {
        const numbers = ends.map(({ value }) => (value.trim() ? typedNumber(value, unit) : null));
        const [from, to] = numbers;
        complaint.hidden = !numbers.some(Number.isNaN) && (from === null || to === null || from < to);
        if (complaint.hidden) this.change({ [RANGES[name]]: from === null && to === null ? "" : String(numbers) });
      };
    }
    const log = toggle(words.log, (on) => {
      const others = (this.#request.log ?? "").split(",").filter((axis) => axis && axis !== name);
      this.change({ log: [...others, ...(on ? [name] : [])].join(",") });
    });
    const newRange = changeDetector();
    this.#followers.push((rows) => {
      const fixed = fixedRange(this.#request, name);
      log.box.checked = isLog(this.#request, name);
      if (newRange(fixed)) ends.forEach((box, i) => (box.value = Number.isNaN(fixed[i]) ? "" : String(fixed[i])));
      rows[place].range?.forEach((end, i) => (ends[i].placeholder = String(Number(end.toPrecision(6)))));
    });
    return [rich(label), ends[0], "…", ends[1], el("span", { class: "unit" }, unit), log.element, complaint];
  }
}
