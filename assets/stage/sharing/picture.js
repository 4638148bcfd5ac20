// A plot as a picture that can stand alone: with its title, axes, legend and the values that made it.
/** @import {PlotPanel} from "../drawing/plot.js" */
/** @import {Plot, Setup, Theme, Trace} from "../types.js" */
import { download } from "../dom.js";
import { Plotly, label, paint } from "../drawing/figure.js";

const LINE_LENGTH = 120; // characters, of which a Chinese one counts as two
const LINE_HEIGHT = 17; // pixels
const AXIS_HEIGHT = 70; // pixels, for the ticks and the title below the plot

/** @param {string[]} phrases */
function wrapped(phrases) {
  /** @type {string[][]} */
  const lines = [[]];
  const length = (/** @type {string} */ text) => text.replace(/\p{Script=Han}/gu, "xx").length;
  for (const phrase of phrases) {
    if (length([...lines[lines.length - 1], phrase].join(";  ")) > LINE_LENGTH) lines.push([]);
    lines[lines.length - 1].push(phrase);
  }
  return lines.map((line) => label(line.join(";  ")));
}

/** Traces that draw nothing but a legend: each curve with its mark, and one faint entry for each other run. @param {Trace[]} data */
export function legendOf(data) {
  const others = new Map(data.filter(({ meta }) => meta.ghost).map((trace) => [trace.meta.ghost, trace]));
  /** @type {Trace[]} */
  const entries = [
    ...data
      .filter(({ meta }) => !meta.ghost)
      .map((trace) => ({ ...trace, mode: trace.mode.replace("lines", "lines+markers") })),
    ...[...others].map(([name, trace]) => ({ ...trace, name: label(name), line: { color: "grey" } })),
  ];
  return entries.map((entry) => ({ ...entry, x: [null], y: [null], marker: { ...entry.marker, size: 10 } }));
}

/**
 * @param {Setup} setup @param {Plot} plot @param {PlotPanel} panel @param {number} t @param {Theme} theme
 * @param {string[][]} captions The values of the run, and of the pinned ones.
 */
export async function savePicture({ scene }, plot, panel, t, theme, captions) {
  const { data, layout } = panel.whole;
  /** @type {Trace[]} */
  const traces = data.map((trace) => ({ ...trace, showlegend: false }));
  for (const { x, y, colour, symbol } of panel.marksAt(t).filter((mark) => mark !== null)) {
    const marker = { size: 13, symbol, color: paint(colour, theme), line: { color: theme.paper, width: 1.5 } };
    traces.push({ x: [x], y: [y], mode: "markers", marker, showlegend: false });
  }
  const marked = traces.length > data.length;
  traces.push(...legendOf(data));
  const moment = marked ? [[`● t = ${t.toFixed(2)} s`]] : [];
  const xaxis = { ...layout.xaxis, title: { text: label(plot.x_label || "t (s)"), standoff: 8 } };
  const yaxis = { ...layout.yaxis, title: { text: label(plot.y_label ?? plot.unit) } };
  const drawing = { data: traces, layout: { ...layout, xaxis, yaxis } };
  await saveDrawing(`${scene}-${plot.name}`, plot.y_label ?? plot.label, drawing, [...captions, ...moment]);
}

/** @param {string} name Of the file. @param {string} title @param {{data: Trace[], layout: any}} drawing @param {string[][]} captions */
export async function saveDrawing(name, title, { data, layout }, captions) {
  const lines = captions.flatMap(wrapped);
  const foot = LINE_HEIGHT * lines.length + 10;
  const corner = {
    xref: "paper",
    yref: "paper",
    x: 0,
    y: 0,
    xanchor: "left",
    yanchor: "top",
    xshift: -70,
    yshift: -AXIS_HEIGHT,
  };
  const full = {
    ...layout,
    showlegend: true,
    font: { ...layout.font, size: 15, family: "sans-serif" }, // a picture cannot use the page's own font
    margin: { l: 80, r: 20, t: 50, b: AXIS_HEIGHT + foot },
    title: { text: label(title) },
    annotations: [
      ...(layout.annotations ?? []),
      { ...corner, text: lines.join("<br>"), align: "left", showarrow: false, font: { size: 12 } },
    ],
  };
  const size = { width: 900, height: 450 + foot, scale: 2 };
  const picture = await Plotly.toImage({ data, layout: full }, { format: "png", ...size });
  download(picture, `${name}.png`);
}
