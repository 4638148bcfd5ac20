// A session and its pinned copies, kept at one time through edits, restarts and rewinding.
/** @import {Hand} from "../types.js" */
import { NO_HAND, Session } from "./session.js";

const JUST_BEGUN = 0.5; // s: a run pinned before this starts from its own start

export class LiveRun {
  /** For each pinned session, its copy. That goes on with its own values and no hand, and is null once it cannot.
   * @type {{pinned: Session | null, ghost: Session | null}[]} */
  #pins = [];
  #edited = false;

  /** @param {Session} session At its start. @param {(Session | null)[]} [pinned] */
  constructor(session, pinned = []) {
    this.session = session;
    this.pin(pinned);
  }

  get ghosts() {
    return this.#pins.map(({ ghost }) => ghost);
  }

  /** What the pinned runs have done so far. */
  get pinnedRuns() {
    return this.ghosts.map((ghost) => ghost?.run ?? null);
  }

  /** Whether these values cannot take over in mid-run, as another starting angle cannot. @param {Session} fresh */
  mustRestartFor({ live, settings }) {
    const { values } = this.session.settings;
    return live.size !== this.session.live.size || live.restarts.some((name) => values[name] !== settings.values[name]);
  }

  /** Go on under other values. @param {Session} fresh At its start. */
  change({ player, settings }) {
    const { session } = this;
    this.#edited ||= JSON.stringify(settings.values) !== JSON.stringify(session.settings.values);
    if (player === session.player) session.change(settings);
    else this.session = new Session(player, settings, session.state);
  }

  /** Those that were pinned already go on as they are. @param {(Session | null)[]} sessions */
  pin(sessions) {
    this.#pins = sessions.map(
      (pinned) => this.#pins.find((old) => old.pinned === pinned) ?? { pinned, ghost: pinned && this.#joining(pinned) },
    );
  }

  /** A pinned run joins this one where it is now, if their states are alike. @param {Session} pinned */
  #joining(pinned) {
    const { session } = this;
    const joins = session.t > JUST_BEGUN && pinned.live.size === session.live.size;
    const state = joins ? session.state : Float64Array.of(session.t, ...pinned.restarted().state.subarray(1));
    return new Session(pinned.player, pinned.settings, state);
  }

  /** Forget what came after this time. A run that was pinned later than that is pinned here. @param {number} t */
  rewind(t) {
    const { session } = this;
    session.rewind(t);
    for (const pin of this.#pins) {
      pin.ghost?.rewind(t);
      if (pin.ghost && pin.ghost.t > session.t + 0.5 / session.live.rate) pin.ghost = this.#joining(pin.ghost);
    }
  }

  /** One sample on. @param {Omit<Hand, "edited">} hand @returns {string} Why the run cannot go on, if it cannot. */
  advance(hand) {
    const refusal = this.session.advance({ ...hand, edited: this.#edited });
    if (refusal) return refusal;
    this.#edited = false;
    for (const pin of this.#pins) if (pin.ghost?.advance(NO_HAND)) pin.ghost = null;
    return "";
  }
}
