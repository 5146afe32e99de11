// Starts an exported page, which draws a view from the parts that it was saved with. No server answers it.

/** @import { GlossaryEntry } from "./messages" */
import { explainTerms } from "./definitions.js";
import { find } from "./dom.js";
import { fillFooter } from "./footer.js";
import { showResults } from "./results.js";
import { EMPTY_VIEW, showView, withNews } from "./views.js";

/** @param {{ glossary: GlossaryEntry[] }} context */
export function render({ glossary }) {
  const saved = JSON.parse(find("#saved-view").textContent);
  const bytes = Uint8Array.from(atob(saved.arrays), (byte) => byte.charCodeAt(0)).buffer;
  showView(withNews(EMPTY_VIEW, saved.parts, bytes));
  showResults(find(".board"));
  fillFooter(Promise.resolve());
  explainTerms([find(".board"), find("footer")], glossary);
}
