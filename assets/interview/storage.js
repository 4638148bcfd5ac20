// Keeps one string in localStorage for the server. It never reads the format, and never replaces a string that the
// server has not seen, so another tab's progress, or data that is damaged or newer, cannot be lost.

/**
 * @typedef {{ text: string | null, blocked: boolean }} Stored
 * @typedef {object} Component
 * @property {{ key: string, seen: Stored | null, write: string | null }} data
 * @property {(name: string, value: Stored) => void} setStateValue
 */

/** @type {(() => void) | undefined} */
let stopListening;
/** @type {Promise<boolean> | undefined} */
let persisting;

/**
 * @param {Component["data"]} data
 * @returns {Stored}
 */
function exchange({ key, seen, write }) {
  try {
    if (seen && write !== null && localStorage.getItem(key) === seen.text) {
      localStorage.setItem(key, write);
      // Ask the browser not to evict it. Some ask the visitor in turn, so only once. Plain HTTP has no `storage`.
      persisting ??= navigator.storage?.persist().catch(() => false);
    }
    return { text: localStorage.getItem(key), blocked: false };
  } catch {
    return { text: seen?.text ?? null, blocked: true }; // storage is forbidden, or full
  }
}

/** @param {Component} component */
export default function keep({ data, setStateValue }) {
  const report = () => {
    const stored = exchange(data);
    if (stored.text !== data.seen?.text || stored.blocked !== data.seen?.blocked) setStateValue("stored", stored);
  };
  stopListening?.();
  window.addEventListener("storage", report);
  stopListening = () => window.removeEventListener("storage", report);
  report();
  return stopListening;
}
