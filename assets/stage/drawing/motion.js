// One view of the mechanism: drawn to scale, with handles to drag, and orbited in 3-D.
/** @import {Numbers, Range, Shape, Theme, Trace, View, Words} from "../types.js" */
import { changeDetector, el, setText } from "../dom.js";
import { Figure } from "./figure.js";
import { Handles } from "../controls/handles.js";
import { Legend } from "./legend.js";
import { momentAt, sample } from "../runtime/samples.js";
import { Camera, moves, pointsOf, styleOf } from "./shapes.js";
import { Solids } from "./solids.js";

const LOOSEST = 1.7; // the view keeps its scale until it is this many times too wide, so that lengths visibly change
const CORNER = 44; // pixels from the top left to the axes

/**
 * @typedef {{view: View, times: Numbers}} Layer
 * @typedef {{shape: Shape, times: Numbers, ghost: boolean}} Drawn
 */

export class Motion {
  /** Under the solids, and over them. @type {Drawn[][]} */
  #drawn = [[], []];
  #solids = new Solids([], undefined);
  /** @type {{layer: Layer, pinned?: Layer, theme: Theme} | undefined} */
  #content;
  /** @type {Range | undefined} */
  #angles;
  #newCamera = changeDetector();
  #pixel = 0; // metres
  #t = 0;
  /** Where the pointer was, while it turns the camera. @type {Range | null} */
  #orbit = null;
  /** The picture must not shift under a held handle. @type {{centre: ArrayLike<number>, depth: number} | null} */
  #still = null;
  #stale = true;
  /** The names of the shapes that stand out. @type {string[]} */
  lit = [];

  /**
   * @param {string} name @param {Words} words @param {Set<string>} hidden
   * @param {{pose: (handle: string, to: number[] | null) => void, changed: () => void}} on
   */
  constructor(name, words, hidden, { pose, changed }) {
    this.name = name;
    this.words = words;
    this.changed = changed;
    this.figure = new Figure(() => this.refit());
    this.figure.identify(name, words.motion);
    this.legend = new Legend(hidden, () => {
      this.#stale = true;
      changed();
    });
    this.handles = new Handles((handle, at) => pose(handle, this.#inWorld(handle, at)));
    this.title = el("div", { class: "view-title" });
    this.ruler = el("div", { class: "ruler" });
    const foot = el("div", { class: "view-foot" }, this.legend.element, this.ruler);
    this.element = el("div", { class: "view" }, this.figure.element, this.title, foot);

    const surface = this.figure.element;
    surface.append(this.handles.element);
    surface.onpointerdown = (event) => this.#press(event);
    surface.onpointermove = (event) => this.#pull(event);
    surface.onlostpointercapture = () => {
      this.#orbit = null;
      this.handles.release();
    };
    // A finger scrolls the page, unless it lands on a handle.
    surface.addEventListener("touchstart", (event) => this.handles.held && event.preventDefault(), { passive: false });
    surface.ondblclick = () => this.#turn(this.#view?.camera);
    surface.onkeydown = (event) => {
      const turn = { ArrowLeft: [10, 0], ArrowRight: [-10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] }[event.key];
      if (!turn || !this.#angles || event.target !== surface) return;
      event.preventDefault();
      this.#turn([this.#angles[0] + turn[0], this.#angles[1] + turn[1]]);
    };
  }

  get #view() {
    return this.#content?.layer.view;
  }

  /** Azimuth and elevation, if the visitor has turned a 3-D view. @type {Range | null} */
  get turnedTo() {
    return this.#angles && String(this.#angles) !== String(this.#view?.camera) ? this.#angles : null;
  }

  set turnedTo(angles) {
    const own = this.#view?.camera;
    if (own) this.#turn(angles ?? own);
  }

  /** Choose the scale afresh. */
  refit() {
    this.#pixel = 0;
    this.#stale = true;
  }

  /** @param {Layer} layer @param {Layer | undefined} pinned @param {Theme} theme */
  load(layer, pinned, theme) {
    const { view } = layer;
    if (this.#newCamera(view.camera ?? null)) {
      this.#angles = view.camera;
      this.element.classList.toggle("orbit", Boolean(view.camera));
      this.figure.element.tabIndex = view.camera ? 0 : -1;
    }
    this.#content = { layer, pinned: !pinned?.view.camera === !view.camera ? pinned : undefined, theme };
    setText(this.title, view.title);
    const named = new Map(view.shapes.filter(({ name }) => name).map((shape) => [shape.name, shape]));
    this.legend.list(this.name, [...named.values()]);
    this.#stale = true;
  }

  /** @param {number} t */
  show(t) {
    if (!this.#content || !this.figure.visible || (t === this.#t && !this.#stale)) return;
    this.#t = t;
    if (this.#stale) this.#restyle(this.#content);
    else this.figure.move(this.#points());
    this.#stale = false;
    this.#placeHandles(this.#content.theme);
  }

  /** @param {{layer: Layer, pinned?: Layer, theme: Theme}} content */
  #restyle({ layer: { view, times }, pinned, theme }) {
    // Ghosts go above the scenery that opens the list, and below all that moves.
    const ghosts = pinned?.view.shapes.filter((shape) => moves(shape) && shape.kind !== "arrow") ?? [];
    const all = view.shapes.map((shape) => ({ shape, times, ghost: false }));
    const behind = ghosts.map((shape) => ({ shape, times: pinned?.times ?? times, ghost: true }));
    all.splice(Math.max(view.shapes.findIndex(moves), 0), 0, ...behind);
    const shown = all.filter(({ shape }) => !this.legend.hides(shape.name));

    // All solids are sorted together, and take the place of the last.
    const isSolid = (/** @type {Drawn} */ { shape }) => shape.kind === "solid";
    const last = shown.findLastIndex(isSolid) + 1;
    this.#drawn = [shown.slice(0, last).filter((drawn) => !isSolid(drawn)), shown.slice(last)];
    const bodies = shown.filter(isSolid).map(({ shape, times, ghost }) => ({
      shape,
      times,
      colour: ghost || !shape.colour.startsWith("#") ? theme.faint : shape.colour,
      opacity: shape.opacity * (ghost ? 0.35 : 1),
    }));
    this.#solids = new Solids(bodies, view.ground);

    this.#fit(pinned ? [view, pinned.view] : [view], theme.zoom);
    const axis = (/** @type {number} */ pixels) => ({
      visible: false,
      type: "linear",
      range: [(-pixels * this.#pixel) / 2, (pixels * this.#pixel) / 2],
    });
    const anyLit = shown.some(({ shape }) => this.lit.includes(shape.name));
    const [under, over] = this.#drawn.map((list) => list.map((drawn) => this.#style(drawn, theme, anyLit)));
    this.figure.draw([...under, ...this.#solids.styles, ...over], this.#points(), {
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: axis(this.figure.width),
      yaxis: axis(this.figure.height),
    });
  }

  /** @param {Drawn} drawn @param {Theme} theme @param {boolean} anyLit @returns {Trace} */
  #style({ shape, ghost }, theme, anyLit) {
    if (this.lit.includes(shape.name)) return styleOf({ ...shape, width: 1.8 * shape.width }, theme, ghost);
    return styleOf(anyLit && shape.name ? { ...shape, opacity: 0.15 } : shape, theme, ghost);
  }

  /** @param {View[]} views @param {number} zoom */
  #fit(views, zoom) {
    // A dot's size is in pixels, so in a small view the largest would reach over the edge.
    const dot = Math.max(0, ...views[0].shapes.map(({ kind, size }) => (kind === "dot" ? size * zoom : 0)));
    const [width, height] = [this.figure.width, this.figure.height].map((side) =>
      Math.max(Math.min(side, 1.1 * side - 1.4 * dot), side / 2),
    );
    const reaches = views.map(({ reach }) => (typeof reach === "number" ? [reach, reach] : reach));
    const needed = Math.max(1e-9, ...reaches.flatMap(([x, y]) => [(2 * x) / width, (2 * y) / height]));
    if (this.#pixel && (this.#still || (needed <= this.#pixel && this.#pixel <= needed * LOOSEST))) return;
    this.#pixel = needed * (this.#pixel ? 1.25 : 1.04);
    const decade = 10 ** Math.floor(Math.log10(100 * this.#pixel));
    const metres = decade * ([5, 2].find((k) => k * decade <= 100 * this.#pixel) ?? 1);
    this.ruler.style.width = `${metres / this.#pixel}px`;
    setText(this.ruler, `${Number(metres.toPrecision(1))} m`);
  }

  #camera() {
    const { view, times } = /** @type {{layer: Layer}} */ (this.#content).layer;
    return new Camera(this.#angles, this.#still?.centre ?? sample(view.centre, 1, momentAt(times, this.#t)));
  }

  #points() {
    const camera = this.#camera();
    const { width, height } = this.figure;
    /** @type {Range} */
    const corner = [(CORNER - width / 2) * this.#pixel, (height / 2 - CORNER - 16) * this.#pixel];
    const [under, over] = this.#drawn.map((list) =>
      list.map(({ shape, times }) => pointsOf(shape, times, this.#t, camera, this.#pixel, corner)),
    );
    return [...under, ...this.#solids.points(this.#t, camera), ...over];
  }

  /** Each handle, and where in the world it is now. */
  #grabbable() {
    const grabbable = this.#drawn.flat().filter(({ shape, ghost }) => shape.handle && !ghost);
    return grabbable.map(({ shape, times }) => ({ shape, at: sample(shape.at, 1, momentAt(times, this.#t)) }));
  }

  /** @param {Theme} theme */
  #placeHandles({ zoom }) {
    const camera = this.#camera();
    const handles = this.#grabbable().map(({ shape, at }) => ({
      name: shape.handle,
      label: this.words.handle,
      size: shape.size * zoom,
      at: /** @type {Range} */ (camera.see(at, at.length).map((metres) => metres / this.#pixel)),
    }));
    this.handles.place(handles);
  }

  /** In 3-D the hand moves across the line of sight. @param {string} handle @param {Range | null} pixels */
  #inWorld(handle, pixels) {
    if (!pixels) {
      this.#still = null;
      this.#stale = true;
      return null;
    }
    const { centre, right, up, toward } = this.#camera();
    const at = this.#grabbable().find(({ shape }) => shape.handle === handle)?.at ?? [];
    const depth = toward.reduce((sum, part, k) => sum + part * ((at[k] ?? 0) - (centre[k] ?? 0)), 0);
    const still = (this.#still ??= { centre: Array.from(centre), depth });
    const [x, y] = pixels.map((value) => value * this.#pixel);
    const point = toward.map((part, k) => (centre[k] ?? 0) + x * right[k] + y * up[k] + still.depth * part);
    return this.#angles ? point : point.slice(0, 2);
  }

  /** Pixels from the middle of the view. @param {PointerEvent} event @returns {Range} */
  #where({ clientX, clientY }) {
    const box = this.figure.plot.getBoundingClientRect();
    return [clientX - box.left - this.figure.width / 2, box.top + this.figure.height / 2 - clientY];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const at = this.#where(event);
    const handle = this.handles.near(at);
    if (event.button || !(handle || this.#angles)) return;
    this.figure.element.setPointerCapture(event.pointerId);
    this.handles.release();
    if (handle) this.handles.hold(handle, at);
    else this.#orbit = at;
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    if (!this.figure.element.hasPointerCapture(event.pointerId)) return;
    const at = this.#where(event);
    if (this.handles.held) this.handles.hold(this.handles.held.name, at);
    else if (this.#orbit && this.#angles) {
      this.#turn([this.#angles[0] - (at[0] - this.#orbit[0]) / 2, this.#angles[1] - (at[1] - this.#orbit[1]) / 2]);
      this.#orbit = at;
    }
  }

  /** @param {Range | undefined} angles */
  #turn(angles) {
    this.#angles = angles && [angles[0], Math.min(Math.max(angles[1], -90), 90)];
    this.#stale = true;
    this.changed();
  }
}
