// Bokeh's figures. The server sends each one's blueprint once, and after that only what changed.

const bokeh = (module) => Bokeh.require(module);
const plainText = (text) => new (Bokeh.Models.get("PlainText"))({ text }); // or $$ would start mathematics

function built(json) {
  const { Deserializer } = bokeh("core/serialization/deserializer");
  return new Deserializer(bokeh("base").default_resolver).decode(JSON.parse(json));
}

function unpacked(values) {
  if (Array.isArray(values)) return values.map(unpacked);
  if (typeof values === "string") return values;
  const { ndarray } = bokeh("core/util/ndarray");
  const bytes = screen.arrays.slice(...values.bytes);
  if (!values.returns) return ndarray(bytes, values);
  const half = [...ndarray(bytes, { dtype: values.dtype })];
  return ndarray([...half, ...half.reverse()], values);
}

function writeAxis(axis, range, { range: [start, end], label, ticks, names }) {
  // A zoom outlasts a step, unless the axis itself has to move.
  if (range.reset_start !== start || range.reset_end !== end) range.setv({ start, end, reset_start: start, reset_end: end });
  if ((axis.axis_label?.text ?? "") !== label) axis.axis_label = label ? plainText(label) : null;
  if (ticks) axis.ticker.ticks = ticks;
  const before = [...axis.major_label_overrides].map(([at, { text }]) => [at, text]);
  const wanted = names?.map((name, index) => [ticks[index], name]) ?? [];
  if (JSON.stringify(before) !== JSON.stringify(wanted)) axis.major_label_overrides = new Map(wanted.map(([at, name]) => [at, plainText(name)]));
}

function write(figure, { frame, layers }) {
  if (frame) {
    const [across, up] = [figure.below[0], figure.left[0]];
    writeAxis(across, figure.x_range, frame.axes[0]);
    writeAxis(up, figure.y_range, frame.axes[1]);
    if (across.type === "LinearAxis") across.ticker.desired_num_ticks = frame.most_ticks;
    figure.min_border_left = frame.margin;
  }
  for (const [index, { data, name, glyph }] of Object.entries(layers)) {
    const layer = figure.renderers[index];
    const source = layer.data_source;
    if (name) layer.name = name;
    if (glyph) layer.glyph.setv(glyph);
    const changed = Object.entries(data).map(([column, values]) => [column, unpacked(values)]);
    const held = bokeh("core/util/object").entries(source.data);
    if (changed.length) source.setv({ data: Object.fromEntries([...held, ...changed]) }, { check_eq: false });
  }
}

// `frameOf` gives the element that holds the plot of a name.
function showFigures(frameOf) {
  const owner = new (bokeh("document").Document)();
  const [shown, ranges] = [new Map(), new Map()];

  function figureFrom({ name, blueprint: [frame, ...layers], links }) {
    const figure = built(frame);
    figure.setv({ name, renderers: layers.map(built) });
    for (const grid of figure.center) grid.axis = (grid.dimension ? figure.left : figure.below)[0];
    links.forEach((link, index) => {
      const range = index ? "y_range" : "x_range";
      if (link) figure[range] = ranges.get(link) ?? ranges.set(link, figure[range]).get(link);
    });
    return figure;
  }

  async function mount(entry, frame) {
    owner.add_root(entry.figure);
    const view = await bokeh("core/build_views").build_view(entry.figure, { parent: null, owner: Bokeh.index });
    if (shown.get(entry.figure.name) !== entry) return view.remove();
    entry.view = view;
    view.build(frame);
    view.canvas_view.events_el.style.outline = "none"; // the frame shows the keyboard's focus
    Bokeh.index.add(view);
  }

  const keyOf = ({ blueprint, links }) => JSON.stringify([blueprint, links]);
  follow("ink", (inks) => {
    for (const [name, { figure, view, key }] of shown) {
      const ink = inks.find((each) => each.name === name);
      if (ink && (!ink.blueprint || (keyOf(ink) === key && view?.el.isConnected))) continue;
      shown.delete(name);
      if (view) (Bokeh.index.delete(view), view.remove());
      owner.remove_root(figure);
    }
    for (const ink of inks) {
      const isNew = !shown.has(ink.name);
      if (isNew) shown.set(ink.name, { figure: figureFrom(ink), key: keyOf(ink) });
      write(shown.get(ink.name).figure, ink);
      if (isNew) mount(shown.get(ink.name), frameOf(ink.name));
    }
    document.dispatchEvent(new CustomEvent("smoothlab:drawn", { detail: owner.roots() }));
  });
}
