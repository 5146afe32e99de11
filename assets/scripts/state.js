// What the server has told the page to show, in named parts.

/** @import { Parts } from "./messages" */

/** The latest value of each part. A part is absent until the server first sends it. */
export const parts = /** @type {Parts} */ ({ working: {} });

// Tests and benchmarks read the parts from outside.
Object.assign(window, { smoothlab: { parts } });

/** @type {Map<string, (part: any) => void>} */
const watchers = new Map();

/**
 * Calls `draw` with a part now, if it has arrived, and again whenever it changes. A part has one watcher.
 * @template {keyof Parts} Name
 * @param {Name} name
 * @param {(part: Parts[Name]) => void} draw
 */
export function watch(name, draw) {
  watchers.set(name, draw);
  if (name in parts) draw(parts[name]);
}

/**
 * Stores the parts that changed, and then tells their watchers.
 * @param {Partial<Parts>} changed
 */
export function updateParts(changed) {
  Object.assign(parts, changed);
  for (const [name, part] of Object.entries(changed)) {
    try {
      watchers.get(name)?.(part);
    } catch (error) {
      reportError(error); // the request queue is a watcher too, and must get its turn
    }
  }
}
