// What matters most: a bar for each slider. A click on one sweeps it.
/** @import {Words} from "../types.js" */
/** @import {Study} from "./study.js" */
import { el, rich } from "../dom.js";
import { phrase } from "../runtime/phrases.js";
import { ranking } from "./findings.js";

/** @param {number} value */
export function percent(value) {
  return `${value >= 0.005 ? "+" : ""}${phrase("{{value:.2f}}", { value })}%`;
}

/** @param {Study} study @param {Words} words @param {(slider: string) => void} sweep */
export function barsOf(study, words, sweep) {
  const rows = ranking(study, words);
  const longest = Math.max(...rows.map(({ value }) => Math.abs(value) || 0), 0.1);
  return rows.map(({ control, value, why }) => {
    const bar = el("i", { class: value < 0 ? "falls" : "rises", style: `width: ${(50 * Math.abs(value)) / longest}%` });
    const said = why
      ? [el("span", { class: "hint" }, rich(why))]
      : [el("span", { class: "track" }, bar), el("b", {}, percent(value))];
    const properties = { type: "button", "data-slider": control.name, "data-value": why ? "" : value };
    return el("button", { ...properties, onclick: () => sweep(control.name) }, rich(control.label), ...said);
  });
}
