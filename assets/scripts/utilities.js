// Small functions that JavaScript lacks.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * The length that only a few of some words exceed.
 * @param {string[]} words
 */
export const usualLength = (words) =>
  words.map((word) => word.length).sort((a, b) => a - b)[Math.floor(0.85 * words.length)] ?? 0;

/**
 * Whether two values have the same content. They can be plain data, or arrays of numbers with a shape.
 * @type {(one: any, other: any) => boolean}
 */
export function isSame(one, other) {
  if (Object.is(one, other)) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  if ("length" in one && typeof one.every === "function") {
    const items = /** @type {unknown[]} */ (one);
    const isSameShape = one.length === other.length && isSame(one.shape, other.shape);
    return isSameShape && items.every((item, index) => isSame(item, other[index]));
  }
  const names = Object.keys(one);
  return names.length === Object.keys(other).length && names.every((name) => isSame(one[name], other[name]));
}
