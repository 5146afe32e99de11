// A plot's zoom, as a link's field zoom=PLOT,LEFT,RIGHT,BOTTOM,TOP. An axis that is not zoomed has blanks.

let drawnFigures = [];
// The zoom fields of a link whose plots are not drawn yet.
let wantedZoom = null;

const ZOOM_FIELD = /&zoom=[^&]*/g;
const withoutZoom = (query) => query.replace(ZOOM_FIELD, "");
const wantZoom = (query) => (wantedZoom = (query.match(ZOOM_FIELD) ?? []).join(""));
const forgetWantedZoom = () => (wantedZoom = null);

function zoomFields() {
  const ends = ({ start, end, reset_start, reset_end }) => (start === reset_start && end === reset_end ? "," : `${start},${end}`);
  const zooms = drawnFigures.map(({ name, x_range, y_range }) => `&zoom=${name},${ends(x_range)},${ends(y_range)}`.replaceAll("+", ""));
  return wantedZoom ?? (screen.parts.room.page ? "" : zooms.filter((zoom) => !zoom.endsWith(",,,,")).join(""));
}

function showZoom(fields) {
  const zooms = new URLSearchParams(fields).getAll("zoom").map((text) => text.split(","));
  for (const figure of drawnFigures) for (const range of [figure.x_range, figure.y_range]) range.reset();
  for (const [name, ...texts] of zooms) {
    const figure = drawnFigures.find((each) => each.name === name);
    for (const [axis, at] of figure ? Object.entries({ x: 0, y: 2 }) : []) {
      const [start, end, range] = [parseFloat(texts[at]), parseFloat(texts[at + 1]), figure[`${axis}_range`]];
      const fitsScale = figure[`${axis}_scale`].type !== "LogScale" || Math.min(start, end) > 0;
      if (Number.isFinite(end - start) && start !== end && fitsScale) range.setv({ start, end });
    }
  }
}

// Calls `onchange` whenever the zoom has changed.
function followZoom(onchange) {
  const watched = new WeakSet();
  let last = wantZoom(location.search);
  // A zoom moves several ranges, so the comparison waits for the last of them.
  const compare = () => queueMicrotask(() => last !== (last = zoomFields()) && onchange());
  document.addEventListener("smoothlab:drawn", ({ detail: figures }) => {
    drawnFigures = figures;
    for (const range of figures.flatMap(({ x_range, y_range }) => [x_range, y_range])) {
      if (!watched.has(range)) range.change.connect(compare);
      watched.add(range);
    }
    compare();
  });
  // A refusal, such as the wish for a file, has no plots yet to take the zoom.
  document.addEventListener("smoothlab:idle", () => {
    if (wantedZoom === null || screen.parts.full || screen.parts.refusal?.message) return;
    const fields = wantedZoom;
    [last, wantedZoom] = [fields, null];
    showZoom(fields);
    compare();
  });
}
