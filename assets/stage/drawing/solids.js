// Solid bodies without a GPU: prisms, whose faces are shaded, sorted from far to near, and drawn as filled traces.
/** @import {Camera} from "./shapes.js" */
/** @import {Numbers, Range, Shape, Trace} from "../types.js" */
import { momentAt, sample } from "../runtime/samples.js";
import { trace } from "./shapes.js";

/**
 * @typedef {number[]} Vector
 * @typedef {{shape: Shape, times: Numbers, colour: string, opacity: number}} Body
 * @typedef {{corners: Vector[], normal: Vector}} Face
 */

const LIGHT = [-0.45, 0.7, 0.55]; // to the right, up and toward the camera
const SHADOW = "#808690";

/** @param {Vector} a @param {Vector} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vector} a @param {Vector} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** a + k b. @param {Vector} a @param {number} k @param {Vector} b */
const along = (a, k, b) => [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]];
/** @param {Vector} a */
const unit = (a) => along([0, 0, 0], 1 / Math.sqrt(dot(a, a)), a);

/** The indices at which a solid's prisms start. @param {Shape} shape */
function starts({ points, run }) {
  const count = points.shape[points.shape.length - 2];
  return Array.from({ length: count - 1 }, (_, i) => i).filter((i) => !run || (i + 1) % run);
}

/** Two rings of corners, counter-clockwise about the way from a to b. @param {Shape} shape @param {Vector} a @param {Vector} b */
function rings({ radius, sides }, a, b) {
  const axis = unit(along(b, -1, a));
  const level = unit(cross(Math.abs(axis[2]) < 0.999 ? [0, 0, 1] : [0, 1, 0], axis));
  const upright = cross(axis, level);
  const [wide, high] = typeof radius === "number" ? [radius, radius] : radius;
  const outward = 1 / Math.cos(Math.PI / sides); // the radius is to the middle of a side
  const offsets = Array.from({ length: sides }, (_, k) => {
    const angle = (2 * Math.PI * (k + 0.5)) / sides;
    return along(along([0, 0, 0], outward * wide * Math.cos(angle), level), outward * high * Math.sin(angle), upright);
  });
  return [a, b].map((end) => offsets.map((offset) => along(end, 1, offset)));
}

/** The ends of a prism that turns about the z through its middle. @param {Vector} a @param {Vector} b @param {number} angle */
function spun(a, b, angle) {
  const [x, y, z] = along(b, -1, a);
  const turned = [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle), z];
  const middle = along(a, 0.5, [x, y, z]);
  return [along(middle, -0.5, turned), along(middle, 0.5, turned)];
}

/** Each prism of a solid, as its faces in the world. @param {Body} body @param {number} t @returns {Face[][]} */
function prisms({ shape, times }, t) {
  const moment = momentAt(times, t);
  const points = sample(shape.points, 2, moment);
  const R = shape.R ? sample(shape.R, 2, moment) : [1, 0, 0, 0, 1, 0, 0, 0, 1];
  const origin = shape.origin ? sample(shape.origin, 1, moment) : [0, 0, 0];
  const place = (/** @type {Vector} */ [x, y, z]) =>
    [0, 1, 2].map((i) => origin[i] + R[3 * i] * x + R[3 * i + 1] * y + R[3 * i + 2] * z);
  return starts(shape).flatMap((i) => {
    const [a, b] = spun(
      [...points.subarray(3 * i, 3 * i + 3)],
      [...points.subarray(3 * i + 3, 3 * i + 6)],
      shape.spin * t,
    );
    if (Math.hypot(...along(b, -1, a)) < 1e-7) return [];
    const [near, far] = rings(shape, a, b).map((ring) => ring.map(place));
    const sides = near.map((corner, k) => [corner, near[(k + 1) % near.length], far[(k + 1) % near.length], far[k]]);
    const faces = [far, near.toReversed(), ...sides].map((corners) => {
      const [first, second, third] = corners;
      return { corners, normal: unit(cross(along(second, -1, first), along(third, -1, second))) };
    });
    return [faces];
  });
}

/** @param {string} hex @param {number} lit From −1 to 1. @param {number} opacity */
function shaded(hex, lit, opacity) {
  const brightness = Math.round(40 * (0.86 + 0.4 * lit)) / 40;
  const channels = [1, 3, 5].map((i) => Math.min(Math.round(parseInt(hex.slice(i, i + 2), 16) * brightness), 255));
  return `rgba(${channels},${opacity})`;
}

export class Solids {
  /** @param {Body[]} bodies @param {number | undefined} ground The height at which their shadow falls. */
  constructor(bodies, ground) {
    this.bodies = bodies;
    this.ground = ground;
    // A camera sees one end of a prism, and half of its sides.
    this.faces = bodies.reduce((sum, { shape }) => sum + starts(shape).length * (shape.sides / 2 + 1), 0);
  }

  /** The shadow's, then one for each face that can be in sight. @returns {Trace[]} */
  get styles() {
    const filled = { mode: "none", fill: "toself", opacity: 1 };
    return this.faces ? [{ ...filled, opacity: 0.3, meta: "shadow" }, ...Array(this.faces).fill(filled)] : [];
  }

  /** @param {number} t @param {Camera} camera @returns {Trace[]} */
  points(t, camera) {
    if (!this.faces) return [];
    const light = along(along(along([0, 0, 0], LIGHT[0], camera.right), LIGHT[1], camera.up), LIGHT[2], camera.toward);
    const all = this.bodies.flatMap((body) =>
      prisms(body, t).map((faces) => {
        const ends = [...faces[0].corners, ...faces[1].corners];
        return { body, faces, depth: ends.reduce((sum, corner) => sum + dot(corner, camera.toward), 0) / ends.length };
      }),
    );
    all.sort((a, b) => a.depth - b.depth);

    const drawn = all.flatMap(({ body, faces }) =>
      faces
        .filter(({ normal }) => dot(normal, camera.toward) > 1e-6)
        .map(({ corners, normal }) => ({
          ...trace(corners.map((corner) => camera.see(corner, 3))),
          fillcolor: shaded(body.colour, dot(normal, light), body.opacity),
        })),
    );
    const nothing = { x: [0, 0, 0], y: [0, 0, 0], fillcolor: SHADOW };
    const shadow = this.#shadow(
      all.flatMap(({ body, faces }) => (body.opacity > 0.6 ? faces : [])),
      camera,
    );
    const slots = Array.from({ length: this.faces }, (_, i) => drawn[i] ?? nothing);
    return [{ ...nothing, ...(shadow.length && trace(shadow)) }, ...slots];
  }

  /** The faces that look up, dropped straight to the ground. @param {Face[]} faces @param {Camera} camera */
  #shadow(faces, camera) {
    const { ground } = this;
    if (ground === undefined) return [];
    /** @type {(Range | null)[]} */
    const points = [];
    for (const { corners, normal } of faces) {
      if (normal[2] > 0.02) points.push(...corners.map(([x, y]) => camera.see([x, y, ground], 3)), null);
    }
    return points.slice(0, -1);
  }
}
