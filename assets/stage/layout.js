// Where the stage's parts go on the page, and the buttons that belong to none of them.
/** @import {Stage} from "./stage.js" */
import { showKey } from "./controls/dialogs.js";
import { Header } from "./controls/header.js";
import { showLecture } from "./course/dialogs.js";
import { inHand } from "./course/shelf.js";
import { button, el } from "./dom.js";
import { showShare } from "./sharing/share.js";

/** @param {Stage} stage */
function tools(stage) {
  const { setup, director, challenges, presenter } = stage;
  const { words } = setup;
  return [
    button(words.walkthrough, () => director.guide(), { class: "primary recording-only", hidden: !setup.steps.length }),
    button(words.challenges, () => director.challenge(), {
      class: "primary live-only",
      hidden: !challenges.list.length,
    }),
    button(setup.catalogue.words.lecture, () => showLecture(stage), { class: "plain lecture" }),
    button(words.share, () => showShare(stage), { class: "plain", hidden: !location.protocol.startsWith("http") }),
    ...presenter.buttons,
  ];
}

/** The column of controls. @param {Stage} stage */
function side({ root, setup, director, vote, handsOn, controls, board, pin, sweep }) {
  const reset = button(setup.words.reset, () => director.choose(null), { class: "reset" });
  const actions = el("div", { class: "actions" }, sweep.button, pin.button, reset);
  const column = el(
    "div",
    { class: "side" },
    vote.element,
    handsOn.switch,
    controls.element,
    board.pinTable.element,
    actions,
  );
  // After a choice, or a drag of a slider, the arrow keys should fly the aircraft again.
  column.onclick = column.onchange = (event) => {
    const target = /** @type {Element} */ (event.target);
    const done = event.type === "change" ? target.matches("select") : target.matches("[type=range]");
    if (done && handsOn.sticks && handsOn.session) root.focus({ preventScroll: true });
  };
  return column;
}

/** Fill the stage's root. @param {Stage} stage @returns {Header} */
export function layOut(stage) {
  const { root, setup, director, board, notices, handsOn, walkthrough, challenges, controls } = stage;
  const header = new Header(setup, (preset) => director.choose(preset), tools(stage));
  root.classList.toggle("lecturing", Boolean(setup.catalogue.pages.home && inHand()));
  board.views.before(notices.element);
  board.views.after(...(handsOn.sticks ? [handsOn.sticks.element] : []), handsOn.bar);
  board.equation.head.append(button(setup.words.key, () => showKey(root, setup), { class: "plain on-demand" }));
  // On a phone the deck scrolls under the motion and the plot. On a wider screen its parts have places of their own.
  const deck = el("div", { class: "deck" }, side(stage), board.equation.element);
  root.append(header.element, walkthrough.element, challenges.element, board.motion, controls.wide, deck);
  root.append(board.rack.element, stage.sweep.element);
  return header;
}
