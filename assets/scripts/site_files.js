// Loads the files of a static site. Each is a script, because a page on a disk may load nothing else.

/** @import { SiteFile } from "./site_messages" */
import { html } from "./dom.js";

const MOST_FILES_KEPT = 40;
const PATIENCE_MS = 30_000;
const NEWLINE = 10;

/** A file is missing, damaged, or too slow. */
export class UnloadedFile extends Error {}

/**
 * The files that were used last come last.
 * @type {Map<string, Promise<SiteFile<any>>>}
 */
const kept = new Map();

/**
 * Runs a file, which leaves its data on its own element.
 * @type {(src: string) => Promise<string>}
 */
function runScript(src) {
  const script = html("script", { src });
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(Reflect.get(script, "data"));
    script.onerror = reject;
    setTimeout(reject, PATIENCE_MS);
    document.head.append(script);
  }).finally(() => script.remove());
}

/** @param {string} text A line of JSON and then its arrays, compressed and in base 64. */
async function unpacked(text) {
  const binary = atob(text);
  const compressed = new Uint8Array(binary.length);
  for (let k = 0; k < binary.length; k++) compressed[k] = binary.charCodeAt(k);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf(NEWLINE);
  return { data: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), arrays: bytes.buffer.slice(end + 1) };
}

/**
 * A file that could not be loaded is tried again when it is next wanted.
 * @type {(address: string) => Promise<SiteFile<any>>}
 */
export function loadFile(address) {
  const file =
    kept.get(address) ??
    runScript(address)
      .then(unpacked)
      .catch(() => {
        kept.delete(address);
        throw new UnloadedFile(address);
      });
  kept.delete(address);
  kept.set(address, file);
  if (kept.size > MOST_FILES_KEPT) kept.delete([...kept.keys()][0]);
  return file;
}

/**
 * Loads a file that may soon be wanted. Nobody is told if that fails.
 * @param {string} address
 */
export const loadAhead = (address) => void loadFile(address).catch(() => {});
