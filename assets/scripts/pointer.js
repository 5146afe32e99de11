// Runs on a figure's taps and pans, and hands them to the courier like any control's change.
// In a pan, the row of `source` that it started on follows the pointer. Without a source, it brushes.

const GRIP_PX = 16;
const { origin, event_name, sx, sy, x, y } = cb_obj;
const { bbox, x_scale, y_scale } = Bokeh.index.find_one(origin).frame;
function ask(request) {
  const detail = { ...request, lab: window.smoothlab.parts.lab, name, x, y };
  document.dispatchEvent(new CustomEvent("smoothlab:ask", { detail }));
}

const isZooming = origin.toolbar.tools.some(({ active }) => active);

if (event_name === "tap") {
  if (bbox.contains(sx, sy)) ask({ kind: "tap" });
} else if (!source) {
  if (event_name === "panstart") origin.brushStart = isZooming || origin.gripping ? null : [x, y];
  else if (origin.brushStart) ask({ kind: "drag", start: origin.brushStart });
} else if (event_name === "panstart") {
  const { data } = source;
  const away = Array.from(data.x, (at, row) =>
    Math.hypot(x_scale.compute(at) - sx, data.y ? y_scale.compute(data.y[row]) - sy : 0),
  );
  const least = Math.min(...away);
  source.gripped = least < GRIP_PX && !isZooming ? away.indexOf(least) : -1;
  origin.gripping = source.gripped >= 0;
} else if (source.gripped >= 0) {
  ask({ kind: "drag", index: source.gripped });
}
