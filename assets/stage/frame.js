// What every page of the app needs from a script, with or without a stage. pages/server/frame.py calls it.
import { copyFormulasOnClick } from "./sharing/clipboard.js";

const DOWNLOADS = '[data-testid="stDownloadButton"] button';
const QUESTIONS = '[data-testid="stPopoverButton"]';

/** @type {{data: {call: number, lang: string}, setStateValue: (name: string, value: unknown) => void}} */
let component;
/** Those who wait for the server to echo a number. @type {{number: number, resume: (value: null) => void}[]} */
let waiting = [];
let calls = 0;

/** Called at the end of every rerun. @param {typeof component} latest */
export function update(latest) {
  component = latest;
  const { call, lang } = latest.data;
  document.documentElement.lang = lang;
  // Streamlit makes the whole page a stop for Tab. The keyboard can scroll it from any control inside.
  document.querySelector('[data-testid="stMain"]')?.setAttribute("tabindex", "-1");
  calls = Math.max(calls, call);
  for (const { number, resume } of waiting) if (number <= call) resume(null);
  waiting = waiting.filter(({ number }) => number > call);
}

/** Wait until the server has drawn the page for all that it has been told. */
export async function redrawn() {
  if (!component) await new Promise((resume) => waiting.push({ number: 0, resume })); // the first run has not ended
  const number = ++calls;
  component.setStateValue("call", number);
  await new Promise((resume) => waiting.push({ number, resume }));
}

/** Wait until the server has drawn the page for all that has been typed, on the stage and in the tabs. */
async function caughtUp() {
  if (document.querySelector(".stage")) await (await import("./mount.js")).caughtUp();
  await redrawn();
}

/** The last click on each download. Two during one wait give one file. @type {Map<string, MouseEvent>} */
const held = new Map();
let passing = false;

/**
 * A download button holds the file of the last rerun, and the rerun for what was just typed has yet to happen.
 * So its click is held back until then.
 * @param {MouseEvent} event
 */
async function holdDownload(event) {
  const clicked = /** @type {Element} */ (event.target).closest?.(DOWNLOADS);
  if (!(clicked instanceof HTMLElement) || passing) return;
  event.stopPropagation();
  const label = clicked.innerText;
  const alike = () =>
    [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(DOWNLOADS))].filter(
      (button) => button.innerText === label,
    );
  const index = alike().indexOf(clicked);
  held.set(label + index, event);
  clicked.focus(); // a box sends its text on losing the focus, which a tap on a button does not take
  await caughtUp();
  if (held.get(label + index) !== event) return;
  passing = true;
  // What was typed may have put a question in the button's place, as when the file would lack something.
  const questions = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(QUESTIONS));
  const question = [...questions].find((button) => button.innerText.startsWith(label));
  (clicked.isConnected ? clicked : (alike()[index] ?? question))?.click();
  passing = false;
}

/** Streamlit covers the page with a dialog when its server goes away. site.css shows a notice in its place. */
function closeConnectionDialogs() {
  const app = /** @type {HTMLElement} */ (document.querySelector('[data-testid="stApp"]'));
  const closer = new MutationObserver(() => {
    const close = document.querySelector('[data-testid="stDialog"] [aria-label="Close"]');
    if (close instanceof HTMLElement) close.click();
  });
  new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") closer.disconnect();
    else closer.observe(document.body, { childList: true, subtree: true });
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

copyFormulasOnClick();
closeConnectionDialogs();
document.addEventListener("click", holdDownload, { capture: true });
