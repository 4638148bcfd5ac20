// The pinned runs: faint copies to compare with, and their button.
/** @import {Board} from "../drawing/board.js" */
/** @import {HandsOn} from "./hands-on.js" */
/** @import {Scene} from "../runtime/scene.js" */
/** @import {Answer, Values, Words} from "../types.js" */
import { button } from "../dom.js";
import { MOST_PINS } from "../runtime/link.js";
import { isFor } from "../runtime/values.js";

export class Pin {
  /** Each with the run of its values, once that has come. @type {{values: Values, answer: Answer | null}[]} */
  #pins = [];

  /**
   * @param {Words} words @param {Scene} scene @param {Board} board @param {HandsOn} handsOn
   * @param {{changed: () => void, lost: () => void}} on
   */
  constructor(words, scene, board, handsOn, on) {
    this.words = words;
    this.scene = scene;
    this.board = board;
    this.handsOn = handsOn;
    this.on = on;
    this.button = button(words.pin, () => this.#add(), { title: words.pin_hint });
    board.pinTable.remove = (index) => {
      this.#pins.splice(index, 1);
      this.#show();
      this.button.focus({ preventScroll: true });
    };
  }

  get values() {
    return this.#pins.map(({ values }) => values);
  }

  get answers() {
    return this.#pins.map(({ answer }) => answer);
  }

  /** Why the run on show cannot be pinned, if it cannot. */
  get #obstacle() {
    const { shown } = this.scene;
    if (this.#pins.length >= MOST_PINS) return this.words.pins_full;
    const same = (/** @type {Answer | null} */ answer) =>
      shown && answer && isFor(shown, answer.values) && isFor(answer, shown.values);
    return this.answers.some(same) ? this.words.pinned_already : "";
  }

  async #add() {
    await this.scene.caughtUp();
    const { shown } = this.scene;
    if (!shown || this.#obstacle) return;
    this.#pins.push({ values: shown.values, answer: shown });
    this.#show();
  }

  /** Pin these, in place of all others. @param {Values | Values[] | null} [wanted] */
  async set(wanted) {
    const list = [wanted ?? []].flat().slice(0, MOST_PINS);
    this.#pins = list.map((values) => ({ values, answer: null }));
    this.#show();
    for (const pin of [...this.#pins]) {
      if (!this.#pins.includes(pin)) continue;
      const fetched = await this.scene.server.fetchRun({ values: pin.values }).catch(() => null);
      if (!this.#pins.includes(pin) || !this.board.root.isConnected) continue;
      if (fetched?.run) Object.assign(pin, { values: fetched.values, answer: fetched });
      else this.#pins.splice(this.#pins.indexOf(pin), 1);
      this.#show();
      if (!fetched?.run) this.on.lost();
    }
  }

  /** The runs of a recording. Those of Hands on grow with the run on show. */
  get runs() {
    return this.answers.map((answer) => (answer?.session ? null : (answer?.run ?? null)));
  }

  #show() {
    this.board.pins = this.runs;
    this.handsOn.pin(this.answers.map((answer) => answer?.session ?? null));
    this.follow();
    this.board.load();
    this.on.changed();
  }

  /** The run on show has changed, and with it what is different about the pinned ones. */
  follow() {
    const obstacle = this.#obstacle;
    this.board.pinTable.describe(this.scene.shown, this.answers);
    if (this.button.title === (obstacle || this.words.pin_hint)) return;
    this.button.title = obstacle || this.words.pin_hint;
    this.button.ariaDisabled = String(Boolean(obstacle));
  }
}
