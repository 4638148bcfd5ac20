// Telling Streamlit the stage's values reruns the page, so a report waits until a tab needs it.
import { redrawn } from "./frame.js";

/** @typedef {{place: string, refused: boolean}} Report With the values and the playhead, which only Streamlit reads. */

const TABS = '.stTabs [role="tabpanel"]';
const FOLLOWING = ".st-key-follows-stage"; // the contents of an open tab that depends on the values

/** While the tabs are behind the stage, site.css hides their contents. @param {boolean} behind */
function markTabs(behind) {
  document.documentElement.toggleAttribute("data-tabs-behind", behind);
}

function tabsNeedValues() {
  if (!document.querySelector(TABS) || document.activeElement?.closest(".stTabs")) return true;
  const box = document.querySelector(FOLLOWING)?.getBoundingClientRect();
  return box !== undefined && box.top < innerHeight - 1;
}

export class Reports {
  /** @type {Report | null} */
  #untold = null;
  /** @type {Report} */
  #last = { place: "", refused: false };
  #sent = 0;
  #closing = new AbortController();
  #resizes = new ResizeObserver(() => this.#sendIfNeeded());

  /** @param {HTMLElement} host The stage's. @param {(report: Report) => void} tell */
  constructor(host, tell) {
    this.tell = tell;
    const listening = { capture: true, passive: true, signal: this.#closing.signal };
    for (const name of ["scroll", "resize"]) addEventListener(name, () => this.#sendIfNeeded(), listening);
    this.#resizes.observe(host);
    // Whatever is used outside the stage may rerun the page, and that rerun must have the values.
    for (const name of ["pointerdown", "focusin", "click", "drop"]) {
      addEventListener(name, ({ target }) => host.contains(/** @type {Node} */ (target)) || this.send(), listening);
    }
  }

  /** @param {Report} report */
  add(report) {
    // The open tab's name, and the warning about refused values, are on the first screen.
    const shows = report.place !== this.#last.place || Boolean(report.refused) !== Boolean(this.#last.refused);
    this.#untold = this.#last = report;
    if (shows || tabsNeedValues()) this.send();
    else markTabs(true);
  }

  #sendIfNeeded() {
    if (this.#untold && tabsNeedValues()) this.send();
  }

  /** Tell Streamlit now, if there is news. */
  async send() {
    if (!this.#untold) return;
    this.tell(this.#untold);
    this.#untold = null;
    if (!document.documentElement.hasAttribute("data-tabs-behind")) return;
    const number = ++this.#sent;
    await redrawn();
    if (number === this.#sent && !this.#untold && !this.#closing.signal.aborted) markTabs(false);
  }

  close() {
    this.#closing.abort();
    this.#resizes.disconnect();
    markTabs(false);
  }
}
