// A figure as SVG and as PNG, with the title and the legend that the page sets around it.

const PNG_SCALE = 3;
const MARGIN = 10;
const LINE = 20;

// The page draws on canvases, so a second view of the figure is drawn out of sight, in vectors.
async function drawnInVectors(name) {
  const { model, el } = figureNamed(name);
  const [width, height] = [el.offsetWidth, el.offsetHeight];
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
  }
}

async function composed({ name, title, keys }) {
  const { width, height, picture } = await drawnInVectors(name);
  const style = getComputedStyle(document.body);
  const colour = (variable) => style.getPropertyValue(variable);
  const ruler = h("canvas").getContext("2d");
  const measured = (text, font) => ((ruler.font = `${font} ${style.fontFamily}`), ruler.measureText(text).width);

  const parts = [svg("text", { x: MARGIN, y: MARGIN + 12, fill: colour("--plot-ink"), "font-size": 13, "font-weight": 600 }, title)];
  let [x, y] = [Infinity, MARGIN];
  const widest = Math.max(width, measured(title, "600 13px"), ...keys.map(({ label }) => 26 + measured(label, "12px")));
  for (const key of keys) {
    const length = 26 + measured(key.label, "12px");
    if (x + length > MARGIN + widest) [x, y] = [MARGIN, y + LINE];
    const mark = svg("g", { transform: `translate(${x} ${y + 2})` }, ...swatch(key).children);
    parts.push(mark, svg("text", { x: x + 26, y: y + 12, fill: colour("--plot-muted"), "font-size": 12 }, key.label));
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

const svgOf = async (caption) => (await composed(caption)).blob;

async function pngOf(caption) {
  const { width, height, blob } = await composed(caption);
  const image = h("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const canvas = h("canvas", { width: PNG_SCALE * width, height: PNG_SCALE * height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
