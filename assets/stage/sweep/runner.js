// Keeps a study in step with the sliders: which one is being computed, and which is good enough to be on show.
/** @import {InWorkers, OnServer} from "./engines.js" */
/** @import {Study} from "./study.js" */

const PATIENCE = 150; // ms for which the last study stays on show, before a coarse new one takes its place
const COARSE = 9; // points that give a first idea

export class Runner {
  /** @type {Study | null} */
  shown = null;
  /** @type {Study | null} */
  current = null;
  /** A drag's newest study. It waits until the current one has been seen. @type {Study | null} */
  #next = null;
  #began = 0;
  stopped = false;
  /** Why the runs could not be made. */
  failure = "";
  /** Those who wait for the runs to end. @type {((value: void) => void)[]} */
  #waiting = [];

  /** @param {InWorkers | OnServer} engine @param {() => void} progressed */
  constructor(engine, progressed) {
    this.engine = engine;
    this.progressed = () => {
      progressed();
      if (!this.busy) for (const resume of this.#waiting.splice(0)) resume();
    };
  }

  /** Wait until every run has been made, or the visitor has stopped them. */
  async finished() {
    if (this.busy) await new Promise((resume) => this.#waiting.push(resume));
  }

  get busy() {
    return Boolean(this.current && !this.current.complete && !this.stopped);
  }

  /** @param {Study} study @param {boolean} dragging */
  follow(study, dragging) {
    this.#next = null;
    if (study.key === this.current?.key || (dragging && !this.engine.live && this.current)) return;
    if (dragging && this.busy && this.shown !== this.current) this.#next = study;
    else this.#begin(study);
  }

  /** @param {Study} study */
  #begin(study) {
    const subject = (/** @type {Study | null} */ one) =>
      String([one?.view, one?.measure, one?.axes.map(({ control }) => control.name)]);
    if (subject(study) !== subject(this.shown)) this.shown = study;
    this.current = study;
    this.#next = null;
    this.#began = performance.now();
    this.resume();
  }

  resume() {
    const study = this.current;
    if (!study) return;
    this.stopped = false;
    this.failure = "";
    this.engine.start(study.task, {
      found: (points) => {
        study.add(points);
        const waited = performance.now() - this.#began > PATIENCE;
        if (study.complete || (waited && study.done >= COARSE)) this.shown = study;
        if (this.#next && this.shown === study) this.#begin(this.#next);
        this.progressed();
      },
      failed: (why) => {
        this.failure = why;
        this.stop();
      },
    });
    this.progressed();
  }

  stop() {
    this.engine.stop();
    this.stopped = true;
    this.shown = this.current;
    this.progressed();
  }

  /** Nothing is to be shown. */
  clear() {
    if (!this.current) return;
    this.engine.stop();
    this.shown = this.current = this.#next = null;
    this.stopped = false;
    this.failure = "";
    this.progressed();
  }
}
