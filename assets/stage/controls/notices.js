// What the stage says over the picture: a complaint, a lost connection, or that it is still computing.
/** @import {Words} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";

const SLOW = 400; // ms without an answer, after which the wait is shown

export class Notices {
  #timer = 0;

  /** @param {Words} words */
  constructor(words) {
    this.words = words;
    this.notice = el("div", { class: "notice", role: "alert", hidden: true });
    this.trouble = el("div", { class: "notice trouble", role: "alert", hidden: true });
    this.working = el("div", { class: "working", role: "status", hidden: true }, words.working);
    this.element = el("div", { class: "notices" }, this.trouble, this.notice, this.working);
  }

  /** @param {string[]} messages @param {() => void} [undo] Returns to the values of the picture. */
  tell(messages, undo) {
    if (this.notice.hidden && !messages.length) return;
    this.notice.hidden = !messages.length;
    const lines = messages.map((message) => el("p", {}, rich(message)));
    if (undo) lines.push(el("p", {}, `${this.words.kept} `, button(this.words.undo, undo)));
    const close = iconButton("close", this.words.close, () => this.tell([]));
    this.notice.replaceChildren(el("div", {}, ...lines), ...(undo ? [] : [close]));
  }

  /** @param {string} trouble */
  warn(trouble) {
    if (this.trouble.textContent !== trouble) Object.assign(this.trouble, { hidden: !trouble, textContent: trouble });
  }

  /** @param {boolean} waiting */
  wait(waiting) {
    if (waiting) this.#timer ||= setTimeout(() => (this.working.hidden = false), SLOW);
    else {
      clearTimeout(this.#timer);
      this.#timer = 0;
      if (!this.working.hidden) this.working.hidden = true;
    }
  }
}
