// The motion for a slide: as a picture, or as a video with a plot beside it.
/** @import {Board} from "../drawing/board.js" */
/** @import {Motion} from "../drawing/motion.js" */
/** @import {Slot} from "../drawing/slot.js" */
import { download, el } from "../dom.js";
import { Plotly, label, paint } from "../drawing/figure.js";
import { legendOf } from "./picture.js";

const HEIGHT = 720; // pixels
const WIDTH = 640; // of the motion, and of the plot
const MARGIN = { l: 80, r: 24, t: 60, b: 150 };
const FORMATS = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"]; // the first plays in every slide program
const LONGEST = 30_000; // ms

/** @param {string} src */
async function loaded(src) {
  const image = el("img", { src });
  await image.decode();
  return image;
}

/** How much larger than on screen. @param {{width: number, height: number}} size */
function enlargement({ width, height }) {
  return Math.min(WIDTH / width, HEIGHT / height);
}

/** Each view as it is on screen now. @param {Board} board */
function snapshots({ motions }) {
  const svgs = motions.flatMap(({ figure }) => figure.plot.querySelector(".main-svg") ?? []);
  const sources = svgs.map((svg) => encodeURIComponent(new XMLSerializer().serializeToString(svg)));
  return Promise.all(sources.map((source) => loaded(`data:image/svg+xml,${source}`)));
}

/** @param {Board} board @param {number} parts @param {number} scale */
function blank({ theme }, parts, scale) {
  const canvas = el("canvas", { width: scale * parts * WIDTH, height: scale * HEIGHT });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  /** @param {HTMLImageElement[]} images Side by side, each as large as fits. */
  const show = (images) => {
    pen.fillStyle = theme.paper;
    pen.fillRect(0, 0, parts * WIDTH, HEIGHT);
    images.forEach((image, i) => {
      const fit = enlargement(image);
      const [width, height] = [fit * image.width, fit * image.height];
      pen.drawImage(image, (i + 0.5) * WIDTH - width / 2, (HEIGHT - height) / 2, width, height);
    });
  };
  return { canvas, pen, show };
}

/** The scale bar, whose right end is at (x, y). @param {CanvasRenderingContext2D} pen @param {Motion} view @param {number} x @param {number} y */
function drawRuler(pen, { ruler, figure }, x, y) {
  const length = parseFloat(ruler.style.width) * enlargement(figure);
  const text = ruler.textContent ?? "";
  pen.fillRect(x - length, y, length, 2);
  pen.fillText(text, x - (length + pen.measureText(text).width) / 2, y - 6);
}

/** The time, and each view's title, scale bar and legend. @param {CanvasRenderingContext2D} pen @param {Board} board @param {number} t */
function annotate(pen, { motions, setup, theme }, t) {
  pen.fillStyle = theme.ink;
  pen.font = `20px ${theme.font}`;
  pen.fillText(`t = ${t.toFixed(2)} s · ${setup.words.simulated}`, 16, 32);
  pen.font = `17px ${theme.font}`;
  motions.forEach((view, i) => {
    const { legend, title } = view;
    pen.fillText(title.textContent ?? "", i * WIDTH + 16, 60, WIDTH - 32);
    drawRuler(pen, view, (i + 1) * WIDTH - 16, 32);
    let [x, y] = [16, HEIGHT - 14];
    for (const { text, colour } of legend.shown) {
      const width = pen.measureText(text).width + 44;
      if (x + width > WIDTH) [x, y] = [16, y - 24];
      pen.fillStyle = colour;
      pen.fillRect(i * WIDTH + x, y - 8, 20, 4);
      pen.fillStyle = theme.ink;
      pen.fillText(text, i * WIDTH + x + 26, y);
      x += width;
    }
  });
}

/** @param {Board} board */
export async function saveMotion(board) {
  const { canvas, pen, show } = blank(board, board.motions.length, 2);
  show(await snapshots(board));
  annotate(pen, board, board.clock.t);
  download(canvas.toDataURL(), `${board.setup.scene}-motion.png`);
}

/** @param {Slot} slot */
async function still({ current, plot }) {
  const { data, layout } = plot.whole;
  const { label: title, unit, x_label, y_label } = /** @type {import("../types.js").Plot} */ (current);
  const full = {
    ...layout,
    font: { ...layout.font, size: 17, family: "sans-serif" }, // a picture cannot use the page's own font
    margin: { ...MARGIN, autoexpand: false },
    title: { text: label(y_label ?? (unit ? `${title} (${unit})` : title)) },
    xaxis: { ...layout.xaxis, title: { text: label(x_label || "t (s)"), standoff: 6 } },
    showlegend: true,
    legend: { orientation: "h", y: -0.13 },
  };
  const traces = [...data.map((trace) => ({ ...trace, showlegend: false })), ...legendOf(data)];
  return loaded(await Plotly.toImage({ data: traces, layout: full }, { width: WIDTH, height: HEIGHT }));
}

/**
 * The curves' marks, and the cursor of a plot against time.
 * @param {CanvasRenderingContext2D} pen @param {Board} board @param {Slot} slot @param {number} t
 */
function markMoment(pen, { motions, theme }, { current, plot }, t) {
  const [width, height] = [WIDTH - MARGIN.l - MARGIN.r, HEIGHT - MARGIN.t - MARGIN.b];
  const left = motions.length * WIDTH + MARGIN.l;
  const [part] = plot.fractions(t, 1);
  if (current.kind === "plot" && !current.x_label && part >= 0 && part <= 1)
    pen.fillRect(left + part * width - 1, MARGIN.t, 2, height);
  for (const { x, y, colour, outline } of plot.marksAt(t).filter((mark) => mark !== null)) {
    const [across, up] = plot.fractions(x, y);
    const shape = new Path2D(outline);
    pen.save();
    pen.translate(left + across * width, MARGIN.t + (1 - up) * height);
    pen.scale(1.8, 1.8);
    Object.assign(pen, { fillStyle: paint(colour, theme), strokeStyle: theme.paper, lineWidth: 2 });
    pen.stroke(shape);
    pen.fill(shape);
    pen.restore();
  }
}

/** Play the run once, at the chosen speed, and record it. @param {Board} board @param {Slot} [slot] */
export async function saveFilm(board, slot) {
  const { clock, setup } = board;
  const mimeType = FORMATS.find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType) throw new Error(setup.words.no_film);
  const views = board.motions.length;
  const plot = slot && (await still(slot));
  const { canvas, pen, show } = blank(board, views + (plot ? 1 : 0), 1);
  const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 4e6 });
  /** @type {Promise<BlobEvent>} */
  const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
  const before = { t: clock.t, playing: clock.playing };

  const frame = async () => {
    await new Promise(requestAnimationFrame);
    const { t } = clock;
    show([...(await snapshots(board)), ...(plot ? [plot] : [])]);
    annotate(pen, board, t);
    if (slot) markMoment(pen, board, slot, t);
    return t;
  };

  clock.play(false);
  clock.seek(0);
  let [last, now] = [0, await frame()];
  recorder.start();
  clock.play(true);
  const end = performance.now() + LONGEST;
  while (clock.playing && now >= last && performance.now() < end) [last, now] = [now, await frame()]; // until it starts over
  recorder.stop();
  clock.seek(before.t);
  clock.play(before.playing);
  download((await recorded).data, `${setup.scene}.${mimeType.includes("mp4") ? "mp4" : "webm"}`);
}
