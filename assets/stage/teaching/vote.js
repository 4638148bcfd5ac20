// The presenter's side of a class vote: the code to join by, the count, and the bars.
/** @import {Setup, Step} from "../types.js" */
import { button, changeDetector, el, rich } from "../dom.js";
import { isLocal } from "../runtime/link.js";
import { phrase } from "../runtime/phrases.js";

/** @typedef {{question: string, open: boolean, revealed: boolean, count: number, tally?: number[]}} Poll */

const LOOK_EVERY = 1000; // ms

export class Vote {
  /** @type {Step | null} */
  #step = null;
  /** @type {Poll | null} */
  #poll = null;
  #timer = 0;
  #asked = 0;
  #isNews = changeDetector();
  #state = el("div", { "aria-live": "polite" });
  element = el("details", { class: "vote", hidden: true, open: true });

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.route = `${setup.api}/vote`;
    if (!setup.classroom.length || !isLocal(location.hostname)) return;
    const link = new URL(this.route, setup.classroom[0]).href;
    const src = `${setup.api}/qr?${new URLSearchParams({ link })}`;
    const code = el("img", { src, alt: setup.words.qr, loading: "lazy" });
    this.element.append(
      el("summary", {}, setup.words.vote),
      code,
      el("p", { class: "hint address" }, link),
      this.#state,
    );
  }

  /** The poll of the question on show. */
  get #current() {
    return this.#poll?.question === this.#step?.question ? this.#poll : null;
  }

  /** A vote closes when its scene runs or its question is left. @param {boolean} presenting @param {Step | null} step @param {boolean} predicting */
  follow(presenting, step, predicting) {
    if (!this.element.firstChild) return;
    if (this.#current?.open && (step?.question !== this.#step?.question || !predicting)) {
      this.#current.open = false;
      this.#send("close");
    }
    this.#step = step;
    this.element.hidden = !presenting;
    this.#render();
    if (presenting) this.#timer ||= setInterval(() => this.#send("look"), LOOK_EVERY);
    else this.stop();
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** @param {"look" | "open" | "close" | "reveal"} action */
  async #send(action) {
    const number = ++this.#asked;
    const { question, choices } = this.#step ?? {};
    const body = JSON.stringify({ action, question, choices });
    const response = await fetch(`${this.route}/control`, { method: "POST", body }).catch(() => null);
    const poll = response?.ok ? await response.json() : undefined;
    if (number !== this.#asked) return;
    if (poll !== undefined) this.#poll = poll;
    this.#render(poll === undefined);
  }

  #render(lost = false) {
    const { words } = this.setup;
    const [step, poll] = [this.#step, this.#current];
    if (!this.#isNews([step?.question, poll, lost])) return;
    const bars = (poll?.tally ?? []).map((votes, i) =>
      el(
        "label",
        {},
        rich(step?.choices[i] ?? ""),
        el("progress", { max: Math.max(poll?.count ?? 0, 1), value: votes }),
        el("b", {}, String(votes)),
      ),
    );
    const said = poll ? phrase(words.votes, { count: String(poll.count) }) : step ? "" : words.vote_join;
    const parts = [
      el("p", { class: "count" }, lost ? words.lost : said),
      ...bars,
      step && !poll?.open && button(poll ? words.vote_again : words.vote_open, () => this.#send("open")),
      poll?.open && button(words.vote_close, () => this.#send("close")),
      poll && !poll.revealed && button(words.vote_reveal, () => this.#send("reveal"), { class: "primary" }),
      this.#poll && el("a", { href: `${this.route}/tallies`, download: "votes.csv" }, words.vote_save),
    ];
    this.#state.replaceChildren(...parts.flatMap((part) => part || []));
    this.element.classList.toggle("revealed", Boolean(poll?.revealed));
  }
}
