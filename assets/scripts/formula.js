// Typesets a formula in pieces, so that it can wrap like a sentence.

import { typeset } from "./bokeh_internals.js";
import { html } from "./dom.js";

/** An equation that is wider than this, in ex, would not fit on a phone. */
const WIDEST = 44;
const OPENS = /^(\\left|\\begin|\\\{|[{([])$/;
const CLOSES = /^(\\right|\\end|\\\}|[})\]])$/;
/** The signs before which a line may break, with the best first. */
const BREAKS = [/^\\quad$/, /^(=|\\approx|\\propto|\\le|\\ge|\\sim)$/, /^[+-]$/];

/**
 * Cuts TeX before each of some signs, where it stands outside all brackets.
 * @type {(tex: string, signs: RegExp) => string[]}
 */
function cutBefore(tex, signs) {
  const pieces = [""];
  let depth = 0;
  for (const token of tex.match(/\\[a-zA-Z]+|\\.|./gs) ?? []) {
    // The empty group keeps the space that TeX puts before a sign between two terms.
    if (depth === 0 && signs.test(token) && /[^\s{}]/.test(pieces[pieces.length - 1])) pieces.push("{}");
    depth += Number(OPENS.test(token)) - Number(CLOSES.test(token));
    pieces[pieces.length - 1] += token;
  }
  return depth === 0 ? pieces : [tex];
}

/** @type {(tex: string, breaks: RegExp[]) => Element[]} */
function pictures(tex, [signs, ...others]) {
  const whole = typeset(tex);
  if (!signs || parseFloat(whole.getAttribute("width") ?? "") <= WIDEST) return [whole];
  return cutBefore(tex, signs).flatMap((piece) => pictures(piece, others));
}

/**
 * An element for each equation. Equations are separated by \qquad.
 * @param {string} tex
 */
export const equations = (tex) =>
  tex
    .split(/\\qquad/)
    .filter((equation) => equation.trim())
    .map((equation) => html("span", { ariaHidden: "true" }, ...pictures(equation, BREAKS)));
