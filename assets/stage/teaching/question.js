// A teacher's own question: its form, and its place in a link. It plays as a step of the walkthrough.
/** @import {Step, Words} from "../types.js" */
import { el } from "../dom.js";

export const OWN = "own";
export const QUESTION_KEYS = ["question", "question.choice", "question.correct", "question.explain"];
const LONGEST = { question: 300, choice: 80, explain: 500 }; // characters
const MOST_CHOICES = 4;

/** The question that a link or the form holds, if it is whole. @param {URLSearchParams} query @param {Words} words */
export function readQuestion(query, words) {
  const question = query.get("question")?.trim().slice(0, LONGEST.question);
  const typed = query.getAll("question.choice").slice(0, MOST_CHOICES);
  const filled = typed.flatMap((text, i) => (text.trim() ? [{ text: text.trim().slice(0, LONGEST.choice), i }] : []));
  const correct = filled.findIndex(({ i }) => String(i) === query.get("question.correct"));
  if (!question || filled.length < 2 || correct < 0) return null;
  const explain = query.get("question.explain")?.trim().slice(0, LONGEST.explain) ?? "";
  /** @type {Step} */
  const step = {
    id: OWN,
    values: {},
    title: words.own_heading,
    question,
    choices: filled.map(({ text }) => text),
    correct,
    explain,
  };
  return step;
}

/** @param {URLSearchParams} query @param {Step} step */
export function writeQuestion(query, { question, choices, correct, explain }) {
  query.set("question", question);
  for (const choice of choices) query.append("question.choice", choice);
  query.set("question.correct", String(correct));
  if (explain) query.set("question.explain", explain);
}

/** The visitor's own question: as it was last asked, and what has been typed since, as a query. */
export class OwnQuestion {
  /** @type {Step | null} */
  asked = null;
  /** @type {string | null} */
  draft = null;
}

/**
 * @param {Words} words @param {OwnQuestion} own
 * @param {{typed: () => void, ask: (step: Step) => void}} on
 */
export function questionForm(words, own, on) {
  const earlier = new URLSearchParams(own.draft ?? "");
  if (own.asked && own.draft === null) writeQuestion(earlier, own.asked);
  const lines = (/** @type {string} */ name, /** @type {string} */ label, maxLength = 0) =>
    el("label", {}, label, el("textarea", { name, value: earlier.get(name) ?? "", maxLength, rows: 2 }));
  const choices = Array.from({ length: MOST_CHOICES }, (_, i) => {
    const [letter, checked] = ["ABCD"[i], String(i) === earlier.get("question.correct")];
    const mark = { type: "radio", name: "question.correct", value: i, checked, ariaLabel: `${letter}: ${words.right}` };
    const text = { type: "text", name: "question.choice", maxLength: LONGEST.choice, ariaLabel: letter };
    const value = earlier.getAll("question.choice")[i] ?? "";
    return el("div", { class: "row" }, el("input", mark), el("input", { ...text, value }));
  });
  const complaint = el("p", { class: "notice", role: "alert", hidden: true }, words.own_incomplete);
  const form = el(
    "form",
    { class: "question" },
    lines("question", words.own_question, LONGEST.question),
    el("p", {}, words.own_choices),
    ...choices,
    lines("question.explain", words.own_explanation, LONGEST.explain),
    complaint,
    el("button", { class: "primary" }, words.own_ask),
  );
  const written = () => new URLSearchParams(/** @type {any} */ (new FormData(form)));
  form.oninput = () => {
    own.draft = String(written());
    on.typed();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const step = readQuestion(written(), words);
    complaint.hidden = Boolean(step);
    if (!step) return;
    own.draft = null;
    on.ask(step);
  };
  return form;
}
