// What a stage opens over itself: the outline of the course that it is playing, and the lecture in hand.
/** @import {Stage} from "../stage.js" */
/** @import {OnScreen} from "./slide-form.js" */
import { openDialog } from "../controls/dialogs.js";
import { el } from "../dom.js";
import { isLocal, linkTo } from "../runtime/link.js";
import { outlineAddress } from "./course.js";
import { Editor } from "./editor.js";
import { sceneOnly } from "./lecture.js";
import { meter, outline } from "./outline.js";
import { Progress } from "./progress.js";
import { inHand } from "./shelf.js";

/** @param {Stage} stage */
export function showOutline({ root, setup, walkthrough }) {
  const { course, site, stop } = walkthrough;
  const list = outline(site, course, {
    here: stop ?? undefined,
    go: (chosen) => {
      dialog.close();
      walkthrough.open(chosen);
    },
  });
  const home = site.pages.home ? el("a", { href: outlineAddress(site, "") }, site.words.all_courses) : "";
  const head = el("div", { class: "course" }, el("div", { class: "line" }, meter(site, course, new Progress()), home));
  const dialog = openDialog(root, setup, course.title, head, list);
  /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"))?.focus();
}

/** @param {Stage} stage @returns {OnScreen} */
function onScreen({ setup, address, scene, board, handsOn, calm }) {
  const { searchParams } = linkTo(setup, { ...address.link, values: scene.shown?.values ?? {}, t: null });
  const t = handsOn.session ? 0 : Number(board.clock.t.toFixed(4));
  // Hands on takes another course each time, so none of its readouts can mark an answer.
  const readouts = (handsOn.session ? [] : (board.run?.readouts ?? [])).map(({ name, label, unit, value }) => {
    const moves = value.shape.length > 0;
    return { name, unit, moves, label: moves ? `${label} (t = ${t.toFixed(2)} s)` : label };
  });
  const paused = !board.clock.playing && (t > 0 || !calm);
  return {
    page: setup.scene,
    scene: String(sceneOnly(searchParams)),
    t,
    paused,
    readouts,
    uploaded: Boolean(setup.upload),
  };
}

/** @param {Stage} stage @param {boolean} [adding] Open at the form for a new step. */
export async function showLecture(stage, adding = false) {
  await stage.caughtUp();
  const { root, setup, walkthrough, director, presenter } = stage;
  if (root.querySelector("dialog[open]")) return; // a second click, during the wait
  const [classroom] = isLocal(location.hostname) ? setup.classroom : [];
  const editor = new Editor(walkthrough.site, inHand(), {
    screen: onScreen(stage),
    adding,
    host: classroom && new URL(classroom).host,
    changed: () => {
      root.classList.add("lecturing");
      if (walkthrough.course.id === editor.id) walkthrough.resume(null); // its steps may have moved
    },
    play: (course, stop, present) => {
      dialog.close();
      if (present) presenter.present(true);
      director.play(course, stop);
    },
  });
  const dialog = openDialog(root, setup, walkthrough.site.words.lecture, editor.element);
}
