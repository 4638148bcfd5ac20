// The Share dialog: a link, a snippet for a course site, files for slides, and a question of one's own.
/** @import {Board} from "../drawing/board.js" */
/** @import {Link, Setup, Step} from "../types.js" */
import { copy } from "./clipboard.js";
import { openDialog } from "../controls/dialogs.js";
import { button, el } from "../dom.js";
import { saveFilm, saveMotion } from "./film.js";
import { isLocal, linkTo } from "../runtime/link.js";
import { OWN, questionForm } from "../teaching/question.js";

const LONGEST_QR = 2000; // characters, as in pages/server/routes.py

/** A text to copy. @param {Setup} setup @param {HTMLInputElement | HTMLTextAreaElement} field */
function copyRow({ words }, field) {
  const made = button(words.copy, async () => {
    if (await copy(field.value, field)) made.textContent = words.copied;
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
  const options = [...slots.map(({ current }) => current.label), words.no_plot].map((text) => el("option", {}, text));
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

/**
 * @param {Board} board @param {Omit<Link, "preset">} shown
 * @param {{save: (route: string, extension: string) => Promise<void>, own: Step | null, ask: (step: Step) => void}} stage
 */
export function showShare(board, shown, { save, own, ask }) {
  const { root, setup } = board;
  const { words, classroom, api, upload } = setup;
  const link = linkTo(setup, shown);
  const bare = linkTo(setup, { ...shown, bare: true, t: null, place: "" });
  const local = isLocal(link.hostname);
  const field = el("input", { type: "text", class: "link", readOnly: true, "aria-label": words.link });
  const snippet = el("textarea", { class: "snippet", readOnly: true, rows: 3, "aria-label": words.embed });
  const code = el("img", { class: "qr", alt: words.qr, hidden: !api });
  code.onerror = () => code.replaceWith(el("p", { class: "hint" }, link.href.length > LONGEST_QR ? words.no_qr : ""));
  const pointAt = (/** @type {string} */ host) => {
    link.host = bare.host = host;
    field.value = link.href;
    const frame = el("iframe", {
      width: 900,
      height: 600,
      title: setup.page.title,
      style: "border: 0; max-width: 100%",
    });
    frame.setAttribute("src", bare.href);
    snippet.value = frame.outerHTML;
    if (api) code.src = `${api}/qr?${new URLSearchParams({ link: link.href })}`;
  };
  const hosts = local ? classroom.map((address) => new URL(address).host) : [];
  const menu = el("select", { onchange: () => pointAt(menu.value) }, ...hosts.map((host) => el("option", {}, host)));
  pointAt(hosts[0] ?? link.host);

  const hints = [
    classroom.length ? words.open_link : api && local && words.local_link,
    link.searchParams.has("pin") && words.with_pinned,
    shown.question ? words.with_question : shown.step === OWN && words.without_question,
    upload && words.no_upload_link,
  ];
  const files = [
    fileButton(setup, words.csv, () => save("csv", "csv")),
    fileButton(setup, words.offline, () => save("offline", "html")),
  ];
  const form = questionForm(words, own, (step) => {
    dialog.close();
    ask(step);
  });
  const dialog = openDialog(
    root,
    setup,
    words.link,
    code,
    copyRow(setup, field),
    el("label", { class: "row", hidden: hosts.length < 2 }, words.address, menu),
    el("p", { class: "hint" }, hints.filter(Boolean).join(" ")),
    el("div", { class: "row", hidden: !api }, ...files),
    fold(words.for_slides, ...forSlides(setup, board)),
    fold(words.embed, copyRow(setup, snippet), el("p", { class: "hint" }, words.embed_hint)),
    fold(words.own_title, form),
  );
}
