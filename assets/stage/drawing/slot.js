// A place for one plot or table, with tabs for the others that can take it. Only the chosen one is drawn.
/** @import {Moment, Plot, Run, Setup, Table, Theme} from "../types.js" */
import { button, changeDetector, el, iconButton, rich, setIcon } from "../dom.js";
import { PlotPanel } from "./plot.js";
import { TablePanel } from "./table.js";

const MOST_TABS = 3; // beyond this they become a menu

export class Slot {
  #changed = changeDetector();
  /** @type {(Plot | Table)[]} */
  #panels = [];
  chosen = "";

  /**
   * @param {Setup} setup @param {import("./plot.js").TimeAxis} time @param {Set<string>} hidden
   * @param {{reload: () => void, changed: () => void, save: (slot: Slot) => void,
   *   enlarge: (slot: Slot | null) => void}} board
   */
  constructor({ words }, time, hidden, { reload, changed, save, enlarge }) {
    this.words = words;
    this.reload = reload;
    this.plot = new PlotPanel(time, hidden, words, changed);
    this.table = new TablePanel();
    this.tabs = el("div", { class: "tabs" });
    this.save = iconButton("save", words.picture, () => save(this));
    const leaveOut = () => {
      this.leftOut = true;
      changed();
    };
    const hide = iconButton("close", words.hide_plot, leaveOut, "presenting-only");
    this.resize = iconButton("enlarge", words.enlarge, () => enlarge(this.enlarged ? null : this), "resize");
    const head = el("div", { class: "slot-head" }, this.tabs, this.resize, this.save, hide);
    this.element = el("div", { class: "slot" }, head, this.plot.element, this.table.element);
  }

  /** Whether it is beside the point. A presentation then omits it, and a phone puts it last. */
  get leftOut() {
    return this.element.classList.contains("left-out");
  }

  set leftOut(leftOut) {
    this.element.classList.toggle("left-out", leftOut);
  }

  /** Whether it fills the column. */
  get enlarged() {
    return this.element.classList.contains("enlarged");
  }

  set enlarged(on) {
    this.element.classList.toggle("enlarged", on);
    setIcon(this.resize, on ? "shrink" : "enlarge", on ? this.words.shrink : this.words.enlarge);
  }

  get current() {
    return this.#panels.find(({ name }) => name === this.chosen) ?? this.#panels[0];
  }

  /** @param {(Plot | Table)[]} panels @param {Run} run @param {Run | null} pinned @param {Theme} theme */
  load(panels, run, pinned, theme) {
    this.#panels = panels;
    const panel = this.current;
    if (this.#changed([panel.name, panels.map(({ label, unit }) => [label, unit])])) this.#buildTabs();
    if (panel.kind === "table") return this.table.load(panel);
    const ghost = pinned?.panels.flat().find(({ name, unit }) => name === panel.name && unit === panel.unit);
    const behind = pinned && ghost?.kind === "plot" ? { plot: ghost, times: pinned.t } : undefined;
    this.plot.load({ plot: panel, times: run.t }, behind, theme);
  }

  #buildTabs() {
    const { current } = this;
    const focused = this.tabs.contains(document.activeElement);
    const choose = (/** @type {string} */ name) => {
      this.chosen = name;
      this.reload();
    };
    /** @type {HTMLElement[]} */
    let tabs = [el("b", {}, rich(current.label))];
    if (this.#panels.length > MOST_TABS) {
      const options = this.#panels.map(({ name, label }) =>
        el("option", { value: name, selected: name === current.name }, label),
      );
      const select = el(
        "select",
        { "aria-label": this.words.choose_plot, onchange: () => choose(select.value) },
        ...options,
      );
      tabs = [select];
    } else if (this.#panels.length > 1) {
      tabs = this.#panels.map(({ name, label }) =>
        button(label, () => choose(name), { "aria-pressed": name === current.name }),
      );
    }
    const active = tabs.find((tab) => tab.ariaPressed === "true") ?? tabs[0];
    this.tabs.replaceChildren(...tabs);
    active.after(el("span", { class: "unit" }, current.unit));
    if (focused) active.focus();
    this.table.element.hidden = current.kind !== "table";
    this.plot.element.hidden = this.save.hidden = current.kind === "table";
    if (current.kind === "table") this.plot.figure.identify("", "");
    this.table.element.dataset.plot = current.kind === "table" ? current.name : "";
    const rows = current.kind === "table" ? current.values.shape[current.values.shape.length - 2] : 0;
    this.element.classList.toggle("tall", rows > 4);
    this.element.style.setProperty("--rows", String(rows));
  }

  /** @param {(Plot | Table)[]} panels Of the newest run. @param {Moment} moment */
  print(panels, moment) {
    const panel = panels.find(({ name }) => name === this.current.name);
    if (panel?.kind === "plot") this.plot.print(panel, moment);
    else if (panel) this.table.print(panel, moment);
  }
}
