// The strip that asks for a prediction, runs the scene, then explains.
/** @import {Progress, Setup, Step} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";
import { phrase } from "../runtime/phrases.js";

/**
 * @typedef {object} Cues What a step needs from the stage.
 * @property {(step: Step | null) => void} set Set its scene and wait at the start, or leave the walkthrough.
 * @property {() => void} run
 * @property {(step: Step) => Promise<string>} explain
 * @property {() => boolean} presenting
 * @property {() => void} progressed
 */

const WATCH = 3000; // ms of the motion, between a prediction and its answer
const LONG = 100; // characters in all the choices, past which they get more room than the question

export class Walkthrough {
  #index = -1;
  /** @type {"predict" | "run" | "reveal"} */
  #phase = "predict";
  #guess = -1;
  #explanation = "";
  #fits = true;
  #watching = 0;
  element = el("div", { class: "walkthrough", hidden: true, "aria-live": "polite" });

  /** @param {Setup} setup @param {Cues} director */
  constructor(setup, director) {
    this.setup = setup;
    this.steps = setup.steps;
    this.words = setup.words;
    this.director = director;
    // The second click of a double click would land on the next button.
    const once = (/** @type {MouseEvent} */ event) => event.detail === 2 && event.stopPropagation();
    this.element.addEventListener("click", once, { capture: true });
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.steps[this.#index];
  }

  get fits() {
    return this.#fits;
  }

  /** @returns {Progress} */
  get progress() {
    return { phase: this.#phase, guess: this.#guess };
  }

  /** Walk through one question of the visitor's own, or with null the page's steps. @param {Step | null} own */
  use(own) {
    this.steps = own ? [own] : this.setup.steps;
  }

  /** @param {number} index Outside the steps, it closes the strip. */
  open(index) {
    this.resume(index);
    this.director.set(this.step ?? null);
  }

  /** @param {number} [index] Of the page's own steps. */
  start(index = 0) {
    this.use(null);
    this.open(index);
  }

  /** Show a step, or with -1 none, and leave the scene alone. @param {number} index @param {Progress} [progress] */
  resume(index, { phase, guess } = { phase: "predict", guess: -1 }) {
    clearTimeout(this.#watching);
    this.#index = index;
    this.#phase = phase === "predict" ? "predict" : "run";
    this.#guess = guess;
    this.#fits = true;
    this.#render();
    if (phase === "reveal") this.#reveal();
  }

  /** Whether the scene is still the step's own. If not, the strip says so, and offers the way back. @param {boolean} fits */
  fit(fits) {
    if (fits === this.#fits) return;
    this.#fits = fits;
    this.#render();
  }

  /** The scene has started to play, however that came about. */
  started() {
    if (!this.step || !this.#fits || this.#phase !== "predict") return;
    this.#phase = "run";
    this.#render();
  }

  /** A clicker's forward key: run, reveal, then the next step. */
  forward() {
    if (this.#phase === "predict") this.#run();
    else if (this.#phase === "run") this.#reveal();
    else this.open(this.#index + 1);
  }

  /** A prediction is tested on the scene that it was made for. */
  #run() {
    if (!this.#fits) this.director.set(this.step ?? null);
    this.#phase = "run";
    this.director.run();
    this.#render();
  }

  back() {
    if (this.step) this.open(this.#phase === "predict" ? this.#index - 1 : this.#index);
  }

  /** @param {number} guess */
  #choose(guess) {
    this.#guess = guess;
    this.#run();
    clearTimeout(this.#watching);
    if (!this.director.presenting()) this.#watching = setTimeout(() => this.#reveal(), WATCH);
  }

  async #reveal() {
    const { step } = this;
    if (!step) return;
    clearTimeout(this.#watching);
    const own = step.explain === undefined ? null : step.explain || step.choices[step.correct];
    const explanation = own ?? (await this.director.explain(step));
    if (step !== this.step || this.#phase === "predict") return;
    [this.#explanation, this.#phase] = [explanation, explanation ? "reveal" : "run"];
    this.#render();
  }

  /** The question or its answer, and the buttons that go with it. @param {Step} step */
  #content(step) {
    const { words } = this;
    const revealed = this.#phase === "reveal";
    const choices = step.choices.map((choice, i) =>
      button(choice, () => this.#choose(i), {
        class: revealed && i === step.correct ? "correct" : "",
        "aria-pressed": i === this.#guess,
        disabled: revealed,
      }),
    );
    if (!revealed) {
      const advance = button(this.#phase === "run" ? words.reveal : words.run_it, () => this.forward(), {
        class: "quiet",
      });
      return { text: [rich(step.question)], buttons: [...choices, advance] };
    }
    const verdict = this.#guess < 0 ? "" : `${this.#guess === step.correct ? words.right : words.wrong} `;
    return { text: [el("b", {}, verdict), rich(this.#explanation)], buttons: [...choices, this.#onward()] };
  }

  #onward() {
    const { words, next, keepLang, lang } = this.setup;
    const last = this.#index === this.steps.length - 1;
    if (!last || !next || this.steps !== this.setup.steps)
      return button(last ? words.explore : words.next, () => this.forward(), { class: "primary" });
    const url = new URL(`../${next.name}`, `${location.origin}${this.setup.api}/`);
    if (next.step) url.searchParams.set("step", next.step);
    if (this.director.presenting()) url.searchParams.set("present", "1");
    if (keepLang) url.searchParams.set("lang", lang);
    return button(phrase(words.next_page, { name: next.label }), () => location.assign(url), { class: "primary" });
  }

  #changed() {
    const restore = button(this.words.restore, () => this.director.set(this.step ?? null), { class: "quiet" });
    return el("span", { class: "changed", hidden: this.#fits }, el("span", {}, this.words.changed), restore);
  }

  #render() {
    const { step, words, element } = this;
    element.hidden = !step;
    element.dataset.phase = step ? this.#phase : "";
    element.dataset.fits = String(this.#fits);
    this.director.progressed();
    if (!step) return element.replaceChildren();
    const { text, buttons } = this.#content(step);
    const previous = iconButton("previous", words.previous, () => this.open(this.#index - 1));
    const next = iconButton("next", words.next, () => this.open(this.#index + 1));
    previous.disabled = this.#index === 0;
    next.disabled = this.#index === this.steps.length - 1;
    const count = el("span", {}, `${this.#index + 1}/${this.steps.length}`);
    const long = step.choices.join("").length > LONG;
    const focused = element.contains(document.activeElement);
    element.replaceChildren(
      el(
        "div",
        { class: "where" },
        el("b", {}, rich(step.title)),
        el("div", {}, previous, count, next),
        this.#changed(),
      ),
      el("p", { tabIndex: 0 }, ...text),
      el("div", { class: long ? "answers long" : "answers" }, ...buttons),
      iconButton("close", words.close, () => this.open(-1)),
    );
    if (focused) buttons[buttons.length - 1].focus({ preventScroll: true });
  }
}
