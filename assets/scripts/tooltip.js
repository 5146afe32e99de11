// The one tooltip of the plots. It is filled from what the browser already holds, so pointing sends no message.

/** @import { Point } from "./messages" */
/** @import { Target } from "./plot_targets.js" */
import { geometryOf, isOnCanvas, whenFiguresAreDrawn } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { curvesAbove, isInView, stopsOf, targetAt } from "./plot_targets.js";
import { plotTool } from "./plot_tool.js";
import { changeSetting } from "./requests.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";

const [MOUSE_REACH_PX, FINGER_REACH_PX, SLOP_PX] = [9, 20, 8];
const [GAP_PX, FINGER_GAP_PX, EDGE_PX] = [12, 26, 4];
/** A tooltip that was clicked open stays while the mouse is this near, so that its button can be reached. */
const LEASH_PX = 28;
const LONG_PRESS_MS = 500;

const spot = html("span", { className: "tip-spot", hidden: true });
const tip = html("div", { className: "tip", hidden: true });
const spoken = html("span", { className: "tip-spoken", "aria-live": "polite" });

/** @typedef {"hover" | "click" | "touch" | "key"} Cause */

/** @type {{ name: string, target: Target, by: Cause } | null} */
let shown = null;

/** An exported page has no server to keep a label. */
const canPin = () => Boolean(parts.annotations);

/** @param {number} row */
const isLabelled = (row) => parts.annotations.labelled.includes(row);

/** @param {number} row */
function toggleLabel(row) {
  const { labelled } = parts.annotations;
  const rows = isLabelled(row) ? labelled.filter((each) => each !== row) : [...labelled, row];
  changeSetting("labelled", rows.join(","));
}

export function hideTooltip() {
  shown = null;
  tip.hidden = spot.hidden = true;
}

/** @type {(row: number, by: Cause) => HTMLElement} */
function pinControl(row, by) {
  const verb = isLabelled(row) ? "Remove" : "Pin";
  if (by === "hover") return html("small", {}, "Click for options");
  if (by === "key") return html("small", {}, `Press L to ${verb.toLowerCase()} the label`);
  return html("button", { className: "button", onclick: () => (toggleLabel(row), hideTooltip()) }, `${verb} label`);
}

/** @param {Target} target */
function linesOf({ lines }) {
  return lines.flatMap(([name, value, colour]) => {
    const term = html("dt", { className: colour ? "keyed" : "" }, name);
    if (colour) term.style.setProperty("--key", colour);
    return [term, html("dd", {}, value)];
  });
}

/**
 * A finger hides what is under it, so there the tooltip stands above the place. Otherwise it stands beside it.
 * @type {(place: Point, by: Cause) => Point}
 */
function cornerFor([x, y], by) {
  const [{ offsetWidth: width, offsetHeight: height }, { clientWidth }] = [tip, document.documentElement];
  const [lastLeft, lastTop] = [clientWidth - width - EDGE_PX, innerHeight - height - EDGE_PX];
  if (by === "touch") {
    const above = y - FINGER_GAP_PX - height;
    return [clamp(x - width / 2, EDGE_PX, lastLeft), above >= EDGE_PX ? above : Math.min(y + FINGER_GAP_PX, lastTop)];
  }
  const left = x + GAP_PX <= lastLeft ? x + GAP_PX : Math.max(x - GAP_PX - width, EDGE_PX);
  return [left, y + GAP_PX <= lastTop ? y + GAP_PX : Math.max(y - GAP_PX - height, EDGE_PX)];
}

/** @type {(name: string, target: Target | null, by: Cause) => void} */
function show(name, target, by) {
  const plot = geometryOf(name);
  if (!plot || !target) return hideTooltip();
  shown = { name, target, by };
  const { title, note, row } = target;
  tip.replaceChildren(
    title && html("strong", {}, title),
    note ? html("small", {}, note) : "",
    html("dl", {}, ...linesOf(target)),
    row && canPin() && (by !== "hover" || opensOnTap(name)) ? pinControl(row, by) : "",
  );
  tip.hidden = spot.hidden = false;
  const [{ inner, outer }, [x, y]] = [plot, plot.toPixels(target.at)];
  const place = /** @type {Point} */ ([
    outer.left + clamp(x, inner.left, inner.right),
    outer.top + clamp(y, inner.top, inner.bottom),
  ]);
  const [left, top] = cornerFor(place, by);
  spot.style.translate = `${place[0]}px ${place[1]}px`;
  tip.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  if (by === "key")
    spoken.textContent = [title, note, ...target.lines.map(([a, b]) => `${a} ${b}`)].filter(Boolean).join(". ");
}

/**
 * A tap can have a better use: it selects, it opens another lab, or it is how a lesson's step is worked.
 * @param {string} name
 */
function opensOnTap(name) {
  const caption = parts.captions.find((each) => each.name === name);
  if (["box", "lasso"].includes(plotTool()) || caption?.links.length) return false;
  return !(caption?.taps && (parts.lesson?.name || parts.display?.mode));
}

/** @type {(name: string, event: { clientX: number, clientY: number }, by: Cause) => void} */
function showAtPointer(name, { clientX, clientY }, by) {
  const plot = geometryOf(name);
  const place = /** @type {Point} */ ([clientX - (plot?.outer.left ?? 0), clientY - (plot?.outer.top ?? 0)]);
  show(name, plot && targetAt(plot, place, by === "touch" ? FINGER_REACH_PX : MOUSE_REACH_PX), by);
}

/** @param {PointerEvent} event */
function isOnLeash({ clientX, clientY }) {
  const [box, place] = [tip.getBoundingClientRect(), spot.getBoundingClientRect()];
  const isBeside =
    Math.min(box.left, place.left) - LEASH_PX < clientX && clientX < Math.max(box.right, place.right) + LEASH_PX;
  return (
    isBeside &&
    Math.min(box.top, place.top) - LEASH_PX < clientY &&
    clientY < Math.max(box.bottom, place.bottom) + LEASH_PX
  );
}

/** @type {(frame: HTMLElement, name: string) => void} */
function followPointer(frame, name) {
  /** @type {PointerEvent | null} */
  let press = null;
  let [longPress, nextFrame] = [0, 0];
  function forgetPress() {
    press = null;
    clearTimeout(longPress);
  }
  /** @param {PointerEvent} event */
  function begin(event) {
    forgetPress();
    cancelAnimationFrame(nextFrame);
    if (!event.isPrimary || event.button !== 0) return;
    press = event;
    if (event.pointerType === "touch") longPress = setTimeout(() => showAtPointer(name, event, "touch"), LONG_PRESS_MS);
  }
  /** @param {PointerEvent} event */
  function move(event) {
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLOP_PX) forgetPress();
    cancelAnimationFrame(nextFrame);
    if (event.buttons || event.pointerType === "touch" || shown?.by === "click") return;
    nextFrame = requestAnimationFrame(() => showAtPointer(name, event, "hover"));
  }
  /** @param {PointerEvent} event */
  function end({ pointerType, shiftKey }) {
    if (press && opensOnTap(name) && !shiftKey) showAtPointer(name, press, pointerType === "touch" ? "touch" : "click");
    if (shown?.by === "click" && !(shown.target.row && canPin())) shown.by = "hover";
    forgetPress();
  }
  const beforeOthers = { capture: true };
  frame.addEventListener("pointerdown", begin, beforeOthers);
  frame.addEventListener("pointermove", move, beforeOthers);
  frame.addEventListener("pointerup", end, beforeOthers);
  frame.addEventListener("pointercancel", forgetPress, beforeOthers);
  frame.addEventListener("pointerleave", () => {
    cancelAnimationFrame(nextFrame);
    if (shown?.by === "hover") hideTooltip();
  });
}

/** @type {(frame: HTMLElement, name: string) => void} */
function followKeys(frame, name) {
  let stop = -1;
  let nextFrame = 0;

  /** @param {number} direction */
  function step(direction) {
    const plot = geometryOf(name);
    const stops = plot ? stopsOf(plot) : [];
    if (!plot || !stops.length) return;
    const from = shown?.name === name ? shown.target.at : null;
    if (!from) stop = direction > 0 ? -1 : 0;
    else if (String(stops[stop]?.at) !== String(from)) {
      const [x, y] = plot.toPixels(from);
      const distances = stops.map(({ at }) => plot.toPixels(at)).map(([a, b]) => Math.hypot(a - x, b - y));
      stop = distances.reduce((best, distance, k) => (distance < distances[best] ? k : best), 0);
    }
    stop = (stop + direction + stops.length) % stops.length;
    show(name, stops[stop].target(), "key");
  }

  function showAtCross() {
    const [plot, cross] = [geometryOf(name), frame.querySelector(".cross:not([hidden], .holding)")];
    if (!plot || !cross) return hideTooltip();
    const { x, y, width, height } = cross.getBoundingClientRect();
    const place = /** @type {Point} */ ([x + width / 2 - plot.outer.left, y + height / 2 - plot.outer.top]);
    show(name, targetAt(plot, place, MOUSE_REACH_PX) ?? curvesAbove(plot, place), "key");
  }

  frame.addEventListener("keydown", (event) => {
    if (!isOnCanvas(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const [key, row] = [event.key.toLowerCase(), shown?.target.row];
    // The tooltip of an earlier key must not appear after this one, or it would take the next Escape.
    cancelAnimationFrame(nextFrame);
    if (key.startsWith("arrow"))
      nextFrame = requestAnimationFrame(showAtCross); // once the cross has moved
    else if (key === "n") step(event.shiftKey ? -1 : 1);
    else if (key === "l" && row && canPin()) toggleLabel(row);
  });
  frame.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && shown?.by === "key" && hideTooltip());
}

/** New data can move what the tooltip points at, or take it away. */
function refresh() {
  const plot = shown && geometryOf(shown.name);
  if (!shown || !plot) return;
  const { name, target, by } = shown;
  const place = plot.toPixels(target.at);
  const found = target.row ? targetAt(plot, place, 1) : (targetAt(plot, place, 1) ?? curvesAbove(plot, place));
  const isThere = isInView(plot, place) && Boolean(found?.row) === Boolean(target.row);
  show(name, isThere ? (target.again?.() ?? found) : null, by);
}

/** @type {(frame: HTMLElement, name: string) => void} */
export function addTooltips(frame, name) {
  followPointer(frame, name);
  followKeys(frame, name);
}

/** @param {ParentNode} host */
export function showTooltipsIn(host) {
  host.append(spot, tip, spoken);
  const first = { capture: true, passive: true };
  addEventListener("pointerdown", (event) => event.composedPath().includes(tip) || hideTooltip(), first);
  addEventListener("pointermove", (event) => shown?.by === "click" && !isOnLeash(event) && hideTooltip(), first);
  for (const root of [window, host]) root.addEventListener("scroll", hideTooltip, first);
  addEventListener("resize", hideTooltip);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !shown) return;
      if (shown.by === "key") event.stopPropagation(); // a second press clears the selection
      hideTooltip();
    },
    { capture: true },
  );
  on("drawn", async () => {
    if (!shown) return;
    on("painted", refresh, { once: true });
    await whenFiguresAreDrawn();
    if (shown && !geometryOf(shown.name)) hideTooltip();
    refresh();
  });
}
