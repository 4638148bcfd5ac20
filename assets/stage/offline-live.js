// A scene that runs in the browser, with no server behind it: in an offline copy, or on a static site.
/** @import {Arrangement, Explanation, Setup, Step, Values} from "./types.js" */
import { el } from "./dom.js";
import { loadPlotly } from "./drawing/figure.js";
import { linkTo } from "./runtime/link.js";
import { Local } from "./runtime/local.js";
import { fromBase64 } from "./runtime/samples.js";
import { Refusal } from "./runtime/server.js";
import { Stage } from "./stage.js";

/** A page opened from a disk cannot fetch a file, so a bundle comes as a script. @param {string} src */
async function handedOverBy(src) {
  const script = el("script", { src });
  await new Promise((done) => document.head.append(Object.assign(script, { onload: done, onerror: done })));
  script.remove();
  return script.dataset.bundle;
}

/**
 * A bundle is in base64, or else, with a `folder`, the name of a file there.
 * @param {{folder?: string, setup: Setup, bundles: Record<string, string>, explanations: Record<string, Explanation>, values: Values,
 *   pinned: Values[], view: Partial<Arrangement> & {t?: number, challenge?: string, question?: Step}}} saved
 */
export async function play({ folder, setup, bundles, explanations, values, pinned, view }) {
  class Saved extends Local {
    /** @param {string} variant */
    async bundle(variant) {
      if (!Object.hasOwn(bundles, variant)) throw new Refusal(setup.words.needs_server);
      const packed = folder ? await handedOverBy(`${folder}/${bundles[variant]}`) : bundles[variant];
      if (!packed) throw new Error(setup.words.lost);
      return new Response(
        new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip")),
      ).arrayBuffer();
    }

    /** @param {string} step */
    async explain(step) {
      return explanations[step];
    }
  }

  await loadPlotly();
  const { t, challenge = null, question, ...arranged } = view;
  setup.opening = linkTo(setup, {
    values,
    pinned,
    t: t && !question ? String(t) : null,
    step: null,
    challenge,
    question,
    place: "",
    present: false,
    view: { show: [], hide: [], zoom: null, camera: null, ...arranged },
  }).search;
  const stage = new Stage(/** @type {HTMLElement} */ (document.querySelector("main")), setup, () => {}, Saved);
  stage.controls.wide.disabled = true;
  stage.root.style.setProperty("--why-fixed", JSON.stringify(setup.words.needs_server));
}
