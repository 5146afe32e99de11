// Draws the arrows of a biplot, and places the names of its arrows and points. Both are done in pixels, so that
// arrowheads keep their size and no two names overlap, at any size or zoom.

/** @import { NamedEnd, Stroke } from "./bokeh_internals.js" */
/** @typedef {{ x: number, y: number }} Place */
/** @typedef {Place & { halfWidth: number, halfHeight: number }} Box */
import { SMALLEST_TYPE, textWidth } from "./text_size.js";
import { clamp } from "./utilities.js";

const HEAD = 7;
const GAP = 4;
const SHORTEST_NAMED = 30;
/** A name's possible directions from its end, in degrees from the direction that it prefers. */
const TURNS = [0, 30, -30, 60, -60, 90, -90, 120, -120, 180];
/** Its possible distances, in lines. From the second on, a thin line leads to it. */
const ARROW_STEPS = [0, 1, 2, 3, 4.5];
const POINT_STEPS = [0];
const CENTROID_STEPS = [0, 1, 2];
/** A layer with more names than this is a crowd, of which only those with room beside their points are shown. */
const FEW = 12;
const PIXELS_A_SIZE = 28;

/** @type {(stroke: Stroke) => boolean} */
const isArrow = ({ from, to }) => from.x !== to.x || from.y !== to.y;

/**
 * Draws shafts with heads of a fixed size, in the context's present stroke.
 * @type {(context: CanvasRenderingContext2D, shafts: Stroke[]) => void}
 */
export function paintArrows(context, shafts) {
  context.beginPath();
  for (const { from, to } of shafts) {
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    const head = Math.min(HEAD + context.lineWidth, Math.hypot(to.x - from.x, to.y - from.y) / 2);
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    for (const side of [-0.38, 0.38]) {
      context.moveTo(to.x, to.y);
      context.lineTo(to.x - head * Math.cos(angle + side), to.y - head * Math.sin(angle + side));
    }
  }
  context.stroke();
}

/**
 * The last place on a stroke that lies within a box, or null if none does.
 * @type {(stroke: Stroke, box: Box) => Place | null}
 */
function lastWithin({ from, to }, box) {
  let [enters, leaves] = [0, 1];
  for (const [start, length, half] of [
    [from.x - box.x, to.x - from.x, box.halfWidth],
    [from.y - box.y, to.y - from.y, box.halfHeight],
  ]) {
    if (!(Math.abs(length) > 0)) {
      if (!(Math.abs(start) <= half)) return null;
      continue;
    }
    const [one, other] = [(-half - start) / length, (half - start) / length];
    enters = Math.max(enters, Math.min(one, other));
    leaves = Math.min(leaves, Math.max(one, other));
  }
  return enters <= leaves ? { x: from.x + leaves * (to.x - from.x), y: from.y + leaves * (to.y - from.y) } : null;
}

/** @type {(one: Box, other: Box) => boolean} */
const overlap = (one, other) =>
  Math.abs(one.x - other.x) < one.halfWidth + other.halfWidth &&
  Math.abs(one.y - other.y) < one.halfHeight + other.halfHeight;

/** @type {(box: Box, place: Place) => Place} */
const nearestIn = (box, { x, y }) => ({
  x: clamp(x, box.x - box.halfWidth, box.x + box.halfWidth),
  y: clamp(y, box.y - box.halfHeight, box.y + box.halfHeight),
});

/** @typedef {Box & { text: string, end: Place, isFar: boolean }} PlacedName */

/**
 * The best free place for one name. An arrow that leaves the frame is named where it leaves.
 * @param {NamedEnd} name
 * @param {{ size: number, steps: number[], frame: Box, taken: PlacedName[], avoided: Stroke[] }} room
 * @returns {PlacedName | null}
 */
function bestPlace(name, { size, steps, frame, taken, avoided }) {
  const end = lastWithin(name, frame);
  const [halfWidth, halfHeight] = [textWidth(name.text, size) / 2 + 2, size / 2 + 1];
  if (!end || halfWidth > frame.halfWidth) return null;
  // An arrow that only touches the frame's edge would put its name among arrows that it does not belong to.
  const start = lastWithin({ from: name.to, to: name.from }, frame) ?? end;
  const leaves = Math.hypot(end.x - name.to.x, end.y - name.to.y) > 1;
  if (leaves && Math.hypot(end.x - start.x, end.y - start.y) < SHORTEST_NAMED) return null;
  const preferred = isArrow(name) ? Math.atan2(name.to.y - name.from.y, name.to.x - name.from.x) : -Math.PI / 2;
  const [spareWidth, spareHeight] = [frame.halfWidth - halfWidth, frame.halfHeight - halfHeight];
  let best = { cost: Infinity, place: /** @type {PlacedName | null} */ (null) };
  for (const step of steps) {
    for (const turn of TURNS) {
      let cost = 0.9 * step + Math.abs(turn) / 200;
      if (cost >= best.cost) continue;
      const angle = preferred + (turn * Math.PI) / 180;
      const [cos, sin, distance] = [Math.cos(angle), Math.sin(angle), GAP + step * size];
      const x = end.x + distance * cos + halfWidth * clamp(2 * cos, -1, 1);
      const y = end.y + distance * sin + halfHeight * clamp(1.2 * sin, -1, 1);
      const box = {
        x: clamp(x, frame.x - spareWidth, frame.x + spareWidth),
        y: clamp(y, frame.y - spareHeight, frame.y + spareHeight),
        halfWidth,
        halfHeight,
      };
      if (taken.some((other) => overlap(box, other))) continue;
      const leader = { from: end, to: nearestIn(box, end) };
      const covered = avoided.filter((stroke) => lastWithin(stroke, box)).length;
      if (covered && steps === POINT_STEPS) continue;
      cost += covered;
      if (step) cost += taken.filter((other) => lastWithin(leader, other)).length;
      if (cost < best.cost) best = { cost, place: { ...box, text: name.text, end, isFar: step > 0 } };
    }
  }
  return best.place;
}

/**
 * Draws the names of one layer. Those of the earlier layers are placed again first, because they have priority.
 * @param {CanvasRenderingContext2D} context
 * @param {{ layers: NamedEnd[][], own: number, frame: DOMRect, font: string, largest: number, colour: string }} plot
 */
export function paintNames(context, { layers, own, frame: { x, y, width, height }, font, largest, colour }) {
  const frame = { x: x + width / 2, y: y + height / 2, halfWidth: width / 2, halfHeight: height / 2 };
  const isCrowd = (/** @type {NamedEnd[]} */ names) => names.length > FEW && !names.some(isArrow);
  const avoided = layers.filter((layer) => !isCrowd(layer)).flat();
  const taken = /** @type {PlacedName[]} */ ([]);
  const size = clamp(Math.round(Math.min(width, height) / PIXELS_A_SIZE), SMALLEST_TYPE + 1, largest);
  let first = 0;
  for (const layer of layers.slice(0, own + 1)) {
    const steps = layer.some(isArrow) ? ARROW_STEPS : isCrowd(layer) ? POINT_STEPS : CENTROID_STEPS;
    first = taken.length;
    for (const name of layer) {
      const place = bestPlace(name, { size, steps, frame, taken, avoided });
      if (place) taken.push(place);
    }
  }
  const placed = taken.slice(first);
  context.save();
  Object.assign(context, { font: `${size}px ${font}`, textAlign: "center", textBaseline: "alphabetic" });
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: 1, globalAlpha: 0.75 });
  context.setLineDash([2, 2]);
  context.beginPath();
  for (const name of placed.filter(({ isFar }) => isFar)) {
    const edge = nearestIn(name, name.end);
    context.moveTo(name.end.x, name.end.y);
    context.lineTo(edge.x, edge.y);
  }
  context.stroke();
  context.setLineDash([]);
  // An outline in the colour of the paper keeps a name legible over the points.
  const paper = getComputedStyle(document.documentElement).getPropertyValue("--paper");
  Object.assign(context, { strokeStyle: paper, lineWidth: 3, lineJoin: "round", globalAlpha: 0.8 });
  for (const name of placed) context.strokeText(name.text, name.x, name.y + 0.33 * size);
  context.globalAlpha = 1;
  for (const name of placed) context.fillText(name.text, name.x, name.y + 0.33 * size);
  context.restore();
}
