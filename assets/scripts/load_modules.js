// Lets the browser import modules that arrived together in one file. assets/__init__.py makes that file.

/** @type {Record<string, string>} */
const addresses = {};

/**
 * Gives each module an address in the browser's memory, and imports the last one.
 * A later call can import the modules of an earlier one.
 * @param {Record<string, string>} sources Each module by its file name, after the modules that it imports.
 * @returns {Promise<{ render(context?: unknown): unknown }>}
 */
export function loadModules(sources) {
  let last = "";
  for (const [name, source] of Object.entries(sources)) {
    const linked = source.replace(/(?<= from ")\.\/(\w+\.js)(?=";$)/gm, (_, imported) => addresses[imported]);
    // The comment makes errors and the browser's debugger show the file's own name.
    const file = new Blob([linked, "\n//# source", `URL=smoothlab/${name}`], { type: "text/javascript" });
    last = addresses[name] ??= URL.createObjectURL(file);
  }
  return import(last);
}
