// Moves a trace that Plotly has drawn, by rewriting the coordinates of its SVG nodes.
//
// Plotly's cheapest update, `animate` without a redraw, still validates every trace against its schema: about a
// millisecond a trace, which twenty shapes cannot afford at 60 frames a second. A browser test checks that moving a
// figure and redrawing it give the same picture.
/** @import {Trace} from "./types.js" */

/** @typedef {(value: number) => number} Scale From data to pixels. */

const FAR = 1e5; // pixels: browsers drop a path with a huge coordinate

/** @param {{range: number[], type: string}} axis @param {number} from @param {number} to Its ends, in pixels. @returns {Scale} */
export function scale({ range: [low, high], type }, from, to) {
  const slope = (to - from) / (high - low);
  return (value) => {
    const pixels = from + ((type === "log" ? Math.log10(Math.max(value, 0)) : value) - low) * slope;
    return Math.round(Math.min(Math.max(pixels, -FAR), FAR) * 10) / 10;
  };
}

export class Mover {
  #path = "";

  /** @param {Element} plot @param {Trace} trace As it was drawn. */
  constructor(plot, trace) {
    const all = (/** @type {string} */ selector) =>
      /** @type {SVGElement[]} */ ([...plot.querySelectorAll(`.trace${trace.uid} ${selector}`)]);
    this.trace = trace;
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
    const { mode, marker, line } = this.trace;
    const marked = mode.includes("markers");
    let [path, pen, count, left, top] = ["", "M", 0, 0, 0];
    for (let i = 0; i < x.length; i++) {
      if (x[i] === null) pen = "M";
      else {
        [left, top] = [across(x[i]), up(y[i])];
        path += `${pen}${left},${top}`;
        pen = "L";
        if (marked)
          this.markers[count++]?.setAttribute(
            "transform",
            `translate(${left},${top}) scale(${marker.size / this.size || 0})`,
          );
      }
    }
    if (this.line) this.line.style.strokeWidth = `${line.width}px`;
    if (path !== this.#path) {
      this.#path = path;
      this.line?.setAttribute("d", path);
      this.fill?.setAttribute("d", `${path}Z`);
      for (const spare of this.spare.splice(0)) spare.setAttribute("d", "");
      this.text?.setAttribute("x", String(left));
      this.text?.setAttribute("y", String(top));
    }
    const lineMissing = !this.line && mode.includes("lines") && path.includes("L");
    return !lineMissing && (!marked || count === this.markers.length);
  }
}

/** The labels and grid lines of one axis. They keep their values, and slide to where a new range puts those. */
export class Ticks {
  readable = true;

  /** @param {Element} plot @param {"x" | "y"} name @param {number[]} range As drawn. @param {number[]} ends Its ends, in pixels. */
  constructor(plot, name, [low, high], [from, to]) {
    const nodes = /** @type {SVGElement[]} */ ([
      ...plot.querySelectorAll(`.${name}tick text, .${name}grid, .${name}zl`),
    ]);
    this.name = name;
    this.span = high - low;
    this.from = from;
    this.to = to;
    this.ticks = nodes.map((node) => {
      const [, x, y] = node.getAttribute("transform")?.match(/translate\((.*?),(.*?)\)/) ?? [];
      return { node, value: low + ((Number(name === "x" ? x : y) - from) / (to - from)) * (high - low) };
    });
  }

  /** @param {number[]} range */
  slide([low, high]) {
    const inside = this.ticks.filter(({ node, value }) => node.tagName === "text" && low <= value && value <= high);
    this.readable = inside.length >= 2 && high - low < 2.2 * this.span;
    for (const { node, value } of this.ticks) {
      const part = (value - low) / (high - low);
      const pixels = this.from + part * (this.to - this.from);
      node.setAttribute("transform", this.name === "x" ? `translate(${pixels},0)` : `translate(0,${pixels})`);
      node.style.visibility = part < -1e-3 || part > 1.001 ? "hidden" : "";
    }
  }

  /** Before Plotly reuses the nodes. */
  release() {
    for (const { node } of this.ticks) node.style.visibility = "";
  }
}
