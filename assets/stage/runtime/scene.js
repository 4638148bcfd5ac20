// The values that the visitor wants, and the run that is on show for them. The server only answers questions.
/** @import {Server} from "./server.js" */
/** @import {Answer, CellPlace, Question, Setup, Values} from "../types.js" */
import { Refusal } from "./server.js";

/**
 * @typedef {object} Listener
 * @property {() => void} asked
 * @property {() => string[]} chosen The panels and the equation that the visitor has chosen.
 * @property {(answer: Answer) => void} declared These are the controls now, whether or not their values can be played.
 * @property {(answer: Answer) => void} shown
 * @property {(latest: boolean) => void} answered After either, or a refusal.
 * @property {(trouble: string) => void} troubled
 */

export class Scene {
  /** As changes from the defaults. They stay even if they cannot be played. @type {Values} */
  wanted = {};
  /** The last answer that had a run. @type {Answer | null} */
  shown = null;
  /** What the server had to say about the last question. @type {string[]} */
  notices = [];
  /** Whether the wanted values have no run, so that the picture is of others. */
  refused = false;
  /** The cell of a table that the refusal is about. @type {CellPlace | null} */
  fault = null;
  /** Whether a slider or a handle is being dragged. */
  held = false;
  /** What to do with the first run after a jump. @type {((answer: Answer) => void) | null} */
  #onArrival = null;
  /** @type {Record<string, string[]>} */
  #resets = {};
  /** The values of controls that have gone, as a table's names do, in case they come back. @type {Values} */
  #setAside = {};
  /** What to draw if the very first question is refused. @type {Values} */
  fallback = {};
  /** Those who wait for the last question's answer. @type {(() => void)[]} */
  #waiting = [];
  #troubled = false;
  /** The answers that a live run may go back to, by their settings. @type {WeakMap<object, Answer>} */
  #earlier = new WeakMap();

  /** @param {Setup} setup @param {typeof Server} Answerer @param {Listener} on */
  constructor(setup, Answerer, on) {
    this.on = on;
    this.server = new Answerer(
      setup,
      (result, question) => this.#answered(result, question),
      (trouble) => {
        this.#troubled = Boolean(trouble);
        on.troubled(trouble);
        if (trouble) this.#release();
      },
    );
  }

  /** Wait until every question has been answered, or the server is known to be out of reach. @returns {Promise<void>} */
  async caughtUp() {
    if (!this.server.idle && !this.#troubled) await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
  }

  #release() {
    for (const resume of this.#waiting.splice(0)) resume();
  }

  /** Whether the wanted values belong to the scene on show, though the run of an edit may be on its way. */
  get arrived() {
    return this.shown !== null && this.#onArrival === null;
  }

  /** Whether nothing is moving or on its way. */
  get settled() {
    return this.shown !== null && this.server.idle && !this.held;
  }

  /** A different scene, not a nudge to this one. @param {Values} values @param {(answer: Answer) => void} then
   * @param {{from_link?: boolean, carried?: boolean}} [source] */
  jump(values, then, source = {}) {
    this.#onArrival = then;
    this.wanted = { ...values };
    this.#setAside = {};
    this.#ask(source);
  }

  /** @param {string} name @param {string | number | boolean} value @param {boolean} held */
  edit(name, value, held) {
    const released = this.held && !held;
    const dragging = this.held && held;
    this.held = held;
    const answered = this.server.idle && this.wanted[name] === value && !this.shown?.draft;
    if (released && answered) return this.on.answered(true);
    for (const [other, causes] of Object.entries(this.#resets)) if (causes.includes(name)) delete this.wanted[other];
    this.wanted[name] = value;
    this.#ask(dragging ? this.#draft : {});
  }

  /** Several values at once, as a handle of a live run sets them. @param {Values} values */
  replace(values) {
    this.wanted = values;
    this.#ask();
  }

  /** @param {string} handle @param {number[] | null} to Null on release. */
  pose(handle, to) {
    this.held = to !== null;
    if (to) this.#ask({ drag: [handle, to[0], to[1]], ...this.#draft });
    else if (this.server.idle) this.#finish();
  }

  /** What lets a server send less. */
  get #draft() {
    return { draft: true, show: this.on.chosen() };
  }

  /** A live run shows a moment at which these settings were in force. @param {object} settings */
  recall(settings) {
    const answer = this.#earlier.get(settings);
    if (!answer || answer === this.shown || !this.settled) return;
    Object.assign(this, { shown: answer, wanted: { ...answer.values }, notices: [], refused: false });
    this.on.declared(answer);
    this.on.answered(true);
  }

  /** Return to the values of the picture. */
  undo() {
    this.wanted = { ...this.shown?.values };
    this.#ask();
  }

  /** @param {Partial<Question>} [extra] */
  #ask(extra = {}) {
    this.on.asked();
    this.server.ask({ values: { ...this.#setAside, ...this.wanted }, ...extra }, !this.held);
  }

  /** @param {Answer | Refusal} result @param {Question} question */
  async #answered(result, question) {
    const latest = this.server.idle;
    if (!latest && this.#onArrival) return;
    this.fault = result instanceof Refusal ? result.place : null;
    if (result instanceof Refusal) {
      this.notices = [result.message];
      this.refused = true;
    } else {
      this.notices = result.refusal ? [result.refusal, ...result.notices] : result.notices;
      this.refused = !result.run;
      this.#resets = result.resets;
      const gone = Object.entries(question.values).filter(([name]) => !Object.hasOwn(result.defaults, name));
      if (latest && !this.#onArrival) this.#setAside = Object.fromEntries(gone);
      if (latest || question.drag) this.wanted = { ...result.values };
      this.on.declared(result);
      if (result.run) this.#show(result);
    }
    for (const values of [this.fallback, {}]) {
      if (this.shown) break;
      const answer = await this.server.fetchRun({ values }).catch(() => null);
      if (!answer?.run || this.shown) continue;
      if (result instanceof Refusal) this.on.declared(answer);
      this.#show(answer);
    }
    if (this.shown && this.server.idle) this.#onArrival = null;
    this.#finish();
  }

  /** A draft never stays on show after its drag. */
  async #finish() {
    const { shown } = this;
    if (shown?.draft && this.settled) {
      this.on.asked();
      const whole = await this.server.fetchRun({ values: shown.values }).catch(() => null);
      if (whole?.run && this.shown === shown && this.settled) this.#show(whole);
    }
    this.on.answered(this.server.idle);
    if (this.server.idle) this.#release();
  }

  /** @param {Answer} answer */
  #show(answer) {
    const show = this.#onArrival ?? this.on.shown;
    this.shown = answer;
    if (answer.session) this.#earlier.set(answer.session.settings, answer);
    this.#onArrival = null;
    show(answer);
  }
}
