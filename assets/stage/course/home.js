// The courses on the home page: a card for each, or the outline of the one that the address names.
/** @import {Course, Site} from "./course.js" */
import { button, el, rich } from "../dom.js";
import { phrase } from "../runtime/phrases.js";
import { loadSite } from "./catalogue.js";
import { outlineAddress, pageAddress, resumption, stepAddress, stopsOf } from "./course.js";
import { Editor } from "./editor.js";
import { checkSize, complaint, LECTURE, readLecture, unpack } from "./lecture.js";
import { meter, outline, startLink } from "./outline.js";
import { Progress } from "./progress.js";
import { discard, inHand, lectures, shelve, takeInHand } from "./shelf.js";
import { findCourse } from "./site.js";

/** A course's tracks have ids such as `interview.arms`. @param {Site} site @param {string} id */
function tracksOf({ courses }, id) {
  return Object.values(courses).filter((course) => course.track && course.id.split(".")[0] === id.split(".")[0]);
}

/** A course with tracks opens at the one asked for, or else the last one visited. @param {Site} site @param {string} id */
function chosen(site, id, track = "") {
  const progress = new Progress();
  const visited = (/** @type {Course} */ course) => progress.place(course.id)?.at ?? 0;
  const [latest] = tracksOf(site, id).sort((a, b) => visited(b) - visited(a));
  return findCourse(site, `${id}.${track}`) ?? findCourse(site, id) ?? (latest ? findCourse(site, latest.id) : null);
}

/** @param {Site} site @param {string} id */
function card(site, id) {
  const course = /** @type {Course} */ (chosen(site, id));
  const progress = new Progress();
  const begun = progress.place(course.id);
  const next = begun && resumption(course, progress);
  const href = outlineAddress(site, id);
  const start =
    course.track && !begun
      ? el("a", { class: "action main", href }, site.words.start)
      : startLink(site, course, progress);
  return el(
    "section",
    {},
    el("h2", {}, el("a", { href }, course.title)),
    el(
      "p",
      {},
      next
        ? rich(phrase(site.words.up_next, { ...next, chapter: course.chapters[next.chapter].title }))
        : (course.blurb ?? ""),
    ),
    el(
      "div",
      { class: "line" },
      start,
      el("a", { href }, site.words.outline),
      begun ? meter(site, course, progress) : "",
    ),
  );
}

/** The lectures that this browser keeps, and the ways to get another. @param {Site} site */
function shelf(site) {
  const { words } = site;
  const notice = el("p", { class: "complaint", role: "alert" });
  const open = async (/** @type {() => Promise<string> | string} */ getId) => {
    try {
      location.assign(outlineAddress(site, await getId()));
    } catch (error) {
      notice.textContent = complaint(error, words);
    }
  };
  const create = () => {
    const id = shelve({ title: "", slides: [] });
    takeInHand(id);
    return id;
  };
  const picker = el("input", { type: "file", hidden: true });
  picker.onchange = () =>
    open(async () => {
      const [file] = picker.files ?? [];
      picker.value = ""; // so that the same file, once mended, can be chosen again
      checkSize(file.size);
      return shelve(readLecture(await file.text()));
    });
  const kept = lectures().map(([id, { title }]) =>
    el("li", {}, el("a", { href: outlineAddress(site, id) }, title || words.untitled)),
  );
  return el(
    "section",
    {},
    el("h2", {}, words.own_lecture),
    kept.length ? el("ul", {}, ...kept.reverse()) : el("p", {}, words.own_blurb),
    notice,
    el(
      "div",
      { class: "line" },
      button(words.new_lecture, () => open(create), { class: "action" }),
      button(words.open_file, () => picker.click(), { class: "link-like" }),
      picker,
    ),
  );
}

/** @param {Site} site */
function cards(site) {
  const ids = new Set(Object.keys(site.courses).map((id) => id.split(".")[0]));
  // Without the interview page, its plan is only some scenes, and not what its card would promise.
  const playable = [...ids].filter((id) => chosen(site, id)?.chapters.length && (id !== "interview" || site.pages[id]));
  return el("div", { class: "offers" }, ...playable.map((id) => card(site, id)), shelf(site));
}

/** @param {Site} site @param {string} id */
function editing(site, id) {
  const { words } = site;
  const remove = () => {
    if (!confirm(words.confirm_delete)) return;
    discard(id);
    location.assign(outlineAddress(site, ""));
  };
  const lessons = Object.entries(site.pages).filter(([page]) => !["home", "interview"].includes(page));
  const links = lessons.map(([page, { name }]) => el("a", { href: pageAddress(site, page, {}) }, name));
  return [
    new Editor(site, id).element,
    el("div", { class: "line pages" }, el("b", {}, words.pick_page), ...links),
    el("div", { class: "line" }, button(words.delete_lecture, remove, { class: "link-like" })),
  ];
}

/** @param {Site} site @param {Course} course @param {(id: string) => void} show */
function page(site, course, show) {
  const { words } = site;
  const progress = new Progress();
  const [first] = stopsOf(course, progress);
  const isLecture = course.id.startsWith(LECTURE);
  const tracks = tracksOf(site, course.id).map(({ id, track }) =>
    button(String(track), () => show(id), { class: "action", "aria-pressed": id === course.id }),
  );
  const edit = () => {
    takeInHand(course.id);
    show(course.id);
  };
  const following =
    course.then && progress.place(course.id) && !resumption(course, progress) && chosen(site, course.then);
  const actions = [
    following
      ? el(
          "a",
          { class: "action main", href: outlineAddress(site, course.then ?? "") },
          phrase(words.next_course, following),
        )
      : "",
    startLink(site, course, progress),
    first && !course.reviews
      ? el("a", { class: "action", href: stepAddress(site, course, first, true) }, words.present)
      : "",
    isLecture ? button(words.edit, edit, { class: "action" }) : "",
    meter(site, course, progress),
  ];
  const back = el("a", { href: outlineAddress(site, "") }, `← ${words.all_courses}`);
  if (isLecture && inHand() === course.id)
    return el(
      "div",
      { class: "syllabus narrow", "data-course": "lecture" },
      back,
      el("h1", {}, words.own_lecture),
      ...editing(site, course.id),
    );
  return el(
    "div",
    { class: "syllabus" },
    back,
    el("h1", {}, rich(course.title)),
    el("p", {}, course.blurb ?? ""),
    el(
      "div",
      { class: "line", role: "group", "aria-label": words.track, hidden: !tracks.length },
      words.track,
      ...tracks,
    ),
    el("div", { class: "line" }, ...actions),
    outline(site, course),
  );
}

/** Fill `host` with what the address asks for. @param {HTMLElement} host @param {Site} site */
export async function showCourses(host, site) {
  const fill = (/** @type {(Node | string)[]} */ ...content) =>
    host.replaceChildren(el("div", { class: "course home", lang: site.lang }, ...content));
  const refuse = (/** @type {string} */ why) => fill(el("p", { class: "complaint", role: "alert" }, why), cards(site));
  const show = (/** @type {string} */ id, track = "") => {
    const course = chosen(site, id, track);
    if (course) fill(page(site, course, choose));
    else
      refuse(id.startsWith(LECTURE) ? site.words.not_here : phrase(site.words.no_such_course, { id: id.slice(0, 40) }));
  };
  const choose = (/** @type {string} */ id) => {
    history.replaceState(history.state, "", outlineAddress(site, id));
    show(id);
  };
  const query = new URLSearchParams(location.search);
  const id = query.get("course");
  if (id && site.keepLang) {
    query.set("lang", site.lang);
    history.replaceState(history.state, "", `?${query}${location.hash}`);
  }
  // Back may bring this page from the browser's cache, with the progress of an hour ago.
  window.onpageshow = ({ persisted }) => persisted && showCourses(host, site);
  window.onhashchange = () => showCourses(host, site);
  if (!id || (id === "lecture" && !location.hash)) return fill(cards(site));
  if (id !== "lecture") return show(id, query.get("track") ?? "");
  try {
    show(shelve(await unpack(location.hash.slice(1))));
  } catch (error) {
    refuse(complaint(error, site.words));
  }
}

/** Streamlit calls this on a rerun of the home page. @param {{data: any, parentElement: HTMLElement}} component */
export async function update({ data, parentElement }) {
  const host = /** @type {HTMLElement} */ (parentElement.querySelector(".course-host"));
  if (host.dataset.shown === JSON.stringify(data)) return;
  host.dataset.shown = JSON.stringify(data);
  await showCourses(host, await loadSite(data));
}
