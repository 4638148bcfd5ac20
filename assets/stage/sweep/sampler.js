// Measures one variant of a scene at many values. Of each run it computes only what the measure reads.
/** @import {Player} from "../runtime/player.js" */
/** @import {Run, Values, Words} from "../types.js" */
/** @import {Point} from "./measures.js" */
import { Failure } from "../runtime/machine.js";
import { phrase } from "../runtime/phrases.js";
import { fillIn, firstRefusal } from "../runtime/placeholders.js";
import { gap, measured, readMeasure } from "./measures.js";

/**
 * The items of a traced list of which `keep` leaves something, each still under its conditions.
 * @param {any[]} nodes @param {(item: any) => any} keep @returns {any[]}
 */
function narrowed(nodes, keep) {
  return nodes.flatMap((node) => {
    const kept = node.if ? narrowed([node.item], keep).map((item) => ({ ...node, item }))[0] : keep(node);
    return kept ? [kept] : [];
  });
}

/** A traced run, without all that a measure does not read. @param {any} run @param {string} key */
function partFor({ t, stopped, closed_forms, readouts, panels, columns = {}, column_labels }, key) {
  const { statistic, name } = readMeasure(key);
  const quantity = statistic ? name : `readout.${name}`;
  const inPlot = (/** @type {any} */ plot) => {
    const curves = narrowed(plot.curves ?? [], (curve) => `${plot.name}.${curve.name}` === quantity && curve);
    return curves.length && { ...plot, curves };
  };
  const inSlot = (/** @type {any[]} */ slot) => {
    const plots = narrowed(slot, inPlot);
    return plots.length && plots;
  };
  return {
    t: statistic ? t : { constant: [0], shape: [1] },
    stopped,
    closed_forms: narrowed(closed_forms, (form) => form.measure === key && form),
    readouts: narrowed(readouts, (readout) => `readout.${readout.name}` === quantity && readout),
    panels: narrowed(panels, inSlot),
    column_labels,
    columns: Object.fromEntries(
      Object.entries(columns).filter(([heading]) => `state.${heading} (`.startsWith(`${quantity} (`)),
    ),
  };
}

/** @param {Player} player @param {string} key @param {Words} words @returns {(values: Values) => Point} */
export function sampler(player, key, words) {
  const { bundle, source } = player;
  const traced = /** @type {Record<keyof Run, unknown>} */ (bundle.run);
  const part = partFor(traced, key);
  return (values) => {
    player.machine.deadline = Infinity;
    player.prepare(values);
    try {
      const refusal = firstRefusal(bundle.refusals, source);
      return refusal ? gap(refusal) : measured(fillIn(part, source), key, words, () => fillIn(traced.notes, source));
    } catch (error) {
      if (error instanceof Failure) return gap(phrase(bundle.errors[error.message], error.details));
      throw error;
    }
  };
}
