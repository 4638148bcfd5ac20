// What is wrong with the stage as it is laid out now: text that is cut off, things that overlap, things out of reach.
const CONTROLS = "a[href], button, input, select, textarea, summary, [role=tab], [role=button], [tabindex='0']";
const MAY_SCROLL = ".controls, .deck, .walkthrough, .grid-rows, .table, .sweep-bars";
const UNSEEN = "select, svg, .spoken, .notices, .figure";
const LEAST_PLOT = 120; // pixels on a projector, with the margins that plot.js leaves left out

const named = (node) => (node.data ?? (node.ariaLabel || node.textContent || node.className)).trim().slice(0, 40);
const hasSize = ({ width, height }) => width > 0 && height > 0;
const isSeen = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

function meet(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(left, top, Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top);
}

/** Every line of text and every control, each with its rectangle. */
function pieces(stage) {
  const page = stage.ownerDocument;
  const found = [];
  const texts = page.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
  const range = page.createRange();
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || element.closest(UNSEEN) || !isSeen(element)) continue;
    range.selectNode(node);
    // A line's box is taller than its letters.
    for (const { left, top, width, height } of range.getClientRects())
      found.push({ node, element, rect: new DOMRect(left, top + height / 4, width, height / 2) });
  }
  for (const element of stage.querySelectorAll("button, input, select"))
    if (isSeen(element)) found.push({ node: element, element, rect: element.getBoundingClientRect() });
  return found.filter(({ rect }) => hasSize(rect));
}

/** The part of a piece that shows, and whether the rest can be scrolled to. */
function clipped({ element, rect }, stage, frames) {
  let scrolls = false;
  for (let box = element.parentElement; box !== stage.parentElement; box = box.parentElement) {
    if (!frames.has(box)) {
      const clips = box === stage || box.ownerDocument.defaultView.getComputedStyle(box).overflow !== "visible";
      frames.set(box, clips && box.getBoundingClientRect());
    }
    const frame = frames.get(box);
    if (!hasSize(frame)) continue;
    const inside = meet(rect, frame);
    const [sideways, upright] = [inside.width < rect.width - 1.5, inside.height < rect.height - 1.5];
    const wideMatrix = box.matches(".parts[tabindex]") && stage.clientWidth < 400;
    const scroller = box.matches(MAY_SCROLL) && frame.height >= 48 && (!sideways || box.matches(".grid-rows, .table"));
    const reached = wideMatrix || scroller;
    if ((sideways || upright) && !reached && !scrolls) return { rect, cut: true };
    scrolls ||= sideways || upright;
    if (!hasSize(inside)) return { rect: new DOMRect(), cut: false };
    rect = inside;
  }
  return { rect, cut: false };
}

function* cutOrOverlapping(stage) {
  const frames = new Map();
  const all = pieces(stage).map((piece) => ({ ...piece, ...clipped(piece, stage, frames) }));
  for (const [i, a] of all.entries()) {
    if (a.cut) yield `cut off: ${named(a.node)}`;
    for (const b of all.slice(i + 1)) {
      if (a.rect.top >= b.rect.bottom || b.rect.top >= a.rect.bottom) continue;
      const { width, height } = meet(a.rect, b.rect);
      if (width > 2 && height > 2 && !a.node.contains(b.node) && !b.node.contains(a.node))
        yield `overlap: ${named(a.node)} | ${named(b.node)}`;
    }
  }
}

function* tooLongForTheirBoxes(stage) {
  const pen = stage.ownerDocument.createElement("canvas").getContext("2d");
  for (const box of stage.querySelectorAll("select, input[type=text]")) {
    if (!isSeen(box)) continue;
    const style = box.ownerDocument.defaultView.getComputedStyle(box);
    const text = box.selectedOptions?.[0]?.text ?? box.value;
    const arrow = box.matches("select") && style.appearance !== "none" ? 14 : 0; // our own lies in the padding
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
    if (pen.measureText(text).width > room + 1) yield `too long for its box: ${text}`;
  }
}

function* outOfSight(stage, { phone, presenting }) {
  const { innerWidth, innerHeight } = stage.ownerDocument.defaultView;
  const seen = (selector) => [...stage.querySelectorAll(selector)].filter(isSeen);
  if (stage.getBoundingClientRect().right > innerWidth + 1) yield "wider than the screen";
  if (!seen(".slot, .sweep").length) yield "no plot";
  for (const part of phone || presenting ? seen(phone ? ".views, .slot, .sweep, .deck" : ".views, .slot, .sweep, .side") : []) {
    const { bottom, height } = part.getBoundingClientRect();
    if (bottom > innerHeight + 1) yield `below the screen: ${part.className}`;
    if (part.matches(".views") && height < 110) yield "the motion is too low";
  }
  for (const plot of presenting ? seen(".plot") : []) {
    const margins = plot.closest(".shares-time") ? 12 : 37;
    if (plot.clientHeight - margins < LEAST_PLOT - 1) yield `a low plot: ${named(plot.closest(".slot").firstChild)}`;
  }
  for (const table of seen(".table"))
    if (!phone && table.scrollHeight > table.clientHeight + 2) yield `a table scrolls: ${table.dataset.plot}`;
}

export function faults(stage, screen) {
  return [...cutOrOverlapping(stage), ...tooLongForTheirBoxes(stage), ...outOfSight(stage, screen)];
}

/** What an outsider would count and measure before scrolling. */
export function firstScreen(page) {
  const inSight = (element) => {
    const rect = element.getBoundingClientRect();
    return hasSize(rect) && rect.bottom > 0 && rect.top < page.defaultView.innerHeight && element.checkVisibility();
  };
  const all = (selector) => [...page.querySelectorAll(selector)].filter(inSight);
  const area = ({ layout: { width, height, margin } }) =>
    (width - margin.l - margin.r) * (height - margin.t - margin.b);
  return {
    controls: all(`${CONTROLS}, [data-handle]`).map(named),
    areas: Object.fromEntries(all(".slot .plotly-target").map((plot) => [plot.dataset.plot, area(plot)])),
    panels: all(".slot").map((slot) => slot.querySelector("[data-plot]:not([data-plot=''])").dataset.plot),
    tabs: all("[role=tab]").filter((tab) => tab.getBoundingClientRect().bottom <= page.defaultView.innerHeight).length,
  };
}
