// Moves a trace that Plotly has drawn, by rewriting the coordinates of its SVG nodes.
//
// Plotly's cheapest update, `animate` without a redraw, still validates every trace against its schema: about a
// millisecond a trace, which twenty shapes cannot afford at 60 frames a second. A browser test checks that moving a
// figure and redrawing it give the same picture.
/** @import {Trace} from "../types.js" */

/** @typedef {(value: number) => string} Scale From data to pixels, as they are written in a path. */

const FAR = 1e6; // tenths of a pixel: browsers drop a path with a huge coordinate

/** Writing a fraction out is slow, and a screen has only so many. @type {string[]} */
const WRITTEN = new Array(40_000);

/** @param {{range: number[], type: string}} axis @param {number} from @param {number} to Its ends, in pixels. @returns {Scale} */
export function scale({ range: [low, high], type }, from, to) {
  const slope = (to - from) / (high - low);
  const log = type === "log";
  return (value) => {
    const tenths = Math.round(10 * (from + ((log ? Math.log10(Math.max(value, 0)) : value) - low) * slope));
    if (tenths >= 0 && tenths < WRITTEN.length) return (WRITTEN[tenths] ??= String(tenths / 10));
    return String(Math.min(Math.max(tenths, -FAR), FAR) / 10);
  };
}

/** @param {(number | null)[]} x Null lifts the pen. @param {any[]} y @param {Scale} across @param {Scale} up */
export function pathOf(x, y, across, up) {
  let [path, pen] = ["", "M"];
  for (let i = 0; i < x.length; i++) {
    const along = x[i];
    if (along !== null) path += `${pen}${across(along)},${up(y[i])}`;
    pen = along === null ? "M" : "L";
  }
  return path;
}

export class Mover {
  #path = "";
  /** Each marker's transform, as it was last written. @type {string[]} */
  #placed = [];
  /** The styles as they were last written. @type {Record<string, unknown>} */
  #styled = {};

  /** @param {Element} plot @param {Trace} trace As it was drawn. */
  constructor(plot, trace) {
    const all = (/** @type {string} */ selector) =>
      /** @type {SVGElement[]} */ ([...plot.querySelectorAll(`.trace${trace.uid} ${selector}`)]);
    this.trace = trace;
    this.group = all("").at(0);
    this.size = trace.marker?.size;
    // Plotly makes a path for each stroke of the pen. The first takes them all.
    this.spare = all(".js-line");
    this.line = this.spare.shift();
    this.fill = all(".js-fill").at(0);
    this.text = all(".textpoint text").at(0);
    this.markers = all(".point");
  }

  /**
   * @param {Trace} points `x` and `y`, where null lifts the pen. A text goes at the last point.
   * @param {Scale} across @param {Scale} up
   * @returns {boolean} False if Plotly made too few nodes for these points, and must draw again.
   */
  move(points, across, up) {
    const { x, y } = Object.assign(this.trace, points);
    const { mode, marker, line, opacity, fillcolor } = this.trace;
    const marked = mode.includes("markers");
    const path = pathOf(x, y, across, up);
    let count = 0;
    for (let i = 0; marked && i < x.length; i++) {
      if (x[i] === null) continue;
      const transform = `translate(${across(x[i])},${up(y[i])}) scale(${marker.size / this.size || 0})`;
      if (this.#placed[count] !== transform) this.markers[count]?.setAttribute("transform", transform);
      this.#placed[count++] = transform;
    }
    this.#style(this.line, "stroke-width", line?.width);
    this.#style(this.group, "opacity", opacity);
    this.#style(this.fill, "fill", fillcolor);
    if (path !== this.#path) {
      this.#path = path;
      this.line?.setAttribute("d", path);
      this.fill?.setAttribute("d", `${path}Z`);
      for (const spare of this.spare.splice(0)) spare.setAttribute("d", "");
      const last = x.findLastIndex((/** @type {number | null} */ along) => along !== null);
      this.text?.setAttribute("x", last < 0 ? "0" : across(x[last]));
      this.text?.setAttribute("y", last < 0 ? "0" : up(y[last]));
    }
    const lineMissing = !this.line && mode.includes("lines") && path.includes("L");
    return !lineMissing && (!marked || count === this.markers.length);
  }

  /** @param {SVGElement | undefined} node @param {string} property @param {unknown} value */
  #style(node, property, value) {
    if (value === undefined || this.#styled[property] === value) return;
    this.#styled[property] = value;
    node?.style.setProperty(property, String(value));
  }
}
