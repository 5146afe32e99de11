// Taps, drags and boxes on a plot, by mouse, finger or keyboard. They join the same queue as the controls.

/** @import { PlotGeometry } from "./bokeh_internals.js" */
/** @import { Caption, PlotAction, Point } from "./messages" */
import { geometryOf, isOnCanvas } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { ask } from "./requests.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";

const GRIP_PX = 16;
const FINGER_GRIP_PX = 26;
// A tap this near to a handle is on it. It is less than the grip, to leave room for taps between handles.
const TAP_PX = 10;
const FINGER_TAP_PX = 16;
const SLOP_PX = 4;
const KEY_STEPS = 60;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// All places in this file are in pixels from a figure's corner.

/**
 * The places of the points in the layer that has a tag. A vertical rule has NaN for its y.
 * @type {(plot: PlotGeometry, tag: "handles" | "probe") => Point[]}
 */
function placesOf({ figure, toPixels }, tag) {
  const data = figure.renderers.find(({ tags }) => tags.includes(tag))?.data_source.data;
  return Array.from(data?.x ?? [], (x, row) => toPixels([x, data?.y?.[row] ?? NaN]));
}

/** @type {(plot: PlotGeometry, to: Point) => { row: number, place: Point, distance: number }} */
function nearestHandle(plot, [across, down]) {
  let nearest = { row: -1, place: /** @type {Point} */ ([across, down]), distance: Infinity };
  placesOf(plot, "handles").forEach(([x, height], row) => {
    const y = Number.isNaN(height) ? down : height;
    const distance = Math.hypot(x - across, y - down);
    if (distance < nearest.distance) nearest = { row, place: [x, y], distance };
  });
  return nearest;
}

/** @type {(plot: PlotGeometry, event: PointerEvent) => Point} */
const placeOfPointer = ({ outer }, { clientX, clientY }) => [clientX - outer.left, clientY - outer.top];

/** @type {(plot: PlotGeometry, place: Point) => boolean} */
const isBetweenAxes = ({ inner }, [x, y]) => inner.left <= x && x <= inner.right && inner.top <= y && y <= inner.bottom;

/** @type {(plot: PlotGeometry, action: PlotAction, place: Point) => void} */
function send(plot, action, place) {
  const [x, y] = plot.toData(place);
  ask({ ...action, lab: parts.lab, name: plot.figure.name, x, y });
}

/** @type {(plot: PlotGeometry, place: Point, reach?: number) => void} */
function tap(plot, place, reach = TAP_PX) {
  const handle = nearestHandle(plot, place);
  send(plot, { kind: "tap" }, handle.distance < reach ? handle.place : place);
}

/** @type {(frame: HTMLElement, name: string) => void} */
function addPointerGestures(frame, name) {
  /** @type {{ plot: PlotGeometry, start: Point, drag: PlotAction | null, grips: boolean, moved: boolean } | null} */
  let gesture = null;

  /** @param {PointerEvent} event */
  function begin(event) {
    gesture = null;
    const [plot, caption] = [geometryOf(name), captionOf(name)];
    if (!plot || !caption || !event.isPrimary || event.button !== 0) return;
    const start = placeOfPointer(plot, event);
    const isZooming = plot.figure.toolbar.tools.some(({ active }) => active);
    if (isZooming || !isBetweenAxes(plot, start)) return;
    const { row, distance } = nearestHandle(plot, start);
    const grips = caption.drags && distance < (event.pointerType === "touch" ? FINGER_GRIP_PX : GRIP_PX);
    gesture = { plot, start, drag: null, grips, moved: false };
    if (grips) gesture.drag = { kind: "drag", index: row };
    else if (caption.brushes) gesture.drag = { kind: "drag", start: plot.toData(start) };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!gesture || !event.buttons) return;
    const { plot, start, drag } = gesture;
    const place = placeOfPointer(plot, event);
    gesture.moved ||= Math.hypot(place[0] - start[0], place[1] - start[1]) > SLOP_PX;
    if (gesture.moved && drag) send(plot, drag, place);
  }

  /** @param {PointerEvent} event */
  function end({ pointerType }) {
    const reach = pointerType === "touch" ? FINGER_TAP_PX : TAP_PX;
    if (gesture && !gesture.moved && captionOf(name)?.taps) tap(gesture.plot, gesture.start, reach);
    gesture = null;
  }

  const beforeBokeh = { capture: true, passive: false };
  frame.addEventListener("pointerdown", begin, beforeBokeh);
  frame.addEventListener("pointermove", move, beforeBokeh);
  frame.addEventListener("pointerup", end, beforeBokeh);
  frame.addEventListener("pointercancel", () => (gesture = null), beforeBokeh);
  // A finger on a handle drags it. Elsewhere it scrolls, unless it sets off sideways.
  frame.addEventListener("touchmove", (event) => gesture?.grips && event.preventDefault(), beforeBokeh);
}

/**
 * Safari starts a selection where a drag first meets text, even if it began in a plot.
 * @param {HTMLElement} frame
 */
function keepTextUnselected(frame) {
  function untilReleased() {
    const pressed = new AbortController();
    const options = { signal: pressed.signal, capture: true };
    for (const root of [document, frame.getRootNode()])
      root.addEventListener("selectstart", (event) => event.preventDefault(), options);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => pressed.abort(), options);
  }
  frame.addEventListener("pointerdown", untilReleased, { capture: true });
}

/** @param {string} name */
const captionOf = (name) => parts.captions.find((caption) => caption.name === name);

/**
 * Says what the keys do in a plot. It is empty if they do nothing.
 * @param {Caption} [caption]
 */
function keyHelp(caption) {
  if (!caption) return "";
  const { taps, slides, drags, brushes } = caption;
  if (slides) return "← and → move the marker. Hold Shift for larger steps.";
  const space = drags ? "Space picks up or drops the nearest handle" : brushes && "Space starts and ends a box";
  return [(taps || space) && "The arrow keys move the cross", taps && "Enter clicks there", space]
    .filter(Boolean)
    .join("; ");
}

/**
 * The keyboard moves a cross, which does what the pointer would.
 * @type {(frame: HTMLElement, name: string) => void}
 */
function addKeyboardGestures(frame, name) {
  const cross = frame.appendChild(html("span", { className: "cross", hidden: true }));
  /** @type {Point | null} */
  let place = null;
  /** @type {PlotAction | null} */
  let drag = null;
  frame.addEventListener("focusin", (event) => {
    const [target] = event.composedPath();
    frame.classList.toggle("keyed", target instanceof Element && target.matches(":focus-visible"));
    frame.dataset.keys = frame.ariaDescription = keyHelp(captionOf(name));
  });
  frame.addEventListener("focusout", () => {
    frame.classList.remove("keyed");
    [cross.hidden, place, drag] = [true, null, null];
  });
  frame.addEventListener("keydown", (event) => {
    const [plot, caption] = [geometryOf(name), captionOf(name)];
    const isOurKey = (event.key in ARROWS || [" ", "Enter"].includes(event.key)) && !event.altKey;
    if (!plot || !caption || !isOurKey || !keyHelp(caption) || !isOnCanvas(event)) return;
    event.preventDefault();
    frame.classList.add("keyed");
    const { left, right, top, bottom, width, height } = plot.inner;
    place ??= [placesOf(plot, "probe")[0]?.[0] ?? left + width / 2, top + height / 2];
    if (event.key === "Enter") {
      if (caption.taps) tap(plot, place);
    } else if (event.key === " ") {
      const handle = nearestHandle(plot, place);
      if (drag) drag = null;
      else if (caption.drags && handle.row >= 0) [drag, place] = [{ kind: "drag", index: handle.row }, handle.place];
      else if (caption.brushes) drag = { kind: "drag", start: plot.toData(place) };
    } else {
      const [across, down] = ARROWS[event.key].map((step) => (step * (event.shiftKey ? 6 : 1)) / KEY_STEPS);
      place = [clamp(place[0] + across * width, left, right), clamp(place[1] + down * height, top, bottom)];
      if (drag || (caption.slides && across)) send(plot, drag ?? { kind: "tap" }, place);
    }
    const own = frame.getBoundingClientRect();
    cross.style.translate = `${plot.outer.left - own.left + place[0]}px ${plot.outer.top - own.top + place[1]}px`;
    cross.classList.toggle("holding", drag !== null);
    cross.hidden = false;
  });
}

/**
 * @param {HTMLElement} frame The element that holds a plot.
 * @param {string} name The plot's name.
 */
export function addGestures(frame, name) {
  addPointerGestures(frame, name);
  addKeyboardGestures(frame, name);
  keepTextUnselected(frame);
}
