// The keyboard, and a presenter's clicker.
/** @import {Clock} from "./clock.js" */

/**
 * @param {KeyboardEvent} event @param {HTMLElement} root @param {Clock} clock
 * @param {{present?: (on: boolean) => void, clicker?: {forward: () => void, back: () => void},
 *   steer?: (event: KeyboardEvent, arrows: boolean) => boolean}} [stage]
 *   There is a clicker while presenting. `steer` takes the keys that move the mechanism.
 */
export function onKey(event, root, clock, { present, clicker, steer } = {}) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || root.querySelector("dialog")) return;
  const inside = root.contains(target);
  // Outside the stage, keys are ours while it covers all else, or while it is in sight and nothing has the focus.
  const ours = inside || Boolean(clicker) || (target.contains(root) && root.getBoundingClientRect().bottom > 200);
  const typing = (inside || !clicker) && target.matches("input[type=text], input[type=number], textarea, select");
  const sliding = typing || (inside && target.matches("input:not(.scrub)"));
  const pressing = inside && target.matches("a, button, summary, input[type=checkbox]");
  const writing = target.matches("input[type=text], input[type=number], textarea");
  if (ours && !writing && steer?.(event, !sliding && !target.matches(".scrub"))) return event.preventDefault();
  const toggle = present && (inside || Boolean(clicker)) && !typing && (() => present(!clicker));

  /** @type {Record<string, (() => void) | false | undefined>} */
  const actions = {
    " ": ours && !typing && !pressing && (() => clock.play(!clock.playing)),
    ArrowRight: ours && !sliding && (clicker?.forward ?? (() => clock.step(1))),
    ArrowLeft: ours && !sliding && (clicker?.back ?? (() => clock.step(-1))),
    Home: ours && !sliding && (() => clock.seek(0)),
    PageDown: clicker?.forward,
    PageUp: clicker?.back,
    Escape: clicker && (() => present?.(false)),
    p: toggle,
    P: toggle,
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
