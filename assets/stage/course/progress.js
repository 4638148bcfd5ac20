// The visitor's progress, in the store that the interview page uses. docs/interview.md describes the format.
/** @import {Place} from "./course.js" */

const KEY = "dynamics-lab.progress";
const VERSION = 1;
const MAX_SIZE = 500_000; // characters, as in pages/interview/progress.py

/** @typedef {{at: number, right: number, wrong: number, missed: boolean}} Attempts */
/** @typedef {{version: number, items: Record<string, Attempts>, rounds: unknown[]}} Stored */

const UNTRIED = { at: 0, right: 0, wrong: 0, missed: false };

/** @param {any} record */
function isAttempts(record) {
  const fields = Object.entries(UNTRIED);
  return Object.keys(record).length === fields.length && fields.every(([name, x]) => typeof record[name] === typeof x);
}

/** Null if the store cannot be read, or holds something damaged or newer. It is then left alone. @returns {Stored | null} */
function read() {
  try {
    const text = localStorage.getItem(KEY);
    if (text === null) return { version: VERSION, items: {}, rounds: [] };
    const { version, items, rounds, ...others } = JSON.parse(text);
    const known = version === VERSION && Array.isArray(rounds) && !Object.keys(others).length;
    const sound = known && items.constructor === Object && Object.values(items).every(isAttempts);
    return sound ? { version, items, rounds } : null;
  } catch {
    return null;
  }
}

/** What is stored at the moment when it is made. Every change starts from the store, so that two tabs lose nothing. */
export class Progress {
  #stored = read();

  get usable() {
    return this.#stored !== null;
  }

  /** @param {string} key @returns {"new" | "missed" | "known"} */
  status(key) {
    const record = this.#stored?.items[key];
    return record ? (record.missed ? "missed" : "known") : "new";
  }

  /** The step of a course that was last on show. @param {string} course @returns {(Place & {at: number}) | null} */
  place(course) {
    const prefix = `course/${course}/`;
    const marks = Object.entries(this.#stored?.items ?? {}).filter(([key]) => key.startsWith(prefix));
    const [latest] = marks.sort(([, a], [, b]) => b.at - a.at);
    if (!latest) return null;
    const [chapter, ...key] = latest[0].slice(prefix.length).split("/");
    return { chapter: Number(chapter), key: key.join("/"), at: latest[1].at };
  }

  /** @param {string} key @param {boolean | null} right Null if the step was seen, and no answer given. */
  record(key, right) {
    this.#change((items) => {
      const old = items[key] ?? UNTRIED;
      items[key] = {
        at: Math.max(Date.now(), old.at + 1),
        right: old.right + Number(right === true),
        wrong: old.wrong + Number(right === false),
        missed: right === null ? old.missed : !right,
      };
    });
  }

  /** @param {string} course @param {Place} place */
  visit(course, { chapter, key }) {
    this.#change((items) => {
      for (const old of Object.keys(items)) if (old.startsWith(`course/${course}/`)) delete items[old];
      items[`course/${course}/${chapter}/${key}`] = { ...UNTRIED, at: Date.now() };
    });
  }

  /** @param {(items: Stored["items"]) => void} change */
  #change(change) {
    const stored = (this.#stored = read());
    if (!stored) return;
    change(stored.items);
    const text = JSON.stringify(stored);
    try {
      if (text.length <= MAX_SIZE) localStorage.setItem(KEY, text);
    } catch {
      // The storage is full. The course plays on, and its outline shows only what was kept.
    }
  }
}
