// Menus. The browser's own lies unseen over ordinary text, which can then wrap and have subscripts.
import { changeDetector, el, icon, rich, SUBSCRIPT } from "../dom.js";

/**
 * The browser's list cannot draw a subscript, so K_p stands there as Kp, and τ_ext as τ ext.
 * @param {string} value @param {string} text
 */
export function menuOption(value, text, selected = false) {
  const label = text.replace(SUBSCRIPT, (_, braced, bare = braced) => (bare.length > 2 ? ` ${bare}` : bare));
  return el("option", { value, selected, label }, text);
}

/**
 * A title that is also the menu of what else can take its place.
 * @template {{name: string, label: string, unit?: string}} Item
 * @param {Item[]} items @param {Item} current @param {string} purpose @param {(name: string) => void} choose
 */
export function titleMenu(items, current, purpose, choose) {
  const title = el("span", {}, el("b", {}, rich(current.label)));
  if (current.unit) title.append(" ", el("span", { class: "unit" }, `(${current.unit})`));
  if (items.length < 2) return title;
  const options = items.map(({ name, label }) => menuOption(name, label, name === current.name));
  const select = el("select", { "aria-label": purpose, onchange: () => choose(select.value) }, ...options);
  return el("span", { class: "menu" }, title, icon("down"), select);
}

/** A box that shows a menu's choice. @param {HTMLSelectElement} select */
export function boxedMenu(select) {
  const chosen = el("span", { "aria-hidden": true });
  const isNew = changeDetector();
  const show = (value = select.value) => {
    if (select.value !== value) select.value = value;
    if (isNew(value)) chosen.replaceChildren(rich(select.selectedOptions[0]?.text ?? ""));
  };
  select.addEventListener("change", () => show());
  show();
  return { element: el("span", { class: "menu boxed" }, chosen, icon("down"), select), show };
}

/** Replace a menu, and keep the keyboard's focus on it. @param {HTMLElement} holder @param {...Node} content */
export function renewMenu(holder, ...content) {
  const focused = holder.contains(document.activeElement);
  holder.replaceChildren(...content);
  if (focused) holder.querySelector("select")?.focus();
}

/**
 * A menu's options under their groups' titles, in the groups' order. Those that are in no group come first.
 * @param {[string, string][]} options Each value and its label. @param {{title: string, members?: string[]}[]} groups
 */
export function groupedOptions(options, groups) {
  const made = new Map(options.map(([value, label]) => [value, menuOption(value, label)]));
  const grouped = groups.flatMap(({ title, members = [] }) => {
    const own = members.flatMap((value) => made.get(value) ?? []);
    return own.length ? el("optgroup", { label: title }, ...own) : [];
  });
  return [...[...made.values()].filter((option) => !option.parentNode), ...grouped];
}
