// Keeps the figures up to date. The server sends each one's blueprint once, and after that only what changed.

/** @import { Figure, Layer, Range } from "./bokeh_models" */
/** @import { AxisPatch, FigurePatch, FramePatch, LayerPatch } from "./messages" */
import { fitAxes } from "./axis_text.js";
import { paintArrows, paintNames } from "./biplot_names.js";
import {
  buildModel,
  focusTargetIn,
  isOnPage,
  paintBiplotsWith,
  paintLabelsWith,
  removeFigure,
  replaceColumns,
  showFigure,
  shownFigures,
} from "./bokeh_internals.js";
import { paintQuickly } from "./bokeh_painting.js";
import { isDark, onThemeChange, setColours } from "./dark_colours.js";
import { emit, on } from "./events.js";
import { asHeld, holdAxis } from "./held_axes.js";
import { SIDES, factsOf, keepAxes, keepFacts, rangeOf } from "./plot_facts.js";
import { paintLabels } from "./plot_labels.js";
import { parts, watch } from "./state.js";
import { isRangeZoomed, isZoomed, logTicks } from "./zoom_ranges.js";

/**
 * A zoom outlasts a step, even if the axis would have had to move. It ends when the axis shows something else.
 * @type {(range: Range, patch: AxisPatch, before?: AxisPatch) => void}
 */
function patchRange(range, { range: [start, end], label, scale, names }, before) {
  if (range.reset_start === start && range.reset_end === end) return;
  const keepsZoom = isRangeZoomed(range) && !names && label === before?.label && scale === before.scale;
  range.setv({ reset_start: start, reset_end: end, ...(keepsZoom ? {} : { start, end }) });
}

/** @type {(layer: Layer, patch: LayerPatch) => void} */
function patchLayer(layer, { data, name, glyph, about, rows, numbers }) {
  if (name) layer.name = name;
  if (glyph) layer.glyph.setv(glyph);
  const held = factsOf(layer);
  keepFacts(layer, { ...(about ?? held), rows: rows ?? held.rows, numbers: numbers ?? held.numbers });
  const changed = Object.entries(data);
  if (changed.length) replaceColumns(layer.data_source, changed);
}

/**
 * Gives a figure the frame that its held ranges allow, and returns whether that differs from its last one.
 * @type {(shown: ShownFigure, before?: FramePatch) => boolean}
 */
function patchFrame(shown, before) {
  const { figure, wanted } = shown;
  const frame = wanted && asHeld(wanted, [figure.x_range, figure.y_range]);
  if (!frame || JSON.stringify(frame) === JSON.stringify(shown.frame)) return false;
  shown.frame = frame;
  keepAxes(figure, frame.axes);
  for (const side of SIDES) patchRange(rangeOf(figure, side), frame.axes[side], before?.axes[side]);
  return true;
}

/**
 * Linked axes share a range. A figure that is built again takes over its own, and with it the zoom.
 * @type {Map<string, Range>}
 */
const sharedRanges = new Map();

/** @type {(link: string, own: Range) => Range} */
function sharedRange(link, own) {
  const range = sharedRanges.get(link) ?? own;
  sharedRanges.set(link, range);
  return range;
}

function forgetUnusedRanges() {
  const used = shownFigures().flatMap(({ x_range, y_range }) => [x_range, y_range]);
  for (const [link, range] of sharedRanges) if (!used.includes(range)) sharedRanges.delete(link);
}

/** @param {FigurePatch} patch */
function buildFigure({ name, blueprint: [frame, ...layers] = [], links }) {
  const figure = /** @type {Figure} */ (buildModel(frame));
  figure.setv({ name, renderers: layers.map(buildModel) });
  for (const grid of figure.center) grid.axis = (grid.dimension ? figure.left : figure.below)[0];
  figure.x_range = sharedRange(links?.[0] || `${name}.x`, figure.x_range);
  figure.y_range = sharedRange(links?.[1] || `${name}.y`, figure.y_range);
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
 * @property {FramePatch} [wanted] The latest frame that the server has sent.
 * @property {FramePatch} [frame] That frame with the limits that its axes hold.
 * @property {DOMRectReadOnly} box The holder's size, kept so that a step need not wait for the page's layout.
 */

/**
 * A frame with the ranges that the zoom shows, and with the ticks that a log axis then needs.
 * @type {(frame: FramePatch, figure: Figure) => FramePatch}
 */
function asZoomed(frame, figure) {
  if (!isZoomed(figure)) return frame;
  const axes = frame.axes.map((axis, side) => {
    const { start, end } = rangeOf(figure, SIDES[side]);
    return {
      ...axis,
      range: [start, end],
      ...(axis.scale === "log" && !axis.names ? { ticks: logTicks(start, end) } : {}),
    };
  });
  return { ...frame, axes: /** @type {FramePatch["axes"]} */ (axes) };
}

/** @param {ShownFigure[]} shown */
function fitToHolders(shown) {
  const sized = shown.flatMap(({ figure, frame, box: { width, height } }) => {
    if (!frame || !width || !height) return [];
    const side = Math.min(width, height);
    return {
      figure,
      frame: asZoomed(frame, figure),
      ...(frame.square ? { width: side, height: side } : { width, height }),
    };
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
  paintQuickly();
  paintLabelsWith(paintLabels);
  paintBiplotsWith(paintArrows, paintNames);
  on("zoom", () => {
    const all = [...shown.values()];
    if (all.some(({ frame }) => frame?.axes.some(({ ticks }) => ticks?.length))) fitToHolders(all);
  });
  onThemeChange(() => shown.forEach(({ figure }) => setColours(figure, isDark())));

  /** @type {(patch: FigurePatch) => ShownFigure} */
  function create(patch) {
    const holder = frameOf(patch.name);
    return { figure: buildFigure(patch), structure: structureOf(patch), holder, box: holder.getBoundingClientRect() };
  }

  let scene = "";
  watch("patches", (patches) => {
    const isNewScene = scene !== (scene = `${parts.scene} ${parts.jumps}`);
    const before = new Map([...shown].map(([name, { frame }]) => [name, frame]));
    const rebuilds = patches.some(({ blueprint }) => blueprint);
    const focused = rebuilds && [...shown.values()].find(({ holder }) => holder.matches(":focus-within"))?.holder;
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
      const wanted = (each.wanted = patch.frame ?? each.wanted);
      if (wanted)
        for (const side of SIDES) holdAxis(rangeOf(each.figure, side), wanted.axes[side], isNewScene || rebuilds);
      for (const [index, layer] of Object.entries(patch.layers))
        patchLayer(each.figure.renderers[Number(index)], layer);
    }
    const moved = [...shown].filter(([name, each]) => patchFrame(each, isNewScene ? undefined : before.get(name)));
    if (moved.length || rebuilds) fitToHolders([...shown.values()]);
    for (const { figure, holder } of added) {
      showFigure(figure, holder).then(
        () => holder === focused && focusTargetIn(holder)?.focus({ preventScroll: true }),
      );
      resizing.observe(holder);
    }
    if (rebuilds) forgetUnusedRanges();
    emit("drawn", shownFigures());
  });
}
