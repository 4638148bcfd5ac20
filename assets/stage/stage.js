// The live stage: it joins the scene to the controls, the board, the walkthrough and the address.
/** @import {Answer, Arrangement, Command, Link, Preset, Setup, Step, Values} from "./types.js" */
import { arrival } from "./runtime/arrival.js";
import { Board } from "./drawing/board.js";
import { Challenges } from "./teaching/challenges.js";
import { Controls } from "./controls/controls.js";
import { showKey } from "./controls/dialogs.js";
import { button, changeDetector, download, el } from "./dom.js";
import { HandsOn } from "./controls/hands-on.js";
import { Header } from "./controls/header.js";
import { linkTo } from "./runtime/link.js";
import { Local } from "./runtime/local.js";
import { Memory } from "./runtime/memory.js";
import { Notices } from "./controls/notices.js";
import { Pin } from "./controls/pin.js";
import { Presenter } from "./teaching/presenter.js";
import { OWN } from "./teaching/question.js";
import { Scene } from "./runtime/scene.js";
import { Refusal, Server } from "./runtime/server.js";
import { isLive } from "./runtime/settings.js";
import { showShare } from "./sharing/share.js";
import { tableFile } from "./sharing/table-file.js";
import { captions, isFor } from "./runtime/values.js";
import { Vote } from "./teaching/vote.js";
import { Walkthrough } from "./teaching/walkthrough.js";

const REPORT_AFTER = 300; // ms of quiet before Streamlit is told, since that reruns the page

export class Stage {
  /** What was wrong with the link. @type {string[]} */
  #doubts = [];
  /** The values of the mode that is not on show, recording or live. @type {Values} */
  #otherMode = {};
  /** The visitor's own question, as last written. @type {Step | null} */
  #own = null;
  #place = "";
  #placeInLink = "";
  #reportTimer = 0;
  #isNews = changeDetector();
  #newMessages = changeDetector();
  #closing = new AbortController();
  #calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

  /**
   * @param {HTMLElement} host @param {Setup} setup @param {(state: object) => void} report
   * @param {typeof Server} Answerer Where runs come from.
   */
  constructor(host, setup, report, Answerer = setup.variants ? Local : Server) {
    const { words } = (this.setup = setup);
    this.report = report;
    const root = (this.root = el("div", { class: "stage", tabIndex: -1, lang: setup.lang, "data-state": "loading" }));
    this.memory = new Memory(setup.scene, setup.api ? "" : location.pathname);
    this.notices = new Notices(words);
    this.vote = new Vote(setup);
    this.scene = new Scene(setup, Answerer, {
      asked: () => this.#asked(),
      chosen: /** @returns {string[]} */ () => this.board.arrangement.show,
      declared: (answer) => this.controls.declare(answer.controls),
      shown: ({ run, session }) => (session ? this.handsOn.change(session) : this.#leaveLive(run)),
      answered: (latest) => this.#answered(latest),
      troubled: (trouble) => this.notices.warn(trouble),
    });
    this.board = new Board(root, setup, {
      touched: () => this.#touched(),
      rearranged: () => this.#remember(),
      pose: (handle, to) => this.#pose(handle, to),
      captions: /** @returns {string[][]} */ () =>
        this.scene.shown ? captions(this.scene.shown, this.pin.answer, words) : [],
    });
    this.controls = new Controls(
      words,
      (name, value, held) => this.scene.edit(name, value, held),
      () => this.#tell(),
      () => this.memory.mark(),
    );
    this.walkthrough = new Walkthrough(setup, {
      set: (step) => this.#setStep(step),
      run: () => this.board.clock.restart(true),
      explain: (step) => this.#explain(step),
      presenting: /** @returns {boolean} */ () => this.presenter.active,
      progressed: () => this.#remember(),
    });
    this.challenges = new Challenges(setup.live?.challenges ?? [], words, {
      set: ({ values, show }) => this.#start({ ...values, live: true }, show),
      progressed: () => this.#remember(),
    });
    this.handsOn = new HandsOn(setup, this.board, this.challenges, {
      switchTo: (live) => this.#switchTo(live),
      set: (values) => this.scene.replace(values),
      stopped: (why) => this.notices.tell(why ? [why] : []),
    });
    this.pin = new Pin(words, this.scene, this.board, this.handsOn, {
      changed: () => this.#remember(),
      lost: () => this.notices.tell([words.pin_lost]),
    });
    const { signal } = this.#closing;
    this.presenter = new Presenter(this, () => this.#remember(), signal);
    this.header = new Header(setup, (preset) => this.#choose(preset), [
      button(words.walkthrough, () => this.walkthrough.start(), {
        class: "primary recording-only",
        hidden: !setup.steps.length,
      }),
      button(words.challenges, () => this.challenges.open(), {
        class: "primary live-only",
        hidden: !this.challenges.list.length,
      }),
      button(words.key, () => showKey(root, setup)),
      button(words.share, () => this.#share(), { hidden: location.protocol === "file:" }),
      ...this.presenter.buttons,
    ]);
    const reset = button(words.reset, () => this.#choose(null));
    const side = el(
      "div",
      { class: "side" },
      this.controls.element,
      el("div", { class: "actions" }, reset, this.pin.button),
    );
    const { motion, views, plots, equation } = this.board;
    views.before(this.notices.element);
    views.after(this.handsOn.bar);
    side.prepend(this.vote.element, this.handsOn.switch);
    if (this.handsOn.sticks) this.handsOn.bar.before(this.handsOn.sticks.element);
    // After a choice, or a drag of a slider, the arrow keys should fly the aircraft again.
    side.onclick = side.onchange = (event) => {
      const target = /** @type {Element} */ (event.target);
      const done = event.type === "change" ? target.matches("select") : target.matches("[type=range]");
      if (done && this.handsOn.sticks && this.handsOn.session) root.focus({ preventScroll: true });
    };
    root.append(
      this.header.element,
      this.walkthrough.element,
      this.challenges.element,
      this.controls.wide,
      motion,
      side,
      plots,
      equation.element,
    );
    host.replaceChildren(root);

    addEventListener("popstate", () => this.memory.outdated && this.#openLink(), { signal });
    addEventListener("pagehide", () => this.#remember(), { signal });
    if (!location.search) this.#isNews([{}, 0, "", false]); // Streamlit starts from the defaults too
    this.#openLink();
  }

  #openLink() {
    const { setup, walkthrough, challenges } = this;
    const { clock } = this.board;
    const { query, more } = this.memory.recall();
    const { link, step, own, challenge, place, t, values, view, pinned, doubts } = arrival(setup, query, more);
    this.scene.fallback = more?.shown ?? {};
    this.#jump(values, view, { from_link: true }, () => {
      // Known before the seek, or the address would say "paused" for a moment, and a quick reload would believe it.
      clock.playing = more?.playing ?? (link.t === null && !step && !own && !this.#calm);
      clock.seek(t);
      clock.play(clock.playing);
      if (own)
        Object.assign(own, { values: this.scene.shown?.values ?? values, show: view.show, compare: link.pinned });
      if (place && !more) document.querySelector("[role=tablist]")?.scrollIntoView({ block: "center" });
    });
    this.#own = own ?? more?.own ?? null;
    const asking = own ?? (more?.asking ? this.#own : null); // the address drops a question whose scene has changed
    walkthrough.use(asking);
    walkthrough.resume(asking ? 0 : step ? setup.steps.indexOf(step) : -1, more?.progress);
    this.root.classList.toggle("bare", link.bare);
    challenges.solved = more?.solved ?? [];
    challenges.resume(challenge ? challenges.list.indexOf(challenge) : -1);
    this.pin.set(pinned);
    this.#placeInLink = place;
    this.#place = place || setup.place;
    this.root.classList.toggle("presenting", link.present);
    this.controls.more.open = more?.more ?? false;
    clock.speed.value = more?.speed ?? "1";
    this.#doubts = doubts;
  }

  /**
   * @param {Values} values @param {Partial<Arrangement>} view @param {{from_link?: boolean, carried?: boolean}} source
   * @param {() => void} then
   */
  #jump(values, view, source, then) {
    this.controls.forgetTyping();
    const arrived = (/** @type {Answer} */ { run, session, controls, values }) => {
      this.controls.bringForward(controls, values);
      this.board.arrange(view);
      if (session) this.handsOn.begin(session);
      else this.#leaveLive(run);
      then();
    };
    this.scene.jump(values, arrived, source);
  }

  /** Show a recording. @param {Answer["run"]} run */
  #leaveLive(run) {
    if (this.handsOn.session) {
      this.handsOn.begin(null);
      this.challenges.resume(-1);
      this.board.pinned = this.pin.answer?.run ?? null;
    }
    this.board.load(run);
  }

  /** The values that both modes have go along, and each keeps its own. @param {boolean} live */
  #switchTo(live) {
    const { wanted, shown } = this.scene;
    if (live === isLive(wanted)) return;
    const own = Object.entries(this.#otherMode).filter(([name]) => !(name in (shown?.defaults ?? {})));
    this.#otherMode = wanted;
    this.pin.set(null);
    this.walkthrough.resume(-1);
    this.#jump({ ...Object.fromEntries(own), ...wanted, live }, {}, { carried: true }, () =>
      this.board.clock.restart(live || !this.#calm),
    );
    this.root.focus({ preventScroll: true });
  }

  /** @param {Values} values @param {string[]} [show] */
  #start(values, show) {
    if (this.walkthrough.step || isLive(values) !== isLive(this.scene.wanted)) this.pin.set(null);
    this.#jump(values, { show, only: true }, {}, () => this.board.clock.restart(isLive(values) || !this.#calm));
    this.walkthrough.resume(-1);
  }

  #asked() {
    if (this.root.dataset.state === "ready") this.root.dataset.state = "asking";
    this.#doubts = [];
    this.#newMessages(null);
    this.notices.wait(true);
  }

  /** @param {boolean} latest */
  #answered(latest) {
    const { scene, walkthrough } = this;
    const { shown } = scene;
    this.notices.wait(false);
    this.notices.wait(!latest);
    this.#tell();
    if (latest || scene.held) this.controls.show(scene.wanted);
    if (shown) {
      this.header.mark(this.setup.presets.find(({ values }) => isFor(shown, values)) ?? null);
      walkthrough.fit(isFor(shown, walkthrough.step?.values));
    }
    if (latest) this.root.dataset.state = "ready";
    this.#remember();
  }

  #tell() {
    const { scene } = this;
    const messages = [...this.#doubts, ...this.controls.complaints, ...scene.notices];
    if (this.#newMessages(messages))
      this.notices.tell(messages, scene.refused && scene.shown ? () => scene.undo() : undefined);
  }

  /** @param {string} handle @param {number[] | null} to Null on release. */
  #pose(handle, to) {
    if (this.handsOn.session) return this.handsOn.hold(handle, to);
    const grabbed = to && !this.scene.held;
    this.scene.pose(handle, to);
    if (grabbed) this.board.clock.restart(false);
    if (!to) this.board.clock.play(!this.#calm);
  }

  /** @param {Preset | null} preset Null resets. */
  #choose(preset) {
    const ownWork =
      !this.header.marked && !this.walkthrough.step && Object.keys(this.scene.wanted).some((key) => key !== "live");
    if (ownWork) this.memory.mark();
    if (!preset) this.pin.set(null);
    const live = isLive(this.scene.wanted) && (!preset || this.setup.live?.presets.includes(preset.id));
    this.challenges.resume(-1);
    this.#start({ ...preset?.values, ...(live && { live }) }, preset?.show);
  }

  /** @param {Step | null} step */
  #setStep(step) {
    if (step) {
      this.#jump(step.values ?? {}, { show: step.show, only: true }, {}, () => this.board.clock.seek(0));
      this.board.clock.play(false);
    }
    this.pin.set(step?.compare ?? null);
  }

  /** @param {Step} step */
  async #explain(step) {
    try {
      return await this.scene.server.explain(step.id);
    } catch (error) {
      this.notices.tell([/** @type {Error} */ (error).message]);
      return "";
    }
  }

  #touched() {
    const { playing, t } = this.board.clock;
    if (playing || (t > 0 && this.scene.settled)) this.walkthrough.started();
    this.#remember();
  }

  /** What is on screen. @returns {Omit<Link, "preset">} */
  get #link() {
    const { clock, arrangement } = this.board;
    const { step } = this.walkthrough;
    const waitsAnyway = this.handsOn.session || (clock.t === 0 && (this.#calm || step));
    return {
      values: this.scene.wanted,
      pinned: this.pin.values,
      t: clock.playing || waitsAnyway ? null : String(Number(clock.t.toFixed(4))),
      step: step?.id ?? null,
      challenge: this.challenges.current?.id ?? null,
      place: this.#place,
      present: this.presenter.active,
      bare: this.root.classList.contains("bare"),
      question: step?.id === OWN && this.walkthrough.fits ? step : null,
      view: arrangement,
    };
  }

  /** Write the address, and after a quiet moment tell Streamlit, so that the tabs follow. */
  #remember() {
    const { shown, settled } = this.scene;
    if (!shown || !settled || this.#closing.signal.aborted) return;
    this.vote.follow(
      this.presenter.active,
      this.walkthrough.step ?? null,
      this.walkthrough.progress.phase === "predict",
    );
    const { playing, speed } = this.board.clock;
    const t = this.handsOn.session ? 0 : this.board.clock.t;
    const { solved } = this.challenges;
    const { progress } = this.walkthrough;
    const more = {
      shown: shown.values,
      t,
      playing,
      speed: speed.value,
      more: this.controls.more.open,
      progress,
      solved,
      own: this.#own,
      asking: this.walkthrough.step?.id === OWN,
    };
    this.memory.keep(linkTo(this.setup, this.#link), more);
    clearTimeout(this.#reportTimer);
    this.#reportTimer = setTimeout(() => {
      const { held, refused } = this.scene;
      if (!held && this.#isNews([shown.values, playing ? 0 : t, this.#placeInLink, refused])) {
        this.report({ values: shown.values, t, place: this.#placeInLink, refused });
      }
    }, REPORT_AFTER);
  }

  #share() {
    const { scene, words } = this.setup;
    const { session } = this.handsOn;
    const t = session ? 0 : Number(this.board.clock.t.toFixed(4));
    const values = this.scene.shown?.values ?? {};
    // Those who get the link are not the presenter, and see every plot.
    const view = { ...this.#link.view, hide: this.#link.view.hide.filter((key) => key.includes(".")) };
    const link = { ...this.#link, values, t: session ? null : String(t), view, present: false };
    const ask = (/** @type {Step} */ step) => {
      this.#own = { ...step, values, show: view.show, compare: link.pinned ?? undefined };
      this.walkthrough.use(this.#own);
      this.walkthrough.open(0);
    };
    /** @param {string} route @param {string} extension */
    const save = async (route, extension) => {
      if (session && route === "csv") return download(tableFile(session.run, this.board.pinned), `${scene}.csv`);
      const request = {
        values,
        view: { ...view, t, challenge: link.challenge },
        pinned: link.pinned ? [link.pinned] : [],
      };
      const bytes = await this.scene.server.post(route, request).catch((error) => {
        throw error instanceof Refusal ? error : new Error(words.not_saved);
      });
      download(new Blob([bytes]), `${scene}.${extension}`);
    };
    showShare(this.board, link.question ? { ...link, t: null } : link, { save, own: this.#own, ask });
  }

  /** Something that a tab asked for. @param {Command} command */
  obey({ step, values = {}, show = [], keep, stay }) {
    if (!stay) this.root.scrollIntoView({ block: "start", behavior: this.#calm ? "auto" : "smooth" });
    if (step) this.walkthrough.start(this.setup.steps.findIndex(({ id }) => id === step));
    else this.#choose({ id: "", label: "", values: { ...(keep && this.scene.shown?.values), ...values }, show });
  }

  /** Streamlit has run again. @param {Setup} setup */
  follow({ upload, keepLang, place }) {
    const uploaded = upload !== this.setup.upload;
    if (place !== this.setup.place) this.#place = place;
    Object.assign(this.setup, { upload, keepLang, place });
    if (!uploaded) return this.#remember();
    // Another file may bring other controls, and the pinned run could not be made again from it.
    this.pin.set(null);
    this.#jump(this.scene.wanted, {}, {}, () => this.board.clock.restart(true));
    this.walkthrough.resume(-1);
  }

  destroy() {
    this.#remember();
    this.#closing.abort();
    clearTimeout(this.#reportTimer);
    this.walkthrough.resume(-1);
    this.memory.close();
    this.vote.stop();
    this.notices.wait(false);
    this.scene.server.close();
    this.board.destroy();
    this.root.remove();
  }
}
