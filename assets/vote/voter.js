// A student's side of the class vote. A choice is sent again and again until the server has it.
/** @import {Poll} from "../stage/teaching/vote.js" */
import { typedNumber } from "../stage/controls/typed-number.js";
import { button, changeDetector, el, rich, setText } from "../stage/dom.js";

const LOOK_EVERY = 2000; // ms
const PATIENCE = 8000;
const LARGEST = 1e14; // of a numeric answer
const NO_COOKIE = 409; // the vote was not counted, and the answer brings a cookie for the next try

export class Voter {
  /** @type {Poll | null} */
  #poll = null;
  /** @type {{name: string, choice: number} | null} */
  #unsent = null;
  #lost = false;
  #busy = false;
  #refusals = 0;
  #isNews = changeDetector();
  #heading = el("h1");
  #choices = el("main");
  #status = el("p", { role: "status" });

  /** @param {HTMLElement} host @param {Record<string, Record<string, string>>} wording By language. */
  constructor(host, wording) {
    const lang = (document.documentElement.lang = navigator.language.startsWith("zh") ? "zh" : "en");
    this.words = wording[lang];
    host.append(this.#heading, this.#choices, this.#status);
    this.#exchange();
    setInterval(() => document.hidden || this.#exchange(), LOOK_EVERY);
  }

  get #state() {
    if (this.#lost) return "lost";
    if (!this.#poll) return "waiting";
    if (this.#poll.state !== "open") return "closed";
    if (this.#unsent) return this.#refusals > 1 ? "no_cookies" : "sending";
    if (this.#poll.mine !== null) return "counted";
    return this.#poll.numeric ? "number" : "choose";
  }

  /** The buttons stay in place while their poll is open, so that they keep the keyboard's focus. */
  #render() {
    const poll = this.#poll;
    setText(this.#status, this.words[this.#state]);
    if (this.#isNews([poll?.name, poll?.tally])) {
      this.#heading.replaceChildren(rich(poll?.question ?? this.words.title));
      const buttons = poll?.choices.map((text, i) => button(text, () => this.#choose(poll.name, i))) ?? [];
      poll?.tally?.forEach((votes, i) => buttons[i].append(el("b", {}, String(votes))));
      const asksForNumber = poll?.numeric && !poll.tally;
      this.#choices.replaceChildren(...(asksForNumber ? [this.#numberForm(poll)] : buttons));
    }
    for (const fields of this.#choices.querySelectorAll("fieldset")) fields.disabled = poll?.state !== "open";
    this.#choices.querySelectorAll(":scope > button").forEach((choice, i) => {
      choice.setAttribute("aria-pressed", String(!poll?.numeric && i === (this.#unsent?.choice ?? poll?.mine)));
      choice.toggleAttribute("disabled", poll?.state !== "open");
    });
  }

  /** The question ends with its unit, in brackets. @param {Poll} poll */
  #numberForm({ name, mine, question }) {
    const unit = question.match(/\(([^()]*)\)$/)?.[1] ?? "";
    const box = el("input", { type: "text", value: mine ?? "", "aria-label": this.words.number });
    const form = el("form", {}, el("fieldset", {}, box, el("button", {}, this.words.send)));
    box.oninput = () => box.setCustomValidity("");
    form.onsubmit = (event) => {
      event.preventDefault();
      const answer = typedNumber(box.value, unit);
      if (Math.abs(answer) <= LARGEST) return this.#choose(name, answer);
      box.setCustomValidity(this.words.number);
      box.reportValidity();
    };
    return form;
  }

  /** @param {string} name The poll's. @param {number} choice */
  #choose(name, choice) {
    this.#unsent = { name, choice };
    this.#render();
    this.#exchange();
  }

  /** One request at a time, so that the last choice is also the last to arrive. */
  async #exchange() {
    if (this.#busy) return;
    this.#busy = true;
    const sent = this.#unsent;
    const request = {
      signal: AbortSignal.timeout(PATIENCE),
      ...(sent && { method: "POST", body: JSON.stringify(sent) }),
    };
    try {
      const response = await fetch(sent ? "vote/cast" : "vote/state", request);
      this.#poll = await response.json();
      this.#refusals = response.status === NO_COOKIE ? this.#refusals + 1 : 0;
      this.#lost = false;
      const waiting = this.#poll?.state === "left"; // the presenter may only be reloading
      const arrived = this.#unsent === sent && response.ok && !waiting;
      if (arrived || this.#unsent?.name !== this.#poll?.name) this.#unsent = null;
    } catch {
      this.#lost = true;
    }
    this.#busy = false;
    this.#render();
    if (this.#unsent && !this.#lost && (this.#unsent !== sent || this.#refusals === 1)) this.#exchange();
  }
}
