// The address bar, and what this tab remembers beside it: things too personal or too fleeting for a link.
/** @import {Remembered} from "../types.js" */

const GAP = 350; // ms between changes of the address: Safari throws after 100 in 30 s

/** @param {string} search */
function withoutLanguage(search) {
  const query = new URLSearchParams(search);
  query.delete("lang");
  return query;
}

export class Memory {
  /** @type {URL | null} */
  #unwritten = null;
  #timer = 0;

  /** @param {string} scene @param {string} file The path of an offline copy, which is a page of its own. */
  constructor(scene, file) {
    this.path = file || `/${scene}`;
    this.key = `dynamics-lab:stage:${file || scene}`;
  }

  get #onPage() {
    return location.pathname.replace(/\/$/, "").endsWith(this.path);
  }

  /** @returns {{query: string, address: string, more: Remembered} | null} */
  #stored() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key) ?? "null");
    } catch {
      return null; // storage can be switched off; the address still holds the scene
    }
  }

  /** Whether the address asks for something other than what was last remembered. */
  get outdated() {
    return this.#onPage && this.recall().more === null;
  }

  /**
   * What the address asks for. If it is bare, or is the one that this tab left, the tab's memory is the fresher.
   * @returns {{query: URLSearchParams, more: Remembered | null}}
   */
  recall() {
    const query = withoutLanguage(location.search);
    const stored = this.#stored();
    if (!stored || !["", stored.address, stored.query].includes(String(query))) return { query, more: null };
    return { query: new URLSearchParams(stored.query), more: stored.more };
  }

  /** @param {URL} url @param {Remembered} more */
  keep(url, more) {
    if (this.#onPage) this.#unwritten = url;
    if (!this.#timer) this.#write();
    const query = String(withoutLanguage(url.search));
    const address = this.#timer && this.#unwritten ? String(withoutLanguage(location.search)) : query;
    try {
      sessionStorage.setItem(this.key, JSON.stringify({ query, address, more }));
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
    history.replaceState(history.state, "", url);
    this.#timer = setTimeout(() => this.#write(), GAP);
  }

  close() {
    clearTimeout(this.#timer);
  }
}
