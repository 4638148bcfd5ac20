// The address bar, and what this tab remembers beside it: things too personal or too fleeting for a link.
/** @import {Remembered} from "../types.js" */

const GAP = 350; // ms between changes of the address: Safari throws after 100 in 30 s
const MOST_EARLIER = 10;

/** @param {string} search */
function withoutLanguage(search) {
  const query = new URLSearchParams(search);
  query.delete("lang");
  return query;
}

/** Whether the address can hold a scene. That of a frame filled through `srcdoc` cannot. */
function hasAddress() {
  return ["http:", "https:", "file:"].includes(location.protocol);
}

/** How this document was loaded, if that was at the page now on show. */
function loadHere() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!load) return null;
  // Only a served document can move to another path. Firefox names any other load "document", which is no address.
  const moved = /^https?:/.test(load.name) && new URL(load.name).pathname !== location.pathname;
  return moved ? null : load.type;
}

/** Whether this page was opened by a link from elsewhere, and not by the app's own pages, a reload or Back. */
function cameFromOutside() {
  if (loadHere() !== "navigate") return false;
  const folderOf = (/** @type {string} */ address) => address.replace(/[?#].*/, "").replace(/[^/]*$/, "");
  return folderOf(document.referrer) !== folderOf(location.href);
}

/** @typedef {{query: string, address: string, earlier?: string[], more: Remembered}} Stored */

/** What each stage left, for as long as this document lasts: through the menu and a change of language. */
const inDocument = new Map();

export class Memory {
  /** @type {URL | null} */
  #unwritten = null;
  #timer = 0;
  /** The last few addresses. A reload asks for one, and this page may write others before it is left. @type {string[]} */
  #earlier = [];
  /** An embed keeps out of the tab's storage, which the full page and other embeds would share. */
  #embedded = window.self !== window.top || new URLSearchParams(location.search).get("bare") === "1";

  /**
   * @param {string} scene @param {string} file The path of an offline copy, which is a page of its own.
   * @param {string} [opening] The query that a bare address stands for.
   */
  constructor(scene, file, opening = "") {
    this.path = file || `/${scene}`;
    this.key = `dynamics-lab:stage:${file || scene}`;
    this.opening = opening;
  }

  get #onPage() {
    return hasAddress() && location.pathname.replace(/\/$/, "").endsWith(this.path);
  }

  /** @returns {Stored | null} */
  #stored() {
    if (inDocument.has(this.key)) return JSON.parse(inDocument.get(this.key));
    if (this.#embedded || cameFromOutside()) return null;
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "null");
    } catch {
      return null; // storage can be switched off; the address still holds the scene
    }
  }

  /**
   * What the address asks for. If it is bare, or is the one that this tab left, the tab's memory is the fresher.
   * @returns {{query: URLSearchParams, more: Remembered | null}}
   */
  recall() {
    const query = withoutLanguage(location.search || this.opening);
    const stored = this.#stored();
    const reloaded = loadHere() === "reload" && !inDocument.has(this.key);
    const own = ["", stored?.address, stored?.query, ...((reloaded && stored?.earlier) || [])];
    if (!stored || !own.includes(String(query))) return { query, more: null };
    return { query: new URLSearchParams(stored.query), more: stored.more };
  }

  /** After Back or Forward: what the address asks for, unless that is on screen, or is on another page. */
  wentTo() {
    this.#unwritten = null; // it was meant for the entry that has been left
    const query = withoutLanguage(location.search);
    return this.#onPage && String(query) !== this.#stored()?.query ? query : null;
  }

  /** @param {URL} url @param {Remembered} more */
  keep(url, more) {
    if (this.#onPage) this.#unwritten = url;
    if (!this.#timer) this.#write();
    this.store(url, more);
  }

  /** Remember a scene in the tab, and leave the address as it is. @param {URL} url @param {Remembered} more */
  store(url, more) {
    const query = String(withoutLanguage(url.search));
    const address = this.#onPage ? String(withoutLanguage(location.search)) : query;
    const stored = JSON.stringify({ query, address, earlier: this.#earlier, more });
    inDocument.set(this.key, stored);
    try {
      if (!this.#embedded) sessionStorage.setItem(this.key, stored);
    } catch {
      // As in reading it.
    }
  }

  /** What is on screen is about to be replaced, and Back should return to it. */
  mark() {
    if (!this.#onPage) return;
    clearTimeout(this.#timer);
    this.#write();
    history.pushState(history.state, "", location.href);
  }

  #write() {
    const url = this.#unwritten;
    this.#unwritten = null;
    this.#timer = 0;
    if (!url || !this.#onPage || url.href === location.href) return;
    this.#earlier = [String(withoutLanguage(location.search)), ...this.#earlier].slice(0, MOST_EARLIER);
    history.replaceState(history.state, "", url);
    this.#timer = setTimeout(() => this.#write(), GAP);
  }

  close() {
    clearTimeout(this.#timer);
  }
}
