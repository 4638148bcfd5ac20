// What the visitor has asked of a sweep, as a link, a walkthrough step and an experiment all hold it.
/** @import {Range} from "../types.js" */

/**
 * @typedef {object} Request
 * @property {string} slider
 * @property {string} [measure]
 * @property {string} [view] "family", "map" or "ranking". Otherwise it is one curve.
 * @property {string} [second] The other slider of a family or a map.
 * @property {string} [range] The slider's, as "from,to". An end that is left blank is chosen automatically.
 * @property {string} [second_range]
 * @property {string} [measure_range]
 * @property {string} [log] The logarithmic axes, among "slider", "second" and "measure", with commas between.
 * @property {string} [fit] "power" fits a power law.
 * @typedef {"slider" | "second" | "measure"} AxisName
 */

export const VIEWS = ["curve", "family", "map", "ranking"];
export const RANGES = /** @type {const} */ ({ slider: "range", second: "second_range", measure: "measure_range" });
const DETAILS = ["view", "second", ...Object.values(RANGES), "log", "fit"];
const LONGEST = 80;

/** Each field's key in a link. */
const KEYS = {
  slider: "sweep",
  measure: "measure",
  ...Object.fromEntries(DETAILS.map((field) => [field, `sweep.${field}`])),
};

/** A control may itself be called "sweep" or "measure". Its value is a number, where these keys take a name. @param {string} key @param {string} value */
export function isSweepKey(key, value) {
  return Object.values(KEYS).includes(key) && (key.includes(".") || !value || Number.isNaN(Number(value)));
}

/** @param {URLSearchParams} query @returns {Request | null} */
export function readSweep(query) {
  const given = Object.entries(KEYS).flatMap(([field, key]) => {
    const value = query.getAll(key).find((each) => each && isSweepKey(key, each));
    return value ? [[field, value.slice(0, LONGEST)]] : [];
  });
  const request = Object.fromEntries(given);
  return request.slider ? request : null;
}

/** @param {URLSearchParams} query @param {Request} request */
export function writeSweep(query, request) {
  for (const [field, key] of Object.entries(KEYS)) {
    const value = Reflect.get(request, field);
    if (value) query.append(key, value);
  }
}

/** @param {Request} request */
export function viewOf({ view = "", second }) {
  return VIEWS.includes(view) ? view : second ? "map" : "curve";
}

/** @param {Request} request @param {AxisName} axis */
export function isLog({ log = "" }, axis) {
  return log.split(",").includes(axis);
}

/** NaN stands for an end that was not given. @param {Request} request @param {AxisName} axis @returns {Range} */
export function fixedRange(request, axis) {
  const [from = NaN, to = NaN] = (request[RANGES[axis]] ?? "")
    .split(",")
    .map((end) => (end.trim() && Number.isFinite(Number(end)) ? Number(end) : NaN));
  return from >= to ? [NaN, NaN] : [from, to];
}
