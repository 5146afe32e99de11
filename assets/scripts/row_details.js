// The labels and the values of the rows that have been drawn. The server sends those of each row once.

/** @import { RowColumn, RowDetails } from "./messages" */
import { unpack } from "./figures.js";
import { exactDateText, numberText } from "./number_text.js";
import { watch } from "./state.js";

/** @type {NonNullable<RowDetails["heading"]>} */
export let rowHeading = { label_by: "", choices: [], columns: [] };

/** @typedef {{ labels: string[], values: ArrayLike<number | string>[] }} Batch */

/**
 * For each row's number, the batch in which it came and its place there.
 * @type {Map<number, [Batch, number]>}
 */
const rows = new Map();

export function keepRowDetails() {
  watch("row_details", ({ heading, numbers, labels = [], values = [] }) => {
    if (heading) rows.clear();
    rowHeading = heading ?? rowHeading;
    if (!numbers) return;
    const batch = /** @type {Batch} */ ({ labels, values: values.map(unpack) });
    /** @type {number[]} */ (unpack(numbers)).forEach((number, index) => rows.set(number, [batch, index]));
  });
}

/** @type {(value: number | string, column: RowColumn) => string} */
function valueText(value, { is_date, digits = 6 }) {
  if (value === "" || Number.isNaN(value)) return "missing";
  if (typeof value === "string") return value;
  if (is_date) return exactDateText(value);
  return numberText(value, Number.isSafeInteger(value) ? Math.max(digits, String(value).length) : digits);
}

/**
 * A row's label, which may be blank, and its value in each column that the analysis uses.
 * @param {number} number
 */
export function detailsOf(number) {
  const [batch, index = 0] = rows.get(number) ?? [];
  if (!batch) return { label: "", cells: [] };
  const cells = rowHeading.columns.map((column, k) => {
    const value = batch.values[k][index];
    return { ...column, value, text: valueText(value, column) };
  });
  return { label: batch.labels[index] ?? "", cells };
}
