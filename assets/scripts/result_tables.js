// The tables of results beside the plots.

/** @import { Cell, ResultTable } from "./messages" */
import { html, refill } from "./dom.js";
import { changeSetting } from "./requests.js";
import { watch } from "./state.js";
import { swatch } from "./swatch.js";

/** @typedef {[start: number, end?: number]} Block The columns that one part of a table shows, after the rows' names. */

/** @type {Block[]} */
const WHOLE = [[1]];

/** @type {(content: ResultTable, block: Block) => HTMLElement} */
function table({ header, rows, footer, setting, picks, picked }, [start, end]) {
  /** @type {(cells: Cell[], pick?: string) => HTMLElement} */
  function row(cells, pick) {
    const [first, , hint, colour] = cells[0];
    const dot = colour ? swatch({ shape: "circle", colour, opacity: 1 }) : "";
    const key = `${start} ${pick}`;
    const label = pick ? html("button", { ariaPressed: String(pick === picked), "data-key": key }, first) : first;
    return html(
      "tr",
      pick ? { onclick: () => changeSetting(setting, pick) } : {},
      html("th", { scope: "row", title: hint }, dot, label),
      ...cells.slice(start, end).map(([text, tone]) => {
        const cell = html("td", { className: tone }, text);
        cell.toggleAttribute("data-words", /\p{L}{3}/u.test(text));
        return cell;
      }),
    );
  }
  const heads = [...header.slice(0, 1), ...header.slice(start, end)];
  return html(
    "table",
    {},
    html("thead", {}, html("tr", {}, ...heads.map((text) => (text ? html("th", { scope: "col" }, text) : html("td"))))),
    html("tbody", {}, ...rows.map((cells, index) => row(cells, picks[index]))),
    html("tfoot", {}, ...footer.map((cells) => row(cells))),
  );
}

/**
 * Divides the columns among the fewest blocks that fit, as evenly as it can. Each block repeats the first column.
 * @type {(widths: number[], room: number) => Block[]}
 */
function blocksOf(widths, room) {
  const columns = widths.length - 1;
  /** @param {Block} block */
  const fits = (block) => widths.slice(...block).reduce((sum, width) => sum + width, widths[0]) <= room;
  for (let count = 2; ; count++) {
    const edge = (/** @type {number} */ index) => 1 + Math.round((index * columns) / count);
    const blocks = Array.from({ length: count }, (_, index) => /** @type {Block} */ ([edge(index), edge(index + 1)]));
    if (count >= columns || blocks.every(fits)) return columns > 1 ? blocks : WHOLE;
  }
}

/**
 * A table keeps its scroll through a change, unless another of its rows gets picked.
 * @param {ResultTable} content
 * @param {HTMLElement} parent
 */
function tableCard(content, parent) {
  const title = html("h2");
  const body = html("div", { className: "sheet scrolls", tabIndex: 0 });
  const caption = html("figcaption", {}, title);
  const node = parent.appendChild(html("figure", { "data-sheet": content.name }, caption, body));
  node.style.setProperty("--area", content.name);
  let [blocks, fittedWidth] = [WHOLE, 0];

  const draw = () => refill(body, ...blocks.map((block) => table(content, block)));
  const overflows = () => body.scrollWidth > body.clientWidth;

  /** A table that is too wide closes up, takes room from its neighbours, wraps its words, and at last is split. */
  function fit() {
    body.classList.remove("tight", "wrapped");
    node.style.removeProperty("--wanted");
    if (blocks !== WHOLE) {
      blocks = WHOLE;
      draw();
    }
    if (overflows()) body.classList.add("tight");
    if (overflows())
      node.style.setProperty("--wanted", `${body.scrollWidth - body.clientWidth + body.offsetWidth + 1}px`);
    if (overflows()) body.classList.add("wrapped");
    if (overflows()) {
      const widths = [...(body.querySelector("tr")?.cells ?? [])].map((cell) => cell.offsetWidth + 1);
      blocks = blocksOf(widths, body.clientWidth - 12); // a scroll bar may yet appear
      draw();
    }
    fittedWidth = body.offsetWidth;
  }

  // A table only ever closes up during a drag, so that it does not jump to and fro.
  const fitSoon = () => requestAnimationFrame(() => (body.offsetWidth !== fittedWidth || overflows()) && fit());
  new ResizeObserver(fitSoon).observe(body);

  /** @param {ResultTable} next */
  function update(next) {
    const before = content;
    content = next;
    if (String(next.header) !== String(before.header)) [blocks, fittedWidth] = [WHOLE, 0];
    title.textContent = next.title;
    draw();
    fitSoon();
    if (next.picked !== before.picked) body.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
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
