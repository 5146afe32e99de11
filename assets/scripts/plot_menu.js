// The menu at the end of a plot's toolbar: zoom steps, log axes, and the labels of the observations.

/** @import { Figure } from "./bokeh_models" */
/** @import { Side } from "./plot_facts.js" */
import { geometryOf, whenFiguresAreDrawn } from "./bokeh_internals.js";
import { html, refill } from "./dom.js";
import { on } from "./events.js";
import { SIDES, axisOf, observingLayers, sharingAxis } from "./plot_facts.js";
import { pointsOf } from "./plot_targets.js";
import { changeSetting } from "./requests.js";
import { rowHeading } from "./row_details.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";
import { ZOOM_STEP } from "./zoom_gestures.js";
import { zoomBy } from "./zoom_ranges.js";

/** Over a smaller ratio of the largest value to the smallest, a log axis would look like a linear one. */
const LEAST_RATIO = 2;
const NO_LABELS = "none";

const menu = html("div", { className: "plot-menu", role: "group", "aria-label": "Plot options", hidden: true });

/** @type {{ name: string, button: HTMLElement } | null} */
let opened = null;

/**
 * Whether the drawn observations allow a log axis. The server checks those that are not drawn.
 * @type {(figure: Figure, side: Side) => boolean}
 */
function allowsLog(figure, side) {
  const figures = sharingAxis(figure, side);
  const isPlain = figures.every((each) => !axisOf(each, side).scale && !axisOf(each, side).ticks);
  const hasImage = figures.some(({ renderers }) => renderers.some(({ glyph }) => glyph.type === "Image"));
  const values = figures
    .flatMap(observingLayers)
    .flatMap(pointsOf)
    .map((at) => at[side])
    .filter(Number.isFinite);
  const least = values.reduce((a, b) => Math.min(a, b), Infinity);
  return isPlain && !hasImage && least > 0 && values.some((value) => value >= LEAST_RATIO * least);
}

/** @type {(figure: Figure, side: Side) => HTMLElement | ""} */
function logSwitch(figure, side) {
  const [{ log_axes }, letter] = [parts.annotations, "xy"[side]];
  const names = sharingAxis(figure, side).map(({ name }) => `${name}.${letter}`);
  const checked = names.some((name) => log_axes.includes(name));
  if (!checked && !allowsLog(figure, side)) return "";
  const wanted = checked ? log_axes.filter((name) => !names.includes(name)) : [...log_axes, `${figure.name}.${letter}`];
  const onclick = () => changeSetting("log_axes", "", ...wanted);
  const properties = { role: "switch", ariaChecked: String(checked), value: letter, onclick };
  return html("button", properties, `Log ${letter} axis`);
}

function labelMenu() {
  const options = rowHeading.choices.map((name) => html("option", { value: name }, name));
  const select = html(
    "select",
    { "data-key": "label" },
    html("option", { value: NO_LABELS }, "Row number"),
    ...options,
  );
  select.value = rowHeading.label_by || NO_LABELS;
  select.onchange = () => changeSetting("label_by", select.value);
  return html("label", {}, "Label column", select);
}

/** @param {Figure} figure */
function entriesFor(figure) {
  /** @type {(words: string, onclick: () => void) => HTMLElement} */
  const action = (words, onclick) => html("button", { value: words, onclick }, words);
  /** @type {(HTMLElement | string)[]} */
  const entries = [
    action("Zoom in", () => zoomBy(figure, ZOOM_STEP)),
    action("Zoom out", () => zoomBy(figure, 1 / ZOOM_STEP)),
  ];
  if (parts.annotations) {
    entries.push(...SIDES.map((side) => logSwitch(figure, side)));
    if (observingLayers(figure).length && rowHeading.choices.length) entries.push(labelMenu());
    if (parts.annotations.labelled.length)
      entries.push(action("Remove all labels", () => changeSetting("labelled", "")));
  }
  const hint = matchMedia("(hover: none)").matches
    ? "Use two fingers to zoom and pan."
    : "Hold Ctrl and scroll to zoom. In a plot, + and − zoom, W A S D pan, 0 resets, and N goes to the next point.";
  return [...entries, html("p", {}, hint)];
}

function closeMenu() {
  if (opened) opened.button.ariaExpanded = "false";
  [opened, menu.hidden] = [null, true];
}

function fillMenu() {
  const figure = opened && geometryOf(opened.name)?.figure;
  if (!opened || !figure) return closeMenu();
  refill(menu, ...entriesFor(figure));
  const { right, top, bottom } = opened.button.getBoundingClientRect();
  const left = clamp(right - menu.offsetWidth, 4, innerWidth);
  const above = top - menu.offsetHeight - 4;
  const fitsBelow = bottom + menu.offsetHeight + 8 < innerHeight;
  menu.style.translate = `${left}px ${fitsBelow ? bottom + 4 : Math.max(above, 4)}px`;
}

/**
 * Opens the menu for a plot beside its button, or closes it. It follows the button in the order of the Tab key.
 * @type {(name: string, button: HTMLElement) => void}
 */
export function toggleMenu(name, button) {
  const wasOpen = opened?.button === button;
  closeMenu();
  if (wasOpen) return;
  [opened, menu.hidden, button.ariaExpanded] = [{ name, button }, false, "true"];
  button.parentElement?.after(menu);
  fillMenu();
}

/** @param {ParentNode} host */
export function watchPlotMenu(host) {
  /** @param {Event} event */
  function closeIfOutside(event) {
    if (!event.composedPath().some((each) => each === menu || each === opened?.button)) closeMenu();
  }
  const first = { capture: true, passive: true };
  addEventListener("pointerdown", closeIfOutside, first);
  host.addEventListener("focusin", closeIfOutside);
  for (const root of [window, host]) root.addEventListener("scroll", closeIfOutside, first);
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !opened) return;
      event.stopPropagation();
      opened.button.focus();
      closeMenu();
    },
    { capture: true },
  );
  on("drawn", async () => {
    if (!opened) return;
    await whenFiguresAreDrawn();
    fillMenu();
  });
}
