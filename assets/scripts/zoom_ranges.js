// Zooms and pans a figure's axes. A zoomed axis always stays within the range that the server gave it.

/** @import { Figure, Range } from "./bokeh_models" */
/** @import { Point } from "./messages" */
/** @import { Side } from "./plot_facts.js" */
import { emit, on } from "./events.js";
import { SIDES, axisOf, rangeOf, sharingAxis } from "./plot_facts.js";
import { clamp } from "./utilities.js";

/** Any closer, and single precision would put points in visibly wrong places. */
const MOST_MAGNIFIED = 5000;
const FEWEST_NAMES = 2;

/** @param {Range} range */
export const isRangeZoomed = ({ start, end, reset_start, reset_end }) => start !== reset_start || end !== reset_end;

/** @param {Figure} figure */
export const isZoomed = (figure) => isRangeZoomed(figure.x_range) || isRangeZoomed(figure.y_range);

/** @param {Figure} figure */
const linkedTo = (figure) => SIDES.flatMap((side) => sharingAxis(figure, side));

/**
 * The figures that share an axis with this one zoom with it, so they also return with it.
 * @param {Figure} figure
 */
export function resetZoom(figure) {
  for (const each of linkedTo(figure)) for (const side of SIDES) rangeOf(each, side).reset();
}

/**
 * Whether a figure is zoomed only because it shares an axis with one that is zoomed on both.
 * @param {Figure} figure
 */
export function followsZoom(figure) {
  /** @param {Figure} each */
  const isZoomedOnBoth = (each) => SIDES.every((side) => isRangeZoomed(rangeOf(each, side)));
  return !isZoomedOnBoth(figure) && linkedTo(figure).some(isZoomedOnBoth);
}

/** Sends the event "zoom" whenever a zoomed range moves, or returns from a zoom. */
export function announceZooms() {
  /** @type {WeakSet<Range>} */
  const watched = new WeakSet();
  let isDue = false;

  /** @param {Range} range */
  function watchRange(range) {
    let wasZoomed = false;
    watched.add(range);
    range.change.connect(() => {
      // A zoom moves several ranges, so the event waits for the last of them.
      if (!isDue && (wasZoomed || isRangeZoomed(range))) {
        isDue = true;
        queueMicrotask(() => ((isDue = false), emit("zoom")));
      }
      wasZoomed = isRangeZoomed(range);
    });
  }
  on("drawn", (figures) => {
    for (const range of figures.flatMap(({ x_range, y_range }) => [x_range, y_range]))
      if (!watched.has(range)) watchRange(range);
  });
}

/** @type {(figure: Figure, side: Side, from: number, to: number, factor: number) => void} */
function moveAxis(figure, side, from, to, factor) {
  const [range, { scale, names }] = [rangeOf(figure, side), axisOf(figure, side)];
  const [into, back] = scale === "log" ? [Math.log, Math.exp] : [Number, Number];
  const [first, whole] = [into(range.reset_start), into(range.reset_end) - into(range.reset_start)];
  // From here on, places are shares of the whole axis.
  const [start, end] = [range.start, range.end].map((at) => (into(at) - first) / whole);
  const least = names?.length ? Math.min(FEWEST_NAMES / Math.abs(whole), 1) : 1 / MOST_MAGNIFIED;
  const width = clamp((end - start) / factor, least, 1);
  if (!(width < 0.999)) return range.reset();
  const newStart = clamp(start + from * (end - start) - to * width, 0, 1 - width);
  const ends = [newStart, newStart + width].map((share) => back(first + share * whole));
  // Fewer digits make a shorter link.
  const size = Math.max(...ends.map(Math.abs));
  const digits = clamp(5 + Math.ceil(Math.log10(size / Math.abs(ends[1] - ends[0]))), 5, 17);
  range.setv({ start: Number(ends[0].toPrecision(digits)), end: Number(ends[1].toPrecision(digits)) });
}

/**
 * Magnifies a figure by a factor for each axis, so that what was at one place comes to lie at another.
 * The places are shares of the area between the axes, from its bottom left corner.
 * @type {(figure: Figure, from: Point, to: Point, factors: Point) => void}
 */
export function moveView(figure, from, to, factors) {
  for (const side of SIDES)
    if (factors[side] !== 1 || from[side] !== to[side]) moveAxis(figure, side, from[side], to[side], factors[side]);
}

/** @type {(figure: Figure, factor: number, around?: Point) => void} */
export const zoomBy = (figure, factor, around = [0.5, 0.5]) => moveView(figure, around, around, [factor, factor]);

/**
 * Round positions on a zoomed log axis. A narrow one is almost linear, and gets even steps.
 * @type {(low: number, high: number) => number[]}
 */
export function logTicks(low, high) {
  /** @type {(first: number, last: number) => number[]} */
  const counting = (first, last) => Array.from({ length: Math.max(last - first + 1, 0) }, (_, k) => first + k);
  /** @param {number} tick */
  const rounded = (tick) => Number(tick.toPrecision(12));
  if (high / low < 4) {
    const power = 10 ** Math.floor(Math.log10((high - low) / 3));
    const step = power * ([1, 2, 5].find((lead) => high - low <= 7 * lead * power) ?? 10);
    return counting(Math.ceil(low / step), Math.floor(high / step)).map((k) => rounded(k * step));
  }
  const powers = counting(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)));
  const choices = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((leads) =>
    powers.flatMap((power) => leads.map((lead) => rounded(lead * 10 ** power))).filter((at) => low <= at && at <= high),
  );
  const ticks = choices.find(({ length }) => length <= 7) ?? choices[3];
  return ticks.filter((_, k) => k % Math.ceil(ticks.length / 7) === 0);
}
