// The last half minute of a live run: a row for each sample, in a track for each array that the picture has.

const KEPT = 30; // s

export class History {
  /** @type {Map<string, {width: number, data: Float64Array}>} */
  #tracks = new Map();
  #first = 0;
  #end = 0;
  #room = 8; // rows

  /** @param {number} rate Samples a second. */
  constructor(rate) {
    this.most = KEPT * rate + 1;
  }

  get length() {
    return this.#end - this.#first;
  }

  /** @param {Iterable<[string, Float64Array]>} rows One for each track. */
  append(rows) {
    if (this.#end === this.#room) this.#makeRoom();
    for (const [name, row] of rows) {
      const track = this.#tracks.get(name) ?? { width: row.length, data: new Float64Array(this.#room * row.length) };
      this.#tracks.set(name, track);
      track.data.set(row, this.#end * track.width);
    }
    this.#end++;
    this.#first = Math.max(this.#first, this.#end - this.most);
  }

  /** Into new arrays, since plots still hold views of the old ones. */
  #makeRoom() {
    this.#room = 2 * this.length;
    for (const [name, track] of this.#tracks) {
      const kept = this.read(name);
      track.data = new Float64Array(this.#room * track.width);
      track.data.set(kept);
    }
    [this.#first, this.#end] = [0, this.length];
  }

  /** @param {string} name */
  read(name) {
    const { width, data } = /** @type {{width: number, data: Float64Array}} */ (this.#tracks.get(name));
    return data.subarray(this.#first * width, this.#end * width);
  }

  /** @param {string} name @param {number} index */
  row(name, index) {
    const rows = this.read(name);
    const width = rows.length / this.length;
    return rows.subarray(index * width, (index + 1) * width);
  }

  /** Forget all but the first so many rows. @param {number} length */
  truncate(length) {
    this.#end = this.#first + length;
  }
}
