// How many digits a number is printed with, and when it is only rounding noise.
/** @import {Numbers} from "../types.js" */
import { largest } from "../runtime/samples.js";

const PROBES = 15;
const RECENT = 90; // samples of a live run, whose sizes may have changed altogether since it began

/** Only a live run is kept in double precision. @param {{data: Numbers["data"]}} numbers */
const isLive = ({ data }) => data instanceof Float64Array;

/**
 * Below this, a number among these is rounding noise, and reads 0.
 * @param {Numbers[]} group Numbers that are shown together.
 */
export function noiseIn(group) {
  const size = Math.max(0, ...group.map(largest));
  if (size < 1e-10) return 1e-10;
  // A live run comes ever closer to rest, and never reaches it.
  return isLive(group[0]) ? 1e-6 * Math.min(size, 10) : 1e-9 * Math.min(size, 1);
}

/**
 * A size that each entry often reaches in the run. Unlike the largest, one spike does not change it.
 * @param {Numbers} numbers @param {number} rank An array with only this many axes does not move.
 */
export function typicalSizes({ data, shape }, rank) {
  const samples = shape.length > rank ? shape[0] : 1;
  const entries = samples ? data.length / samples : 0;
  const counted = isLive({ data }) ? Math.min(samples, RECENT) : samples;
  const probes = new Float32Array(PROBES);
  const sizes = Array.from({ length: entries }, (_, entry) => {
    for (let k = 0; k < PROBES; k++) {
      probes[k] = Math.abs(data[(samples - counted + Math.floor(((k + 0.5) / PROBES) * counted)) * entries + entry]);
    }
    return probes.sort()[PROBES - 3];
  });
  return rank ? sizes : alike(sizes); // the entries of a vector are like quantities, and those of a table may not be
}

/** Numbers that stand side by side take the decimals of the largest, unless they would lose nearly all their digits. @param {number[]} typical */
export function alike(typical) {
  const most = Math.max(...typical);
  return typical.map((size) => (size > most / 100 ? most : size));
}

/**
 * A number with the decimals that give its `typical` size `digits` significant figures. It keeps them as it rises and
 * falls, unless it grows more than tenfold. Zero always reads 0.
 * @param {number} value @param {{digits?: number, typical?: number, noise?: number}} [how]
 */
export function figure(value, { digits = 4, typical = 0, noise = 0 } = {}) {
  if (!Number.isFinite(value)) return "–";
  if (Math.abs(value) <= noise) return "0";
  const size = typical > noise ? Math.max(typical, Math.abs(value) / 10) : Math.abs(value);
  const decade = Math.floor(Math.log10(size) + 1e-6);
  const plain = decade >= -3 && decade < 6;
  const text = plain ? value.toFixed(Math.max(digits - 1 - decade, 0)) : value.toExponential(digits - 1);
  return Number(text) === 0 ? "0" : text.replaceAll("-", "−").replace("e+", "e");
}

/** A fixed number: a count has no decimals. @param {number} value @param {number} digits @param {number} noise */
export function exact(value, digits, noise) {
  const isCount = Number.isInteger(value) && Math.abs(value) < 1e6;
  return figure(value, { digits: isCount ? 1 : digits, noise });
}

/** Which of these are nothing but rounding noise beside the others. @param {Numbers[]} group */
export function areZero(group) {
  const sizes = group.map(largest);
  const noise = Math.max(1e-11, 1e-8 * Math.max(...sizes));
  return sizes.map((size) => size <= noise);
}
