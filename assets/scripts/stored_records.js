// Small records in the tab's storage. Each states the version of its format, so a later release can still read it.

import { store, stored } from "./storage.js";

/** @type {(name: string, version: number, record: object | null) => void} */
export const storeRecord = (name, version, record) => store(name, record ? JSON.stringify({ version, ...record }) : "");

/**
 * Returns null if the record is missing, damaged or of another version.
 * @type {(name: string, version: number) => any}
 */
export function storedRecord(name, version) {
  try {
    const { version: found, ...record } = JSON.parse(stored(name));
    return found === version ? record : null;
  } catch {
    return null;
  }
}
