// A single question in a link. It plays as a course of one step.
/** @import {Step, Words} from "../types.js" */

export const OWN = "own";
export const QUESTION_KEYS = ["question", "question.choice", "question.correct", "question.explain"];
export const MOST_CHOICES = 4;
const LONGEST = { question: 500, choice: 80, explain: 500 }; // characters

/** The question that a link holds, if it is whole. @param {URLSearchParams} query @param {Words} words */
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
