// The scene in the URL, and its memory while the visitor is on another page.
/** @import {Setup, Values} from "./types.js" */

const NOT_VALUES = ["lang", "t", "step", "preset", "show", "experiment", "embed", "embed_options"];
const MOST_KEYS = 200;
const LONGEST = 60; // characters of a key or a value

/**
 * What the address asks for. A bare address gets what this tab last showed on the page.
 * @param {string} scene
 */
export function readLink(scene) {
  let query = new URLSearchParams(location.search);
  if ([...query.keys()].every((key) => key === "lang")) query = new URLSearchParams(stored(scene));
  const entries = [...query].filter(([key]) => !NOT_VALUES.includes(key)).slice(0, MOST_KEYS);
  return {
    /** @type {Values} */
    values: Object.fromEntries(entries.map((entry) => entry.map((part) => part.slice(0, LONGEST)))),
    t: query.get("t"),
    step: query.get("step"),
    preset: query.get("preset"),
    experiment: query.get("experiment"),
    show: query.get("show")?.split(",") ?? [],
  };
}

/** @param {Setup} setup @param {Values} keys */
export function linkTo(setup, keys) {
  const url = new URL(location.pathname, location.href);
  for (const [key, value] of Object.entries(keys)) {
    if (value !== "") url.searchParams.set(key, String(typeof value === "boolean" ? Number(value) : value));
  }
  if (setup.keepLang) url.searchParams.set("lang", setup.lang);
  return url;
}

/** @param {Setup} setup @param {Values} keys */
export function writeLink(setup, keys) {
  if (!location.pathname.replace(/\/$/, "").endsWith(`/${setup.scene}`)) return; // the visitor has just left
  const url = linkTo(setup, keys);
  history.replaceState(history.state, "", url);
  stored(setup.scene, url.search);
}

/** @param {string} scene @param {string} [query] */
function stored(scene, query) {
  const key = `dynamics-lab:scene:${scene}`;
  try {
    if (query !== undefined) sessionStorage.setItem(key, query);
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return ""; // storage can be switched off; the URL still holds the scene
  }
}
