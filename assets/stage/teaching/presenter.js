// Presenting, and where each key goes: to the clicker, to a handle or to the live run.
/** @import {Stage} from "../stage.js" */
import { button } from "../dom.js";
import { onKey } from "../controls/keys.js";

export class Presenter {
  /** @param {Stage} stage @param {() => void} changed @param {AbortSignal} signal Ends the listening. */
  constructor(stage, changed, signal) {
    const { words } = stage.setup;
    this.stage = stage;
    this.changed = changed;
    this.buttons = [
      button(words.all_plots, () => this.#allPlots(), { class: "presenting-only plain all-plots" }),
      button(words.present, () => this.present(true), { class: "present plain", title: "P" }),
      button(words.leave, () => this.present(false), { class: "presenting-only" }),
    ];
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    document.addEventListener("keyup", (event) => this.#steer(event, true), { signal });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.present(false), { signal });
    addEventListener("blur", () => stage.handsOn.letGo(), { signal });
    signal.addEventListener("abort", () => document.documentElement.classList.remove("behind-stage"));
  }

  /** @returns {boolean} */
  get active() {
    return this.stage.root.classList.contains("presenting");
  }

  /** While the stage fills the window, Tab and a screen reader find nothing behind it. @param {boolean} presenting */
  cover(presenting) {
    const { classList } = this.stage.root;
    classList.toggle("presenting", presenting);
    document.documentElement.classList.toggle("behind-stage", presenting || classList.contains("bare"));
  }

  /** @param {boolean} on */
  present(on) {
    const { root, board } = this.stage;
    this.cover(on);
    if (on) root.focus({ preventScroll: true });
    // Without the browser's leave, the stage still fills the window.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    board.followTheme();
    this.changed();
  }

  #allPlots() {
    for (const slot of this.stage.board.slots) slot.leftOut = false;
    this.changed();
  }

  /** The clicker steps the walkthrough, but never replaces a scene that the teacher has set up. */
  #forward() {
    const { setup, director, walkthrough, scene, board } = this.stage;
    const untouched = setup.steps.length && !Object.keys(scene.wanted).length;
    // A course may have loaded another page, and a browser returns to the full screen only on a key or a click.
    if (walkthrough.course.id && !document.fullscreenElement) this.present(true);
    if (walkthrough.step) walkthrough.forward();
    else if (untouched) director.guide();
    else board.clock.play(!board.clock.playing);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { root, walkthrough, board } = this.stage;
    const back = () => (walkthrough.step ? walkthrough.back() : board.clock.restart(false));
    onKey(event, root, board.clock, {
      present: (on) => this.present(on),
      clicker: this.active ? { forward: () => this.#forward(), back } : undefined,
      steer: (...key) => this.#steer(...key),
    });
  }

  /** @param {KeyboardEvent} event @param {boolean} arrows Whether they are free. @returns {boolean} Whether the key was used. */
  #steer(event, arrows) {
    const { board, handsOn } = this.stage;
    const own = board.motions.find(({ handles }) => handles.element.contains(/** @type {Node} */ (event.target)));
    return own?.handles.key(event) || handsOn.key(event, arrows);
  }
}
