// A live run, one sample at a time. pages/kit/live.py describes the steps, and all arithmetic is in their program.
/** @import {Player} from "./player.js" */
/** @import {Settings} from "./settings.js" */
/** @import {Blank, Hand, LiveProgram, Place, Run, Values} from "../types.js" */
import { fillIn, firstRefusal, widthOf } from "./placeholders.js";
import { History } from "./history.js";
import { Failure } from "./machine.js";
import { phrase } from "./phrases.js";
import { momentAt, nearest } from "./samples.js";

/** @type {Hand} */
export const NO_HAND = { held: "", pointer: [0, 0, 0], pressed: "", sticks: [0, 0, 0, 0], edited: false };

/** @param {Blank} blank */
const trackOf = ({ array, shape }) => `${array}:${shape}`;

/** Every array of a header that differs from sample to sample. @param {any} node @param {(place: Place) => boolean} varies @returns {Blank[]} */
function seriesIn(node, varies) {
  if (node === null || typeof node !== "object" || node.constant) return [];
  if (node.array) return varies(node.array) ? [node] : [];
  return Object.values(node).flatMap((child) => seriesIn(child, varies));
}

export class Session {
  /** @type {Map<string, Blank>} */
  #series;
  /** @type {Record<string, number>} */
  #numbers = {};
  #hand = NO_HAND;
  /** @type {Run | null} */
  #run = null;

  /** @param {Player} player @param {Settings} settings @param {Float64Array} [state] Where to go on from. */
  constructor(player, settings, state) {
    this.player = player;
    this.settings = settings;
    this.#numbers = settings.numbers;
    this.live = /** @type {LiveProgram} */ (player.bundle.live);
    const { program, run } = player.bundle;
    this.#series = new Map(
      seriesIn(run, ([table]) => program.tables[table].series).map((blank) => [trackOf(blank), blank]),
    );
    this.history = new History(this.live.rate);
    this.state = state ?? new Float64Array(this.live.size);
    this.#keep(state ? this.live.adjusted : this.live.start);
  }

  /** The time of the newest sample. */
  get t() {
    return this.state[0];
  }

  /** Give the machine the values, the hand and the state. */
  #give(hand = this.#hand) {
    const { machine, bundle } = this.player;
    const { handles, actions, inputs } = this.live;
    const moves = [handles.indexOf(hand.held), actions.indexOf(hand.pressed), Number(hand.edited)];
    const controls = bundle.program.given.slice(0, inputs).map((name) => this.#numbers[name]);
    machine.deadline = Infinity;
    machine.start([...controls, ...moves, ...hand.pointer, ...hand.sticks, ...this.state]);
    return machine;
  }

  /** Take a new state from the program, and record its picture. @param {Place} place */
  #keep(place, hand = this.#hand) {
    const state = this.#give(hand).row(place, this.live.size).slice();
    if (!state.every(Number.isFinite)) throw new Failure("diverged");
    this.state = state;
    this.#hand = hand;
    this.#run = null;
    const machine = this.#give();
    const series = this.#series;
    this.history.append(
      (function* () {
        yield ["state", state];
        for (const [track, blank] of series) yield [track, machine.row(blank.array, widthOf(blank))];
      })(),
    );
  }

  /** One sample on. @param {Hand} hand @returns {string} Why the run cannot go on, if it cannot. */
  advance(hand) {
    try {
      this.#give(hand);
      const refusal = firstRefusal(this.live.stops, this.player.source);
      if (!refusal) this.#keep(this.live.next, hand);
      return refusal;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return phrase(this.player.bundle.errors[error.message], { t: this.t });
    }
  }

  /** Other values from now on. The newest sample is drawn again with them. @param {Settings} settings */
  change(settings) {
    this.settings = settings;
    this.#numbers = settings.numbers;
    this.history.truncate(this.history.length - 1);
    this.#keep(this.live.adjusted);
  }

  /** Forget what came after this time. @param {number} t */
  rewind(t) {
    const { index } = nearest(momentAt(this.run.t, t));
    this.history.truncate(index + 1);
    this.state = this.history.read("state").slice(-this.live.size);
    this.#run = null;
  }

  /** The values that a handle or a button sets, if it sets any. @param {string} name @param {Hand} hand @returns {Values | null} */
  posed(name, hand) {
    const { bundle, source } = this.player;
    if (!Object.hasOwn(bundle.poses, name)) return null;
    this.#give(hand);
    return this.settings.posed(fillIn(bundle.poses[name], source));
  }

  /** Whether a challenge's condition holds now. @param {string} id */
  meets(id) {
    this.#give();
    return Boolean(fillIn(this.live.goals[id], this.player.source));
  }

  /** @returns {Run} */
  get run() {
    if (this.#run) return this.#run;
    const { history, player } = this;
    const array = (/** @type {Blank} */ blank) => {
      if (!player.bundle.program.tables[blank.array[0]].series) return player.source.array(blank);
      return { data: history.read(trackOf(blank)), shape: [history.length, ...blank.shape.slice(1)] };
    };
    this.#give();
    return (this.#run = /** @type {Run} */ (fillIn(player.bundle.run, { ...player.source, array })));
  }
}
