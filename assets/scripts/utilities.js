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
