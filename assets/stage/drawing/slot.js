// A place for one plot or table, with a menu of the others that can take it. Only the chosen one is drawn.
/** @import {Moment, Plot, Run, Setup, Table, Theme} from "../types.js" */
import { renewMenu, titleMenu } from "../controls/menu.js";
import { PairMenus } from "../controls/pair-menus.js";
import { changeDetector, download, el, iconButton, setIcon } from "../dom.js";
import { PAIR, choicesIn, firstPair, pairIn, pairName, pairPlot } from "../runtime/pairs.js";
import { plotFile } from "../sharing/table-file.js";
import { PlotPanel } from "./plot.js";
import { TablePanel } from "./table.js";

const STRIP_COLUMNS = 4; // a table of one row wraps after about this many

export class Slot {
  #changed = changeDetector();
  /** @type {(Plot | Table)[]} */
  #panels = [];
  chosen = "";
  /** Whether its menu also has a plot of any two quantities. */
  offersPair = false;
  /** The quantities of that plot, as `show` names them. */
  pair = "";

  /**
   * @param {Setup} setup @param {import("./plot.js").TimeAxis} time @param {Set<string>} hidden
   * @param {{reload: () => void, changed: () => void, save: (slot: Slot) => void,
   *   enlarge: (slot: Slot | null) => void}} board
   */
  constructor({ words, scene }, time, hidden, { reload, changed, save, enlarge }) {
    this.words = words;
    this.reload = reload;
    this.plot = new PlotPanel(time, hidden, words, changed);
    this.table = new TablePanel();
    this.title = el("div", { class: "slot-title" });
    this.save = iconButton("save", words.picture, () => save(this));
    const saveTable = () => download(plotFile(this.plot.layers), `${scene}-${this.current.name}.csv`);
    this.saveTable = iconButton("table", words.plot_table, saveTable);
    this.axes = new PairMenus(words, (pair) => {
      this.pair = pair;
      reload();
    });
    const leaveOut = () => {
      this.leftOut = true;
      changed();
    };
    const hide = iconButton("close", words.hide_plot, leaveOut, "presenting-only");
    this.resize = iconButton("enlarge", words.enlarge, () => enlarge(this.enlarged ? null : this), "resize");
    const tools = [this.resize, this.save, this.saveTable, hide];
    for (const tool of tools) tool.classList.add("on-demand");
    this.head = el("div", { class: "slot-head" }, this.title, this.axes.element, this.plot.legend.element);
    const parts = [this.head, el("div", { class: "slot-tools" }, ...tools), this.plot.element, this.table.element];
    this.element = el("div", { class: "slot" }, ...parts);
  }

  /** Whether it is a plot whose values, in the head, say all. */
  get constant() {
    return this.element.classList.contains("constant");
  }

  /** Whether it draws curves against time. */
  get timed() {
    return this.current.kind === "plot" && !this.current.x_label && !this.constant;
  }

  /** Whether it is beside the point. A presentation then omits it, and a small screen shows the others first. */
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

  /** What a link's `show` says of it. */
  get shown() {
    return this.chosen === PAIR ? this.pair : this.chosen;
  }

  /** Its plot as another run has it. @param {Run | null | undefined} run */
  #sameIn(run) {
    if (!run) return;
    const { name, unit } = this.current;
    const pair = name === PAIR && pairIn(run, this.pair);
    const plot = pair
      ? pairPlot(pair, this.words)
      : run.panels.flat().find((one) => one.name === name && one.unit === unit);
    return plot?.kind === "plot" ? { plot, times: run.t } : undefined;
  }

  /** The plot of two quantities. Until it is chosen, only its name is needed. @param {Run} run @returns {Plot} */
  #pairPlot(run) {
    if (this.chosen !== PAIR)
      return /** @type {Plot} */ ({ kind: "plot", name: PAIR, label: this.words.pair, unit: "" });
    const pair = pairIn(run, this.pair) ?? firstPair(run);
    this.pair = pairName(pair[0].key, pair[1].key);
    this.axes.show(choicesIn(run), pair);
    return pairPlot(pair, this.words);
  }

  /**
   * @param {(Plot | Table)[]} own @param {Run} run @param {(Run | null)[]} pins @param {Theme} theme
   * @param {Run | null} [before]
   */
  load(own, run, pins, theme, before) {
    const panels = (this.#panels = this.offersPair ? [...own, this.#pairPlot(run)] : own);
    const panel = this.current;
    if (this.#changed([panel.name, panels.map(({ label, unit }) => [label, unit])])) this.#dress();
    if (panel.kind === "table") return this.table.load(panel);
    const pinned = pins.map((pin) => this.#sameIn(pin));
    this.plot.load({ plot: panel, times: run.t }, pinned, theme, this.#sameIn(before));
    this.element.classList.toggle("constant", Boolean(this.plot.constant));
  }

  #dress() {
    const { current } = this;
    const menu = titleMenu(this.#panels, current, this.words.choose_plot, (name) => {
      this.chosen = name;
      this.reload();
    });
    renewMenu(this.title, menu);
    this.element.classList.remove("constant");
    this.table.element.hidden = current.kind !== "table";
    this.plot.element.hidden = this.plot.legend.element.hidden = this.save.hidden = current.kind === "table";
    this.saveTable.hidden = this.save.hidden;
    this.axes.element.hidden = !this.element.classList.toggle("pair", current.name === PAIR);
    if (current.kind === "table") this.plot.figure.identify("", "");
    this.table.element.dataset.plot = current.kind === "table" ? current.name : "";
    const [height, width] = current.kind === "table" ? current.values.shape.slice(-2) : [0, 0];
    const rows = height === 1 ? 2 * Math.ceil(width / STRIP_COLUMNS) : height;
    this.element.style.setProperty("--rows", String(rows));
  }

  /** @param {Run} run The newest. @param {Moment} moment */
  print(run, moment) {
    const { name } = this.current;
    const panel = name === PAIR ? this.#sameIn(run)?.plot : run.panels.flat().find((one) => one.name === name);
    if (panel?.kind === "plot") this.plot.print(panel, moment);
    else if (panel) this.table.print(panel, moment);
  }
}
