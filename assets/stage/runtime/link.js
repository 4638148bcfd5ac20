// What is on screen, as the query of an address. docs/links.md lists the keys.
/** @import {Link, Range, Setup, Values} from "../types.js" */
import { isSweepKey, readSweep, writeSweep } from "../sweep/request.js";
import { OWN, QUESTION_KEYS, writeQuestion } from "../teaching/question.js";

const SHOWING = [
  "t",
  "course",
  "chapter",
  "step",
  "preset",
  "show",
  "hide",
  "zoom",
  "camera",
  "large",
  "challenge",
  "pin",
  "present",
  "bare",
  "experiment",
  "tab",
];
const NOT_VALUES = [...SHOWING, ...QUESTION_KEYS, "lang", "embed", "embed_options"];
export const MOST_PINS = 4;
const PINNED = ["pin.", "pin2.", "pin3.", "pin4."];
const MOST_KEYS = 400;
const LONGEST_TABLE = 3001; // one more than the server takes, so that it can say so
const LONGEST = 60; // characters of a key or a value

/** @param {URLSearchParams} query @returns {Link} */
export function readLink(query) {
  const entries = [...query]
    .filter(([key, value]) => !NOT_VALUES.includes(key) && !isSweepKey(key, value))
    .slice(0, MOST_KEYS)
    .map(([key, value]) => [key.slice(0, LONGEST), value.slice(0, key.endsWith("table") ? LONGEST_TABLE : LONGEST)]);
  const pinned = PINNED.map((prefix) =>
    entries.flatMap(([key, value]) => (key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [])),
  );
  const counted = /^[1-4]$/.test(query.get("pin") ?? "") ? Number(query.get("pin")) : 0;
  const list = (/** @type {string} */ key) => query.get(key)?.split(",").filter(Boolean) ?? [];
  const pair = (/** @type {string} */ key) => {
    const numbers = list(key).map(Number);
    return numbers.length === 2 && numbers.every(Number.isFinite) ? /** @type {Range} */ (numbers) : null;
  };
  const experiment = query.get("experiment");
  return {
    values: Object.fromEntries(entries.filter(([key]) => !PINNED.some((prefix) => key.startsWith(prefix)))),
    pinned: pinned.filter((own, i) => own.length || i < counted).map((own) => Object.fromEntries(own)),
    t: query.get("t"),
    step: query.get("step"),
    course: query.get("course"),
    chapter: query.get("chapter"),
    challenge: query.get("challenge"),
    preset: query.get("preset"),
    place: experiment ? `experiments.${experiment}` : (query.get("tab") ?? ""),
    present: query.get("present") === "1",
    bare: query.get("bare") === "1",
    view: {
      show: list("show"),
      hide: list("hide"),
      zoom: pair("zoom"),
      camera: pair("camera"),
      large: query.get("large") ?? "",
      sweep: readSweep(query),
    },
  };
}

/** @param {Setup} setup @param {Omit<Link, "preset">} link */
export function linkTo(
  setup,
  { values, pinned, t, step, course, chapter, challenge, place, present, bare, question, view },
) {
  const [tab, entry] = place.split(".");
  // The key "experiment" sets an experiment's scene too, which would be wrong once the visitor has changed it.
  const closed = !view.sweep && setup.experiments?.some(({ id }) => id === entry);
  const short = (/** @type {Range | null} */ pair) => pair?.map((x) => Number(x.toPrecision(5))).join(",") ?? "";
  /** @type {Values} */
  const keys = {
    ...(Object.keys(values).length ? values : setup.presets.find(({ opens }) => opens)?.opens?.instead_of),
    t: t ?? "",
    show: view.show.join(","),
    hide: view.hide.join(","),
    zoom: short(view.zoom),
    camera: short(view.camera),
    large: view.large ?? "",
    step: step === OWN ? "" : (step ?? ""),
    course: course ?? "",
    chapter: chapter ?? "",
    challenge: challenge ?? "",
    pin: pinned.length || "",
    ...Object.fromEntries(
      pinned.flatMap((own, i) => Object.entries(own).map(([key, value]) => [PINNED[i] + key, value])),
    ),
    ...(tab === "experiments" && entry && !closed ? { experiment: entry } : { tab: place }),
    present: present ? 1 : "",
    bare: bare ? 1 : "",
    lang: setup.keepLang ? setup.lang : "",
  };
  const url = Object.assign(new URL(location.href), { search: "", hash: "" });
  for (const [key, value] of Object.entries(keys)) {
    if (value !== "") url.searchParams.set(key, String(typeof value === "boolean" ? Number(value) : value));
  }
  if (view.sweep) writeSweep(url.searchParams, view.sweep);
  if (question) writeQuestion(url.searchParams, question);
  return url;
}

/** Whether an address works on this computer only. @param {string} hostname */
export function isLocal(hostname) {
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}
