// Runs in a worker: it measures the runs of the latest job, and reports a few times in each tenth of a second.
/** @import {Values, Words} from "../types.js" */
/** @import {Point} from "./measures.js" */
import { Player, nextTask } from "../runtime/player.js";
import { sampler } from "./sampler.js";

/**
 * @typedef {object} Job One without `runs` only ends the job before it.
 * @property {number} id
 * @property {ArrayBuffer} [bytes] The bundle, unless it is the same as for the last job.
 * @property {Values} values
 * @property {string} measure
 * @property {Words} words
 * @property {[index: number, changes: Values][]} runs
 * @typedef {{id: number, points: [index: number, point: Point][], failed?: boolean}} Report
 */

const TURN = 25; // ms between reports, and between looks for a newer job

/** Where this module is, for starting a worker. */
export const address = import.meta.url;

/** @type {Promise<Player>} */
let loading;
let latest = 0;

/** @param {Job} job @param {(report: Report) => void} report */
async function work({ id, bytes, values, measure, words, runs = [] }, report) {
  latest = id;
  if (bytes) loading = Player.load(bytes);
  if (!runs.length) return;
  const sample = sampler(await loading, measure, words);
  for (let next = 0; next < runs.length && id === latest; await nextTask()) {
    const deadline = performance.now() + TURN;
    /** @type {Report["points"]} */
    const points = [];
    do {
      const [index, changes] = runs[next++];
      points.push([index, sample({ ...values, ...changes })]);
    } while (next < runs.length && performance.now() < deadline);
    report({ id, points });
  }
}

if ("WorkerGlobalScope" in globalThis) {
  onmessage = ({ data }) =>
    work(data, postMessage).catch((error) => {
      console.error(error);
      postMessage({ id: data.id, points: [], failed: true });
    });
}
