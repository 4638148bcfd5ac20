// A course is an ordered list of steps across pages. Guide me, the three built-in courses and a lecture are all courses.
/** @import {Setup, Step, Words} from "../types.js" */
/** @import {Progress} from "./progress.js" */

/**
 * These mirror pages/kit/courses.py.
 * @typedef {object} Entry A step, as a course lists it.
 * @property {string} key Its name in the stored progress.
 * @property {string} page
 * @property {string} id Its name in the address of that page.
 * @property {string} title
 * @property {string} [kind] Of a task on the interview page.
 * @property {Step} [step] A teacher's own step, which no page knows.
 * @property {string} [scene] The query that opens the scene of such a step.
 * @typedef {Entry & {chapter: number, again?: boolean}} Stop A step at its place in the course.
 * @typedef {{chapter: number, key: string}} Place
 *
 * @typedef {object} Course
 * @property {string} id Empty for Guide me and for a single question, which never leave their page.
 * @property {string} title
 * @property {{title: string, steps: Entry[]}[]} chapters
 * @property {string} [blurb]
 * @property {string} [note]
 * @property {string} [track]
 * @property {string} [then] The course to take next.
 * @property {boolean} [reviews] Each chapter begins with what was missed in the earlier ones.
 * @property {number} [left_out] How many steps are on pages that this site lacks.
 * @property {string[]} [lacking] The names of those pages.
 *
 * @typedef {{courses: Record<string, Course>, pages: Record<string, {name: string, path: string}>, words: Words}} Catalogue
 * @typedef {Catalogue & {api?: string, lang: string, keepLang?: boolean}} Site
 */

/** A page's own chapters. @param {Setup} setup @returns {Course} */
export function guideOf({ scene, page, steps, chapters }) {
  const entry = (/** @type {string} */ id) => {
    const title = steps.find((step) => step.id === id)?.title ?? "";
    return { key: `step/${scene}/${id}`, page: scene, id, title };
  };
  return {
    id: "",
    title: page.name,
    chapters: chapters.map(({ title, steps }) => ({ title, steps: steps.map(entry) })),
  };
}

/** A course of one question. @param {string} page @param {Step} step @returns {Course} */
export function alone(page, step) {
  return {
    id: "",
    title: "",
    chapters: [{ title: "", steps: [{ key: "", page, id: step.id, title: step.title, step }] }],
  };
}

/** Only the steps on pages that this site has. @param {Site} site @param {Course} course @returns {Course} */
export function within({ pages }, course) {
  const chapters = course.chapters
    .map(({ title, steps }) => ({ title, steps: steps.filter(({ page }) => Object.hasOwn(pages, page)) }))
    .filter(({ steps }) => steps.length);
  const count = (/** @type {Course["chapters"]} */ list) => list.flatMap(({ steps }) => steps).length;
  const named = new Set(course.chapters.flatMap(({ steps }) => steps.map(({ page }) => page)));
  const lacking = [...named].filter((page) => !Object.hasOwn(pages, page));
  return { ...course, chapters, left_out: count(course.chapters) - count(chapters), lacking };
}

/** @param {Place} one @param {Place | null} [other] */
export function isAt(one, other) {
  return one.chapter === other?.chapter && one.key === other.key;
}

/**
 * Every step in order. One that has come back stays for as long as the visitor is on it, even once it is right.
 * @param {Course} course @param {Progress} progress @param {Place | null} [here] @returns {Stop[]}
 */
export function stopsOf({ chapters, reviews }, progress, here) {
  return chapters.flatMap(({ steps }, chapter) => {
    const earlier = reviews ? chapters.slice(0, chapter).flatMap((each) => each.steps) : [];
    const due = earlier.filter(({ key }) => progress.status(key) === "missed" || isAt({ chapter, key }, here));
    return [...due.map((entry) => ({ ...entry, again: true })), ...steps].map((entry) => ({ ...entry, chapter }));
  });
}

/**
 * Where a step stands: its neighbours, and its number within its chapter.
 * @param {Course} course @param {Progress} progress @param {Place} here
 */
export function bearings(course, progress, here) {
  const stops = stopsOf(course, progress, here);
  const index = stops.findIndex((stop) => isAt(stop, here));
  const own = stops.filter(({ chapter }) => chapter === here.chapter);
  return {
    previous: /** @type {Stop | undefined} */ (stops[index - 1]),
    next: /** @type {Stop | undefined} */ (stops[index + 1]),
    number: own.indexOf(stops[index]) + 1,
    count: own.length,
  };
}

/**
 * The step that an address names. Its `chapter`, counted from 1, matters only for a step that has come back.
 * @param {Course} course @param {string} page @param {string | null} id @param {string | null} [chapter]
 * @returns {Stop | null}
 */
export function locate({ chapters, reviews }, page, id, chapter) {
  const all = chapters.flatMap(({ steps }, i) => steps.map((entry) => ({ ...entry, chapter: i })));
  const stop = all.find((entry) => entry.page === page && entry.id === id);
  const later = Number(chapter) - 1;
  return stop && reviews && later > stop.chapter && chapters[later]
    ? { ...stop, chapter: later, again: true }
    : (stop ?? null);
}

/** How many of these steps have been tried, and how many were missed. @param {Entry[]} steps @param {Progress} progress */
export function tally(steps, progress) {
  const statuses = steps.map(({ key }) => progress.status(key));
  const count = (/** @type {string} */ status) => statuses.filter((each) => each === status).length;
  return { done: steps.length - count("new"), missed: count("missed"), total: steps.length };
}

/**
 * Where to go on: the step last visited, or the next one still to do. Null if none is left.
 * @param {Course} course @param {Progress} progress
 */
export function resumption(course, progress) {
  const place = progress.place(course.id);
  const stops = stopsOf(course, progress, place);
  const from = Math.max(
    0,
    stops.findIndex((stop) => isAt(stop, place)),
  );
  const isDue = (/** @type {Stop} */ { key, again }) => progress.status(key) === (again ? "missed" : "new");
  return stops.slice(from).find(isDue) ?? stops.find((stop) => !stop.again && isDue(stop)) ?? null;
}

/** @param {Site} site @param {string} page @param {Record<string, string>} keys Empty ones are left out. */
export function pageAddress({ pages, api, lang, keepLang }, page, keys, query = "") {
  const url = new URL(pages[page].path, api ? location.origin + api : location.href);
  url.search = query;
  for (const [key, value] of Object.entries({ ...keys, lang: keepLang ? lang : "" })) {
    if (value) url.searchParams.set(key, value);
  }
  return url;
}

/** @param {Site} site @param {Course} course @param {Stop} stop @param {boolean} [present] */
export function stepAddress(site, { id }, stop, present = false) {
  const chapter = stop.again ? String(stop.chapter + 1) : "";
  return pageAddress(site, stop.page, { course: id, chapter, step: stop.id, present: present ? "1" : "" }, stop.scene);
}

/** The address of a course's outline. @param {Site} site @param {string} id */
export function outlineAddress(site, id) {
  return pageAddress(site, "home", { course: id });
}
