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
document.fonts.load = async () => [];

const DONE = '.stage:not([data-state="loading"]), .stage-host.failed, [data-testid="stAlertContentError"]';
const watcher = new MutationObserver(() => {
  if (location.pathname !== path || document.querySelector(DONE)) leave();
});

function leave() {
  watcher.disconnect();
  still.remove();
  Reflect.deleteProperty(document.fonts, "load");
}

watcher.observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-state"] });
addEventListener("scroll", leave, { capture: true, once: true }); // the tabs would slide over the picture
