// The presenter's side of a class vote: the code to join by, the count, and the bars.
/** @import {Setup, Step} from "../types.js" */
import { button, changeDetector, el, rich, setText } from "../dom.js";
import { isLocal } from "../runtime/link.js";
import { phrase } from "../runtime/phrases.js";
import { isNote } from "./marking.js";
import { OWN } from "./question.js";

/**
 * @typedef {{key: string, question: string, choices: string[]}} Question Its key is the same in any language.
 * @typedef {Question & {name: string, state: "open" | "left" | "closed" | "revealed", count: number,
 *   mine: number | null, numeric: boolean, tally?: number[]}} Poll
 * @typedef {Partial<Question> & {action: "look" | "open" | "leave" | "return" | "close" | "reveal"}} Order
 */

const LOOK_EVERY = 1000; // ms
const PATIENCE = 8000;

/** A teacher's own question is another as soon as a word of it changes. @param {string} scene @param {Step} step */
function asQuestion(scene, { id, question, choices, explain, number }) {
  if (number?.unit) question += ` (${number.unit})`;
  const own = id === OWN || explain !== undefined;
  return { key: JSON.stringify(own ? [question, ...choices] : [scene, id]), question, choices };
}

export class Vote {
  /** @type {Question | null} */
  #question = null;
  #phase = "";
  /** The server's latest, which may be on another question. @type {Poll | null} */
  #poll = null;
  /** Sent one at a time, and again until the server has them. @type {Order[]} */
  #orders = [];
  #sending = false;
  #lost = false;
  #timer = 0;
  #stopped = new AbortController();
  #newBars = changeDetector();
  // These stay in place while votes arrive, so that they keep the keyboard's focus.
  #count = el("p", { class: "count", "aria-live": "polite" });
  #bars = el("div");
  #switch = button("", () => this.#openOrClose());
  #reveal = button("", () => this.#order({ action: "reveal", key: this.#question?.key }), { class: "primary" });
  #save = el("a", { download: "votes.csv", hidden: true });
  element = el("details", { class: "vote", hidden: true, open: true });

  /** @param {Setup} setup */
  constructor(setup) {
    const { words } = (this.setup = setup);
    this.route = `${setup.api}/vote`;
    if (!setup.classroom.length || !isLocal(location.hostname)) return;
    const link = new URL(this.route, setup.classroom[0]).href;
    const src = `${setup.api}/qr?${new URLSearchParams({ link })}`;
    this.#reveal.textContent = words.vote_reveal;
    Object.assign(this.#save, { href: `${this.route}/tallies`, textContent: words.vote_save });
    this.element.append(
      el("summary", {}, words.vote),
      el("img", { src, alt: words.qr, loading: "lazy" }),
      el("p", { class: "hint address" }, link),
      el("div", {}, this.#count, this.#bars, this.#switch, this.#reveal, this.#save),
    );
    // The second half of a double click on Close would open a new vote.
    this.element.addEventListener("click", (event) => event.detail === 2 && event.stopPropagation(), { capture: true });
    addEventListener("pagehide", () => this.#leave(), { signal: this.#stopped.signal });
  }

  /** The poll of the question on show. */
  get #current() {
    return this.#poll?.key === this.#question?.key ? this.#poll : null;
  }

  /** Whether the class may be voting on the question on show, or soon will. */
  get #underWay() {
    return this.#current?.state === "open" || this.#orders.some(({ action }) => ["open", "return"].includes(action));
  }

  /**
   * A vote closes at the moment when its question is left, its scene is run or its answer is shown.
   * @param {boolean} presenting @param {Step | null} step @param {"predict" | "run" | "reveal"} phase
   */
  follow(presenting, step, phase) {
    if (!this.element.firstChild || this.#stopped.signal.aborted) return;
    const question = step && !isNote(step) ? asQuestion(this.setup.scene, step) : null;
    const movedOn = question?.key !== this.#question?.key || (phase !== this.#phase && phase !== "predict");
    if (movedOn && this.#underWay) this.#order({ action: "close", key: this.#question?.key });
    [this.#question, this.#phase] = [question, phase];
    this.element.hidden = !presenting;
    this.#render();
    if (presenting && !this.#timer) {
      this.#timer = setInterval(() => this.#look(), LOOK_EVERY);
      this.#look();
    }
  }

  stop() {
    this.#leave();
    this.#stopped.abort();
    clearInterval(this.#timer);
  }

  /** This closes the vote, unless its question is back within a minute, as after a reload or a change of language. */
  #leave() {
    if (!this.#underWay) return;
    navigator.sendBeacon(`${this.route}/control`, JSON.stringify({ action: "leave", key: this.#question?.key }));
  }

  #openOrClose() {
    if (this.#orders.some(({ action }) => action === "open")) return;
    if (this.#poll?.state === "open") this.#order({ action: "close", key: this.#poll.key });
    else this.#order({ action: "open", ...this.#question });
  }

  #look() {
    if (this.#orders.length) this.#send();
    else if (!this.element.hidden) this.#order({ action: "look" });
  }

  /** @param {Order} order */
  #order(order) {
    this.#orders.push(order);
    this.#send();
  }

  async #send() {
    if (this.#sending || !this.#orders.length) return;
    this.#sending = true;
    try {
      const request = { method: "POST", body: JSON.stringify(this.#orders[0]), signal: AbortSignal.timeout(PATIENCE) };
      const response = await fetch(`${this.route}/control`, request);
      if (response.ok) this.#hear(await response.json());
      this.#orders.shift();
      this.#lost = !response.ok;
    } catch {
      this.#lost = true;
    }
    this.#sending = false;
    if (this.#stopped.signal.aborted) return;
    this.#render();
    if (!this.#lost) this.#send();
  }

  /** @param {Poll & {kept: number}} answer It holds only the number of polls kept, if none is current. */
  #hear(answer) {
    this.#poll = answer.name ? answer : null;
    this.#save.hidden = !answer.kept;
    if (this.#current?.state === "left") this.#orders.push({ action: "return", key: answer.key });
  }

  #render() {
    const { words } = this.setup;
    const poll = this.#current;
    const open = this.#poll?.state === "open"; // even one on another question, whose browser crashed, can be closed
    const revealed = poll?.state === "revealed";
    const said = poll ? phrase(words.votes, { count: String(poll.count) }) : this.#question ? "" : words.vote_join;
    setText(this.#count, this.#lost ? words.lost : said);
    setText(this.#switch, open ? words.vote_close : poll ? words.vote_again : words.vote_open);
    this.#switch.hidden = !open && !this.#question;
    if (revealed && this.#reveal.matches(":focus")) this.#switch.focus();
    this.#reveal.hidden = !poll || revealed;
    this.element.classList.toggle("revealed", revealed);
    this.#bars.hidden = !revealed;
    if (!this.#newBars([poll?.name, poll?.tally]) || !poll?.tally) return;
    // The labels are the poll's own: the words that the class tapped.
    const bars = poll.tally.map((votes, i) => {
      const bar = el("progress", { max: Math.max(poll.count, 1), value: votes });
      return el("label", {}, rich(poll.choices[i]), bar, el("b", {}, String(votes)));
    });
    this.#bars.replaceChildren(...bars);
  }
}
