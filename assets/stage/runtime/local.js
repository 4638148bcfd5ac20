// A scene that runs in this browser. The server is asked once for each variant, and never for a run.
/** @import {Declared, Question} from "../types.js" */
import { Player } from "./player.js";
import { Refusal, Server } from "./server.js";
import { Settings, isLive } from "./settings.js";

const MOST_PLAYERS = 40;

export class Local extends Server {
  /** @type {Map<string, Promise<Player>>} */
  #players = new Map();

  /** A drag's newest question, which waits for the next frame. @type {Question | null} */
  #pending = null;

  get idle() {
    return super.idle && !this.#pending;
  }

  /** However often the pointer moves, a drag is computed once a frame. @param {Question} question @param {boolean} final */
  ask(question, final) {
    const askNow = () => {
      const pending = this.#pending;
      this.#pending = null;
      if (pending) super.ask(pending, final);
    };
    if (!final && !this.#pending) requestAnimationFrame(askNow);
    this.#pending = question;
    if (final) askNow();
  }

  /** @param {Question} question @param {AbortSignal} [signal] */
  async fetchRun(question, signal) {
    if (typeof WebAssembly === "undefined") throw new Refusal(this.setup.words.no_webassembly);
    const player = await this.playerFor(question);
    return player.answer(question, signal).catch((error) => {
      if (signal?.aborted) throw error;
      console.error(error);
      throw new Refusal(this.setup.words.internal);
    });
  }

  /** A choice that is not shown changes nothing, so it stays at its default. @param {Question} question */
  #variantOf({ values }) {
    const live = isLive(values) && this.setup.live;
    const choices = live ? live.variants : /** @type {Declared[]} */ (this.setup.variants);
    const settings = new Settings(values).read(choices);
    const chosen = choices.map((choice) => (settings.shows(choice) ? settings.values[choice.name] : choice.default));
    return [live ? "live" : "variant", ...chosen].join(".");
  }

  /** @param {Question} question */
  playerFor(question) {
    const variant = this.#variantOf(question);
    const known = this.#players.get(variant);
    if (known) return known;
    const loading = this.bundle(variant, question).then((bytes) =>
      Player.load(bytes).catch(() => {
        throw new Refusal(this.setup.words.no_webassembly); // as under a policy that forbids it
      }),
    );
    this.#players.set(variant, loading);
    if (this.#players.size > MOST_PLAYERS) this.#players.delete([...this.#players.keys()][0]);
    loading.catch(() => this.#players.delete(variant));
    return loading;
  }

  /** @param {string} variant @param {Question} question @returns {Promise<ArrayBuffer>} */
  async bundle(variant, { values }) {
    const { api, scene, lang, words, variants } = this.setup;
    if (variants?.some(({ kind }) => kind === "grid")) return this.post("bundle", { values, variant });
    const response = await fetch(`${api}/bundles/${scene}/${lang}/${variant}`);
    if (response.status === 500) throw new Refusal(words.internal); // asking again would not help
    if (!response.ok) throw new Error(words.lost);
    return response.arrayBuffer();
  }
}
