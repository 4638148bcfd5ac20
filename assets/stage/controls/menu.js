// A title that is also the menu of what else can take its place.
import { el, icon, rich } from "../dom.js";

/**
 * The browser's own menu lies unseen over the title, which can then have subscripts and no more width than it needs.
 * @template {{name: string, label: string, unit?: string}} Item
 * @param {Item[]} items @param {Item} current @param {string} purpose @param {(name: string) => void} choose
 */
export function titleMenu(items, current, purpose, choose) {
  const title = el("span", {}, el("b", {}, rich(current.label)));
  if (current.unit) title.append(" ", el("span", { class: "unit" }, `(${current.unit})`));
  if (items.length < 2) return title;
  const options = items.map(({ name, label }) => el("option", { value: name, selected: name === current.name }, label));
  const select = el("select", { "aria-label": purpose, onchange: () => choose(select.value) }, ...options);
  return el("span", { class: "menu" }, title, icon("down"), select);
}

/** Replace a menu, and keep the keyboard's focus on it. @param {HTMLElement} holder @param {...Node} content */
export function renewMenu(holder, ...content) {
  const focused = holder.contains(document.activeElement);
  holder.replaceChildren(...content);
  if (focused) holder.querySelector("select")?.focus();
}
