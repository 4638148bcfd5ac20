// The lectures that this browser keeps, and whatever has been typed for one. Every change is stored at once.
/** @import {Lecture} from "./lecture.js" */
import { LECTURE, LectureError, readLecture, writeLecture } from "./lecture.js";

const PREFIX = "dynamics-lab.";
const IN_HAND = "editing";

/** @param {string} name */
function recall(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null; // storage can be switched off
  }
}

/** @param {string} name @param {string | null} text */
function store(name, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
  } catch {
    throw new LectureError("not_stored");
  }
}

/** @param {string} id @returns {Lecture | null} */
export function lectureOf(id) {
  try {
    return readLecture(recall(id) ?? "");
  } catch {
    return null;
  }
}

/** The oldest first. @returns {[string, Lecture][]} */
export function lectures() {
  try {
    const ids = Object.keys(localStorage).flatMap((key) =>
      key.startsWith(PREFIX + LECTURE) ? key.slice(PREFIX.length) : [],
    );
    return ids.sort().flatMap((id) => {
      const lecture = lectureOf(id);
      return lecture ? [/** @type {[string, Lecture]} */ ([id, lecture])] : [];
    });
  } catch {
    return [];
  }
}

/** Refuses a lecture whose file could not be opened again. @param {string} id @param {Lecture} lecture */
export function keep(id, lecture) {
  store(id, writeLecture(readLecture(writeLecture(lecture, 1))));
}

/** A lecture from a link or a file never replaces another. One that is already here keeps its id. @param {Lecture} lecture */
export function shelve(lecture) {
  const same = lectures().find(([, other]) => writeLecture(other) === writeLecture(lecture));
  if (same) return same[0];
  let stamp = Date.now();
  while (recall(LECTURE + stamp.toString(36)) !== null) stamp++;
  keep(LECTURE + stamp.toString(36), lecture);
  return LECTURE + stamp.toString(36);
}

/** @param {string} id */
export function discard(id) {
  store(id, null);
}

/** The lecture that scenes are added to. */
export function inHand() {
  const id = recall(IN_HAND);
  return id && lectureOf(id) ? id : null;
}

/** @param {string} id */
export function takeInHand(id) {
  store(IN_HAND, id);
}

/** What stands in a slide's form, and has not been saved. @param {string} name */
export function draftOf(name) {
  return recall(`draft.${name}`);
}

/** @param {string} name @param {string | null} typed */
export function keepDraft(name, typed) {
  store(`draft.${name}`, typed);
}
