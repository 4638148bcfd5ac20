// Gives the still picture the visitor's theme, and takes it away when the stage has drawn. It runs before Streamlit.
const still = /** @type {HTMLElement} */ (document.getElementById("still"));
const path = location.pathname;

/** As Streamlit will decide: by the link, by the choice in its menu, or by the system. */
function isDark() {
  let chosen = /embed_options=(dark|light)_theme/.exec(location.search)?.[1];
  try {
    chosen ??= /dark|light/.exec(localStorage.getItem(`stActiveTheme-${path}-v2`)?.toLowerCase() ?? "")?.[0];
  } catch {
    // Storage can be switched off.
  }
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

if (isDark()) Object.assign(still.style, { colorScheme: "dark", background: still.dataset.dark });
else still.style.colorScheme = "light";

// Streamlit fetches its icons' font as it starts. That is 375 kB, which can wait until they are shown.
const loadFont = document.fonts.load.bind(document.fonts);
document.fonts.load = async () => [];

// Once its script has run, Streamlit needs a second of small requests. Plotly travels meanwhile, and not before.
addEventListener("DOMContentLoaded", () => {
  const hint = Object.assign(document.createElement("link"), { rel: "preload", as: "script", href: "_lab/plotly.js" });
  document.head.append(hint);
});

// The text's font is 170 kB. It travels after Plotly, while the browser is busy with running that.
document.body.classList.add("system-font");
const arrivals = new PerformanceObserver((entries) => {
  if (entries.getEntries().some(({ name }) => name.endsWith("/plotly.js"))) useOwnFont();
});
arrivals.observe({ type: "resource", buffered: true });

function useOwnFont() {
  arrivals.disconnect();
  document.body.classList.remove("system-font");
  loadFont('1em "Source Sans"').catch(() => {}); // the system's will do
}

const DONE = '.stage:not([data-state="loading"]), .stage-host.failed, [data-testid="stAlertContentError"]';
const watcher = new MutationObserver(() => {
  if (location.pathname !== path || document.querySelector(DONE)) leave();
});

function leave() {
  watcher.disconnect();
  still.remove();
  useOwnFont();
  Reflect.deleteProperty(document.fonts, "load");
}

watcher.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-state"] });
addEventListener("scroll", leave, { capture: true, once: true }); // the tabs would slide over the picture
