// The whole glossary, with a box to search it.

/** @import { GlossaryEntry } from "./messages" */
import { addDialog } from "./dialogs.js";
import { html } from "./dom.js";

/**
 * Adds the dialog, which the header's buttons open. Returns a function that opens it at a term.
 * @param {GlossaryEntry[]} entries
 */
export function addGlossaryDialog(entries) {
  const search = html("input", { type: "search", placeholder: "Search for a term", "aria-label": "Search for a term" });
  const list = html("dl");
  const nothing = html("p", { hidden: true }, "The glossary has no such term.");
  const scroller = html("div", { tabIndex: 0, role: "region", "aria-label": "Terms" }, list, nothing);
  const dialog = addDialog("Glossary", html("div", { className: "all-terms" }, search, scroller));

  /** @param {string} [current] */
  function fill(current) {
    const wanted = search.value.trim().toLowerCase();
    const rows = entries
      .filter(([term, , also]) => [term, ...also].some((spelling) => spelling.toLowerCase().includes(wanted)))
      .map(([term, means]) =>
        html("div", { className: term === current ? "current" : "" }, html("dt", {}, term), html("dd", {}, means)),
      );
    list.replaceChildren(...rows);
    nothing.hidden = rows.length > 0;
    scroller.scrollTop = 0;
  }

  /** @param {string} [term] */
  function open(term) {
    search.value = "";
    dialog.showModal();
    fill(term);
    list.querySelector(".current")?.scrollIntoView({ block: "center" });
    // On a phone, the keyboard would cover the list.
    if (!term && matchMedia("(pointer: fine)").matches) search.focus();
  }

  search.oninput = () => fill();
  dialog.addEventListener("close", () => list.replaceChildren());
  for (const button of document.querySelectorAll("nav .glossary")) button.addEventListener("click", () => open());
  return open;
}
