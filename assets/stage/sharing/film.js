// The motion for a slide: as a picture, or as a video with a plot beside it.
/** @import {Board} from "../drawing/board.js" */
/** @import {Slot} from "../drawing/slot.js" */
import { download, el } from "../dom.js";
import { Plotly, label } from "../drawing/figure.js";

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
      const fit = Math.min(WIDTH / image.width, HEIGHT / image.height);
      const [width, height] = [fit * image.width, fit * image.height];
      pen.drawImage(image, (i + 0.5) * WIDTH - width / 2, (HEIGHT - height) / 2, width, height);
    });
  };
  return { canvas, pen, show };
}

/** The time, and each view's legend. @param {CanvasRenderingContext2D} pen @param {Board} board @param {number} t */
function annotate(pen, { motions, setup, theme }, t) {
  pen.fillStyle = theme.ink;
  pen.font = `20px ${theme.font}`;
  pen.fillText(`t = ${t.toFixed(2)} s · ${setup.words.simulated}`, 16, 32);
  pen.font = `17px ${theme.font}`;
  motions.forEach(({ legend }, i) => {
    let [x, y] = [16, HEIGHT - 14];
    for (const entry of legend.element.querySelectorAll("[aria-pressed=true]")) {
      const text = entry.textContent ?? "";
      const width = pen.measureText(text).width + 44;
      if (x + width > WIDTH) [x, y] = [16, y - 24];
      pen.fillStyle = getComputedStyle(entry.children[0]).color;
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
  const { data, layout } = /** @type {any} */ (plot.figure.plot);
  const { label: title, unit, x_label } = /** @type {import("../types.js").Plot} */ (current);
  const full = {
    ...layout,
    font: { ...layout.font, size: 17, family: "sans-serif" }, // a picture cannot use the page's own font
    margin: { ...MARGIN, autoexpand: false },
    title: { text: label(unit ? `${title} (${unit})` : title) },
    xaxis: { ...layout.xaxis, title: { text: label(x_label || "t (s)"), standoff: 6 } },
    showlegend: true,
    legend: { orientation: "h", y: -0.13 },
  };
  const image = await loaded(await Plotly.toImage({ data, layout: full }, { width: WIDTH, height: HEIGHT }));
  return { image, times: x_label ? null : /** @type {number[]} */ ([...layout.xaxis.range]) };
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
    show([...(await snapshots(board)), ...(plot ? [plot.image] : [])]);
    annotate(pen, board, t);
    const part = plot?.times ? (t - plot.times[0]) / (plot.times[1] - plot.times[0]) : -1;
    const x = views * WIDTH + MARGIN.l + part * (WIDTH - MARGIN.l - MARGIN.r);
    if (part >= 0 && part <= 1) pen.fillRect(x - 1, MARGIN.t, 2, HEIGHT - MARGIN.t - MARGIN.b);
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
