// What the server sends. These mirror pages/kit/drawing.py, controls.py and setup.py.

/**
 * @typedef {Float32Array | Float64Array} Floats
 * @typedef {{data: Floats, shape: number[]}} Numbers
 * @typedef {{index: number, fraction: number}} Moment A time between two samples.
 * @typedef {Record<string, string | number | boolean>} Values
 * @typedef {[number, number]} Range
 * @typedef {Record<string, any>} Trace A Plotly trace.
 * @typedef {{ink: string, faint: string, grid: string, paper: string, font: string, zoom: number}} Theme
 */

/**
 * @typedef {object} Shape
 * @property {"line" | "bar" | "plate" | "dot" | "arrow" | "trail" | "floor" | "solid" | "axis"} kind
 * @property {string} colour
 * @property {number} opacity
 * @property {string} name
 * @property {string} label
 * @property {Numbers} points
 * @property {Numbers} at
 * @property {Numbers} vector
 * @property {Numbers} [R]
 * @property {Numbers} [origin]
 * @property {number} width
 * @property {string} dash
 * @property {boolean} fill
 * @property {boolean} hollow
 * @property {boolean} in_pixels
 * @property {number} markers
 * @property {number} run
 * @property {number} size
 * @property {string} symbol
 * @property {string} text
 * @property {string} handle
 * @property {number} seconds
 * @property {number} z
 * @property {number} spacing
 * @property {number} reach
 * @property {number} gap
 * @property {number | Range} radius
 * @property {number} sides
 * @property {number} spin
 */

/**
 * @typedef {{shapes: Shape[], reach: number | Range, centre: Numbers, camera?: Range, title: string,
 *   ground?: number, needed?: Numbers}} View
 * @typedef {{name: string, label: string, x?: Numbers, y: Numbers, colour: string, dash: string, wrap: number,
 *   markers: boolean, cursor: boolean, folds: boolean}} Curve
 * @typedef {{kind: "plot", name: string, label: string, unit: string, curves: Curve[], x_label: string,
 *   log_x: boolean, log_y: boolean, holds: boolean, y_label?: string, headings?: string[]}} Plot The last two
 *   are for a plot of any two quantities: the title of its y axis, and the CSV headings of x and y.
 * @typedef {{kind: "table", name: string, label: string, unit: string, values: Numbers, rows: string[],
 *   columns: string[], heat: boolean}} Table
 * @typedef {{symbol: string, value: Numbers, colour: string, name: string, label: string, lights: string[],
 *   folds: boolean}} Term
 * @typedef {{name: string, label: string, unit: string, parts: (Term | string)[]}} Equation
 * @typedef {{name: string, label: string, value: Numbers, unit: string, digits: number}} Readout
 * @typedef {{t: Numbers, views: View[], panels: (Plot | Table)[][], equations: Equation[], readouts: Readout[],
 *   closed_forms: (Readout & {measure: string})[], stopped: string[],
 *   notes: string[], residual: number | null, columns?: Record<string, Numbers>,
 *   column_labels?: Record<string, string>}} Run
 */

/**
 * @typedef {{kind: "slider" | "choice" | "toggle" | "grid", name: string, label: string, main: boolean,
 *   default: string | number | boolean, low: number, high: number, step: number, unit: string,
 *   limits: Range, whole: boolean, range: string, options: [string, string][], comes_forward: boolean}} Control
 * @typedef {{run: Run | null, refusal?: string, values: Values, defaults: Values, resets: Record<string, string[]>,
 *   controls: Control[], notices: string[], draft?: boolean, session?: import("./runtime/session.js").Session}} Answer
 * @typedef {{values: Values, from_link?: boolean, carried?: boolean, drag?: [string, number, number], draft?: boolean,
 *   show?: string[]}} Question
 * @typedef {{id: string, label: string, values: Values, show?: string[], sweep?: Sweeping, listed?: boolean,
 *   compare?: Values[], opens?: {instead_of: Values}}} Preset One that `opens` is what a bare address shows; a link names the defaults as `instead_of`.
 * @typedef {{id: string, title: string, question: string, choices: string[], correct: number, values: Values,
 *   compare?: Values | Values[], show?: string[], sweep?: Sweeping, explain?: string, view?: Arrangement, t?: number,
 *   number?: {readout: string, unit: string, tolerance: number, t: number | null}}} Step Only a teacher's own has
 *   `explain`. A number's `t` is null if its readout is the same throughout the run.
 * @typedef {{text: string, wrong: Record<number, string>}} Explanation With a sentence for each wrong choice.
 * @typedef {{title: string, presets?: string[], options?: Record<string, string[]>}} Group Of a menu.
 * @typedef {{number: number, values?: Values, show?: string[], sweep?: Sweeping, compare?: Values[], keep?: boolean, stay?: boolean, step?: string}} Command
 * @typedef {Control & {forms: Record<string, string[]>, examples: string[], most_rows: number,
 *   settings: Record<string, string[]>, choices: Record<string, string[]>, wide: string[], not_copied: string[],
 *   optional: Record<string, string[]>, filled_by: Record<string, string>, extras: Record<string, string[]>,
 *   most_extras: number, reversible: string[], words: Record<string, any>}} GridControl
 * @typedef {[number, string]} CellPlace A cell's row and column. Row 0 has the cells that belong to no row.
 * @typedef {Record<string, string>} Words
 * @typedef {import("./sweep/request.js").Request | null} Sweeping
 */

/**
 * @typedef {object} Setup
 * @property {string} scene
 * @property {string} lang
 * @property {{name: string, title: string, assumptions: string[], symbols: {symbol: string, meaning: string}[]}} page
 * @property {Words} words
 * @property {{words: Words, measures: string[]}} sweep Its wording, and the measures that the page suggests.
 * @property {Preset[]} presets
 * @property {Preset[]} [experiments] Those that are scenes for the stage.
 * @property {Step[]} steps
 * @property {{title: string, steps: string[]}[]} chapters
 * @property {Group[]} groups
 * @property {import("./course/course.js").Catalogue} catalogue
 * @property {string[]} classroom
 * @property {{name: string, label: string, step: string} | null} next The page after this one.
 * @property {Declared[] | null} variants The choices that select a bundle. Null if the server computes the runs.
 * @property {{variants: Declared[], sticks: string[], presets: string[], challenges: Challenge[]} | null} live
 * @property {string} place The open tab and its entry.
 * @property {string[]} places
 * @property {string} api
 * @property {string | null} upload
 * @property {boolean} waiting Whether the server has yet to learn of this tab's upload.
 * @property {boolean} keepLang
 * @property {Command | null} command
 * @property {string} [opening] In an offline copy, the query of the scene that was saved.
 */

/**
 * @typedef {object} Arrangement
 * @property {string[]} show Panels and equations that are shown in place of the first.
 * @property {string[]} hide Curves as "plot.curve", and panels that a presentation omits.
 * @property {Range | null} zoom
 * @property {Range | null} camera
 * @property {string} [large] The panel that fills the column.
 * @property {Sweeping} [sweep] What takes the plots' place.
 * @property {boolean} [only] The other panels are beside the point.
 */

/**
 * @typedef {{values: Values, pinned: Values[], t: string | null, step: string | null, preset: string | null,
 *   challenge: string | null, place: string, present: boolean, bare?: boolean, question?: Step | null,
 *   course?: string | null, chapter?: string | null,
 *   view: Arrangement}} Link
 * @typedef {{phase: "predict" | "run" | "reveal", guess: number, typed: string}} Answering
 * @typedef {{shown: Values, t: number, playing: boolean, speed: string, more: boolean, progress: Answering,
 *   solved: string[], asking: Step | null,
 *   aside: Snapshot | null}} Remembered
 * @typedef {{link: Omit<Link, "preset">, shown: Values, t: number, playing: boolean}} Snapshot
 */

/**
 * A scene that runs in the browser. These mirror dynamics/tracing/program.py and pages/server/bundles.py.
 * @typedef {Control & {when: Record<string, unknown[]>, resets_with: string[]}} Declared
 * @typedef {[table: number, column: number]} Place
 * @typedef {{kind: "given" | "graph" | "count" | "length" | "pick" | "max" | "min" | "sum" | "repeat" | "integrate",
 *   width: number, series: boolean, inputs: Place[], function: number,
 *   attempts: number, shortest: number, bound: number, slack: number, stall: number}} TableKind
 * @typedef {{given: string[], tables: TableKind[], reserved: number}} Program
 * @typedef {{program: Program, run: object, refusals: object[], controls: Declared[], more_controls: object[],
 *   poses: Record<string, object>, retired: string[], errors: Words, live?: LiveProgram}} Bundle
 * @typedef {{array: Place, shape: number[]}} Blank
 */

/**
 * A scene that runs without end. These mirror pages/kit/simulation.py and pages/server/live_bundle.py.
 * @typedef {{held: string, pointer: number[], pressed: string, sticks: number[], edited: boolean}} Hand
 * @typedef {{rate: number, size: number, inputs: number, start: Place, adjusted: Place, next: Place, stops: object[],
 *   conditions: Record<string, object>, handles: string[], actions: string[], restarts: string[],
 *   buttons: {name: string, label: string, key: string}[]}} LiveProgram
 * @typedef {{id: string, title: string, goal: string, hint: string, done: string, seconds: number, values: Values,
 *   conditions: Record<string, string>, show?: string[]}} Challenge
 */

export {};
