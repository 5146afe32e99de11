// Selects observations in a plot with a box, a range, a lasso or a tap. The server finds the rows.

/** @import { Point, SelectionChange } from "./messages" */
import { geometryOf } from "./bokeh_internals.js";
import { svg } from "./dom.js";
import { emit } from "./events.js";
import { plotTool } from "./plot_tool.js";
import { ask } from "./requests.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";

const LASSO_STEP_PX = 4;
const MOST_CORNERS = 500;

let isAdding = false;
let strokes = 0;

/**
 * A finger has no Shift key, so the selection's bar has a switch that stands for it.
 * @param {boolean} adds
 */
export const setAdding = (adds) => void (isAdding = adds);

/** @type {(keys: { shiftKey: boolean, altKey: boolean }) => SelectionChange} */
export const changeMadeBy = ({ shiftKey, altKey }) => (altKey ? "remove" : shiftKey || isAdding ? "add" : "replace");

/**
 * Whether the user has asked to select, so that a plot's own taps and handles must give way.
 * @param {{ shiftKey: boolean }} keys
 */
export const isSelecting = ({ shiftKey }) => shiftKey || isAdding || ["box", "lasso"].includes(plotTool());

export const clearSelection = () => ask({ kind: "select", rows: "", how: "replace" });

/**
 * Selects the point that is nearest to a place, or takes it out of the selection.
 * @type {(name: string, place: Point, reach: number) => void}
 */
export function togglePoint(name, [x, y], reach) {
  const plot = geometryOf(name);
  if (!plot) return;
  const outline = [plot.toData([x - reach, y - reach]), plot.toData([x + reach, y + reach])];
  ask({ kind: "select", lab: parts.lab, name, outline, how: "toggle", stroke: ++strokes });
}

/** Whether the outline of a drag is on a plot. */
export let isDrawing = false;

/**
 * Keeps the plots where they are during a drag. A new key in a legend, or the selection's bar, would move them.
 * @type {(frame: HTMLElement, holds: boolean) => void}
 */
function holdLayout(frame, holds) {
  for (const caption of frame.closest(".cards")?.querySelectorAll("figcaption") ?? [])
    caption.style.cssText = holds ? `height: ${getComputedStyle(caption).height}; overflow: hidden` : "";
  isDrawing = holds;
  emit("outline");
}

/**
 * One drag. Its places are in pixels from the figure's corner.
 * @typedef {{ moveTo(place: Point): void, finish(): void, cancel(): void }} Stroke
 */

/**
 * Starts a drag, and draws its outline over the plot until it ends. A box selects as it grows, and a lasso at its end.
 * @param {HTMLElement} frame The element that holds the plot.
 * @param {string} name The plot's name.
 * @param {Point} start
 * @param {SelectionChange} how
 * @param {string} tool
 * @returns {Stroke}
 */
export function startStroke(frame, name, start, how, tool = plotTool()) {
  const isRange = parts.captions.find((caption) => caption.name === name)?.selects === "x";
  const [isLasso, stroke] = [tool === "lasso" && !isRange, ++strokes];
  const shape = svg("polygon", {});
  const layer = svg("svg", { class: "outline", "aria-hidden": true }, shape);
  // The corners are kept in the data's units, since a key can zoom the plot before the box is finished.
  const first = geometryOf(name)?.toData(start);
  let outline = first ? [first] : [];
  let [last, hasSelected] = [start, false];

  /** @param {SelectionChange | "undo"} change */
  function send(change) {
    ask({ kind: "select", lab: parts.lab, name, outline, how: change, stroke });
    hasSelected = true;
  }

  /** @param {Point} to */
  function moveTo([across, down]) {
    const plot = geometryOf(name);
    if (!plot || !first) return;
    const { left, right, top, bottom } = plot.inner;
    const place = /** @type {Point} */ ([clamp(across, left, right), clamp(down, top, bottom)]);
    if (isLasso && Math.hypot(place[0] - last[0], place[1] - last[1]) < LASSO_STEP_PX) return;
    last = place;
    outline = [...(isLasso ? outline : [first]), plot.toData(place)];
    if (outline.length > MOST_CORNERS) outline = outline.filter((_, index) => index % 2 === 0);

    const corners = outline.map(plot.toPixels);
    const [[x0, y0], [x1, y1]] = corners;
    const [upper, lower] = isRange ? [top, bottom] : [y0, y1];
    shape.setAttribute("points", String(isLasso ? corners : [x0, upper, x1, upper, x1, lower, x0, lower]));
    const own = frame.getBoundingClientRect();
    layer.style.translate = `${plot.outer.left - own.left}px ${plot.outer.top - own.top}px`;
    if (!layer.isConnected) {
      frame.append(layer);
      holdLayout(frame, true);
    }
    if (!isLasso) send(how);
  }

  function erase() {
    if (layer.parentNode) holdLayout(frame, false);
    layer.remove();
  }

  return {
    moveTo,
    finish() {
      erase();
      if (isLasso && outline.length > 2) send(how);
    },
    // A scroll or a pinch can begin like a drag, and must leave the selection as it was.
    cancel() {
      erase();
      if (hasSelected) send("undo");
    },
  };
}
