// A plot's zoom, as a link's field zoom=PLOT,LEFT,RIGHT,BOTTOM,TOP. An axis that is not zoomed has blanks.

/** @import { Figure, Model, Range } from "./bokeh_models" */
import { on } from "./events.js";
import { parts } from "./state.js";
import { isRangeZoomed } from "./zoom_ranges.js";

const ZOOM_FIELD = /&zoom=[^&]*/g;
/** A pan changes the zoom in every frame, which is more often than Safari lets the address change. */
const PAUSE_MS = 120;

/** @type {Figure[]} */
let drawnFigures = [];

/**
 * The zoom fields of a link whose plots are not drawn yet.
 * @type {string | null}
 */
let wantedZoom = null;

/** @param {string} query */
export const withoutZoom = (query) => query.replace(ZOOM_FIELD, "");

/** @param {string} query */
export const wantZoom = (query) => (wantedZoom = (query.match(ZOOM_FIELD) ?? []).join(""));

export function forgetWantedZoom() {
  wantedZoom = null;
}

const drawnRanges = () => drawnFigures.flatMap(({ x_range, y_range }) => [x_range, y_range]);

/** The fields to add to the page's link. */
export function zoomFields() {
  /** @param {Range} range */
  const ends = (range) => (isRangeZoomed(range) ? `${range.start},${range.end}` : ",");
  const zooms = drawnFigures.map(({ name, x_range, y_range }) =>
    `&zoom=${name},${ends(x_range)},${ends(y_range)}`.replaceAll("+", ""),
  );
  return wantedZoom ?? (parts.display?.page ? "" : zooms.filter((zoom) => !zoom.endsWith(",,,,")).join(""));
}

/** @type {(range: Range, scale: Model, start: number, end: number) => void} */
function zoomAxis(range, scale, start, end) {
  const fitsScale = scale.type !== "LogScale" || Math.min(start, end) > 0;
  if (Number.isFinite(end - start) && start !== end && fitsScale) range.setv({ start, end });
}

/** @param {string} fields */
function showZoom(fields) {
  for (const range of drawnRanges()) range.reset();
  for (const field of new URLSearchParams(fields).getAll("zoom")) {
    const [name, ...texts] = field.split(",");
    const figure = drawnFigures.find((each) => each.name === name);
    if (!figure) continue;
    const [left, right, bottom, top] = texts.map(parseFloat);
    zoomAxis(figure.x_range, figure.x_scale, left, right);
    zoomAxis(figure.y_range, figure.y_scale, bottom, top);
  }
}

/**
 * Applies the zoom of each link that is opened, and calls `onchange` whenever the zoom has changed.
 * @param {() => void} onchange
 */
export function watchZoom(onchange) {
  let pause = 0;
  let last = wantZoom(location.search);
  function compare() {
    const before = last;
    last = zoomFields();
    if (last !== before) onchange();
  }
  on("zoom", () => {
    clearTimeout(pause);
    pause = setTimeout(compare, PAUSE_MS);
  });
  on("drawn", (figures) => {
    drawnFigures = figures;
    queueMicrotask(compare);
  });
  // A refusal, such as the wish for a file, has no plots yet to take the zoom.
  // Nor has a page that waits for a place, or for the presenter's view.
  on("idle", () => {
    if (wantedZoom === null || !parts.display || parts.full || parts.refusal?.message) return;
    [last, wantedZoom] = [wantedZoom, null];
    showZoom(last);
    compare();
  });
}
