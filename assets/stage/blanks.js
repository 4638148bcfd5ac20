// Filling in the blanks of a traced scene's header. They are described in pages/server/bundles.py.
/** @import {Machine} from "./machine.js" */
/** @import {Numbers, Place} from "./types.js" */
import { Failure } from "./machine.js";
import { phrase } from "./phrases.js";

/** @param {any} node @param {Machine} machine @returns {any} */
export function fillIn(node, machine) {
  if (node === null || typeof node !== "object") return node;
  if (Array.isArray(node)) return fillInList(node, machine);
  if (node.array) return array(node, machine);
  if (node.constant) return (node.numbers ??= { data: new Float32Array(node.constant), shape: node.shape });
  if (node.number) return machine.number(node.number);
  if (node.either) return fillIn(machine.number(node.either) ? node.chosen : node.otherwise, machine);
  if (node.phrase) return phrase(node.phrase, fillIn(node.blanks, machine));
  /** @type {Record<string, unknown>} */
  const filled = {};
  for (const key in node) filled[key] = fillIn(node[key], machine);
  return filled;
}

/** @param {any[]} nodes @param {Machine} machine */
function fillInList(nodes, machine) {
  const filled = [];
  for (let node of nodes) {
    while (node?.if && machine.number(node.if)) node = node.item;
    if (!node?.if) filled.push(fillIn(node, machine));
  }
  return filled;
}

/** While it was traced, one row stood for all the samples. @param {{array: Place, shape: number[]}} node @param {Machine} machine @returns {Numbers} */
function array({ array: place, shape }, machine) {
  const { stride, rows } = machine.rows(place);
  const width = shape.reduce((a, b) => a * b, 1);
  const data = machine.columns(place, width);
  let total = 0;
  for (let i = 0; i < data.length; i++) total += data[i];
  if (!Number.isFinite(total)) throw new Failure("not_finite_run");
  return { data, shape: stride ? [rows, ...shape.slice(1)] : shape };
}
