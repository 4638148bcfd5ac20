// A teacher's lecture: its format, as a file and as a link, and the course that plays it. docs/courses.md describes it.
/** @import {Step, Words} from "../types.js" */
/** @import {Course, Site} from "./course.js" */
import { readLink } from "../runtime/link.js";
import { phrase } from "../runtime/phrases.js";
import { fromBase64 } from "../runtime/samples.js";
import { MOST_CHOICES, QUESTION_KEYS } from "../teaching/question.js";

/**
 * @typedef {object} Slide A note, a question with `choices`, or a question that is marked against a `readout`.
 * @property {string} page
 * @property {string} scene The query of the scene's link.
 * @property {string} text
 * @property {string} [title]
 * @property {string[]} [choices]
 * @property {number} [correct]
 * @property {string} [readout]
 * @property {string} [unit]
 * @property {number} [tolerance] In percent.
 * @property {string} [explain]
 * @typedef {{title: string, slides: Slide[]}} Lecture
 */

export const LECTURE = "lecture."; // how the id of a lecture's course begins
export const LONGEST = {
  page: 40,
  scene: 20_000,
  title: 80,
  text: 500,
  choice: 80,
  readout: 60,
  unit: 20,
  explain: 500,
};
export const LONGEST_LINK = 4000; // characters
const FORMAT = "dynamics-lab-lecture";
const VERSION = 1;
const MOST_SLIDES = 60;
const MAX_FILE = 300_000; // bytes
const NOT_OF_A_SCENE = [
  ...QUESTION_KEYS,
  ..."course chapter step challenge present bare lang tab experiment".split(" "),
];

/** Why a lecture cannot be used. Its message is the key of a text. */
export class LectureError extends Error {
  /** @param {string} code @param {Record<string, unknown>} [details] */
  constructor(code, details = {}) {
    super(code);
    this.details = details;
  }
}

/** @param {unknown} error @param {Words} words */
export function complaint(error, words) {
  if (!(error instanceof LectureError)) throw error;
  return phrase(words[error.message], error.details);
}

/** @param {any} slide @param {number} index @returns {Slide} */
function checkedSlide(slide, index) {
  const fault = (/** @type {string} */ code, field = "", limit = 0) =>
    new LectureError(code, { number: index + 1, field: field.slice(0, 40), limit });
  const checkText = (/** @type {unknown} */ text, /** @type {string} */ field, /** @type {number} */ limit) => {
    if (typeof text !== "string") throw fault("bad_field", field);
    if (text.length > limit) throw fault("long_field", field, limit);
  };
  const { page, scene, text = "", choices, correct, tolerance, ...others } = slide ?? {};
  for (const [field, value] of Object.entries({ page, scene, text, ...others })) {
    if (field === "choice" || !Object.hasOwn(LONGEST, field)) throw fault("unknown_field", field);
    checkText(value, field, Reflect.get(LONGEST, field));
  }
  if (choices !== undefined) {
    if (!Array.isArray(choices) || choices.length < 2 || choices.length > MOST_CHOICES || others.readout)
      throw fault("bad_field", "choices");
    for (const choice of choices) checkText(choice, "choices", LONGEST.choice);
    if (!Number.isInteger(correct) || !(correct in choices)) throw fault("bad_field", "correct");
  }
  if (others.readout && !(typeof tolerance === "number" && tolerance > 0 && tolerance <= 100))
    throw fault("bad_field", "tolerance");
  return { page, scene, text, ...others, ...(choices && { choices, correct }), ...(others.readout && { tolerance }) };
}

/** @param {Lecture} lecture */
export function writeLecture({ title, slides }, indent = 0) {
  return JSON.stringify({ format: FORMAT, version: VERSION, title, slides }, null, indent);
}

/** @param {number} bytes */
export function checkSize(bytes) {
  if (bytes > MAX_FILE) throw new LectureError("too_large", { limit: MAX_FILE / 1000 });
}

/** Where JSON.parse stopped. Chrome gives a position, Firefox a line and Safari neither. @param {string} message @param {string} text */
function lineOf(message, text) {
  const [, position, line = 0] = /at position (\d+)|at line (\d+)/.exec(message) ?? [];
  return position ? text.slice(0, Number(position)).split("\n").length : Number(line);
}

/** @param {string} text @returns {Lecture} */
export function readLecture(text) {
  checkSize(new Blob([text]).size);
  let data;
  try {
    data = JSON.parse(text);
  } catch (error) {
    if (!text.includes(FORMAT)) throw new LectureError("not_a_lecture");
    const line = lineOf(String(error), text);
    throw line > 1 ? new LectureError("bad_line", { line }) : new LectureError("damaged");
  }
  if (data?.format !== FORMAT) throw new LectureError("not_a_lecture");
  const { version, title = "", slides } = data;
  if (Number.isInteger(version) && version > VERSION) throw new LectureError("newer", { version });
  if (version !== VERSION || typeof title !== "string" || title.length > LONGEST.title || !Array.isArray(slides))
    throw new LectureError("damaged");
  if (slides.length > MOST_SLIDES) throw new LectureError("too_many", { limit: MOST_SLIDES });
  return { title, slides: slides.map(checkedSlide) };
}

/** What follows the # of a lecture's link. @param {Lecture} lecture */
export async function pack(lecture) {
  const packed = new Blob([writeLecture(lecture)]).stream().pipeThrough(new CompressionStream("deflate"));
  const letters = Array.from(new Uint8Array(await new Response(packed).arrayBuffer()), (x) => String.fromCharCode(x));
  return btoa(letters.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
export async function unpack(packed) {
  let text;
  try {
    if (packed.length > LONGEST_LINK) throw new RangeError();
    const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
    text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  } catch {
    throw new LectureError("broken_link");
  }
  return readLecture(text);
}

/** A short name for each slide, which stays when they are reordered. Copies of a slide are told apart. @param {Slide[]} slides */
export function fingerprints(slides) {
  const hashes = slides.map(({ page, scene, text }) => {
    let hash = 0;
    for (const letter of page + scene + text) hash = (Math.imul(hash, 31) + Number(letter.codePointAt(0))) >>> 0;
    return hash.toString(36);
  });
  return hashes.map((hash, i) => `${hash}.${hashes.slice(0, i).filter((earlier) => earlier === hash).length}`);
}

/** @param {string | URLSearchParams} query @returns {URLSearchParams} */
export function sceneOnly(query) {
  return new URLSearchParams([...new URLSearchParams(query)].filter(([key]) => !NOT_OF_A_SCENE.includes(key)));
}

/** @param {Site} site @param {Slide} slide */
export function titleOf({ pages }, { title, text, page }) {
  const letters = [...text];
  return title || (letters.length > 60 ? `${letters.slice(0, 60).join("")}…` : text) || (pages[page]?.name ?? page);
}

/** @param {Site} site @param {string} id @param {Lecture} lecture @returns {Course} */
export function asCourse(site, id, { title, slides }) {
  const names = fingerprints(slides);
  const steps = slides.map((slide, i) => {
    const { page, text, choices = [], correct = -1, explain = "", readout, unit = "", tolerance = 0 } = slide;
    const query = sceneOnly(slide.scene);
    const { values, pinned, view, t } = readLink(query);
    const moment = Math.max(Number(t) || 0, 0);
    const asks = Boolean(choices.length || readout);
    const askedAt = query.has("t") ? moment : null;
    if (asks) query.delete("t"); // a question waits at the start
    /** @type {Step} */
    const step = {
      ...{ id: String(i + 1), title: slide.title ?? "", question: text, choices, correct, explain },
      ...{ values, compare: pinned, view, t: asks ? 0 : moment },
      number: readout ? { readout, unit, tolerance, t: askedAt } : undefined,
    };
    return {
      key: `slide/${names[i]}`,
      page,
      id: step.id,
      title: titleOf(site, slide),
      step,
      scene: String(query),
    };
  });
  return { id, title: title || site.words.untitled, chapters: [{ title: "", steps }] };
}
