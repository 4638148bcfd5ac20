// The mock round's countdown. It ticks in the browser, and the server decides whether time is really up.

/**
 * @typedef {object} Component
 * @property {{ seconds: number }} data
 * @property {ParentNode} parentElement
 * @property {(name: string, value: boolean) => void} setTriggerValue
 */

const HURRY = 60; // seconds
let timer = 0;

/** @param {Component} component */
export default function countDown({ data, parentElement, setTriggerValue }) {
  const face = /** @type {HTMLElement} */ (parentElement.querySelector("[role=timer]"));
  const deadline = Date.now() + 1000 * data.seconds;
  const stop = () => window.clearInterval(timer);
  const tick = () => {
    const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
    face.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    face.style.color = left <= HURRY ? "var(--st-red-text-color)" : "";
    if (left === 0) {
      stop();
      // Leaving a field hands in what is being typed there.
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      setTriggerValue("expired", true);
    }
  };
  stop();
  timer = window.setInterval(tick, 250);
  tick();
  return stop;
}
