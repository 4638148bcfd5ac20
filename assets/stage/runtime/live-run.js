// A session and its pinned copy, kept at one time through edits, restarts and rewinding.
/** @import {Hand} from "../types.js" */
import { NO_HAND, Session } from "./session.js";

const JUST_BEGUN = 0.5; // s: a run pinned before this starts from its own start

export class LiveRun {
  /** The pinned run. It goes on with its own values, and no hand. @type {Session | null} */
  ghost = null;
  #edited = false;

  /** @param {Session} session At its start. @param {Session | null} [pinned] */
  constructor(session, pinned = null) {
    this.session = session;
    this.pin(pinned);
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

  /** The pinned run joins this one where it is now, if their states are alike. @param {Session | null} pinned */
  pin(pinned) {
    const { session } = this;
    if (!pinned) return void (this.ghost = null);
    const joins = session.t > JUST_BEGUN && pinned.live.size === session.live.size;
    const state = joins ? session.state : Float64Array.of(session.t, ...pinned.restarted().state.subarray(1));
    this.ghost = new Session(pinned.player, pinned.settings, state);
  }

  /** Forget what came after this time. A run that was pinned later than that is pinned here. @param {number} t */
  rewind(t) {
    const { session, ghost } = this;
    session.rewind(t);
    ghost?.rewind(t);
    if (ghost && ghost.t > session.t + 0.5 / session.live.rate) this.pin(ghost);
  }

  /** One sample on. @param {Omit<Hand, "edited">} hand @returns {string} Why the run cannot go on, if it cannot. */
  advance(hand) {
    const refusal = this.session.advance({ ...hand, edited: this.#edited });
    if (refusal) return refusal;
    this.#edited = false;
    if (this.ghost?.advance(NO_HAND)) this.ghost = null;
    return "";
  }
}
