// The bridge to Streamlit, which calls `update` on every rerun. Only a numbered command changes the scene.
/** @import {Setup} from "./types.js" */
/** @import {Report} from "./reports.js" */
/** @import * as Module from "./stage.js" */
import { loadCatalogue } from "./course/catalogue.js";
import { el } from "./dom.js";
import { loadPlotly } from "./drawing/figure.js";
import { Reports } from "./reports.js";

/** @typedef {{data: [Setup], parentElement: HTMLElement, setStateValue: (name: string, value: unknown) => void}} Component */

/** A page has one stage. @type {{stage: Module.Stage, reports: Reports, component: Component, command: number} | null} */
let live = null;
/** @type {Promise<[typeof Module, unknown, unknown]> | undefined} */
let loading;

/** @param {string} api */
function load(api) {
  const link = el("link", { rel: "stylesheet", href: `${api}/stage/stage.css` });
  const styled = new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
  return Promise.all([import("./stage.js"), styled, loadPlotly(`${api}/plotly.js`)]);
}

/** @param {Component} component @param {string} api The path of the routes. */
export async function update(component, api) {
  const [data] = component.data;
  const [[{ Stage }], catalogue] = await Promise.all([(loading ??= load(api)), loadCatalogue(api, data.lang)]);
  const host = /** @type {HTMLElement | null} */ (component.parentElement.querySelector(".stage-host"));
  if (!host?.isConnected || data.waiting) return;
  const command = data.command?.number ?? 0;
  const samePage = live?.stage.setup.scene === data.scene && host.contains(live.stage.root);

  if (!live || !samePage || live.stage.setup.lang !== data.lang) {
    live?.stage.destroy();
    if (!samePage) live?.reports.close();
    const tell = (/** @type {Report} */ report) => live?.component.setStateValue("scene", report);
    const reports = live && samePage ? live.reports : new Reports(host, tell);
    const stage = new Stage(host, { ...data, api, catalogue }, (report) => reports.add(/** @type {Report} */ (report)));
    live = { stage, reports, component, command };
    return;
  }
  const { stage, reports } = live;
  stage.follow(data);
  if (data.command && command !== live.command) stage.obey(data.command);
  live = { stage, reports, component, command };
}

/** Wait until the stage shows what was typed, and has told Streamlit. */
export async function caughtUp() {
  await live?.stage.caughtUp();
  live?.stage.address.report();
  live?.reports.send();
}

/** Streamlit has taken a component off the page. */
export function release() {
  setTimeout(() => {
    if (!live || live.stage.root.isConnected) return;
    live.stage.destroy();
    live.reports.close();
    live = null;
  });
}
