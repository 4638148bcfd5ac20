// The sweep: any measure against any slider. While it is open it takes the place of the plots.
/** @import {Stage} from "../stage.js" */
/** @import {Answer, Control, Run} from "../types.js" */
/** @import {Place} from "./chart.js" */
/** @import {Named} from "./measures.js" */
/** @import {Request} from "./request.js" */
import { button, changeDetector, download, el, iconButton, rich } from "../dom.js";
import { Local } from "../runtime/local.js";
import { phrase } from "../runtime/phrases.js";
import { quantitiesOf } from "../runtime/quantities.js";
import { captions } from "../runtime/values.js";
import { saveDrawing } from "../sharing/picture.js";
import { barsOf } from "./bars.js";
import { Chart, titled } from "./chart.js";
import { InWorkers, OnServer } from "./engines.js";
import { asCsv, remarks } from "./findings.js";
import { measured, readMeasure, wholeReadouts } from "./measures.js";
import { Options } from "./options.js";
import { fixedRange, isLog, viewOf } from "./request.js";
import { Runner } from "./runner.js";
import { barsDrawing, chartDrawing } from "./saving.js";
import { Study, slidersOf } from "./study.js";
import { fitOf } from "./traces.js";

const REDRAW_EVERY = 250; // ms, while points are coming in
const DRAWING_SHARE = 0.07; // of the page's time, at most, so that the motion keeps its frame rate

/** The page's own suggestion, or else a readout, or else the peak of a curve. @param {Run} run @param {string[]} suggested */
function firstMeasure(run, suggested) {
  const readouts = wholeReadouts(run).map(({ name }) => name);
  const curves = quantitiesOf(run).map(({ key }) => key);
  const offered = (/** @type {string} */ key) => [...readouts, ...curves].includes(readMeasure(key).name);
  return suggested.find(offered) ?? readouts[0] ?? `peak.${curves[0]}`;
}

export class Sweep {
  /** Null while it is closed. @type {Request | null} */
  request = null;
  /** The request that took the visitor out of Hands on, to which closing returns. @type {Request | null} */
  #interruption = null;
  /** What the measure is called. A run that lacks it cannot say. @type {Map<string, Named>} */
  #names = new Map();
  #timer = 0;
  #nextDrawing = 0;
  #newNotes = changeDetector();
  #newPicture = changeDetector();

  /** @param {Stage} stage */
  constructor(stage) {
    const { words } = (this.setup = stage.setup.sweep);
    const { server } = stage.scene;
    this.stage = stage;
    this.words = words;
    const playing = () => stage.board.clock.playing;
    const engine = server instanceof Local ? new InWorkers(server, words, playing) : new OnServer(server, words);
    this.runner = new Runner(engine, () => this.#progressed());
    this.options = new Options(words, (changes) => this.#change(changes));
    this.chart = new Chart(words, (values, held) => stage.director.visit(values, held));
    this.button = button(words.button, () => this.#toggle(), { title: words.purpose, "aria-pressed": false });
    this.bars = el("div", { class: "sweep-bars" });
    this.notes = el("div", { class: "sweep-notes", role: "status", tabIndex: 0 });
    this.bar = el("progress", { "aria-label": words.progress });
    this.halt = button(words.stop, () => (this.runner.stopped ? this.runner.resume() : this.runner.stop()));
    this.progress = el("div", { class: "sweep-progress", hidden: true }, this.bar, this.halt);
    const { title, views, axes, switches } = this.options;
    const files = [button("CSV", () => this.#saveCsv()), button(words.picture, () => this.#savePicture())];
    for (const file of files) file.classList.add("quiet", "file");
    const close = iconButton("close", words.close, () => this.#close());
    const body = el(
      "div",
      { class: "sweep-body" },
      this.chart.legend,
      this.chart.figure.element,
      this.bars,
      this.notes,
    );
    const foot = el("div", { class: "sweep-foot" }, switches, this.progress, ...files);
    const head = el("div", { class: "sweep-head" }, title, close);
    const properties = { class: "sweep", role: "group", "aria-label": words.sweep, hidden: true };
    this.element = el("div", properties, head, views, body, axes, foot);
  }

  /** @param {Control} slider */
  actionFor({ name, label }) {
    const made = iconButton("sweep", phrase(this.words.action, { name: label }), () => this.of(name), "sweep-action");
    made.dataset.sweep = name;
    return made;
  }

  /** The button that is always in sight starts with a slider that has been moved, or else with the first. */
  #toggle() {
    if (this.request) return this.#close();
    const { scene, controls } = this.stage;
    const offered = scene.shown ? slidersOf(scene.shown).map(({ name }) => name) : [];
    const changed = Object.keys(scene.wanted).findLast((name) => offered.includes(name));
    this.of(changed ?? controls.element.querySelector("[type=range]")?.getAttribute("name") ?? "");
  }

  /** A slider's own action. It keeps the measure, and a sweep needs a clip. @param {string} slider */
  of(slider) {
    const { handsOn, director } = this.stage;
    if (handsOn.session) return director.switchTo(false, (this.#interruption = { slider }));
    if (this.request) this.#change({ slider, ...(viewOf(this.request) === "ranking" && { view: "curve" }) });
    else this.#change({ slider });
  }

  /** Another scene has arrived, with this sweep or with none. @param {Request | null} request */
  set(request) {
    if (request !== this.#interruption) this.#interruption = null;
    this.request = request;
    this.chart.refit();
    this.follow();
  }

  #close() {
    const interrupted = this.#interruption;
    this.set(null);
    this.stage.changed();
    if (interrupted) return this.stage.director.switchTo(true);
    this.button.focus({ preventScroll: true });
  }

  /** @param {Partial<Request>} changes */
  #change(changes) {
    const before = this.request ?? { slider: "" };
    const request = { ...before, ...changes };
    if (request.slider !== before.slider) request.range = "";
    if (request.slider === request.second)
      Object.assign(request, { second: before.slider, second_range: before.range });
    if (request.view === "curve" || request.view === "ranking") request.second = request.second_range = "";
    if (request.view === "curve") request.view = "";
    this.request = request;
    this.follow();
    this.stage.changed();
  }

  /** The request with all that was left open chosen. @param {Request} request @param {Answer} answer @param {Run} run */
  #completed(request, answer, run) {
    const measure = request.measure || firstMeasure(run, this.setup.measures);
    if (!["family", "map"].includes(viewOf(request))) return { ...request, measure };
    const names = slidersOf(answer).map(({ name }) => name);
    const neighbour = names[names.indexOf(request.slider) + 1] ?? names.findLast((name) => name !== request.slider);
    return {
      ...request,
      measure,
      second: request.second && request.second !== request.slider ? request.second : neighbour,
    };
  }

  /** The first of the request's sliders that the scene does not offer. @param {Request} request @param {Answer} answer */
  #lacking(request, answer) {
    const view = viewOf(request);
    const needed =
      view === "ranking" ? [] : view === "curve" ? [request.slider] : [request.slider, request.second ?? "?"];
    return needed.find((name) => !slidersOf(answer).some((slider) => slider.name === name));
  }

  /** The scene has been answered, or the request has changed. */
  follow() {
    const { root, scene } = this.stage;
    const { shown } = scene;
    if (shown?.session) this.request = null;
    if (this.request && shown?.run) {
      const request = (this.request = this.#completed(this.request, shown, shown.run));
      if (this.#lacking(request, shown)) this.runner.clear();
      else this.runner.follow(new Study(request, shown, this.runner.engine.sizes), scene.held);
    } else this.runner.clear();
    this.element.toggleAttribute("hidden", !this.request);
    this.button.toggleAttribute("hidden", Boolean(shown && !slidersOf(shown).length));
    root.classList.toggle("sweeping", Boolean(this.request));
    this.button.ariaPressed = String(this.button.classList.toggle("on", Boolean(this.request)));
    this.draw();
  }

  #progressed() {
    const { shown, current, busy } = this.runner;
    const soon = shown === current && busy ? this.#nextDrawing - performance.now() : 0;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.draw(), soon);
  }

  /** @returns {Named} */
  get #measure() {
    const key = this.request?.measure ?? "";
    return this.#names.get(key) ?? { label: this.words[`name_of_${key}`] ?? key, unit: "" };
  }

  /** During a drag, a curve that is not on show has no numbers. The dot then rides on the sweep. @param {Answer} answer @returns {Place} */
  #present({ run, values, draft }) {
    const point = measured(/** @type {Run} */ (run), this.request?.measure ?? "", this.words);
    const study = this.runner.shown;
    if (point.measure || !draft || !study?.axes.length) return { values, point };
    const { control } = study.axes[0];
    const [x, spots] = [Number(values[control.name] ?? control.default), study.curve()];
    const after = spots.findIndex((spot) => spot.x >= x);
    const [a, b] = [spots[Math.max(after - 1, 0)], spots[after]];
    return { values, point: b && { value: a.value + ((x - a.x) / (b.x - a.x) || 0) * (b.value - a.value) } };
  }

  draw() {
    const { request, runner, words, element } = this;
    const { scene, board } = this.stage;
    const answer = scene.shown;
    if (!request?.measure || !answer?.run) return;
    const study = runner.shown;
    const present = this.#present(answer);
    const named = present.point?.measure ?? study?.points.find((point) => point?.measure)?.measure;
    if (named) this.#names.set(request.measure, named);
    const measure = this.#measure;
    const view = (element.dataset.view = viewOf(request));
    element.dataset.state = runner.busy ? "working" : runner.stopped ? "stopped" : "done";
    element.classList.toggle("empty", !study);
    const axes = (runner.current?.axes ?? []).map(({ control: { label, unit }, range }, i) => ({
      name: /** @type {"slider" | "second"} */ (i ? "second" : "slider"),
      label,
      unit,
      range,
    }));
    this.options.show(request, answer, measure, [...axes, { name: "measure", ...measure }]);
    this.progress.hidden = !runner.current || runner.current.complete;
    Object.assign(this.bar, { max: runner.current?.total ?? 1, value: runner.current?.done ?? 0 });
    const action = runner.stopped ? words.resume : words.stop;
    if (this.halt.textContent !== action) this.halt.textContent = action;

    if (!study) {
      this.#newPicture(null);
      return this.#say([{ text: phrase(words.not_offered, { name: this.#lacking(request, answer) }) }]);
    }
    if (this.#newPicture([study.key, study.done, request, measure, board.theme, runner.failure])) {
      const began = performance.now();
      if (view === "ranking") this.#drawBars(study);
      else this.#drawChart(study, request);
      this.#nextDrawing = began + Math.max((performance.now() - began) / DRAWING_SHARE, REDRAW_EVERY);
    }
    if (view !== "ranking") this.chart.mark(present);
  }

  /** @param {Study} study @param {Request} request */
  #drawChart(study, request) {
    const { words } = this;
    const measure = this.#measure;
    const fit = request.fit && study.view !== "map" ? fitOf(study, measure.label, words) : null;
    this.chart.load({ study, request, measure, fit, theme: this.stage.board.theme });
    const offTheAxis = isLog(request, "measure") && study.points.some((point) => point && point.value <= 0);
    const more = [study.complete && fit?.remark, offTheAxis && words.not_positive].flatMap((text) =>
      text ? { text } : [],
    );
    const limited = study.axes
      .filter(({ control: { limits } }, i) =>
        fixedRange(request, i ? "second" : "slider").some((end) => end < limits[0] || end > limits[1]),
      )
      .map(({ control }) => ({ text: phrase(words.beyond_limits, { name: control.label, range: control.range }) }));
    const all = [...limited, ...more, ...remarks(study, words)];
    this.#say(all.length ? all : [{ text: words[`hint_for_${study.view}`] }]);
  }

  /** @param {Study} study */
  #drawBars(study) {
    const { words } = this;
    const [base] = study.points;
    const heading = el("p", { class: "hint" }, rich(phrase(words.ranking_heading, { name: this.#measure.label })));
    this.chart.figure.identify("", "");
    this.bars.replaceChildren(heading, ...barsOf(study, words, (slider) => this.of(slider)));
    this.#say([{ text: base?.why ?? (base?.value === 0 ? words.measure_is_zero : words.hint_for_ranking) }]);
  }

  /** @param {{text: string, isGap?: boolean}[]} notes */
  #say(notes) {
    const { failure } = this.runner;
    const all = failure ? [{ text: failure }, ...notes] : notes;
    const kind = (/** @type {boolean | undefined} */ isGap) => (isGap === undefined ? "" : isGap ? "gap" : "doubt");
    if (this.#newNotes(all))
      this.notes.replaceChildren(...all.map(({ text, isGap }) => el("p", { class: kind(isGap) }, rich(text))));
  }

  /** What is on show once the typing has been answered and the runs have been made or stopped. */
  async #settled() {
    await this.stage.caughtUp();
    await this.runner.finished();
    this.draw();
    return this.runner.shown;
  }

  async #saveCsv() {
    const study = await this.#settled();
    if (!study) return;
    const file = new Blob([asCsv(study, this.#measure.unit, this.words)], { type: "text/csv" });
    download(file, `${this.stage.setup.scene}-sweep.csv`);
  }

  async #savePicture() {
    const study = await this.#settled();
    const { scene, board, setup } = this.stage;
    if (!study || !scene.shown) return;
    const { theme } = board;
    const ranks = study.view === "ranking";
    const drawing = ranks
      ? barsDrawing(study, this.words, theme)
      : chartDrawing(this.chart, this.#present(scene.shown), theme);
    const lines = [
      ...captions(scene.shown, [], setup.words),
      ...(ranks ? [] : remarks(study, this.words)).map(({ text }) => [text]),
    ];
    await saveDrawing(`${setup.scene}-sweep`, titled(this.#measure), drawing, lines);
  }

  destroy() {
    clearTimeout(this.#timer);
    this.runner.engine.close();
    this.chart.figure.destroy();
  }
}
