// Talking to the server: one request in flight, and the latest question wins. A drag on a slow link adds more.
/** @import {Answer, CellPlace, Explanation, Question, Setup} from "../types.js" */
import { decode } from "./samples.js";

const PATIENCE = 60_000; // ms without an answer before the connection counts as lost
const RETRY = 1000;
const OUTDATED = 500; // ms after which an unanswered question gives way to a newer one
const SHORTEST_GAP = 25; // ms between requests: asking faster than this only slows the class down
const OVERLAP_GAP = 50; // ms between requests that are on a slow link together
const MOST_OVERLAPPING = 2;
const SLOW_LINK = 40; // ms that a request and its answer spend on the way

/** The server understood, and said no. The message is in the visitor's language. */
export class Refusal extends Error {
  /** @param {string} message @param {CellPlace | null} [place] The cell of a table that is at fault. */
  constructor(message, place = null) {
    super(message);
    this.place = place;
  }
}

export class Server {
  /** @type {Question | null} */
  #waiting = null;
  /** @type {{question: string, sent: number, abort: AbortController} | null} */
  #flying = null;
  #asking = false;
  #closed = false;
  #queued = 0; // ms that the last request waited behind other visitors
  #transit = 0; // ms that it spent on the way
  #overlapping = 0;
  #lastSent = 0;
  #newest = 0; // when the question of the newest answer was sent
  #visitor = Math.random().toString(36).slice(2);

  /**
   * @param {Setup} setup
   * @param {(result: Answer | Refusal, question: Question) => void} answered
   * @param {(trouble: string) => void} troubled
   */
  constructor(setup, answered, troubled) {
    this.setup = setup;
    this.answered = answered;
    this.troubled = troubled;
  }

  /** Whether a newer question is still to be sent. */
  get behind() {
    return this.#waiting !== null;
  }

  /** Whether every question has had its answer. */
  get idle() {
    return !this.#asking;
  }

  /**
   * Not `fetch`: that answers in several tasks, and during a drag each of them waits for a frame.
   * @param {string} route @param {object} body @param {AbortSignal} [signal] @returns {Promise<ArrayBuffer>}
   */
  post(route, body, signal) {
    const { api, scene, lang, upload, words } = this.setup;
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer", timeout: PATIENCE });
    const sent = performance.now();
    request.open("POST", `${api}/${route}`);
    request.send(JSON.stringify({ scene, lang, upload: upload ?? "", visitor: this.#visitor, ...body }));
    signal?.addEventListener("abort", () => request.abort());
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        const queued = Number(request.getResponseHeader("x-queued-ms"));
        this.#queued = Math.min(queued, RETRY);
        this.#transit = performance.now() - sent - queued - Number(request.getResponseHeader("x-worked-ms"));
        if (request.getResponseHeader("content-type") === "application/json") {
          const { error, place } = JSON.parse(new TextDecoder().decode(request.response));
          reject(new Refusal(error, place));
        } else if (request.status === 200) resolve(request.response);
        else reject(new Error(request.status === 503 ? words.busy : words.lost));
      };
    });
  }

  /** @param {Question} question @param {AbortSignal} [signal] */
  async fetchRun(question, signal) {
    return decode(await this.post("run", question, signal));
  }

  /** A walkthrough step's answer. @param {string} step @returns {Promise<Explanation>} */
  async explain(step) {
    return JSON.parse(new TextDecoder().decode(await this.post("explanation", { step })));
  }

  /** @param {Question} question */
  #identify(question) {
    return JSON.stringify([question, this.setup.upload]);
  }

  /** @param {Question} question @param {boolean} final Not one of a drag's many, so worth hanging up on a slow run for. */
  ask(question, final) {
    const flying = this.#flying;
    if (flying?.question === this.#identify(question)) {
      this.#waiting = null;
      return;
    }
    this.#waiting = question;
    if (!this.#asking) this.#work();
    else if (flying && final) {
      setTimeout(() => this.behind && flying.abort.abort(), flying.sent + OUTDATED - performance.now());
    } else if (flying && question.draft && this.#transit > SLOW_LINK && this.#queued < SHORTEST_GAP) {
      if (performance.now() - this.#lastSent > OVERLAP_GAP && this.#overlapping < MOST_OVERLAPPING)
        this.#overlap(question);
    }
  }

  /** One more picture between two others, if it comes in time. The question still waits its turn. @param {Question} question */
  async #overlap(question) {
    this.#overlapping++;
    const sent = (this.#lastSent = performance.now());
    const answer = await this.fetchRun(question).catch(() => null);
    this.#overlapping--;
    if (!answer || this.#closed || this.idle || sent < this.#newest) return;
    this.#newest = sent;
    this.answered(answer, question);
  }

  async #work() {
    this.#asking = true;
    while (this.#waiting && !this.#closed) {
      const [question, sent, abort] = [this.#waiting, performance.now(), new AbortController()];
      this.#waiting = null;
      this.#lastSent = sent;
      this.#flying = { question: this.#identify(question), sent, abort };
      const result = await this.fetchRun(question, abort.signal).catch((error) => error);
      this.#flying = null;
      if (this.#closed) return;
      if (abort.signal.aborted) {
        this.#waiting ??= question;
        continue;
      }
      if (result instanceof Error && !(result instanceof Refusal)) {
        const { busy, lost } = this.setup.words;
        this.troubled(result.message === busy ? busy : lost);
        this.#waiting ??= question;
        await pause(RETRY * (0.5 + Math.random()));
        continue;
      }
      this.troubled("");
      this.#asking = this.behind;
      const overtaken = sent < this.#newest;
      this.#newest = Math.max(sent, this.#newest);
      if (!this.#asking) return this.answered(result, question);
      // Draw once the next question is on its way, so that the server and the browser work side by side.
      if (!overtaken) queueMicrotask(() => this.answered(result, question));
      const rest = Math.max(sent + SHORTEST_GAP - performance.now(), this.#queued - SHORTEST_GAP / 5);
      if (rest > 0) await pause(rest);
    }
  }

  close() {
    this.#closed = true;
    this.#flying?.abort.abort();
  }
}

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
