// Copying text, and any typeset formula as LaTeX.
import { el } from "../dom.js";

/** @param {string} text @param {Element} near In the same dialog as what was clicked, if there is one. */
export async function copy(text, near) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // That API needs HTTPS or localhost, which a classroom lacks, and in another site's frame it needs that site's leave.
  }
  const field = el("textarea", { value: text, readOnly: true, style: "position: fixed; top: 0; opacity: 0" });
  (near.closest("dialog") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  return copied;
}

/** The formula that was clicked goes to the clipboard. The styles say so, from `data-copied`. @param {MouseEvent} event */
async function copyFormula({ target }) {
  const formula = /** @type {Element} */ (target).closest?.(".katex, [data-latex]");
  if (!(formula instanceof HTMLElement) || formula.closest("a, button, label, summary")) return;
  const latex = formula.dataset.latex ?? formula.querySelector("annotation")?.textContent;
  if (!latex || !(await copy(latex.trim(), formula))) return;
  formula.dataset.copied = "";
  setTimeout(() => delete formula.dataset.copied, 1500);
}

export function copyFormulasOnClick() {
  document.addEventListener("click", copyFormula);
}
