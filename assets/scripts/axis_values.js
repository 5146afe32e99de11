// Writes places on a figure's axes for tooltips: as numbers, percentages, dates or names.

/** @import { Figure } from "./bokeh_models" */
/** @import { Side } from "./plot_facts.js" */
import { dateText, placeText } from "./number_text.js";
import { axisOf, rangeOf, sharingAxis } from "./plot_facts.js";

/** Numbers reach the browser in single precision, unless their axis lies this many spans from 0. */
const [SINGLE_DIGITS, LARGE_OFFSET] = [6, 100];

/**
 * @typedef {object} AxisWriter
 * @property {string} title
 * @property {boolean} hasWords Whether its ticks are names of categories or variables.
 * @property {(value: number) => string} text It is blank if the axis has no scale or no name there.
 * @property {(low: number, high: number) => string} between
 */

/** @type {(figure: Figure, side: Side) => AxisWriter} */
export function axisWriter(figure, side) {
  // A plot can leave the title and the names of a shared axis to its neighbour.
  const shared = [figure, ...sharingAxis(figure, side)].map((each) => axisOf(each, side));
  const { scale, range, ticks = [], names } = shared.find((axis) => axis.names?.length) ?? shared[0];
  const hasWords = Boolean(names?.some((name, k) => parseFloat(name.replace("−", "-")) !== ticks[k]));
  const label = shared.find((axis) => axis.label)?.label.replace(/ \((tap|drag) [a-z ]+\)$/, "");
  const [low, high] = range.toSorted((a, b) => a - b);
  const span = Math.abs(rangeOf(figure, side).end - rangeOf(figure, side).start);
  const most = Math.max(-low, high) < LARGE_OFFSET * (high - low) ? SINGLE_DIGITS : 15;

  /** @param {number} value */
  function plainText(value) {
    if (names?.length === 0) return "";
    if (hasWords) return names?.[ticks.findIndex((at) => Math.abs(at - value) <= 0.5)] ?? "";
    if (scale === "date") return dateText(value, span);
    if (scale === "percent") return `${placeText(100 * value, 10 * span * 100, most)}%`;
    return placeText(value, scale === "log" ? Math.min(span, Math.abs(value)) : span, most);
  }

  // The server cuts off curves and bands that run far beyond an axis, so their values there mean nothing.
  const reach = scale === "log" ? (high / low) ** 0.25 : (high - low) / 4;
  const [least, greatest] = scale === "log" ? [low / reach, high * reach] : [low - reach, high + reach];
  /** @param {number} value */
  function text(value) {
    if (names) return plainText(value);
    if (value < least) return `below ${plainText(least)}`;
    return value > greatest ? `above ${plainText(greatest)}` : plainText(value);
  }

  return {
    title: label ?? (hasWords ? "" : "xy"[side]),
    hasWords,
    text,
    between: (start, end) =>
      (start < least && end > greatest) || !text(start) ? "" : `${text(start)} to ${text(end)}`,
  };
}
