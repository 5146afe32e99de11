// The row of tabs beside a lab's title, and the menu that holds the same views.

/** @import { Heading } from "./messages" */
import { html } from "./dom.js";
import { dropDown } from "./drop_down.js";
import { changeSetting } from "./requests.js";

const MOST_TABS_WITHOUT_MENU = 3;

/**
 * A closed view's tab can still be pressed, and is then answered with what the view needs.
 * @param {Heading} heading
 */
export function tabList({ setting, shown, tabs }) {
  if (!setting || !tabs.length) return "";
  const buttons = tabs.map(([view, title, need]) => {
    const look = { title: need, className: need ? "closed" : "", ariaSelected: String(view === shown) };
    return html("button", { role: "tab", value: view, ...look, onclick: () => changeSetting(setting, view) }, title);
  });
  return html("div", { role: "tablist", "aria-label": "Views" }, ...buttons);
}

/**
 * On a phone and in presentation mode, this menu takes the place of a long row of tabs.
 * Elsewhere it ends a row that is too long for its line.
 * @param {Heading} heading
 */
export function viewMenu({ setting, shown = "", tabs }) {
  if (!setting || tabs.length <= MOST_TABS_WITHOUT_MENU) return "";
  const options = tabs.map(([value, title]) => html("option", { value }, title));
  const { node, show } = dropDown("View", options, (view) => changeSetting(setting, view));
  show(shown);
  node.dataset.place = `View ${tabs.findIndex(([view]) => view === shown) + 1} of ${tabs.length}`;
  return node;
}

/**
 * Leaves the last tabs to the menu, until the others fit beside the title. The present view's tab always stays.
 * @param {HTMLElement} lead
 */
export function fitTabs(lead) {
  const [title, row, menu] = lead.children;
  if (!menu?.matches(".drop-down")) return;
  /** @param {Element} part */
  const isBelowTitle = (part) =>
    part.clientWidth > 0 && part.getBoundingClientRect().top > title.getBoundingClientRect().bottom;
  const others = [...row.querySelectorAll("[aria-selected=false]")];
  for (const tab of others) tab.removeAttribute("hidden");
  menu.classList.remove("more");
  while (row.clientWidth && others.length && [...row.children, menu].some(isBelowTitle)) {
    others.pop()?.setAttribute("hidden", "");
    menu.classList.add("more");
  }
}
