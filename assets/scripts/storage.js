// Keeps the visit and its tables in the tab's own storage, which ends with the tab.
// The server writes and reads the texts.

/** @import { StoredVisit } from "./messages" */
import { watch } from "./state.js";

/**
 * Another Smoothlab at the same host must not be sent this one's tables. A folder and its index.html are one page.
 * @param {string} name
 */
export const storageKey = (name) => `smoothlab ${location.pathname.replace(/index\.html$/, "")} ${name}`;

/**
 * Storage can be full or switched off. The address then still holds the present lab.
 * @template Result
 * @param {(storage: Storage) => Result} action
 */
function withStorage(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null;
  }
}

/** @param {string} name */
export const stored = (name) => withStorage((storage) => storage.getItem(storageKey(name))) ?? "";

/** @type {(name: string, text: string) => void} */
export const store = (name, text) => withStorage((storage) => storage.setItem(storageKey(name), text));

const storedTables = () => stored("tables").split(" ").filter(Boolean);

/** @returns {StoredVisit} */
export function storedVisit() {
  const tables = storedTables().map((fingerprint) => stored(`table ${fingerprint}`));
  return { visit: stored("visit"), address: stored("address"), tables };
}

export function keepVisitStored() {
  watch("visit", (visit) => store("visit", JSON.stringify(visit)));
  // A table's text is blank if the tab has it already.
  watch("tables", (tables) => {
    const wanted = tables.map(([fingerprint]) => fingerprint);
    for (const fingerprint of storedTables()) {
      if (!wanted.includes(fingerprint))
        withStorage((storage) => storage.removeItem(storageKey(`table ${fingerprint}`)));
    }
    store("tables", wanted.join(" "));
    for (const [fingerprint, text] of tables) if (text) store(`table ${fingerprint}`, text);
  });
}
