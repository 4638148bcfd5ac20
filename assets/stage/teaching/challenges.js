// The strip that sets a goal in a live run, and says when it has been reached.
/** @import {Challenge, Words} from "../types.js" */
import { button, el, iconButton, rich } from "../dom.js";

export class Challenges {
  #index = -1;
  #heldFor = 0; // s
  #hinted = false;
  /** @type {string[]} */
  solved = [];
  bar = el("progress", { max: 1, value: 0 });
  element = el("div", { class: "walkthrough challenge", hidden: true, "aria-live": "polite" });

  /**
   * @param {Challenge[]} list @param {Words} words
   * @param {{set: (challenge: Challenge) => void, progressed: () => void}} on
   */
  constructor(list, words, on) {
    this.list = list;
    this.words = words;
    this.on = on;
    this.bar.ariaLabel = words.hold_it;
  }

  /** @returns {Challenge | undefined} */
  get current() {
    return this.list[this.#index];
  }

  /** By default the first that is still to do. Outside the list, it closes the strip. */
  open(
    index = Math.max(
      this.list.findIndex(({ id }) => !this.solved.includes(id)),
      0,
    ),
  ) {
    this.resume(index);
    if (this.current) this.on.set(this.current);
  }

  /** Show a challenge, or with -1 none, and leave the scene alone. @param {number} index */
  resume(index) {
    this.#index = index;
    this.#heldFor = this.bar.value = 0;
    this.#hinted = false;
    this.#render();
  }

  /** @param {boolean} holds Whether its condition held at the last sample. @param {number} seconds Between samples. */
  observe(holds, seconds) {
    const { current } = this;
    if (!current || this.solved.includes(current.id)) return;
    this.#heldFor = holds ? this.#heldFor + seconds : 0;
    const share = Math.round((20 * this.#heldFor) / (current.seconds || 1)) / 20;
    if (this.bar.value !== share) this.bar.value = share;
    if (!holds || this.#heldFor < current.seconds) return;
    this.solved.push(current.id);
    this.#render();
  }

  /** @param {Challenge} challenge */
  #content({ id, goal, hint, done, seconds }) {
    const { words } = this;
    const again = button(words.again, () => {
      this.solved = this.solved.filter((other) => other !== id);
      this.open(this.#index);
    });
    if (this.solved.includes(id)) {
      const last = this.#index === this.list.length - 1;
      const onward = button(last ? words.explore : words.next_challenge, () => this.open(this.#index + 1), {
        class: "primary",
      });
      return { text: [el("b", {}, `✓ ${words.solved} `), rich(done)], buttons: [again, onward] };
    }
    const ask = button(words.hint, () => {
      this.#hinted = true;
      this.#render();
    });
    const text = [rich(goal), ...(this.#hinted ? [" ", el("span", { class: "hint" }, rich(hint))] : [])];
    return { text, buttons: [...(seconds ? [this.bar] : []), ...(this.#hinted ? [] : [ask]), again] };
  }

  #render() {
    const { current, words, element } = this;
    element.hidden = !current;
    element.dataset.challenge = current?.id ?? "";
    element.dataset.solved = String(this.solved.includes(current?.id ?? ""));
    this.on.progressed();
    if (!current) return element.replaceChildren();
    const { text, buttons } = this.#content(current);
    const previous = iconButton("previous", words.previous_challenge, () => this.open(this.#index - 1));
    const next = iconButton("next", words.next_challenge, () => this.open(this.#index + 1));
    previous.disabled = this.#index === 0;
    next.disabled = this.#index === this.list.length - 1;
    const count = el("span", {}, `${this.#index + 1}/${this.list.length}`);
    element.replaceChildren(
      el("div", { class: "where" }, el("b", {}, rich(current.title)), el("div", {}, previous, count, next)),
      el("p", {}, ...text),
      el("div", { class: "answers" }, ...buttons),
      iconButton("close", words.close, () => this.open(-1)),
    );
  }
}
