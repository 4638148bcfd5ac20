// One variant of a scene, which answers the stage's questions as the server would.
/** @import {Answer, Bundle, Question, Run, Values} from "../types.js" */
import { fillIn, firstRefusal, present, sourceOf } from "./placeholders.js";
import { Failure, IMPORTS, Machine, Unfinished } from "./machine.js";
import { pairReads } from "./pairs.js";
import { phrase } from "./phrases.js";
import { outOfSight, split } from "./samples.js";
import { Session } from "./session.js";
import { Settings } from "./settings.js";

const TURN = 30; // ms of computing, after which the page gets its turn
const MOST_NOTICES = 5;

/** Not a timer, which a browser delays. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

export class Player {
  /** The machine has one memory, so questions take turns. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {ArrayBuffer} bytes As pages/server/bundles.py writes them. */
  static async load(bytes) {
    const { header, start } = split(bytes);
    const { instance } = await WebAssembly.instantiate(new Uint8Array(bytes, start), IMPORTS);
    return new Player(header, instance.exports, bytes);
  }

  /** @param {Bundle} bundle @param {WebAssembly.Exports} exports @param {ArrayBuffer} bytes For a worker's copy. */
  constructor(bundle, exports, bytes) {
    this.bundle = bundle;
    this.bytes = bytes;
    this.machine = new Machine(bundle.program, exports);
    this.source = sourceOf(this.machine);
  }

  /** @param {Question} question @param {AbortSignal} [signal] @returns {Promise<Answer>} */
  answer(question, signal) {
    const answer = this.#queue.then(() => this.#answer(question, signal));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** @param {Question} question @param {AbortSignal} [signal] @returns {Promise<Answer>} */
  async #answer({ values, drag, from_link, carried, draft, show = [] }, signal) {
    const { errors, retired, controls: fixed, poses } = this.bundle;
    let settings = this.#settings(values);
    if (drag && Object.hasOwn(poses, drag[0])) {
      this.#start(settings, { "pointer x": drag[1], "pointer y": drag[2] });
      settings = this.#settings(settings.posed(fillIn(poses[drag[0]], this.source)));
    }
    // Outside a link, other keys are leftovers of controls that have just gone.
    const refused = settings.refused.filter((control) => !carried && (from_link || fixed.includes(control)));
    const notices = refused.map((control) => settings.complaint(control, errors));
    if (from_link) notices.push(...settings.unknownKeys(retired, errors));
    const { controls } = settings;
    const about = {
      values: settings.changes,
      defaults: Object.fromEntries(controls.map((control) => [control.name, control.default])),
      resets: Object.fromEntries(controls.map((control) => [control.name, control.resets_with])),
      controls: controls.filter((control) => settings.shows(control)),
      notices: notices.slice(0, MOST_NOTICES),
    };

    if (this.bundle.live) return { ...about, ...this.#begin(settings) };
    this.#start(settings);
    for (;;) {
      this.machine.deadline = performance.now() + TURN;
      try {
        return { ...about, ...this.#run(draft ? show : null) };
      } catch (error) {
        if (error instanceof Failure)
          return { ...about, run: null, refusal: phrase(errors[error.message], error.details) };
        if (!(error instanceof Unfinished)) throw error;
      }
      await nextTask();
      signal?.throwIfAborted();
    }
  }

  /** From now on, whatever is read from `source` is of these values. @param {Values} values */
  prepare(values) {
    this.#start(this.#settings(values));
  }

  /** Some controls depend on the others. @param {Values} raw */
  #settings(raw) {
    const settings = new Settings(raw).read(this.bundle.controls);
    this.#start(settings);
    return settings.read(fillIn(this.bundle.more_controls, this.source));
  }

  /** @param {Settings} settings @param {Record<string, number>} [more] */
  #start({ numbers }, more = {}) {
    this.machine.start(this.bundle.program.given.map((name) => numbers[name] ?? more[name] ?? 0));
  }

  /** @param {string[] | null} show For a draft, which leaves out the other panels. @returns {{run: Run | null, refusal?: string, draft?: boolean}} */
  #run(show) {
    const refusal = firstRefusal(this.bundle.refusals, this.source);
    if (refusal) return { run: null, refusal };
    if (!show) return { run: fillIn(this.bundle.run, this.source) };
    const { panels, equations, columns, ...rest } = /** @type {Record<string, any>} */ (this.bundle.run);
    /** @param {any[]} items @param {object} emptied */
    const onShow = (items, emptied) => {
      const all = present(items, this.source);
      const shown = all.find(({ name }) => show.includes(name)) ?? all[0];
      const wanted = (/** @type {{name: string}} */ item) => item === shown && !show.includes(outOfSight(item.name));
      return all.map((item) => (wanted(item) || pairReads(show, item.name) ? item : { ...item, ...emptied }));
    };
    const slots = present(panels, this.source).map((slot) => onShow(slot, { curves: [], values: null, unsent: true }));
    const state = pairReads(show, "state") ? { columns } : {};
    return {
      run: fillIn({ ...rest, ...state, panels: slots, equations: onShow(equations, { parts: [] }) }, this.source),
      draft: true,
    };
  }

  /** A live run, at its first instant. @param {Settings} settings */
  #begin(settings) {
    this.#start(settings);
    const refusal = firstRefusal(this.bundle.refusals, this.source);
    if (refusal) return { run: null, refusal };
    const session = new Session(this, settings);
    return { run: session.run, session };
  }
}
