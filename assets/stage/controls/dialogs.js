// Dialogs, and the one with the key to the page's symbols.
/** @import {Setup} from "../types.js" */
import { el, iconButton, rich } from "../dom.js";

/** @param {HTMLElement} root @param {Setup} setup @param {string} title @param {...Node} content */
export function openDialog(root, setup, title, ...content) {
  const close = iconButton("close", setup.words.close, () => dialog.close());
  const inside = el("div", {}, el("div", { class: "dialog-head" }, el("h2", {}, title), close), ...content);
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, inside);
  // A selection that is dragged past the edge also ends in a click on the backdrop, so both ends must be there.
  let outside = false;
  dialog.onpointerdown = ({ target }) => (outside = target === dialog);
  dialog.onpointerup = ({ target }) => (outside &&= target === dialog);
  dialog.addEventListener("click", ({ target }) => outside && target === dialog && dialog.close());
  root.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {HTMLElement} root @param {Setup} setup */
export function showKey(root, setup) {
  const { page, words } = setup;
  const symbols = page.symbols.flatMap(({ symbol, meaning }) => [
    el("dt", {}, rich(symbol)),
    el("dd", {}, rich(meaning)),
  ]);
  const assumptions = el("ul", {}, ...page.assumptions.map((line) => el("li", {}, rich(line))));
  const help = el("p", { class: "hint" }, words.keyboard);
  openDialog(root, setup, words.symbols, el("dl", {}, ...symbols), el("h2", {}, words.assumptions), assumptions, help);
}
