// The runs that a request calls for at the scene's present values, and what has been found in them so far.
/** @import {Answer, Control, Range, Values} from "../types.js" */
/** @import {Task} from "./engines.js" */
/** @import {Point} from "./measures.js" */
/** @import {Request} from "./request.js" */
import { coarseToFine, rangeOf, valuesOf } from "./grid.js";
import { NUDGES } from "./laws.js";
import { fixedRange, isLog, viewOf } from "./request.js";

/**
 * @typedef {{control: Control, values: number[], range: Range, log: boolean}} Axis
 * @typedef {{curve: number, map: number, family: number}} Sizes
 */

/** @param {Answer} answer */
export function slidersOf({ controls }) {
  return controls.filter(({ kind }) => kind === "slider");
}

/** @param {Pick<Answer, "values">} answer @param {Control} slider */
export function valueOf({ values }, slider) {
  return Number(values[slider.name] ?? slider.default);
}

export class Study {
  /** In the order of the grid, row by row. Those still to come are missing. @type {(Point | undefined)[]} */
  points = [];
  done = 0;
  /** The slider, and the second one if there is one. A ranking has none. @type {Axis[]} */
  axes = [];
  /** In a ranking: each slider, and the index of its first nudged run, unless it cannot be nudged. @type {{control: Control, first?: number}[]} */
  nudged = [];
  /** What each run changes, in the order in which they are made. @type {Task["runs"]} */
  #runs = [];

  /** @param {Request & {measure: string}} request Its sliders are among the answer's. @param {Answer} answer @param {Sizes} sizes */
  constructor(request, answer, sizes) {
    this.view = viewOf(request);
    this.measure = request.measure;
    this.values = { ...answer.values };
    if (this.view === "ranking") this.#planNudges(answer);
    else this.#planGrid(request, answer, sizes);
    const tried = [...this.axes, ...this.nudged].map((each) => [each.control.name, "values" in each && each.values]);
    /** Two studies with the same key find the same. */
    this.key = JSON.stringify([this.view, this.measure, Object.entries(this.values).sort(), tried]);
  }

  /** @param {Request} request @param {Answer} answer @param {Sizes} sizes */
  #planGrid(request, answer, sizes) {
    /** @param {"slider" | "second"} name @param {number} count @returns {Axis} */
    const axis = (name, count) => {
      const control = /** @type {Control} */ (answer.controls.find((each) => each.name === request[name]));
      const range = rangeOf(control, valueOf(answer, control), fixedRange(request, name), isLog(request, name));
      const log = isLog(request, name) && range[0] > 0;
      delete this.values[control.name];
      return { control, range, log, values: valuesOf(control, range, count, log) };
    };
    if (this.view === "map") this.axes = [axis("slider", sizes.map), axis("second", sizes.map)];
    else this.axes = [axis("slider", sizes.curve)];
    if (this.view === "family") {
      const second = axis("second", sizes.family);
      this.axes.push({ ...second, values: [...new Set([valueOf(answer, second.control), ...second.values])] });
    }
    const [columns, rows = 1] = this.axes.map(({ values }) => values.length);
    this.#runs = coarseToFine(columns, rows, this.view !== "map").map((index) => [index, this.changesAt(index)]);
  }

  /** A slider that counts, or that stands at zero or at a limit, cannot change by one percent. @param {Answer} answer */
  #planNudges(answer) {
    this.#runs = [[0, {}]];
    for (const control of slidersOf(answer)) {
      const { name, whole, limits } = control;
      const values = NUDGES.map((share) => valueOf(answer, control) * (1 + share));
      const possible = !whole && values.every((value) => value && limits[0] <= value && value <= limits[1]);
      this.nudged.push({ control, first: possible ? this.#runs.length : undefined });
      if (possible) for (const value of values) this.#runs.push([this.#runs.length, { [name]: value }]);
    }
  }

  /** The sliders' values at a point of the grid. @param {number} index @returns {Values} */
  changesAt(index) {
    const columns = this.axes[0].values.length;
    const places = [index % columns, Math.floor(index / columns)];
    return Object.fromEntries(this.axes.map(({ control, values }, i) => [control.name, values[places[i]]]));
  }

  get total() {
    return this.#runs.length;
  }

  get complete() {
    return this.done === this.total;
  }

  /** What is still to be done. @returns {Task} */
  get task() {
    return { values: this.values, measure: this.measure, runs: this.#runs.filter(([index]) => !this.points[index]) };
  }

  /** @param {[number, Point][]} found */
  add(found) {
    for (const [index, point] of found) {
      if (!this.points[index]) this.done++;
      this.points[index] = point;
    }
  }

  /** The known points of one row. @param {number} row @returns {(Point & {x: number, index: number})[]} */
  curve(row = 0) {
    const { values } = this.axes[0];
    return values.flatMap((x, column) => {
      const index = row * values.length + column;
      const point = this.points[index];
      return point ? [{ ...point, x, index }] : [];
    });
  }
}
