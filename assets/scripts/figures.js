// Keeps the figures up to date. The server sends each one's blueprint once, and after that only what changed.

/** @import { Axis, Figure, Range } from "./bokeh_models" */
/** @import { AxisPatch, FigurePatch, PackedColumn } from "./messages" */
import {
  buildModel,
  isOnPage,
  ndarray,
  plainText,
  removeFigure,
  replaceColumns,
  showFigure,
  shownFigures,
} from "./bokeh_internals.js";
import { emit } from "./events.js";
import { arrays, watch } from "./state.js";

/** @type {(values: PackedColumn) => unknown} */
function unpack(values) {
  if (Array.isArray(values)) return values.map(unpack);
  if (typeof values === "string") return values;
  const bytes = arrays.slice(...values.bytes);
  if (!values.returns) return ndarray(bytes, values);
  const half = [...ndarray(bytes, { dtype: values.dtype })];
  return ndarray([...half, ...half.toReversed()], values);
}

/** @type {(axis: Axis, range: Range, patch: AxisPatch) => void} */
function patchAxis(axis, range, { range: [start, end], label, ticks, names = [] }) {
  // A zoom outlasts a step, unless the axis itself has to move.
  if (range.reset_start !== start || range.reset_end !== end)
    range.setv({ start, end, reset_start: start, reset_end: end });
  if ((axis.axis_label?.text ?? "") !== label) axis.axis_label = label ? plainText(label) : null;
  if (ticks) axis.ticker.ticks = ticks;
  const before = [...axis.major_label_overrides].map(([at, { text }]) => [at, text]);
  const wanted = ticks ? names.map((name, index) => /** @type {const} */ ([ticks[index], name])) : [];
  if (JSON.stringify(before) !== JSON.stringify(wanted)) {
    axis.major_label_overrides = new Map(wanted.map(([at, name]) => [at, plainText(name)]));
  }
}

/** @type {(figure: Figure, patch: FigurePatch) => void} */
function patchFigure(figure, { frame, layers }) {
  if (frame) {
    const [across, up] = [figure.below[0], figure.left[0]];
    patchAxis(across, figure.x_range, frame.axes[0]);
    patchAxis(up, figure.y_range, frame.axes[1]);
    if (across.type === "LinearAxis") across.ticker.desired_num_ticks = frame.most_ticks;
    figure.min_border_left = frame.margin;
  }
  for (const [index, { data, name, glyph }] of Object.entries(layers)) {
    const layer = figure.renderers[Number(index)];
    if (name) layer.name = name;
    if (glyph) layer.glyph.setv(glyph);
    const changed = Object.entries(data);
    if (changed.length)
      replaceColumns(
        layer.data_source,
        changed.map(([column, values]) => [column, unpack(values)]),
      );
  }
}

/** @type {Map<string, Range>} */
const sharedRanges = new Map();

/** @type {(link: string | undefined, own: Range) => Range} */
function sharedRange(link, own) {
  if (!link) return own;
  const range = sharedRanges.get(link) ?? own;
  sharedRanges.set(link, range);
  return range;
}

/** @param {FigurePatch} patch */
function buildFigure({ name, blueprint: [frame, ...layers] = [], links }) {
  const figure = /** @type {Figure} */ (buildModel(frame));
  figure.setv({ name, renderers: layers.map(buildModel) });
  for (const grid of figure.center) grid.axis = (grid.dimension ? figure.left : figure.below)[0];
  figure.x_range = sharedRange(links?.[0], figure.x_range);
  figure.y_range = sharedRange(links?.[1], figure.y_range);
  return figure;
}

/** @param {FigurePatch} patch */
const structureOf = ({ blueprint, links }) => JSON.stringify([blueprint, links]);

/** @param {(name: string) => HTMLElement} frameOf Gives the element that holds the plot of a name. */
export function showFigures(frameOf) {
  /** @type {Map<string, { figure: Figure, structure: string }>} */
  const shown = new Map();
  watch("patches", (patches) => {
    for (const [name, { figure, structure }] of shown) {
      const patch = patches.find((each) => each.name === name);
      if (patch && (!patch.blueprint || (structureOf(patch) === structure && isOnPage(figure)))) continue;
      shown.delete(name);
      removeFigure(figure);
    }
    for (const patch of patches) {
      const figure = shown.get(patch.name)?.figure ?? buildFigure(patch);
      patchFigure(figure, patch);
      if (shown.has(patch.name)) continue;
      shown.set(patch.name, { figure, structure: structureOf(patch) });
      showFigure(figure, frameOf(patch.name));
    }
    emit("drawn", shownFigures());
  });
}
