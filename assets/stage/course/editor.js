// Editing a lecture: its title, the order and the words of its steps, and its link and file.
/** @import {Course, Site, Stop} from "./course.js" */
/** @import {Lecture, Slide} from "./lecture.js" */
/** @import {OnScreen} from "./slide-form.js" */
import { button, download, el, iconButton, rich } from "../dom.js";
import { isLocal } from "../runtime/link.js";
import { copy } from "../sharing/clipboard.js";
import { locate, outlineAddress, stepAddress } from "./course.js";
import { complaint, fingerprints, LONGEST, LONGEST_LINK, pack, titleOf, writeLecture } from "./lecture.js";
import { draftOf, inHand, keep, lectureOf, shelve, takeInHand } from "./shelf.js";
import { findCourse } from "./site.js";
import { slideForm } from "./slide-form.js";

const NEW = "new"; // the name of the form that adds a step

export class Editor {
  element = el("div", { class: "course editor" });
  #notice = el("p", { class: "complaint", role: "alert" });
  #sharing = el("div", { class: "sharing" });
  /** The form that is open. @type {string | null} */
  #open = null;
  /** @type {{slide: Slide, index: number} | null} */
  #removed = null;

  /**
   * @param {Site} site @param {string | null} id Null until the first change makes a lecture.
   * @param {{screen: OnScreen, play: (course: Course, stop: Stop, present: boolean) => void, host?: string, adding: boolean,
   *   changed: () => void}} [stage]
   */
  constructor(site, id, stage) {
    this.site = site;
    this.id = id;
    this.stage = stage;
    const names = [...(stage ? [NEW] : []), ...fingerprints(this.#lecture.slides)];
    this.#open =
      names.find((name) => draftOf(name) !== null) ??
      (stage && (stage.adding || !this.#lecture.slides.length) ? NEW : null);
    const follow = (/** @type {StorageEvent} */ { key }) => {
      if (!this.element.isConnected) removeEventListener("storage", follow);
      else if (this.id && key?.endsWith(this.id)) this.#render(); // another tab has changed it
    };
    addEventListener("storage", follow);
    this.#render();
  }

  /** @returns {Lecture} */
  get #lecture() {
    return (this.id && lectureOf(this.id)) || { title: "", slides: [] };
  }

  /** @param {(lecture: Lecture) => void} change */
  #store(change) {
    const lecture = this.#lecture;
    change(lecture);
    if (this.id) keep(this.id, lecture);
    else this.id = shelve(lecture);
    if (inHand() !== this.id) takeInHand(this.id);
    this.#sharing.replaceChildren();
    this.stage?.changed();
  }

  /** @param {(lecture: Lecture) => void} change */
  #try(change) {
    try {
      this.#store(change);
      this.#notice.textContent = "";
    } catch (error) {
      this.#notice.textContent = complaint(error, this.site.words);
    }
  }

  /** @param {number} from @param {number} to */
  #move(from, to) {
    this.#try(({ slides }) => slides.splice(to, 0, ...slides.splice(from, 1)));
    this.#render();
    const arrows = this.element.querySelectorAll("li")[to].querySelectorAll("button");
    (arrows[Number(to > from)].disabled ? arrows[Number(to < from)] : arrows[Number(to > from)]).focus();
  }

  /** @param {number} index */
  #remove(index) {
    this.#try(({ slides }) => (this.#removed = { slide: slides.splice(index, 1)[0], index }));
    this.#render();
  }

  #putBack() {
    const removed = this.#removed;
    this.#removed = null;
    if (removed) this.#try(({ slides }) => slides.splice(removed.index, 0, removed.slide));
    this.#render();
  }

  /** @param {string | null} name */
  #unfold(name) {
    this.#open = name;
    this.#render();
    this.element.querySelector("textarea")?.focus();
  }

  /** @param {string} name @param {Slide | null} old @param {number} index */
  #form(name, old, index) {
    return slideForm(this.site.words, name, old, this.stage?.screen ?? null, {
      save: (slide) => this.#store(({ slides }) => slides.splice(index, old ? 1 : 0, slide)),
      closed: () => this.#unfold(null),
    });
  }

  /** A link that plays a step. @param {number} index @param {Node | string} label @param {boolean} present */
  #playLink(index, label, present) {
    const course = findCourse(this.site, this.id ?? "");
    const stop = course && locate(course, this.#lecture.slides[index]?.page, String(index + 1));
    if (!course || !stop) return el("span", { hidden: present }, label);
    const link = el(
      "a",
      { class: present ? "action main" : "", href: stepAddress(this.site, course, stop, present) },
      label,
    );
    const { stage } = this;
    if (stage) link.onclick = (event) => (event.preventDefault(), stage.play(course, stop, present));
    return link;
  }

  /** @param {Slide} slide @param {number} i @param {Slide[]} slides */
  #row(slide, i, slides) {
    const { words, pages } = this.site;
    const up = iconButton("up", words.move_up, () => this.#move(i, i - 1));
    const down = iconButton("down", words.move_down, () => this.#move(i, i + 1));
    [up.disabled, down.disabled] = [i === 0, i === slides.length - 1];
    const kind = words[slide.readout ? "kind_number" : slide.choices ? "kind_choice" : "kind_note"];
    const about = el("small", {}, `${pages[slide.page]?.name ?? slide.page} · ${kind}`);
    const name = el("div", {}, this.#playLink(i, rich(titleOf(this.site, slide)), false), about);
    const fingerprint = fingerprints(slides)[i];
    const edit = iconButton("edit", words.edit, () => this.#unfold(fingerprint));
    const remove = iconButton("close", words.remove, () => this.#remove(i));
    const form = this.#open === fingerprint ? this.#form(fingerprint, slide, i) : "";
    return el("li", {}, el("div", { class: "line" }, name, up, down, edit, remove), form);
  }

  async #share() {
    const { words } = this.site;
    const url = outlineAddress(this.site, "lecture");
    url.hash = await pack(this.#lecture);
    url.host = this.stage?.host || url.host;
    if (url.href.length > LONGEST_LINK)
      return this.#sharing.replaceChildren(el("p", { role: "alert" }, words.link_too_long));
    const field = el("input", {
      type: "text",
      class: "link",
      readOnly: true,
      value: url.href,
      "aria-label": words.link,
    });
    const said = el("p", { class: "aside", role: "status" });
    this.#sharing.replaceChildren(field, said);
    const copied = await copy(url.href, field);
    field.select();
    const local = isLocal(url.hostname) || url.protocol === "file:";
    said.textContent = [copied && words.link_copied, words.link_holds, local && words.link_local]
      .filter(Boolean)
      .join(" ");
  }

  #save() {
    const lecture = this.#lecture;
    download(new Blob([writeLecture(lecture, 1)], { type: "application/json" }), `${lecture.title || "lecture"}.json`);
  }

  #render() {
    const { words } = this.site;
    const { title, slides } = this.#lecture;
    const name = el("input", {
      type: "text",
      name: "lecture",
      value: title,
      maxLength: LONGEST.title,
      placeholder: words.untitled,
    });
    name.oninput = () => this.#try((lecture) => (lecture.title = name.value));
    const action = (/** @type {string} */ label, /** @type {() => void} */ onclick, shown = true) =>
      button(label, onclick, { class: "action", hidden: !shown });
    const adding = this.#open === NEW;
    this.element.replaceChildren(
      el("label", {}, words.lecture_title, name),
      el("ol", { hidden: !slides.length }, ...slides.map((slide, i) => this.#row(slide, i, slides))),
      adding
        ? this.#form(NEW, null, Infinity)
        : el("p", { class: "aside", hidden: Boolean(this.stage) }, words.how_to_add),
      this.#notice,
      el(
        "div",
        { class: "line uses", hidden: adding && !slides.length },
        action(words.add_scene, () => this.#unfold(NEW), Boolean(this.stage) && !adding),
        action(words.put_back, () => this.#putBack(), Boolean(this.#removed)),
        this.#playLink(0, words.present, true),
        action(words.copy_link, () => this.#share(), slides.length > 0),
        action(words.save_file, () => this.#save(), slides.length > 0),
      ),
      this.#sharing,
    );
  }
}
