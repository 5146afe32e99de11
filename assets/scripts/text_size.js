// Measures and wraps the text that is drawn on a canvas.

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const RULER_SIZE = 100;

/** No text on a plot is set smaller than this, in pixels. */
export const SMALLEST_TYPE = 9;

/**
 * The width of a text in the page's font, in pixels.
 * @type {(text: string, size: number) => number}
 */
export function textWidth(text, size) {
  if (!ruler.font.startsWith(`${RULER_SIZE}px`))
    ruler.font = `${RULER_SIZE}px ${getComputedStyle(document.documentElement).getPropertyValue("--font")}`;
  return (ruler.measureText(text).width * size) / RULER_SIZE;
}

/**
 * The sizes of type to try, from the largest down.
 * @type {(largest: number, smallest?: number) => number[]}
 */
export function sizesFrom(largest, smallest = SMALLEST_TYPE) {
  const sizes = [];
  for (let size = largest; size > smallest; size -= 1) sizes.push(size);
  return [...sizes, smallest];
}

/**
 * Breaks a text into lines after spaces and underscores. A single word can still be too wide.
 * @type {(text: string, size: number, room: number) => string[]}
 */
export function wrapped(text, size, room) {
  const lines = [""];
  for (const word of text.match(/[^ _]+[ _]*|[ _]+/g) ?? []) {
    const last = lines.length - 1;
    if (lines[last] && textWidth((lines[last] + word).trimEnd(), size) > room) lines.push(word);
    else lines[last] += word;
  }
  return lines.map((line) => line.trimEnd());
}

/** @type {(lines: string[], size: number) => number} */
export const widest = (lines, size) => Math.max(0, ...lines.map((line) => textWidth(line, size)));
