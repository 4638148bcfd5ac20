// The equations of a typed table in symbols, above their numbers. The server writes them, so they come a little later.
/** @import {Answer} from "../types.js" */
/** @import {Server} from "../runtime/server.js" */
import { changeDetector, cssColour, el, rich } from "../dom.js";

export class Symbols {
  #changed = changeDetector();
  #asked = 0;
  element = el("div", { class: "symbols", hidden: true });

  /** @param {Answer} answer @param {Server} server */
  async follow({ controls, values, defaults }, server) {
    const tables = controls
      .filter(({ kind }) => kind === "grid")
      .map(({ name }) => [name, values[name] ?? defaults[name]]);
    if (!tables.length || !server.setup.api || !this.#changed(tables)) return;
    const asked = ++this.#asked;
    this.element.classList.add("outdated");
    /** @type {[string, string][][]} */
    const rows = await server
      .post("symbols", { values: Object.fromEntries(tables) })
      .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
      .catch(() => []); // the numbers stay, and the Equations tab says what is wrong
    if (asked !== this.#asked) return;
    this.element.replaceChildren(...rows.map((row) => el("div", {}, ...row.map(piece))));
    this.element.hidden = !rows.length;
    this.element.classList.remove("outdated");
  }
}

/** @param {[string, string]} piece Its text and its colour. */
function piece([text, colour]) {
  const span = rich(text);
  span.style.setProperty("--hue", cssColour(colour));
  return span;
}
