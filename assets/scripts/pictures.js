// A figure as SVG and as PNG, with the title and the legend that the page sets around it.

const PNG_SCALE = 3;
const MARGIN = 10;
const LINE = 20;

const pageColour = (variable) => getComputedStyle(document.body).getPropertyValue(variable).trim();

const hasHand = ({ name }) => figureNamed(name)?.model.renderers.some(({ tags }) => tags.includes("probe") || tags.includes("handles"));

// In such a plot, what the hand moves is purple, and the window goes where the probe does.
const isTheHands = (label, ...colours) => label === "Window" || colours.includes(pageColour("--plot-purple"));

// Each change is a model and new values. Returns a function that undoes them.
function changed(changes) {
  const before = changes.map(([model, values]) => [model, Object.fromEntries(Object.keys(values).map((key) => [key, model[key]]))]);
  for (const [model, values] of changes) model.setv(values);
  return () => before.forEach(([model, values]) => model.setv(values));
}

// The figure beside this one that names the rows for both.
function lenderOfNames(model) {
  const hasNames = (figure) => figure.left[0].major_label_overrides.size > 0;
  return !hasNames(model) && Bokeh.index.query_one((view) => view.frame && view.model.y_range === model.y_range && hasNames(view.model));
}

function changesForPaper(model, lender, { reworded, withHand }) {
  const labelled = [...model.below, ...model.left].filter((axis) => axis.axis_label);
  const changes = labelled.map((axis) => [axis, { axis_label: plainText(reworded(axis.axis_label.text)) }]);
  for (const layer of withHand ? [] : model.renderers) {
    const { line_color, fill_color, text_color } = layer.glyph;
    const colours = [line_color, fill_color, text_color].map((colour) => colour?.value);
    if (isTheHands(layer.name.slice(model.name.length + 1), ...colours)) changes.push([layer, { visible: false }]);
  }
  if (!lender) return changes;
  const { ticker, major_label_overrides } = lender.model.left[0];
  return [...changes, [model.left[0].ticker, { ticks: ticker.ticks }], [model.left[0], { major_label_overrides }]];
}

// The page draws on canvases, so a second view of the figure is drawn out of sight, in vectors.
async function drawnInVectors(name, paper) {
  const { model, el } = figureNamed(name);
  const lender = lenderOfNames(model);
  const [width, height] = [el.offsetWidth + (lender ? lender.frame.bbox.left : 0), el.offsetHeight];
  const undo = changed(changesForPaper(model, lender, paper));
  const holder = document.body.appendChild(h("div"));
  holder.style.cssText = `position: fixed; top: 0; left: 0; width: ${width}px; height: ${height}px; opacity: 0`;
  model.setv({ output_backend: "svg" }, { silent: true });
  const view = await Bokeh.require("core/build_views").build_view(model, { parent: null });
  model.setv({ output_backend: "canvas" }, { silent: true });
  try {
    view.build(holder);
    while (!view.has_finished()) await new Promise((resolve) => setTimeout(resolve, 20));
    const text = view.export("svg", false).ctx.get_serialized_svg(true);
    return { width, height, picture: new DOMParser().parseFromString(text, "image/svg+xml").documentElement };
  } finally {
    view.remove();
    holder.remove();
    undo();
  }
}

// `paper` says how words that ask for a gesture are `reworded`, and if it is drawn `withHand`.
async function composed(caption, paper) {
  const { width, height, picture } = await drawnInVectors(caption.name, paper);
  const title = paper.reworded(caption.title);
  const keys = caption.keys.filter((key) => paper.withHand || !isTheHands(key.label, key.colour)).map((key) => ({ ...key, label: paper.reworded(key.label) }));
  const style = getComputedStyle(document.body);
  const ruler = h("canvas").getContext("2d");
  const measured = (text, font) => ((ruler.font = `${font} ${style.fontFamily}`), ruler.measureText(text).width);

  const parts = [svg("text", { x: MARGIN, y: MARGIN + 12, fill: pageColour("--plot-ink"), "font-size": 13, "font-weight": 600 }, title)];
  let [x, y] = [Infinity, MARGIN];
  const widest = Math.max(width, measured(title, "600 13px"), ...keys.map(({ label }) => 26 + measured(label, "12px")));
  for (const key of keys) {
    const length = 26 + measured(key.label, "12px");
    if (x + length > MARGIN + widest) [x, y] = [MARGIN, y + LINE];
    const mark = svg("g", { transform: `translate(${x} ${y + 2})` }, ...swatch(key).children);
    parts.push(mark, svg("text", { x: x + 26, y: y + 12, fill: pageColour("--plot-muted"), "font-size": 12 }, key.label));
    x += length + 14;
  }
  const size = { width: Math.ceil(widest + 2 * MARGIN), height: y + LINE + height + MARGIN };
  const whole = svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": style.fontFamily },
    svg("rect", { ...size, fill: "#fff" }),
    ...parts,
    svg("g", { transform: `translate(${MARGIN} ${y + LINE})` }, ...picture.children),
  );
  return { ...size, blob: new Blob([new XMLSerializer().serializeToString(whole)], { type: "image/svg+xml" }) };
}

const svgOf = async (caption, paper) => (await composed(caption, paper)).blob;

async function pngOf(caption, paper) {
  const { width, height, blob } = await composed(caption, paper);
  const image = h("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const canvas = h("canvas", { width: PNG_SCALE * width, height: PNG_SCALE * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
