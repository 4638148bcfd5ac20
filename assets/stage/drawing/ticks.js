// The labels and grid lines of one axis that Plotly has drawn, kept true while its range changes.

/** @typedef {{node: SVGElement, value: number}} Tick */

/** The spacing that Plotly would choose. @param {number} rough */
function roundStep(rough) {
  const decade = 10 ** Math.floor(Math.log10(rough));
  return decade * ([2, 5].find((k) => k * decade > rough) ?? 10);
}

export class Ticks {
  /** Whether the labels have been rewritten, so that Plotly must not reuse them. */
  #rewritten = false;
  #drawnSpan;
  /** Whether Plotly would draw others, and whether these will do until it has. */
  stale = false;
  readable = true;
  /** @type {Tick[]} */
  labels = [];
  /** @type {Tick[]} */
  lines = [];
  /** @type {Tick[]} */
  zero = [];

  /** @param {Element} plot @param {"x" | "y"} name @param {number[]} range As drawn. @param {number[]} ends Its ends, in pixels. */
  constructor(plot, name, [low, high], [from, to]) {
    this.find = (/** @type {string} */ selector) =>
      [...plot.querySelectorAll(selector)].map((node) => {
        const [, x, y] = node.getAttribute("transform")?.match(/translate\((.*?),(.*?)\)/) ?? [];
        const value = low + ((Number(name === "x" ? x : y) - from) / (to - from)) * (high - low);
        return { node: /** @type {SVGElement} */ (node), value };
      });
    this.name = name;
    this.from = from;
    this.to = to;
    this.#drawnSpan = high - low;
  }

  /** Plotly may finish its axes after it has returned, so their nodes are looked for only when they must move. */
  #collect() {
    if (this.labels[0]?.node.isConnected) return;
    this.labels = this.find(`.${this.name}tick text`);
    this.lines = this.find(`.${this.name}grid`);
    this.zero = this.find(`.${this.name}zl`).map(({ node }) => ({ node, value: 0 }));
  }

  /** @param {import("./figure.js").Axis} axis */
  follow({ range: [low, high], type, nticks = 5 }) {
    this.#collect();
    const step = roundStep((high - low) / nticks);
    const plain = type === "linear" && step >= 1e-4 && Math.max(-low, high) < 1e4;
    this.stale = !plain || !this.labels.length || !this.lines.length;
    if (!this.stale) this.#rewrite(Math.ceil(low / step), Math.floor(high / step), step);
    const inside = this.labels.filter(({ value }) => low <= value && value <= high);
    this.readable = !this.stale || (inside.length >= 2 && high - low < 2.2 * this.#drawnSpan);
    for (const { node, value } of [...this.labels, ...this.lines, ...this.zero]) {
      const part = (value - low) / (high - low);
      const visibility = part > -1e-3 && part < 1.001 ? "" : "hidden";
      if (node.style.visibility !== visibility) node.style.visibility = visibility;
      if (visibility) continue;
      const pixels = this.from + part * (this.to - this.from);
      node.setAttribute("transform", this.name === "x" ? `translate(${pixels},0)` : `translate(0,${pixels})`);
    }
  }

  /** A tick at each multiple of `step` from the first to the last. @param {number} first @param {number} last @param {number} step */
  #rewrite(first, last, step) {
    this.#rewritten = true;
    for (const ticks of [this.labels, this.lines]) {
      while (ticks.length <= last - first) {
        const node = /** @type {SVGElement} */ (ticks[0].node.cloneNode(true));
        ticks[0].node.after(node);
        ticks.push({ node, value: NaN });
      }
      ticks.forEach((tick, i) => (tick.value = first + i <= last ? (first + i) * step : NaN));
    }
    for (const { node, value } of this.labels) {
      const text = Number.isNaN(value) ? "" : String(Number(value.toFixed(4))).replace("-", "−");
      if (node.textContent !== text) node.textContent = text;
    }
  }

  /** Before Plotly draws again. */
  release() {
    for (const { node } of [...this.labels, ...this.lines, ...this.zero]) node.style.visibility = "";
    if (!this.#rewritten) return;
    for (const { node } of this.labels) node.parentElement?.remove();
    for (const { node } of this.lines) node.remove();
  }
}
