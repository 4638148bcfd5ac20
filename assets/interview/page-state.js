// Keeps what is on the interview page through a reload: the choices in the address, and the work in hand and every
// keystroke in this tab's sessionStorage. It also saves the sheets that the server sends.

/**
 * @typedef {{ name: string, html: string }} Sheet
 * @typedef {object} Data
 * @property {string} visit
 * @property {string | null} work null until the server has heard what was kept
 * @property {Record<string, string>} address
 * @property {Record<string, Sheet>} downloads
 * @typedef {{ data: Data, setStateValue: (name: string, value: object) => void }} Component
 */

const WORK = "dynamics-lab.work";
const DRAFTS = "dynamics-lab.drafts";
const RECEIPT = 3000; // milliseconds of quiet, after which the server is told which files were saved
const PAUSE = 600; // milliseconds without a keystroke, after which the server is told

/** @type {Record<string, string>} */
const drafts = recall(DRAFTS) ?? {};
/** @type {Set<string>} */
const saved = new Set();
let work = recall(WORK) ?? "";
let untold = false;
let timer = 0;
let listening = new AbortController();

/** @param {string} key */
function recall(key) {
  try {
    return JSON.parse(window.sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function store(key, value) {
  try {
    window.sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is forbidden or full. The page says so, and works until it is reloaded.
  }
}

/** @param {Data["address"]} address */
function showAddress(address) {
  const search = `?${new URLSearchParams(address)}`.replaceAll("%2C", ",");
  const stillHere = window.location.pathname.includes("/interview");
  if (stillHere && search !== window.location.search) window.history.replaceState(window.history.state, "", search);
}

/** @param {Sheet} sheet */
function save({ name, html }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
  link.download = name;
  link.click();
  window.setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * A double click is one click, though its second half may land on the next task's button.
 * @param {MouseEvent} event
 */
function ignoreRepeat(event) {
  const button = /** @type {Element} */ (event.target).closest(".st-key-practice :is(.stButton, .stFormSubmitButton)");
  if (button && event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @param {Component} component */
export default function keep({ data, setStateValue }) {
  const report = () => {
    window.clearTimeout(timer);
    untold = false;
    const address = window.location.search.slice(1);
    setStateValue("report", { visit: data.visit, address, work, drafts: { ...drafts }, saved: [...saved] });
  };

  /** @param {Event} event */
  const noteDraft = (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    const name = field.closest("[class*=st-key-typed-]")?.className.match(/st-key-(typed-\S+)/)?.[1];
    if (!name) return;
    drafts[name] = field.value;
    store(DRAFTS, drafts);
    untold = true;
    window.clearTimeout(timer);
    timer = window.setTimeout(report, PAUSE);
  };

  listening.abort();
  listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  window.addEventListener("input", noteDraft, options);
  window.addEventListener("focusout", () => untold && report(), options);
  window.addEventListener("click", ignoreRepeat, options);

  if (data.work !== null) {
    work = data.work;
    store(WORK, work);
    showAddress(data.address);
  }
  const fresh = Object.entries(data.downloads).filter(([id]) => !saved.has(id));
  for (const [id, sheet] of fresh) {
    saved.add(id);
    save(sheet);
  }
  if (data.work === null || untold) report();
  // Every report reruns the page, which would cut short a second click that is still being handled.
  else if (Object.keys(data.downloads).length) timer = window.setTimeout(report, RECEIPT);

  return () => {
    listening.abort();
    window.clearTimeout(timer);
  };
}
