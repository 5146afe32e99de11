// The data page's table. Each column is headed by its type, its histogram and what can be done to it.

/** @import { Properties } from "./dom.js" */
/** @import { ColumnSummary, Paging } from "./messages" */
import { addStep, showFilterForm, showMissingForm, showOrderForm } from "./column_forms.js";
import { histogram } from "./column_histogram.js";
import { html, refill } from "./dom.js";
import { ask } from "./requests.js";
import { onlySelectedSwitch, selectableRow } from "./row_selection.js";
import { watch } from "./state.js";
import { stepButtons } from "./step_dialog.js";

const TYPES = { as_number: "Number", as_date: "Date", as_text: "Text" };

/** @type {(column: ColumnSummary, dialog: HTMLDialogElement, names: string[]) => HTMLElement} */
function columnHead(column, dialog, names) {
  const { name, title, label, kind, blanks, is_logged, is_derived, answers } = column;
  /** @param {string} what */
  const about = (what) => ({ "aria-label": `${what}: ${name}`, "data-key": `${what} ${name}` });
  const kinds = Object.entries({
    ...(kind ? {} : { "": "Unclear" }),
    ...TYPES,
    ...(answers ? { ordinal: "Ordered…" } : {}),
  });
  const type = html(
    "select",
    { ...about("Type"), className: kind ? "" : "doubt" },
    ...kinds.map(([value, text]) => html("option", { value, selected: value === kind }, text)),
  );
  // The menu shows the type that the column has. If the server makes the change, it is drawn again.
  type.onchange = () => {
    if (answers && type.value === "ordinal") showOrderForm(dialog, answers);
    else addStep(type.value, name);
    type.value = kind;
  };
  /** @type {(what: string, onclick: () => void, more: Properties<HTMLButtonElement>) => HTMLElement} */
  const action = (what, onclick, more) =>
    html("button", { ...about(what), className: "button", onclick, ...more }, what);
  const toggleLog = () => (is_logged ? ask({ kind: "remove", name: "log", text: name }) : addStep("log", name));
  const onclick = () => ask({ kind: "remove column", name });
  const remove = html("button", { ...about("Remove"), className: "plain remove", onclick }, "×");
  return html(
    "th",
    { scope: "col", className: is_derived ? "derived" : "", "data-column": name },
    html("div", { className: "title", title: label }, label.startsWith(title) ? label : title),
    is_derived ? remove : "",
    html("div", { className: "type" }, type, html("span", {}, blanks)),
    histogram(column),
    html(
      "div",
      { className: "actions" },
      action("Filter", () => showFilterForm(dialog, column), { disabled: !kind }),
      action("Missing", () => showMissingForm(dialog, column, names), { disabled: !kind }),
      action("Log", toggleLog, { disabled: kind !== "as_number", ariaPressed: String(is_logged) }),
    ),
  );
}

/** @type {(noun: string, paging: Paging, goTo: (first: number) => void) => HTMLElement | ""} */
function pager(noun, [first, shown, all, size], goTo) {
  if (shown === all) return "";
  /** @type {(text: string, what: string, to: number, disabled: boolean) => HTMLElement} */
  function step(text, what, to, disabled) {
    const label = `${what} ${noun}`;
    return html(
      "button",
      { className: "button", value: label, "aria-label": label, disabled, onclick: () => goTo(to) },
      text,
    );
  }
  const [from, to, of] = [first + 1, first + shown, all].map((count) => count.toLocaleString("en"));
  const [atStart, atEnd] = [first === 0, first + shown === all];
  return html(
    "div",
    {},
    html("span", {}, `${noun[0].toUpperCase()}${noun.slice(1)} ${from} to ${to} of ${of}`),
    step("«", "First", 0, atStart),
    step("‹", "Previous", first - size, atStart),
    step("›", "Next", first + size, atEnd),
    step("»", "Last", all, atEnd),
  );
}

export function dataTable() {
  const dialog = html("dialog", { "aria-labelledby": "asking" });
  const bar = html("div", { className: "pager" });
  const body = html("div", { className: "grid", tabIndex: 0, role: "region", "aria-label": "The table" });
  const buttons = stepButtons();
  /** @type {Set<string>} */
  const seen = new Set();
  watch("table", ({ title, rows, columns, numbers, names, heads, cells, only_selected }) => {
    refill(
      bar,
      html("h2", {}, title),
      onlySelectedSwitch(),
      pager("columns", columns, (column) =>
        ask({ kind: "browse", row: rows[0], column, only_selected: !!only_selected }),
      ),
      pager("rows", rows, (row) => ask({ kind: "browse", row, column: columns[0], only_selected: !!only_selected })),
      buttons,
    );
    const top = html(
      "tr",
      {},
      html("th", { scope: "col" }, "Row"),
      ...heads.map((head) => columnHead(head, dialog, names)),
    );
    const lines = numbers.map((_, row) => {
      const values = cells.map((texts, column) =>
        html("td", { className: texts[row] ? heads[column].kind || "as_text" : "blank" }, texts[row]),
      );
      return selectableRow(row, values);
    });
    refill(body, html("table", {}, html("thead", {}, top), html("tbody", {}, ...lines)));
    // New columns are the last ones, where a wide table would hide them.
    const made = heads.filter((head) => head.is_derived).map((head) => head.name);
    if (made.some((name) => !seen.has(name))) requestAnimationFrame(() => (body.scrollLeft = body.scrollWidth));
    for (const name of made) seen.add(name);
  });
  return html("div", { className: "data" }, bar, body, dialog);
}
