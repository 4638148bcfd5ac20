// Building elements. Text only ever enters the page as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any>} [properties] `class`, `role`, `aria-*` and `data-*` become attributes.
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (/^(class|role|aria-|data-)/.test(key)) element.setAttribute(key, value);
    else Object.assign(element, { [key]: value });
  }
  element.append(...children);
  return element;
}

// A lone letter before an underscore takes a subscript. A name from a file, such as base_link, stays as it is.
export const SUBSCRIPT = /(?<=(?:^|[^A-Za-z0-9_])[A-Za-zΑ-ω]\p{M}*)_(?:\{([^{}]*)\}|([A-Za-z0-9Α-ω]+))/gu;

/** @param {string} text */
export function rich(text) {
  const span = el("span");
  let end = 0;
  for (const match of text.matchAll(SUBSCRIPT)) {
    span.append(text.slice(end, match.index), el("sub", {}, match[1] ?? match[2]));
    end = match.index + match[0].length;
  }
  span.append(text.slice(end));
  return span;
}

const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  back: "M5 5h2.5v14H5zM19 5v14L9 12z",
  forward: "M16.500 5H19v14h-2.500zM5 5v14l10-7z",
  previous: "M15 4l2 2-6 6 6 6-2 2-8-8z",
  next: "M9 4L7 6l6 6-6 6 2 2 8-8z",
  down: "M4 9l2-2 6 6 6-6 2 2-8 8z",
  up: "M4 15l2 2 6-6 6 6 2-2-8-8z",
  list: "M3 5h3v2.500H3zM8 5h13v2.500H8zM3 11h3v2.500H3zM8 11h13v2.500H8zM3 17h3v2.500H3zM8 17h13v2.500H8z",
  edit: "M3 21v-4L14 6l4 4L7 21zM15.500 4.500L18 2l4 4-2.500 2.500z",
  close: "M6 4L4 6l6 6-6 6 2 2 6-6 6 6 2-2-6-6 6-6-2-2-6 6z",
  enlarge: "M13 3h8v8h-2V6.400L13.400 12 12 10.600 17.600 5H13zM11 21H3v-8h2v4.600L10.600 12l1.400 1.400L6.400 19H11z",
  shrink: "M21 11h-8V3h2v4.600L20.600 2 22 3.400 16.400 9H21zM3 13h8v8H9v-4.600L3.400 22 2 20.600 7.600 15H3z",
  hand: "M8 4a1.300 1.300 0 012.600 0v7h.600V2.500a1.300 1.300 0 012.600 0V11h.600V4a1.300 1.300 0 012.600 0v8h.600V7a1.300 1.300 0 012.600 0v9a7 7 0 01-12.800 3.900L2.800 13.600a1.400 1.400 0 012.100-1.800L8 15z",
  sweep: "M3 3h2v16h16v2H3zM7 17C8 10 13 5.500 21 5v2.200C14.500 7.700 10.200 11.300 9.200 17z",
  table: "M3 4h18v16H3zm2 5v3.500h6V9zm8 0v3.500h6V9zm-8 5.500V18h6v-3.500zm8 0V18h6v-3.500z",
  save: "M11 3h2v9l3.500-3.500L18 10l-6 6-6-6 1.500-1.500L11 12zM4 18h16v2H4z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return el("span", {
    class: "glyph",
    innerHTML: `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`,
  });
}

/** @param {HTMLButtonElement} target @param {keyof typeof ICONS} name @param {string} label */
export function setIcon(target, name, label) {
  target.replaceChildren(icon(name));
  target.title = target.ariaLabel = label;
}

/** @param {string} label @param {() => void} onclick @param {Record<string, any>} [properties] */
export function button(label, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, rich(label));
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick, kind = "") {
  const made = button("", onclick, { class: `icon ${kind}` });
  setIcon(made, name, label);
  return made;
}

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.firstChild instanceof Text) {
    if (node.firstChild.data !== text) node.firstChild.data = text;
  } else node.textContent = text;
}

/** A palette entry as a CSS colour. @param {string} colour */
export function cssColour(colour) {
  return colour.startsWith("#") ? colour : `var(--${colour})`;
}

/** @param {Blob | string} content A file's contents, or its data URL. @param {string} name */
export function download(content, name) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Tells whether something differs from the last thing that it was shown. */
export function changeDetector() {
  let last = "";
  return (/** @type {unknown} */ now) => last !== (last = JSON.stringify(now));
}
