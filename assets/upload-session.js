// Keeps one string for the server in this tab's sessionStorage: the way back to its uploads after a reload.

const KEY = "dynamics-lab:desk";

/**
 * @typedef {object} Component
 * @property {{question?: string, store?: string}} data
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** @param {Component} component */
export default function keep({ data: { question, store }, setStateValue }) {
  let stored = null;
  try {
    const storage = window.self === window.top ? sessionStorage : null; // an embed must not show the full page's uploads
    if (store !== undefined) storage?.setItem(KEY, store);
    stored = storage?.getItem(KEY) ?? null;
  } catch {
    // Storage can be switched off. Uploads then last until the next reload.
  }
  if (question) setStateValue("answer", { question, stored });
}
