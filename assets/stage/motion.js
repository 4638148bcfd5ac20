// One view of the mechanism: drawn to scale, posed by dragging in 2-D and orbited in 3-D.
/** @import {Numbers, Range, Shape, Theme, View} from "./types.js" */
import { changeDetector, el, setText } from "./dom.js";
import { Figure } from "./figure.js";
import { Legend } from "./legend.js";
import { momentAt, sample } from "./samples.js";
import { Camera, moves, pointsOf, styleOf } from "./shapes.js";

const GRAB = 28; // pixels around a handle
const LOOSEST = 2.2; // the view keeps its scale until it is this many times too wide, so that lengths visibly change

/** @typedef {{view: View, times: Numbers}} Layer */

export class Motion {
  /** @type {{shape: Shape, times: Numbers, ghost: boolean}[]} */
  #drawn = [];
  /** @type {Layer | undefined} */
  #layer;
  /** @type {Range | undefined} */
  #angles;
  #newCamera = changeDetector();
  #pixel = 0; // metres
  #t = 0;
  /** @type {{handle?: string, from: Range, centre?: ArrayLike<number>} | null} */
  #drag = null;
  /** @type {() => void} */
  #restyle = () => {};
  #stale = true;

  /**
   * @param {string} name @param {string} description @param {Set<string>} hidden
   * @param {{pose: (handle: string, to: Range | null) => void, changed: () => void}} on
   */
  constructor(name, description, hidden, { pose, changed }) {
    this.name = name;
    this.pose = pose;
    this.changed = changed;
    this.figure = new Figure(() => this.refit());
    this.figure.identify(name, description);
    this.legend = new Legend(hidden, () => {
      this.#stale = true;
      changed();
    });
    this.title = el("div", { class: "view-title" });
    this.ruler = el("div", { class: "ruler" });
    const foot = el("div", { class: "view-foot" }, this.legend.element, this.ruler);
    this.element = el("div", { class: "view" }, this.figure.element, this.title, foot);

    const surface = this.figure.element;
    surface.onpointerdown = (event) => this.#press(event);
    surface.onpointermove = (event) => this.#pull(event);
    surface.onlostpointercapture = () => {
      if (this.#drag?.handle) pose(this.#drag.handle, null);
      this.#drag = null;
      this.#stale = true;
    };
    // A finger scrolls the page, unless it lands on a handle.
    surface.addEventListener("touchstart", (event) => this.#drag?.handle && event.preventDefault(), { passive: false });
    surface.ondblclick = () => this.#turn(this.#layer?.view.camera);
    surface.onkeydown = (event) => {
      const turn = { ArrowLeft: [10, 0], ArrowRight: [-10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] }[event.key];
      if (!turn || !this.#angles) return;
      event.preventDefault();
      this.#turn([this.#angles[0] + turn[0], this.#angles[1] + turn[1]]);
    };
  }

  /** Azimuth and elevation, if the visitor has turned a 3-D view. @type {Range | null} */
  get turnedTo() {
    return this.#angles && String(this.#angles) !== String(this.#layer?.view.camera) ? this.#angles : null;
  }

  set turnedTo(angles) {
    const own = this.#layer?.view.camera;
    if (own) this.#turn(angles ?? own);
  }

  /** Choose the scale afresh. */
  refit() {
    this.#pixel = 0;
    this.#stale = true;
  }

  /** @param {Layer} layer @param {Layer | undefined} pinned @param {Theme} theme */
  load(layer, pinned, theme) {
    const { view } = (this.#layer = layer);
    if (this.#newCamera(view.camera ?? null)) this.#angles = view.camera;
    if (!pinned?.view.camera !== !view.camera) pinned = undefined;
    setText(this.title, view.title);
    this.element.classList.toggle("orbit", Boolean(view.camera));
    this.figure.element.tabIndex = view.camera ? 0 : -1;
    const named = new Map(view.shapes.filter(({ name }) => name).map((shape) => [shape.name, shape]));
    this.legend.list(this.name, [...named.values()]);

    this.#stale = true;
    this.#restyle = () => {
      const ghosts = pinned?.view.shapes.filter((shape) => moves(shape) && shape.kind !== "arrow") ?? [];
      // Ghosts go above the scenery that opens the list, and below all that moves.
      const drawn = view.shapes.map((shape) => ({ shape, times: layer.times, ghost: false }));
      const behind = ghosts.map((shape) => ({ shape, times: pinned?.times ?? layer.times, ghost: true }));
      drawn.splice(Math.max(view.shapes.findIndex(moves), 0), 0, ...behind);
      this.#drawn = drawn.filter(({ shape }) => !this.legend.hides(shape.name));
      this.#fit(pinned ? [view, pinned.view] : [view]);
      const axis = (/** @type {number} */ pixels) => ({
        visible: false,
        type: "linear",
        range: [(-pixels * this.#pixel) / 2, (pixels * this.#pixel) / 2],
      });
      const margin = { l: 0, r: 0, t: 0, b: 0 };
      const styles = this.#drawn.map(({ shape, ghost }) => styleOf(shape, theme, ghost));
      this.figure.draw(styles, this.#points(), {
        margin,
        xaxis: axis(this.figure.width),
        yaxis: axis(this.figure.height),
      });
    };
  }

  /** @param {number} t */
  show(t) {
    if (!this.#layer || !this.figure.visible || (t === this.#t && !this.#stale)) return;
    this.#t = t;
    if (this.#stale) this.#restyle();
    else this.figure.move(this.#points());
    this.#stale = false;
  }

  /** @param {View[]} views */
  #fit(views) {
    const { width, height } = this.figure;
    const reaches = views.map(({ reach }) => (typeof reach === "number" ? [reach, reach] : reach));
    const needed = Math.max(1e-9, ...reaches.flatMap(([x, y]) => [(2 * x) / width, (2 * y) / height]));
    if (this.#pixel && (this.#drag || (needed <= this.#pixel && this.#pixel <= needed * LOOSEST))) return;
    this.#pixel = needed * (this.#pixel ? 1.35 : 1.04);
    const decade = 10 ** Math.floor(Math.log10(100 * this.#pixel));
    const metres = decade * ([5, 2].find((k) => k * decade <= 100 * this.#pixel) ?? 1);
    this.ruler.style.width = `${metres / this.#pixel}px`;
    setText(this.ruler, `${Number(metres.toPrecision(1))} m`);
  }

  #camera() {
    const { view, times } = /** @type {Layer} */ (this.#layer);
    return new Camera(this.#angles, this.#drag?.centre ?? sample(view.centre, 1, momentAt(times, this.#t)));
  }

  #points() {
    const camera = this.#camera();
    return this.#drawn.map(({ shape, times }) => pointsOf(shape, times, this.#t, camera, this.#pixel));
  }

  /** Metres from the middle of the view. @param {PointerEvent} event @returns {Range} */
  #where({ clientX, clientY }) {
    const box = this.figure.plot.getBoundingClientRect();
    const { width, height } = this.figure;
    return [(clientX - box.left - width / 2) * this.#pixel, (box.top + height / 2 - clientY) * this.#pixel];
  }

  /** @param {PointerEvent} event */
  #handleAt(event) {
    if (this.#angles || !this.#layer) return undefined;
    const [x, y] = this.#where(event);
    const distances = this.#drawn
      .filter(({ shape, ghost }) => shape.handle && !ghost)
      .map(({ shape, times }) => {
        const at = pointsOf(shape, times, this.#t, this.#camera(), this.#pixel);
        return { handle: shape.handle, pixels: Math.hypot(at.x[0] - x, at.y[0] - y) / this.#pixel - shape.size / 2 };
      });
    return distances.sort((a, b) => a.pixels - b.pixels).find(({ pixels }) => pixels < GRAB)?.handle;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const handle = this.#handleAt(event);
    if (event.button || !(handle || this.#angles)) return;
    // The picture must not shift under a dragged handle, whatever the new runs ask for.
    this.#drag = { handle, from: [event.clientX, event.clientY], centre: handle ? this.#camera().centre : undefined };
    this.figure.element.setPointerCapture(event.pointerId);
    this.#pull(event);
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    const drag = this.#drag;
    if (!drag) this.element.classList.toggle("grabbable", Boolean(this.#handleAt(event)));
    else if (drag.handle) {
      const [[x, y], { centre }] = [this.#where(event), this.#camera()];
      this.pose(drag.handle, [x + centre[0], y + centre[1]]);
    } else if (this.#angles) {
      const [dx, dy] = [event.clientX - drag.from[0], event.clientY - drag.from[1]];
      drag.from = [event.clientX, event.clientY];
      this.#turn([this.#angles[0] - dx / 2, this.#angles[1] + dy / 2]);
    }
  }

  /** @param {Range | undefined} angles */
  #turn(angles) {
    this.#angles = angles && [angles[0], Math.min(Math.max(angles[1], -90), 90)];
    this.#stale = true;
    this.changed();
  }
}
