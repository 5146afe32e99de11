// A view is all that the page shows of one state. It is made by applying the server's news to another view, and it
// never changes afterwards. So the page can hold many views, and show any of them without asking the server.

/** @import { FigurePatch, LayerPatch, News, PackedColumn, Parts } from "./messages" */
/** @import { KnownRows } from "./row_details.js" */
import { ndarray } from "./bokeh_internals.js";
import { NO_ROWS, describeRows, withRowDetails } from "./row_details.js";
import { updateParts } from "./state.js";
import { isSame } from "./utilities.js";

/**
 * @typedef {object} View
 * @property {Partial<Parts>} parts
 * @property {FigurePatch[]} [figures] Each one is whole: it has its blueprint, its frame and all its layers.
 * @property {KnownRows} rows
 */

/** @type {View} */
export const EMPTY_VIEW = { parts: {}, rows: NO_ROWS };

let shown = EMPTY_VIEW;

/** @type {(values: PackedColumn, bytes: ArrayBuffer) => any} */
function unpack(values, bytes) {
  if (Array.isArray(values)) return values.map((each) => unpack(each, bytes));
  if (typeof values === "string") return values;
  const own = bytes.slice(...values.bytes);
  if (!values.returns) return ndarray(own, values);
  const half = Array.from(ndarray(own, { dtype: values.dtype }));
  return ndarray(half.concat(half.toReversed()), values);
}

/** @type {(layer: LayerPatch<PackedColumn>, bytes: ArrayBuffer) => LayerPatch} */
function unpackLayer({ data, rows, numbers, ...look }, bytes) {
  return {
    ...look,
    data: Object.fromEntries(Object.entries(data).map(([name, values]) => [name, values && unpack(values, bytes)])),
    ...(rows && { rows: unpack(rows, bytes) }),
    ...(numbers && { numbers: unpack(numbers, bytes) }),
  };
}

/** @type {(old: FigurePatch | undefined, patch: FigurePatch<PackedColumn>, bytes: ArrayBuffer) => FigurePatch} */
function patchedFigure(old, patch, bytes) {
  const base = patch.blueprint ? undefined : old;
  const layers = { ...base?.layers };
  for (const [key, packed] of Object.entries(patch.layers)) {
    const [layer, news] = [layers[Number(key)], unpackLayer(packed, bytes)];
    layers[Number(key)] = { ...layer, ...news, data: { ...layer?.data, ...news.data } };
  }
  return { ...base, ...patch, layers };
}

/**
 * Returns the view that results from some news. What they do not change is shared with the old view.
 * @type {(view: View, news: News, bytes?: ArrayBuffer) => View}
 */
export function withNews(view, { patches, row_details, ...changed }, bytes = new ArrayBuffer(0)) {
  /** @param {string} name */
  const oldFigure = (name) => view.figures?.find((figure) => figure.name === name);
  return {
    parts: { ...view.parts, ...changed },
    figures: patches?.map((patch) => patchedFigure(oldFigure(patch.name), patch, bytes)) ?? view.figures,
    rows: row_details ? withRowDetails(view.rows, row_details, (values) => unpack(values, bytes)) : view.rows,
  };
}

/** @type {<Entries extends object>(wanted: Entries, old: Partial<Entries>) => Partial<Entries>} */
const differing = (wanted, old) =>
  /** @type {any} */ (
    Object.fromEntries(Object.entries(wanted).filter(([name, each]) => !isSame(each, Reflect.get(old, name))))
  );

/** @type {(figure: FigurePatch, old: FigurePatch) => FigurePatch} */
function changesOf({ name, frame, layers }, old) {
  /** @type {FigurePatch} */
  const patch = { name, layers: {}, ...(isSame(frame, old.frame) ? {} : { frame }) };
  for (const [key, { data, ...look }] of Object.entries(layers)) {
    const before = old.layers[Number(key)];
    const [newData, newLook] = [differing(data, before?.data ?? {}), differing(look, before ?? {})];
    if (Object.keys({ ...newData, ...newLook }).length) patch.layers[Number(key)] = { ...newLook, data: newData };
  }
  return patch;
}

/** @type {(figures: FigurePatch[], old: FigurePatch[]) => FigurePatch[]} */
function patchesTo(figures, old) {
  /** @param {FigurePatch[]} all */
  const structure = (all) => all.map(({ name, blueprint, links }) => [name, blueprint, links]);
  if (!isSame(structure(figures), structure(old))) return figures;
  return figures.map((figure, index) => changesOf(figure, old[index]));
}

/**
 * Shows a view, and redraws only what differs from the one on the screen.
 * @param {View} view
 * @param {Partial<Parts>} [told] Parts that change in the same moment. Their watchers are called in any case.
 */
export function showView(view, told = {}) {
  const before = shown;
  shown = view;
  describeRows(view.rows);
  const patches = view.figures && view.figures !== before.figures && patchesTo(view.figures, before.figures ?? []);
  updateParts({ ...told, ...differing(view.parts, before.parts), ...(patches && { patches }) });
}
