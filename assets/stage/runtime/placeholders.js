// Filling in the blanks of a traced scene's header. They are described in pages/server/bundles.py.
/** @import {Machine} from "./machine.js" */
/** @import {Blank, Numbers, Place} from "../types.js" */
import { Failure } from "./machine.js";
import { phrase } from "./phrases.js";

/** @typedef {{number: (place: Place) => number, array: (blank: Blank) => Numbers}} Source */

/** @param {any} node @param {Source} source @returns {any} */
export function fillIn(node, source) {
  if (node === null || typeof node !== "object") return node;
  if (Array.isArray(node)) return present(node, source).map((item) => fillIn(item, source));
  if (node.array) return source.array(node);
  if (node.constant) return (node.numbers ??= { data: new Float32Array(node.constant), shape: node.shape });
  if (node.number) return source.number(node.number);
  if (node.either) return fillIn(source.number(node.either) ? node.chosen : node.otherwise, source);
  if (node.phrase) return phrase(node.phrase, fillIn(node.blanks, source));
  /** @type {Record<string, unknown>} */
  const filled = {};
  for (const key in node) filled[key] = fillIn(node[key], source);
  return filled;
}

/** The items of a list whose conditions hold, still to be filled in. @param {any[]} nodes @param {Source} source */
export function present(nodes, source) {
  const found = [];
  for (let node of nodes) {
    while (node?.if && source.number(node.if)) node = node.item;
    if (!node?.if) found.push(node);
  }
  return found;
}

/** The first of these checks that fails, in words. Later ones rely on the earlier. @param {object[]} checks @param {Source} source */
export function firstRefusal(checks, source) {
  for (const check of checks) {
    const [refusal] = fillIn([check], source);
    if (refusal) return /** @type {string} */ (refusal);
  }
  return "";
}

/** @param {Blank} blank How many numbers it has for each sample: while it was traced, one row stood for them all. */
export function widthOf({ shape }) {
  return shape.reduce((a, b) => a * b, 1);
}

/** @param {Machine} machine @returns {Source} */
export function sourceOf(machine) {
  return {
    number: (place) => machine.number(place),
    array(blank) {
      const { stride, rows } = machine.rows(blank.array);
      const data = machine.columns(blank.array, widthOf(blank));
      let total = 0;
      for (let i = 0; i < data.length; i++) total += data[i];
      if (!Number.isFinite(total)) throw new Failure("not_finite_run");
      return { data, shape: stride ? [rows, ...blank.shape.slice(1)] : blank.shape };
    },
  };
}
