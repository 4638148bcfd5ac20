// One Plotly drawing, updated the cheap way whenever only its points have moved.
/** @import {Theme, Trace} from "./types.js" */
import { SUBSCRIPT, changeDetector, el } from "./dom.js";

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

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const superseded = () => {}; // Plotly rejects a frame that a later one replaced

export class Figure {
  #restyled = changeDetector();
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

  /** @param {string} name @param {string} description */
  identify(name, description) {
    if (this.plot.dataset.plot !== name) this.plot.dataset.plot = name;
    if (this.plot.ariaLabel !== description) this.plot.ariaLabel = description;
  }

  /**
   * A full redraw costs about ten times as much as moving the points, so it waits for a change of style or axes.
   * @param {Trace[]} styles @param {Trace[]} points @param {object} layout
   */
  draw(styles, points, layout) {
    const clear = "rgba(0,0,0,0)";
    const { width, height } = this;
    const full = { width, height, showlegend: false, paper_bgcolor: clear, plot_bgcolor: clear, ...layout };
    if (!this.#restyled([styles, full])) return this.move(points);
    if ("data" in this.plot) Plotly.animate(this.plot, [], AT_ONCE).catch(superseded);
    const traces = styles.map((style, i) => ({ type: "scatter", ...style, ...points[i] }));
    Plotly.react(this.plot, traces, structuredClone(full), { staticPlot: true });
  }

  /** @param {Trace[]} points For every trace. */
  move(points) {
    Plotly.animate(this.plot, { data: points }, AT_ONCE).catch(superseded);
  }

  destroy() {
    this.observer.disconnect();
    if ("data" in this.plot) {
      Plotly.animate(this.plot, [], AT_ONCE).catch(superseded);
      setTimeout(() => Plotly.purge(this.plot), 200); // once Plotly's own frame loop has stopped
    }
    this.element.remove();
  }
}
