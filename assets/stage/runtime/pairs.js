// A plot of any quantity against any other. A link or a step names it in `show`, as "<y>-vs-<x>".
/** @import {Plot, Run, Words} from "../types.js" */
/** @import {Quantity} from "./quantities.js" */
import { everyQuantityOf, quantitiesOf } from "./quantities.js";

export const PAIR = "pair"; // the plot's name
const AGAINST = "-vs-";

/** @param {string} name From `show`. */
export const isPair = (name) => name.includes(AGAINST);

/** @param {string} y @param {string} x The keys of two quantities. */
export const pairName = (y, x) => y + AGAINST + x;

/** Whether a pair among these names reads a plot, or "state". @param {string[]} show @param {string} source */
export function pairReads(show, source) {
  const keys = show.filter(isPair).flatMap((name) => name.split(AGAINST));
  return keys.some((key) => key.startsWith(`${source}.`));
}

/** @param {Run} run @returns {Quantity} */
function timeOf({ t }) {
  return { key: "t", label: "t", group: "", unit: "s", values: t, wrap: 0, log: false };
}

/** What the menus offer. @param {Run} run */
export function choicesIn(run) {
  return [...quantitiesOf(run), timeOf(run)];
}

/** The two quantities of this name, if the run has both. @param {Run} run @param {string} name @returns {Quantity[] | null} */
export function pairIn(run, name) {
  const all = [...everyQuantityOf(run), timeOf(run)];
  const [y, x] = name.split(AGAINST).map((key) => all.find((quantity) => quantity.key === key));
  return y && x ? [y, x] : null;
}

/** A phase portrait, as far as units can tell: the first speed against the first angle or position. @param {Run} run */
export function firstPair(run) {
  const all = choicesIn(run).filter(({ log }) => !log);
  const speeds = all.filter(({ unit, key }) => /^(rad|m|°)\/s$/.test(unit) || key === "state.qd1");
  const y = speeds.find(({ key }) => key.startsWith("state.")) ?? speeds.at(0) ?? all[0];
  const places = y.unit === "m/s" ? ["m"] : ["°", "rad"];
  const x = all.find(({ key }) => key === "state.q1") ?? all.find(({ unit }) => places.includes(unit));
  return [y, x ?? all.find((other) => other !== y) ?? y];
}

/** @param {Quantity} quantity */
export function withUnit({ label, unit }) {
  return unit ? `${label} (${unit})` : label;
}

/** @param {Quantity[]} pair Up, then across. @param {Words} words @returns {Plot} */
export function pairPlot([y, x], words) {
  const full = (/** @type {Quantity} */ one) => (one.group ? `${one.group}: ${withUnit(one)}` : withUnit(one));
  const look = { colour: y.colour ?? "ink", dash: "solid", markers: false, cursor: true, folds: false };
  const curve = { ...look, name: y.key, label: y.label, x: x.values, y: y.values, wrap: x.wrap || y.wrap };
  const axes = { x_label: full(x), y_label: full(y), log_x: x.log, log_y: y.log };
  const headings = [x, y].map(({ key, unit }) => `${key} (${unit || "1"})`);
  return { kind: "plot", name: PAIR, label: words.pair, unit: "", curves: [curve], holds: false, headings, ...axes };
}

/**
 * The slot that offers the pair: the first that has a menu anyway, so that the screen gains no control.
 * @param {unknown[][]} panels @param {(index: number) => boolean} [isFree]
 */
export function slotForPair(panels, isFree = () => true) {
  const free = [...panels.keys()].filter(isFree);
  return free.find((i) => panels[i].length > 1) ?? free.at(0) ?? 0;
}
