// Goes through a page's plots, presets, steps and challenges on each screen. The page is in a frame, which resizes quickly.
import { faults } from "./layout_faults.js";

const SCREENS = [
  { width: 1366, height: 768 },
  { width: 1280, height: 720, presenting: true },
  { width: 1024, height: 768, presenting: true },
  { width: 390, height: 844, phone: true },
];
// Plotly takes most of a resize's time, and draws nothing into a figure with no width. Nor are the tabs wanted here.
const QUICK = ".stage .figure { max-width: 0 } [role=tabpanel], [data-testid=stHeader] { display: none !important }";

const nextFrame = () => new Promise(requestAnimationFrame);

async function until(condition) {
  do await nextFrame();
  while (!condition());
}

function choose(menu, index) {
  menu.selectedIndex = index;
  menu.dispatchEvent(new Event("change"));
}

/** @returns Each fault, with the scenes and screens that have it. */
export async function tour(frame) {
  const stage = frame.contentDocument.querySelector(".stage");
  const [one, all] = [(selector) => stage.querySelector(selector), (selector) => stage.querySelectorAll(selector)];
  const style = Object.assign(frame.contentDocument.createElement("style"), { textContent: QUICK });
  frame.contentDocument.head.append(style);
  const found = {};
  const screens = [...SCREENS];

  async function look(scene) {
    await until(() => stage.dataset.state === "ready");
    if (one(".play").title !== paused) one(".play").click();
    for (const screen of screens.reverse()) {
      Object.assign(frame, { width: screen.width, height: screen.height });
      stage.classList.toggle("presenting", Boolean(screen.presenting));
      await nextFrame();
      await nextFrame();
      // A layout may take a few frames to settle, so a fault counts only if it stays.
      for (let tries = 0; tries < 4 && faults(stage, screen).length; tries++) await nextFrame();
      for (const fault of faults(stage, screen)) (found[fault] ??= []).push(`${scene}@${screen.width}`);
    }
    stage.classList.remove("presenting");
  }

  const paused = one(".play").title;
  const menus = () => [...all(".slot-title select, .equation-title select")];
  for (let i = 0; i < Math.max(1, ...menus().map(({ length }) => length)); i++) {
    for (const menu of menus()) choose(menu, Math.min(i, menu.length - 1));
    await look(`panel ${i}`);
  }
  const presets = one(".presets");
  for (let i = 1; i < presets.length; i++) {
    choose(presets, i);
    await look(`preset=${presets[i].value}`);
  }
  const strip = one(".walkthrough:not(.challenge)");
  if (!one(".recording-only").hidden) one(".recording-only").click();
  while (!strip.hidden) {
    const step = `step ${strip.querySelector(".where span").textContent}`;
    await look(step);
    strip.querySelector(".answers button").click();
    strip.querySelector(".answers .quiet").click();
    await until(() => strip.dataset.phase === "reveal");
    await look(`${step} answered`);
    const next = strip.querySelector(".where > div > :last-child");
    (next.disabled ? strip.lastChild : next).click();
  }
  if (one(".live-only").hidden) return found;
  one(".modes").click();
  await look("live");
  one(".live-only").click();
  for (let next; !next?.disabled; ) {
    next?.click();
    await look(`challenge=${one(".challenge").dataset.challenge}`);
    next = one(".challenge .where > div > :last-child");
  }
  return found;
}
