// Checking the values of a link or a preset against the controls, as `Scene.settings` does on the server.
/** @import {Declared, Values} from "../types.js" */
import { phrase } from "./phrases.js";

const DECIMAL = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;
const LONGEST_QUOTE = 40;

/** @param {Values} values As a link or a preset has them. */
export function isLive({ live }) {
  return /^(1|true)$/i.test(String(live));
}

/** @param {Declared} control @param {unknown} raw @returns {Values[string] | undefined} Undefined if it cannot be used. */
function parse({ kind, limits, whole, options }, raw) {
  const word = String(raw);
  if (kind === "grid") return word;
  if (kind === "choice") return options.find(([option]) => option === raw)?.[0];
  if (kind === "toggle") return /^(0|1|false|true)$/i.test(word) ? /^(1|true)$/i.test(word) : undefined;
  const value = DECIMAL.test(word) ? Number(word) : NaN;
  if (!(limits[0] <= value && value <= limits[1])) return undefined;
  return whole ? Math.round(value) : value;
}

export class Settings {
  /** Every control's value. @type {Values} */
  values = {};
  /** @type {Declared[]} */
  controls = [];
  /** The controls whose values were refused, and left at their defaults. @type {Declared[]} */
  refused = [];

  /** @param {Values} raw */
  constructor(raw) {
    this.raw = raw;
  }

  /** @param {Declared[]} controls */
  read(controls) {
    for (const control of controls) {
      const value = Object.hasOwn(this.raw, control.name) ? parse(control, this.raw[control.name]) : control.default;
      if (value === undefined) this.refused.push(control);
      this.values[control.name] = value ?? control.default;
      this.controls.push(control);
    }
    return this;
  }

  /** @param {Declared} control */
  shows({ when }) {
    return Object.entries(when).every(([name, allowed]) => allowed.includes(this.values[name]));
  }

  /** The values that differ from the defaults: what a link holds. @returns {Values} */
  get changes() {
    const changed = this.controls.filter((control) => this.values[control.name] !== control.default);
    return Object.fromEntries(changed.map(({ name }) => [name, this.values[name]]));
  }

  /** Each value as a program takes it: a choice is the index of its option. @returns {Record<string, number>} */
  get numbers() {
    const numberOf = (/** @type {Declared} */ { name, options }) =>
      options ? options.findIndex(([option]) => option === this.values[name]) : Number(this.values[name]);
    return Object.fromEntries(this.controls.map((control) => [control.name, numberOf(control)]));
  }

  /** The values after a handle was dragged, each on a step of its slider. @param {Record<string, number>} posed */
  posed(posed) {
    const { changes } = this;
    for (const { name, step, low, high } of this.controls) {
      if (!Number.isFinite(posed[name])) continue;
      const stepped = Number((Math.round(posed[name] / step) * step).toFixed(10));
      changes[name] = Math.min(Math.max(stepped, low), high);
    }
    return changes;
  }

  /** @param {Declared} control @param {Record<string, string>} errors */
  complaint({ kind, name, label, range, options }, errors) {
    const value = String(this.raw[name]).slice(0, LONGEST_QUOTE);
    if (kind === "slider") return phrase(errors.out_of_range, { name: label, value, range });
    const offered = options?.map(([option]) => option).join(", ") ?? "0, 1";
    return phrase(errors.not_an_option, { name: label, value, options: offered });
  }

  /** @param {string[]} retired @param {Record<string, string>} errors */
  unknownKeys(retired, errors) {
    const unknown = Object.keys(this.raw).filter((key) => !Object.hasOwn(this.values, key) && !retired.includes(key));
    return unknown.map((key) => phrase(errors.unknown_key, { name: key.slice(0, LONGEST_QUOTE) }));
  }
}
