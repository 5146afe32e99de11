// A figure as SVG and as PNG, with the title and the legend that the page sets around it.

/** @import { Figure, Model } from "./bokeh_models" */
/** @import { Caption } from "./messages" */
import { drawAsSvg, geometryOf, plainText, shownFigures } from "./bokeh_internals.js";
import { isDark, setColours } from "./dark_colours.js";
import { html, svg } from "./dom.js";
import { swatchShape } from "./swatch.js";

/**
 * @typedef {object} ImageOptions
 * @property {(text: string) => string} reworded Replaces words that ask for a gesture.
 * @property {boolean} withHandles Whether the probe and the handles are drawn.
 */

/** @typedef {[model: Model, values: object]} Change */

const PNG_SCALE = 3;
const MARGIN = 10;
const LINE = 20;

/** @param {string} variable */
const pageColour = (variable) => getComputedStyle(document.body).getPropertyValue(variable).trim();

/**
 * Whether a plot has a probe or handles that the visitor can move.
 * @param {Caption} caption
 */
export function hasHandles({ name }) {
  const layers = geometryOf(name)?.figure.renderers ?? [];
  return layers.some(({ tags }) => tags.includes("probe") || tags.includes("handles"));
}

/**
 * In such a plot, what the visitor moves is purple, and the window goes where the probe does.
 * @type {(label: string, ...colours: unknown[]) => boolean}
 */
const isMovable = (label, ...colours) => label === "Window" || colours.includes(pageColour("--plot-purple"));

/**
 * Makes the changes, and returns a function that undoes them.
 * @param {Change[]} changes
 */
function apply(changes) {
  const undoers = changes.map(([model, values]) => {
    const before = Object.fromEntries(Object.keys(values).map((key) => [key, Reflect.get(model, key)]));
    model.setv(values);
    return () => model.setv(before);
  });
  return () => undoers.forEach((undo) => undo());
}

/**
 * The figure beside this one that names the rows for both, if there is one.
 * @param {Figure} figure
 */
function neighbourWithNames(figure) {
  /** @param {Figure} each */
  const hasNames = (each) => each.left[0].major_label_overrides.size > 0;
  if (hasNames(figure)) return null;
  const neighbour = shownFigures().find((each) => each.y_range === figure.y_range && hasNames(each));
  return neighbour ? geometryOf(neighbour.name) : null;
}

/** @type {(figure: Figure, neighbour: Figure | undefined, options: ImageOptions) => Change[]} */
function changesForImage(figure, neighbour, { reworded, withHandles }) {
  /** @type {Change[]} */
  const changes = [];
  for (const axis of [...figure.below, ...figure.left]) {
    const title = axis.axis_label?.text.replaceAll("\n", " ") ?? "";
    if (reworded(title) !== title) changes.push([axis, { axis_label: plainText(reworded(title)) }]);
  }
  for (const layer of withHandles ? [] : figure.renderers) {
    const { line_color, fill_color, text_color } = layer.glyph;
    const colours = [line_color, fill_color, text_color].map((colour) => colour?.value);
    if (isMovable(layer.name.slice(figure.name.length + 1), ...colours)) changes.push([layer, { visible: false }]);
  }
  if (neighbour) {
    const { ticker, major_label_overrides, major_label_text_font_size } = neighbour.left[0];
    changes.push(
      [figure.left[0].ticker, { ticks: ticker.ticks }],
      [figure.left[0], { major_label_overrides, major_label_text_font_size }],
    );
  }
  return changes;
}

/**
 * Draws the figure alone, out of sight.
 * @param {string} name
 * @param {ImageOptions} options
 */
async function drawFigure(name, options) {
  const plot = geometryOf(name);
  if (!plot) throw new Error(`The plot ${name} is not drawn.`);
  const neighbour = neighbourWithNames(plot.figure);
  const width = Math.round(plot.outer.width) + (neighbour?.inner.left ?? 0);
  const height = Math.round(plot.outer.height);
  setColours(plot.figure, false); // a picture is for paper
  const undo = apply(changesForImage(plot.figure, neighbour?.figure, options));
  const holder = document.body.appendChild(html("div"));
  holder.style.cssText = `position: fixed; top: 0; left: 0; width: ${width}px; height: ${height}px; opacity: 0`;
  try {
    const text = await drawAsSvg(plot.figure, holder);
    return { width, height, picture: new DOMParser().parseFromString(text, "image/svg+xml").documentElement };
  } finally {
    holder.remove();
    undo();
    setColours(plot.figure, isDark());
  }
}

/** @type {(width: number, height: number) => CanvasRenderingContext2D} */
const newCanvas = (width, height) =>
  /** @type {CanvasRenderingContext2D} */ (html("canvas", { width, height }).getContext("2d"));

/**
 * @param {Caption} caption
 * @param {ImageOptions} options
 */
async function drawWithCaption(caption, options) {
  const { width, height, picture } = await drawFigure(caption.name, options);
  const title = options.reworded(caption.title);
  const keys = caption.keys
    .filter((key) => options.withHandles || !isMovable(key.label, key.colour))
    .map((key) => ({ ...key, label: options.reworded(key.label) }));
  const { fontFamily } = getComputedStyle(document.body);
  const ruler = newCanvas(1, 1);
  /** @type {(text: string, font: string) => number} */
  function widthOf(text, font) {
    ruler.font = `${font} ${fontFamily}`;
    return ruler.measureText(text).width;
  }

  const heading = [
    svg(
      "text",
      { x: MARGIN, y: MARGIN + 12, fill: pageColour("--plot-ink"), "font-size": 13, "font-weight": 600 },
      title,
    ),
  ];
  let [x, y] = [Infinity, MARGIN];
  const widest = Math.max(width, widthOf(title, "600 13px"), ...keys.map(({ label }) => 26 + widthOf(label, "12px")));
  for (const key of keys) {
    const length = 26 + widthOf(key.label, "12px");
    if (x + length > MARGIN + widest) [x, y] = [MARGIN, y + LINE];
    const mark = svg("g", { transform: `translate(${x} ${y + 2})` }, swatchShape(key));
    heading.push(
      mark,
      svg("text", { x: x + 26, y: y + 12, fill: pageColour("--plot-muted"), "font-size": 12 }, key.label),
    );
    x += length + 14;
  }
  const size = { width: Math.ceil(widest + 2 * MARGIN), height: y + LINE + height + MARGIN };
  const whole = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": fontFamily },
    svg("rect", { ...size, fill: "#fff" }),
    ...heading,
    svg("g", { transform: `translate(${MARGIN} ${y + LINE})` }, ...picture.children),
  );
  return { ...size, blob: new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" }) };
}

/** @type {(caption: Caption, options: ImageOptions) => Promise<Blob>} */
export const svgOf = async (caption, options) => (await drawWithCaption(caption, options)).blob;

/** @type {(caption: Caption, options: ImageOptions) => Promise<Blob>} */
export async function pngOf(caption, options) {
  const { width, height, blob } = await drawWithCaption(caption, options);
  const image = html("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const context = newCanvas(PNG_SCALE * width, PNG_SCALE * height);
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) => {
    context.canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The picture is too large."))));
  });
}
