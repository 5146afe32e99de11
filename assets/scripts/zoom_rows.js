// Tells the server which part of a large table's plot is in view, so that it can draw more of the rows there.

import { shownFigures } from "./bokeh_internals.js";
import { on } from "./events.js";
import { factsOf } from "./plot_facts.js";
import { ask } from "./requests.js";
import { isRangeZoomed, isZoomed } from "./zoom_ranges.js";

const PAUSE_MS = 150;

/** @param {import("./bokeh_models").Range} range */
const endsOf = (range) => (isRangeZoomed(range) ? [range.start, range.end].toSorted((a, b) => a - b) : [null, null]);

export function askForRowsInView() {
  /** @type {Record<string, (number | null)[]>} */
  let sent = {};
  let pause = 0;

  // A plot that has been filled may no longer be thinned, but it still needs its window.
  const windowsNow = () =>
    Object.fromEntries(
      shownFigures()
        .filter(isZoomed)
        .filter(
          ({ name, renderers }) => Object.hasOwn(sent, name) || renderers.some((layer) => factsOf(layer).is_thinned),
        )
        .map(({ name, x_range, y_range }) => [name, [...endsOf(x_range), ...endsOf(y_range)]]),
    );
  const hasChanged = () => JSON.stringify(windowsNow()) !== JSON.stringify(sent);

  function send() {
    pause = 0;
    if (hasChanged()) ask({ kind: "zoom", windows: (sent = windowsNow()) });
  }
  on("zoom", () => {
    clearTimeout(pause);
    pause = setTimeout(send, PAUSE_MS);
  });
  on("drawn", () => !pause && hasChanged() && (pause = setTimeout(send, PAUSE_MS)));
}
