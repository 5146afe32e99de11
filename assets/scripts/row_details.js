// The labels and the values of the rows that have been drawn. The server sends those of each row once.

/** @import { PackedColumn, RowColumn, RowDetails } from "./messages" */
import { exactDateText, numberText } from "./number_text.js";

/** @typedef {{ labels: string[], values: ArrayLike<number | string>[] }} Batch */
/**
 * @typedef {object} KnownRows
 * @property {NonNullable<RowDetails["heading"]>} heading
 * @property {Map<number, [Batch, number]>} places For each row's number, the batch in which it came and its place there.
 */

/** @type {KnownRows} */
export const NO_ROWS = { heading: { label_by: "", choices: [], columns: [] }, places: new Map() };

let known = NO_ROWS;
export let rowHeading = known.heading;

/**
 * Under one heading a row's details never change, so all the views with that heading share one growing map.
 * @type {(rows: KnownRows, news: RowDetails, unpack: (values: PackedColumn) => any) => KnownRows}
 */
export function withRowDetails(rows, { heading, numbers, labels = [], values = [] }, unpack) {
  const result = heading ? { heading, places: new Map() } : rows;
  const batch = { labels, values: values.map(unpack) };
  /** @type {number[]} */
  const added = numbers ? unpack(numbers) : [];
  added.forEach((number, index) => result.places.set(number, [batch, index]));
  return result;
}

/**
 * Makes these the rows that tooltips describe.
 * @param {KnownRows} rows
 */
export function describeRows(rows) {
  [known, rowHeading] = [rows, rows.heading];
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
  const [batch, index = 0] = known.places.get(number) ?? [];
  if (!batch) return { label: "", cells: [] };
  const cells = rowHeading.columns.map((column, k) => {
    const value = batch.values[k][index];
    return { ...column, value, text: valueText(value, column) };
  });
  return { label: batch.labels[index] ?? "", cells };
}
