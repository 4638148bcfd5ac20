// Everything that shows a run: the motion, the plots and the numbers, under one clock.
/** @import {Arrangement, Range, Run, Setup, Theme} from "./types.js" */
import { Clock } from "./clock.js";
import { changeDetector, el, rich } from "./dom.js";
import { Motion } from "./motion.js";
import { EquationBar, Readouts } from "./numbers.js";
import { savePicture } from "./picture.js";
import { momentAt, nearest } from "./samples.js";
import { Slot } from "./slot.js";

const PRINT_EVERY = 100; // ms: faster numbers cannot be read, and each change costs a layout
const THEME_EVERY = 500;

export class Board {
  /** @type {Run | null} */
  run = null;
  /** @type {Run | null} */
  pinned = null;
  /** @type {Motion[]} */
  #views = [];
  /** @type {Slot[]} */
  slots = [];
  /** @type {Range | null} */
  #zoom = null;
  /** @type {Partial<Arrangement> | null} */
  #wanted = null;
  /** Curves and shapes that were switched off in a legend, as "plot.curve". @type {Set<string>} */
  #hidden = new Set();
  /** @type {Theme | undefined} */
  #theme;
  #newTheme = changeDetector();
  #newNotes = changeDetector();
  #last = { frame: 0, print: 0, theme: 0, shown: NaN, printed: NaN };
  #frame = 0;

  /**
   * @param {HTMLElement} root @param {Setup} setup
   * @param {{touched: () => void, rearranged: () => void, captions: () => string[][],
   *   pose: (handle: string, to: Range | null) => void}} on
   */
  constructor(root, setup, on) {
    this.root = root;
    this.setup = setup;
    this.on = on;
    this.clock = new Clock(setup.words, on.touched);
    this.readouts = new Readouts();
    this.equation = new EquationBar(setup.words, () => this.#changed());
    this.views = el("div", { class: "views" }, el("div", { class: "loading" }, setup.words.loading));
    this.notes = el("div", { class: "notes", role: "status" });
    this.motion = el("div", { class: "motion" }, this.readouts.element, this.views, this.notes, this.clock.element);
    this.plots = el("div", { class: "plots" });
    this.#frame = requestAnimationFrame((now) => this.#tick(now));
  }

  /** What the visitor has made of the run's panels. @returns {Arrangement} */
  get arrangement() {
    const presenting = this.root.classList.contains("presenting");
    const omitted = this.slots.filter(({ leftOut }) => presenting && leftOut).map(({ current }) => current.name);
    return {
      show: [...this.slots.map(({ chosen }) => chosen), this.equation.chosen].filter(Boolean),
      hide: [...this.#hidden, ...omitted],
      zoom: this.#zoom,
      camera: this.#views[0]?.turnedTo ?? null,
    };
  }

  /** Arrange the next run so, and choose its scales afresh. @param {Partial<Arrangement>} arrangement */
  arrange(arrangement) {
    this.#wanted = arrangement;
  }

  /** @param {Run | null} run */
  load(run = this.run) {
    if (!run) return;
    this.run = run;
    const theme = (this.#theme ??= this.#readTheme());
    this.#makeRoom(run);
    const wanted = this.#wanted;
    if (wanted) this.#rearrange(run, wanted);
    this.clock.load(run.t);
    const { pinned } = this;
    run.views.forEach((view, i) => {
      const ghost = pinned?.views[i] && { view: pinned.views[i], times: pinned.t };
      this.#views[i].load({ view, times: run.t }, ghost, theme);
      if (wanted) this.#views[i].turnedTo = wanted.camera ?? null;
    });
    run.panels.forEach((panels, i) => this.slots[i].load(panels, run, pinned, theme));
    this.readouts.load(run.readouts);
    this.equation.load(run.equations);
    this.equation.balance(run.residual);
    if (this.#newNotes(run.notes)) this.notes.replaceChildren(...run.notes.map((note) => el("p", {}, rich(note))));
    this.#repaint();
  }

  /** @param {Run} run */
  #makeRoom({ views, panels }) {
    if (!this.#views.length) this.views.replaceChildren();
    while (this.#views.length < views.length) {
      const name = this.#views.length ? `motion${this.#views.length + 1}` : "motion";
      const view = new Motion(name, this.setup.words.motion, this.#hidden, {
        pose: this.on.pose,
        changed: this.on.rearranged,
      });
      this.#views.push(view);
      this.views.append(view.element);
    }
    const reload = () => {
      this.load();
      this.on.rearranged();
    };
    const time = {
      seek: (/** @type {number} */ t) => this.clock.seek(t),
      zoomed: () => (this.#zoom && this.#zoom[0] < this.clock.duration ? this.#zoom : null),
      zoom: (/** @type {Range | null} */ range) => {
        this.#zoom = range;
        for (const { plot } of this.slots) plot.refit();
        reload();
      },
    };
    while (this.slots.length < panels.length) {
      const slot = new Slot(this.setup, time, this.#hidden, {
        reload,
        changed: () => this.#changed(),
        save: (own) => this.#save(own),
      });
      this.slots.push(slot);
      this.plots.append(slot.element);
    }
    this.#keep(views.length, panels.length);
    this.root.classList.toggle("two-views", views.length > 1);
  }

  /** @param {number} views @param {number} slots */
  #keep(views, slots) {
    for (const part of [...this.#views.splice(views), ...this.slots.splice(slots)]) {
      (part instanceof Slot ? part.plot : part).figure.destroy();
      part.element.remove();
    }
  }

  /** @param {Run} run @param {Partial<Arrangement>} arrangement */
  #rearrange({ panels, equations }, { show = [], hide = [], zoom = null, only = false }) {
    const among = (/** @type {{name: string}[]} */ items) => items.find(({ name }) => show.includes(name))?.name ?? "";
    const any = among(panels.flat()) !== "";
    this.slots.forEach((slot, i) => {
      slot.chosen = among(panels[i]);
      slot.leftOut = (only && any && !slot.chosen) || panels[i].some(({ name }) => hide.includes(name));
      slot.plot.refit();
    });
    for (const view of this.#views) view.refit();
    this.equation.chosen = among(equations);
    this.equation.element.classList.toggle("wanted", this.equation.chosen !== "");
    this.#hidden.clear();
    for (const key of hide) if (key.includes(".")) this.#hidden.add(key);
    this.#zoom = zoom && 0 <= zoom[0] && zoom[0] + 1e-3 < zoom[1] ? zoom : null;
    this.#wanted = null;
  }

  /** @param {Slot} slot */
  #save({ current, plot }) {
    if (current.kind === "plot" && this.#theme)
      savePicture(this.setup, current, plot.figure.plot, this.#theme, this.on.captions());
  }

  #changed() {
    this.#repaint();
    this.on.rearranged();
  }

  #repaint() {
    this.#last.shown = this.#last.printed = NaN;
  }

  /** @returns {Theme} */
  #readTheme() {
    const style = getComputedStyle(this.root);
    return {
      ink: style.color,
      paper: style.backgroundColor,
      faint: style.getPropertyValue("--faint").trim(),
      grid: "rgba(128,134,144,0.18)",
      font: style.fontFamily,
      zoom: Number(style.getPropertyValue("--zoom")) || 1,
    };
  }

  /** Redraw if the colours or the size of type have changed. */
  followTheme() {
    const theme = this.#readTheme();
    if (!this.#newTheme(theme)) return;
    this.#theme = theme;
    this.load();
  }

  /** @param {number} now */
  #tick(now) {
    this.#frame = requestAnimationFrame((next) => this.#tick(next));
    const [last, { clock, run }] = [this.#last, this];
    const seconds = (now - last.frame) / 1000;
    last.frame = now;
    if (!run) return;
    if (now - last.theme > THEME_EVERY) {
      last.theme = now;
      this.followTheme();
    }
    clock.tick(seconds);
    for (const view of this.#views) view.show(clock.t);
    const moment = nearest(momentAt(run.t, clock.t));
    if (last.shown !== clock.t) for (const { plot } of this.slots) plot.show(clock.t, moment);
    last.shown = clock.t;
    if (last.printed !== clock.t && (!clock.playing || now - last.print >= PRINT_EVERY)) {
      [last.printed, last.print] = [clock.t, now];
      clock.show();
      for (const part of [...this.slots, this.readouts, this.equation]) part.print(moment);
    }
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.#keep(0, 0);
  }
}
