// The tables of results beside the plots.

/** @import { Cell, ResultTable } from "./messages" */
import { html, refill } from "./dom.js";
import { cellEditor } from "./entries.js";
import { emit } from "./events.js";
import { changeSetting } from "./requests.js";
import { parts, watch } from "./state.js";
import { swatch } from "./swatch.js";

/**
 * One part of a table. It shows the first `names` columns, which name the rows, and then those from `start` to `end`.
 * @typedef {{ names: number, start: number, end?: number }} Block
 */

/** @type {Block[]} */
const WHOLE = [{ names: 1, start: 1 }];

/** @param {Cell} cell */
const holdsWords = ([text]) => /\p{L}{3}/u.test(text);

/**
 * Lets a name such as body_mass_g wrap after its underscores.
 * @param {string} text
 */
const breakable = (text) => text.split(/(?<=_)/).flatMap((part, index) => (index ? [html("wbr"), part] : [part]));

/** @type {(content: ResultTable, block: Block) => HTMLElement} */
function table({ header, rows, footer, setting, picks, picked, editors, links }, { names, start, end }) {
  /** @type {<Item>(line: Item[]) => Item[]} */
  const inBlock = (line) => [...line.slice(0, names), ...line.slice(start, end)];
  /** @type {(cell: Cell, column: number, index?: number) => HTMLElement} */
  function dataCell(cell, column, index) {
    const editor = editors.find(([edited]) => edited === column);
    const content = editor && index !== undefined ? cellEditor(editor, index, header[column], cell[0]) : cell[0];
    return html("td", { className: cell[1], "data-holds": holdsWords(cell) ? "words" : "number" }, content);
  }
  /** @type {(cells: Cell[], pick?: string, index?: number) => HTMLElement} */
  function row(cells, pick, index) {
    const [first, , hint, colour] = cells[0];
    const dot = colour ? swatch({ shape: "circle", colour, opacity: 1 }) : "";
    const key = `${start} ${pick}`;
    const link = parts.table_link && index !== undefined && links[index]; // an exported page has no other labs
    const picker = pick && html("button", { ariaPressed: String(pick === picked), "data-key": key }, first);
    const opener = link && html("button", { className: "opens", title: link.label }, first);
    return html(
      "tr",
      { onclick: pick ? () => changeSetting(setting, pick) : link ? () => emit("link", link) : null },
      html("th", { scope: "row", title: hint }, dot, picker || opener || first),
      ...inBlock([...cells.keys()])
        .slice(1)
        .map((column) => dataCell(cells[column], column, index)),
    );
  }
  const heads = inBlock(header);
  return html(
    "table",
    {},
    html(
      "thead",
      {},
      html("tr", {}, ...heads.map((text) => (text ? html("th", { scope: "col" }, ...breakable(text)) : html("td")))),
    ),
    html("tbody", {}, ...rows.map((cells, index) => row(cells, picks[index], index))),
    html("tfoot", {}, ...footer.map((cells) => row(cells))),
  );
}

/**
 * Fills each block with as many columns as fit. A second column of words belongs to the rows' names.
 * @type {(content: ResultTable, widths: number[], room: number) => Block[]}
 */
function blocksOf({ rows }, widths, room) {
  const names = widths.length > 3 && rows.every((cells) => cells[1] && holdsWords(cells[1])) ? 2 : 1;
  /** @type {(start: number, end: number) => number} */
  const widthOf = (start, end) => widths.slice(start, end).reduce((sum, width) => sum + width, 0);
  /** @type {Block[]} */
  const blocks = [];
  for (let start = names, end; start < widths.length; start = end) {
    end = start + 1;
    while (end < widths.length && widthOf(0, names) + widthOf(start, end + 1) <= room) end++;
    blocks.push({ names, start, end });
  }
  return blocks.length > 1 ? blocks : WHOLE;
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
      blocks = blocksOf(content, widths, body.clientWidth - 12); // a scroll bar may yet appear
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
