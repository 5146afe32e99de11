// The dialog that ranks the table's columns by how much the selected rows differ from the rest.

/** @import { ComparisonLine } from "./messages" */
import { addDialog } from "./dialogs.js";
import { html, svg } from "./dom.js";
import { ask } from "./requests.js";
import { watch } from "./state.js";

const SIDES = ["selected", "rest"];
const [WIDTH, HALF_HEIGHT] = [240, 20];
const MOST_LABELS = 5;

/**
 * Two histograms back to back, with the selected rows above the line and the rest below it.
 * @param {ComparisonLine} line
 */
function distributions({ name, bars, labels, is_numeric }) {
  const step = WIDTH / bars[0].length;
  const width = is_numeric ? Math.min(step - 1, 40) : Math.min(0.7 * step, 40);
  const rectangles = bars.flatMap((shares, side) =>
    shares.map((share, index) => {
      const height = share && Math.max(share * (HALF_HEIGHT - 0.5), 1);
      const y = side ? HALF_HEIGHT + 0.5 : HALF_HEIGHT - 0.5 - height;
      const box = { class: SIDES[side], x: (index + 0.5) * step - width / 2, y, width, height };
      return svg("rect", box, is_numeric ? "" : svg("title", {}, labels[index]));
    }),
  );
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${2 * HALF_HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `The distribution of ${name} in the selected rows and in the rest`,
    },
    svg("path", { d: `M0 ${HALF_HEIGHT}H${WIDTH}` }),
    ...rectangles,
  );
  // Of many categories, the first and the last are named, as the ends of a scale are.
  const namesEach = (!is_numeric && labels.length <= MOST_LABELS) || bars[0].length === 2;
  const named = namesEach ? labels : [labels[0], labels[labels.length - 1]];
  const axis = html("div", { className: namesEach ? "each" : "" }, ...named.map((text) => html("span", {}, text)));
  return html("div", { className: "distributions" }, picture, axis);
}

/** @param {ComparisonLine} line */
function item(line) {
  const size = html("div", { className: "distance" }, line.distance_text);
  size.style.setProperty("--share", String(line.distance));
  const details = line.details.map((text) => html("small", {}, text));
  const words = html("div", { className: "contrast" }, line.contrast, ...details);
  return html("li", {}, html("strong", {}, line.name), size, distributions(line), words);
}

/** Returns the function that opens the dialog. */
export function addComparisonDialog() {
  const body = html("div", { className: "comparison" });
  const dialog = addDialog("How the selection differs", body);
  watch("comparison", (comparison) => {
    if (comparison.problem) body.replaceChildren(html("p", { className: "problem" }, comparison.problem));
    if (!comparison.lines) return;
    const keys = comparison.sides.map((text, side) => html("span", { className: SIDES[side] }, text));
    const heads = html(
      "div",
      { className: "heads" },
      html("span", { "aria-hidden": "true" }, "Variable"),
      html("span", { "aria-hidden": "true" }, "Difference"),
      html("div", {}, ...keys),
    );
    const list = html("ol", { tabIndex: 0, "aria-label": "The variables, largest difference first" });
    list.append(...comparison.lines.map(item));
    body.replaceChildren(heads, list, html("p", {}, comparison.note));
  });
  return () => {
    body.replaceChildren(html("p", {}, "Comparing the selected rows with the rest…"));
    ask({ kind: "compare" });
    dialog.showModal();
  };
}
