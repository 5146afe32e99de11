// Zooming and panning by mouse, by two fingers and by keyboard. A plot's other gestures never see these events.

/** @import { PlotGeometry } from "./bokeh_internals.js" */
/** @import { Point } from "./messages" */
import { geometryOf, isOnCanvas } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { choosePlotTool, plotTool } from "./plot_tool.js";
import { parts } from "./state.js";
import { hideTooltip } from "./tooltip.js";
import { clamp } from "./utilities.js";
import { isZoomed, moveView, resetZoom, zoomBy } from "./zoom_ranges.js";

export const ZOOM_STEP = 1.6;
const [SLOP_PX, THINNEST_BOX_PX, PAN_STEP] = [5, 12, 0.15];
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, _: 1 / ZOOM_STEP };
/** @type {Record<string, Point>} */
const PAN_KEYS = { a: [-1, 0], d: [1, 0], w: [0, 1], s: [0, -1] };
/** @type {Record<string, string>} */
const ARROWS_AS_KEYS = { ArrowLeft: "a", ArrowRight: "d", ArrowUp: "w", ArrowDown: "s" };

/** @typedef {{ clientX: number, clientY: number }} Pointer */

/**
 * A pointer's place, as shares of the area between the axes, from its bottom left corner.
 * @type {(plot: PlotGeometry, pointer: Pointer) => Point}
 */
const sharesOf = ({ inner, outer }, { clientX, clientY }) => [
  (clientX - outer.left - inner.left) / inner.width,
  (outer.top + inner.bottom - clientY) / inner.height,
];

/** @param {string} name */
const captionOf = (name) => parts.captions.find((caption) => caption.name === name);

/**
 * What a drag in a plot does, if it is one of the gestures of this file.
 * @type {(name: string, plot: PlotGeometry) => "zoom" | "pan" | ""}
 */
function dragTool(name, { figure }) {
  const [tool, caption] = [plotTool(), captionOf(name)];
  if (tool === "zoom") return tool;
  return isZoomed(figure) && (tool === "pan" || !(caption?.selects || caption?.drags)) ? "pan" : "";
}

/**
 * A thin box zooms along one axis alone. A square plot keeps the same scale on both.
 * @type {(plot: PlotGeometry, start: Point, end: Point, isSquare: boolean) => void}
 */
function zoomToBox({ figure, inner }, start, end, isSquare) {
  const sizes = [inner.width, inner.height].map((length, side) => {
    const share = Math.abs(end[side] - start[side]);
    return share * length < THINNEST_BOX_PX ? 0 : share;
  });
  if (isSquare) sizes.fill(Math.max(...sizes));
  const middle = /** @type {Point} */ (sizes.map((size, side) => (size ? (start[side] + end[side]) / 2 : 0.5)));
  moveView(figure, middle, [0.5, 0.5], [1 / (sizes[0] || 1), 1 / (sizes[1] || 1)]);
}

/** @type {(card: HTMLElement, frame: HTMLElement, name: string) => void} */
function addDrags(card, frame, name) {
  const box = html("span", { className: "zoom-box" });

  /** @type {(plot: PlotGeometry, start: Point, end: Point) => void} */
  function drawBox({ inner, outer }, start, end) {
    const own = frame.getBoundingClientRect();
    const [left, right] = [start[0], end[0]].toSorted((a, b) => a - b).map((share) => inner.left + share * inner.width);
    const [top, bottom] = [start[1], end[1]]
      .toSorted((a, b) => b - a)
      .map((share) => inner.bottom - share * inner.height);
    box.style.translate = `${outer.left - own.left + left}px ${outer.top - own.top + top}px`;
    Object.assign(box.style, { width: `${right - left}px`, height: `${bottom - top}px` });
    frame.append(box);
  }

  /** @param {PointerEvent} press */
  function begin(press) {
    const plot = geometryOf(name);
    if (!plot || !press.isPrimary || !press.composedPath().includes(frame) || press.button > 1) return;
    const tool = press.button === 1 ? "pan" : dragTool(name, plot);
    const start = sharesOf(plot, press);
    // Unless the user chose the tool, one finger is for scrolling the page.
    const isScroll = press.pointerType === "touch" && plotTool() !== tool;
    if (!tool || isScroll || start.some((share) => share < 0 || share > 1)) return;
    if (press.button === 1) press.preventDefault();
    // The plot's own gestures see a press with the pan tool, since it may be a tap. They are cancelled if it moves.
    if (tool === "zoom") press.stopPropagation();
    const pressed = new AbortController();
    let [last, hasMoved] = [start, false];

    /** @param {PointerEvent} event */
    function move(event) {
      const now = geometryOf(name);
      event.stopImmediatePropagation();
      if (
        !now ||
        Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLOP_PX * Number(!hasMoved)
      )
        return;
      if (!hasMoved) frame.dispatchEvent(new PointerEvent("pointercancel", { composed: true }));
      const place = sharesOf(now, event);
      if (tool === "pan") moveView(now.figure, last, place, [1, 1]);
      [last, hasMoved] = [tool === "pan" ? place : [clamp(place[0], 0, 1), clamp(place[1], 0, 1)], true];
      if (tool === "zoom") drawBox(now, start, last);
    }
    function stop() {
      pressed.abort();
      box.remove();
    }
    function finish() {
      stop();
      const now = geometryOf(name);
      if (!now || tool !== "zoom") return;
      if (hasMoved) zoomToBox(now, start, last, Boolean(captionOf(name)?.square));
      else zoomBy(now.figure, ZOOM_STEP ** 2, start);
      choosePlotTool(press.pointerType === "touch" || !isZoomed(now.figure) ? "" : "pan");
    }
    const options = { capture: true, signal: pressed.signal };
    addEventListener("pointermove", move, options);
    // Or the browser takes the drag for a flick, and ignores the next tap.
    frame.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
      ...options,
      passive: false,
    });
    addEventListener("pointerup", finish, options);
    addEventListener("pointerdown", stop, options); // a second finger
    addEventListener("pointercancel", ({ isTrusted }) => isTrusted && stop(), options);
  }
  card.addEventListener("pointerdown", begin, { capture: true });
}

/** @type {(frame: HTMLElement, name: string) => void} */
function addPinch(frame, name) {
  /** @type {{ middle: Pointer, spread: number } | null} */
  let last = null;

  /** @param {TouchEvent} event */
  function follow(event) {
    const [plot, before] = [geometryOf(name), last];
    last = null;
    if (!plot || event.touches.length !== 2 || event.targetTouches.length !== 2 || !event.cancelable) return;
    event.preventDefault();
    const [a, b] = event.touches;
    const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    last = { middle, spread: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 };
    if (!before || event.type !== "touchmove") return;
    const factor = last.spread / before.spread;
    moveView(plot.figure, sharesOf(plot, before.middle), sharesOf(plot, middle), [factor, factor]);
  }
  frame.addEventListener("touchstart", follow, { passive: false });
  frame.addEventListener("touchmove", follow, { passive: false });
}

/**
 * A pinch on a trackpad arrives as the wheel with Ctrl. Over an axis, the wheel zooms that axis alone.
 * @type {(frame: HTMLElement, name: string) => void}
 */
function addWheel(frame, name) {
  /** @param {WheelEvent} event */
  function turn(event) {
    const plot = geometryOf(name);
    const isAsked = event.ctrlKey || event.metaKey || ["zoom", "pan"].includes(plotTool());
    if (!plot || !isAsked) return;
    event.preventDefault();
    hideTooltip();
    const factor = Math.exp(-clamp(event.deltaY * (event.deltaMode ? 16 : 1), -30, 30) / 100);
    const [x, y] = sharesOf(plot, event);
    const isFree = !captionOf(name)?.square;
    const place = /** @type {Point} */ ([clamp(x, 0, 1), clamp(y, 0, 1)]);
    moveView(plot.figure, place, place, [isFree && x < 0 ? 1 : factor, isFree && y < 0 && x >= 0 ? 1 : factor]);
  }
  frame.addEventListener("wheel", turn, { passive: false });
}

/** @type {(card: HTMLElement, name: string) => void} */
function addKeys(card, name) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const plot = geometryOf(name);
    const isOnPanel = event.target instanceof Element && event.target.matches(".panel-links a");
    if (!plot || !(isOnCanvas(event) || isOnPanel) || event.altKey) return;
    const key = event.ctrlKey || event.metaKey ? ARROWS_AS_KEYS[event.key] : event.key.toLowerCase();
    const cross = card.querySelector(".cross:not([hidden])")?.getBoundingClientRect();
    const around = cross && sharesOf(plot, { clientX: cross.x + cross.width / 2, clientY: cross.y + cross.height / 2 });
    if (key === "0") resetZoom(plot.figure);
    else if (key in ZOOM_KEYS) zoomBy(plot.figure, ZOOM_KEYS[key], around);
    else if (key in PAN_KEYS)
      moveView(plot.figure, [PAN_STEP * PAN_KEYS[key][0], PAN_STEP * PAN_KEYS[key][1]], [0, 0], [1, 1]);
    else return;
    event.preventDefault();
    event.stopPropagation();
    hideTooltip();
  }
  card.addEventListener("keydown", press, { capture: true });
}

/**
 * @param {HTMLElement} card The element around the frame. Its listeners run before the frame's.
 * @param {HTMLElement} frame The element that holds a plot.
 * @param {string} name The plot's name.
 */
export function addZoomGestures(card, frame, name) {
  addDrags(card, frame, name);
  addPinch(frame, name);
  addWheel(frame, name);
  addKeys(card, name);
}
