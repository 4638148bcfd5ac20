// The two dialogs: the key to the page's symbols, and sharing.
/** @import {Setup} from "./types.js" */
import { button, el, iconButton, rich } from "./dom.js";

/** @param {HTMLElement} root @param {Setup} setup @param {string} title @param {...Node} content */
function open(root, setup, title, ...content) {
  const close = iconButton("close", setup.words.close, () => dialog.close());
  const inside = el("div", {}, el("div", { class: "dialog-head" }, el("h2", {}, title), close), ...content);
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, inside);
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  root.append(dialog);
  dialog.showModal();
}

/** @param {HTMLElement} root @param {Setup} setup */
export function showKey(root, setup) {
  const { page, words } = setup;
  const symbols = page.symbols.flatMap(({ symbol, meaning }) => [
    el("dt", {}, rich(symbol)),
    el("dd", {}, rich(meaning)),
  ]);
  const assumptions = el("ul", {}, ...page.assumptions.map((line) => el("li", {}, rich(line))));
  const help = el("p", { class: "hint" }, words.keyboard);
  open(root, setup, words.symbols, el("dl", {}, ...symbols), el("h2", {}, words.assumptions), assumptions, help);
}

/**
 * @param {HTMLElement} root @param {Setup} setup @param {URL} link
 * @param {(route: string, extension: string) => Promise<void>} save
 */
export function showShare(root, setup, link, save) {
  const { words, classroom, api, upload } = setup;
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(link.hostname);
  const field = el("input", { type: "text", readOnly: true, "aria-label": words.link });
  const copy = button(words.copy, async () => {
    field.select();
    // The clipboard API needs HTTPS or localhost, and a classroom has neither.
    const copied = await navigator.clipboard?.writeText(link.href).then(
      () => true,
      () => false,
    );
    if (copied || document.execCommand("copy")) copy.textContent = words.copied;
  });
  const code = el("img", { class: "qr", alt: words.qr, onerror: () => code.remove() });
  const pointAt = (/** @type {string} */ host) => {
    link.host = host;
    field.value = link.href;
    copy.textContent = words.copy;
    code.src = `${api}/qr?${new URLSearchParams({ link: link.href })}`;
  };
  const hosts = local ? classroom.map((address) => new URL(address).host) : [];
  const menu = el("select", { onchange: () => pointAt(menu.value) }, ...hosts.map((host) => el("option", {}, host)));
  pointAt(hosts[0] ?? link.host);

  const failure = el("p", { class: "notice", role: "alert", hidden: true });
  /** @param {string} label @param {string} route @param {string} extension */
  const file = (label, route, extension) => {
    const made = button(label, async () => {
      failure.hidden = true;
      made.disabled = true;
      made.textContent = words.working;
      await save(route, extension).catch((error) =>
        Object.assign(failure, { hidden: false, textContent: error.message }),
      );
      made.disabled = false;
      made.textContent = label;
    });
    return made;
  };
  const hints = [
    classroom.length ? words.open_link : local && words.local_link,
    link.searchParams.has("pin") && words.with_pinned,
    upload && words.no_upload_link,
  ];
  open(
    root,
    setup,
    words.link,
    code,
    el("div", { class: "row" }, field, copy),
    el("label", { class: "row", hidden: hosts.length < 2 }, words.address, menu),
    el("p", { class: "hint" }, hints.filter(Boolean).join(" ")),
    el("div", { class: "row" }, file(words.csv, "csv", "csv"), file(words.offline, "offline", "html")),
    failure,
  );
}
