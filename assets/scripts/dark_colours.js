// The plots' colours in the dark theme. The server draws for white paper, and the browser swaps each colour.

/** @import { Figure, Model } from "./bokeh_models" */
import { colourProperties, rgbOf } from "./bokeh_internals.js";

/** A longer palette is a heat map's, which runs evenly through its first, middle and last colour. */
const MOST_SEPARATE_COLOURS = 20;

const root = document.documentElement;
export const isDark = () => root.dataset.theme === "dark";

/** @param {() => void} listener */
export const onThemeChange = (listener) =>
  new MutationObserver(listener).observe(root, { attributeFilter: ["data-theme"] });

/** @param {number[]} rgb */
const hexOf = (rgb) => rgb.map((level) => Math.round(level).toString(16).padStart(2, "0")).join("");

/** @type {Map<string, string>} */
const partners = new Map();

/**
 * The partner that dashboard/plots/theme.py gives a colour. Any other colour gets the opposite lightness.
 * @param {string} colour
 */
export function darkPartner(colour) {
  let partner = partners.get(colour);
  if (!partner) {
    const rgb = rgbOf(colour);
    const shift = 255 - Math.max(...rgb) - Math.min(...rgb);
    const designed = getComputedStyle(root).getPropertyValue(`--dark-${hexOf(rgb)}`);
    partner = designed.trim() || `#${hexOf(rgb.map((level) => level + shift))}`;
    partners.set(colour, partner);
  }
  return partner;
}

/** @param {string[]} palette */
function darkPalette(palette) {
  if (palette.length <= MOST_SEPARATE_COLOURS) return palette.map(darkPartner);
  const half = (palette.length - 1) / 2;
  const [first, middle, last] = [0, half, 2 * half].map((index) => rgbOf(darkPartner(palette[index])));
  return palette.map((_, index) => {
    const [end, share] = [index < half ? first : last, Math.abs(index - half) / half];
    return `#${hexOf(middle.map((level, channel) => level + share * (end[channel] - level)))}`;
  });
}

/**
 * Bokeh holds a colour as a string, as the `value` of a glyph's property, or in a palette.
 * @param {any} held
 */
function darkened(held) {
  if (typeof held === "string") return darkPartner(held);
  if (Array.isArray(held)) return darkPalette(held);
  return typeof held?.value === "string" ? { ...held, value: darkPartner(held.value) } : held;
}

/**
 * The light colours of the figures that are dark now.
 * @type {WeakMap<Figure, [Model, Record<string, unknown>][]>}
 */
const lightColours = new WeakMap();

/** @type {(figure: Figure, dark: boolean) => void} */
export function setColours(figure, dark) {
  if (dark === lightColours.has(figure)) return;
  const light = lightColours.get(figure) ?? colourProperties(figure);
  if (dark) lightColours.set(figure, light);
  else lightColours.delete(figure);
  for (const [model, colours] of light)
    model.setv(
      dark ? Object.fromEntries(Object.entries(colours).map(([key, held]) => [key, darkened(held)])) : colours,
    );
}
