// Taps, drags and selections on a plot, by mouse, finger or keyboard. They join the same queue as the controls.

/** @import { PlotGeometry } from "./bokeh_internals.js" */
/** @import { Stroke } from "./selecting.js" */
/** @import { Caption, PlotAction, Point } from "./messages" */
import { geometryOf, isOnCanvas } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { addPanelLinks } from "./lab_links.js";
import { ask } from "./requests.js";
import { changeMadeBy, isSelecting, startStroke, togglePoint } from "./selecting.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";

const GRIP_PX = 16;
const FINGER_GRIP_PX = 26;
// A tap this near to a handle is on it. It is less than the grip, to leave room for taps between handles.
const TAP_PX = 10;
const FINGER_TAP_PX = 16;
const SLOP_PX = 4;
const FINGER_SLOP_PX = 12;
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

/**
 * A press of the pointer. It drags the handle in the row `handle`, or else it draws a `stroke`, if the plot allows one.
 * @typedef {{ plot: PlotGeometry, start: Point, handle: number | null, stroke: Stroke | null, moved: boolean, isSideways?: boolean }} Press
 */

/** @type {(frame: HTMLElement, name: string) => void} */
function addPointerGestures(frame, name) {
  /** @type {Press | null} */
  let press = null;

  function cancel() {
    press?.stroke?.cancel();
    press = null;
  }

  /** @param {PointerEvent} event */
  function begin(event) {
    cancel();
    const [plot, caption] = [geometryOf(name), captionOf(name)];
    if (!plot || !caption || !event.isPrimary || event.button !== 0) return;
    const start = placeOfPointer(plot, event);
    if (!isBetweenAxes(plot, start)) return;
    const { row, distance } = nearestHandle(plot, start);
    const isNear = distance < (event.pointerType === "touch" ? FINGER_GRIP_PX : GRIP_PX);
    const grips = caption.drags && isNear && !(caption.selects && isSelecting(event));
    const stroke = caption.selects && !grips ? startStroke(frame, name, start, changeMadeBy(event)) : null;
    press = { plot, start, handle: grips ? row : null, stroke, moved: false };
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!press || !event.buttons || !event.isPrimary) return;
    const { plot, start, handle, stroke } = press;
    const place = placeOfPointer(plot, event);
    const slop = stroke && event.pointerType === "touch" ? FINGER_SLOP_PX : SLOP_PX;
    press.moved ||= Math.hypot(place[0] - start[0], place[1] - start[1]) > slop;
    if (!press.moved) return;
    press.isSideways ??= Math.abs(place[0] - start[0]) > Math.abs(place[1] - start[1]);
    if (handle !== null) send(plot, { kind: "drag", index: handle }, place);
    stroke?.moveTo(placeOfPointer(geometryOf(name) ?? plot, event));
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (!press) return;
    const { plot, start, stroke, moved } = press;
    const reach = event.pointerType === "touch" ? FINGER_TAP_PX : TAP_PX;
    press = null;
    if (moved) stroke?.finish();
    else if (stroke && isSelecting(event)) togglePoint(name, start, reach);
    else if (captionOf(name)?.taps) tap(plot, start, reach);
  }

  const beforeBokeh = { capture: true, passive: false };
  frame.addEventListener(
    "pointerdown",
    (event) => {
      begin(event);
      // A drag goes on outside the plot, so the window is watched until the pointer is released.
      const pressed = new AbortController();
      const options = { capture: true, signal: pressed.signal };
      addEventListener("pointermove", move, options);
      addEventListener("pointerdown", cancel, options); // a second finger
      addEventListener("pointerup", (release) => (end(release), pressed.abort()), options);
      addEventListener("pointercancel", () => (cancel(), pressed.abort()), options);
    },
    beforeBokeh,
  );
  // A finger on a handle drags it. Elsewhere it scrolls, unless it sets off sideways.
  // The browser must not take a selection for a flick, or it ignores the next tap, which would only stop that flick.
  const holdsFinger = () =>
    press && (press.handle !== null || (press.stroke && (press.isSideways || frame.dataset.tool)));
  frame.addEventListener(
    "touchmove",
    (event) => holdsFinger() && event.cancelable && event.preventDefault(),
    beforeBokeh,
  );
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
  const { taps, slides, drags, selects } = caption;
  const box = `starts and ends a ${selects === "x" ? "range" : "box"} of selection`;
  if (slides) return `← and → move the marker. Hold Shift for larger steps.${selects && ` Space ${box}.`}`;
  return [
    (taps || drags || selects) && "The arrow keys move the cross",
    taps && "Enter clicks there",
    drags && "Space picks up or drops the nearest handle",
    selects && `${drags ? "Shift+Space" : "Space"} ${box}`,
  ]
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
  /** @type {Stroke | null} */
  let stroke = null;
  frame.addEventListener("focusin", (event) => {
    const [target] = event.composedPath();
    frame.classList.toggle("keyed", target instanceof Element && target.matches(":focus-visible"));
    frame.dataset.keys = frame.ariaDescription = keyHelp(captionOf(name)) || (frame.dataset.moreKeys ?? "");
    if (keyHelp(captionOf(name))) frame.ariaDescription += ` ${frame.dataset.moreKeys ?? ""}`;
  });
  frame.addEventListener("focusout", () => {
    frame.classList.remove("keyed");
    stroke?.finish();
    [cross.hidden, place, drag, stroke] = [true, null, null, null];
  });
  frame.addEventListener("keydown", (event) => {
    const [plot, caption] = [geometryOf(name), captionOf(name)];
    const isOurKey =
      (event.key in ARROWS || [" ", "Enter"].includes(event.key) || (stroke && event.key === "Escape")) &&
      !event.altKey;
    if (!plot || !caption || !isOurKey || !keyHelp(caption) || !isOnCanvas(event)) return;
    event.preventDefault();
    frame.classList.add("keyed");
    const { left, right, top, bottom, width, height } = plot.inner;
    place ??= [placesOf(plot, "probe")[0]?.[0] ?? left + width / 2, top + height / 2];
    if (stroke && !(event.key in ARROWS)) {
      if (event.key === "Escape") stroke.cancel();
      else stroke.finish();
      stroke = null;
    } else if (event.key === "Enter") {
      if (caption.selects && isSelecting(event)) togglePoint(name, place, FINGER_TAP_PX);
      else if (caption.taps) tap(plot, place);
    } else if (event.key === " ") {
      const handle = nearestHandle(plot, place);
      const grips = caption.drags && handle.row >= 0 && !(caption.selects && isSelecting(event));
      if (drag) drag = null;
      else if (grips) [drag, place] = [{ kind: "drag", index: handle.row }, handle.place];
      else if (caption.selects) stroke = startStroke(frame, name, place, changeMadeBy(event), "box");
    } else {
      const [across, down] = ARROWS[event.key].map((step) => (step * (event.shiftKey ? 6 : 1)) / KEY_STEPS);
      place = [clamp(place[0] + across * width, left, right), clamp(place[1] + down * height, top, bottom)];
      if (stroke) stroke.moveTo(place);
      else if (drag || (caption.slides && across)) send(plot, drag ?? { kind: "tap" }, place);
    }
    const own = frame.getBoundingClientRect();
    cross.style.translate = `${plot.outer.left - own.left + place[0]}px ${plot.outer.top - own.top + place[1]}px`;
    cross.classList.toggle("holding", drag !== null || stroke !== null);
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
  addPanelLinks(frame, name);
  keepTextUnselected(frame);
}
