// The live stage: it makes the parts, and tells each what the others have done. layout.js puts them on the page.
/** @import {Command, Setup, Step} from "./types.js" */
import { Controls } from "./controls/controls.js";
import { HandsOn } from "./controls/hands-on.js";
import { Notices } from "./controls/notices.js";
import { Pin } from "./controls/pin.js";
import { showOutline } from "./course/dialogs.js";
import { changeDetector, el } from "./dom.js";
import { Board } from "./drawing/board.js";
import { layOut } from "./layout.js";
import { Address } from "./runtime/address.js";
import { Director } from "./runtime/director.js";
import { Local } from "./runtime/local.js";
import { Scene } from "./runtime/scene.js";
import { Server } from "./runtime/server.js";
import { captions, isFor } from "./runtime/values.js";
import { Sweep } from "./sweep/sweep.js";
import { Challenges } from "./teaching/challenges.js";
import { Presenter } from "./teaching/presenter.js";
import { Vote } from "./teaching/vote.js";
import { Walkthrough } from "./teaching/walkthrough.js";

export class Stage {
  /** What was wrong with the link. @type {string[]} */
  doubts = [];
  /** Whether the visitor has asked for little motion. */
  calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  #newMessages = changeDetector();
  #closing = new AbortController();

  /**
   * @param {HTMLElement} host @param {Setup} setup @param {(state: object) => void} report Tells Streamlit.
   * @param {typeof Server} Answerer Where runs come from.
   */
  constructor(host, setup, report, Answerer = setup.variants ? Local : Server) {
    const { words } = (this.setup = setup);
    const { signal } = this.#closing;
    const changed = () => this.changed();
    this.root = el("div", { class: "stage untouched", tabIndex: -1, lang: setup.lang, "data-state": "loading" });
    /** @type {Address} */
    this.address = new Address(this, report, signal);
    /** @type {Director} */
    this.director = new Director(this);
    this.notices = new Notices(words);
    this.vote = new Vote(setup);
    /** @type {Scene} */
    this.scene = new Scene(setup, Answerer, {
      asked: () => this.#asked(),
      chosen: () => this.board.inDraft,
      declared: (answer) => this.controls.declare(answer.controls),
      shown: ({ run, session }) => (session ? this.handsOn.change(session) : this.director.showRecording(run)),
      answered: (latest) => this.#answered(latest),
      troubled: (trouble) => this.notices.warn(trouble),
    });
    /** @type {Board} */
    this.board = new Board(this.root, setup, {
      touched: () => this.#touched(),
      rearranged: changed,
      restyled: () => this.sweep.draw(),
      pose: (handle, to) => this.#pose(handle, to),
      caughtUp: () => this.caughtUp(),
      captions: () => (this.scene.shown ? captions(this.scene.shown, this.pin.answers, words) : []),
    });
    this.controls = new Controls(
      words,
      (name, value, held) => {
        this.board.earlier.note(name, held, this.board.run);
        this.scene.edit(name, value, held);
      },
      () => this.address.memory.mark(),
      (slider) => this.sweep.actionFor(slider),
    );
    this.controls.groups = setup.groups;
    /** @type {Sweep} */
    this.sweep = new Sweep(this);
    /** @type {Walkthrough} */
    this.walkthrough = new Walkthrough(setup, {
      set: (step) => this.director.setStep(step),
      run: () => this.board.clock.restart(true),
      explain: (step) => this.#explain(step.id),
      measure: (step) => this.#measure(step),
      outline: () => showOutline(this),
      presenting: () => this.presenter.active,
      progressed: changed,
    });
    this.challenges = new Challenges(setup.live?.challenges ?? [], words, {
      set: (challenge) => this.director.setChallenge(challenge),
      restart: () => this.handsOn.restart(),
      progressed: () => this.director.followChallenges(),
    });
    /** @type {HandsOn} */
    this.handsOn = new HandsOn(setup, this.board, this.challenges, {
      switchTo: (live) => this.director.switchTo(live),
      set: (values) => this.scene.replace(values),
      recall: (settings) => this.scene.recall(settings),
      stopped: (why) => this.notices.tell(why ? [why] : []),
    });
    this.pin = new Pin(words, this.scene, this.board, this.handsOn, {
      changed,
      lost: () => this.notices.tell([words.pin_lost]),
    });
    this.presenter = new Presenter(this, changed, signal);
    this.header = layOut(this);
    host.replaceChildren(this.root);
    this.address.arrive();
  }

  /** Something on screen has changed, and the vote and the address follow it. */
  changed() {
    if (!this.scene.settled || this.#closing.signal.aborted) return;
    const { step, progress } = this.walkthrough;
    this.vote.follow(this.presenter.active, step ?? null, progress.phase);
    this.address.remember();
  }

  /** Wait until the picture is of the values that were typed. Whatever hands out a link or a file does this first. */
  async caughtUp() {
    const box = document.activeElement;
    if (box instanceof HTMLInputElement && box.type === "text") box.blur(); // a tap on a button leaves the focus there
    await this.scene.caughtUp();
  }

  #asked() {
    if (this.root.dataset.state === "ready") this.root.dataset.state = "asking";
    this.doubts = [];
    this.#newMessages(null);
    this.notices.wait(true);
    if (!this.scene.held) this.address.store();
  }

  /** @param {boolean} latest */
  #answered(latest) {
    const { scene, walkthrough } = this;
    const { shown } = scene;
    this.notices.wait(false);
    this.notices.wait(!latest);
    this.#tell();
    if (latest || scene.held) this.controls.show(scene.wanted);
    if (latest) this.controls.judge(scene.refused, scene.fault);
    if (shown) {
      this.header.mark(this.setup.presets.find(({ values }) => isFor(shown, values)) ?? null);
      this.board.equation.symbols.follow(shown, scene.server);
      walkthrough.fit(isFor(shown, walkthrough.step?.values));
    }
    this.sweep.follow();
    this.pin.follow();
    if (latest) this.root.dataset.state = "ready";
    this.changed();
  }

  #tell() {
    const { scene } = this;
    const messages = [...this.doubts, ...scene.notices];
    if (this.#newMessages(messages))
      this.notices.tell(
        messages,
        scene.refused && scene.shown ? () => this.controls.undo() || scene.undo() : undefined,
      );
  }

  /** @param {string} handle @param {number[] | null} to Null on release. */
  #pose(handle, to) {
    if (this.handsOn.session) return this.handsOn.hold(handle, to);
    const grabbed = to && !this.scene.held;
    this.board.earlier.note(handle, to !== null, this.board.run);
    this.scene.pose(handle, to);
    if (grabbed) this.board.clock.restart(false);
    if (!to) this.board.clock.play(!this.calm);
  }

  /** @param {string} step */
  async #explain(step) {
    try {
      return await this.scene.server.explain(step);
    } catch (error) {
      this.notices.tell([/** @type {Error} */ (error).message]);
      return null;
    }
  }

  /** The run that a question is about, whatever the sliders say by now. @param {Step} step */
  async #measure({ values, number }) {
    const answer = await this.scene.server.fetchRun({ values }).catch((error) => this.notices.tell([error.message]));
    if (number && number.t !== null && this.walkthrough.fits && this.walkthrough.step?.number === number) {
      this.board.clock.seek(number.t);
      this.board.clock.play(false);
    }
    return answer?.run ?? null;
  }

  #touched() {
    const { playing, t } = this.board.clock;
    if (playing || (t > 0 && this.scene.settled)) this.walkthrough.started();
    this.handsOn.followClock();
    this.changed();
  }

  /** Something that a tab asked for. @param {Command} command */
  obey({ step, values = {}, show = [], sweep, compare, keep, stay }) {
    if (!stay) this.root.scrollIntoView({ block: "start", behavior: this.calm ? "auto" : "smooth" });
    if (step) return this.director.guide(step);
    const kept = keep && this.scene.shown?.values;
    this.director.choose({ id: "", label: "", values: { ...kept, ...values }, show, sweep, compare });
  }

  /** Streamlit has run again. @param {Setup} setup */
  follow({ upload, keepLang, place }) {
    const uploaded = upload !== this.setup.upload;
    if (place !== this.setup.place) this.address.place = place;
    Object.assign(this.setup, { upload, keepLang, place });
    if (uploaded) this.director.useUpload();
    else this.changed();
  }

  destroy() {
    this.changed();
    this.#closing.abort();
    this.address.close();
    this.walkthrough.resume(null);
    this.vote.stop();
    this.notices.wait(false);
    this.scene.server.close();
    this.sweep.destroy();
    this.board.destroy();
    this.root.remove();
  }
}
