// Finds the glossary's terms in a text.

/** @import { GlossaryEntry } from "./messages" */

/** @typedef {(text: string) => { start: number, end: number, entry: GlossaryEntry }[]} TermFinder */

/** Each of these characters stands for any other in its set. */
const ALIKE = [" \u00a0\n", "-–‑", "'’"];
const QUOTED = "“[^”]*”";

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * Gives all the ways to write one spelling the same key. Greek capitals stay, since Λ is not λ.
 * @param {string} text
 */
function keyOf(text) {
  const usual = (/** @type {string} */ letter) => ALIKE.find((set) => set.includes(letter))?.[0] ?? letter;
  return text.replace(/[A-Z]/g, (capital) => capital.toLowerCase()).replace(/\W/gu, usual);
}

/**
 * A letter may have either case, except for a capital that does not begin a word, as in AIC or F test.
 * @param {string} spelling
 */
function patternOf(spelling) {
  return spelling.replace(/([A-Z](?=[a-z]{2})|[a-z])|./gu, (character, letter) => {
    const set = letter ? letter.toLowerCase() + letter.toUpperCase() : ALIKE.find((set) => set.includes(character));
    return set ? `[${set}]` : escaped(character);
  });
}

/** @param {string[]} texts */
const longestFirst = (texts) => texts.sort((one, other) => other.length - one.length);

/** @param {string[]} patterns */
const wholeWords = (patterns) => `(?<![\\p{L}\\p{N}_]|\\p{L}-)(?:${patterns.join("|")})(?![\\p{L}\\p{N}_])`;

/**
 * Returns a function that takes the names in a user's table, and gives the finder for that table.
 * The longest term wins. Nothing is found in such a name, or between quotation marks.
 * @param {GlossaryEntry[]} entries
 * @returns {(names: string[]) => TermFinder}
 */
export function termFinders(entries) {
  const spellings = entries.flatMap((entry) => [entry[0], ...entry[2]].map((text) => ({ text, entry })));
  const entryOf = new Map(spellings.map(({ text, entry }) => [keyOf(text), entry]));
  const terms = new RegExp(wholeWords(longestFirst(spellings.map(({ text }) => text)).map(patternOf)), "gu");

  return (names) => {
    const likeTerms = longestFirst(names.filter((name) => name.search(terms) >= 0)).map(escaped);
    const usersText = new RegExp(likeTerms.length ? `${QUOTED}|${wholeWords(likeTerms)}` : QUOTED, "gu");
    return (text) =>
      [...text.replace(usersText, (own) => "·".repeat(own.length)).matchAll(terms)].flatMap((found) => {
        const entry = entryOf.get(keyOf(found[0]));
        return entry ? [{ start: found.index, end: found.index + found[0].length, entry }] : [];
      });
  };
}
