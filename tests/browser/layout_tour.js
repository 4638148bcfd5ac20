// Goes through a page's plots, presets, steps and challenges on each screen. The page is in a frame, which resizes quickly.
import { faults } from "./layout_faults.js";

const SCREENS = [
  { width: 1366, height: 768 },
  { width: 1280, height: 720, presenting: true },
  { width: 1024, height: 768, presenting: true },
  { width: 390, height: 844, phone: true },
];
const nextFrame = () => new Promise((done) => frames[0].requestAnimationFrame(done));

async function until(condition) {
  do await nextFrame();
  while (!condition());
}

function choose(menu, index) {
  menu.selectedIndex = index;
  menu.dispatchEvent(new Event("change"));
}

/** Plotly and Streamlit would take nine tenths of the time. The one gets figures with no width, the other no news. */
function quieten(app) {
  const textContent = `.stage .figure { max-width: 0 }
    [data-testid=stTabs], [data-testid=stHeader], .st-key-language { display: none !important }`;
  app.document.head.append(Object.assign(app.document.createElement("style"), { textContent }));
  app.addEventListener("resize", (event) => event.stopImmediatePropagation(), { capture: true });
  app.WebSocket.prototype.send = () => {};
}

/**
 * @param inTurn Whether the scenes after the first share out the screens, and do not each go through them all.
 * @returns Each fault, with the scenes and screens that have it.
 */
export async function tour(frame, inTurn) {
  const stage = frame.contentDocument.querySelector(".stage");
  const [one, all] = [(selector) => stage.querySelector(selector), (selector) => stage.querySelectorAll(selector)];
  quieten(frame.contentWindow);
  frame.style.opacity = 0; // laid out, and not painted
  const found = {};
  const screens = [...SCREENS];
  let looks = 0;

  async function look(scene) {
    await until(() => stage.dataset.state === "ready");
    if (one(".play").title !== paused) one(".play").click();
    const turn = Math.floor(looks / 3) % SCREENS.length;
    for (const screen of inTurn && looks ? [SCREENS[turn]] : screens.reverse()) {
      Object.assign(frame, { width: screen.width, height: screen.height });
      stage.classList.toggle("presenting", Boolean(screen.presenting));
      await nextFrame();
      let seen = faults(stage, screen);
      // A layout may take a few frames to settle, so a fault counts only if it stays.
      for (let tries = 0; seen.length && tries < 4; tries++) seen = await nextFrame().then(() => faults(stage, screen));
      for (const fault of seen) (found[fault] ??= []).push(`${scene}@${screen.width}`);
    }
    stage.classList.remove("presenting");
    looks++;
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
    const step = `step “${strip.querySelector(".where b").textContent}”`;
    await look(step);
    strip.querySelector(".answers button").click();
    strip.querySelector(".answers .quiet").click();
    await until(() => strip.dataset.phase === "reveal");
    await look(`${step} answered`);
    const next = strip.querySelector(".where > div > :last-child");
    if (!next.disabled) next.click();
    else {
      strip.querySelector(".to-outline").click();
      const rows = [...all("dialog li a")];
      const following = rows[rows.indexOf(one("dialog [aria-current]")) + 1];
      one("dialog").remove();
      (following ?? strip.lastChild).click();
    }
  }
  if (one(".live-only").hidden) return found;
  one(".modes").click();
  await look("live");
  one(".live-only").click();
  for (let next; !next?.disabled;) {
    next?.click();
    await look(`challenge=${one(".challenge").dataset.challenge}`);
    next = one(".challenge .where > div > :last-child");
  }
  return found;
}
