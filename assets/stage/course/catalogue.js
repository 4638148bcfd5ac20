// Fetching the built-in courses, once for each language.
/** @import {Catalogue, Site} from "./course.js" */
import { el } from "../dom.js";

/** @type {Record<string, Promise<Catalogue>>} */
const catalogues = {};
/** @type {Promise<unknown> | undefined} */
let styled;

/** @param {string} api @param {string} lang */
export function loadCatalogue(api, lang) {
  return (catalogues[lang] ??= fetch(`${api}/courses/${lang}`)
    .then((response) => response.json())
    .catch((error) => {
      delete catalogues[lang];
      throw error;
    }));
}

/** For a page of the app that has no stage. @param {{api: string, lang: string, keepLang: boolean}} where @returns {Promise<Site>} */
export async function loadSite({ api, lang, keepLang }) {
  const link = el("link", { rel: "stylesheet", href: `${api}/stage/styles/course.css` });
  styled ??= new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
  const [catalogue] = await Promise.all([loadCatalogue(api, lang), styled]);
  return { ...catalogue, api, lang, keepLang };
}
