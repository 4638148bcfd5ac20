// From a shape to a Plotly trace: its style, and its points at a moment as the camera sees them.
/** @import {Moment, Numbers, Range, Shape, Theme, Trace} from "../types.js" */
import { label, paint } from "./figure.js";
import { halfSize } from "./labels.js";
import { momentAt, sample } from "../runtime/samples.js";

export const TYPE = 14; // pixels: the size of a label
const RIM = 1.5; // pixels
const AXIS = 24; // pixels
const TRAIL_POINTS = 240;
const CAP = Array.from({ length: 7 }, (_, k) => [Math.cos((k * Math.PI) / 6), Math.sin((k * Math.PI) / 6)]);

/**
 * @typedef {object} Lens
 * @property {Camera} camera
 * @property {number} pixel Its size in metres.
 * @property {number} bulk How many times their stated pixels the bodies are drawn.
 * @property {number} zoom And the labels.
 * @property {Range} corner Where the axes are drawn.
 */

/** An orthographic camera. Without angles it looks straight down on the x-y plane. */
export class Camera {
  /** @param {Range | undefined} angles Azimuth and elevation, in degrees. @param {ArrayLike<number>} centre */
  constructor(angles, centre) {
    const [a, e] = (angles ?? [0, 0]).map((degrees) => (degrees * Math.PI) / 180);
    this.right = angles ? [-Math.sin(a), Math.cos(a), 0] : [1, 0, 0];
    this.up = angles ? [-Math.sin(e) * Math.cos(a), -Math.sin(e) * Math.sin(a), Math.cos(e)] : [0, 1, 0];
    this.toward = angles ? [Math.cos(e) * Math.cos(a), Math.cos(e) * Math.sin(a), Math.sin(e)] : [0, 0, 1];
    this.centre = centre;
  }

  /** @param {ArrayLike<number>} numbers @param {number} size Of a point. @param {number} [start] @returns {Range} */
  see(numbers, size, start = 0) {
    let [x, y] = [0, 0];
    for (let k = 0; k < size; k++) {
      const offset = numbers[start + k] - (this.centre[k] ?? 0);
      x += offset * this.right[k];
      y += offset * this.up[k];
    }
    return [x, y];
  }
}

/** @param {Shape} shape */
export function moves({ kind, points, at, vector, R, origin }) {
  if (kind === "floor" || kind === "axis") return false;
  if (kind === "dot" || kind === "arrow") return at.shape.length > 1 || vector?.shape.length > 1;
  return kind === "trail" || points.shape.length > 2 || (R?.shape.length ?? 0) > 2 || (origin?.shape.length ?? 0) > 1;
}

/** @param {string} colour As "#rrggbb" or "rgb(r, g, b)". */
function channels(colour) {
  if (colour.startsWith("#")) return [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
  return (colour.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
}

/** @param {string} colour @param {number} share Of the other. @param {string} other */
function mixed(colour, share, other) {
  const to = channels(other);
  return `rgb(${channels(colour).map((from, k) => Math.round(from + share * (to[k] - from)))})`;
}

/** @param {Shape} shape @param {Theme} theme @param {number} bulk @returns {Trace} */
export function styleOf(shape, theme, bulk) {
  const { kind, opacity } = shape;
  const color = paint(shape.colour, theme);
  const tint = mixed(color, 0.66, theme.paper);
  const line = { color, width: shape.width * bulk, dash: shape.dash ?? "solid", simplify: false };
  const text = label(shape.text ?? "");
  const textfont = { color: mixed(color, 0.3, theme.ink), size: TYPE * theme.zoom, family: theme.font };
  if (kind === "dot") {
    const rim = { color: mixed(color, 0.45, theme.ink), width: RIM };
    const marker = { color: shape.hollow ? theme.paper : color, size: shape.size * bulk, symbol: shape.symbol };
    const mode = !shape.size ? "text" : text ? "markers+text" : "markers";
    const textposition = shape.size ? "top right" : "middle center";
    return { mode, opacity, marker: { ...marker, line: rim }, text, textposition, textfont };
  }
  if (kind === "arrow" || kind === "axis")
    return {
      mode: text ? "lines+text" : "lines",
      opacity,
      line,
      fill: "toself",
      fillcolor: color,
      textfont,
      meta: text,
    };
  if (kind === "bar" || kind === "plate")
    return { mode: "lines", opacity, line: { ...line, width: RIM * bulk }, fill: "toself", fillcolor: tint };
  const marker = { color, size: (shape.markers ?? 0) * bulk, line: { width: 0 } };
  const fill = shape.fill ? "toself" : "none";
  return { mode: shape.markers ? "lines+markers" : "lines", opacity, line, marker, fill };
}

/** A text goes at the last point. @param {Shape} shape @param {Numbers} times @param {number} t @param {Lens} lens @returns {Trace} */
export function pointsOf(shape, times, t, lens) {
  const { camera, pixel, corner } = lens;
  const moment = momentAt(times, t);
  if (shape.kind === "line" || shape.kind === "plate") return trace(outline(shape, moment, lens));
  if (shape.kind === "bar") return trace(bars(outline(shape, moment, lens), (shape.width * lens.bulk * pixel) / 2));
  if (shape.kind === "floor") return trace(grid(shape, camera));
  if (shape.kind === "trail") return trace(trail(shape, momentAt(times, t - shape.seconds), moment, camera));
  if (shape.kind === "axis") {
    const [x, y] = camera.see(
      shape.vector.data.map((along, k) => (camera.centre[k] ?? 0) + AXIS * pixel * along),
      3,
    );
    return arrow(corner, [corner[0] + x, corner[1] + y], shape, lens);
  }
  const at = sample(shape.at, 1, moment);
  const tail = camera.see(at, at.length);
  if (shape.kind === "dot") return trace([tail]);
  const vector = sample(shape.vector, 1, moment);
  const end = at.map((x, k) => x + vector[k]);
  return arrow(tail, camera.see(end, at.length), shape, lens);
}

/** @param {(Range | null)[]} points Null lifts the pen. */
export function trace(points) {
  return { x: points.map((point) => point?.[0] ?? null), y: points.map((point) => point?.[1] ?? null) };
}

/** @param {Shape} shape @param {Moment} moment @param {Lens} lens */
function outline(shape, moment, { camera, pixel, bulk }) {
  const given = sample(shape.points, 2, moment);
  const local = shape.in_pixels ? given.map((x) => x * pixel * bulk) : given;
  const size = shape.points.shape[shape.points.shape.length - 1];
  const R = shape.R && sample(shape.R, 2, moment);
  const origin = shape.origin && sample(shape.origin, 1, moment);
  const [points, world] = [/** @type {(Range | null)[]} */ ([]), [0, 0, 0]];
  for (let start = 0; start < local.length; start += size) {
    for (let i = 0; i < size; i++) {
      world[i] = (origin?.[i] ?? 0) + (R ? 0 : local[start + i]);
      if (R) for (let j = 0; j < size; j++) world[i] += R[i * size + j] * local[start + j];
    }
    if (start && shape.run && (start / size) % shape.run === 0) points.push(null);
    points.push(camera.see(world, size));
  }
  return points;
}

/** An outline with round ends, from each point to the next. @param {(Range | null)[]} points @param {number} radius */
function bars(points, radius) {
  const outlines = points.flatMap((to, i) => {
    const from = points[i - 1];
    if (!from || !to) return [];
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    /** @param {Range} end @param {number} r Negative at the near end. @returns {Range[]} */
    const cap = ([x, y], r) => {
      const [dx, dy] = [r * Math.cos(angle), r * Math.sin(angle)];
      return CAP.map(([across, along]) => [x + along * dx + across * dy, y + along * dy - across * dx]);
    };
    const far = cap(to, radius);
    return [null, ...far, ...cap(from, -radius), far[0]];
  });
  return outlines.slice(1);
}

/** The floor's lines within a circle under the camera's centre. @param {Shape} floor @param {Camera} camera */
function grid({ z, spacing, reach }, camera) {
  /** @type {(Range | null)[]} */
  const points = [];
  for (const axis of [0, 1]) {
    const [across, along] = [camera.centre[axis], camera.centre[1 - axis]];
    for (let k = Math.ceil((across - reach) / spacing); k * spacing < across + reach; k++) {
      const half = Math.sqrt(Math.max(reach ** 2 - (k * spacing - across) ** 2, 0));
      if (points.length) points.push(null);
      for (const end of [along - half, along + half]) {
        points.push(camera.see(axis ? [end, k * spacing, z] : [k * spacing, end, z], 3));
      }
    }
  }
  return points;
}

/** @param {Shape} shape @param {Moment} from @param {Moment} to @param {Camera} camera */
function trail({ points: path, gap }, from, to, camera) {
  const [count, size] = path.shape;
  const last = Math.min(to.index, count - 1);
  const stride = Math.ceil((last - from.index + 1) / TRAIL_POINTS) || 1;
  /** @type {Range[]} */
  const points = [];
  for (let i = Math.ceil(from.index / stride) * stride; i <= last && stride > 0; i += stride) {
    points.push(camera.see(path.data, size, i * size));
  }
  points.push(camera.see(sample(path, 1, to), size));
  if (!gap) return points;
  return points.flatMap(([x, y], i) => {
    const leaps = i && Math.hypot(x - points[i - 1][0], y - points[i - 1][1]) > gap;
    return leaps ? [null, points[i]] : [points[i]];
  });
}

/** Its first two points are its shaft. @param {Range} tail @param {Range} tip @param {Shape} shape @param {Lens} lens */
function arrow(tail, tip, shape, { pixel, bulk, zoom }) {
  const text = label(shape.text);
  const [dx, dy] = [tip[0] - tail[0], tip[1] - tail[1]];
  const length = Math.hypot(dx, dy);
  const away = /** @type {Range} */ ([tip[0], tip[1] + 1e4 * pixel]);
  // An arrow too short to see waits out of sight with its text, as a stroke that Plotly still makes a node for.
  if (length < 2 * pixel) return { ...trace([away, [away[0] + 9 * pixel, away[1]]]), text: ["", text] };
  /** @param {number} along @param {number} across @returns {Range} */
  const near = (along, across) => [
    tip[0] + (along * dx - across * dy) / length,
    tip[1] + (along * dy + across * dx) / length,
  ];
  const head = Math.min((4 + 1.6 * shape.width) * bulk * pixel, length / 2);
  const neck = near(-head, 0);
  const points = [tail, neck, near(-head, 0.42 * head), tip, near(-head, -0.42 * head), neck];
  if (!text) return trace(points);
  const [wide, high] = halfSize(shape.text, TYPE * zoom);
  const clearance = (4 + (wide * Math.abs(dx) + high * Math.abs(dy)) / length) * pixel;
  return { ...trace([...points, null, near(clearance, 0)]), text: [...points.map(() => ""), "", text] };
}
