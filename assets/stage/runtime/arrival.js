// What an address asks for, once its preset, course, step and challenge have been looked up.
/** @import {Remembered, Setup} from "../types.js" */
import { guideOf, locate } from "../course/course.js";
import { LECTURE } from "../course/lecture.js";
import { findCourse } from "../course/site.js";
import { readLink } from "./link.js";
import { phrase } from "./phrases.js";
import { readQuestion } from "../teaching/question.js";

/** @param {Setup} setup @param {URLSearchParams} query @param {Remembered | null} more If this tab has been here before. */
export function arrival(setup, query, more) {
  const { presets, steps, places, live, words } = setup;
  const link = readLink(query);
  // A link holds only what differs from the defaults. So just an address with nothing in it may open another scene.
  const bare = !more && [...query.keys()].every((key) => ["lang", "embed", "embed_options"].includes(key));
  const preset = presets.find(({ id, opens }) => (link.preset ? id === link.preset : opens && bare));
  const named = link.course ? findCourse({ ...setup.catalogue, lang: setup.lang }, link.course) : null;
  const course = named && locate(named, setup.scene, link.step) ? named : null;
  const stop = locate(course ?? guideOf(setup), setup.scene, link.step, link.chapter);
  const step = stop?.step ?? steps.find(({ id }) => id === stop?.id);
  const lostLecture = !named && link.course?.startsWith(LECTURE);
  const experiment = setup.experiments?.find(({ id }) => id === query.get("experiment"));
  const own = readQuestion(query, words);
  const challenge = live?.challenges.find(({ id }) => id === link.challenge);
  const place = places.includes(link.place) ? link.place : "";
  const t = Number(link.t);

  // A link that names only a step or a preset gets all that goes with it. One from the address bar has that already.
  const plain = !more && !Object.keys(link.values).some((key) => key !== "live");
  const source = step && !more && !Object.keys(link.values).length && !query.has("pin") ? step : preset;
  const sweep = link.view.sweep ?? (more ? null : (source ?? experiment)?.sweep) ?? null;
  const task = challenge ?? (link.view.sweep ? undefined : experiment);
  const show = link.view.show.length || more ? link.view.show : ((source ?? step ?? task)?.show ?? []);
  const only = !(link.present && link.view.show.length) && Boolean(step ?? preset ?? !more);
  const values = { ...source?.values, ...(plain && task?.values), ...link.values, ...(challenge && { live: true }) };
  // An experiment's text is true of its pinned runs only beside its own scene.
  const staged = plain && task === experiment ? experiment : undefined;
  const beside = (staged?.compare ?? []).map((changes) => ({ ...values, ...changes }));

  const unknown = {
    preset: !preset && link.preset,
    course: !course && !lostLecture && link.course,
    step: !step && !lostLecture && link.step,
    challenge: !challenge && link.challenge,
    question: !own && query.get("question"),
    t: !(t >= 0) && link.t,
    experiment: !place && !experiment && query.get("experiment"),
    tab: !place && query.get("tab"),
  };
  return {
    link,
    course,
    stop,
    step,
    own,
    challenge,
    place,
    t: more?.t ?? (t > 0 ? t : 0),
    staged,
    values,
    view: { ...link.view, show, only, sweep },
    pinned: link.pinned.length ? link.pinned : step && source === step ? [step.compare ?? []].flat() : beside,
    doubts: Object.entries(unknown)
      .flatMap(([name, value]) => (value ? phrase(words.unknown_link, { name, value: value.slice(0, 40) }) : []))
      .concat(lostLecture ? setup.catalogue.words.not_here : []),
  };
}
