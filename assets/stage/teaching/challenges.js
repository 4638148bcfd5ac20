// The strip that sets a goal in a live run, shows which of its conditions hold, and says when it has been reached.
/** @import {Session} from "../runtime/session.js" */
/** @import {Challenge, Words} from "../types.js" */
import { Attempt } from "./attempt.js";
import { button, el, iconButton, rich } from "../dom.js";

export class Challenges {
  #index = -1;
  #attempt = new Attempt(0);
  /** Whether the scene on show is one in which the challenge cannot be met. */
  #elsewhere = false;
  /** @type {Map<string, HTMLElement>} */
  #conditions = new Map();
  #hinted = false;
  /** @type {string[]} */
  solved = [];
  bar = el("progress", { max: 1, value: 0 });
  element = el("div", { class: "walkthrough challenge", hidden: true, "aria-live": "polite" });

  /**
   * @param {Challenge[]} list @param {Words} words
   * @param {{set: (challenge: Challenge) => void, restart: () => void, progressed: () => void}} on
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
    this.#attempt = new Attempt(this.current?.seconds ?? 0);
    this.bar.value = 0;
    this.#elsewhere = false;
    const conditions = Object.entries(this.current?.conditions ?? {});
    this.#conditions = new Map(
      conditions.map(([name, words]) => [name, el("span", { role: "listitem", "data-condition": name }, rich(words))]),
    );
    this.#hinted = false;
    this.#render();
  }

  /** Judge the newest sample. @param {Session} session */
  observe(session) {
    const { current } = this;
    if (!current || this.solved.includes(current.id)) return;
    const conditions = session.conditions(current.id);
    this.#attempt.observe(conditions, session.t);
    for (const [name, item] of this.#conditions) {
      const holds = String(conditions?.[name] ?? false);
      if (item.dataset.holds !== holds) item.dataset.holds = holds;
    }
    const share = Math.round((20 * this.#attempt.heldFor) / (current.seconds || 1)) / 20;
    if (this.bar.value !== share) this.bar.value = share;
    if (this.#attempt.solved) this.solved.push(current.id);
    else if (this.#elsewhere === !conditions) return;
    this.#elsewhere = !conditions;
    this.#render();
  }

  /** @param {Challenge} challenge */
  #content({ id, goal, hint, done, seconds }) {
    const { words } = this;
    const again = button(words.again, () => {
      if (!this.solved.includes(id) && !this.#elsewhere) return this.on.restart(); // with the visitor's values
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
    const items = this.#elsewhere ? [el("span", { role: "listitem" }, words.other_scene)] : this.#conditions.values();
    const conditions = el("span", { class: "conditions", role: "list", "aria-live": "off" }, ...items);
    const text = [rich(goal), ...(this.#hinted ? [" ", el("span", { class: "hint" }, rich(hint))] : []), conditions];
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
