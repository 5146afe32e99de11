// The links of the home page and the header, and the labs that are suggested for a table.
// All of them are real links, which work before this script has loaded, and in a new tab.

/** @import { Suggestion } from "./messages" */
import { followLink } from "./address.js";
import { find, html } from "./dom.js";
import { on } from "./events.js";
import { openLab } from "./lab_links.js";
import { ask } from "./requests.js";
import { watch } from "./state.js";

const NO_SUGGESTIONS =
  "Smoothlab found too few rows or too few columns of measurements to suggest a lab. You can still open any lab.";

/** @param {HTMLAnchorElement} link */
function follow({ dataset, hash, search }) {
  const lesson = dataset.lesson ?? dataset.start;
  if (hash) {
    find(hash).scrollIntoView();
    find(hash).focus();
  } else if (dataset.key) ask({ kind: "lab", key: dataset.key });
  else if (lesson) ask({ kind: "lesson", place: lesson });
  else if (search) followLink(search);
  else ask({ kind: "page", page: "home" });
}

/** Follows each link without loading the page again. */
export function connectLinks() {
  on("link", openLab);
  for (const area of [find("header"), find(".home"), find(".suggestions")]) {
    area.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a");
      if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      follow(link);
    });
  }
}

/** @param {Suggestion[]} labs */
function suggestionCards(labs) {
  if (!labs.length) return html("p", {}, NO_SUGGESTIONS);
  const cards = labs.map(({ title, reason, link, is_main }) => {
    const look = { className: is_main ? "card main" : "card", href: link };
    return html("li", {}, html("a", look, html("h3", {}, title), html("p", {}, reason)));
  });
  return html("ul", { className: "suggested" }, ...cards);
}

export function showPictures() {
  watch("pictures", (pictures) => {
    for (const [name, svg] of Object.entries(pictures)) find(`[data-picture="${name}"]`).innerHTML = svg;
  });
}

export function showSuggestions() {
  const [onHomePage, onDataPage] = [find(".open-file"), find(".suggestions")];
  watch("open_file", (file) => {
    onHomePage.hidden = !file;
    if (!file) return onHomePage.replaceChildren();
    const toTable = html("a", { className: "button", href: file.link }, "See the table");
    const head = html("div", {}, html("h2", {}, file.title), html("p", {}, file.about), toTable);
    onHomePage.replaceChildren(head, file.labs ? suggestionCards(file.labs) : "");
  });
  watch("suggestions", (labs) => {
    onDataPage.hidden = !labs;
    onDataPage.replaceChildren(...(labs ? [html("h2", {}, "Suggested labs"), suggestionCards(labs)] : []));
  });
}
