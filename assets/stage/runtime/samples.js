// Reading a run: from bytes to arrays, and from arrays to the numbers at one moment.
/** @import {Answer, Floats, Moment, Numbers} from "../types.js" */

/** A JSON header, and where the bytes after it start. The format is described in pages/server/wire.py. @param {ArrayBuffer} buffer */
export function split(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  return { header: JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))), start: 4 + length };
}

/** @param {ArrayBuffer} buffer @returns {Answer} */
export function decode(buffer) {
  const { header: answer, start } = split(buffer);
  const numbers = new Float32Array(buffer, start, answer.floats);
  const bytes = new Uint8Array(buffer, start + numbers.byteLength);
  const differences = new Int16Array(bytes.length / 2).map((_, i, { length }) => {
    const written = bytes[i] + 256 * bytes[length + i];
    return written % 2 ? -(written + 1) / 2 : written / 2;
  });
  const attach = (/** @type {any} */ node) => {
    if ("rough" in node) node.data = summed(node.shape, numbers.subarray(node.at), differences.subarray(node.rough));
    else if (node.shape) node.data = numbers.subarray(node.at, node.at + product(node.shape));
    else for (const child of Object.values(node)) if (child && typeof child === "object") attach(child);
  };
  if (answer.run) attach(answer.run);
  return answer;
}

/** An array of a draft, as pages/server/drafts.py packs it. @param {number[]} shape @param {Float32Array} scales @param {Int16Array} differences */
function summed([rows, ...rest], scales, differences) {
  const width = product(rest);
  const data = new Float32Array(rows * width);
  for (let column = 0; column < width; column++) {
    for (let row = 0, slope = 0, level = 0; row < rows; row++) {
      slope += differences[column * rows + row];
      level += slope;
      data[row * width + column] = scales[column] + level * scales[width + column];
    }
  }
  return data;
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}

/** @param {number[]} sizes */
function product(sizes) {
  return sizes.reduce((a, b) => a * b, 1);
}

/** @param {Numbers} times @param {number} t @returns {Moment} */
export function momentAt({ data }, t) {
  let [low, high] = [0, data.length - 1];
  if (t >= data[high]) return { index: high, fraction: 0 };
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (data[middle] <= t) low = middle;
    else high = middle;
  }
  const fraction = Math.max((t - data[low]) / (data[high] - data[low]), 0);
  return fraction > 0.999 ? { index: high, fraction: 0 } : { index: low, fraction: fraction < 0.001 ? 0 : fraction };
}

/**
 * The entries at a moment, between two samples. An array with only `rank` axes does not move.
 * @param {Numbers} numbers @param {number} rank @param {Moment} moment @returns {Floats}
 */
export function sample({ data, shape }, rank, { index, fraction }) {
  if (shape.length <= rank) return data;
  const size = data.length / shape[0];
  const start = Math.min(index, shape[0] - 1) * size;
  const now = data.subarray(start, start + size);
  return fraction && index < shape[0] - 1 ? now.map((x, i) => x + fraction * (data[start + size + i] - x)) : now;
}

/** The sample closest to a moment. Printed numbers use it, so that they are computed ones. @param {Moment} moment */
export function nearest({ index, fraction }) {
  return { index: index + Math.round(fraction), fraction: 0 };
}

/** @param {Numbers} numbers */
export function largest({ data }) {
  let found = 0;
  for (let i = 0; i < data.length; i++) found = Math.max(found, Math.abs(data[i]));
  return found;
}

/** How a draft's `show` says that a panel need not be computed. @param {string} name */
export function outOfSight(name) {
  return `!${name}`;
}
