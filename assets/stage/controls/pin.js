// The pinned run: a faint copy to compare with, and its button.
/** @import {Board} from "../drawing/board.js" */
/** @import {HandsOn} from "./hands-on.js" */
/** @import {Scene} from "../runtime/scene.js" */
/** @import {Answer, Values, Words} from "../types.js" */
import { button } from "../dom.js";

export class Pin {
  /** @type {Values | null} */
  values = null;
  /** The run of those values, once it has come. @type {Answer | null} */
  answer = null;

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
    this.button = button(words.pin, () => this.#toggle(), { title: words.pin_hint });
  }

  #toggle() {
    const { shown } = this.scene;
    if (this.values || !shown) this.set(null);
    else this.set(shown.values, shown);
  }

  /** @param {Values | null} values @param {Answer | null} answer Their run, if it is at hand. */
  async set(values, answer = null) {
    const { words, board } = this;
    [this.values, this.answer] = [values, answer];
    this.button.textContent = values ? words.unpin : words.pin;
    this.button.classList.toggle("on", Boolean(values));
    board.pinned = answer?.session ? null : (answer?.run ?? null);
    this.handsOn.pin(answer?.session ?? null);
    board.load();
    this.on.changed();
    if (!values || answer) return;
    const fetched = await this.scene.server.fetchRun({ values }).catch(() => null);
    if (values !== this.values || this.answer || !board.root.isConnected) return;
    if (fetched?.run) this.set(fetched.values, fetched);
    else {
      this.set(null);
      this.on.lost();
    }
  }
}
