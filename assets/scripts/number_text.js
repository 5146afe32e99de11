// Writes numbers and dates for tooltips, in the way that dashboard/core/formatting.py writes them for the page.

import { clamp } from "./utilities.js";

const MS_A_DAY = 86_400_000;

/** @param {number} value */
const powerOf = (value) => Math.floor(Math.log10(Math.abs(value)));

/**
 * Writes a number to at most so many significant digits. It keeps all the digits before the point.
 * @type {(value: number, digits: number) => string}
 */
export function numberText(value, digits) {
  if (!Number.isFinite(value)) return "undefined";
  if (value === 0) return "0";
  const [sign, size] = [value < 0 ? "−" : "", Math.abs(value)];
  const [lead, power] = size
    .toExponential(clamp(digits, 1, 15) - 1)
    .split("e")
    .map(Number);
  if (power <= -5 || power >= Math.max(7, digits)) {
    const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻").join("");
    return `${sign}${lead}×10${raised}`;
  }
  const [whole, decimals = ""] = size.toFixed(Math.max(digits - 1 - power, 0)).split(".");
  const grouped = size < 1e4 ? whole : whole.replace(/\B(?=(\d{3})+$)/g, ",");
  return sign + [grouped, decimals.replace(/0+$/, "")].filter(Boolean).join(".");
}

/**
 * Writes a place on an axis, with enough digits to find it in a range of width `span`, and with at most `most`.
 * @type {(value: number, span: number, most: number) => string}
 */
export function placeText(value, span, most) {
  const digits = powerOf(value) - powerOf(span) + 4;
  return digits < 1 ? "0" : numberText(value, Math.min(digits, most));
}

/**
 * Writes a moment as finely as a range of `span` milliseconds needs.
 * @type {(ms: number, span: number) => string}
 */
export function dateText(ms, span) {
  const days = span / MS_A_DAY;
  const [unit, cut] = days > 100 ? [0, 14] : days > 0.1 ? [60_000, 8] : days > 0.002 ? [1000, 5] : [1, 1];
  // Single precision can put midnight a little before its day.
  const moment = new Date(unit ? Math.round(ms / unit) * unit : ms + Math.min(span / 1e4, MS_A_DAY / 2));
  if (Number.isNaN(moment.getTime())) return "undefined";
  return moment.toISOString().slice(0, -cut).replace("T", " ");
}

/**
 * Writes a date of the table, with as much of its time of day as it has.
 * @param {number} days Since 1970-01-01.
 */
export const exactDateText = (days) =>
  dateText(Math.round(days * MS_A_DAY), 0).replace(/ 00:00:00\.000$|:00\.000$|\.000$/, "");
