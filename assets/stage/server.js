// Talking to the server: one request in flight, and the latest question wins.
/** @import {Answer, Question, Setup} from "./types.js" */
import { decode } from "./samples.js";

const PATIENCE = 20_000; // ms without an answer before the connection counts as lost
const RETRY = 1000;
const SHORTEST_GAP = 25; // ms between requests: asking faster than this only slows the class down

/** The server understood, and said no. The message is in the visitor's language. */
export class Refusal extends Error {}

export class Server {
  /** @type {Question | null} */
  #waiting = null;
  #asking = false;
  #closed = false;
  #queued = 0; // ms that the last request waited behind other visitors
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
   * @param {string} route @param {object} body @returns {Promise<ArrayBuffer>}
   */
  post(route, body) {
    const { api, scene, lang, upload, words } = this.setup;
    const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer", timeout: PATIENCE });
    request.open("POST", `${api}/${route}`);
    request.send(JSON.stringify({ scene, lang, upload: upload ?? "", visitor: this.#visitor, ...body }));
    return new Promise((resolve, reject) => {
      request.onloadend = () => {
        this.#queued = Math.min(Number(request.getResponseHeader("x-queued-ms")), RETRY);
        if (request.getResponseHeader("content-type") === "application/json") {
          reject(new Refusal(JSON.parse(new TextDecoder().decode(request.response)).error));
        } else if (request.status === 200) resolve(request.response);
        else reject(new Error(request.status === 503 ? words.busy : words.lost));
      };
    });
  }

  /** @param {Question} question */
  async fetchRun(question) {
    return decode(await this.post("run", question));
  }

  /** @param {Question} question */
  ask(question) {
    this.#waiting = question;
    if (!this.#asking) this.#work();
  }

  async #work() {
    this.#asking = true;
    while (this.#waiting && !this.#closed) {
      const [question, sent] = [this.#waiting, performance.now()];
      this.#waiting = null;
      const result = await this.fetchRun(question).catch((error) => error);
      if (this.#closed) return;
      if (result instanceof Error && !(result instanceof Refusal)) {
        const { busy, lost } = this.setup.words;
        this.troubled(result.message === busy ? busy : lost);
        this.#waiting ??= question;
        await pause(RETRY * (0.5 + Math.random()));
        continue;
      }
      this.troubled("");
      this.#asking = this.behind;
      if (!this.#asking) return this.answered(result, question);
      // Draw once the next question is on its way, so that the server and the browser work side by side.
      queueMicrotask(() => this.answered(result, question));
      const rest = Math.max(sent + SHORTEST_GAP - performance.now(), this.#queued - SHORTEST_GAP / 5);
      if (rest > 0) await pause(rest);
    }
  }

  close() {
    this.#closed = true;
  }
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
