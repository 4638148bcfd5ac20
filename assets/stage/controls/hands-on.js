// Live mode: it keeps a session running under the board's clock, and brings the visitor's hand to it.
/** @import {Board} from "../drawing/board.js" */
/** @import {Challenges} from "../teaching/challenges.js" */
/** @import {Hand, Setup, Values} from "../types.js" */
import { button, el, icon } from "../dom.js";
import { NO_HAND, Session } from "../runtime/session.js";
import { Sticks } from "./sticks.js";

const BUDGET = 25; // ms of computing in a frame. Past it the run falls behind real time, and the page keeps answering.

export class HandsOn {
  /** @type {Session | null} */
  session = null;
  /** The pinned run. It goes on with its own values, and no hand. @type {Session | null} */
  #ghost = null;
  /** @type {Hand} */
  #hand = { ...NO_HAND };
  /** A hand that has let go still acts for one sample, or a quick flick would be lost. */
  #lettingGo = false;

  /**
   * @param {Setup} setup @param {Board} board @param {Challenges} challenges
   * @param {{switchTo: (live: boolean) => void, set: (values: Values) => void, stopped: (why: string) => void}} on
   */
  constructor({ words, live }, board, challenges, on) {
    this.words = words;
    this.board = board;
    this.challenges = challenges;
    this.on = on;
    this.recording = button(words.recording, () => on.switchTo(false), { title: words.recording_hint });
    this.handsOn = button(words.hands_on, () => on.switchTo(true), { class: "invite", title: words.hands_on_hint });
    this.handsOn.prepend(icon("hand"));
    this.switch = el("div", { class: "modes", role: "group", "aria-label": words.mode }, this.recording, this.handsOn);
    this.switch.hidden = !live;
    this.bar = el("div", { class: "live-bar" });
    this.sticks = live?.sticks.length ? new Sticks(live.sticks, () => this.#touch()) : null;
    this.#dress();
  }

  /** Begin with this session, or with null leave live mode. @param {Session | null} session */
  begin(session) {
    const { clock } = this.board;
    this.session = session;
    this.#hand = { ...NO_HAND };
    this.#ghost &&= session && new Session(this.#ghost.player, this.#ghost.settings);
    clock.reach = session && ((t) => this.#reach(t));
    clock.t = 0;
    this.#dress();
    if (session) this.#show(session);
  }

  restart() {
    if (!this.session) return;
    this.begin(new Session(this.session.player, this.session.settings));
    this.on.stopped("");
    this.board.clock.play(true);
  }

  /** The values have changed, and the run goes on under the new ones if it can. @param {Session} fresh At its start. */
  change(fresh) {
    const old = this.session;
    const { values } = fresh.settings;
    if (!old || fresh.live.restarts.some((name) => old.settings.values[name] !== values[name]))
      return this.begin(fresh);
    this.#branch();
    this.#hand.edited = true;
    if (old.player === fresh.player) old.change(fresh.settings);
    else this.session = new Session(fresh.player, fresh.settings, old.state);
    this.#dress();
    const session = /** @type {Session} */ (this.session);
    if (this.board.clock.playing && old === session) this.board.extend(session.run);
    else this.#show(session);
  }

  /** @param {Session | null} pinned At its start. It joins the run where that is now, if their states are alike. */
  pin(pinned) {
    const { session } = this;
    if (!session) return void (this.#ghost = pinned);
    this.#branch();
    const joins = pinned && session.t > 0.5 && pinned.live.size === session.live.size;
    this.#ghost = pinned && new Session(pinned.player, pinned.settings, joins ? session.state : undefined);
    this.#show(session);
  }

  /** @param {Session} session */
  #show(session) {
    this.board.pinned = this.#ghost?.run ?? null;
    this.board.load(session.run);
  }

  #dress() {
    const { session, words } = this;
    this.recording.ariaPressed = String(!session);
    this.handsOn.ariaPressed = String(Boolean(session));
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
    const { session, board } = this;
    if (!session || board.clock.t >= session.t - 1.5 / session.live.rate) return;
    for (const each of [session, this.#ghost]) each?.rewind(board.clock.t);
    this.#show(session);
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
    const { session, challenges } = this;
    if (!session || session.t >= t) return;
    const hand = this.#hand;
    const deadline = performance.now() + BUDGET;
    hand.sticks = this.sticks?.read() ?? hand.sticks;
    let refusal = "";
    while (session.t < t && !refusal && performance.now() < deadline) {
      refusal = session.advance({ ...hand });
      if (this.#ghost?.advance(NO_HAND)) this.#ghost = null;
      if (challenges.current) challenges.observe(session.meets(challenges.current.id), 1 / session.live.rate);
      if (this.#lettingGo) {
        this.#set(hand.held);
        hand.held = "";
      }
      Object.assign(hand, { pressed: "", edited: false });
    }
    if (hand.held) this.#set(hand.held);
    this.board.pinned = this.#ghost?.run ?? null;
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
