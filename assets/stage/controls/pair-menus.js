// The two menus that choose what a plot has on its axes.
/** @import {Quantity} from "../runtime/quantities.js" */
/** @import {Words} from "../types.js" */
import { changeDetector, el, icon, rich } from "../dom.js";
import { menuOption } from "./menu.js";
import { pairName, withUnit } from "../runtime/pairs.js";

export class PairMenus {
  #changed = changeDetector();
  element = el("div", { class: "pair-menus", hidden: true });

  /** @param {Words} words @param {(name: string) => void} choose */
  constructor(words, choose) {
    this.words = words;
    this.axes = [words.axis_y, words.axis_x].map((purpose, i) => {
      const onchange = () => choose(pairName(this.axes[0].select.value, this.axes[1].select.value));
      const [title, select] = [el("span"), el("select", { "aria-label": purpose, onchange })];
      const letter = el("i", { class: "hint" }, "yx"[i]);
      this.element.append(el("span", { class: "menu" }, letter, title, icon("down"), select));
      return { title, select };
    });
  }

  /** @param {Quantity[]} choices @param {Quantity[]} pair Up, then across. */
  show(choices, pair) {
    const all = [...choices, ...pair.filter(({ key }) => !choices.some((choice) => choice.key === key))];
    if (!this.#changed([...all, ...pair].map(({ key, label, unit }) => [key, label, unit]))) return;
    const groups = [...new Set(["", ...all.map(({ group }) => group)])];
    this.axes.forEach(({ title, select }, i) => {
      const options = (/** @type {string} */ group) =>
        all.filter((one) => one.group === group).map((one) => menuOption(one.key, withUnit(one)));
      select.replaceChildren(
        ...groups.flatMap((label) => (label ? el("optgroup", { label }, ...options(label)) : options(""))),
      );
      select.value = pair[i].key;
      title.replaceChildren(rich(withUnit(pair[i])));
    });
  }
}
