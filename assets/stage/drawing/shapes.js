// From a shape to a Plotly trace: its style, and its points at a moment as the camera sees them.
/** @import {Moment, Numbers, Range, Shape, Theme, Trace} from "../types.js" */
import { label, paint } from "./figure.js";
import { momentAt, sample } from "../runtime/samples.js";

const HEAD = 9; // pixels
const AXIS = 24; // pixels
const TRAIL_POINTS = 240;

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
  if (kind === "line" || kind === "solid")
    return points.shape.length > 2 || (R?.shape.length ?? 0) > 2 || (origin?.shape.length ?? 0) > 1;
  if (kind === "floor" || kind === "axis") return false;
  return kind === "trail" || at.shape.length > 1 || vector?.shape.length > 1;
}

/** @param {Shape} shape @param {Theme} theme @param {boolean} ghost @returns {Trace} */
export function styleOf(shape, theme, ghost) {
  const color = paint(ghost ? "faint" : shape.colour, theme);
  const opacity = shape.opacity * (ghost ? 0.55 : 1);
  const line = { color, width: shape.width * theme.zoom, dash: shape.dash ?? "solid", simplify: false };
  const text = ghost ? "" : label(shape.text ?? "");
  const textfont = { color, size: 14 * theme.zoom, family: theme.font };
  if (shape.kind === "dot") {
    const rim = { color: theme.ink, width: shape.handle && !ghost ? 2 : 0 };
    const marker = { color, size: shape.size * theme.zoom, symbol: shape.symbol, line: rim };
    const textposition = shape.size ? "top right" : "middle center";
    return {
      mode: !shape.size ? "text" : text ? "markers+text" : "markers",
      opacity,
      marker,
      text,
      textposition,
      textfont,
    };
  }
  if (shape.kind === "arrow" || shape.kind === "axis")
    return { mode: text ? "lines+text" : "lines", opacity, line, textfont, meta: text };
  const marker = { color, size: (shape.markers ?? 0) * theme.zoom, line: { width: 0 } };
  const fill = shape.fill ? "toself" : "none";
  return { mode: shape.markers ? "lines+markers" : "lines", opacity, line, marker, fill };
}

/**
 * @param {Shape} shape @param {Numbers} times @param {number} t @param {Camera} camera
 * @param {number} pixel Its size in metres. @param {Range} corner Where the axes are drawn.
 * @returns {Trace}
 */
export function pointsOf(shape, times, t, camera, pixel, corner) {
  const moment = momentAt(times, t);
  if (shape.kind === "line") return trace(outline(shape, moment, camera));
  if (shape.kind === "floor") return trace(grid(shape, camera));
  if (shape.kind === "trail") return trace(trail(shape, momentAt(times, t - shape.seconds), moment, camera));
  if (shape.kind === "axis") {
    const [x, y] = camera.see(
      shape.vector.data.map((along, k) => (camera.centre[k] ?? 0) + AXIS * pixel * along),
      3,
    );
    return arrow(corner, [corner[0] + x, corner[1] + y], pixel, label(shape.text));
  }
  const at = sample(shape.at, 1, moment);
  const tail = camera.see(at, at.length);
  if (shape.kind === "dot") return trace([tail]);
  const vector = sample(shape.vector, 1, moment);
  const end = at.map((x, k) => x + vector[k]);
  return arrow(tail, camera.see(end, at.length), pixel, label(shape.text));
}

/** @param {(Range | null)[]} points Null lifts the pen. */
export function trace(points) {
  return { x: points.map((point) => point?.[0] ?? null), y: points.map((point) => point?.[1] ?? null) };
}

/** @param {Shape} shape @param {Moment} moment @param {Camera} camera */
function outline(shape, moment, camera) {
  const local = sample(shape.points, 2, moment);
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

/** @param {Range} tail @param {Range} tip @param {number} pixel @param {string} text */
function arrow(tail, tip, pixel, text) {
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
  const head = Math.min(HEAD * pixel, length / 2);
  const points = [tail, tip, near(-head, head / 2), tip, near(-head, -head / 2)];
  if (!text) return trace(points);
  const clearance = (11 + (3 * text.replace(/<.*?>/g, "").length * Math.abs(dx)) / length) * pixel;
  return { ...trace([...points, null, near(clearance, 0)]), text: ["", "", "", "", "", "", text] };
}
