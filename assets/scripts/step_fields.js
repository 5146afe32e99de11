// The fields from which the forms for new columns are built, and the spelling of what they hold.

/** @import { ColumnFacts } from "./messages" */
import { html } from "./dom.js";

/**
 * One way to make a step. `text` gives its formula, or "" while something is still to be chosen.
 * @typedef {object} StepForm
 * @property {(Node | string)[]} fields
 * @property {() => string} text
 * @property {string} [needs] What the user must still do while there is no formula.
 * @property {() => string} [name] The name to propose for the new column.
 */

// datasets/steps/syntax.py reads these spellings.

/** @param {string} name */
export const spelledName = (name) =>
  /^(?!(and|or|not)$)[\p{L}_][\p{L}\d_.]*$/u.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;

/** @param {string} text */
export const spelledText = (text) => `"${text.replaceAll('"', '""')}"`;

/** @param {string} text */
export const isNumber = (text) => /^[-−]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text);

/** @param {string} text */
export const spelledValue = (text) => (isNumber(text) ? text : spelledText(text));

/** @param {string[]} items */
export const spelledList = (items) => `[${items.join(", ")}]`;

/**
 * Spells a call. Arguments that are blank are left out.
 * @type {(name: string, ...parts: string[]) => string}
 */
export const call = (name, ...parts) => `${name}(${parts.filter(Boolean).join(", ")})`;

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => html("label", { className: "field" }, html("span", {}, label), control);

/** @param {...HTMLElement} fields */
export const sideBySide = (...fields) => html("div", { className: "side-by-side" }, ...fields);

/** @param {string} words */
export const help = (words) => html("p", {}, words);

export const textBox = (value = "", placeholder = "") =>
  html("input", { type: "text", value, placeholder, spellcheck: false, autocapitalize: "off", autocomplete: "off" });

/** @param {string[][]} options Each value with its label. */
export const choice = (options) =>
  html("select", {}, ...options.map(([value, label]) => html("option", { value }, label)));

/**
 * A menu of columns. It starts on the first one that is `likely`.
 * @param {ColumnFacts[]} columns
 * @param {(column: ColumnFacts) => unknown} likely
 */
export function columnChoice(columns, likely = ({ is_measure }) => is_measure) {
  const select = choice(columns.map(({ name }) => [name, name]));
  select.selectedIndex = Math.max(columns.findIndex(likely), 0);
  return { select, chosen: () => columns[select.selectedIndex] };
}

/**
 * The start that some names share, up to a sign or a digit: "score_" of score_pre and score_post, or "Q" of Q1 and Q2.
 * @param {string[]} names
 */
export function sharedStart([first = "", ...others]) {
  let end = first.length - 1;
  const isShared = () => others.every((name) => name.length > end && name.startsWith(first.slice(0, end)));
  const isBreak = () => /^([^\p{L}\d].|\p{L}\d)$/u.test(first.slice(end - 1, end + 1));
  while (end > 0 && !(isShared() && isBreak())) end--;
  return others.length ? first.slice(0, Math.max(end, 0)) : "";
}

/** @param {string} start */
export const withoutLastSigns = (start) => start.replace(/[^\p{L}\d]+$/u, "");

/** @type {(name: string, columns: ColumnFacts[]) => string} */
export function freeName(name, columns) {
  let free = name;
  for (let number = 2; columns.some((column) => column.name === free); number++) free = `${name}_${number}`;
  return free;
}
