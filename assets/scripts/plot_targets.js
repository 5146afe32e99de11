// Finds what lies at a place in a plot, and says what it is: a point, a curve with its band, a bar or a cell.

/** @import { PlotGeometry } from "./bokeh_internals.js" */
/** @import { Figure, Layer } from "./bokeh_models" */
/** @import { Point } from "./messages" */
import { axisWriter } from "./axis_values.js";
import { shownFigures } from "./bokeh_internals.js";
import { numberText } from "./number_text.js";
import { SIDES, axisOf, factsOf, hasNoScales, rangeOf } from "./plot_facts.js";
import { detailsOf } from "./row_details.js";
import { clamp } from "./utilities.js";

/** @typedef {[name: string, value: string, colour?: string]} TipLine */
/**
 * @typedef {object} Target
 * @property {Point} at Its place, in the data's units.
 * @property {string} title
 * @property {TipLine[]} lines
 * @property {number} [row] The number in the file, if it is an observation.
 * @property {string} [note]
 * @property {() => Target | null} [again] Gives the same observation after new data, if it is still drawn.
 */

/** An observation wins over a ring or a marker that is this much nearer, in pixels. */
const HEAD_START = 2;
const [MOST_CURVES, CURVE_STOPS, PICTURE_SHADES] = [10, 40, 127];

/** @type {(figure: Figure, ...glyphs: string[]) => Layer[]} */
function layersOf(figure, ...glyphs) {
  const onlyObservations = hasNoScales(figure);
  return figure.renderers.filter((layer) => {
    const { observes, is_background } = factsOf(layer);
    const isGuide = is_background || layer.tags.includes("guide") || layer.glyph.type === "Segment";
    const isTold = observes || !(onlyObservations || isGuide);
    return isTold && glyphs.includes(layer.glyph.type) && layer.data_source.get_length() > 0;
  });
}

/** @param {Layer} layer */
const colourOf = ({ glyph }) => glyph.fill_color?.value ?? glyph.line_color?.value;

/** @type {(lines: TipLine[]) => TipLine[]} */
const filled = (lines) => lines.filter(([, value]) => value);

/** @type {(plot: PlotGeometry, pixels: Point) => boolean} */
export const isInView = ({ inner }, [x, y]) =>
  inner.left <= x && x <= inner.right && inner.top <= y && y <= inner.bottom;

// Points

/**
 * A rug's observation is at the end of its segment.
 * @type {(layer: Layer) => Point[]}
 */
export function pointsOf({ data_source: { data } }) {
  const [x = [], y] = [data.x ?? data.x1, data.y ?? data.y1];
  return Array.from(x, (across, index) => [across, y[index]]);
}

/** @type {(figure: Figure, layer: Layer, index: number, at: Point) => Target} */
function pointTarget(figure, layer, index, at) {
  const { label, observes, rows, is_displaced } = factsOf(layer);
  const sides = is_displaced ? [] : SIDES.slice(0, layer.glyph.type === "Segment" ? 1 : 2);
  const axes = sides.map((side) => axisWriter(figure, side));
  const places = axes.map((axis, side) => /** @type {TipLine} */ ([axis.title, axis.text(at[side])]));
  if (!observes || !rows) return { at, title: label, lines: filled(places) };

  const row = rows[index % rows.length];
  const { label: name, cells } = detailsOf(row);
  // An axis that shows a column of the table gives way to the row's exact value.
  const lines = places.map(([title, text], side) => {
    const same = cells.findIndex(({ name, value, is_date, text: exact }) => {
      const place = Number(value) * (is_date ? 86_400_000 : 1);
      const isEqual = exact === text || Math.abs(place - at[side]) <= 1e-6 * Math.abs(place);
      return isEqual && (!title || title.includes(name.slice(0, 6)));
    });
    const isMoved = cells.some((cell) => cell.title === title);
    const [cell] = same < 0 ? [{ title: isMoved ? `${title}, as drawn` : title, text }] : cells.splice(same, 1);
    return /** @type {TipLine} */ ([cell.title, cell.text]);
  });
  for (const { title, text } of cells) if (text !== name) lines.push([title, text]);
  const isKnown = /^(Data|Observations)$/.test(label) || lines.some(([, text]) => text === label);
  const number = `Row ${row.toLocaleString("en-GB")}`;
  const note = [name && number, !isKnown && label].filter(Boolean).join(" · ");
  function again() {
    const [now, place] = [factsOf(layer).rows ?? [], pointsOf(layer)[index]];
    const isKept = place && now[index % now.length] === row;
    return isKept && shownFigures().includes(figure) ? pointTarget(figure, layer, index, place) : null;
  }
  return { at, row, title: name || number, note, lines: filled(lines), again };
}

/** @type {(plot: PlotGeometry, place: Point, reach: number) => Target | null} */
function pointAt(plot, [across, down], reach) {
  /** @type {{ layer: Layer, index: number, at: Point, distance: number }[]} */
  const near = [];
  for (const layer of layersOf(plot.figure, "Scatter", "Segment")) {
    const foot = layer.data_source.data.y0;
    pointsOf(layer).forEach((at, index) => {
      const [x, y] = plot.toPixels(at);
      if (!(Math.abs(x - across) <= reach) || !isInView(plot, [x, y])) return;
      const nearestY = foot ? clamp(down, y, plot.toPixels([at[0], foot[index]])[1]) : y;
      const distance = Math.hypot(x - across, nearestY - down);
      if (distance <= reach)
        near.push({ layer, index, at, distance: distance - (factsOf(layer).observes ? HEAD_START : 0) });
    });
  }
  if (!near.length) return null;
  const { layer, index, at } = near.reduce((best, each) => (each.distance <= best.distance ? each : best));
  const target = pointTarget(plot.figure, layer, index, at);
  const twins = near.filter((each) => each.at[0] === at[0] && each.at[1] === at[1] && factsOf(each.layer).observes);
  const others = new Set(twins.map((each) => factsOf(each.layer).rows?.[each.index] ?? target.row)).size - 1;
  if (others > 0) target.note = [target.note, `${others} more drawn here`].filter(Boolean).join(" · ");
  return target;
}

// Curves

/**
 * Whether a line is a function of x. If it holds several, each has a gap before it.
 * @type {(x: ArrayLike<number>, y: ArrayLike<number>) => boolean}
 */
const runsRightwards = (x, y) => Array.from(x).every((at, k) => !(at < x[k - 1]) || Number.isNaN(y[k] + y[k - 1]));

/**
 * The heights at which a path passes an x. A band's outline passes it twice.
 * @type {(layer: Layer, at: number) => number[]}
 */
function heightsAt({ data_source: { data } }, at) {
  const heights = [];
  for (let k = 1; k < data.x.length; k++) {
    const [start, end] = [data.x[k - 1], data.x[k]];
    const height = data.y[k - 1] + ((at - start) / (end - start)) * (data.y[k] - data.y[k - 1]);
    if (start < at !== end < at && Number.isFinite(height)) heights.push(height);
  }
  return heights;
}

/** @param {Figure} figure */
const curvesOf = (figure) =>
  layersOf(figure, "Line").filter(({ data_source: { data } }) => runsRightwards(data.x, data.y));

/**
 * An area that stands on 0 only fills a curve, and is no band.
 * @type {(figure: Figure, x: number) => { layer: Layer, ends: number[] }[]}
 */
const bandsAt = (figure, x) =>
  layersOf(figure, "Patch")
    .map((layer) => ({ layer, ends: heightsAt(layer, x).toSorted((a, b) => a - b) }))
    .filter(({ layer, ends }) => ends.length === 2 && (ends[0] !== 0 || factsOf(layer).label));

/**
 * A plot of several curves can leave their names to the legend of another plot, which has the same colours.
 * @type {(figure: Figure, curve: Layer) => string | undefined}
 */
function nameOf(figure, curve) {
  const lines = layersOf(figure, "Line");
  const isAmbiguous = lines.some((other) => !factsOf(other).label && colourOf(other) !== colourOf(curve));
  const others = isAmbiguous ? shownFigures().flatMap((each) => layersOf(each, "Line")) : [];
  const alike = others.filter((other) => colourOf(other) === colourOf(curve));
  return [curve, ...alike].map((layer) => factsOf(layer).label).find(Boolean);
}

/** @type {(figure: Figure, at: Point) => Target} */
function curveTarget(figure, at) {
  const [across, up] = SIDES.map((side) => axisWriter(figure, side));
  /** @type {TipLine[]} */
  const lines = curvesOf(figure).flatMap((layer) => {
    const [height] = heightsAt(layer, at[0]).toSorted((a, b) => Math.abs(a - at[1]) - Math.abs(b - at[1]));
    return height === undefined ? [] : [[nameOf(figure, layer) ?? up.title, up.text(height), colourOf(layer)]];
  });
  let note = "";
  const bands = bandsAt(figure, at[0]).slice(0, MOST_CURVES);
  for (const { layer, ends } of bands.toReversed()) {
    const own = lines.findIndex(([, , colour]) => colour === colourOf(layer));
    const text = up.between(ends[0], ends[1]);
    if (factsOf(layer).label) lines.push([factsOf(layer).label, text]);
    else if (own < 0) lines.push(["Band", text]);
    else if (text) [lines[own][1], note] = [`${lines[own][1]} (${text})`, "The band is in brackets."];
  }
  const place = across.text(at[0]);
  const title = place && across.title ? `${across.title} = ${place}` : place;
  return { at, title, note, lines: filled(lines).slice(0, MOST_CURVES) };
}

/**
 * The nearest place on a curve, if one is within reach.
 * @type {(plot: PlotGeometry, place: Point, reach: number) => Point | undefined}
 */
function placeOnCurve(plot, [across, down], reach) {
  // A steep curve passes near the pointer at another x than the pointer's own.
  const curves = curvesOf(plot.figure);
  for (const shift of [0, -reach / 2, reach / 2, -reach, reach]) {
    const [x] = plot.toData([across + shift, down]);
    /** @param {number} y */
    const away = (y) => Math.abs(plot.toPixels([x, y])[1] - down);
    const [height] = curves.flatMap((layer) => heightsAt(layer, x)).toSorted((a, b) => away(a) - away(b));
    if (away(height) <= reach) return [x, height];
  }
}

/** @type {(plot: PlotGeometry, place: Point) => Target | null} */
function bandAt(plot, place) {
  const [x, y] = plot.toData(place);
  const isInside = bandsAt(plot.figure, x).some(({ ends }) => ends[0] <= y && y <= ends[1]);
  return isInside ? curveTarget(plot.figure, [x, y]) : null;
}

// Bars and cells

/** @type {(figure: Figure, at: Point, number: string) => Target} */
function cellTarget(figure, at, number) {
  const axes = SIDES.map((side) => axisWriter(figure, side));
  // A square matrix can leave out the names of its columns, which are those of its rows.
  const [columns, rows] = SIDES.map((side) => axisOf(figure, side).range.toSorted((a, b) => a - b));
  const likeRow = String(columns) === String(rows) ? axes[1].text(at[0]) : "";
  /** An axis from 0 to 1 only orders its cells. */
  const position = (/** @type {number} */ side) =>
    [columns, rows][side][1] > 1 ? `number ${Math.round(at[side])}` : "";
  const names = axes.map(({ title, hasWords, text }, side) => {
    const name = text(at[side]) || (side ? "" : likeRow) || position(side);
    return /** @type {TipLine} */ ([title || (hasWords ? ["Column", "Row"][side] : ""), name]);
  });
  return { at, title: number, lines: filled(names).toReversed() };
}

/** @type {(figure: Figure, layer: Layer, index: number) => Target} */
function barTarget(figure, layer, index) {
  const { left, right, bottom, top, color } = layer.data_source.data;
  const ends = [
    [left[index], right[index]],
    [bottom[index], top[index]],
  ].map((pair) => pair.toSorted((a, b) => a - b));
  const at = /** @type {Point} */ (ends.map(([low, high]) => (low + high) / 2));
  const { label, numbers } = factsOf(layer);
  if (layer.tags.includes("cells"))
    return cellTarget(figure, at, numberText((numbers?.length ? numbers : color)[index], 3));

  const axes = SIDES.map((side) => axisWriter(figure, side));
  const length = axes[1].hasWords || !axes[1].text(at[1]) ? 0 : 1;
  const lines = axes.map(({ title, hasWords, text, between }, side) => {
    const [low, high] = ends[side];
    const isAtWholeNumber = high - low < 0.9 && Math.abs(at[side] - Math.round(at[side])) < 1e-4 && high - low > 0.55;
    if (hasWords || (side !== length && isAtWholeNumber)) return /** @type {TipLine} */ ([title, text(at[side])]);
    return /** @type {TipLine} */ ([
      title,
      side === length && low * high === 0 ? text(low + high) : between(low, high),
    ]);
  });
  return { at, title: label, lines: filled(length ? lines : lines.toReversed()) };
}

/** @type {(plot: PlotGeometry, place: Point, reach: number) => Target | null} */
function barAt(plot, [across, down], reach) {
  // A very short or thin bar can be pointed at from beside it.
  for (const slack of [0, reach / 2]) {
    for (const layer of layersOf(plot.figure, "Quad").toReversed()) {
      const { left, right, bottom, top } = layer.data_source.data;
      const index = Array.from(left).findIndex((_, k) => {
        const [[x0, y0], [x1, y1]] = [plot.toPixels([left[k], bottom[k]]), plot.toPixels([right[k], top[k]])];
        const isBeside = Math.abs(2 * across - x0 - x1) <= Math.abs(x1 - x0) + 2 * slack;
        return x0 !== x1 && y0 !== y1 && isBeside && Math.abs(2 * down - y0 - y1) <= Math.abs(y1 - y0) + 2 * slack;
      });
      if (index >= 0) return barTarget(plot.figure, layer, index);
    }
  }
  return null;
}

/**
 * A picture travels as 255 shades, with the number that each stands for. That gives about two digits.
 * @type {(plot: PlotGeometry, place: Point) => Target | null}
 */
function pictureCellAt(plot, place) {
  const [layer] = layersOf(plot.figure, "Image");
  if (!layer) return null;
  const [{ x, y, dw, dh, image }, { numbers = [] }] = [layer.data_source.data, factsOf(layer)];
  const shades = /** @type {ArrayLike<number> & { shape: number[] }} */ (/** @type {unknown} */ (image[0]));
  const [[rows, columns], [across, up]] = [shades.shape, plot.toData(place)];
  const column = Math.floor((columns * (across - x[0])) / dw[0]);
  const row = Math.floor((rows * (up - y[0])) / dh[0]);
  if (column < 0 || column >= columns || row < 0 || row >= rows) return null;
  const index = PICTURE_SHADES + shades[row * columns + column];
  const [number, side] = [numbers[index], Math.sign(numbers[index])];
  if (Number.isNaN(side)) return null;
  const words = Number.isFinite(number)
    ? `About ${numberText(number, 6)}`
    : `${numberText(numbers[index - side], 6)} or ${side > 0 ? "more" : "less"}`;
  const at = /** @type {Point} */ ([x[0] + ((column + 0.5) * dw[0]) / columns, y[0] + ((row + 0.5) * dh[0]) / rows]);
  return cellTarget(plot.figure, at, words);
}

// All kinds together

/**
 * What lies at a place, which is in pixels. A point must lie within `reach` of it.
 * @type {(plot: PlotGeometry, place: Point, reach: number) => Target | null}
 */
export function targetAt(plot, place, reach) {
  if (!isInView(plot, place)) return null;
  const [point, bar] = [pointAt(plot, place, reach), barAt(plot, place, reach)];
  // Among crowded points a curve could never be reached, so it wins over a point that is only nearby.
  const isOnPoint = point && Math.hypot(...plot.toPixels(point.at).map((at, side) => at - place[side])) <= reach / 2;
  const onCurve = isOnPoint ? undefined : placeOnCurve(plot, place, point || bar ? reach / 3 : reach);
  const found = onCurve ? curveTarget(plot.figure, onCurve) : point;
  const target = found ?? bar ?? pictureCellAt(plot, place) ?? bandAt(plot, place);
  return target?.row || target?.lines.length ? target : null;
}

/**
 * What the keyboard steps through, from left to right: the observations in view, or else whatever the plot has.
 * @type {(plot: PlotGeometry) => { at: Point, target: () => Target }[]}
 */
export function stopsOf(plot) {
  const { figure } = plot;
  /** @param {Layer} layer */
  const points = (layer) => pointsOf(layer).map((at, k) => ({ at, target: () => pointTarget(figure, layer, k, at) }));
  /** @param {Layer} layer */
  const bars = (layer) =>
    Array.from(layer.data_source.data.left, (_, k) => barTarget(figure, layer, k)).map((target) => ({
      at: target.at,
      target: () => target,
    }));
  const curve = () =>
    Array.from({ length: CURVE_STOPS }, (_, k) => {
      const [x] = plot.toData([plot.inner.left + ((k + 0.5) / CURVE_STOPS) * plot.inner.width, 0]);
      const at = /** @type {Point} */ ([x, curvesOf(figure).flatMap((layer) => heightsAt(layer, x))[0]]);
      return { at, target: () => curveTarget(figure, at) };
    });
  const every = layersOf(figure, "Scatter", "Segment");
  const kinds = [
    () => every.filter((layer) => factsOf(layer).observes).flatMap(points),
    () => [...layersOf(figure, "Quad").flatMap(bars), ...every.flatMap(points)],
  ];
  const [observations, others] = kinds.map((kind) => kind().filter(({ at }) => isInView(plot, plot.toPixels(at))));
  const stops = observations.length ? observations : others.length > 2 ? others : [...others, ...curve()];
  const [rightwards, upwards] = SIDES.map((side) => Math.sign(rangeOf(figure, side).end - rangeOf(figure, side).start));
  return stops
    .filter(({ at }) => isInView(plot, plot.toPixels(at)))
    .sort((a, b) => rightwards * (a.at[0] - b.at[0]) || upwards * (b.at[1] - a.at[1]));
}

/**
 * The curves and bands at a place's x, for the keyboard, which cannot aim at a line.
 * @type {(plot: PlotGeometry, place: Point) => Target | null}
 */
export function curvesAbove(plot, place) {
  const [x, y] = plot.toData(place);
  const heights = curvesOf(plot.figure).flatMap((layer) => heightsAt(layer, x));
  const [height] = heights.toSorted((a, b) => Math.abs(a - y) - Math.abs(b - y));
  return height === undefined ? null : curveTarget(plot.figure, [x, height]);
}
