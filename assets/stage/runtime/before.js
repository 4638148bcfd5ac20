// The run from before the visitor took hold of a value, which stays in the picture as a faint trace.
/** @import {Run} from "../types.js" */

const SAME_GESTURE = 800; // ms between two presses of an arrow key that still make one change

export class Before {
  /** @type {Run | null} */
  run = null;
  #last = { name: "", time: 0, held: false };

  /**
   * A value is about to change, or has been let go.
   * @param {string} name @param {boolean} held @param {Run | null} shown @param {number} time In ms.
   */
  note(name, held, shown, time = performance.now()) {
    const last = this.#last;
    const goesOn = name === last.name && (last.held || (!held && time - last.time < SAME_GESTURE));
    if (!goesOn || !this.run) this.run = shown;
    this.#last = { name, time, held };
  }

  /** Whether a drag is going on. */
  get held() {
    return this.#last.held;
  }

  /** Another scene has nothing to be compared with. */
  forget() {
    this.run = null;
    this.#last.held = false;
  }
}
