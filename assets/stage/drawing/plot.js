// A plot under the time cursor: click to seek, drag to zoom.
/** @import {Curve, Moment, Numbers, Plot, Range, Theme, Trace, Words} from "../types.js" */
import { Afterimage } from "./afterimage.js";
import { isConstant, pixelOf, steadyRange, trace, within } from "./curves.js";
import { alike, areZero, figure, noiseIn, typicalSizes } from "./digits.js";
import { changeDetector, el, rich, setText } from "../dom.js";
import { Figure, label, paint } from "./figure.js";
import { Legend } from "./legend.js";
import { markElement, markOf } from "./marks.js";
import { momentAt, nearest } from "../runtime/samples.js";
import { ticksFor } from "./ticks.js";

const LABEL_ROOM = { x: 56, y: 24 }; // pixels along an axis for each of its labels
const ROOM_FOR_POINTS = 0.5; // separate points, such as poles, need room to be seen moving

/**
 * @typedef {{plot: Plot, times: Numbers}} Layer
 * @typedef {{seek: (t: number) => void, zoom: (range: Range | null) => void, span: () => Range | null}} TimeAxis
 * @typedef {{curve: Curve, style: Trace, samples: import("./curves.js").Samples, pin?: number}} Drawn
 * @typedef {{now: Layer, pinned: (Layer | undefined)[], before?: Layer, theme: Theme}} Content
 */

/** Curves that are zero throughout fold away, unless no others would be left. @param {Layer} layer @returns {Layer} */
function withoutZeros({ plot, times }) {
  const zero = areZero(plot.curves.map(({ y }) => y));
  const curves = plot.curves.filter(({ folds }, i) => !(zero[i] && folds) || plot.x_label || plot.log_y);
  return { times, plot: zero.every(Boolean) ? plot : { ...plot, curves } };
}

/** Whether a plot has nothing to show but its values. A live one may change at any moment. @param {Layer} layer */
function staysLevel({ plot, times }) {
  const live = times.data instanceof Float64Array;
  return !live && !plot.x_label && !plot.log_y && plot.curves.every(({ y, x }) => !x && isConstant(y.data));
}

/** Where the pinned runs' numbers stand: each run's at its own place along its curve. @param {Drawn[]} drawn */
function numbersOn(drawn) {
  return drawn.flatMap(({ pin, samples: { x, y } }) => {
    const index = Math.floor((0.17 + 0.18 * (pin ?? 0)) * y.length);
    return pin && index < y.length ? { pin, x: x[index], y: y[index] } : [];
  });
}

export class PlotPanel {
  /** @type {Content | undefined} */
  #content;
  /** @type {Range | null} */
  #x = null;
  /** @type {Range | null} */
  #y = null;
  #margin = { l: 0, r: 0, t: 0, b: 0 };
  /** The names of all the plot's curves. A curve's place here gives it its mark. @type {string[]} */
  #names = [];
  /** @type {HTMLElement[]} */
  #marks = [];
  #newPlot = changeDetector();
  #newMarks = changeDetector();
  #newFolded = changeDetector();
  #newAfterimage = changeDetector();
  #afterimage = new Afterimage();
  /** The first curve in the afterimage. Its numbers tell its run from any other. @type {Numbers | undefined} */
  #remembered;
  /** @type {number[]} */
  #typical = [];
  #noise = 0;
  #pointed = "";
  /** The names of the curves that stand out. @type {string[]} */
  lit = [];
  /** Whether a plot below this one has the labels of the time axis. */
  sharesTime = false;
  /** Whether every curve has been level since the axes were last chosen, so that its value says it all. */
  constant = false;
  #varied = false;

  /** @param {TimeAxis} time @param {Set<string>} hidden @param {Words} words @param {() => void} redrawn */
  constructor(time, hidden, words, redrawn) {
    this.time = time;
    this.words = words;
    const redraw = () => {
      this.#draw();
      redrawn();
    };
    this.figure = new Figure(redraw);
    this.legend = new Legend(hidden, () => {
      this.#x = this.#y = null;
      redraw();
    });
    this.legend.pointed = (name) => {
      this.#pointed = name;
      this.#draw();
    };
    this.cursor = el("div", { class: "cursor" });
    this.brush = el("div", { class: "brush", hidden: true });
    this.xLabel = el("div", { class: "x-label" });
    this.factor = el("div", { class: "factor" });
    this.folded = el("div", { class: "folded" });
    this.numbers = el("div", { "aria-hidden": true });
    this.marks = el("div", { class: "marks" });
    this.figure.element.append(
      this.numbers,
      this.cursor,
      this.marks,
      this.brush,
      this.xLabel,
      this.factor,
      this.folded,
    );
    this.element = el("div", { class: "plot" }, this.figure.element);
    this.figure.element.onpointerdown = (event) => this.#press(event);
    this.figure.element.ondblclick = () => time.zoom(null);
  }

  /** Choose the axes afresh. */
  refit() {
    this.#x = this.#y = null;
    this.#varied = false;
  }

  /** @param {Layer} whole @param {(Layer | undefined)[]} pins @param {Theme} theme @param {Layer} [before] */
  load(whole, pins, theme, before) {
    if (this.#newPlot([whole.plot.name, whole.plot.headings])) this.refit();
    const [now, pinned] = [withoutZeros(whole), pins.map((layer) => layer && withoutZeros(layer))];
    this.#content = { now, pinned, before, theme };
    // A plot that has once moved keeps its room, or the page would jump to and fro in a drag.
    this.#varied ||= !staysLevel(now);
    this.constant = !this.#varied && !pinned.length;
    const { name, label, curves, x_label } = now.plot;
    this.#names = whole.plot.curves.map((curve) => curve.name);
    const entries = curves.map((curve) => ({ ...curve, mark: this.#names.indexOf(curve.name) }));
    this.figure.identify(name, label);
    this.legend.list(name, entries, this.constant ? this.words.constant : "");
    if (this.#newMarks(entries.map(({ mark, colour }) => [mark, colour]))) {
      this.#marks = entries.map(({ mark, colour }) => markElement(mark, colour));
      this.marks.replaceChildren(...this.#marks);
    }
    const zero = whole.plot.curves.filter((curve) => !curves.includes(curve)).map((curve) => curve.label);
    if (this.#newFolded(zero)) {
      this.folded.hidden = !zero.length;
      this.folded.replaceChildren(rich(this.words.always_zero + zero.join(this.words.list_separator)));
    }
    this.#typical = alike(curves.map(({ y }) => typicalSizes(y, 0)[0]));
    this.#noise = noiseIn(curves.map(({ y }) => y));
    this.element.classList.toggle("timed", !x_label);
    this.#draw();
  }

  /** The curves of a layer that are not hidden. @param {Layer} layer @param {Theme} theme @param {string} ghost Its name, if it is one. @returns {Drawn[]} */
  #curvesOf({ plot, times }, theme, ghost) {
    const shown = plot.curves.filter(({ name }) => !this.legend.hides(name));
    const lit = this.#pointed ? [this.#pointed] : this.lit;
    const anyLit = shown.some(({ name }) => lit.includes(name));
    return shown.map((curve) => {
      const [isLit, color] = [lit.includes(curve.name), paint(curve.colour, theme)];
      const style = {
        name: label(curve.label),
        meta: { ghost },
        mode: curve.markers ? "markers" : "lines",
        opacity: anyLit && !isLit ? 0.15 : ghost ? 0.38 : 1,
        line: { color, width: (isLit ? 3.5 : 2) * theme.zoom ** 1.5, dash: curve.dash, simplify: false },
        marker: { color, size: (curve.y.data.length > 12 ? 6 : 10) * theme.zoom, symbol: this.#markOf(curve).symbol },
      };
      return { curve, style, samples: within((curve.x ?? times).data, curve.y.data, plot.x_label ? null : this.#x) };
    });
  }

  /** @param {Curve} curve */
  #markOf({ name }) {
    return markOf(Math.max(this.#names.indexOf(name), 0));
  }

  /** Bring the axes up to date, and give the curves that they hold. @param {Content} content */
  #fit({ now, pinned, theme }) {
    const { plot, times } = now;
    if (!plot.x_label) this.#x = this.time.span() ?? [0, times.data[times.data.length - 1]];
    const ghosts = pinned.flatMap((layer, i) => {
      const curves = layer ? this.#curvesOf(layer, theme, `${this.words.pinned} ${i + 1}`) : [];
      // With several pinned runs, each has its number on its first curve.
      return curves.map((each, k) => ({ ...each, pin: pinned.length > 1 && !k ? i + 1 : 0 }));
    });
    const drawn = [...ghosts, ...this.#curvesOf(now, theme, "")];
    const along = (/** @type {"x" | "y"} */ axis) => drawn.map(({ samples }) => samples[axis]);
    const room = plot.curves.every(({ markers, y }) => markers && y.data.length <= 4) ? ROOM_FOR_POINTS : undefined;
    const x = plot.x_label ? steadyRange(along("x"), plot.log_x, this.#x, room) : /** @type {Range} */ (this.#x);
    const y = steadyRange(along("y"), plot.log_y, this.#y, room);
    [this.#x, this.#y] = [x, y];
    return { drawn, x, y };
  }

  /** The look of an axis, on screen and in a picture. @param {Range} range @param {boolean} log @param {Theme} theme */
  #axis(range, log, theme) {
    const type = log ? "log" : "linear";
    return { range, type, tickangle: 0, gridcolor: theme.grid, zerolinecolor: theme.faint, zeroline: !log };
  }

  #draw() {
    if (!this.#content || !(this.figure.visible || this.constant)) return;
    const { now, before, theme } = this.#content;
    const { x_label, log_x, log_y } = now.plot;
    const { drawn, x, y } = this.#fit(this.#content);
    const { size } = this.figure;
    const labelled = Boolean(x_label) || !this.sharesTime;
    const [l, r, t, b] = [48, 12, 6, x_label ? 34 : labelled ? 19 : 6].map((side) => Math.round(side * theme.zoom));
    const across = ticksFor(x, log_x, (size.width - l - r) / (LABEL_ROOM.x * theme.zoom));
    const up = ticksFor(y, log_y, Math.min((size.height - t - b) / (LABEL_ROOM.y * theme.zoom), 9));
    /** @param {import("./ticks.js").Marked} ticks @param {boolean} showticklabels */
    const marked = ({ values, texts }, showticklabels) => ({
      tickvals: values,
      ticktext: texts,
      showticklabels,
      ticklabeloverflow: "allow", // checking for overflow measures every label
    });
    const layout = {
      margin: (this.#margin = { l, r, t, b }),
      font: { family: theme.font, size: 12 * theme.zoom, color: theme.ink },
      xaxis: { ...this.#axis(x, log_x, theme), ...marked(across, labelled), zeroline: Boolean(x_label) && !log_x },
      yaxis: { ...this.#axis(y, log_y, theme), ...marked(up, true) },
    };
    const pixel = log_x ? undefined : pixelOf(x, y, log_y, size);
    const pointsOf = (/** @type {Drawn} */ { curve, samples }) =>
      trace(samples, curve.wrap, !x_label, curve.markers ? undefined : pixel);
    this.figure.draw(
      drawn.map(({ style }) => style),
      drawn.map(pointsOf),
      layout,
    );

    const moved = before && this.#newAfterimage([x, y, size, layout.margin, theme, x_label, [...this.legend.hidden]]);
    const first = before?.plot.curves.at(0)?.y;
    if (moved || first !== this.#remembered) {
      const old = before ? this.#curvesOf(withoutZeros(before), theme, this.words.before) : [];
      this.#afterimage.draw(
        old.map((each) => ({ ...each.style, ...pointsOf(each) })),
        layout,
        size,
      );
      if (!this.#afterimage.element.isConnected) this.figure.plot.append(this.#afterimage.element);
      this.#remembered = first;
    }
    setText(this.xLabel, labelled ? `${x_label || "t (s)"} ${across.factor}`.trim() : "");
    setText(this.factor, up.factor);
    this.#number(drawn);
    this.cursor.toggleAttribute("hidden", Boolean(x_label));
    if (this.cursor.style.bottom !== `${b}px`) this.cursor.style.bottom = this.brush.style.bottom = `${b}px`;
  }

  /** @param {Drawn[]} drawn */
  #number(drawn) {
    const places = numbersOn(drawn);
    const numbers = /** @type {HTMLElement[]} */ ([...this.numbers.children]);
    for (const spare of numbers.splice(places.length)) spare.remove();
    places.forEach(({ pin, x, y }, i) => {
      const number = numbers[i] ?? this.numbers.appendChild(el("span", { class: "pin-number" }));
      setText(number, String(pin));
      number.style.transform = `translate(${this.#place(x, y).join("px,")}px)`;
    });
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
    const { width, height } = this.figure.size;
    const [across, up] = this.fractions(x, y);
    return [l + across * (width - l - r), height - b - up * (height - t - b)];
  }

  /** Where each curve is at a time. Null for one that has no mark, or is out of sight. @param {number} t */
  marksAt(t) {
    if (!this.#content) return [];
    const { plot, times } = this.#content.now;
    const { index } = nearest(momentAt(times, t));
    return plot.curves.map((curve) => {
      const follows = curve.cursor && Boolean(curve.x) === Boolean(plot.x_label) && index < curve.y.data.length;
      if (!follows || index >= (curve.x ?? times).data.length || this.legend.hides(curve.name)) return null;
      const [x, y] = [(curve.x ?? times).data[index], curve.y.data[index]];
      const inSight = this.fractions(x, y).every((part) => part >= 0 && part <= 1);
      return inSight ? { x, y, colour: curve.colour, ...this.#markOf(curve) } : null;
    });
  }

  /** For a picture of any size: Plotly's layout, and its traces with every sample. @returns {{data: Trace[], layout: any}} */
  get whole() {
    const content = /** @type {Content} */ (this.#content);
    const { now, before, theme } = content;
    const { x_label, log_x, log_y } = now.plot;
    const { drawn, x, y } = this.#fit(content);
    const old = before ? this.#curvesOf(withoutZeros(before), theme, this.words.before) : [];
    const data = [...old, ...drawn].map(({ curve, style, samples }) => ({
      ...style,
      ...trace(samples, curve.wrap, !x_label),
    }));
    const annotations = numbersOn(drawn).map(({ pin, x, y }) => ({
      x: log_x ? Math.log10(x) : x,
      y: log_y ? Math.log10(y) : y,
      text: String(pin),
      showarrow: false,
      bgcolor: theme.paper,
      bordercolor: theme.faint,
    }));
    const powers = { exponentformat: "power", minexponent: 4 };
    const layout = {
      annotations,
      font: { color: theme.ink },
      paper_bgcolor: theme.paper,
      plot_bgcolor: theme.paper,
      xaxis: { ...this.#axis([...x], log_x, theme), ...powers, zeroline: Boolean(x_label) && !log_x },
      yaxis: { ...this.#axis([...y], log_y, theme), ...powers },
    };
    return { data, layout };
  }

  /** The plot in the run on show, and then in each pinned one. */
  get layers() {
    return this.#content ? [this.#content.now, ...this.#content.pinned] : [];
  }

  /** Move the cursor, which costs no layout. @param {number} t @param {boolean} marked The marks rest during a drag. */
  show(t, marked) {
    if (!this.figure.visible) return;
    const [left] = this.#place(t, 1);
    this.cursor.style.transform = `translateX(${left < this.#margin.l - 1 ? -99 : left}px)`;
    if (this.marks.hidden === marked) this.marks.hidden = !marked;
    if (!marked) return;
    this.marksAt(t).forEach((at, i) => {
      this.#marks[i].style.transform = `translate(${(at ? this.#place(at.x, at.y) : [-99, 0]).join("px,")}px)`;
    });
  }

  /** @param {Plot} plot Of the newest run, which a live drawing may be a few samples behind. @param {Moment} moment */
  print(plot, { index }) {
    this.#content?.now.plot.curves.forEach(({ name }, i) => {
      const curve = plot.curves.find((other) => other.name === name);
      if (!curve?.cursor || (curve.x && !plot.x_label)) return this.legend.print(i, "");
      const { data } = curve.y;
      const how = plot.log_y ? { digits: 3 } : { typical: this.#typical[i], noise: this.#noise };
      this.legend.print(i, figure(data[plot.holds ? Math.min(index, data.length - 1) : index], how));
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
      const distance = Math.hypot(px - left, py - top);
      return Number.isNaN(distance) ? Infinity : distance;
    });
    if (distances) this.time.seek(times.data[distances.indexOf(Math.min(...distances))] ?? 0);
  }
}
