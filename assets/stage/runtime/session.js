// A live run, one sample at a time. pages/kit/simulation.py describes the steps, and all arithmetic is in their program.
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
  /** The settings that the history has seen, each with the time from which it held. @type {[number, Settings][]} */
  #changes = [];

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
    this.#changes = [[this.t, settings]];
  }

  /** The same values from the start. */
  restarted() {
    return new Session(this.player, this.settings);
  }

  /** The time of the newest sample. */
  get t() {
    return this.state[0];
  }

  /** All that the program is given: the values, the hand and the state. */
  #inputs(hand = this.#hand) {
    const { handles, actions, inputs } = this.live;
    const moves = [handles.indexOf(hand.held), actions.indexOf(hand.pressed), Number(hand.edited)];
    const controls = this.player.bundle.program.given.slice(0, inputs).map((name) => this.#numbers[name]);
    return [...controls, ...moves, ...hand.pointer, ...hand.sticks, ...this.state];
  }

  #give(inputs = this.#inputs()) {
    const { machine } = this.player;
    machine.deadline = Infinity;
    machine.start(inputs);
    return machine;
  }

  /** Take a new state from the program, and record its picture. @param {Place} place */
  #keep(place, hand = this.#hand) {
    const state = this.#give(this.#inputs(hand)).row(place, this.live.size).slice();
    if (!state.every(Number.isFinite)) throw new Failure("diverged");
    this.state = state;
    this.#hand = hand;
    this.#run = null;
    const inputs = this.#inputs();
    const machine = this.#give(inputs);
    const series = this.#series;
    this.history.append(
      (function* () {
        yield ["time", state.subarray(0, 1)];
        yield ["inputs", Float64Array.from(inputs)];
        for (const [track, blank] of series) yield [track, machine.row(blank.array, widthOf(blank))];
      })(),
    );
  }

  /** Of the sample nearest to this time. @param {number} t */
  #indexAt(t) {
    return nearest(momentAt({ data: this.history.read("time"), shape: [this.history.length] }, t)).index;
  }

  /** The settings that were in force at this time. @param {number} t */
  settingsAt(t) {
    const then = this.history.row("time", this.#indexAt(t))[0];
    return (this.#changes.filter(([from]) => from <= then).at(-1) ?? this.#changes[0])[1];
  }

  /** One sample on. @param {Hand} hand @returns {string} Why the run cannot go on, if it cannot. */
  advance(hand) {
    try {
      this.#give(this.#inputs(hand));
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
    const [oldest] = this.history.read("time");
    const needed = this.#changes.filter(([from], i, all) => from < this.t && !(all[i + 1]?.[0] <= oldest));
    this.#changes = [...needed, [this.t, settings]];
  }

  /** Go back to the state and the settings of this time, and forget what came after. @param {number} t */
  rewind(t) {
    const index = this.#indexAt(t);
    this.settings = this.settingsAt(t);
    this.#numbers = this.settings.numbers;
    this.state = this.history.row("inputs", index).slice(-this.live.size);
    this.history.truncate(index + 1);
    this.#changes = this.#changes.filter(([from]) => from <= this.t);
    this.#hand = NO_HAND;
    this.#run = null;
  }

  /** The values that a handle or a button sets, if it sets any. @param {string} name @param {Hand} hand @returns {Values | null} */
  posed(name, hand) {
    const { bundle, source } = this.player;
    if (!Object.hasOwn(bundle.poses, name)) return null;
    this.#give(this.#inputs(hand));
    return this.settings.posed(fillIn(bundle.poses[name], source));
  }

  /** Whether each of a challenge's conditions holds now. Null if this scene has no such challenge. @param {string} id */
  conditions(id) {
    if (!Object.hasOwn(this.live.conditions, id)) return null;
    this.#give();
    const found = Object.entries(fillIn(this.live.conditions[id], this.player.source));
    return Object.fromEntries(found.map(([name, holds]) => [name, Boolean(holds)]));
  }

  /** The whole history, with the notes, sizes and single numbers of the newest sample. @returns {Run} */
  get run() {
    return (this.#run ??= this.#filled(this.#inputs()));
  }

  /** The same, with those of an earlier time. @param {number} t */
  runAt(t) {
    return this.#filled([...this.history.row("inputs", this.#indexAt(t))]);
  }

  /** @param {number[]} inputs @returns {Run} */
  #filled(inputs) {
    const { history, player } = this;
    const array = (/** @type {Blank} */ blank) => {
      if (!player.bundle.program.tables[blank.array[0]].series) return player.source.array(blank);
      return { data: history.read(trackOf(blank)), shape: [history.length, ...blank.shape.slice(1)] };
    };
    this.#give(inputs);
    return fillIn(player.bundle.run, { ...player.source, array });
  }
}
