// The keyboard, and a presenter's clicker.
/** @import {Clock} from "./clock.js" */
/** @import {Walkthrough} from "./walkthrough.js" */

/**
 * @param {KeyboardEvent} event @param {HTMLElement} root @param {Clock} clock
 * @param {Walkthrough} [clicked] The walkthrough, while a clicker steps it.
 */
export function onKey(event, root, clock, clicked) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog")) return;
  // Outside the stage, keys are ours only while nothing has the focus, and the stage is in sight.
  const idle = target.contains(root) && root.getBoundingClientRect().bottom > 200;
  if (!root.contains(target) && !idle) return;

  const typing = target.matches("input[type=text], select");
  const sliding = typing || target.matches("input:not(.scrub)");
  /** @type {Record<string, (() => void) | false | undefined>} */
  const actions = {
    " ": !typing && !target.matches("button, summary, input[type=checkbox]") && (() => clock.play(!clock.playing)),
    ArrowRight: !sliding && (() => (clicked ? clicked.forward() : clock.step(1))),
    ArrowLeft: !sliding && (() => (clicked ? clicked.back() : clock.step(-1))),
    Home: !sliding && (() => clock.seek(0)),
    PageDown: clicked && (() => clicked.forward()),
    PageUp: clicked && (() => clicked.back()),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
