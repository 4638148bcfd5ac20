// Keeps two things for the server in this tab's sessionStorage: one string, which is the way back to its uploads after a
// reload, and every keystroke in a box whose key starts with "kept-". Streamlit hears of those only on Enter.

const DESK = "dynamics-lab:desk";
const KEYSTROKES = "dynamics-lab:keystrokes";

/**
 * @typedef {object} Component
 * @property {{question?: string, store?: string}} data
 * @property {(name: string, value: unknown) => void} setStateValue
 */

/** What the tab holds under a key, after any new value has been put there. @param {string} key @param {string} [value] */
function held(key, value) {
  if (window.self !== window.top) return null; // an embed must not show the full page's uploads
  try {
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key);
  } catch {
    return null; // storage can be switched off
  }
}

function keystrokes() {
  return Object.fromEntries(new URLSearchParams(held(KEYSTROKES) ?? ""));
}

/** @param {Event} event */
function noteKeystroke(event) {
  const box = /** @type {HTMLInputElement} */ (event.target);
  const key = box.closest("[class*=st-key-kept-]")?.className.match(/st-key-kept-(\S+)/)?.[1];
  if (key) held(KEYSTROKES, String(new URLSearchParams({ ...keystrokes(), [key]: box.value })));
}

/** @param {Component} component */
export default function keep({ data: { question, store }, setStateValue }) {
  const stored = held(DESK, store);
  if (question) setStateValue("answer", { question, stored, keystrokes: keystrokes() });
  document.addEventListener("input", noteKeystroke, { capture: true });
}
