// Judging a challenge: all its conditions must hold at once, for its seconds, without a break.

export class Attempt {
  /** For how many seconds they have all held. */
  heldFor = 0;
  solved = false;
  /** @type {number | null} */
  #since = null;
  #last = 0;

  /** @param {number} seconds */
  constructor(seconds) {
    this.seconds = seconds;
  }

  /**
   * @param {Record<string, boolean> | null} conditions Null if this scene is not the challenge's.
   * @param {number} t An earlier time than the last means that the run has been rewound or started again.
   */
  observe(conditions, t) {
    const holds = conditions !== null && Object.values(conditions).every(Boolean);
    if (!holds || t < this.#last) this.#since = null;
    if (holds) this.#since ??= t;
    this.#last = t;
    this.heldFor = t - (this.#since ?? t);
    this.solved ||= holds && this.heldFor >= this.seconds - 1e-9;
  }
}
