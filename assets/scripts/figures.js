// Keeps the figures up to date. The server sends each one's blueprint once, and after that only what changed.

/** @import { Figure, Range } from "./bokeh_models" */
/** @import { AxisPatch, FigurePatch, FramePatch, PackedColumn } from "./messages" */
import { fitAxes } from "./axis_text.js";
import { paintArrows, paintNames } from "./biplot_names.js";
import {
  buildModel,
  isOnPage,
  ndarray,
  paintBiplotsWith,
  paintLabelsWith,
  removeFigure,
  replaceColumns,
  showFigure,
  shownFigures,
} from "./bokeh_internals.js";
import { isDark, onThemeChange, setColours } from "./dark_colours.js";
import { emit } from "./events.js";
import { paintLabels } from "./plot_labels.js";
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

/** @type {(range: Range, patch: AxisPatch) => void} */
function patchRange(range, { range: [start, end] }) {
  // A zoom outlasts a step, unless the axis itself has to move.
  if (range.reset_start !== start || range.reset_end !== end)
    range.setv({ start, end, reset_start: start, reset_end: end });
}

/** @type {(figure: Figure, patch: FigurePatch) => void} */
function patchFigure(figure, { frame, layers }) {
  if (frame) {
    patchRange(figure.x_range, frame.axes[0]);
    patchRange(figure.y_range, frame.axes[1]);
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
  setColours(figure, isDark());
  return figure;
}

/** @param {FigurePatch} patch */
const structureOf = ({ blueprint, links }) => JSON.stringify([blueprint, links]);

/**
 * @typedef {object} ShownFigure
 * @property {Figure} figure
 * @property {string} structure
 * @property {HTMLElement} holder
 * @property {FramePatch} [frame] The latest that the server has sent.
 * @property {DOMRectReadOnly} box The holder's size, kept so that a step need not wait for the page's layout.
 */

/** @param {ShownFigure[]} shown */
function fitToHolders(shown) {
  const sized = shown.flatMap(({ figure, frame, box: { width, height } }) => {
    if (!frame || !width || !height) return [];
    const side = Math.min(width, height);
    return { figure, frame, ...(frame.square ? { width: side, height: side } : { width, height }) };
  });
  fitAxes(sized);
}

/** @param {(name: string) => HTMLElement} frameOf Gives the element that holds the plot of a name. */
export function showFigures(frameOf) {
  /** @type {Map<string, ShownFigure>} */
  const shown = new Map();
  const resizing = new ResizeObserver((entries) => {
    for (const each of shown.values())
      each.box = entries.find(({ target }) => target === each.holder)?.contentRect ?? each.box;
    fitToHolders([...shown.values()]);
  });
  paintLabelsWith(paintLabels);
  paintBiplotsWith(paintArrows, paintNames);
  onThemeChange(() => shown.forEach(({ figure }) => setColours(figure, isDark())));

  /** @type {(patch: FigurePatch) => ShownFigure} */
  function create(patch) {
    const holder = frameOf(patch.name);
    return { figure: buildFigure(patch), structure: structureOf(patch), holder, box: holder.getBoundingClientRect() };
  }

  watch("patches", (patches) => {
    for (const [name, { figure, structure, holder }] of shown) {
      const patch = patches.find((each) => each.name === name);
      if (patch && (!patch.blueprint || (structureOf(patch) === structure && isOnPage(figure)))) continue;
      shown.delete(name);
      resizing.unobserve(holder);
      removeFigure(figure);
    }
    const added = [];
    for (const patch of patches) {
      const each = shown.get(patch.name) ?? create(patch);
      if (!shown.has(patch.name)) added.push(each);
      shown.set(patch.name, each);
      each.frame = patch.frame ?? each.frame;
      patchFigure(each.figure, patch);
    }
    if (patches.some(({ frame }) => frame)) fitToHolders([...shown.values()]);
    for (const { figure, holder } of added) {
      showFigure(figure, holder);
      resizing.observe(holder);
    }
    emit("drawn", shownFigures());
  });
}
