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

/** @param {Suggestion} suggestion */
const mainButton = ({ title, reason, link }) =>
  html("a", { className: "button main", href: link, title: reason }, title);

/** @param {Suggestion[]} suggestions */
function suggestionCards(suggestions) {
  const labs = suggestions.filter(({ is_main }) => !is_main);
  if (!labs.length) return suggestions.length ? "" : html("p", {}, NO_SUGGESTIONS);
  const cards = labs.map(({ title, reason, link }) =>
    html("li", {}, html("a", { className: "card", href: link }, html("h3", {}, title), html("p", {}, reason))),
  );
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
    const first = (file.labs ?? []).filter(({ is_main }) => is_main).map(mainButton);
    const head = html("div", {}, html("h2", {}, file.title), html("p", {}, file.about), ...first, toTable);
    onHomePage.replaceChildren(head, file.labs ? suggestionCards(file.labs) : "");
  });
  watch("suggestions", (labs) => {
    onDataPage.hidden = !labs;
    if (!labs) return onDataPage.replaceChildren();
    const first = labs
      .filter(({ is_main }) => is_main)
      .flatMap((each) => [mainButton(each), html("p", {}, each.reason)]);
    onDataPage.replaceChildren(html("div", {}, html("h2", {}, "Suggested labs"), ...first), suggestionCards(labs));
  });
}
