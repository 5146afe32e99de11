// Keeps the axes still while a slider moves. For a lab in a notebook, held_axis.py follows the same rule.

/** @import { Range } from "./bokeh_models" */
/** @import { AxisPatch, FramePatch } from "./messages" */
import { logTicks } from "./zoom_ranges.js";

/** @typedef {AxisPatch["range"]} Limits */

const HEADROOM = 0.25;
const LEAST_FILLED = 0.35;
/** A range's own padding may be used up before it has to move. */
const SLACK = 0.03;

/**
 * For each range, which linked axes share, the limits with which it started and those that it has now.
 * @type {WeakMap<Range, { first: Limits, now: Limits }>}
 */
const held = new WeakMap();

/**
 * These limits, changed only as far as the marks on the axis need.
 * @type {(limits: Limits, axis: AxisPatch) => Limits}
 */
function suited(limits, { range, scale }) {
  const [into, back] = scale === "log" ? [Math.log, Math.exp] : [Number, Number];
  const [low, high, start, end] = [...range, ...limits].map((at) => into(at));
  const width = high - low;
  if (width < LEAST_FILLED * (end - start)) return range;
  return [
    low + SLACK * width >= start ? limits[0] : back(low - HEADROOM * width),
    high - SLACK * width <= end ? limits[1] : back(high + HEADROOM * width),
  ];
}

/**
 * Lets a range make room for an axis. It holds still until the marks leave it, or shrink to a small part of it,
 * and it returns to its first limits as soon as they suit the marks again.
 * @type {(range: Range, axis: AxisPatch, startsAfresh: boolean) => void}
 */
export function holdAxis(range, axis, startsAfresh) {
  const before = held.get(range);
  const first = !before || startsAfresh || axis.is_fixed ? axis.range : before.first;
  const suitsFirst = suited(first, axis).every((end, side) => end === first[side]);
  held.set(range, { first, now: suitsFirst ? first : suited(before?.now ?? first, axis) });
}

/**
 * A frame with the limits that its two ranges hold, and with the ticks that a log axis then needs.
 * @type {(frame: FramePatch, ranges: Range[]) => FramePatch}
 */
export function asHeld(frame, ranges) {
  const axes = frame.axes.map((axis, side) => {
    const range = held.get(ranges[side])?.now ?? axis.range;
    return { ...axis, range, ...(axis.scale === "log" && !axis.names ? { ticks: logTicks(...range) } : {}) };
  });
  return { ...frame, axes: /** @type {FramePatch["axes"]} */ (axes) };
}
