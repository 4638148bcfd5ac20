// Plays a traced program: it makes each table when that is first needed. The tables are described in
// dynamics/tracing/tape.py. All arithmetic is in the program's WebAssembly; here are only the loops around it.
/** @import {Place, Program, TableKind} from "../types.js" */

/**
 * Numbers in the module's memory. `at` and `stride` count numbers, not bytes. One row for all samples has stride 0.
 * @typedef {{at: number, stride: number, rows: number}} Rows
 * @typedef {(rows: number, output: number, ...inputs: number[]) => void} Graph
 */

const BYTES = 8;
const PAGE = 65_536;
const LOOK_UP_EVERY = 64; // attempts between two looks at the limits and the clock

/** The run cannot be computed. The code names a text. */
export class Failure extends Error {
  /** @param {string} code @param {Record<string, number>} [details] */
  constructor(code, details = {}) {
    super(code);
    this.details = details;
  }
}

/** The deadline has passed. Whatever was being read can be read again, and the work goes on where it stopped. */
export class Unfinished extends Error {}

/** IEEE's remainder: what is left after the nearest whole multiple. @param {number} a @param {number} b */
function remainder(a, b) {
  const size = Math.abs(b);
  let rest = Math.abs(a) % (2 * size);
  if (rest - size >= size / 2)
    rest -= 2 * size; // a half goes to the even multiple
  else if (rest > size / 2) rest -= size;
  return a < 0 || Object.is(a, -0) ? -rest : rest;
}

/** What a module imports: the functions that WebAssembly lacks. */
export const IMPORTS = {
  math: {
    ...Object.fromEntries(Object.getOwnPropertyNames(Math).map((name) => [name, Reflect.get(Math, name)])),
    fmod: (/** @type {number} */ a, /** @type {number} */ b) => a % b,
    pow: (/** @type {number} */ a, /** @type {number} */ b) =>
      a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b, // as in C
    remainder,
  },
};

export class Machine {
  /** @type {Rows[]} */
  #made = [];
  /** @type {Generator<void, Rows>[]} */
  #underWay = [];
  /** @type {number[]} */
  #given = [];
  #free = 0;
  deadline = Infinity;

  /** @param {Program} program @param {WebAssembly.Exports} exports */
  constructor(program, exports) {
    this.program = program;
    this.exports = exports;
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.heap = new Float64Array(this.memory.buffer);
  }

  /** Forget every table. @param {number[]} given In the order of the program's names. */
  start(given) {
    this.#given = given;
    this.#made = [];
    this.#underWay = [];
    this.#free = this.program.reserved / BYTES;
  }

  /** @param {Place} place */
  number(place) {
    const { at } = this.rows(place);
    return this.heap[at];
  }

  /** The first row of some columns. It lasts until the next table is made. @param {Place} place @param {number} width */
  row(place, width) {
    const { at } = this.rows(place);
    return this.heap.subarray(at, at + width);
  }

  /** A copy of some columns, row after row. @param {Place} place @param {number} width */
  columns(place, width) {
    const { at, stride, rows } = this.rows(place);
    const { heap } = this;
    const data = new Float32Array(rows * width);
    for (let column = 0; column < width; column++) {
      for (let k = column, from = at + column; k < data.length; k += width, from += stride) data[k] = heap[from];
    }
    return data;
  }

  /** @param {Place} place @returns {Rows} */
  rows([table, column]) {
    const { at, stride, rows } = (this.#made[table] ??= this.#make(table));
    return { at: at + column, stride, rows };
  }

  /** @param {number} index @returns {Rows} */
  #make(index) {
    const table = this.program.tables[index];
    const inputs = table.inputs.map((place) => this.rows(place));
    if (table.kind === "integrate") return this.#resume((this.#underWay[index] ??= this.#integrate(table, inputs)));
    if (table.kind === "graph") return this.#apply(table, inputs);
    if (table.kind === "repeat") return this.#repeat(table, inputs);
    if (table.kind === "pick") return this.#pick(table, inputs);
    if (table.kind === "given") return this.#filled(table, this.#given);
    if (table.kind === "length") return this.#filled(table, [inputs[0].rows]);
    if (table.kind === "count") return this.#count(table, inputs);
    return this.#fold(table, inputs);
  }

  /** @param {{width: number, series: boolean}} table @param {number} rows @returns {Rows} */
  #allocate({ width, series }, rows) {
    const at = this.#free;
    this.#free += rows * width;
    const missing = this.#free * BYTES - this.memory.buffer.byteLength;
    if (missing > 0) {
      this.memory.grow(Math.ceil(missing / PAGE));
      this.heap = new Float64Array(this.memory.buffer);
    }
    return { at, stride: series ? width : 0, rows };
  }

  /** @param {TableKind} table @param {number[]} row */
  #filled(table, row) {
    const made = this.#allocate(table, 1);
    this.heap.set(row, made.at);
    return made;
  }

  /** @param {TableKind} table */
  #graph(table) {
    return /** @type {Graph} */ (this.exports[table.function]);
  }

  /** As in NumPy, an input of one row serves for every row of the others. @param {TableKind} table @param {Rows[]} inputs */
  #apply(table, inputs) {
    const lengths = inputs.map(({ rows }) => rows).filter((rows) => rows !== 1);
    const rows = lengths.length ? Math.min(...lengths) : 1;
    const made = this.#allocate(table, rows);
    const addresses = inputs.flatMap(({ at, stride, rows }) => [at * BYTES, rows === 1 ? 0 : stride * BYTES]);
    if (rows) this.#graph(table)(rows, made.at * BYTES, ...addresses);
    return made;
  }

  /** @param {TableKind} table @param {Rows[]} inputs */
  #count(table, [stop]) {
    const made = this.#allocate(table, Math.max(Math.ceil(this.heap[stop.at]), 0) || 0);
    for (let row = 0; row < made.rows; row++) this.heap[made.at + row] = row;
    return made;
  }

  /**
   * A negative index counts from the end. An index past either end stays at that end.
   * @param {TableKind} table @param {Rows[]} inputs
   */
  #pick(table, [from, indices]) {
    const made = this.#allocate(table, indices.rows);
    const { heap } = this;
    const { width } = table;
    for (let row = 0; row < made.rows; row++) {
      const asked = heap[indices.at + row * indices.stride];
      const index = Math.max(Math.min(asked < 0 ? asked + from.rows : asked, from.rows - 1), 0) || 0;
      for (let k = 0; k < width; k++) heap[made.at + row * width + k] = heap[from.at + index * from.stride + k];
    }
    return made;
  }

  /** A series keeps the result after each row, and any other table the last. @param {TableKind} table @param {Rows[]} inputs */
  #fold(table, [{ at, stride, rows }]) {
    const made = this.#allocate(table, table.series ? rows : 1);
    const { heap } = this;
    const { kind } = table;
    for (let column = 0; column < table.width; column++) {
      let result = kind === "sum" ? 0 : kind === "max" ? -Infinity : Infinity;
      for (let row = 0; row < rows; row++) {
        const x = heap[at + column + row * stride];
        result = kind === "sum" ? result + x : kind === "max" ? Math.max(result, x) : Math.min(result, x);
        if (table.series) heap[made.at + column + row * made.stride] = result;
      }
      if (!table.series) heap[made.at + column] = result;
    }
    return made;
  }

  /** Each row is written just before it is read, so one call makes them all. @param {TableKind} table @param {Rows[]} inputs */
  #repeat(table, [start, parameters, count]) {
    const steps = this.heap[count.at];
    const made = this.#allocate(table, steps + 1);
    const { at, stride } = made;
    this.heap.copyWithin(at, start.at, start.at + stride);
    if (steps) this.#graph(table)(steps, (at + stride) * BYTES, at * BYTES, stride * BYTES, parameters.at * BYTES, 0);
    return made;
  }

  /**
   * Attempt steps from (t, h, x), and keep those that land on a sample. An attempt also says whether to stop.
   * @param {TableKind} table @param {Rows[]} inputs @returns {Generator<void, Rows>}
   */
  *#integrate(table, [start, settings, end]) {
    const { width } = table;
    const attempt = this.#graph(table);
    const spacing = this.heap[settings.at];
    const made = this.#allocate(table, Math.round(this.heap[end.at] / spacing) + 1);
    let now = this.#allocate({ width: width + 1, series: false }, 1).at;
    let next = this.#allocate({ width: width + 1, series: false }, 1).at;
    this.heap.copyWithin(now, start.at, start.at + width);
    this.heap.copyWithin(made.at, now, now + width);

    for (let row = 1, attempts = 1, before = 0; row < made.rows; attempts++) {
      attempt(1, next * BYTES, now * BYTES, 0, settings.at * BYTES, 0);
      [now, next] = [next, now];
      const stopped = this.heap[now + width];
      const landed = this.heap[now] >= (row - table.slack) * spacing;
      if (landed || stopped) this.heap.copyWithin(made.at + width * row++, now, now + width);
      if (stopped) return { ...made, rows: row };
      if (attempts % LOOK_UP_EVERY) continue;

      const [t, step, ...state] = this.heap.subarray(now, now + width);
      if (!(step > table.shortest && state.every((x) => Math.abs(x) < table.bound)))
        throw new Failure("diverged", { t });
      if (attempts > table.attempts) throw new Failure("work_limit", { t });
      if (table.stall && attempts % table.stall === 0) {
        const withinReach = t + ((t - before) * (table.attempts - attempts)) / table.stall;
        if (t - before < spacing && withinReach < this.heap[end.at]) throw new Failure("keeps_switching", { t });
        before = t;
      }
      yield;
    }
    return made;
  }

  /** @param {Generator<void, Rows>} work */
  #resume(work) {
    for (;;) {
      const { done, value } = work.next();
      if (done) return value;
      if (performance.now() > this.deadline) throw new Unfinished();
    }
  }
}
