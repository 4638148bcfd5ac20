// Keeps the address in step with the screen: it opens a link, writes one, and tells Streamlit, so that the tabs follow.
/** @import {Stage} from "../stage.js" */
/** @import {Link, Remembered, Snapshot} from "../types.js" */
import { alone, locate } from "../course/course.js";
import { changeDetector } from "../dom.js";
import { isNote } from "../teaching/marking.js";
import { OWN } from "../teaching/question.js";
import { arrival } from "./arrival.js";
import { linkTo } from "./link.js";
import { Memory } from "./memory.js";

const REPORT_AFTER = 300; // ms of quiet before Streamlit is told, since that reruns the page
const BESIDE_THE_SCENE = ["lang", "t", "tab", "experiment", "present"]; // what Reset leaves as it is

export class Address {
  /** The open tab and its entry. */
  place = "";
  #placeInLink = "";
  #timer = 0;
  #isNews = changeDetector();

  /** @param {Stage} stage @param {(state: object) => void} tell @param {AbortSignal} signal Ends the listening. */
  constructor(stage, tell, signal) {
    const { scene, api, opening } = stage.setup;
    this.stage = stage;
    this.tell = tell;
    this.memory = new Memory(scene, api ? "" : location.pathname, opening);
    addEventListener("popstate", () => this.#wentBack(), { signal });
    addEventListener("pagehide", () => this.store(), { signal });
  }

  /** Show what the address asks for. */
  arrive() {
    if (!location.search) this.#isNews([{}, 0, "", false]); // Streamlit starts from the defaults too
    const { query, more } = this.memory.recall();
    this.stage.challenges.solved = more?.solved ?? [];
    this.#open(query, more);
  }

  #wentBack() {
    const query = this.memory.wentTo();
    if (query) this.#open(query, null);
  }

  /** The scene on show, without the strip above it. @returns {Snapshot} */
  get snapshot() {
    const { shown, t, playing } = this.#more;
    return {
      link: { ...structuredClone(this.link), step: null, course: null, chapter: null, challenge: null, question: null },
      shown,
      t,
      playing,
    };
  }

  /** @param {Snapshot} snapshot */
  restore({ link, ...moment }) {
    const { place, present } = this.link;
    const { searchParams } = linkTo(this.stage.setup, { ...link, place, present });
    this.#open(searchParams, { ...this.#more, ...moment, asking: null });
  }

  /** @param {URLSearchParams} query @param {Remembered | null} more */
  #open(query, more) {
    const { stage } = this;
    const { setup, root, scene, director, walkthrough, challenges } = stage;
    const { clock } = stage.board;
    const asked = arrival(setup, query, more);
    const { link, course, stop, step, own, challenge, place, t, values, view, pinned, doubts } = asked;
    scene.fallback = more?.shown ?? {};
    director.aside = null;
    director.jump(values, view, { from_link: true }, () => {
      // Known before the seek, or the address would say "paused" for a moment, and a quick reload would believe it.
      clock.playing = more?.playing ?? (link.t === null && (!step || isNote(step)) && !own && !stage.calm);
      clock.seek(t);
      clock.play(clock.playing);
      if (own) Object.assign(own, { values: scene.shown?.values ?? values, show: view.show, compare: link.pinned });
      if (own) own.sweep = view.sweep;
      const inTab = place && !view.sweep && !asked.staged;
      if (inTab && !more) document.querySelector("[role=tablist]")?.scrollIntoView({ block: "center" });
    });
    const asking = own ?? more?.asking; // the address drops a question whose scene has changed
    root.classList.toggle("bare", link.bare);
    stage.presenter.cover(link.present);
    walkthrough.course = asking ? alone(setup.scene, asking) : (course ?? walkthrough.guide);
    walkthrough.resume(asking ? locate(walkthrough.course, setup.scene, OWN) : stop, more?.progress);
    challenges.resume(challenge ? challenges.list.indexOf(challenge) : -1);
    director.aside = more?.aside ?? null;
    stage.pin.set(pinned);
    this.#placeInLink = place;
    this.place = place || setup.place;
    if (more) [stage.controls.more.open, clock.speed.value] = [more.more, more.speed];
    stage.doubts = doubts;
  }

  /** What is on screen. @returns {Omit<Link, "preset">} */
  get link() {
    const { root, scene, board, pin, walkthrough, challenges, handsOn, presenter, calm } = this.stage;
    const { clock } = board;
    const { step, stop, course } = walkthrough;
    const waitsAnyway = handsOn.session || (clock.t === 0 && (calm || (step && !isNote(step))));
    return {
      values: scene.wanted,
      pinned: pin.values,
      t: clock.playing || waitsAnyway ? null : String(Number(clock.t.toFixed(4))),
      step: step?.id ?? null,
      course: stop && course.id,
      chapter: stop?.again ? String(stop.chapter + 1) : null,
      challenge: challenges.current?.id ?? null,
      place: this.place,
      present: presenter.active,
      bare: root.classList.contains("bare"),
      question: step?.id === OWN && walkthrough.fits ? step : null,
      view: { ...board.arrangement, sweep: this.stage.sweep.request },
    };
  }

  /** What no link holds. @returns {Remembered} */
  get #more() {
    const { scene, board, handsOn, controls, walkthrough, challenges, director } = this.stage;
    return {
      shown: scene.shown?.values ?? {},
      t: handsOn.session ? 0 : board.clock.t,
      playing: board.clock.playing,
      speed: board.clock.speed.value,
      more: controls.more.open,
      progress: walkthrough.progress,
      solved: challenges.solved,
      asking: walkthrough.step?.id === OWN ? walkthrough.step : null,
      aside: director.aside,
    };
  }

  /** Write the address, and after a quiet moment tell Streamlit. */
  remember() {
    const url = linkTo(this.stage.setup, this.link);
    const opening = this.stage.setup.presets.find(({ opens }) => opens)?.values ?? {};
    const untouched = [...url.searchParams].every(
      ([key, value]) => BESIDE_THE_SCENE.includes(key) || value === opening[key],
    );
    this.stage.root.classList.toggle("untouched", untouched);
    this.memory.keep(url, this.#more);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.report(), REPORT_AFTER);
  }

  /** Tell Streamlit now, if there is news. */
  report() {
    const { held, refused } = this.stage.scene;
    const { shown: values, t, playing } = this.#more;
    const place = this.#placeInLink;
    if (!held && this.#isNews([values, playing ? 0 : t, place, refused])) this.tell({ values, t, place, refused });
  }

  /** The address waits for the picture, but the tab keeps an edit at once: what a closing page writes can be lost. */
  store() {
    if (this.stage.scene.arrived) this.memory.store(linkTo(this.stage.setup, this.link), this.#more);
  }

  close() {
    this.store();
    clearTimeout(this.#timer);
    this.memory.close();
  }
}
