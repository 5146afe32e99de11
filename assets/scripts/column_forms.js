// The forms of the data page: a filter, a code for missing values, and an order of answers.

/** @import { ColumnSummary } from "./messages" */
import { allAndClear, tickedValues } from "./controls.js";
import { html, refill } from "./dom.js";
import { ask } from "./requests.js";
import { usualLength } from "./utilities.js";

/** @type {Record<string, string>} */
const SIGNS = { ">=": "≥", "<=": "≤", ">": ">", "<": "<", "=": "=", "!=": "≠" };

/**
 * Asks for one more step of preparation.
 * @type {(name: string, text: string) => void}
 */
export const addStep = (name, text) => ask({ kind: "add", name, texts: [text] });

// Names and values are quoted as the server's conditions read them.

/** @param {string} text */
const inQuotes = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {string[]} texts */
const asList = (texts) =>
  texts.map((text) => (texts.length > 1 && /[|"]/.test(text) ? inQuotes(text) : text)).join("|");

/** @type {(subject: string, sign: string, value: string) => string} */
const condition = (subject, sign, value) => `${/[<>=!"]/.test(subject) ? inQuotes(subject) : subject} ${sign} ${value}`;

/** @type {(dialog: HTMLDialogElement, title: string, apply: () => void, ...fields: (Node | string)[]) => void} */
function showForm(dialog, title, apply, ...fields) {
  const cancel = html("button", { className: "button", type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = html("div", {}, html("button", { className: "button main" }, "Apply"), cancel);
  const form = html("form", {}, html("h2", { id: "asking" }, title), ...fields, buttons);
  form.method = "dialog";
  form.onsubmit = apply;
  dialog.replaceChildren(form);
  dialog.showModal();
}

/**
 * @param {string} legend
 * @param {string[]} words
 * @param {string[]} ticked
 */
export function tickList(legend, words, ticked, onchange = () => {}) {
  const boxes = words.map((value) =>
    html("input", { type: "checkbox", value, checked: ticked.includes(value), onchange }),
  );
  const node = html(
    "section",
    { className: "ticks", role: "group", "aria-label": legend },
    html("div", {}, html("span", {}, legend), ...allAndClear(boxes, onchange)),
    html("div", {}, ...boxes.map((box) => html("label", {}, box, box.value))),
  );
  // A few long names wrap, so that they do not force a whole questionnaire into one column.
  node.style.setProperty("--item", `min(${Math.max(28 + 7.5 * usualLength(words), 56)}px, 100%)`);
  return { node, chosen: () => tickedValues(boxes) };
}

/**
 * @param {ColumnSummary} column
 * @param {string} example
 */
function comparison(column, example) {
  const signs = column.kind === "as_text" ? ["=", "!="] : Object.keys(SIGNS);
  const sign = html(
    "select",
    { "aria-label": "Comparison" },
    ...signs.map((value) => html("option", { value }, SIGNS[value])),
  );
  const placeholder = column.kind === "as_date" ? "2024-03-31" : example;
  const value = html("input", { type: "text", "aria-label": "Value", autofocus: true, placeholder });
  value.setAttribute("list", "levels");
  const levels = html("datalist", { id: "levels" }, ...column.levels.map((level) => html("option", { value: level })));
  return { sign, value, levels };
}

/**
 * Conditions are tested before the logarithm is taken, though the table shows the logarithms.
 * @param {ColumnSummary} column
 */
const logWarning = ({ name, is_logged }) =>
  is_logged ? html("p", { className: "warning" }, `Give a value of “${name}” itself, not of its logarithm.`) : "";

/** @type {(dialog: HTMLDialogElement, column: ColumnSummary) => void} */
export function showFilterForm(dialog, column) {
  const { sign, value, levels } = comparison(column, "");
  const groups = tickList("Groups", column.levels, [], () => {
    if (sign.value !== "!=") sign.value = "=";
    value.value = asList(groups.chosen());
  });
  showForm(
    dialog,
    "Keep only the rows where",
    () => addStep("where", condition(column.name, sign.value, value.value)),
    html("div", {}, html("b", {}, column.name), sign, value, levels),
    logWarning(column),
    column.levels.length ? groups.node : "",
    html("p", {}, "To keep only the rows where this column is not missing, choose ≠ and leave the value empty."),
  );
}

/** @type {(dialog: HTMLDialogElement, column: ColumnSummary, names: string[]) => void} */
export function showMissingForm(dialog, column, names) {
  const { sign, value, levels } = comparison(column, column.kind === "as_number" ? "-999" : "");
  sign.value = "=";
  value.required = true;
  const offered = names.includes(column.name) ? names : [column.name, ...names];
  const columns = tickList("In these columns", offered, [column.name]);
  function apply() {
    const chosen = columns.chosen();
    const subject = chosen.length === offered.length && chosen.length > 1 ? "*" : asList(chosen);
    if (chosen.length) addStep("blank", condition(subject, sign.value, value.value));
  }
  showForm(
    dialog,
    "Treat a cell as missing if it is",
    apply,
    html("div", {}, sign, value, levels),
    logWarning(column),
    columns.node,
    html("p", {}, "Every lab treats these cells as missing values. Separate several codes with a bar, as in 98|99."),
  );
}

/** @type {(dialog: HTMLDialogElement, answers: string[]) => void} */
export function showOrderForm(dialog, answers) {
  const words = [...answers];
  const list = html("ol", { className: "order" });
  /** @type {(index: number, step: -1 | 1) => HTMLElement} */
  function moveButton(index, step) {
    function onclick() {
      words.splice(index + step, 0, ...words.splice(index, 1));
      draw();
    }
    const label = `Move ${step < 0 ? "up" : "down"}: ${words[index]}`;
    const about = { value: label, "aria-label": label, disabled: !(index + step in words) };
    return html("button", { className: "button", type: "button", ...about, onclick }, step < 0 ? "↑" : "↓");
  }
  function draw() {
    const items = words.map((word, index) =>
      html("li", {}, html("span", {}, `${index + 1} = ${word}`), moveButton(index, -1), moveButton(index, 1)),
    );
    refill(list, ...items);
  }
  draw();
  const help = html("p", {}, "Every column that contains these answers is coded with these numbers.");
  showForm(dialog, "Order the answers from lowest to highest", () => addStep("ordinal", asList(words)), list, help);
}
