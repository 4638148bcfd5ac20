// One Plotly drawing, updated the cheap way whenever only its points have moved.
/** @import {Theme, Trace} from "../types.js" */
import { SUBSCRIPT, changeDetector, el } from "../dom.js";
import { Mover, scale } from "./mover.js";
import { Ticks } from "./ticks.js";

/** Our copy of Plotly. Streamlit's own charts bring another, which takes over `window.Plotly`. @type {any} */
export let Plotly;

/** @param {string} [url] Where to fetch it, unless it is on the page already. */
export async function loadPlotly(url) {
  if (url && !Plotly) {
    await new Promise((onload, onerror) => document.head.append(el("script", { src: url, onload, onerror })));
  }
  Plotly ??= /** @type {any} */ (window).Plotly;
}

/** Plotly reads a little HTML in its labels; this keeps text as text. @param {string} text */
export function label(text) {
  const plain = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return plain.replace(SUBSCRIPT, "<sub>$1$2</sub>");
}

/** @param {string} colour @param {Theme} theme */
export function paint(colour, theme) {
  return colour === "ink" || colour === "faint" ? theme[colour] : colour;
}

const REDRAW_AT_MOST = 300; // ms between redraws for a line that Plotly left out, as it does while one is out of sight

/**
 * @typedef {{range: number[], type: string, visible?: boolean, zeroline?: boolean, showticklabels?: boolean,
 *   tickvals?: number[], ticktext?: string[]}} Axis
 * @typedef {{margin: {l: number, r: number, t: number, b: number}, xaxis: Axis, yaxis: Axis, font?: object}} Layout
 */

export class Figure {
  #restyled = changeDetector();
  #redrawn = 0;
  /** @type {Ticks[]} */
  #ticks = [];
  /** @type {Trace[]} */
  #styles = [];
  /** @type {Layout | undefined} */
  #layout;
  /** @type {Mover[]} */
  #movers = [];
  width = 0;
  height = 0;

  /** @param {() => void} resized */
  constructor(resized) {
    this.plot = el("div", { class: "plotly-target", role: "img" });
    this.element = el("div", { class: "figure" }, this.plot);
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      resized();
    });
    this.observer.observe(this.element);
  }

  get visible() {
    return this.width > 40 && this.height > 40;
  }

  /** In pixels. A figure that has no room on the page is still of a size that Plotly can draw. */
  get size() {
    return this.visible ? { width: this.width, height: this.height } : { width: 400, height: 150 };
  }

  /** @param {string} name @param {string} description */
  identify(name, description) {
    if (this.plot.dataset.plot !== name) this.plot.dataset.plot = name;
    if (this.plot.ariaLabel !== description) this.plot.ariaLabel = description;
  }

  /**
   * A redraw costs about fifty times as much as moving the points, so it waits for a change of style.
   * @param {Trace[]} styles @param {Trace[]} points @param {Layout} layout
   */
  draw(styles, points, layout) {
    const { width, height } = this.size;
    [this.#styles, this.#layout] = [styles, layout];
    const fixed = styles.map((style) => ({
      ...style,
      opacity: 0,
      line: { ...style.line, width: 0 },
      marker: { ...style.marker, size: style.marker?.size > 0 },
    }));
    const [x, y] = [layout.xaxis, layout.yaxis].map((axis) => ({
      ...axis,
      range: null,
      tickvals: null,
      ticktext: null,
    }));
    if (this.#restyled([fixed, width, height, layout.margin, layout.font, x, y])) return this.#redraw(points);
    this.#movers.forEach(({ trace }, i) => Object.assign(trace, styles[i]));
    if (!this.#shift(points) || !this.#rescale(layout)) this.#redraw(points);
  }

  /** @param {Layout} layout @returns {boolean} False if Plotly must draw again. */
  #rescale({ xaxis, yaxis }) {
    const drawn = /** @type {any} */ (this.plot).layout;
    return Object.entries({ xaxis, yaxis }).every(([name, axis], i) => {
      if (String(drawn[name].range) === String(axis.range)) return true;
      Object.assign(drawn[name], structuredClone(axis));
      return axis.visible === false || this.#ticks[i].follow(axis);
    });
  }

  /** Make the next drawing a full one. */
  forget() {
    this.#restyled(null);
  }

  /** @param {Trace[]} points For every trace. */
  move(points) {
    if (!this.#shift(points) && performance.now() - this.#redrawn > REDRAW_AT_MOST) this.#redraw(points);
  }

  /** @param {Trace[]} points */
  #shift(points) {
    if (!this.#layout) return true;
    const { margin, xaxis, yaxis } = this.#layout;
    const { width, height } = this.size;
    const across = scale(xaxis, 0, width - margin.l - margin.r);
    const up = scale(yaxis, height - margin.t - margin.b, 0);
    return this.#movers.map((mover, i) => mover.move(points[i], across, up)).every(Boolean);
  }

  /** @param {Trace[]} points */
  #redraw(points) {
    const clear = "rgba(0,0,0,0)";
    const { width, height } = this.size;
    const layout = { width, height, showlegend: false, paper_bgcolor: clear, plot_bgcolor: clear, ...this.#layout };
    const traces = this.#styles.map((style, i) => ({ type: "scatter", uid: `s${i}`, ...style, ...points[i] }));
    for (const ticks of this.#ticks) ticks.release();
    // Plotly empties the node of a point without text, and never fills it again when another shape takes its place.
    for (const node of this.plot.querySelectorAll(".textpoint:empty")) node.remove();
    Plotly.react(this.plot, traces, structuredClone(layout), { staticPlot: true });
    const { margin } = /** @type {Layout} */ (this.#layout);
    this.#ticks = [
      new Ticks(this.plot, "x", [margin.l, width - margin.r]),
      new Ticks(this.plot, "y", [height - margin.b, margin.t]),
    ];
    this.#movers = traces.map((trace) => new Mover(this.plot, trace));
    this.#redrawn = performance.now();
  }

  destroy() {
    this.observer.disconnect();
    Plotly.purge(this.plot);
    this.element.remove();
  }
}
