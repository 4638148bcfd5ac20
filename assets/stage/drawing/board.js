// Everything that shows a run: the motion, the plots and the numbers, under one clock.
/** @import {Arrangement, Range, Run, Setup, Theme} from "../types.js" */
import { Clock } from "../controls/clock.js";
import { changeDetector, el, rich } from "../dom.js";
import { steadyEnd } from "./curves.js";
import { Motion } from "./motion.js";
import { EquationBar, Readouts } from "./numbers.js";
import { savePicture } from "../sharing/picture.js";
import { momentAt, nearest, outOfSight } from "../runtime/samples.js";
import { Before } from "../runtime/before.js";
import { PAIR, isPair, slotForPair } from "../runtime/pairs.js";
import { PinTable } from "./pin-table.js";
import { Rack } from "./rack.js";
import { Slot } from "./slot.js";

const PRINT_EVERY = 100; // ms: faster numbers cannot be read, and each change costs a layout
const PRINT_FRAMES = 6; // between two printings in a drag, so that a slow processor keeps its time for the curves
const THEME_EVERY = 500;
const SCROLL_EVERY = 4; // frames between two drawings of a live plot, which moves a pixel or two meanwhile
const WINDOW = 10; // s of a live run in sight

export class Board {
  /** @type {Run | null} */
  run = null;
  /** The pinned runs. One that has not come yet is null. @type {(Run | null)[]} */
  pins = [];
  /** The one that is pointed at, and so shown alone. */
  #pointedPin = -1;
  /** The run from before a drag or a typed value. */
  earlier = new Before();
  /** @type {Motion[]} */
  motions = [];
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
  #last = { frame: 0, print: 0, printFrame: 0, held: false, theme: 0, shown: NaN, printed: NaN };
  #frame = 0;
  #frames = 0;
  #inSight = true;
  #sight = new IntersectionObserver((entries) => (this.#inSight = entries[entries.length - 1].isIntersecting));
  /** Whether a live run has grown since all of it was drawn. */
  #behind = false;
  /** Whether the run has changed since the readouts and the equation were loaded. */
  #numbersBehind = false;
  /** The end of the time axis of a live run. */
  #until = WINDOW;
  /** And of a recorded one, or 0 if it is to be chosen afresh. */
  #end = 0;
  /** The slots that were out of sight in a drag, and have yet to catch up. @type {Set<number>} */
  #skipped = new Set();

  /**
   * @param {HTMLElement} root @param {Setup} setup
   * @param {{touched: () => void, rearranged: () => void, captions: () => string[][], caughtUp: () => Promise<void>,
   *   restyled?: () => void, pose: (handle: string, to: number[] | null) => void}} on
   */
  constructor(root, setup, on) {
    this.root = root;
    this.setup = setup;
    this.on = on;
    this.clock = new Clock(setup.words, on.touched);
    this.readouts = new Readouts(setup.words, () => this.#inWords());
    this.equation = new EquationBar(
      setup.words,
      () => this.#changed(),
      (names) => this.#light(names),
    );
    this.views = el("div", { class: "views" }, el("div", { class: "loading" }, setup.words.loading));
    this.notes = el("div", { class: "notes", role: "status" });
    this.motion = el("div", { class: "motion" }, this.readouts.element, this.views, this.notes, this.clock.element);
    this.pinTable = new PinTable(setup.words, (index) => {
      this.#pointedPin = index;
      this.load();
    });
    this.rack = new Rack(root, setup.words, on.rearranged);
    this.#sight.observe(root);
    this.#frame = requestAnimationFrame((now) => this.#tick(now));
  }

  get slots() {
    return this.rack.slots;
  }

  /** The time, and what each plot's legend says at it. */
  #inWords() {
    const plots = this.slots.filter(({ element, current }) => !element.hidden && current.kind === "plot");
    const legends = plots.map(
      ({ current, plot }) => `${current.label} ${current.unit}: ${plot.legend.element.innerText}`,
    );
    return [`${this.setup.words.time} ${this.clock.display.textContent}`, ...legends];
  }

  /** What the visitor has made of the run's panels. @returns {Arrangement} */
  get arrangement() {
    const presenting = this.root.classList.contains("presenting");
    const omitted = this.slots.filter(({ leftOut }) => presenting && leftOut).map(({ current }) => current.name);
    return {
      show: [...this.slots.map(({ shown }) => shown), this.equation.chosen].filter(Boolean),
      hide: [...this.#hidden, ...omitted],
      zoom: this.#zoom,
      camera: this.motions[0]?.turnedTo ?? null,
      large: this.slots.find(({ enlarged }) => enlarged)?.current.name ?? "",
    };
  }

  /** What a draft must hold, and what it can leave out. */
  get inDraft() {
    const unseen = this.slots.filter(({ element }) => element.hidden);
    return [...this.arrangement.show, ...unseen.map(({ current }) => outOfSight(current.name))];
  }

  /** Arrange the next run so, and choose its scales afresh. @param {Partial<Arrangement>} arrangement */
  arrange(arrangement) {
    this.#wanted = arrangement;
    this.earlier.forget();
  }

  /** @param {Run | null} run */
  load(run = this.run) {
    if (!run) return;
    this.run = run;
    this.#behind = false;
    this.#skipped.clear();
    this.#makeRoom(run);
    const wanted = this.#wanted;
    if (wanted) this.#rearrange(run, wanted);
    const host = this.slots.find(({ chosen }) => chosen === PAIR) ?? this.slots[slotForPair(run.panels)];
    for (const slot of this.slots) slot.offersPair = slot === host;
    this.clock.load(run.t);
    this.#loadViews(run);
    this.#scroll();
    this.#end = steadyEnd(this.clock.duration, wanted ? 0 : this.#end);
    run.panels.forEach((_, i) => this.#loadSlot(run, i));
    // Turning reports the arrangement, so the slots must have their panels by now.
    if (wanted) for (const view of this.motions) view.turnedTo = wanted.camera ?? null;
    this.#numbersBehind = true;
    if (!this.earlier.held) this.#loadNumbers(run);
    this.#repaint();
  }

  /** A live run has grown. Its motion is drawn at once, and its plots take turns. @param {Run} run */
  extend(run) {
    const reshaped = run.panels.length !== this.slots.length || run.views.length !== this.motions.length;
    if (reshaped) return this.load(run);
    this.run = run;
    this.#behind = this.#numbersBehind = true;
    this.clock.load(run.t);
    this.#loadViews(run);
  }

  /** What is left faintly in the picture. A live run shows its own past, and a pinned one is the better comparison. */
  get before() {
    const { run } = this.earlier;
    return this.clock.reach || this.pins.length || run === this.run ? null : run;
  }

  /** The pinned runs that are drawn, each in its place. */
  get #ghosts() {
    const alone = this.pins[this.#pointedPin];
    return this.pins.map((run) => (!alone || run === alone ? run : null));
  }

  get theme() {
    return (this.#theme ??= this.#readTheme());
  }

  /** @param {Run} run */
  #loadViews({ views, t }) {
    const { before } = this;
    const others = before ? [before] : this.#ghosts.filter((run) => run !== null);
    views.forEach((view, i) => {
      const ghosts = others.flatMap((run) =>
        run.views[i] ? { view: run.views[i], times: run.t, faint: run === before } : [],
      );
      this.motions[i].load({ view, times: t }, ghosts, this.theme);
    });
  }

  /** @param {Run} run @param {number} i */
  #loadSlot(run, i) {
    const unsent = run.panels[i].every((panel) => "unsent" in panel);
    if (unsent || (this.earlier.held && this.slots[i].element.hidden)) return void this.#skipped.add(i);
    this.slots[i].load(run.panels[i], run, this.#ghosts, this.theme, this.before);
  }

  /** @param {Run} run */
  #loadNumbers(run) {
    this.#numbersBehind = false;
    this.readouts.load(run.readouts);
    this.equation.load(run.equations);
    this.equation.balance(run.residual);
    if (this.#newNotes(run.notes)) this.notes.replaceChildren(...run.notes.map((note) => el("p", {}, rich(note))));
  }

  /** Keep the playhead of a live run in sight. @returns {boolean} Whether the time axis had to move. */
  #scroll() {
    const { t, reach, duration } = this.clock;
    const until = Math.max(Math.min(Math.max(this.#until, t + 0.2), t + WINDOW, duration + 0.2), WINDOW);
    return Boolean(reach) && this.#until !== (this.#until = until);
  }

  /** @param {string[]} names */
  #light(names) {
    for (const part of [...this.motions, ...this.slots.map(({ plot }) => plot)]) part.lit = names;
    this.load();
  }

  /** @param {Run} run */
  #makeRoom({ views, panels }) {
    if (!this.motions.length) this.views.replaceChildren();
    while (this.motions.length < views.length) {
      const name = this.motions.length ? `motion${this.motions.length + 1}` : "motion";
      const view = new Motion(name, this.setup.words, this.#hidden, {
        pose: this.on.pose,
        changed: this.on.rearranged,
      });
      this.motions.push(view);
      this.views.append(view.element);
    }
    const reload = () => {
      this.load();
      this.on.rearranged();
    };
    const time = {
      seek: (/** @type {number} */ t) => this.clock.seek(t),
      span: /** @returns {Range | null} */ () => {
        const { reach, playing, duration } = this.clock;
        if (reach && playing) this.#zoom = null;
        if (this.#zoom && this.#zoom[0] < duration) return this.#zoom;
        return reach ? [this.#until - WINDOW, this.#until] : [0, this.#end];
      },
      zoom: (/** @type {Range | null} */ range) => {
        [this.#zoom, this.#end] = [range, 0];
        for (const { plot } of this.slots) plot.refit();
        reload();
      },
    };
    while (this.slots.length < panels.length) {
      const slot = new Slot(this.setup, time, this.#hidden, {
        reload,
        changed: () => this.#changed(),
        save: (own) => this.#save(own),
        enlarge: (own) => this.rack.enlarge(own),
      });
      this.rack.add(slot);
    }
    this.#keepViews(views.length);
    this.rack.keep(panels.length);
    this.root.classList.toggle("two-views", views.length > 1);
  }

  /** @param {number} count */
  #keepViews(count) {
    for (const view of this.motions.splice(count)) {
      view.figure.destroy();
      view.element.remove();
    }
  }

  /** @param {Run} run @param {Partial<Arrangement>} arrangement */
  #rearrange({ panels, equations }, { show = [], hide = [], zoom = null, only = false, large = "" }) {
    const among = (/** @type {{name: string}[]} */ items) => items.find(({ name }) => show.includes(name))?.name ?? "";
    const pair = show.find(isPair);
    const host = pair ? slotForPair(panels, (i) => !among(panels[i])) : -1;
    const any = Boolean(pair || among(panels.flat()));
    this.slots.forEach((slot, i) => {
      const names = [...panels[i].map(({ name }) => name), ...(i === host ? [PAIR] : [])];
      slot.chosen = i === host ? PAIR : among(panels[i]);
      slot.pair = pair ?? "";
      slot.leftOut = (only && any && !slot.chosen) || names.some((name) => hide.includes(name));
      slot.enlarged = names.includes(large);
      slot.plot.refit();
    });
    this.rack.picked = [];
    for (const view of this.motions) view.refit();
    this.equation.chosen = among(equations);
    this.equation.element.classList.toggle("wanted", this.equation.chosen !== "");
    this.#hidden.clear();
    for (const key of hide) if (key.includes(".")) this.#hidden.add(key);
    this.#zoom = zoom && 0 <= zoom[0] && zoom[0] + 1e-3 < zoom[1] ? zoom : null;
    this.#wanted = null;
  }

  /** @param {Slot} slot */
  async #save(slot) {
    await this.on.caughtUp();
    const { current, plot } = slot;
    if (current.kind === "plot" && this.#theme)
      savePicture(this.setup, current, plot, this.clock.t, this.#theme, this.on.captions());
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
    this.on.restyled?.();
  }

  /** @param {number} now */
  #tick(now) {
    this.#frame = requestAnimationFrame((next) => this.#tick(next));
    const [last, { clock }] = [this.#last, this];
    const seconds = (now - last.frame) / 1000;
    last.frame = now;
    if (!this.run) return;
    if (now - last.theme > THEME_EVERY) {
      last.theme = now;
      this.followTheme();
    }
    for (const { handles } of this.motions) handles.tick(seconds);
    clock.tick(seconds);
    if (clock.playing && !this.#inSight) return;
    if (this.rack.settle() || (this.#skipped.size && !this.earlier.held)) this.load();
    const { run } = this;
    if (this.#scroll()) this.#behind = true;
    if (this.#behind && !clock.playing) this.load();
    const turn = this.#frames++ % SCROLL_EVERY;
    if (this.#behind) run.panels.forEach((_, i) => i % SCROLL_EVERY === turn && this.#loadSlot(run, i));

    for (const view of this.motions) view.show(clock.t);
    const { held } = this.earlier;
    if (last.shown !== clock.t || last.held !== held) for (const { plot } of this.slots) plot.show(clock.t, !held);
    [last.shown, last.held] = [clock.t, held];
    const due = now - last.print >= PRINT_EVERY && (!held || this.#frames - last.printFrame >= PRINT_FRAMES);
    if (last.printed !== clock.t && (due || !(clock.playing || held))) {
      [last.printed, last.print, last.printFrame] = [clock.t, now, this.#frames];
      if (this.#numbersBehind) this.#loadNumbers(run);
      clock.show();
      const moment = nearest(momentAt(run.t, clock.t)); // every number on screen is of this one sample
      this.slots.forEach((slot, i) => this.#skipped.has(i) || slot.print(run, moment));
      this.pinTable.print(this.pins, clock.t);
      for (const part of [this.readouts, this.equation]) part.print(moment);
    }
  }

  destroy() {
    cancelAnimationFrame(this.#frame);
    this.#sight.disconnect();
    this.#keepViews(0);
    this.rack.destroy();
    this.equation.destroy();
  }
}
