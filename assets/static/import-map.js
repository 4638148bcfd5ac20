// A plain script, since a page opened from a disk cannot import files. `standalone.py` adds the call.

/** @param {Record<string, string>} sources Each module's text, by the name to import it by. */
// eslint-disable-next-line no-unused-vars
function declareModules(sources) {
  const imports = Object.fromEntries(
    Object.entries(sources).map(([name, text]) => [name, `data:text/javascript,${encodeURIComponent(text)}`]),
  );
  const map = Object.assign(document.createElement("script"), { type: "importmap" });
  map.textContent = JSON.stringify({ imports });
  document.head.append(map);
}
