// Replacing one scene by another: a preset, Reset, a step, a challenge, the other mode. The visitor's own is not lost.
/** @import {Course, Stop} from "../course/course.js" */
/** @import {Stage} from "../stage.js" */
/** @import {Answer, Arrangement, Challenge, Preset, Snapshot, Step, Values} from "../types.js" */
import { isNote } from "../teaching/marking.js";
import { OWN } from "../teaching/question.js";
import { isLive } from "./settings.js";

/** @param {Values} values */
const anyChanged = (values) => Object.keys(values).some((name) => name !== "live");

export class Director {
  /** The visitor's own scene, while the walkthrough or the challenges show theirs. @type {Snapshot | null} */
  aside = null;
  /** The values of the mode that is not on show, recording or live. @type {Values} */
  #otherMode = {};

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /**
   * @param {Values} values @param {Partial<Arrangement>} view @param {{from_link?: boolean, carried?: boolean}} source
   * @param {() => void} then
   */
  jump(values, view, source, then) {
    const { scene, controls, board, handsOn, sweep } = this.stage;
    controls.forgetTyping();
    const arrived = (/** @type {Answer} */ answer) => {
      controls.bringForward(answer.controls, answer.values);
      board.arrange(view);
      if (answer.session) handsOn.begin(answer.session);
      else this.showRecording(answer.run);
      sweep.set(view.sweep ?? null);
      then();
    };
    scene.jump(values, arrived, source);
  }

  /** @param {Answer["run"]} run */
  showRecording(run) {
    const { handsOn, challenges, board, pin } = this.stage;
    if (handsOn.session) {
      handsOn.begin(null);
      challenges.resume(-1);
      board.pins = pin.runs;
    }
    board.load(run);
  }

  /** The values that are offered go along, with the pin and the chosen plots. @param {boolean} live @param {Arrangement["sweep"]} [sweep] */
  switchTo(live, sweep) {
    const { scene, pin, walkthrough, board, root, calm } = this.stage;
    const { wanted, shown } = scene;
    if (live === isLive(wanted)) return;
    const offered = (/** @type {[string, unknown]} */ [name]) => shown?.controls.some((each) => each.name === name);
    const own = Object.entries(this.#otherMode).filter((entry) => !offered(entry));
    const values = { ...Object.fromEntries([...own, ...Object.entries(wanted).filter(offered)]), live };
    const pinned = walkthrough.step ? [] : pin.values;
    const { show, hide, large } = board.arrangement;
    this.#otherMode = wanted;
    this.#endGuidance();
    pin.set(null);
    this.#leaveStep();
    this.jump(values, { show, hide, large, sweep }, { carried: true }, () => {
      board.clock.restart(live || !calm);
      pin.set(pinned.map((each) => ({ ...each, live })));
    });
    root.focus({ preventScroll: true });
  }

  /** @param {Preset | null} preset Null resets. */
  choose(preset) {
    const { setup, scene, header, walkthrough, challenges, address, pin } = this.stage;
    if (!header.marked && !walkthrough.step && anyChanged(scene.wanted)) address.memory.mark();
    this.#endGuidance();
    if (!preset) pin.set(null);
    const live = isLive(scene.wanted) && (!preset || setup.live?.presets.includes(preset.id));
    challenges.resume(-1);
    const start = preset ?? setup.presets.find(({ opens }) => opens);
    const values = { ...start?.values, ...(live && { live }) };
    this.#start(values, start?.show, preset?.sweep);
    if (preset?.compare) pin.set(preset.compare.map((changes) => ({ ...values, ...changes })));
  }

  /**
   * Go to a point of a sweep. Back returns to the values before the click, or before the whole drag.
   * @param {Values} values @param {boolean} held
   */
  visit(values, held) {
    const { scene, address, board, calm } = this.stage;
    const entries = Object.entries(values);
    const moves = held || entries.some(([name, value]) => scene.wanted[name] !== value);
    if (moves && !scene.held) address.memory.mark();
    if (entries.length > 1) scene.replace({ ...scene.wanted, ...values });
    else scene.edit(...entries[0], held);
    if (!held) board.clock.restart(!calm);
  }

  /** Another file may bring other controls, and the pinned run could not be made again from it. */
  useUpload() {
    const { scene, pin, board, walkthrough } = this.stage;
    this.#endGuidance();
    pin.set(null);
    this.jump(scene.wanted, {}, {}, () => board.clock.restart(true));
    walkthrough.resume(null);
  }

  /** Open the page's own walkthrough. @param {string} [step] */
  guide(step) {
    this.#setAside();
    this.stage.walkthrough.start(step);
  }

  /** Open a step of a course. @param {Course} course @param {Stop} stop */
  play(course, stop) {
    this.#setAside();
    this.stage.challenges.resume(-1);
    this.stage.walkthrough.course = course;
    this.stage.walkthrough.open(stop);
  }

  /** Open the challenges. */
  challenge() {
    this.#setAside();
    this.stage.challenges.open();
  }

  /** @param {Step | null} step Null when the walkthrough has been closed. */
  setStep(step) {
    const { board, pin, walkthrough, calm } = this.stage;
    if (step) {
      const view = { show: step.show, sweep: step.sweep, ...step.view, only: true };
      this.jump(step.values ?? {}, view, {}, () => {
        board.clock.seek(step.t ?? 0);
        if (isNote(step) && !step.t && !calm) board.clock.play(true);
      });
      board.clock.play(false);
      pin.set(step.compare ?? null);
    } else if (this.aside) this.#bringBack(this.aside);
    else if (!walkthrough.single) pin.set(null); // an own question's pinned run is the visitor's
  }

  /** @param {Challenge} challenge */
  setChallenge({ values, show }) {
    this.#start({ ...values, live: true }, show);
    this.stage.walkthrough.resume(null);
  }

  /** The strip of challenges has changed, or has been closed. */
  followChallenges() {
    const { challenges, walkthrough } = this.stage;
    if (this.aside && !challenges.current && !walkthrough.step) this.#bringBack(this.aside);
    else this.stage.changed();
  }

  /** @param {Values} values @param {string[]} [show] @param {Arrangement["sweep"]} [sweep] */
  #start(values, show, sweep) {
    const { scene, walkthrough, pin, board, calm } = this.stage;
    if (walkthrough.step || isLive(values) !== isLive(scene.wanted)) pin.set(null);
    this.jump(values, { show, sweep, only: true }, {}, () => board.clock.restart(isLive(values) || !calm));
    this.#leaveStep();
  }

  /** Guide me ends when the visitor chooses another scene. A course stays, and offers its step's scene again. */
  #leaveStep() {
    const { walkthrough } = this.stage;
    if (!walkthrough.course.id) walkthrough.resume(null);
  }

  /** Back returns to what is on screen now, and so does closing the strip. */
  #setAside() {
    const { address, walkthrough, challenges, scene, pin } = this.stage;
    if (challenges.current || (walkthrough.step && walkthrough.step.id !== OWN)) return;
    address.memory.mark();
    if (anyChanged(scene.wanted) || pin.values.length) this.aside ??= address.snapshot;
  }

  /** @param {Snapshot} snapshot */
  #bringBack(snapshot) {
    this.#endGuidance();
    this.stage.address.restore(snapshot);
  }

  /** The visitor has gone on to something else. Back still finds the scene that was set aside. */
  #endGuidance() {
    this.aside = null;
  }
}
