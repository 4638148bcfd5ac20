// The Share dialog: a link, a snippet for a course site, files for slides, and the way into a lecture.
/** @import {Board} from "../drawing/board.js" */
/** @import {Stage} from "../stage.js" */
/** @import {Link, Setup} from "../types.js" */
import { copy } from "./clipboard.js";
import { openDialog } from "../controls/dialogs.js";
import { menuOption } from "../controls/menu.js";
import { showLecture } from "../course/dialogs.js";
import { button, download, el } from "../dom.js";
import { saveFilm, saveMotion } from "./film.js";
import { isLocal, linkTo } from "../runtime/link.js";
import { Refusal } from "../runtime/server.js";
import { tableFile } from "./table-file.js";
import { OWN } from "../teaching/question.js";

const LONGEST_QR = 2000; // characters, as in pages/server/routes.py

/** A text to copy. @param {Setup} setup @param {HTMLInputElement | HTMLTextAreaElement} field */
function copyRow({ words }, field) {
  const made = button(words.copy, async () => {
    made.textContent = (await copy(field.value, field)) ? words.copied : words.not_copied;
    field.select();
    setTimeout(() => (made.textContent = words.copy), 2000);
  });
  return el("div", { class: "row" }, field, made);
}

/** A button for a file that takes a while. @param {Setup} setup @param {string} label @param {() => Promise<void>} make */
function fileButton({ words }, label, make) {
  const made = button(label, async () => {
    made.closest("dialog")?.querySelector(".failure")?.remove();
    made.disabled = true;
    made.textContent = words.working;
    await make().catch((error) =>
      made.parentElement?.after(el("p", { class: "notice failure", role: "alert" }, error.message)),
    );
    made.disabled = false;
    made.textContent = label;
  });
  return made;
}

/** @param {Setup} setup @param {Board} board */
function forSlides(setup, board) {
  const { words } = setup;
  const slots = board.slots.filter(({ current, plot }) => current.kind === "plot" && plot.figure.visible);
  const options = [...slots.map(({ current }) => current.label), words.no_plot].map((text) => menuOption(text, text));
  const menu = el("select", { "aria-label": words.choose_plot }, ...options);
  const picture = fileButton(setup, words.save_motion, () => saveMotion(board));
  const film = fileButton(setup, words.save_film, () => saveFilm(board, slots[menu.selectedIndex]));
  const live = Boolean(board.clock.reach);
  return [
    el("div", { class: "row" }, picture),
    el("div", { class: "row", hidden: live }, menu, film),
    el("p", { class: "hint" }, live ? words.film_needs_recording : words.film_hint),
  ];
}

/** @param {string} title @param {...Node} content */
function fold(title, ...content) {
  return el("details", { name: "share" }, el("summary", {}, title), el("div", {}, ...content));
}

/** The link for others, who are not the presenter, and see every plot. @param {Stage} stage @returns {Omit<Link, "preset">} */
function sharedLink({ address, scene, board, handsOn, walkthrough }) {
  const { link } = address;
  // Others do not have this browser's lectures. So a step of one travels as a single question, if it has choices.
  const own = walkthrough.stop?.step;
  const question = own?.choices.length && walkthrough.fits ? { ...own, id: OWN } : null;
  return {
    ...link,
    ...(own && { step: own.choices.length ? OWN : null }),
    course: null,
    chapter: null,
    question,
    values: scene.shown?.values ?? {},
    t: handsOn.session || question ? null : String(Number(board.clock.t.toFixed(4))),
    view: { ...link.view, hide: link.view.hide.filter((key) => key.includes(".")) },
    present: false,
  };
}

/** Download what a route makes of the scene. @param {Stage} stage @param {string} route @param {string} extension */
async function save(stage, route, extension) {
  const { setup, scene, board, handsOn } = stage;
  const name = `${setup.scene}.${extension}`;
  if (handsOn.session && route === "csv") return download(tableFile(handsOn.session.run, board.pins), name);
  const { values, view, t, challenge, question, pinned } = sharedLink(stage);
  const request = { values, view: { ...view, t: Number(t), challenge, question }, pinned };
  const bytes = await scene.server.post(route, request).catch((error) => {
    throw error instanceof Refusal ? error : new Error(setup.words.not_saved);
  });
  download(new Blob([bytes]), name);
}

/** The HTML that shows a link in a course page. @param {Setup} setup @param {URL} link */
function snippetFor({ page }, link) {
  const frame = el("iframe", { width: 900, height: 600, title: page.title, style: "border: 0; max-width: 100%" });
  frame.setAttribute("allow", "gamepad");
  frame.setAttribute("src", link.href);
  return frame.outerHTML;
}

/** @param {Stage} stage */
export async function showShare(stage) {
  await stage.caughtUp();
  const { root, setup, board } = stage;
  if (root.querySelector("dialog")) return; // a second click, during the wait
  const { words, classroom, api, upload } = setup;
  const local = isLocal(location.hostname);
  const field = el("input", { type: "text", class: "link", readOnly: true, "aria-label": words.link });
  const snippet = el("textarea", { class: "snippet", readOnly: true, rows: 3, "aria-label": words.embed });
  const hint = el("p", { class: "hint" });
  const code = el("img", { class: "qr", alt: words.qr, hidden: !api });
  const noCode = el("p", { class: "hint", hidden: true }, words.no_qr);
  code.onload = code.onerror = () => {
    code.hidden = !code.naturalWidth;
    noCode.hidden = field.value.length <= LONGEST_QR;
  };
  const hosts = local ? classroom.map((address) => new URL(address).host) : [];
  const menu = el("select", { onchange: () => refresh() }, ...hosts.map((host) => el("option", {}, host)));

  const refresh = () => {
    const shown = sharedLink(stage);
    const [link, bare] = [linkTo(setup, shown), linkTo(setup, { ...shown, bare: true, t: null, place: "" })];
    link.host = bare.host = menu.value || link.host;
    if (api && field.value !== link.href) code.src = `${api}/qr?${new URLSearchParams({ link: link.href })}`;
    field.value = link.href;
    snippet.value = snippetFor(setup, bare);
    const hints = [
      classroom.length ? words.open_link : api && local && words.local_link,
      shown.pinned.length && words.with_pinned,
      shown.question ? words.with_question : shown.step === OWN && words.without_question,
      upload && words.no_upload_link,
    ];
    hint.textContent = hints.filter(Boolean).join(" ");
  };
  refresh();

  const files = [
    fileButton(setup, words.csv, () => save(stage, "csv", "csv")),
    fileButton(setup, words.offline, () => save(stage, "offline", "html")),
  ];
  const { pages, words: courseWords } = setup.catalogue;
  const addToLecture = () => {
    dialog.close();
    showLecture(stage, true);
  };
  const toLecture = button(courseWords.add_to_lecture, addToLecture);
  const dialog = openDialog(
    root,
    setup,
    words.link,
    code,
    noCode,
    copyRow(setup, field),
    el("label", { class: "row", hidden: hosts.length < 2 }, words.address, menu),
    hint,
    el("div", { class: "row", hidden: !api }, ...files),
    fold(words.for_slides, ...forSlides(setup, board)),
    fold(words.embed, copyRow(setup, snippet), el("p", { class: "hint" }, words.embed_hint)),
    el("div", { class: "row", hidden: !pages.home }, toLecture),
    el("p", { class: "hint", hidden: !pages.home }, courseWords.add_hint),
  );
}
