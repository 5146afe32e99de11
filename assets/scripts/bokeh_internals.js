// The uses of private parts of Bokeh or Panel: Bokeh's inner modules, its views, and the elements that they draw.
// But for bokeh_painting.js, the other scripts touch only the public properties of models. tsc checks this file
// against the installed Bokeh.

/** @import { DataSource, Figure, Model, PlainText } from "./bokeh_models" */
/** @import { PackedArray, Point } from "./messages" */
/** @import { Plot, PlotView } from "bokehjs/models/plots/plot" */
import { sleep } from "./utilities.js";

/**
 * @typedef {{
 *   "base": typeof import("bokehjs/base"),
 *   "core/build_views": typeof import("bokehjs/core/build_views"),
 *   "core/dom": typeof import("bokehjs/core/dom"),
 *   "core/serialization/deserializer": typeof import("bokehjs/core/serialization/deserializer"),
 *   "core/util/color": typeof import("bokehjs/core/util/color"),
 *   "core/util/ndarray": typeof import("bokehjs/core/util/ndarray"),
 *   "core/util/object": typeof import("bokehjs/core/util/object"),
 *   "core/visuals/visual": typeof import("bokehjs/core/visuals/visual"),
 *   "document": typeof import("bokehjs/document/index"),
 *   "models/formatters/customjs_tick_formatter": typeof import("bokehjs/models/formatters/customjs_tick_formatter"),
 *   "models/glyphs/glyph": typeof import("bokehjs/models/glyphs/glyph"),
 *   "models/glyphs/scatter": typeof import("bokehjs/models/glyphs/scatter"),
 *   "models/glyphs/segment": typeof import("bokehjs/models/glyphs/segment"),
 *   "models/glyphs/text": typeof import("bokehjs/models/glyphs/text"),
 *   "models/plots/plot": typeof import("bokehjs/models/plots/plot"),
 *   "models/renderers/glyph_renderer": typeof import("bokehjs/models/renderers/glyph_renderer"),
 *   "models/sources/cds_view": typeof import("bokehjs/models/sources/cds_view"),
 *   "models/text/mathjax/index": typeof import("bokehjs/models/text/mathjax/index"),
 *   "models/text/plain_text": typeof import("bokehjs/models/text/plain_text"),
 * }} Modules
 */

/** @type {{ index: typeof import("bokehjs/index").index, require<Name extends keyof Modules>(name: Name): Modules[Name] }} */
export const Bokeh = Reflect.get(window, "Bokeh");

/** @type {(figure: Figure) => Plot} */
const asPlot = (figure) => /** @type {any} */ (figure);

/** @type {(plot: import("bokehjs/core/has_props").HasProps) => Figure} */
const asFigure = (plot) => /** @type {any} */ (plot);

// Models

/**
 * Builds a new model from one of the server's blueprints.
 * @param {string} json
 */
export function buildModel(json) {
  const { Deserializer } = Bokeh.require("core/serialization/deserializer");
  return new Deserializer(Bokeh.require("base").default_resolver).decode(JSON.parse(json));
}

/**
 * A label in which $$ does not start mathematics.
 * @param {string} text
 * @returns {PlainText}
 */
export function plainText(text) {
  const { PlainText } = Bokeh.require("models/text/plain_text");
  return new PlainText({ text });
}

/**
 * Bokeh's typed array, which also knows its shape.
 * @param {ArrayBuffer | number[]} values
 * @param {{ dtype: PackedArray["dtype"], shape?: number[] }} layout
 */
export function ndarray(values, layout) {
  const array = Bokeh.require("core/util/ndarray").ndarray(values, layout);
  return /** @type {Iterable<number>} */ (array);
}

/**
 * Replaces some of a source's columns, without Bokeh's slow comparison of the old values with the new.
 * @param {DataSource} source
 * @param {[name: string, values: unknown][]} columns
 */
export function replaceColumns(source, columns) {
  const held = Bokeh.require("core/util/object").entries(source.data);
  source.setv({ data: Object.fromEntries([...held, ...columns]) }, { check_eq: false });
}

/**
 * The red, green and blue of a colour in any form that Bokeh takes, from 0 to 255.
 * @param {string} colour
 */
export const rgbOf = (colour) => Bokeh.require("core/util/color").color2rgba(colour).slice(0, 3);

/**
 * Each model of a figure, with the colours and palettes that its blueprint set.
 * @type {(figure: Figure) => [Model, Record<string, unknown>][]}
 */
export function colourProperties(figure) {
  return [...asPlot(figure).references()].map((model) => {
    const colours = [...model].filter(({ attr, dirty }) => dirty && /(_color|^palette)$/.test(attr));
    return [asFigure(model), Object.fromEntries(colours.map((property) => [property.attr, property.get_value()]))];
  });
}

// Views

/** The figures belong to a document of their own, so that Bokeh does not send their changes to the server. */
const figureDocument = new (Bokeh.require("document").Document)();

export const shownFigures = () => figureDocument.roots().map(asFigure);

/** @param {Figure} figure */
const viewOf = (figure) => /** @type {PlotView | null} */ (Bokeh.index.get(asPlot(figure)));

/**
 * @param {Figure} figure
 * @param {HTMLElement} holder
 */
export async function showFigure(figure, holder) {
  const plot = asPlot(figure);
  figureDocument.add_root(plot);
  const view = await Bokeh.require("core/build_views").build_view(plot, { parent: null, owner: Bokeh.index });
  if (!shownFigures().includes(figure)) return view.remove(); // it was removed in the meantime
  view.build(holder);
  view.canvas_view.events_el.style.outline = "none"; // the holder shows the keyboard's focus
  Bokeh.index.add(view);
}

/** @param {Figure} figure */
export function removeFigure(figure) {
  const view = viewOf(figure);
  if (view) {
    Bokeh.index.delete(view);
    view.remove();
  }
  figureDocument.remove_root(asPlot(figure));
}

/** @param {Figure} figure */
export const isOnPage = (figure) => viewOf(figure)?.el.isConnected ?? false;

/**
 * The element that takes the keyboard's focus for the figure in a holder, if it holds one.
 * @param {HTMLElement} holder
 */
export const focusTargetIn = (holder) =>
  shownFigures()
    .map(viewOf)
    .find((view) => view?.el.parentElement === holder)?.canvas_view.events_el;

/** @typedef {{ text: string, x: number, y: number }} Label */

/**
 * @typedef {object} LabelLayer
 * @property {Label[]} labels Their places are in pixels.
 * @property {DOMRect} frame The area between the axes.
 * @property {number} size
 * @property {string} font
 * @property {string} colour
 * @property {boolean} standsAbove Whether a label stands on its place, and is not centred on it.
 * @property {string | null} plot The name of its plot.
 * @property {boolean} areCells Whether the labels are the numbers of a heat map.
 */

/**
 * Replaces the way in which Bokeh paints a layer of text, which lets labels overlap and cuts them at the frame.
 * @param {(context: CanvasRenderingContext2D, layer: LabelLayer) => void} paint
 */
export function paintLabelsWith(paint) {
  /** @type {(this: import("bokehjs/models/glyphs/text").TextView, context: CanvasRenderingContext2D, rows: number[]) => void} */
  function paintLayer(context, rows) {
    if (!rows.length) return;
    const { font, font_size, color, baseline } = this.visuals.text.values(rows[0]);
    const { model, frame } = this.renderer.plot_view;
    paint(context, {
      labels: Array.from(rows, (row) => ({ text: this.text.get(row) ?? "", x: this.sx[row], y: this.sy[row] })),
      frame: new DOMRect(frame.bbox.left, frame.bbox.top, frame.bbox.width, frame.bbox.height),
      size: parseFloat(font_size),
      font,
      colour: Bokeh.require("core/util/color").color2css(color),
      standsAbove: baseline === "bottom",
      plot: model.name,
      areCells: model.renderers.some(({ tags }) => tags.includes("cells")),
    });
  }
  Reflect.set(Bokeh.require("models/glyphs/text").TextView.prototype, "_paint", paintLayer);
}

/** @typedef {{ from: { x: number, y: number }, to: { x: number, y: number } }} Stroke In pixels. */
/** @typedef {Stroke & { text: string }} NamedEnd */

/**
 * Replaces the painting of the layers that are tagged as arrows or as names. Call it after `paintLabelsWith`.
 * @param {typeof import("./biplot_names.js").paintArrows} paintArrows
 * @param {typeof import("./biplot_names.js").paintNames} paintNames
 */
export function paintBiplotsWith(paintArrows, paintNames) {
  /**
   * A layer's own pixels are out of date until it is painted, so these come from its data.
   * @type {(segments: any, row: number) => Stroke}
   */
  function strokeOf({ model, coordinates }, row) {
    const { x0 = [], y0 = [], x1 = [], y1 = [] } = model.data_source.data;
    /** @type {(x: number, y: number) => Stroke["to"]} */
    const inPixels = (x, y) => ({ x: coordinates.x_scale.compute(x), y: coordinates.y_scale.compute(y) });
    return { from: inPixels(x0[row], y0[row]), to: inPixels(x1[row], y1[row]) };
  }

  /** @type {(view: Function, tag: string, paint: (glyph: any, context: CanvasRenderingContext2D) => void) => void} */
  function replace({ prototype }, tag, paint) {
    const usual = prototype._paint;
    /** @type {(this: any, context: CanvasRenderingContext2D, ...rest: unknown[]) => void} */
    prototype._paint = function (context, ...rest) {
      if (this.renderer.model.tags.includes(tag)) paint(this, context);
      else usual.call(this, context, ...rest);
    };
  }

  replace(Bokeh.require("models/glyphs/segment").SegmentView, "arrows", (glyph, context) => {
    const shafts = Array.from({ length: glyph.sx0.length / 3 }, (_, row) => strokeOf(glyph.renderer, row));
    glyph.visuals.line.set_vectorize(context, 0);
    paintArrows(context, shafts);
  });
  replace(Bokeh.require("models/glyphs/text").TextView, "names", (glyph, context) => {
    const plot = glyph.renderer.plot_view;
    /** @type {any[]} */
    const views = plot.model.renderers.map((/** @type {unknown} */ model) => plot.views.get_one(model));
    const named = views.filter(({ model }) => model.tags.includes("names"));
    const layers = named.map((view) => {
      const ends = views[views.indexOf(view) - 1];
      const texts = /** @type {string[]} */ ([...(view.model.data_source.data.text ?? [])]);
      return texts.map((text, row) => ({ text, ...strokeOf(ends, row) }));
    });
    const { font, font_size, color } = glyph.visuals.text.values(0);
    const { left, top, width, height } = plot.frame.bbox;
    const [frame, colour] = [new DOMRect(left, top, width, height), Bokeh.require("core/util/color").color2css(color)];
    paintNames(context, {
      layers,
      own: named.indexOf(glyph.renderer),
      frame,
      font,
      largest: parseFloat(font_size),
      colour,
    });
  });
}

export async function whenFiguresAreDrawn() {
  do await sleep(50);
  while (!shownFigures().every((figure) => viewOf(figure)?.has_finished()));
}

/**
 * Whether an event began on a plot itself, and not on one of its tools.
 * @param {Event} event
 */
export function isOnCanvas(event) {
  const [target] = event.composedPath();
  return target instanceof Element && target.matches(".bk-events");
}

/**
 * Where a figure is drawn. Pixels are counted from the figure's top left corner.
 * @typedef {object} PlotGeometry
 * @property {Figure} figure
 * @property {DOMRect} outer The whole figure, in the window.
 * @property {DOMRect} inner The area between the axes, in pixels.
 * @property {(point: Point) => Point} toPixels
 * @property {(pixels: Point) => Point} toData
 */

/**
 * @param {string} name
 * @returns {PlotGeometry | null} Null if no figure of that name is drawn yet.
 */
export function geometryOf(name) {
  const figure = shownFigures().find((each) => each.name === name);
  const view = figure && viewOf(figure);
  if (!figure || !view) return null;
  const { bbox, x_scale, y_scale } = view.frame;
  return {
    figure,
    outer: view.el.getBoundingClientRect(),
    inner: new DOMRect(bbox.left, bbox.top, bbox.width, bbox.height),
    toPixels: ([x, y]) => [x_scale.compute(x), y_scale.compute(y)],
    toData: ([across, down]) => [x_scale.invert(across), y_scale.invert(down)],
  };
}

/**
 * Copies a figure as it is drawn now onto a new canvas.
 * @param {string} name
 */
export function pictureOf(name) {
  const figure = shownFigures().find((each) => each.name === name);
  const view = figure && viewOf(figure);
  return view?.has_finished() ? view.export("png").canvas : null;
}

// Formulas

/** The address of the MathJax that Bokeh ships. It draws SVG, and so needs no fonts. A static site names its own. */
export const MATHJAX_SCRIPT = document.documentElement.dataset.mathjax ?? "static/js/bokeh-mathjax.min.js";

/**
 * Draws a formula. MathJax must be loaded.
 * @param {string} tex
 */
export function typeset(tex) {
  return Bokeh.require("models/text/mathjax/index").tex2svg(tex, { display: true }).children[0];
}
