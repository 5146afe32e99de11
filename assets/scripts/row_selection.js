// Selects rows on the data page. A row's number is its button, and a click anywhere in the row presses it.

import { html } from "./dom.js";
import { ask } from "./requests.js";
import { parts } from "./state.js";

/** The number of the row that was pressed last. With Shift, the rows up to it change together. */
let anchor = "";

/** @type {(index: number, withShift: boolean) => void} */
function press(index, withShift) {
  const { numbers, selected } = parts.table;
  const from = withShift && numbers.includes(anchor) ? numbers.indexOf(anchor) : index;
  const rows = numbers.slice(Math.min(from, index), Math.max(from, index) + 1).map((text) => text.replaceAll(",", ""));
  anchor = numbers[index];
  ask({ kind: "select", rows: rows.join(","), how: from === index ? "toggle" : selected[index] ? "remove" : "add" });
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const line = event.target instanceof HTMLElement ? event.target.closest("tr") : null;
  const next = { ArrowUp: line?.previousElementSibling, ArrowDown: line?.nextElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

/**
 * One row of the table. The Tab key stops only at the first row, and the arrow keys lead to the others.
 * @param {number} index Its position among the rows in view.
 * @param {HTMLElement[]} cells
 */
export function selectableRow(index, cells) {
  const [number, isSelected] = [parts.table.numbers[index], parts.table.selected[index]];
  const about = { ariaPressed: String(isSelected), tabIndex: index ? -1 : 0, "data-key": `row ${number}` };
  const head = html("th", { scope: "row" }, html("button", { ...about, onkeydown: moveFocus }, number));
  const line = html("tr", { className: isSelected ? "selected" : "" }, head, ...cells);
  line.onmousedown = (event) => event.shiftKey && event.preventDefault(); // or the browser would mark the text
  // A drag over the cells marks their text for copying, and selects no row.
  line.onclick = (event) => String(getSelection()) || press(index, event.shiftKey);
  return line;
}

/** The switch that lists only the selected rows. It shows while there are any. */
export function onlySelectedSwitch() {
  const { only_selected, columns } = parts.table;
  if (only_selected === null) return "";
  const onclick = () => ask({ kind: "browse", row: 0, column: columns[0], only_selected: !only_selected });
  const about = { className: "button only-selected", value: "only selected", ariaPressed: String(only_selected) };
  return html("button", { ...about, onclick }, "Show only selected rows");
}
