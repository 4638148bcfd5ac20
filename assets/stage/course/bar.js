// The course's row on the interview page, which shows one task at a time: Back, Next and the outline.
/** @import {Stop} from "./course.js" */
import { button, el, iconButton } from "../dom.js";
import { loadSite } from "./catalogue.js";
import { bearings, isAt, locate, outlineAddress, stepAddress } from "./course.js";
import { meter, onwardLabel, outline, outlineButton, pager } from "./outline.js";
import { Progress } from "./progress.js";
import { findCourse } from "./site.js";

/**
 * @param {{data: {api: string, lang: string, keepLang: boolean, course: string, chapter: string, step: string},
 *   parentElement: HTMLElement, setTriggerValue: (name: string, value: object) => void}} component
 */
export async function update({ data, parentElement, setTriggerValue }) {
  const site = await loadSite(data);
  const host = parentElement.querySelector(".course-host");
  const course = findCourse(site, data.course);
  const here = course && locate(course, "interview", data.step, data.chapter);
  if (!host || !course || !here) return;
  const progress = new Progress();
  if (!isAt(here, progress.place(course.id))) progress.visit(course.id, here);

  const go = (/** @type {Stop | undefined} */ stop) => {
    if (stop?.page === "interview")
      setTriggerValue("go", { step: stop.id, chapter: stop.again ? String(stop.chapter + 1) : "" });
    else location.assign(stop ? stepAddress(site, course, stop) : outlineAddress(site, course.id));
  };
  const next = () => bearings(course, new Progress(), here).next;
  const list = el("div", { hidden: true });
  const unfold = () => {
    list.hidden = !list.hidden;
    list.replaceChildren(meter(site, course, new Progress()), outline(site, course, { here, go }));
  };
  const done = progress.status(here.key) === "known" || (progress.status(here.key) === "missed" && !here.again);
  const row = el(
    "div",
    { class: "line" },
    pager(site, course, here, go),
    outlineButton(site, course, here, unfold),
    button(onwardLabel(site, course, here, next()), () => go(next()), { class: done ? "action main" : "action" }),
    iconButton("close", site.words.leave, () => setTriggerValue("go", {})),
  );
  // A rerun must not take the keyboard's focus, nor fold the outline.
  const shown = JSON.stringify([data.lang, here, done, row.textContent]);
  if (host.getAttribute("data-shown") === shown) return;
  host.setAttribute("data-shown", shown);
  const focused = [...host.querySelectorAll("button")].findIndex((each) => each === document.activeElement);
  host.replaceChildren(el("div", { class: "course bar" }, row, list));
  host.querySelectorAll("button")[focused]?.focus();
}
