// The curves from before a drag, left faintly under a plot.
//
// They lie on a layer of their own, which is painted again only if an axis moves. As more traces of the figure they
// would cost a full redraw at the start of every drag, and twice the painting during it.
/** @import {Trace} from "../types.js" */
import { el } from "../dom.js";
import { pathOf, scale } from "./mover.js";

const SVG = "http://www.w3.org/2000/svg";

export class Afterimage {
  #picture = document.createElementNS(SVG, "svg");
  element = el("div", { class: "afterimage" }, this.#picture);

  /** @param {Trace[]} traces @param {import("./figure.js").Layout} layout @param {{width: number, height: number}} size */
  draw(traces, { margin, xaxis, yaxis }, { width, height }) {
    const across = scale(xaxis, 0, width - margin.l - margin.r);
    const up = scale(yaxis, height - margin.t - margin.b, 0);
    const paths = /** @type {SVGElement[]} */ ([...this.#picture.children]);
    for (const spare of paths.splice(traces.length)) spare.remove();
    traces.forEach(({ x, y, mode, line, marker }, i) => {
      const path = paths[i] ?? this.#picture.appendChild(document.createElementNS(SVG, "path"));
      const strokes = pathOf(x, y, across, up);
      const dots = mode === "markers"; // a stroke of no length is a dot
      path.classList.toggle("js-line", true);
      path.setAttribute("d", dots && strokes ? `${strokes.replaceAll("L", "h0M")}h0` : strokes);
      const strokeLinecap = dots ? "round" : "";
      Object.assign(path.style, { stroke: line.color, strokeWidth: dots ? marker.size : line.width, strokeLinecap });
    });
    this.element.style.inset = `${margin.t}px ${margin.r}px ${margin.b}px ${margin.l}px`;
    this.element.hidden = !traces.length;
  }
}
