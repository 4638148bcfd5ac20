// The sliders, choices and switches, built from the server's declarations.
/** @import {Control, GridControl, Group, CellPlace, Values, Words} from "../types.js" */
import { changeDetector, el, rich } from "../dom.js";
import { Grid } from "./grid.js";
import { boxedMenu, groupedOptions } from "./menu.js";
import { phrase } from "../runtime/phrases.js";
import { typedNumber } from "./typed-number.js";

/** @typedef {{element: HTMLElement, show: (value: string | number | boolean, values: Values) => void, control: Control,
 *   grid?: Grid}} Widget */

export class Controls {
  /** @type {Map<string, Widget>} */
  #widgets = new Map();
  #changed = changeDetector();
  /** Text that could not be used stays in its box until it is mended. @type {Map<string, {text: string, complaint: string}>} */
  #unusable = new Map();
  /** Controls from under "More" that the scene on show has set. @type {string[]} */
  #forward = [];
  /** @type {Group[]} */
  groups = [];

  /**
   * @param {Words} words
   * @param {(name: string, value: string | number | boolean, held: boolean) => void} edit
   * @param {() => void} discarding Called before an edit that throws away what was typed.
   * @param {(slider: Control) => HTMLElement} action Makes the button that sweeps a slider.
   */
  constructor(words, edit, discarding, action) {
    this.action = action;
    this.discarding = discarding;
    this.words = words;
    this.edit = edit;
    this.main = el("div", { class: "control-list" });
    this.rest = el("div", { class: "control-list" });
    this.more = el("details", { hidden: true }, el("summary", {}, words.more), this.rest);
    this.wide = el("fieldset", { class: "wide" });
    this.element = el("div", { class: "controls" }, this.main, this.more);
  }

  /** Widgets that stay are left in place, so that a drag or the focus is never interrupted. @param {Control[]} controls */
  declare(controls) {
    if (!this.#changed([controls, this.#forward])) return;
    const old = this.#widgets;
    this.#widgets = new Map();
    for (const control of controls) {
      const key = JSON.stringify(control);
      this.#widgets.set(key, old.get(key) ?? this[control.kind](control));
    }
    for (const [key, widget] of old) if (!this.#widgets.has(key)) widget.element.remove();
    const placeOf = (/** @type {Control} */ { kind, main, name }) => {
      if (kind === "grid") return this.wide;
      return main || this.#forward.includes(name) ? this.main : this.rest;
    };
    for (const list of [this.wide, this.main, this.rest]) {
      const mine = [...this.#widgets.values()].filter(({ control }) => placeOf(control) === list);
      // What a scene is about comes first, so that it is in sight on any screen.
      if (list === this.main) mine.sort((a, b) => Number(a.control.main) - Number(b.control.main));
      mine.forEach(({ element }, i) => list.children[i] === element || list.insertBefore(element, list.children[i]));
    }
    this.more.hidden = !this.rest.children.length;
  }

  /** A new scene: what it is about comes out from under "More". @param {Control[]} controls @param {Values} values */
  bringForward(controls, values) {
    this.#forward = controls
      .filter(({ name, comes_forward }) => comes_forward && name in values)
      .map(({ name }) => name);
    this.declare(controls);
  }

  /** Another scene replaces whatever was typed. */
  forgetTyping() {
    this.#unusable.clear();
  }

  /** @param {Values} values */
  show(values) {
    for (const { control, show } of this.#widgets.values()) show(values[control.name] ?? control.default, values);
  }

  /** What the scene made of the values. @param {boolean} refused @param {CellPlace | null} fault A cell of a table. */
  judge(refused, fault) {
    for (const { grid } of this.#widgets.values()) grid?.judge(refused, fault);
  }

  /** Take back the one cell of a table that was refused. @returns {boolean} Whether there was one. */
  undo() {
    return [...this.#widgets.values()].some(({ grid }) => grid?.undo());
  }

  /** @param {Control} control @returns {Widget} */
  slider(control) {
    const { name, label, low, high, step, unit, limits } = control;
    const spoken = unit ? `${label} (${unit})` : label;
    const range = el("input", { type: "range", name, min: low, max: high, step, "aria-label": spoken });
    const typed = el("input", { type: "text", class: "typed", "aria-label": `${spoken}, ${this.words.typed}` });
    typed.dataset.typed = name;
    let [current, typing] = [Number(control.default), false];
    const complaint = el("p", { class: "notice", role: "alert" });
    const fit = () => typed.style.setProperty("--length", String(Math.min(typed.value.length, 12)));
    const show = (/** @type {unknown} */ value) => {
      current = Number(value);
      if (range.valueAsNumber !== current) range.valueAsNumber = current;
      range.style.setProperty("--filled", String((range.valueAsNumber - low) / (high - low)));
      const unusable = this.#unusable.get(name);
      if (!unusable) complaint.remove();
      else if (!complaint.isConnected || complaint.title !== unusable.text) {
        complaint.title = unusable.text;
        complaint.replaceChildren(rich(unusable.complaint));
        element.append(complaint);
      }
      const text = unusable?.text ?? String(Number(current.toPrecision(10)));
      if ((typed.ariaInvalid === "true") !== Boolean(unusable)) typed.ariaInvalid = String(Boolean(unusable));
      if (!typing && typed.value !== text) typed.value = text;
      fit();
    };
    const move = (/** @type {number} */ value, /** @type {boolean} */ held) => {
      typing = false;
      this.#unusable.delete(name);
      show(value);
      this.edit(name, value, held);
    };
    range.oninput = () => move(range.valueAsNumber, true);
    range.onchange = () => move(range.valueAsNumber, false);
    // A drag that ends where it began fires no change.
    range.onpointerup = range.onpointercancel = () => move(current, false);
    typed.oninput = () => {
      typing = true;
      fit();
    };
    typed.onchange = () => {
      const value = typedNumber(typed.value, unit);
      if (value >= limits[0] && value <= limits[1]) return move(value, false);
      if (!typed.value.trim()) return move(current, false);
      const blanks = { name: label, range: control.range, value: typed.value.slice(0, 40) };
      const cause = Number.isNaN(value) ? this.words.not_a_number : this.words.out_of_range;
      this.#unusable.set(name, { text: typed.value, complaint: phrase(cause, blanks) });
      typing = false;
      show(current);
      complaint.scrollIntoView({ block: "nearest" });
    };
    const caption = el("span", { class: "caption" }, rich(label));
    const element = el("div", { class: "slider" }, caption, typed, el("span", { class: "unit" }, unit), range);
    element.append(this.action(control));
    return { element, show, control };
  }

  /** @param {Control} control @returns {Widget} */
  choice(control) {
    const groups = this.groups.map(({ title, options }) => ({ title, members: options?.[control.name] }));
    const select = el("select", { name: control.name }, ...groupedOptions(control.options, groups));
    const menu = boxedMenu(select);
    select.onchange = () => this.edit(control.name, select.value, false);
    const element = el("label", { class: "choice" }, rich(control.label), menu.element);
    return { element, control, show: (value) => menu.show(String(value)) };
  }

  /** @param {Control} control @returns {Widget} */
  grid(control) {
    const grid = new Grid(
      /** @type {GridControl} */ (control),
      (name, value) => this.edit(name, value, false),
      this.discarding,
    );
    return { element: grid.element, control, grid, show: (value, values) => grid.show(String(value), values) };
  }

  /** @param {Control} control @returns {Widget} */
  toggle(control) {
    const box = el("input", { type: "checkbox", name: control.name });
    box.onchange = () => this.edit(control.name, box.checked, false);
    const element = el("label", { class: "toggle" }, box, rich(control.label));
    return { element, control, show: (value) => (box.checked = value === true) };
  }
}
