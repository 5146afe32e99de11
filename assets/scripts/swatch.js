// The small picture of a mark, in a legend or a table.

/** @import { Swatch } from "./messages" */
import { darkPartner } from "./dark_colours.js";
import { svg } from "./dom.js";

/**
 * The shape alone, in a box of 22 by 12.
 * @param {Swatch} swatch
 */
export function swatchShape({ shape, colour, width, dash, opacity }) {
  const stroke = { stroke: colour, "stroke-width": width, "stroke-dasharray": dash };
  /** @param {string} d */
  const solid = (d) => svg("path", { d, fill: colour, opacity });
  const shapes = {
    line: () => svg("path", { d: "M0 6H22", opacity, ...stroke }),
    rule: () => svg("path", { d: "M17 0V12", ...stroke }),
    circle: () => svg("circle", { cx: 17, cy: 6, r: 3.5, fill: colour, opacity }),
    ring: () => svg("circle", { cx: 16, cy: 6, r: 4.2, fill: "none", ...stroke }),
    triangle: () => solid("M17 2L21.5 10H12.5Z"),
    inverted_triangle: () => solid("M17 10L21.5 2H12.5Z"),
    square: () => solid("M13.5 2.5h7v7h-7Z"),
    diamond: () => solid("M17 1L21 6L17 11L13 6Z"),
    area: () => svg("rect", { x: 10, y: 1, width: 12, height: 10, fill: colour, opacity }),
  };
  return shapes[shape]();
}

/**
 * It holds the colours of both themes, and the style sheet picks one.
 * @param {Swatch} look
 */
export function swatch(look) {
  const shape = swatchShape({ ...look, colour: "currentColor" });
  const node = svg(
    "svg",
    { class: "swatch", viewBox: "0 0 22 12", "aria-hidden": true, "data-shape": look.shape },
    shape,
  );
  node.style.setProperty("--light", look.colour);
  node.style.setProperty("--dark", darkPartner(look.colour));
  return node;
}
