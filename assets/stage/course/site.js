// The courses of this site: finding one by its id, and going to another page.
/** @import {Course, Site} from "./course.js" */
import { within } from "./course.js";
import { asCourse, LECTURE } from "./lecture.js";
import { lectureOf } from "./shelf.js";

/** @param {Site} site @param {string} id @returns {Course | null} */
export function findCourse(site, id) {
  if (Object.hasOwn(site.courses, id)) return within(site, site.courses[id]);
  const lecture = id.startsWith(LECTURE) ? lectureOf(id) : null;
  return lecture && within(site, asCourse(site, id, lecture));
}

/**
 * From one lesson of the app to another, Streamlit changes the page as it does for Back. That keeps the full screen,
 * and loads nothing again.
 * @param {Site} site @param {string} page @param {URL} url
 */
export function leaveStageFor({ api }, page, url) {
  if (!api || ["home", "interview"].includes(page)) return location.assign(url);
  history.pushState(history.state, "", url);
  dispatchEvent(new PopStateEvent("popstate", { state: history.state }));
}
