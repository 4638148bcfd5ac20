// The form for one step of a lecture: a note, a question with choices, or a question that asks for a number.
/** @import {Words} from "../types.js" */
/** @import {Slide} from "./lecture.js" */
import { menuOption } from "../controls/menu.js";
import { typedNumber } from "../controls/typed-number.js";
import { button, el } from "../dom.js";
import { MOST_CHOICES } from "../teaching/question.js";
import { complaint, LectureError, LONGEST } from "./lecture.js";
import { draftOf, keepDraft } from "./shelf.js";

/**
 * @typedef {object} OnScreen The scene that a slide can be made of.
 * @property {string} page
 * @property {string} scene
 * @property {number} t
 * @property {boolean} paused
 * @property {boolean} uploaded
 * @property {{name: string, label: string, unit: string, moves: boolean}[]} readouts
 */

const KINDS = ["note", "choice", "number"];
const USUAL_TOLERANCE = 5;

/** A slide as its form holds it. @param {Partial<Slide>} slide */
function asFields({ title = "", text = "", explain = "", choices = [], correct, readout = "", tolerance }) {
  const kind = readout ? "number" : choices.length ? "choice" : "note";
  const fields = new URLSearchParams({ kind, title, text, explain, readout, correct: String(correct) });
  fields.set("tolerance", String(tolerance ?? USUAL_TOLERANCE));
  for (const choice of choices) fields.append("choice", choice);
  return fields;
}

/**
 * @param {URLSearchParams} fields @param {Slide | null} old @param {OnScreen | null} screen Null keeps the old scene.
 * @returns {Slide}
 */
export function asSlide(fields, old, screen) {
  const typed = (/** @type {string} */ name) => fields.get(name)?.trim() ?? "";
  const [kind, title, text, explain] = ["kind", "title", "text", "explain"].map(typed);
  const readout = screen?.readouts.find(({ name }) => name === typed("readout"));
  const { page, scene } = /** @type {Slide | OnScreen} */ (screen ?? old);
  const query = new URLSearchParams(scene);
  const moment = kind === "number" ? readout?.moves : kind === "note" && screen?.paused && screen.t;
  if (screen && moment) query.set("t", String(screen.t));
  const slide = { page, scene: String(query), text, ...(title && { title }) };
  if (kind === "note") return slide;
  if (!text) throw new LectureError("needs_question");
  if (kind === "number") {
    const tolerance = typedNumber(typed("tolerance"), "%");
    if (!(tolerance > 0 && tolerance <= 100)) throw new LectureError("needs_tolerance");
    if (screen ? !readout : typed("readout") !== old?.readout) throw new LectureError("needs_readout");
    return { ...slide, explain, readout: typed("readout"), unit: (readout ?? old)?.unit ?? "", tolerance };
  }
  const filled = fields.getAll("choice").flatMap((choice, i) => (choice.trim() ? { choice: choice.trim(), i } : []));
  const correct = filled.findIndex(({ i }) => String(i) === typed("correct"));
  if (filled.length < 2 || correct < 0) throw new LectureError("needs_choices");
  return { ...slide, explain, choices: filled.map(({ choice }) => choice), correct };
}

/**
 * @param {Words} words @param {string} name Under which its draft is kept.
 * @param {Slide | null} old @param {OnScreen | null} screen
 * @param {{save: (slide: Slide) => void, closed: () => void}} on `save` may throw a `LectureError`.
 */
export function slideForm(words, name, old, screen, on) {
  const draft = draftOf(name);
  const fields = draft === null ? asFields(old ?? {}) : new URLSearchParams(draft);
  const value = (/** @type {string} */ field) => fields.get(field) ?? "";
  const line = (/** @type {string} */ field, maxLength = 0) =>
    el("input", { type: "text", name: field, value: value(field), maxLength });
  const lines = (/** @type {"text" | "explain"} */ field) =>
    el("textarea", { name: field, value: value(field), maxLength: LONGEST[field], rows: 2 });
  const radio = (/** @type {string} */ field, /** @type {string} */ option, more = {}) =>
    el("input", { type: "radio", name: field, value: option, checked: option === value(field), ...more });

  const kinds = KINDS.map((kind) => el("label", {}, radio("kind", kind), words[`kind_${kind}`]));
  const choices = Array.from({ length: MOST_CHOICES }, (_, i) => {
    const letter = "ABCD"[i];
    const choice = Object.assign(line("choice", LONGEST.choice), { value: fields.getAll("choice")[i] ?? "" });
    choice.setAttribute("aria-label", letter);
    return el(
      "div",
      { class: "line" },
      radio("correct", String(i), { "aria-label": `${letter}: ${words.is_correct}` }),
      choice,
    );
  });
  const rescene = el("input", { type: "checkbox", name: "rescene", checked: !old || fields.has("rescene") });
  const source = () => (rescene.checked ? screen : null);
  const readouts = el("select", { name: "readout" });
  const listReadouts = () => {
    const offered = source()?.readouts ?? (old?.readout ? [{ name: old.readout, label: old.readout }] : []);
    readouts.replaceChildren(...offered.map(({ name, label }) => menuOption(name, label, name === value("readout"))));
  };
  listReadouts();
  rescene.onchange = listReadouts;

  const notice = el("p", { class: "complaint", role: "alert" });
  const attempt = (/** @type {() => void} */ action) => {
    try {
      action();
      notice.textContent = "";
    } catch (error) {
      notice.textContent = complaint(error, words);
    }
  };
  const close = () => {
    keepDraft(name, null);
    on.closed();
  };
  const form = el(
    "form",
    { class: "slide-form", "data-kind": value("kind") },
    el("div", { class: "line kinds" }, ...kinds),
    el("label", {}, words.slide_text, lines("text")),
    el("div", { class: "for-choice" }, words.slide_choices, ...choices),
    el(
      "div",
      { class: "for-number line" },
      el("label", {}, words.slide_readout, readouts),
      el("label", {}, words.slide_tolerance, line("tolerance", 8)),
    ),
    el("label", { class: "for-choice for-number" }, words.slide_explain, lines("explain")),
    el("label", {}, words.slide_title, line("title", LONGEST.title)),
    el("label", { class: "line", hidden: !old || !screen }, rescene, words.slide_rescene),
    el("p", { class: "aside", hidden: !screen?.uploaded }, words.slide_upload),
    notice,
    el(
      "div",
      { class: "line" },
      el("button", { class: "action main" }, old ? words.slide_save : words.slide_add),
      button(words.cancel, () => attempt(close), { class: "action" }),
    ),
  );
  const written = () => new URLSearchParams(/** @type {any} */ (new FormData(form)));
  form.oninput = () => {
    form.dataset.kind = String(written().get("kind"));
    attempt(() => keepDraft(name, String(written())));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => {
      on.save(asSlide(written(), old, source()));
      close();
    });
  };
  return form;
}
