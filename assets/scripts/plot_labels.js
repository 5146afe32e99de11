// Draws the labels inside a plot, so that they stay within its frame and clear of each other at any size or zoom.

/** @import { Label, LabelLayer } from "./bokeh_internals.js" */
import { parts } from "./state.js";
import { SMALLEST_TYPE, sizesFrom, textWidth } from "./text_size.js";
import { clamp } from "./utilities.js";

const GAP = 2;
const LEAST_EMS_IN_A_PANEL = 6;
/** Where a label may go, in lines below its own place. The far places are a last resort, in the smallest type. */
const NEAR = [0, -0.5, 0.5, -1, 1];
const FAR = [...NEAR, -1.5, 1.5, -2, 2];

/**
 * The labels that find room at this size, with their centres. The earlier ones choose first.
 * @type {(layer: LabelLayer, labels: (Label & { width: number })[], size: number) => Label[]}
 */
function placed({ frame, standsAbove, areCells }, labels, size) {
  /** @type {(Label & { half: number })[]} */
  const taken = [];
  for (const { text, width, ...wanted } of labels) {
    const half = (width * size) / 2;
    const x = clamp(wanted.x, frame.left + half, frame.right - half);
    const middle = standsAbove ? wanted.y - 0.6 * size : wanted.y;
    const y = (areCells ? [0] : size > SMALLEST_TYPE ? NEAR : FAR)
      .filter((shift) => shift <= 0 || !standsAbove)
      .map((shift) => clamp(middle + shift * (size + 1), frame.top + size / 2, frame.bottom - size / 2))
      .find((y) =>
        taken.every((other) => Math.abs(y - other.y) >= size || Math.abs(x - other.x) >= half + other.half + GAP),
      );
    if (y !== undefined && 2 * half <= frame.width) taken.push({ text, x, y, half });
  }
  return taken;
}

/**
 * In a plot that is divided into panels, a label must not be wider than its own panel.
 * @type {(layer: LabelLayer, labels: { width: number }[]) => number}
 */
function largestSize({ plot, frame, size }, labels) {
  const panels = parts.captions?.find(({ name }) => name === plot)?.links[0]?.length;
  if (!panels) return size;
  const widest = Math.max(LEAST_EMS_IN_A_PANEL, ...labels.map(({ width }) => width));
  return clamp(frame.width / panels / widest, SMALLEST_TYPE, size);
}

/**
 * The type shrinks until every label has room. If that fails, some are left out, and of a heat map's numbers all.
 * @type {(context: CanvasRenderingContext2D, layer: LabelLayer) => void}
 */
export function paintLabels(context, layer) {
  const { left, right, top, bottom } = layer.frame;
  const labels = layer.labels
    .filter(({ text, x, y }) => text && left - GAP <= x && x <= right + GAP && top - GAP <= y && y <= bottom + GAP)
    .map((label) => ({ ...label, width: textWidth(label.text, 1) }));
  let best = { size: layer.size, labels: /** @type {Label[]} */ ([]) };
  for (const size of sizesFrom(largestSize(layer, labels))) {
    const found = placed(layer, labels, size);
    if (found.length > best.labels.length) best = { size, labels: found };
    if (found.length === labels.length) break;
  }
  if (layer.areCells && best.labels.length < labels.length) return;
  Object.assign(context, {
    font: `${best.size}px ${layer.font}`,
    fillStyle: layer.colour,
    textAlign: "center",
    textBaseline: "alphabetic",
  });
  for (const { text, x, y } of best.labels) context.fillText(text, x, y + 0.33 * best.size);
}
