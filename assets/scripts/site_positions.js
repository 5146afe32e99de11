// Finds the position of a static site's grid to which a control, a tap or a drag leads.

/** @import { Dimension, Grid, Spots } from "./site_messages" */
import { geometryOf } from "./bokeh_internals.js";

/** How many stops of a slider are loaded ahead, on each side. */
const STOPS_AHEAD = 8;

/** @param {string} position */
const indicesOf = (position) => (position ? position.split(",").map(Number) : []);

/** @param {Grid} grid */
export const startOf = ({ dimensions }) => dimensions.map(({ start }) => start).join();

/** @type {(distances: number[]) => number} */
const indexOfLeast = (distances) => distances.indexOf(Math.min(...distances));

/** @type {(grid: Grid, position: string, name: string, option: number) => string} */
function withOption(grid, position, name, option) {
  const { excludes = [] } = grid.dimensions.find((each) => each.name === name) ?? {};
  const indices = indicesOf(position);
  const moved = grid.dimensions.map((each, k) =>
    each.name === name ? option : excludes.includes(each.name) ? each.start : indices[k],
  );
  return Object.hasOwn(grid.queries, moved.join()) ? moved.join() : position;
}

/**
 * A slider takes its nearest option. After the last seed comes the first.
 * @type {(dimension: Dimension, texts: string[]) => number}
 */
function optionFor({ kind, options, places }, texts) {
  const value = Number(texts[0]);
  if (kind === "slider" && Number.isFinite(value))
    return indexOfLeast(places.map((place) => Math.abs((place ?? Infinity) - value)));
  const found = options.findIndex((option) => JSON.stringify(option) === JSON.stringify(texts));
  return kind === "seed" ? Math.max(found, 0) : found;
}

/** @type {(grid: Grid, position: string, name: string, texts: string[]) => string} */
export function afterSetting(grid, position, name, texts) {
  const dimension = grid.dimensions.find((each) => each.name === name);
  return dimension ? withOption(grid, position, name, optionFor(dimension, texts)) : position;
}

/** @type {(grid: Grid, position: string, spots: Spots, at: { name: string, x: number, y: number }) => string} */
export function afterGesture(grid, position, spots, { name, x, y }) {
  const plot = geometryOf(name);
  if (!plot) return position;
  const [across, down] = plot.toPixels([x, y]);
  for (const [setting, places] of Object.entries(spots)) {
    const pixels = places.map(([spotX, spotY]) => plot.toPixels([spotX ?? x, spotY ?? y]));
    // A log axis has no place for a spot at zero.
    const distances = pixels.map(([left, top]) => Math.hypot(left - across, top - down));
    const nearest = indexOfLeast(distances.map((distance) => (Number.isNaN(distance) ? Infinity : distance)));
    position = withOption(grid, position, setting, places[nearest][2]);
  }
  return position;
}

/**
 * The positions that one more move of any control is likely to reach.
 * @type {(grid: Grid, position: string) => string[]}
 */
export function neighboursOf(grid, position) {
  const indices = indicesOf(position);
  return grid.dimensions.flatMap(({ name, options }, k) => {
    // The last dimension runs along the files. A move in any other one leaps from file to file.
    const reach = k === indices.length - 1 ? STOPS_AHEAD : 2;
    const near = [...options.keys()].filter((option) => Math.abs(option - indices[k]) <= reach);
    return near.map((option) => withOption(grid, position, name, option));
  });
}
