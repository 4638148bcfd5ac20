// The strip that asks for a prediction, runs the scene, then explains.
/** @import {Setup, Step} from "./types.js" */
import { button, el, iconButton, rich } from "./dom.js";

/**
 * @typedef {object} Director What a step needs from the stage.
 * @property {(step: Step | null) => void} set Set its scene and wait at the start, or leave the walkthrough.
 * @property {() => void} run
 * @property {(step: Step) => Promise<string>} explain
 * @property {() => boolean} presenting
 */

export class Walkthrough {
  #index = -1;
  /** @type {"predict" | "run" | "reveal"} */
  #phase = "predict";
  #guess = -1;
  #explanation = "";
  element = el("div", { class: "walkthrough", hidden: true, "aria-live": "polite" });

  /** @param {Setup} setup @param {Director} director */
  constructor({ steps, words }, director) {
    this.steps = steps;
    this.words = words;
    this.director = director;
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.steps[this.#index];
  }

  /** @param {number} index Outside the steps, it closes the strip. */
  open(index) {
    [this.#index, this.#phase, this.#guess, this.#explanation] = [index, "predict", -1, ""];
    this.director.set(this.step ?? null);
    this.#render();
  }

  /** Close the strip and leave the scene alone. */
  dismiss() {
    this.#index = -1;
    this.#render();
  }

  /** The scene has started to play, however that came about. */
  started() {
    if (!this.step || this.#phase !== "predict") return;
    this.#phase = "run";
    this.#render();
  }

  /** A clicker's forward key: run, reveal, then the next step. */
  forward() {
    if (!this.step) this.open(0);
    else if (this.#phase === "predict") this.director.run();
    else if (this.#phase === "run") this.#reveal();
    else this.open(this.#index + 1);
  }

  back() {
    if (this.step) this.open(this.#phase === "predict" ? this.#index - 1 : this.#index);
  }

  /** @param {number} guess */
  #choose(guess) {
    this.#guess = guess;
    this.director.run();
    if (this.director.presenting()) this.#render();
    else this.#reveal();
  }

  async #reveal() {
    const { step } = this;
    if (!step) return;
    const explanation = await this.director.explain(step);
    if (step !== this.step) return;
    [this.#explanation, this.#phase] = [explanation, explanation ? "reveal" : "run"];
    this.#render();
  }

  #render() {
    const { step, words, element } = this;
    element.hidden = !step;
    element.dataset.phase = step ? this.#phase : "";
    if (!step) return element.replaceChildren();
    const revealed = this.#phase === "reveal";
    const choices = step.choices.map((choice, i) =>
      button(choice, () => this.#choose(i), {
        class: revealed && i === step.correct ? "correct" : "",
        "aria-pressed": i === this.#guess,
        disabled: revealed,
      }),
    );
    const advance = button(
      { predict: words.run_it, run: words.reveal, reveal: words.next }[this.#phase],
      () => this.forward(),
      {
        class: revealed ? "primary" : "quiet",
        hidden: revealed && this.#index === this.steps.length - 1,
      },
    );
    const verdict = this.#guess < 0 ? "" : `${this.#guess === step.correct ? words.right : words.wrong} `;
    const text = revealed ? [el("b", {}, verdict), rich(this.#explanation)] : [rich(step.question)];
    const previous = iconButton("previous", words.previous, () => this.open(this.#index - 1));
    const next = iconButton("next", words.next, () => this.open(this.#index + 1));
    [previous.disabled, next.disabled] = [this.#index === 0, this.#index === this.steps.length - 1];
    const count = el("span", {}, `${this.#index + 1}/${this.steps.length}`);
    const focused = element.contains(document.activeElement);
    element.replaceChildren(
      el("div", { class: "where" }, el("b", {}, rich(step.title)), el("div", {}, previous, count, next)),
      el("p", {}, ...text),
      el("div", { class: "answers" }, ...choices, advance),
      iconButton("close", words.close, () => this.open(-1)),
    );
    if (focused) (advance.hidden ? previous : advance).focus({ preventScroll: true });
  }
}
