// The small histogram of a column, with its smallest and its largest value.

/** @import { ColumnSummary } from "./messages" */
import { html, svg } from "./dom.js";

/** @param {ColumnSummary} column */
export function histogram({ bars, ends, title }) {
  const width = 100 / Math.max(bars.length, 4);
  const rectangles = bars.map((share, index) =>
    svg("rect", { x: index * width, y: 30 * (1 - share), width: 0.88 * width, height: 30 * share }),
  );
  const about = {
    viewBox: "0 0 100 30",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": `Histogram of ${title}`,
  };
  return html(
    "div",
    {},
    svg("svg", about, ...rectangles),
    html("div", { className: "ends" }, ...ends.map((end) => html("span", {}, end))),
  );
}
