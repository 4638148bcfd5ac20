// A plot under the time cursor: click to seek, drag to zoom.
/** @import {Curve, Moment, Numbers, Plot, Range, Theme, Trace, Words} from "../types.js" */
import { pixelOf, steadyRange, trace, within } from "./curves.js";
import { areZero, figure, noiseIn, typicalSizes } from "./digits.js";
import { cssColour, el, setText } from "../dom.js";
import { Figure, label, paint } from "./figure.js";
import { Legend } from "./legend.js";
import { momentAt, nearest } from "../runtime/samples.js";

/**
 * @typedef {{plot: Plot, times: Numbers}} Layer
 * @typedef {{seek: (t: number) => void, zoom: (range: Range | null) => void, span: () => Range | null}} TimeAxis
 */

/** Curves that are zero throughout fold away, unless no others would be left. @param {Layer} layer @returns {Layer} */
function withoutZeros({ plot, times }) {
  const zero = areZero(plot.curves.map(({ y }) => y));
  const curves = plot.curves.filter(({ folds }, i) => !(zero[i] && folds) || plot.x_label || plot.log_y);
  return { times, plot: zero.every(Boolean) ? plot : { ...plot, curves } };
}

export class PlotPanel {
  /** @type {{now: Layer, pinned?: Layer, theme: Theme} | undefined} */
  #content;
  /** @type {Range | null} */
  #x = null;
  /** @type {Range | null} */
  #y = null;
  #margin = { l: 0, r: 0, t: 0, b: 0 };
  /** @type {HTMLElement[]} */
  #dots = [];
  /** @type {number[]} */
  #typical = [];
  #noise = 0;
  /** @type {{curve: Curve, style: Trace, samples: import("./curves.js").Samples}[]} */
  #drawn = [];
  /** The names of the curves that stand out. @type {string[]} */
  lit = [];

  /** @param {TimeAxis} time @param {Set<string>} hidden @param {Words} words @param {() => void} redrawn */
  constructor(time, hidden, words, redrawn) {
    this.time = time;
    const redraw = () => {
      this.refit();
      this.#draw();
      redrawn();
    };
    this.figure = new Figure(redraw);
    this.legend = new Legend(hidden, redraw, words);
    this.cursor = el("div", { class: "cursor" });
    this.brush = el("div", { class: "brush", hidden: true });
    this.xLabel = el("div", { class: "x-label" });
    this.figure.element.append(this.cursor, this.brush);
    this.element = el("div", { class: "plot" }, this.figure.element, this.legend.element, this.xLabel);
    this.figure.element.onpointerdown = (event) => this.#press(event);
    this.figure.element.ondblclick = () => time.zoom(null);
  }

  /** Choose the axes afresh. */
  refit() {
    this.#x = this.#y = null;
    this.figure.forget();
  }

  /** @param {Layer} now @param {Layer | undefined} pinned @param {Theme} theme */
  load(now, pinned, theme) {
    if (now.plot.name !== this.#content?.now.plot.name) this.refit();
    const all = now.plot.curves;
    now = withoutZeros(now);
    this.#content = { now, pinned: pinned && withoutZeros(pinned), theme };
    const { name, label, curves, x_label } = now.plot;
    this.figure.identify(name, label);
    this.legend.list(
      name,
      curves,
      all.filter((curve) => !curves.includes(curve)),
    );
    this.#typical = curves.map(({ y }) => typicalSizes(y, 0)[0]);
    this.#noise = noiseIn(curves.map(({ y }) => y));
    setText(this.xLabel, x_label || "t (s)");
    this.element.classList.toggle("timed", !x_label);
    this.#draw();
  }

  #draw() {
    if (!this.#content || !this.figure.visible) return;
    const { now, pinned, theme } = this.#content;
    const { plot, times } = now;
    const span = plot.x_label ? null : (this.time.span() ?? [0, times.data[times.data.length - 1]]);
    const anyLit = plot.curves.some(({ name }) => this.lit.includes(name));
    this.#drawn = [...(pinned ? [pinned] : []), now].flatMap((layer) =>
      layer.plot.curves
        .filter(({ name }) => !this.legend.hides(name))
        .map((curve) => ({
          style: this.#style(curve, theme, layer !== now, anyLit),
          curve,
          samples: within((curve.x ?? layer.times).data, curve.y.data, span),
        })),
    );
    const along = (/** @type {"x" | "y"} */ axis) => this.#drawn.map(({ samples }) => samples[axis]);
    this.#x = span ?? steadyRange(along("x"), plot.log_x, this.#x);
    this.#y = steadyRange(along("y"), plot.log_y, this.#y);
    const pixel = span ? pixelOf(span, this.#y, plot.log_y, this.figure) : undefined;
    const styles = this.#drawn.map(({ style }) => style);
    const points = this.#drawn.map(({ curve, samples }) =>
      trace(samples, curve.wrap, Boolean(span), curve.markers ? undefined : pixel),
    );
    const longTicks = !plot.log_y && this.#y[1] - this.#y[0] < 0.003; // such as −0.00015
    this.#margin = {
      l: Math.round((longTicks ? 60 : 44) * theme.zoom),
      r: span ? Math.round(38 * theme.zoom) : 10,
      t: 4,
      b: Math.round(20 * theme.zoom),
    };
    /** @param {Range} range @param {boolean} log @param {number} nticks */
    const axis = (range, log, nticks) => ({
      range,
      nticks,
      tickangle: 0,
      ticklabeloverflow: "allow", // checking for overflow measures every label
      type: log ? "log" : "linear",
      gridcolor: theme.grid,
      zerolinecolor: theme.faint,
      exponentformat: "power",
      minexponent: 4,
      ...(log && range[1] - range[0] > 1.5
        ? { dtick: Math.ceil((range[1] - range[0]) / Math.max(4, nticks - 1)) }
        : {}),
    });
    this.figure.draw(styles, points, {
      margin: this.#margin,
      font: { family: theme.font, size: 12 * theme.zoom, color: theme.ink },
      xaxis: { ...axis(this.#x, plot.log_x, 7), zeroline: !span },
      yaxis: axis(this.#y, plot.log_y, this.figure.height < 130 * theme.zoom ? 4 : 6),
    });

    this.cursor.hidden = !span;
    const wanted = span ? 0 : plot.curves.length;
    while (this.#dots.length > wanted) this.#dots.pop()?.remove();
    while (this.#dots.length < wanted) this.#dots.push(this.figure.element.appendChild(el("div", { class: "now" })));
  }

  /** @param {Curve} curve @param {Theme} theme @param {boolean} ghost @param {boolean} anyLit */
  #style(curve, theme, ghost, anyLit) {
    const lit = this.lit.includes(curve.name);
    const color = paint(curve.colour, theme);
    return {
      name: label(curve.label),
      meta: { ghost },
      mode: curve.markers ? "markers" : "lines",
      opacity: anyLit && !lit ? 0.15 : ghost ? 0.3 : 1,
      line: { color, width: (lit ? 3.5 : 2) * theme.zoom ** 1.5, dash: curve.dash, simplify: false },
      marker: { color, size: 6 * theme.zoom },
    };
  }

  /** How far along each axis a point is, from 0 to 1. @param {number} x @param {number} y */
  fractions(x, y) {
    const plot = this.#content?.now.plot;
    /** @param {number} value @param {Range | null} range @param {boolean} [log] */
    const part = (value, range, log) =>
      range ? ((log ? Math.log10(value) : value) - range[0]) / (range[1] - range[0]) : 0;
    return [part(x, this.#x, plot?.log_x), part(y, this.#y, plot?.log_y)];
  }

  /** Pixels from the top left. @param {number} x @param {number} y */
  #place(x, y) {
    const { l, r, t, b } = this.#margin;
    const { width, height } = this.figure;
    const [across, up] = this.fractions(x, y);
    return [l + across * (width - l - r), height - b - up * (height - t - b)];
  }

  /** Where each curve is at a time, on a plot that is not against time. Null for one with no dot. @param {number} t */
  dotsAt(t) {
    if (!this.#content?.now.plot.x_label) return [];
    const { plot, times } = this.#content.now;
    const { index } = nearest(momentAt(times, t));
    return plot.curves.map(({ x, y, cursor, name, colour }) =>
      x && cursor && index < y.data.length && !this.legend.hides(name)
        ? { x: x.data[index], y: y.data[index], colour }
        : null,
    );
  }

  /** For a picture of any size: Plotly's layout, and its traces with every sample. @returns {{data: Trace[], layout: any}} */
  get whole() {
    const timed = !this.#content?.now.plot.x_label;
    return {
      data: this.#drawn.map(({ curve, style, samples }) => ({ ...style, ...trace(samples, curve.wrap, timed) })),
      layout: structuredClone(/** @type {any} */ (this.figure.plot).layout),
    };
  }

  /** Move the cursor, which costs no layout. @param {number} t */
  show(t) {
    if (!this.figure.visible) return;
    const [left] = this.#place(t, 1);
    this.cursor.style.transform = `translateX(${left < this.#margin.l - 1 ? -99 : left}px)`;
    const places = this.dotsAt(t);
    this.#dots.forEach((dot, i) => {
      const at = places[i];
      dot.hidden = !at;
      if (!at) return;
      dot.style.color = cssColour(at.colour);
      dot.style.transform = `translate(${this.#place(at.x, at.y).join("px,")}px)`;
    });
  }

  /** @param {Plot} plot Of the newest run, which a live drawing may be a few samples behind. @param {Moment} moment */
  print(plot, { index }) {
    this.#content?.now.plot.curves.forEach(({ name }, i) => {
      const curve = plot.curves.find((other) => other.name === name);
      if (!curve?.cursor || (curve.x && !plot.x_label)) return setText(this.legend.values[i], "");
      const { data } = curve.y;
      const how = plot.log_y ? { digits: 3 } : { typical: this.#typical[i], noise: this.#noise };
      setText(this.legend.values[i], figure(data[plot.holds ? Math.min(index, data.length - 1) : index], how));
    });
  }

  /** @param {PointerEvent} down */
  #press(down) {
    const [surface, range, now] = [this.figure.element, this.#x, this.#content?.now];
    if (down.button || !range || !now) return;
    const box = surface.getBoundingClientRect();
    const from = down.clientX - box.left;
    if (now.plot.x_label) return this.#seekNearest(now, from, down.clientY - box.top);
    const { l, r } = this.#margin;
    const timeAt = (/** @type {number} */ pixels) =>
      range[0] + Math.min(Math.max((pixels - l) / (box.width - l - r), 0), 1) * (range[1] - range[0]);
    surface.setPointerCapture(down.pointerId);
    surface.onpointermove = ({ clientX }) => {
      const to = clientX - box.left;
      this.brush.hidden = Math.abs(to - from) < 8;
      Object.assign(this.brush.style, { left: `${Math.min(from, to)}px`, width: `${Math.abs(to - from)}px` });
    };
    surface.onpointerup = ({ clientX }) => {
      const [a, b] = [timeAt(from), timeAt(clientX - box.left)].sort((p, q) => p - q);
      if (this.brush.hidden) this.time.seek(timeAt(from));
      else if (b - a > 1e-3) this.time.zoom([a, b]);
    };
    surface.onlostpointercapture = () => {
      surface.onpointermove = surface.onpointerup = null;
      this.brush.hidden = true;
    };
  }

  /** @param {Layer} layer @param {number} left @param {number} top */
  #seekNearest({ plot, times }, left, top) {
    const curve = plot.curves.find(({ cursor }) => cursor);
    const distances = curve?.x?.data.map((x, i) => {
      const [px, py] = this.#place(x, curve.y.data[i]);
      return Math.hypot(px - left, py - top);
    });
    if (distances) this.time.seek(times.data[distances.indexOf(Math.min(...distances))] ?? 0);
  }
}
