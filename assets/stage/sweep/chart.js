// The plot of a sweep: a curve, a family or a map, with a dot at the present values. A press goes to that point.
/** @import {Range, Theme, Trace, Values, Words} from "../types.js" */
/** @import {Named, Point} from "./measures.js" */
/** @import {Request} from "./request.js" */
/** @import {Study} from "./study.js" */
import { changeDetector, el, rich } from "../dom.js";
import { steadyRange } from "../drawing/curves.js";
import { Figure, label } from "../drawing/figure.js";
import { scale } from "../drawing/mover.js";
import { ticksFor } from "../drawing/ticks.js";
import { amount } from "./findings.js";
import { fixedRange, isLog } from "./request.js";
import { GAP, coloursFor, curveLayers, edgesOf, gapBands, mapPoints } from "./traces.js";

/**
 * @typedef {{study: Study, request: Request, measure: Named, theme: Theme,
 *   fit: {name: string, spots: import("./traces.js").Spot[]} | null}} Content
 * @typedef {{values: Values, point?: Point}} Place Some sliders' values, and what is measured there.
 */

const EXPONENT = /\^(−?[\d.]+)$/; // as a power law's name ends

/** @param {Named} named */
export function titled({ label: name, unit }) {
  return unit ? `${name} (${unit})` : name;
}

export class Chart {
  /** @type {Content | undefined} */
  #content;
  /** The measure's range, in decades if it is logarithmic. @type {Range | null} */
  #held = null;
  /** @type {Place | undefined} */
  #present;
  /** @type {Place | undefined} */
  #pointed;
  /** From the values along each axis to pixels. @type {((value: number) => number)[]} */
  #scales = [];
  #newSubject = changeDetector();
  #newLegend = changeDetector();

  /** @param {Words} words @param {(values: Values, held: boolean) => void} go */
  constructor(words, go) {
    this.words = words;
    this.figure = new Figure(() => this.#draw());
    this.legend = el("div", { class: "sweep-legend" });
    this.dot = el("div", { class: "sweep-dot", hidden: true });
    this.ring = el("div", { class: "sweep-dot pointed", hidden: true });
    this.tag = el("div", { class: "sweep-tag", hidden: true });
    this.figure.element.append(this.dot, this.ring, this.tag);
    this.#listen(go);
  }

  /** Choose the measure's range afresh. */
  refit() {
    this.#held = null;
  }

  /** @param {Content} content */
  load(content) {
    const { study, request } = (this.#content = content);
    const axes = study.axes.map(({ control, range }) => [control.name, range]);
    if (this.#newSubject([study.view, study.measure, axes, request.log])) this.refit();
    this.#draw();
  }

  /** @param {Place} present */
  mark(present) {
    this.#present = present;
    this.#showPlaces();
  }

  /** @param {Content} content @param {(number | null)[][]} lists @param {boolean} log @param {number} [room] @returns {Range} */
  #measureRange({ request, study }, lists, log, room) {
    const known = lists.map((list) => Float64Array.from(list.filter((value) => value !== null)));
    const own = steadyRange(known, log, study.view === "map" ? null : this.#held, room);
    if (study.complete && known[0].length) this.#held = own;
    const [from, to] = fixedRange(request, "measure").map((end) => (log ? Math.log10(end) : end));
    const span = own[1] - own[0];
    const low = Number.isFinite(from) ? from : own[0] >= to ? to - span : own[0];
    return [low, Number.isFinite(to) ? to : own[1] <= low ? low + span : own[1]];
  }

  #draw() {
    const content = this.#content;
    if (!content || !this.figure.visible) return;
    const { study, measure, theme } = content;
    const { width, height } = this.figure;
    const isMap = study.view === "map";
    const px = (/** @type {number} */ size) => Math.round(size * theme.zoom);
    const margin = { l: px(66), r: px(isMap ? 66 : 14), t: px(8), b: px(46) };
    /** @param {Named} named @param {Range} range @param {boolean} log @param {number} most */
    const axis = (named, range, log, most) => {
      const { values, texts, factor } = ticksFor(range, log, Math.min(most, 8));
      const title = { text: label(`${titled(named)} ${factor}`.trim()), standoff: px(6), font: { size: px(13) } };
      const lines = {
        gridcolor: theme.grid,
        zerolinecolor: theme.faint,
        ticks: "",
        showgrid: !isMap,
        zeroline: !isMap && !log,
      };
      const ticks = {
        tickvals: values,
        ticktext: texts,
        tickangle: 0,
        showticklabels: true,
        ticklabeloverflow: "allow",
      };
      return { range, type: log ? "log" : "linear", title, ...lines, ...ticks };
    };
    /** @param {import("./study.js").Axis} along @param {number} most */
    const sliderAxis = (along, most) => {
      const edges = edgesOf(along);
      const [from, to] = (isMap ? [edges[0], edges[edges.length - 1]] : along.range).map((end) =>
        along.log ? Math.log10(end) : end,
      );
      const room = isMap ? 0 : (to - from) / 50;
      return axis(along.control, [from - room, to + room], along.log, most);
    };
    const [columns, rows] = [width / px(75), height / px(55)];
    const log = isLog(content.request, "measure");
    const { styles, points, range } = isMap ? this.#map(content, log, rows) : this.#curves(content, log);
    const xaxis = sliderAxis(study.axes[0], columns);
    const yaxis = isMap ? sliderAxis(study.axes[1], rows) : axis(measure, range, log, rows);
    const font = { family: theme.font, size: px(13), color: theme.ink };
    this.figure.identify("sweep", `${measure.label}, ${study.axes.map(({ control }) => control.label).join(", ")}`);
    // Plotly places a title by the labels of the moment, which change without a redraw. So this one has a fixed place.
    const { text } = yaxis.title;
    const side = { xref: "paper", yref: "paper", x: 0, y: 0.5, xanchor: "left", xshift: -margin.l, textangle: -90 };
    const annotations = [{ ...side, text, showarrow: false }];
    const untitled = { ...yaxis, title: { text: "" }, uirevision: text };
    const more = { annotations, ...(isMap && { plot_bgcolor: GAP }) };
    this.figure.draw(styles, points, { margin, font, xaxis, yaxis: untitled, ...more });
    const [across, up] = [scale(xaxis, margin.l, width - margin.r), scale(yaxis, height - margin.b, margin.t)];
    this.#scales = [(value) => Number(across(value)), (value) => Number(up(value))];
    this.#list(content, styles);
    this.#showPlaces();
  }

  /** @param {Content} content @param {boolean} log */
  #curves(content, log) {
    const { study, fit, theme } = content;
    const layers = curveLayers(study, fit, log, theme, this.words);
    const lists = layers.filter(({ scales }) => scales).map(({ points }) => points.y);
    const range = this.#measureRange(content, lists, log);
    if (study.view === "curve") layers.push(gapBands(study, log ? [10 ** range[0], 10 ** range[1]] : range));
    const styles = layers.map(({ style }) => ({
      ...style,
      name: label(style.name ?? "").replace(EXPONENT, "<sup>$1</sup>"),
      text: style.name,
    }));
    return { styles, points: layers.map(({ points }) => points), range };
  }

  /** @param {Content} content @param {boolean} log @param {number} most How many labels the colour bar has room for. */
  #map(content, log, most) {
    const { study, theme } = content;
    const range = this.#measureRange(content, [study.points.map((point) => point?.value ?? null)], log, 0);
    const { values, texts, factor } = ticksFor(range, log, Math.min(most, 6));
    const colorbar = {
      tickvals: log ? values.map(Math.log10) : values,
      ticktext: texts,
      title: { text: label(`${factor} ${content.measure.unit}`.trim()) },
      thickness: 12 * theme.zoom,
      outlinewidth: 0,
      xpad: 4,
      ypad: 0,
    };
    this.figure.forget(); // a map cannot be moved point by point
    const style = { type: "heatmap", colorscale: coloursFor(range, log), zmin: range[0], zmax: range[1], colorbar };
    return { styles: [style], points: [mapPoints(study, log)], range };
  }

  /** @param {Content} content @param {Trace[]} styles */
  #list({ study }, styles) {
    const entries = styles.filter(({ text }) => text).map(({ text, line }) => [text, line.color, line.dash]);
    const heading = study.view === "family" ? [study.axes[1].control.label] : [];
    if (!this.#newLegend([heading, entries])) return;
    const entry = (/** @type {string[]} */ [text, colour, dash]) => {
      const [base, exponent] = text.split(EXPONENT);
      const name = rich(base);
      if (exponent) name.append(el("sup", {}, exponent));
      return el("span", {}, el("i", { class: dash, style: `color: ${colour}` }), name);
    };
    this.legend.replaceChildren(...heading.map(rich), ...entries.map(entry));
  }

  /** Where a place is on the axes. The height of a gap on a curve is NaN. @param {Place} place */
  coordinates({ values, point }) {
    const { axes, view } = /** @type {Content} */ (this.#content).study;
    const [x, y] = axes.map(({ control }) => Number(values[control.name] ?? control.default));
    return [x, view === "map" ? y : (point?.value ?? NaN)];
  }

  #showPlaces() {
    if (!this.#content || !this.#scales.length) return;
    const { width, height } = this.figure;
    const put = (/** @type {HTMLElement} */ mark, /** @type {Place | undefined} */ place) => {
      const [x, y] = place ? this.coordinates(place) : [NaN, NaN];
      const [left, top] = [this.#scales[0](x), Number.isNaN(y) ? height / 2 : this.#scales[1](y)];
      mark.hidden = !(left >= 0 && left <= width && top >= 0 && top <= height);
      mark.classList.toggle("nowhere", Number.isNaN(y));
      mark.style.translate = `${left}px ${top}px`;
      return mark.hidden || !place ? null : { place, left, top };
    };
    const present = put(this.dot, this.#present);
    const tagged = put(this.ring, this.#pointed) ?? present;
    this.tag.hidden = !tagged || (tagged === present && this.#content.study.view === "map");
    if (!tagged) return;
    const { place, left, top } = tagged;
    const { study, measure } = this.#content;
    const { value = NaN, why = "" } = place.point ?? {};
    const where = study.axes.map(({ control }) =>
      amount(Number(place.values[control.name] ?? control.default), control.unit),
    );
    const found = Number.isNaN(value) ? [] : [" → ", el("b", {}, amount(value, measure.unit, 4))];
    this.tag.replaceChildren(
      where.join(", "),
      ...found,
      ...(why && tagged !== present ? [el("p", {}, rich(why))] : []),
    );
    this.tag.dataset.side = `${top < height / 4 ? "below" : "above"} ${left > width * 0.4 ? "left" : "right"}`;
    this.tag.style.translate = `${left}px ${top}px`;
  }

  /** The point of the grid that is nearest to the pointer. @param {PointerEvent} event @returns {Place | undefined} */
  #under({ clientX, clientY }) {
    const study = this.#content?.study;
    if (!study || !this.#scales.length) return undefined;
    const box = this.figure.element.getBoundingClientRect();
    /** @param {number[]} values @param {number} axis */
    const nearest = (values, axis) => {
      const at = axis ? clientY - box.top : clientX - box.left;
      const distances = values.map((value) =>
        Number.isNaN(value) ? Infinity : Math.abs(this.#scales[axis](value) - at),
      );
      return distances.indexOf(Math.min(...distances));
    };
    const [across, up] = study.axes;
    const column = nearest(across.values, 0);
    const indexIn = (/** @type {number} */ row) => row * across.values.length + column;
    const heights =
      study.view === "map" ? up.values : up?.values.map((_, row) => study.points[indexIn(row)]?.value ?? NaN);
    const index = indexIn(heights ? nearest(heights, 1) : 0);
    return { values: study.changesAt(index), point: study.points[index] };
  }

  /** On one curve a press drags the slider. Elsewhere it changes two, when it is let go. @param {(values: Values, held: boolean) => void} go */
  #listen(go) {
    const surface = this.figure.element;
    /** @type {Values | null} */
    let dragged = null;
    const point = (/** @type {Place | undefined} */ place) => {
      this.#pointed = place;
      this.#showPlaces();
    };
    surface.onpointerdown = (event) => event.button || surface.setPointerCapture(event.pointerId);
    surface.onpointermove = (event) => {
      const place = this.#under(event);
      point(place);
      if (place && surface.hasPointerCapture(event.pointerId) && this.#content?.study.view === "curve")
        go((dragged = place.values), true);
    };
    surface.onpointerup = (event) => {
      const place = this.#under(event);
      if (place && surface.hasPointerCapture(event.pointerId)) go(place.values, false);
      dragged = null;
    };
    surface.onpointerleave = surface.onpointercancel = () => {
      if (dragged) go(dragged, false);
      dragged = null;
      point(undefined);
    };
  }
}
