// The strip that plays a course: it asks for a prediction, runs the scene, explains, and leads on.
/** @import {Course, Site, Stop} from "../course/course.js" */
/** @import {Answering, Explanation, Run, Setup, Step} from "../types.js" */
import { typedNumber } from "../controls/typed-number.js";
import {
  alone,
  bearings,
  guideOf,
  locate,
  outlineAddress,
  pageAddress,
  stepAddress,
  stopsOf,
} from "../course/course.js";
import { onwardLabel, outlineButton, pager } from "../course/outline.js";
import { Progress } from "../course/progress.js";
import { leaveStageFor } from "../course/site.js";
import { button, el, iconButton, rich } from "../dom.js";
import { phrase } from "../runtime/phrases.js";
import { isNote, reading } from "./marking.js";
import { OWN } from "./question.js";

/**
 * @typedef {object} Cues What a step needs from the stage.
 * @property {(step: Step | null) => void} set Set its scene and wait at the start, or leave the walkthrough.
 * @property {() => void} run
 * @property {(step: Step) => Promise<Explanation | null>} explain
 * @property {(step: Step) => Promise<Run | null>} [measure] Show the moment that it asks about, and give its run.
 * @property {() => void} [outline]
 * @property {() => boolean} presenting
 * @property {() => void} progressed
 */

const WATCH = 3000; // ms of the motion, between a prediction and its answer
const LONG = 100; // characters in all the choices, past which they get more room than the question
const LEAVING = 4000; // ms in which the next page is expected, and further clicks are not meant for this one
/** @type {Answering} */
const UNANSWERED = { phase: "predict", guess: -1, typed: "" };

/** What parts a sentence from the next. A Chinese full stop has its own room. @param {string} sentence */
const gapAfter = (sentence) => (/[。！？]$/.test(sentence) ? "" : " ");

export class Walkthrough {
  /** @type {Stop | null} */
  stop = null;
  #answering = { ...UNANSWERED };
  /** @type {{right: boolean | null, slip: string, text: string}} */
  #verdict = { right: null, slip: "", text: "" };
  /** The open step's explanation, once it has been asked for. @type {Promise<Explanation | null> | null} */
  #explanation = null;
  #fits = true;
  #watching = 0;
  #left = -Infinity;
  element = el("div", { class: "walkthrough", hidden: true, "aria-live": "polite" });

  /** @param {Setup} setup @param {Cues} director */
  constructor(setup, director) {
    this.setup = setup;
    this.words = setup.words;
    this.director = director;
    this.guide = guideOf(setup);
    /** @type {Course} */
    this.course = this.guide;
    // The second click of a double click would land on the next button.
    const once = (/** @type {MouseEvent} */ event) => event.detail === 2 && event.stopPropagation();
    this.element.addEventListener("click", once, { capture: true });
  }

  /** @returns {Site} */
  get site() {
    const { catalogue, api, lang, keepLang } = this.setup;
    return { ...catalogue, api, lang, keepLang };
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.stop?.step ?? this.setup.steps.find(({ id }) => id === this.stop?.id);
  }

  /** Whether the last thing played was a single question from a link. */
  get single() {
    return this.course.chapters[0]?.steps[0].id === OWN;
  }

  get fits() {
    return this.#fits;
  }

  /** @returns {Answering} */
  get progress() {
    return { ...this.#answering };
  }

  /** Open the page's own chapters. @param {string} [id] Without one, at the first step. */
  start(id) {
    this.course = this.guide;
    this.open(id ? locate(this.guide, this.setup.scene, id) : stopsOf(this.guide, new Progress())[0]);
  }

  /** @param {Step} step */
  ask(step) {
    this.course = alone(this.setup.scene, step);
    this.open(locate(this.course, this.setup.scene, step.id));
  }

  /** Go to a step, on whichever page it is. @param {Stop | null} [stop] Without one, the strip closes. */
  open(stop = null) {
    if (stop && stop.page !== this.setup.scene)
      return this.#leave(stop.page, stepAddress(this.site, this.course, stop, this.director.presenting()));
    this.resume(stop);
    this.director.set(this.step ?? null);
  }

  /** @param {string} page @param {URL} url */
  #leave(page, url) {
    if (performance.now() - this.#left < LEAVING) return;
    this.#left = performance.now();
    leaveStageFor(this.site, page, url);
  }

  /** Show a step, or none, and leave the scene alone. @param {Stop | null} stop @param {Answering} [answering] */
  resume(stop, answering = UNANSWERED) {
    clearTimeout(this.#watching);
    this.stop = stop;
    this.#explanation = null;
    const note = this.step && isNote(this.step);
    this.#answering = {
      ...UNANSWERED,
      ...answering,
      phase: answering.phase === "predict" && !note ? "predict" : "run",
    };
    this.#fits = true;
    if (stop && this.course.id) new Progress().visit(this.course.id, stop);
    if (note) this.#record(null);
    this.#render();
    if (answering.phase === "reveal") this.#reveal(true);
  }

  /** Whether the scene is still the step's own. If not, the strip says so, and offers the way back. @param {boolean} fits */
  fit(fits) {
    if (fits === this.#fits) return;
    this.#fits = fits;
    this.#render();
  }

  /** The scene has started to play, however that came about. */
  started() {
    if (!this.step || !this.#fits || this.#answering.phase !== "predict") return;
    this.#answering.phase = "run";
    this.#render();
  }

  /** A clicker's forward key: run, reveal, then the next step. */
  forward() {
    const { stop, step } = this;
    const { phase } = this.#answering;
    if (!stop || !step) return;
    if (phase === "predict") this.#run();
    else if (phase === "run" && !isNote(step)) this.#reveal();
    else this.open(bearings(this.course, new Progress(), stop).next);
  }

  back() {
    const { stop, step } = this;
    if (!stop || !step) return;
    const { previous } = bearings(this.course, new Progress(), stop);
    if (this.#answering.phase !== "predict" && !isNote(step)) this.open(stop);
    else if (previous || !this.course.id) this.open(previous);
  }

  /** A prediction is tested on the scene that it was made for. */
  #run() {
    if (!this.#fits) this.director.set(this.step ?? null);
    this.#answering.phase = "run";
    this.director.run();
    this.#render();
    if (this.step && this.step.explain === undefined) this.#explain(this.step);
  }

  /** The server works it out while the scene is watched. It is asked again only if it has failed. @param {Step} step */
  async #explain(step) {
    const asked = (this.#explanation ??= this.director.explain(step));
    const explanation = await asked;
    if (!explanation && asked === this.#explanation) this.#explanation = null;
    return explanation;
  }

  /** @param {number} guess A choice's index, or -1 for a number that was typed. */
  #choose(guess) {
    this.#answering.guess = guess;
    this.#run();
    clearTimeout(this.#watching);
    if (!this.director.presenting()) this.#watching = setTimeout(() => this.#reveal(), WATCH);
  }

  /** A teacher's clicks in front of a class are nobody's progress. @param {boolean | null} right */
  #record(right) {
    if (this.stop?.key && !this.director.presenting()) new Progress().record(this.stop.key, right);
  }

  /** @param {Step} step */
  async #judge(step) {
    const { guess, typed } = this.#answering;
    const { number, explain } = step;
    if (number) {
      const run = await this.director.measure?.(step);
      const found = run && reading(run, number);
      if (!found) return run ? { right: null, slip: this.site.words.no_readout, text: explain ?? "" } : null;
      const answer = typedNumber(typed, number.unit);
      const slip = phrase(this.site.words.reads, { ...found, tolerance: number.tolerance });
      return { right: Number.isNaN(answer) ? null : found.accepts(answer), slip, text: explain ?? "" };
    }
    const right = guess < 0 ? null : guess === step.correct;
    if (explain !== undefined) return { right, slip: "", text: explain || step.choices[step.correct] };
    const explanation = await this.#explain(step);
    return explanation && { right, slip: explanation.wrong[guess] ?? "", text: explanation.text };
  }

  /** @param {boolean} [again] After a reload, when the answer has been counted already. */
  async #reveal(again = false) {
    const { step } = this;
    if (!step) return;
    clearTimeout(this.#watching);
    this.element.querySelector(".answers .advance")?.replaceChildren(this.words.working);
    const verdict = await this.#judge(step);
    if (step !== this.step || this.#answering.phase !== "run") return;
    if (!verdict) return this.#render();
    [this.#verdict, this.#answering.phase] = [verdict, "reveal"];
    if (!again) this.#record(verdict.right);
    this.#render();
  }

  /** The box for an answer that is a number. @param {NonNullable<Step["number"]>} number */
  #numberBox({ unit, t }) {
    const { words } = this.site;
    const { phase, typed } = this.#answering;
    const box = el("input", {
      type: "text",
      value: typed,
      maxLength: 30,
      disabled: phase === "reveal",
      "aria-label": words.your_answer,
    });
    const check = el("button", { hidden: phase === "reveal" }, words.check);
    const form = el(
      "form",
      { class: "number", hidden: phase === "reveal" && !typed },
      t === null ? "" : `t = ${t.toFixed(2)} s:`,
      box,
      unit,
      check,
    );
    box.oninput = () => {
      box.setCustomValidity("");
      clearTimeout(this.#watching);
      this.#answering.typed = box.value;
      this.director.progressed();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      if (!Number.isNaN(typedNumber(box.value, unit))) return this.#choose(-1);
      box.setCustomValidity(words.plain_number);
      box.reportValidity();
    };
    return form;
  }

  /** The question or its answer, and the buttons that go with it. @param {Stop} stop @param {Step} step */
  #content(stop, step) {
    const { words } = this;
    const { phase, guess } = this.#answering;
    if (isNote(step)) return { text: [rich(step.question)], buttons: this.#onward(stop) };
    const choices = step.choices.map((choice, i) =>
      button(choice, () => this.#choose(i), {
        class: phase === "reveal" && i === step.correct ? "correct" : "",
        "aria-pressed": i === guess,
        disabled: phase === "reveal",
      }),
    );
    const answers = step.number ? [this.#numberBox(step.number)] : choices;
    if (phase !== "reveal") {
      const label = phase === "run" ? words.reveal : words.run_it;
      const advance = button(label, () => this.forward(), { class: "quiet advance" });
      return { text: [rich(step.question)], buttons: [...answers, advance] };
    }
    const { right, slip, text } = this.#verdict;
    const said = right ? words.right : words.wrong;
    const verdict = el("b", {}, right === null ? "" : said + gapAfter(said));
    const own = slip ? [el("span", { class: "slip" }, rich(slip)), gapAfter(slip)] : [];
    // With no explanation to take its place, the question stays.
    const asked = step.explain === "" ? [rich(step.question), " "] : [];
    return { text: [...asked, verdict, ...own, rich(text)], buttons: [...answers, ...this.#onward(stop)] };
  }

  /** A course leads on. Guide me ends with its chapter, and offers the further ones, then the next page. @param {Stop} stop */
  #onward(stop) {
    const { course, site, words } = this;
    const { next } = bearings(course, new Progress(), stop);
    const primary = (/** @type {string} */ label, /** @type {() => void} */ go) =>
      button(label, go, { class: "primary" });
    const label = onwardLabel(site, course, stop, next);
    if (next && (course.id || next.chapter === stop.chapter)) return [primary(label, () => this.forward())];
    if (course.id) {
      const finish = () =>
        this.director.presenting() ? this.open() : this.#leave("home", outlineAddress(site, course.id));
      return [primary(label, finish)];
    }
    const explore = button(words.explore, () => this.open(), { class: "quiet" });
    const others = button(site.words.more_chapters, () => this.director.outline?.(), { class: "quiet" });
    if (next) return [course.chapters[next.chapter + 1] ? others : explore, primary(label, () => this.forward())];
    const page = this.setup.next;
    if (this.single || !page || !site.pages[page.name]) return [primary(words.explore, () => this.open())];
    const url = pageAddress(site, page.name, { step: page.step, present: this.director.presenting() ? "1" : "" });
    return [primary(phrase(words.next_page, { name: page.label }), () => this.#leave(page.name, url))];
  }

  #changed() {
    const restore = button(this.words.restore, () => this.director.set(this.step ?? null), { class: "quiet" });
    return el("span", { class: "changed", hidden: this.#fits }, el("span", {}, this.words.changed), restore);
  }

  #render() {
    const { stop, step, course, site, element, director } = this;
    element.hidden = !step;
    element.dataset.phase = step ? this.#answering.phase : "";
    element.dataset.fits = String(this.#fits);
    director.progressed();
    if (!stop || !step) return element.replaceChildren();
    const { text, buttons } = this.#content(stop, step);
    const focused = element.contains(document.activeElement);
    element.replaceChildren(
      el(
        "div",
        { class: "where" },
        el("b", {}, rich(step.title)),
        pager(site, course, stop, (chosen) => this.open(chosen)),
        this.#changed(),
        this.single ? "" : outlineButton(site, course, stop, () => director.outline?.()),
      ),
      el("p", { tabIndex: 0 }, ...text),
      el("div", { class: step.choices.join("").length > LONG ? "answers long" : "answers" }, ...buttons),
      iconButton("close", this.words.close, () => this.open()),
    );
    if (focused) buttons[buttons.length - 1].focus({ preventScroll: true });
  }
}
