// The offline copy of a scene that runs in the browser: the live stage, with all that it would ask a server for.
/** @import {Arrangement, Setup, Values} from "./types.js" */
import { loadPlotly } from "./figure.js";
import { linkTo } from "./link.js";
import { Local } from "./local.js";
import { fromBase64 } from "./samples.js";
import { Refusal } from "./server.js";
import { Stage } from "./stage.js";

/**
 * @param {{setup: Setup, bundles: Record<string, string>, explanations: Record<string, string>, values: Values,
 *   pinned: Values | null, view: Partial<Arrangement> & {t?: number, challenge?: string}}} saved
 */
export async function play({ setup, bundles, explanations, values, pinned, view }) {
  class Saved extends Local {
    /** @param {string} variant */
    async bundle(variant) {
      if (!Object.hasOwn(bundles, variant)) throw new Refusal(setup.words.needs_server);
      const packed = new Blob([fromBase64(bundles[variant])]).stream();
      return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    }

    /** @param {string} step */
    async explain(step) {
      return explanations[step];
    }
  }

  await loadPlotly();
  if (!location.search) {
    const arranged = { show: [], hide: [], zoom: null, camera: null, ...view };
    const link = {
      values,
      pinned,
      t: view.t ? String(view.t) : null,
      step: null,
      challenge: view.challenge ?? null,
      place: "",
      present: false,
    };
    history.replaceState(null, "", linkTo(setup, { ...link, view: arranged }));
  }
  const stage = new Stage(document.body, setup, () => {}, Saved);
  stage.root.focus({ preventScroll: true });
}
