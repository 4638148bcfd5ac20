// The live stage. It owns the values; the server only ever answers questions about them.
/** @import {Answer, Command, Preset, Question, Range, Setup, Step, Values} from "./types.js" */
import { Board } from "./board.js";
import { Controls } from "./controls.js";
import { showKey, showShare } from "./dialogs.js";
import { button, changeDetector, download, el, iconButton } from "./dom.js";
import { Header } from "./header.js";
import { onKey } from "./keys.js";
import { linkTo, readLink, writeLink } from "./link.js";
import { Refusal, Server } from "./server.js";
import { Walkthrough } from "./walkthrough.js";

const REPORT_AFTER = 300; // ms of quiet before Streamlit is told, since that reruns the page

export class Stage {
  /** What the visitor wants, as changes from the defaults. @type {Values} */
  #values = {};
  /** What is on show. @type {Values | null} */
  #accepted = null;
  #held = false;
  #reportTimer = 0;
  #isNews = changeDetector();
  #closing = new AbortController();
  /** What to do when the next run arrives. @type {((notices: string[]) => void) | null} */
  #onArrival = null;
  #calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

  /** @param {HTMLElement} host @param {Setup} setup @param {(state: {values: Values, t: number}) => void} report */
  constructor(host, setup, report) {
    const { words } = (this.setup = setup);
    this.report = report;
    const root = (this.root = el("div", { class: "stage", tabIndex: -1, lang: setup.lang, "data-state": "loading" }));
    this.notice = el("div", { class: "notice", role: "alert", hidden: true });
    this.trouble = el("div", { class: "notice trouble", role: "alert", hidden: true });
    this.server = new Server(
      setup,
      (result, question) => this.#answered(result, question),
      (trouble) => {
        if (this.trouble.textContent !== trouble)
          Object.assign(this.trouble, { hidden: !trouble, textContent: trouble });
      },
    );
    this.board = new Board(root, setup, {
      touched: () => this.#touched(),
      pose: (handle, to) => this.#pose(handle, to),
    });
    this.controls = new Controls(
      words,
      (name, value, held) => this.#edit(name, value, held),
      (message) => this.#tell([message]),
    );
    this.walkthrough = new Walkthrough(setup, {
      set: (step) => this.#setStep(step),
      run: () => this.#play(),
      explain: (step) => this.#fetch("explanation", { step: step.id }).then((bytes) => new TextDecoder().decode(bytes)),
      presenting: () => this.#presenting,
    });
    this.pin = button(words.pin, () => this.#pin(this.board.pinned ? null : this.board.run), { title: words.pin_hint });
    this.header = new Header(setup, (preset) => this.#choose(preset), [
      button(words.walkthrough, () => this.walkthrough.open(0), { class: "primary", hidden: !setup.steps.length }),
      button(words.key, () => showKey(root, setup)),
      button(words.share, () => this.#share()),
      button(words.all_plots, () => this.#allPlots(), { class: "presenting-only" }),
      button(words.present, () => this.#present(true), { class: "present" }),
      button(words.leave, () => this.#present(false), { class: "presenting-only" }),
    ]);
    const actions = el(
      "div",
      { class: "actions" },
      button(words.reset, () => this.#choose(null)),
      this.pin,
    );
    const side = el("div", { class: "side" }, this.controls.element, actions);
    const { motion, plots, equation } = this.board;
    motion.append(el("div", { class: "notices" }, this.trouble, this.notice));
    root.append(this.header.element, this.walkthrough.element, motion, side, plots, equation.element);
    host.replaceChildren(root);

    const { signal } = this.#closing;
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.#present(false), { signal });
    if (!location.search) this.#isNews([{}, 0]); // Streamlit starts from the defaults too
    this.#openLink();
  }

  get #presenting() {
    return this.root.classList.contains("presenting");
  }

  #openLink() {
    const { words, presets, steps, scene } = this.setup;
    const { values, t, show, experiment, ...ids } = readLink(scene);
    const [preset, step] = [presets.find(({ id }) => id === ids.preset), steps.findIndex(({ id }) => id === ids.step)];
    const time = t === null ? 0 : Number(t);
    const doubts = Object.entries({ preset: !preset && ids.preset, step: step < 0 && ids.step, t: !(time >= 0) && t });
    const complaints = doubts.flatMap(([name, value]) =>
      value ? words.unknown_link.replace("{{name}}", name).replace("{{value}}", () => value.slice(0, 40)) : [],
    );
    if (step >= 0) this.walkthrough.open(step);
    const from = step >= 0 && !Object.keys(values).length ? steps[step] : preset;
    this.#jump({ ...from?.values, ...values }, show.length ? show : (from?.show ?? []), true, (notices) => {
      this.board.clock.seek(time || 0);
      this.board.clock.play(t === null && step < 0 && !this.#calm);
      this.header.mark(preset ?? null);
      this.#tell([...complaints, ...notices]);
      if (experiment) document.querySelector("[role=tablist]")?.scrollIntoView({ block: "center" });
    });
  }

  /** A different scene, not a nudge to this one. @param {Values} values @param {string[]} show @param {boolean} from_link @param {(notices: string[]) => void} then */
  #jump(values, show, from_link, then) {
    this.#onArrival = (notices) => {
      this.board.bringForward(show);
      this.board.load();
      then(notices);
    };
    this.#values = { ...values };
    this.#ask({ from_link });
  }

  /** @param {Partial<Question>} [extra] */
  #ask(extra = {}) {
    if (this.root.dataset.state === "ready") this.root.dataset.state = "asking";
    this.server.ask({ values: { ...this.#values }, ...extra });
  }

  /** @param {Answer | Refusal} result @param {Question} question */
  #answered(result, question) {
    const latest = this.server.idle;
    if (result instanceof Refusal) {
      this.#tell([result.message]);
      if (!latest) return;
      if (!this.#accepted && Object.keys(question.values).length) {
        // A link that cannot be played opens on the defaults, and says why.
        return this.#jump({}, [], false, () => {
          this.#tell([result.message]);
          this.board.clock.play(!this.#calm);
        });
      }
      if (this.#accepted) this.#onArrival = null;
      if (!this.#held) this.#values = { ...this.#accepted };
    } else {
      if (!latest && this.#onArrival) return;
      this.#accepted = result.values;
      if (latest || question.drag) this.#values = { ...result.values };
      this.#tell(result.notices);
      this.controls.declare(result.controls);
      const arrived = this.#onArrival;
      this.#onArrival = null;
      if (arrived) {
        this.board.run = result.run;
        arrived(result.notices);
      } else this.board.load(result.run);
    }
    if (latest || question.drag) this.controls.show(this.#values);
    if (latest) this.root.dataset.state = "ready";
    if (latest && !this.#held) this.#settle();
  }

  /** @param {string} name @param {string | number | boolean} value @param {boolean} held */
  #edit(name, value, held) {
    const released = this.#held && !held;
    this.#held = held;
    if (released && this.server.idle && this.#accepted?.[name] === value) return this.#settle();
    this.#values[name] = value;
    this.header.mark(null);
    this.#ask();
  }

  /** @param {string} handle @param {Range | null} to Null on release. */
  #pose(handle, to) {
    const { clock } = this.board;
    if (to && !this.#held) {
      this.header.mark(null);
      clock.seek(0);
      clock.play(false);
    }
    this.#held = to !== null;
    if (to) return this.#ask({ drag: [handle, ...to] });
    clock.play(!this.#calm);
    if (this.server.idle) this.#settle();
  }

  /** @param {Preset | null} preset Null resets. */
  #choose(preset) {
    if (this.walkthrough.step || !preset) this.#pin(null);
    this.walkthrough.dismiss();
    this.#jump(preset?.values ?? {}, preset?.show ?? [], false, () => {
      this.header.mark(preset);
      this.board.clock.seek(0);
      this.board.clock.play(!this.#calm);
    });
  }

  /** @param {Step | null} step */
  async #setStep(step) {
    this.#pin(null);
    if (!step) return this.#settle();
    this.header.mark(null);
    this.#jump(step.values ?? {}, step.show ?? [], false, () => this.board.clock.seek(0));
    this.board.clock.play(false);
    const before = step.compare && (await this.server.fetchRun({ values: step.compare }).catch(() => null));
    if (before && this.walkthrough.step === step) this.#pin(before.run);
  }

  #play() {
    this.board.clock.seek(0);
    this.board.clock.play(true);
  }

  /** @param {import("./types.js").Run | null} run */
  #pin(run) {
    this.board.pinned = run;
    this.pin.textContent = run ? this.setup.words.unpin : this.setup.words.pin;
    this.pin.classList.toggle("on", Boolean(run));
    this.board.load();
  }

  #touched() {
    const { playing, t } = this.board.clock;
    if (playing || (t > 0 && this.server.idle && !this.#held)) this.walkthrough.started();
    if (!playing && this.#accepted && !this.#held) this.#report();
  }

  #settle() {
    if (!this.#accepted) return;
    writeLink(this.setup, { ...this.#accepted, step: this.walkthrough.step?.id ?? "" });
    this.#report();
  }

  #report() {
    clearTimeout(this.#reportTimer);
    this.#reportTimer = setTimeout(() => {
      const [values, { t, playing }] = [this.#accepted ?? {}, this.board.clock];
      if (!this.#held && this.#isNews([values, playing ? 0 : t])) this.report({ values, t });
    }, REPORT_AFTER);
  }

  /** @param {string[]} messages */
  #tell(messages) {
    if (this.notice.hidden && !messages.length) return;
    this.notice.hidden = !messages.length;
    const close = iconButton("close", this.setup.words.close, () => this.#tell([]));
    this.notice.replaceChildren(el("div", {}, ...messages.map((message) => el("p", {}, message))), close);
  }

  /** @param {string} route @param {object} body */
  #fetch(route, body) {
    return this.server.post(route, body).catch((error) => void this.#tell([error.message]));
  }

  #share() {
    const [values, t, show] = [this.#accepted ?? {}, this.board.clock.t, this.board.shown];
    const moment = { t: Number(t.toFixed(3)), show: show.join(","), step: this.walkthrough.step?.id ?? "" };
    showShare(this.root, this.setup, linkTo(this.setup, { ...values, ...moment }), async (route, extension) => {
      const bytes = await this.#fetch(route, { values, view: { t, show } });
      if (bytes) download(new Blob([bytes]), `${this.setup.scene}.${extension}`);
    });
  }

  /** @param {boolean} on */
  #present(on) {
    this.root.classList.toggle("presenting", on);
    // Without the browser's leave, the stage still fills the window.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.board.followTheme();
  }

  #allPlots() {
    for (const { element } of this.board.slots) element.classList.remove("left-out");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key === "Escape" && !this.root.querySelector("dialog")) this.#present(false);
    const clicked = this.#presenting && this.setup.steps.length ? this.walkthrough : undefined;
    onKey(event, this.root, this.board.clock, clicked);
  }

  /** Something that a tab asked for. @param {Command} command */
  obey({ step, values = {}, show = [], keep }) {
    this.root.scrollIntoView({ block: "end", behavior: this.#calm ? "auto" : "smooth" });
    if (step) this.walkthrough.open(this.setup.steps.findIndex(({ id }) => id === step));
    else this.#choose({ id: "", label: "", values: { ...(keep && this.#accepted), ...values }, show });
  }

  /** The upload has changed, and may bring other controls. */
  reload() {
    this.#jump(this.#values, [], false, () => this.#play());
  }

  /** Take over from the stage that showed this page in another language. @param {Stage} old */
  succeed({ board }) {
    const [opened, { t, playing }, shown] = [this.#onArrival, board.clock, board.shown];
    this.#onArrival = (notices) => {
      opened?.(notices);
      this.board.bringForward(shown);
      this.#pin(board.pinned);
      this.board.clock.seek(t);
      this.board.clock.play(playing);
    };
  }

  destroy() {
    this.#closing.abort();
    clearTimeout(this.#reportTimer);
    this.server.close();
    this.board.destroy();
    this.root.remove();
  }
}
