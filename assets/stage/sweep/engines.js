// Who computes a sweep's runs: workers in this browser, or the server, one ordinary request after another.
/** @import {Local} from "../runtime/local.js" */
/** @import {Player} from "../runtime/player.js" */
/** @import {Server} from "../runtime/server.js" */
/** @import {Values, Words} from "../types.js" */
/** @import {Report} from "./worker.js" */
import { Refusal, pause } from "../runtime/server.js";
import { gap, measured } from "./measures.js";
import { address } from "./worker.js";

/**
 * @typedef {{values: Values, measure: string, runs: [index: number, changes: Values][]}} Task
 * @typedef {{found: (points: Report["points"]) => void, failed: (why: string) => void}} Listener
 */

const MOST_WORKERS = 8;
const REST = 30; // ms between two requests, so that a class's other questions get their turn
const RETRY = 1000;

/**
 * Without a server the modules are data URLs that import each other through the page's import map. A worker cannot see
 * that map, so each name is replaced by the module itself.
 * @param {string} url @returns {string}
 */
function selfContained(url) {
  const prefix = "data:text/javascript,";
  if (!url.startsWith(prefix)) return url;
  const source = decodeURIComponent(url.slice(prefix.length)).replace(
    /^(import [^;]* from )"(stage\/.+?)"/gm,
    (_, start, name) => `${start}"${selfContained(import.meta.resolve(name))}"`,
  );
  return prefix + encodeURIComponent(source);
}

export class InWorkers {
  /** How many points a curve has, and each side of a map, and how many curves a family. */
  sizes = { curve: 101, map: 64, family: 5 };
  /** Whether it keeps up with a drag. */
  live = true;
  /** @type {Worker[]} */
  #workers = [];
  /** @type {Player | null} */
  #loaded = null;
  #id = 0;

  /** @param {Local} local @param {Words} words @param {() => boolean} playing Then the motion needs a processor of its own. */
  constructor(local, words, playing = () => false) {
    this.playing = playing;
    this.local = local;
    this.words = words;
  }

  /** It takes the place of the task before. @param {Task} task @param {Listener} on */
  async start({ values, measure, runs }, on) {
    const { words } = this;
    const id = ++this.#id;
    const failed = () => {
      if (id !== this.#id) return;
      this.close();
      on.failed(words.failed);
    };
    const player = await this.local.playerFor({ values }).catch(failed);
    if (!player || id !== this.#id) return;
    const count = Math.min(navigator.hardwareConcurrency - Number(this.playing()) || 1, MOST_WORKERS);
    while (this.#workers.length < count) this.#workers.push(new Worker(selfContained(address), { type: "module" }));
    const bytes = player === this.#loaded ? undefined : player.bytes;
    this.#loaded = player;
    this.#workers.forEach((worker, k) => {
      worker.onerror = failed;
      worker.onmessage = (/** @type {MessageEvent<Report>} */ { data }) => {
        if (data.id === this.#id) data.failed ? failed() : on.found(data.points);
      };
      worker.postMessage({ id, bytes, values, measure, words, runs: runs.filter((_, i) => i % count === k) });
    });
  }

  stop() {
    const id = ++this.#id;
    for (const worker of this.#workers) worker.postMessage({ id });
  }

  close() {
    this.#id++;
    this.#loaded = null;
    for (const worker of this.#workers.splice(0)) worker.terminate();
  }
}

export class OnServer {
  sizes = { curve: 25, map: 7, family: 3 };
  live = false;
  #abort = new AbortController();

  /** @param {Server} server @param {Words} words */
  constructor(server, words) {
    this.server = server;
    this.words = words;
  }

  /** @param {Task} task @param {Listener} on */
  async start({ values, measure, runs }, on) {
    this.stop();
    const { signal } = (this.#abort = new AbortController());
    for (let next = 0; next < runs.length && !signal.aborted;) {
      const [index, changes] = runs[next];
      const answer = await this.server.fetchRun({ values: { ...values, ...changes } }, signal).catch((error) => error);
      if (signal.aborted) return;
      if (answer instanceof Error && !(answer instanceof Refusal)) {
        if (answer.message !== this.server.setup.words.busy) return on.failed(answer.message);
        await pause(RETRY * (0.5 + Math.random()));
        continue;
      }
      next++;
      on.found([
        [index, answer.run ? measured(answer.run, measure, this.words) : gap(answer.refusal ?? answer.message)],
      ]);
      await pause(REST);
    }
  }

  stop() {
    this.#abort.abort();
  }

  close() {
    this.stop();
  }
}
