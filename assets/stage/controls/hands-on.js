// Live mode: it keeps a session running under the board's clock, and brings the visitor's hand to it.
/** @import {Board} from "../drawing/board.js" */
/** @import {Challenges} from "../teaching/challenges.js" */
/** @import {Session} from "../runtime/session.js" */
/** @import {Settings} from "../runtime/settings.js" */
/** @import {Hand, Setup, Values} from "../types.js" */
import { button, el, icon } from "../dom.js";
import { LiveRun } from "../runtime/live-run.js";
import { NO_HAND } from "../runtime/session.js";
import { Sticks } from "./sticks.js";

const BUDGET = 25; // ms of computing in a frame. Past it the run falls behind real time, and the page keeps answering.

export class HandsOn {
  /** @type {LiveRun | null} */
  #run = null;
  /** The pinned values, each as a session at its start. @type {(Session | null)[]} */
  #pinned = [];
  /** Whether the board shows a past moment. */
  #replaying = false;
  /** @type {Hand} */
  #hand = { ...NO_HAND };
  /** A hand that has let go still acts for one sample, or a quick flick would be lost. */
  #lettingGo = false;

  /**
   * @param {Setup} setup @param {Board} board @param {Challenges} challenges
   * @param {{switchTo: (live: boolean) => void, set: (values: Values) => void, stopped: (why: string) => void,
   *   recall: (settings: Settings) => void}} on
   */
  constructor({ words, live }, board, challenges, on) {
    this.words = words;
    this.board = board;
    this.challenges = challenges;
    this.on = on;
    const [watch, handsOn] = [words.watch, words.hands_on].map((mode) => el("span", {}, mode));
    watch.ariaHidden = "true";
    const toggle = {
      type: "button",
      class: "modes",
      title: words.hands_on_hint,
      onclick: () => on.switchTo(!this.session),
    };
    this.switch = el("button", toggle, watch, el("span", { class: "lever" }, icon("hand")), handsOn);
    this.switch.hidden = !live;
    this.bar = el("div", { class: "live-bar" });
    this.sticks = live?.sticks.length ? new Sticks(live.sticks, () => this.#touch()) : null;
    this.#dress();
  }

  get session() {
    return this.#run?.session ?? null;
  }

  /** Begin with this session, or with null leave live mode. @param {Session | null} session */
  begin(session) {
    const { clock } = this.board;
    this.#run = session && new LiveRun(session, this.#pinned);
    this.#hand = { ...NO_HAND };
    clock.reach = session && ((t) => this.#reach(t));
    clock.t = 0;
    this.#dress();
    this.#show();
  }

  restart() {
    this.#branch();
    if (!this.session) return;
    this.begin(this.session.restarted());
    this.on.stopped("");
    this.board.clock.play(true);
  }

  /** The values have changed, and the run goes on under the new ones if it can. @param {Session} fresh At its start. */
  change(fresh) {
    this.#branch();
    const run = this.#run;
    if (!run || run.mustRestartFor(fresh)) return this.begin(fresh);
    const old = run.session;
    run.change(fresh);
    this.#dress();
    if (this.board.clock.playing && old === run.session) this.board.extend(old.run);
    else this.#show();
  }

  /** @param {(Session | null)[]} pinned */
  pin(pinned) {
    this.#pinned = pinned;
    this.#branch();
    this.#run?.pin(pinned);
    this.#show();
  }

  #show() {
    if (!this.#run) return;
    const { session, pinnedRuns } = this.#run;
    this.#replaying = false;
    this.board.pins = pinnedRuns;
    this.board.load(session.run);
    this.challenges.observe(session);
  }

  /** @param {number} t */
  #isPast(t) {
    return Boolean(this.session && t < this.session.t - 1.5 / this.session.live.rate);
  }

  /** At a past moment, the controls, the notes and the readouts are as they were then. */
  followClock(t = this.board.clock.t) {
    const { session } = this;
    const past = this.#isPast(t);
    if (!session || !(past || this.#replaying)) return;
    this.#replaying = past;
    this.board.extend(past ? session.runAt(t) : session.run);
    this.on.recall(past ? session.settingsAt(t) : session.settings);
  }

  #dress() {
    const { session, words } = this;
    this.switch.ariaPressed = String(Boolean(session));
    this.board.root.classList.toggle("live", Boolean(session));
    const buttons = session?.live.buttons ?? [];
    const described = JSON.stringify([Boolean(session), buttons]);
    if (described === this.bar.dataset.buttons) return;
    this.bar.dataset.buttons = described;
    /** @param {string} label @param {string} key @param {() => void} act */
    const keyed = (label, key, act) => {
      const made = button(label, act, { "aria-keyshortcuts": key });
      made.append(el("kbd", { "aria-hidden": true }, key));
      return made;
    };
    const own = buttons.map(({ name, label, key }) => keyed(label, key, () => this.#press(name)));
    this.bar.replaceChildren(...(session ? [...own, keyed(words.restart, "R", () => this.restart())] : []));
  }

  /** Whatever the visitor does at a past moment starts a new future from there. */
  #branch() {
    if (!this.#isPast(this.board.clock.t)) return;
    this.#run?.rewind(this.board.clock.t);
    this.#show();
  }

  #touch() {
    this.#branch();
    if (!this.board.clock.playing) this.board.clock.play(true);
  }

  /** @param {string} handle @param {number[] | null} to Null on release. */
  hold(handle, to) {
    this.#lettingGo = !to;
    if (!to) return;
    Object.assign(this.#hand, { held: handle, pointer: [to[0], to[1], to[2] ?? 0] });
    this.#touch();
  }

  /** @param {string} action */
  #press(action) {
    this.#touch();
    if (!this.#set(action)) this.#hand.pressed = action;
  }

  /** Move the sliders that a handle or a button sets. @param {string} name @returns {boolean} Whether it sets any. */
  #set(name) {
    const values = this.session?.posed(name, this.#hand);
    if (values && JSON.stringify(values) !== JSON.stringify(this.session?.settings.changes)) this.on.set(values);
    return Boolean(values);
  }

  /** @param {number} t */
  #reach(t) {
    const run = this.#run;
    this.followClock(t);
    if (!run || run.session.t >= t) return;
    const { session } = run;
    const hand = this.#hand;
    const deadline = performance.now() + BUDGET;
    hand.sticks = this.sticks?.read() ?? hand.sticks;
    let refusal = "";
    while (session.t < t && !refusal && performance.now() < deadline) {
      refusal = run.advance(hand);
      this.challenges.observe(session);
      if (this.#lettingGo) {
        this.#set(hand.held);
        hand.held = "";
      }
      hand.pressed = "";
    }
    if (hand.held) this.#set(hand.held);
    this.board.pins = run.pinnedRuns;
    this.board.extend(session.run);
    if (!refusal) return;
    this.board.clock.play(false);
    this.on.stopped(`${refusal} ${this.words.stopped}`);
  }

  /** @param {KeyboardEvent} event @param {boolean} arrows Whether the arrow keys are free. @returns {boolean} Whether the key was used. */
  key(event, arrows) {
    const { session, sticks, board } = this;
    const down = event.type === "keydown";
    if (!session || (down && event.code.startsWith("Arrow") && !(arrows && board.clock.playing))) return false;
    if (sticks ? sticks.key(event) : board.motions.at(-1)?.handles.key(event)) return true;
    if (!down || event.repeat) return false;
    const action = session.live.buttons.find(({ key }) => event.code === `Key${key}`);
    if (action) this.#press(action.name);
    else if (event.code === "KeyR") this.restart();
    return Boolean(action) || event.code === "KeyR";
  }

  /** The window has lost the focus, and will not hear the keys come up. */
  letGo() {
    this.sticks?.release();
    for (const { handles } of this.board.motions) handles.release();
  }
}
