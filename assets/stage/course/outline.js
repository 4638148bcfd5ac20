// A course's outline, and the row that says where a step stands in it.
/** @import {Course, Entry, Site, Stop} from "./course.js" */
import { el, icon, iconButton, rich } from "../dom.js";
import { phrase } from "../runtime/phrases.js";
import { bearings, isAt, resumption, stepAddress, stopsOf, tally } from "./course.js";
import { Progress } from "./progress.js";

const ALL_OPEN = 50; // steps, past which only the present chapter is unfolded

/** @param {Course} course @returns {Entry[]} */
const stepsOf = ({ chapters }) => chapters.flatMap(({ steps }) => steps);

/** A bar and its numbers. @param {Site} site @param {Course} course @param {Progress} progress */
export function meter({ words }, course, progress) {
  const counts = tally(stepsOf(course), progress);
  const said = phrase(counts.missed ? words.done_and_missed : counts.done ? words.done : words.length, counts);
  const bar = el("progress", { max: counts.total, value: counts.done, hidden: !counts.done, "aria-hidden": true });
  return el("div", { class: "meter" }, bar, el("span", {}, said));
}

/** The link that starts a course, or goes on with it. @param {Site} site @param {Course} course @param {Progress} progress */
export function startLink(site, course, progress) {
  const { words } = site;
  const [first] = stopsOf(course, progress);
  if (!first) return "";
  const begun = progress.place(course.id);
  const stop = begun && resumption(course, progress);
  const label = stop ? words.resume : begun ? words.restart : words.start;
  return el(
    "a",
    { class: "action main", href: stepAddress(site, course, stop ?? first), title: stop?.title ?? "" },
    label,
  );
}

/**
 * @param {Site} site @param {Course} course
 * @param {{here?: Stop, go?: (stop: Stop) => void}} [inside] For a visitor who is on one of its steps.
 */
export function outline(site, course, { here, go } = {}) {
  const { words } = site;
  const progress = new Progress();
  const stops = stopsOf(course, progress, here);
  const present = here ?? resumption(course, progress);

  const row = (/** @type {Stop} */ stop) => {
    const status = progress.status(stop.key);
    const mark = el("span", { class: `status ${status}`, role: "img", "aria-label": words[status] });
    const tags = [stop.again && words.again, stop.kind && words[stop.kind]].filter(Boolean).join(" · ");
    const href = Object.hasOwn(site.pages, stop.page) ? stepAddress(site, course, stop) : "#";
    const link = el("a", { href }, mark, rich(stop.title), el("small", {}, tags));
    if (isAt(stop, present)) link.setAttribute("aria-current", "step");
    if (go) link.onclick = (event) => (event.preventDefault(), go(stop));
    return el("li", {}, link);
  };
  const chapters = course.chapters.map(({ title, steps }, i) => {
    const list = el("ol", {}, ...stops.filter(({ chapter }) => chapter === i).map(row));
    if (course.chapters.length === 1) return list;
    const { done, total } = tally(steps, progress);
    const open = stops.length <= ALL_OPEN || i === present?.chapter;
    return el("details", { open }, el("summary", {}, rich(title), el("small", {}, `${done}/${total}`)), list);
  });
  const notes = [
    course.note,
    course.left_out && phrase(words.left_out, { count: course.left_out, pages: course.lacking?.join(", ") ?? "" }),
    !progress.usable && words.not_kept,
  ];
  return el(
    "div",
    { class: "course outline", "data-course": course.id.split(".")[0] || "guide" },
    ...notes.flatMap((note) => (note ? el("p", { class: "aside" }, note) : [])),
    el("div", { class: stops.length <= ALL_OPEN && chapters.length > 1 ? "chapters short" : "chapters" }, ...chapters),
  );
}

/**
 * Back, the step's number, and Next. Guide me stops at the ends of a chapter, and a course goes on.
 * @param {Site} site @param {Course} course @param {Stop} here @param {(stop: Stop) => void} go
 */
export function pager({ words }, course, here, go) {
  const { previous, next, number, count } = bearings(course, new Progress(), here);
  const arrow = (/** @type {"previous" | "next"} */ name, /** @type {Stop | undefined} */ stop) => {
    const made = iconButton(name, words[name], () => stop && go(stop));
    made.disabled = !stop || (!course.id && stop.chapter !== here.chapter);
    return made;
  };
  return el("div", {}, arrow("previous", previous), el("span", {}, `${number}/${count}`), arrow("next", next));
}

/** The chapter's name, which opens the outline. @param {Site} site @param {Course} course @param {Stop} here @param {() => void} onclick */
export function outlineButton({ words }, course, here, onclick) {
  const { title } = course.chapters[here.chapter];
  const name = [course.id && !course.reviews && course.title, title, here.again && words.again]
    .filter(Boolean)
    .join(" · ");
  const properties = { type: "button", class: "quiet to-outline", title: words.outline, onclick };
  return el("button", { ...properties, "aria-label": `${words.outline}: ${name}` }, icon("list"), rich(name));
}

/** What the button that leads on says. @param {Site} site @param {Course} course @param {Stop} here @param {Stop} [next] */
export function onwardLabel({ words }, course, here, next) {
  if (!next) return words.finish;
  return next.chapter === here.chapter ? words.next : phrase(words.next_chapter, course.chapters[next.chapter]);
}
