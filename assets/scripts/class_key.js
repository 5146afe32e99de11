// Keeps the instructor's key. It ends with the tab, so that it does not stay on a lecture hall's computer.

import { store, stored } from "./storage.js";

let key = stored("instructor key");

export const storedKey = () => key;

/** @param {string} newKey A blank one forgets the key. */
export function keepKey(newKey) {
  key = newKey;
  store("instructor key", key);
  store("class entry", key && "class_instructor");
}

export const instructorLink = () => `${location.origin}${location.pathname}?instructor#key=${key}`;
