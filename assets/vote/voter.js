// A student's side of the class vote. A choice is sent again and again until the server has it.
import { button, changeDetector, el, rich } from "../stage/dom.js";

/** @typedef {{name: string, question: string, choices: string[], open: boolean, mine: number | null, tally?: number[]}} Poll */

const LOOK_EVERY = 2000; // ms
const PATIENCE = 8000;
const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const wording = JSON.parse(part("#words").textContent ?? "");
const isNews = changeDetector();

/** @type {Poll | null} */
let poll = null;
/** @type {{name: string, choice: number} | null} */
let unsent = null;
let lost = false;
let busy = false;

function render() {
  const lang = (document.documentElement.lang = navigator.language.startsWith("zh") ? "zh" : "en");
  const words = wording[lang];
  const chosen = unsent?.choice ?? poll?.mine;
  const state = !poll ? "waiting" : !poll.open ? "closed" : unsent ? "sending" : chosen === null ? "choose" : "counted";
  part("[role=status]").textContent = words[lost ? "lost" : state];
  if (!isNews([poll?.name, poll?.open, poll?.tally, chosen])) return;
  part("h1").replaceChildren(rich(poll?.question ?? words.title));
  const buttons = poll?.choices.map((text, i) =>
    button(text, () => choose(i), {
      "aria-pressed": i === chosen,
      disabled: !poll?.open,
    }),
  );
  poll?.tally?.forEach((votes, i) => buttons?.[i].append(el("b", {}, String(votes))));
  part("main").replaceChildren(...(buttons ?? []));
}

/** @param {number} choice */
function choose(choice) {
  unsent = poll && { name: poll.name, choice };
  render();
  exchange();
}

/** One request at a time, so that the last choice is also the last to arrive. */
async function exchange() {
  if (busy) return;
  busy = true;
  const sent = unsent;
  const request = {
    signal: AbortSignal.timeout(PATIENCE),
    ...(sent && { method: "POST", body: JSON.stringify(sent) }),
  };
  try {
    poll = await (await fetch(sent ? "vote/cast" : "vote/state", request)).json();
    if (unsent === sent) unsent = null;
    lost = false;
  } catch {
    lost = true;
  }
  busy = false;
  render();
  if (unsent && !lost) exchange();
}

exchange();
setInterval(() => document.hidden || exchange(), LOOK_EVERY);
