// A table in APA style for the clipboard. Word and Google Docs paste its HTML as a table that can be edited.

/** @import { ApaTable, Run } from "./messages" */
import { html } from "./dom.js";

const RULE = "0.75pt solid #000";

/**
 * Word processors read no style sheets, so each element has its own style.
 * @type {(tag: "p" | "th" | "td", style: string, runs: Run[]) => HTMLElement}
 */
function styled(tag, style, runs) {
  const pieces = runs.map(([text, isBold, isItalic]) => {
    const piece = isItalic ? html("i", {}, text) : text;
    return isBold ? html("b", {}, piece) : piece;
  });
  const node = html(tag, {}, ...pieces);
  node.setAttribute("style", `font-family:'Times New Roman',serif;color:#000;font-weight:normal;${style}`);
  return node;
}

/** @param {ApaTable} table */
function asHtml({ number, title, header, rows, holds_numbers, note }) {
  /** @type {(tag: "th" | "td", cells: Run[][], ruled: string[]) => HTMLElement} */
  function row(tag, cells, ruled) {
    const rules = ruled.map((side) => `border-${side}:${RULE};`).join("");
    /** @param {number} column */
    const style = (column) =>
      `font-size:11pt;padding:2pt 5pt;border:none;${rules}text-align:${holds_numbers[column] ? "right" : "left"}`;
    return html("tr", {}, ...cells.map((runs, column) => styled(tag, style(column), runs)));
  }
  const table = html(
    "table",
    {},
    html("thead", {}, row("th", header, ["top", "bottom"])),
    html("tbody", {}, ...rows.map((cells, index) => row("td", cells, index === rows.length - 1 ? ["bottom"] : []))),
  );
  table.setAttribute("style", "border-collapse:collapse;border:none");
  const whole = html(
    "div",
    {},
    styled("p", "font-size:12pt", [[`Table ${number}`, true, false]]),
    styled("p", "font-size:12pt", [[title, false, true]]),
    table,
    note.length ? styled("p", "font-size:10pt", note) : "",
  );
  return `<meta charset="utf-8">${whole.innerHTML}`;
}

/** @param {ApaTable} table */
function asText({ number, title, header, rows, note }) {
  /** @param {Run[]} runs */
  const plain = (runs) => runs.map(([text]) => text).join("");
  const lines = [header, ...rows].map((cells) => cells.map(plain).join("\t"));
  return [`Table ${number}`, title, ...lines, plain(note)].filter(Boolean).join("\n");
}

/** @param {ApaTable} table */
export const forClipboard = (table) => ({ "text/html": asHtml(table), "text/plain": asText(table) });
