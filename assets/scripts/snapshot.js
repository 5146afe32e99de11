// Starts an exported page, which draws a view from the parts that it was saved with. No server answers it.

import { find } from "./dom.js";
import { fillFooter } from "./footer.js";
import { showResults } from "./results.js";
import { updateParts } from "./state.js";

export function render() {
  const saved = JSON.parse(find("#saved-view").textContent);
  updateParts(saved.parts, Uint8Array.from(atob(saved.arrays), (byte) => byte.charCodeAt(0)).buffer);
  showResults(find(".board"));
  fillFooter(Promise.resolve());
}
