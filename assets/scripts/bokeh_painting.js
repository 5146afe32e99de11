// Makes Bokeh paint a step at less cost, and in the same frame as the step's text. Bokeh prepares each figure for
// styling by CSS, for its own selections and for its own tooltips. The page uses none of these, so that work is left out.
// Like bokeh_internals.js, this file uses private parts of Bokeh.

import { Bokeh } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { emit } from "./events.js";

const LEAST_MARKS_IN_A_PICTURE = 300;

/**
 * Replaces some members of a class. `members` is given the usual ones, so that the new ones can call them.
 * @type {(type: { prototype: object }, members: (usual: any) => object & ThisType<any>) => void}
 */
function override({ prototype }, members) {
  const usual = Object.create(Object.getPrototypeOf(prototype), Object.getOwnPropertyDescriptors(prototype));
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members(usual)));
}

const { PlotView } = Bokeh.require("models/plots/plot");
const { GlyphRendererView } = Bokeh.require("models/renderers/glyph_renderer");

/**
 * The figures that have changed since they were painted, and those of them whose margins have changed.
 * @type {Set<any>[]}
 */
const [unpainted, withNewMargins] = [new Set(), new Set()];

function paintChangedFigures() {
  if (!unpainted.size) return;
  const views = [...unpainted].filter((view) => !view.is_destroyed);
  unpainted.clear();
  for (const view of views) {
    if (withNewMargins.has(view)) {
      view.update_layout();
      view.compute_layout(); // this paints it too
      view._needs_layout = false;
    } else view.repaint();
  }
  withNewMargins.clear();
  emit("painted");
}

/**
 * Makes a change at the start of the next frame, and paints the figures in that same frame.
 * @param {() => void} change
 */
export function inNextFrame(change) {
  // These are two callbacks because Bokeh takes in new data through promises, which settle in between.
  requestAnimationFrame(change);
  requestAnimationFrame(paintChangedFigures);
}

/** Bokeh's own timer can paint a frame after the text, and it lays a figure out at once for each changed margin. */
function paintOnceInEachFrame() {
  override(PlotView, (usual) => ({
    schedule_paint() {
      if (this.is_paused) return;
      if (!unpainted.size) requestAnimationFrame(paintChangedFigures);
      unpainted.add(this);
    },
    invalidate_layout() {
      if (this.is_paused || !this._layout_computed) return usual.invalidate_layout.call(this);
      withNewMargins.add(this);
      this.schedule_paint();
    },
    render() {
      usual.render.call(this);
      this.canvas_view.overlays.el.style.display = "none"; // the browser would blend this empty canvas in every frame
    },
  }));
}

/** Each reading or writing of a style in the middle of a paint makes the browser compute the page's styles again. */
function leaveStylesAlone() {
  override(Bokeh.require("core/visuals/visual").VisualProperties, () => ({ _get_css_value: () => "" }));
  override(PlotView, () => ({ base_font_size: null }));
  override(GlyphRendererView, () => ({ update_position() {} }));
  override(Bokeh.require("core/dom").InlineStyleSheet, (usual) => ({
    _update(/** @type {string} */ css) {
      if (css !== this.el.textContent) usual._update.call(this, css);
    },
  }));
}

/** @type {(layer: any, context: CanvasRenderingContext2D) => void} */
function paintLayer({ glyph }, context) {
  glyph.map_data();
  glyph.paint(context, [...Array(glyph.data_size).keys()]);
}

/**
 * For each large layer and for each figure's axes, the sizes and ranges at their last paint, and a picture of them once
 * those have stayed the same.
 * @type {WeakMap<object, { geometry: string, picture?: HTMLCanvasElement }>}
 */
const pictures = new WeakMap();

/** @type {(plot: any) => string} */
function sizesAndRanges({ frame, canvas_view: { primary } }) {
  const ends = [frame.x_range, frame.y_range].flatMap(({ start, end }) => [start, end]);
  return String([primary.canvas.width, primary.canvas.height, frame.bbox.args, ends]);
}

/**
 * A curve often moves while the points and the axes stand still. These are then painted once, and copied after that.
 * @type {(part: object, plot: any, context: CanvasRenderingContext2D, paint: (on: CanvasRenderingContext2D) => void) => void}
 */
function paintFromPicture(part, plot, context, paint) {
  const [{ width, height }, transform] = [context.canvas, context.getTransform()];
  const [geometry, last] = [sizesAndRanges(plot), pictures.get(part)];
  if (last?.geometry !== geometry || !width || !height) {
    pictures.set(part, { geometry });
    return paint(context);
  }
  if (!last.picture) {
    last.picture = html("canvas", { width, height });
    const own = /** @type {CanvasRenderingContext2D} */ (last.picture.getContext("2d"));
    own.setTransform(transform);
    paint(own);
  }
  context.resetTransform();
  context.drawImage(last.picture, 0, 0);
  context.setTransform(transform);
}

/** Bokeh would find, measure and write the labels of the ticks several times in each paint. */
function keepStillAxes() {
  override(PlotView, (usual) => ({
    request_layout(/** @type {boolean} */ force) {
      pictures.delete(this); // every change to an axis leads here
      usual.request_layout.call(this, force);
    },
    _invalidate_layout_if_needed() {
      const isStill = !this._needs_layout && pictures.get(this)?.geometry === sizesAndRanges(this);
      if (!isStill) usual._invalidate_layout_if_needed.call(this);
    },
    _paint_levels(/** @type {CanvasRenderingContext2D} */ context, /** @type {unknown[]} */ ...rest) {
      const paint = (/** @type {CanvasRenderingContext2D} */ on) => usual._paint_levels.call(this, on, ...rest);
      if (rest[0] === "guide") paintFromPicture(this, this, context, paint);
      else paint(context);
    },
  }));
}

/** Bokeh sets the colours and moves the origin for each point, even if all the points look alike. */
function paintEqualDotsTogether() {
  override(Bokeh.require("models/glyphs/scatter").ScatterView, (usual) => ({
    _paint(/** @type {CanvasRenderingContext2D} */ context, /** @type {number[]} */ rows) {
      const [{ sx, sy, size, marker }, { fill, line }] = [this, this.visuals];
      const looks = [
        size,
        marker,
        ...[fill, line].flatMap(({ attrs }) => attrs.map((/** @type {string} */ name) => this[name])),
      ];
      if (!rows.length || !looks.every((each) => each.is_Scalar()) || marker.get(0) !== "circle")
        return usual._paint.call(this, context, rows);
      const [isFilled, isStroked, radius] = [fill.doit, line.doit, size.get(0) / 2];
      for (const visual of [fill, line]) visual.set_vectorize(context, 0);
      for (const row of rows) {
        context.beginPath();
        context.arc(sx[row], sy[row], radius, 0, 2 * Math.PI); // the canvas ignores a missing value
        if (isFilled) context.fill();
        if (isStroked) context.stroke();
      }
    },
  }));
}

/** Bokeh keeps four more copies of each layer, for selected or muted marks, and an index for finding marks. */
function keepEachLayerOnce() {
  const { build_view } = Bokeh.require("core/build_views");
  const inherited = Object.getPrototypeOf(GlyphRendererView.prototype);
  override(GlyphRendererView, () => ({
    async lazy_initialize() {
      await inherited.lazy_initialize.call(this);
      this.cds_view = await build_view(this.model.view, { parent: this });
      this.glyph = await this.build_glyph_view(this.model.glyph);
      this.selection_glyph = this.nonselection_glyph = this.muted_glyph = this.decimated_glyph = this.glyph;
      await this.set_data();
    },
    children_views() {
      return [...inherited.children_views.call(this), this.cds_view, this.glyph];
    },
    remove() {
      this.cds_view.remove();
      this.glyph.remove();
      inherited.remove.call(this);
    },
    async set_data() {
      this.all_indices = this.model.view.indices;
      await this.glyph.set_data(this.model.data_source, this.all_indices);
      await this.set_visuals();
    },
    async set_visuals() {
      pictures.delete(this);
      this.glyph.set_visuals(this.model.data_source, this.all_indices);
      this.glyph.after_visuals();
      await this.glyph.after_lazy_visuals();
    },
    _paint(/** @type {CanvasRenderingContext2D} */ context) {
      const isLarge = this.glyph.data_size >= LEAST_MARKS_IN_A_PICTURE && this.model.glyph.type === "Scatter";
      if (isLarge) paintFromPicture(this, this.plot_view, context, (on) => paintLayer(this, on));
      else paintLayer(this, context);
    },
  }));
  override(Bokeh.require("models/sources/cds_view").CDSView, () => ({ _indices_map_to_subset() {} }));
  override(Bokeh.require("models/glyphs/glyph").GlyphView, (usual) => ({
    index_data() {
      this._index = null;
    },
    get index() {
      if (!this._index) usual.index_data.call(this);
      return this._index;
    },
  }));
}

/** Bokeh would compile the code for the ticks' labels several times in each paint. */
function compileLabelsOnce() {
  const compiled = new WeakMap();
  override(Bokeh.require("models/formatters/customjs_tick_formatter").CustomJSTickFormatter, (usual) => ({
    _make_func() {
      if (!compiled.has(this)) compiled.set(this, usual._make_func.call(this));
      return compiled.get(this);
    },
  }));
}

/** Call this before the first figure is built. */
export function paintQuickly() {
  paintOnceInEachFrame();
  leaveStylesAlone();
  keepEachLayerOnce();
  keepStillAxes();
  paintEqualDotsTogether();
  compileLabelsOnce();
}
