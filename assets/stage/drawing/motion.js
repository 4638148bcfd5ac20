// One view of the mechanism: drawn to scale, with handles to drag, and orbited in 3-D.
/** @import {Numbers, Range, Shape, Theme, Trace, View, Words} from "../types.js" */
import { changeDetector, el, setText } from "../dom.js";
import { Figure } from "./figure.js";
import { Framing, affordable } from "./framing.js";
import { Handles } from "../controls/handles.js";
import { halfSize, spread } from "./labels.js";
import { Legend } from "./legend.js";
import { momentAt, sample } from "../runtime/samples.js";
import { Camera, TYPE, moves, pointsOf, styleOf } from "./shapes.js";
import { Solids } from "./solids.js";

const ROOMY = 380; // pixels: in a smaller view the bodies are drawn slimmer
const CORNER = 44; // pixels from the top left to the axes

/**
 * @typedef {{view: View, times: Numbers}} Layer
 * @typedef {Layer & {faint?: boolean}} Ghost A pinned run; or if `faint`, the run from before a change.
 * @typedef {{layer: Layer, ghosts: Ghost[], theme: Theme}} Content
 * @typedef {{shape: Shape, times: Numbers, ghost: boolean}} Drawn
 */

/** What moves in another run, in grey. A faint one shows only its bodies. @param {Ghost} ghost @returns {Drawn[]} */
function greyed({ view, times, faint }) {
  const isBody = (/** @type {Shape} */ { kind, name, handle, hollow }) =>
    kind === "bar" || kind === "trail" || (kind === "dot" && handle && !hollow) ? !name : false;
  const kept = view.shapes.filter((shape) => moves(shape) && (faint ? isBody(shape) : shape.kind !== "arrow"));
  return kept
    .filter(({ text, size }) => !text || size)
    .map((shape) => ({
      shape: { ...shape, colour: "faint", text: "", opacity: shape.opacity * (faint ? 0.3 : 0.55) },
      times,
      ghost: true,
    }));
}

/** Whether a view is flat, and follows nothing. @param {View} view */
function isFixed({ camera, centre }) {
  return !camera && centre.shape.length < 2;
}

export class Motion {
  /** Under the solids, and over them. @type {Drawn[][]} */
  #drawn = [[], []];
  #solids = new Solids([], undefined);
  /** @type {Content | undefined} */
  #content;
  /** @type {Range | undefined} */
  #angles;
  #newCamera = changeDetector();
  #newTitle = changeDetector();
  #framing = new Framing();
  #afresh = false;
  #bulk = 1;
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

  get #pixel() {
    return this.#framing.pixel;
  }

  /** Azimuth and elevation, if the visitor has turned a 3-D view. @type {Range | null} */
  get turnedTo() {
    return this.#angles && String(this.#angles) !== String(this.#view?.camera) ? this.#angles : null;
  }

  set turnedTo(angles) {
    const own = this.#view?.camera;
    if (own) this.#turn(angles ?? own);
  }

  /** Choose the scale afresh, once no handle is held. */
  refit() {
    this.#afresh = true;
    this.#stale = true;
  }

  /** @param {Layer} layer @param {Ghost[]} ghosts @param {Theme} theme */
  load(layer, ghosts, theme) {
    const { view } = layer;
    if (this.#newCamera(view.camera ?? null)) {
      this.#angles = view.camera;
      this.element.classList.toggle("orbit", Boolean(view.camera));
      this.figure.element.tabIndex = view.camera ? 0 : -1;
    }
    if (this.#newTitle([view.title, isFixed(view)])) this.refit();
    this.#content = { layer, ghosts: ghosts.filter((ghost) => !ghost.view.camera === !view.camera), theme };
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
    this.#placeHandles();
  }

  /** @param {Content} content */
  #restyle({ layer: { view, times }, ghosts, theme }) {
    // Ghosts go above the scenery that opens the list, and below all that moves.
    const all = view.shapes.map((shape) => ({ shape, times, ghost: false }));
    all.splice(Math.max(view.shapes.findIndex(moves), 0), 0, ...ghosts.flatMap(greyed));
    const shown = all.filter(({ shape }) => !this.legend.hides(shape.name));

    // All solids are sorted together, and take the place of the last.
    const isSolid = (/** @type {Drawn} */ { shape }) => shape.kind === "solid";
    const last = shown.findLastIndex(isSolid) + 1;
    this.#drawn = [shown.slice(0, last).filter((drawn) => !isSolid(drawn)), shown.slice(last)];
    const bodies = shown.filter(isSolid).map(({ shape, times, ghost }) => ({
      shape,
      times,
      colour: shape.colour.startsWith("#") ? shape.colour : theme.faint,
      opacity: shape.opacity * (ghost ? 0.65 : 1),
    }));
    this.#solids = new Solids(bodies, view.ground);

    const side = Math.min(this.figure.width, this.figure.height);
    this.#bulk = Math.max(Math.min(side / ROOMY, theme.zoom), 0.55);
    this.#fit([view, ...ghosts.filter(({ faint }) => !faint).map((ghost) => ghost.view)]);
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
  #style({ shape }, theme, anyLit) {
    if (this.lit.includes(shape.name)) return styleOf({ ...shape, width: 1.8 * shape.width }, theme, this.#bulk);
    return styleOf(anyLit && shape.name ? { ...shape, opacity: 0.15 } : shape, theme, this.#bulk);
  }

  /** @param {View[]} views */
  #fit(views) {
    if (this.#pixel && this.#still) return;
    const fixed = views.every(isFixed);
    const follows = views[0].centre.shape.length > 1; // such a camera also zooms freely
    if (this.#afresh || follows) this.#framing = new Framing();
    this.#afresh = false;
    const size = [this.figure.width, this.figure.height];
    const boxes = views.map(({ reach, centre, needed }) => {
      const box = {
        middle: /** @type {Range} */ (fixed ? [centre.data[0], centre.data[1]] : [0, 0]),
        reach: /** @type {Range} */ (typeof reach === "number" ? [reach, reach] : reach),
      };
      return fixed ? affordable(box, needed?.data, size) : box;
    });
    this.#framing.fit(boxes, size);
    if (!fixed && isFixed(views[0])) this.#framing.middle = [...views[0].centre.data];
    const metres = this.#framing.ruler;
    this.ruler.style.width = `${metres / this.#pixel}px`;
    setText(this.ruler, `${Number(metres.toPrecision(1))} m`);
  }

  #camera() {
    const { view, times } = /** @type {Content} */ (this.#content).layer;
    const centre = isFixed(view) ? this.#framing.middle : sample(view.centre, 1, momentAt(times, this.#t));
    return new Camera(this.#angles, this.#still?.centre ?? centre);
  }

  #points() {
    const { width, height } = this.figure;
    const { zoom } = /** @type {Content} */ (this.#content).theme;
    /** @type {Range} */
    const corner = [(CORNER - width / 2) * this.#pixel, (height / 2 - CORNER - 16) * this.#pixel];
    const lens = { camera: this.#camera(), pixel: this.#pixel, bulk: this.#bulk, zoom, corner };
    const [under, over] = this.#drawn.map((list) =>
      list.map(({ shape, times }) => pointsOf(shape, times, this.#t, lens)),
    );
    this.#spreadLabels([...under, ...over], zoom);
    return [...under, ...this.#solids.points(this.#t, lens.camera), ...over];
  }

  /** @param {Trace[]} traces One for each shape. Their last points are moved. @param {number} zoom */
  #spreadLabels(traces, zoom) {
    const all = this.#drawn.flat().map(({ shape }, i) => ({ shape, trace: traces[i] }));
    /** @param {Trace} trace @param {number} i @returns {Range} */
    const point = ({ x, y }, i) => [x.at(i) / this.#pixel, y.at(i) / this.#pixel];
    const labelled = all.filter(({ shape }) => shape.text && !shape.size);
    const places = spread(
      labelled.map(({ shape, trace }) => ({ at: point(trace, -1), half: halfSize(shape.text, TYPE * zoom) })),
      all.filter(({ shape }) => shape.kind === "arrow").map(({ trace }) => [point(trace, 0), point(trace, 1)]),
      [this.figure.width / 2, this.figure.height / 2],
    );
    labelled.forEach(({ trace: { x, y } }, i) => {
      [x[x.length - 1], y[y.length - 1]] = places[i].map((pixels) => pixels * this.#pixel);
    });
  }

  /** Each handle, and where in the world it is now. */
  #grabbable() {
    const grabbable = this.#drawn.flat().filter(({ shape, ghost }) => shape.handle && !ghost);
    return grabbable.map(({ shape, times }) => ({ shape, at: sample(shape.at, 1, momentAt(times, this.#t)) }));
  }

  #placeHandles() {
    const camera = this.#camera();
    const handles = this.#grabbable().map(({ shape, at }) => ({
      name: shape.handle,
      label: this.words.handle,
      size: shape.size * this.#bulk,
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
