// The tables of results beside the plots.

/** @import { Cell, ResultTable } from "./messages" */
import { html, refill } from "./dom.js";
import { changeSetting } from "./requests.js";
import { watch } from "./state.js";
import { swatch } from "./swatch.js";

/** @param {ResultTable} content */
function table({ header, rows, footer, setting, picks, picked }) {
  /** @type {(cells: Cell[], pick?: string) => HTMLElement} */
  function row([[first, , hint, colour], ...rest], pick) {
    const dot = colour ? swatch({ shape: "circle", colour, opacity: 1 }) : "";
    const label = pick ? html("button", { ariaPressed: String(pick === picked), value: pick }, first) : first;
    return html(
      "tr",
      pick ? { onclick: () => changeSetting(setting, pick) } : {},
      html("th", { scope: "row", title: hint }, dot, label),
      ...rest.map(([text, tone]) => html("td", { className: tone }, text)),
    );
  }
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html("tr", {}, ...header.map((text) => (text ? html("th", { scope: "col" }, text) : html("td")))),
    ),
    html("tbody", {}, ...rows.map((cells, index) => row(cells, picks[index]))),
    html("tfoot", {}, ...footer.map((cells) => row(cells))),
  );
}

/**
 * A table keeps its scroll through a change, unless another of its rows gets picked.
 * @param {ResultTable} first
 * @param {HTMLElement} parent
 */
function tableCard({ name, picked }, parent) {
  const title = html("h2");
  const body = html("div", { className: "sheet scrolls", tabIndex: 0 });
  const node = parent.appendChild(html("figure", { "data-sheet": name }, html("figcaption", {}, title), body));
  node.style.setProperty("--area", name);
  /** @param {ResultTable} content */
  function update(content) {
    title.textContent = content.title;
    refill(body, table(content));
    if (content.picked !== picked) body.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
    picked = content.picked;
  }
  return { node, update };
}

/** @param {HTMLElement} parent */
export function showResultTables(parent) {
  /** @type {Map<string, ReturnType<typeof tableCard>>} */
  const cards = new Map();
  watch("sheets", (contents) => {
    for (const [name, { node }] of cards) {
      if (contents.some((content) => content.name === name)) continue;
      cards.delete(name);
      node.remove();
    }
    for (const content of contents) {
      const card = cards.get(content.name) ?? tableCard(content, parent);
      cards.set(content.name, card);
      card.update(content);
    }
  });
}
