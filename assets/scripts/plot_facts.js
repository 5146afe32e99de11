// What the server has said of each figure and layer, beyond what Bokeh needs to draw them.

/** @import { Figure, Layer } from "./bokeh_models" */
/** @import { AxisPatch, LayerFacts } from "./messages" */
import { shownFigures } from "./bokeh_internals.js";

/** @typedef {0 | 1} Side The x axis is 0, and the y axis is 1. */
/** @typedef {LayerFacts & { rows?: ArrayLike<number>, numbers?: ArrayLike<number> }} HeldFacts */

/** @type {Side[]} */
export const SIDES = [0, 1];

/** @type {WeakMap<Layer, HeldFacts>} */
const layers = new WeakMap();

/** @type {WeakMap<Figure, AxisPatch[]>} */
const axes = new WeakMap();

/** @type {(layer: Layer) => HeldFacts} */
export const factsOf = (layer) => layers.get(layer) ?? { label: "" };

/** @type {(layer: Layer, facts: HeldFacts) => void} */
export const keepFacts = (layer, facts) => void layers.set(layer, facts);

/** @type {(figure: Figure, patches: AxisPatch[]) => void} */
export const keepAxes = (figure, patches) => void axes.set(figure, patches);

/** @type {(figure: Figure, side: Side) => AxisPatch} */
export const axisOf = (figure, side) => axes.get(figure)?.[side] ?? { range: [0, 1], label: "" };

/** @type {(figure: Figure, side: Side) => import("./bokeh_models").Range} */
export const rangeOf = (figure, side) => (side ? figure.y_range : figure.x_range);

/**
 * The figures that share one of this figure's axes, itself among them.
 * @type {(figure: Figure, side: Side) => Figure[]}
 */
export const sharingAxis = (figure, side) =>
  shownFigures().filter((other) => rangeOf(other, side) === rangeOf(figure, side));

/**
 * Whether the axes of a figure measure nothing, as when they only arrange the panels of a matrix.
 * @param {Figure} figure
 */
export const hasNoScales = (figure) =>
  SIDES.every((side) => sharingAxis(figure, side).every((each) => axisOf(each, side).names?.length === 0));

/** @param {Figure} figure */
export const observingLayers = (figure) => figure.renderers.filter((layer) => factsOf(layer).observes);
