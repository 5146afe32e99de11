// Finds the glossary's terms in a text.

/** @import { GlossaryEntry } from "./messages" */

/** @typedef {(text: string) => { start: number, end: number, entry: GlossaryEntry }[]} TermFinder */

/** Each of these characters stands for any other in its set. */
const ALIKE = [" \u00a0\n", "-–‑", "'’"];
/** What follows a hyphen, as in "non-normal", does not count as a word. */
const WORD = /(?<!\p{L}-|[\p{L}\p{N}_])[\p{L}\p{N}_]+/gu;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const QUOTED = "“[^”]*”";

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * A Latin letter may have either case, except for a capital that does not begin a word, as in AIC or F test.
 * @param {string} spelling
 */
function patternOf(spelling) {
  return spelling.replace(/([A-Z](?=[a-z]{2})|[a-z])|./gu, (character, letter) => {
    const set = letter ? letter.toLowerCase() + letter.toUpperCase() : ALIKE.find((set) => set.includes(character));
    return set ? `[${set}]` : escaped(character);
  });
}

/**
 * Returns the spellings by their first word, the longest first. One pattern of them all is much slower.
 * @param {GlossaryEntry[]} entries
 */
function byFirstWord(entries) {
  const spellings = entries.flatMap((entry) => [entry[0], ...entry[2]].map((text) => ({ text, entry })));
  /** @type {Map<string, { text: string, entry: GlossaryEntry, pattern?: RegExp }[]>} */
  const index = new Map();
  for (const spelling of spellings.sort((one, other) => other.text.length - one.text.length)) {
    const word = spelling.text.match(WORD)?.[0].toLowerCase() ?? "";
    index.set(word, [...(index.get(word) ?? []), spelling]);
  }
  return index;
}

/**
 * Returns a function that takes the names in a user's table, and gives the finder for that table.
 * The longest term wins. Nothing is found in such a name, or between quotation marks.
 * @param {GlossaryEntry[]} entries
 * @returns {(names: string[]) => TermFinder}
 */
export function termFinders(entries) {
  const index = byFirstWord(entries);

  /** @type {TermFinder} */
  function findAll(text) {
    const found = [];
    let end = 0;
    for (const { 0: word, index: start } of text.matchAll(WORD)) {
      for (const spelling of index.get(word.toLowerCase()) ?? []) {
        const pattern = (spelling.pattern ??= new RegExp(patternOf(spelling.text), "y"));
        pattern.lastIndex = start;
        if (start < end || !pattern.test(text) || WORD_CHARACTER.test(text.charAt(pattern.lastIndex))) continue;
        end = pattern.lastIndex;
        found.push({ start, end, entry: spelling.entry });
      }
    }
    return found;
  }

  return (names) => {
    const phrases = [...names.filter((name) => findAll(name).length), ...entries.flatMap((entry) => entry[3])];
    const anyPhrase = phrases
      .sort((one, other) => other.length - one.length)
      .map(escaped)
      .join("|");
    const passedOver = new RegExp(anyPhrase ? `${QUOTED}|(?<!\\w)(?:${anyPhrase})(?!\\w)` : QUOTED, "g");
    return (text) => findAll(text.replace(passedOver, (phrase) => "·".repeat(phrase.length)));
  };
}
