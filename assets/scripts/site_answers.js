// Reads a typed answer on a static site, and picks the recorded panel that goes with it.
// A number is read as in dashboard/lessons/typed_numbers.py. One file of examples tests both.

/** @import { AnswerBox, Lesson } from "./messages" */
/** @import { Step } from "./site_messages" */

const LONGEST_NUMBER = 40;
const NUMBER = /^[=~≈]? ?([-+]?) ?([0-9.,' ]+?)(?: ?(?:[eE]|[×xX*] ?10 ?\^) ?([-+]?[0-9]{1,3})| ?\/ ?([1-9][0-9]*))?$/;
const PLAIN = /^([0-9]+[.,]?[0-9]*|[.,][0-9]+)$/;
const GROUPED = /^([1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]*))?$/;
const AMBIGUOUS = /^[1-9][0-9]{0,2},[0-9]{3}$/;

/** @param {string} digit It may be of any script. Unicode keeps each set of ten digits together. */
function asciiDigit(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** @param {string} typed */
const plain = (typed) =>
  typed
    .replace(/[⁻⁺⁰¹²³⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .replace(/[−‐‒–—]/g, "-")
    .replace(/[٫。]/g, ".")
    .replace(/[٬’]/g, "'")
    .replace(/٪/g, "%")
    .replace(/\p{Cf}/gu, "")
    .replace(/\p{Nd}/gu, asciiDigit)
    .replace(/\s+/g, " ")
    .trim();

/**
 * Returns the number in a text, or else the name of its fault.
 * @type {(typed: string, unit: string) => { number: number } | { fault: string, digits?: string }}
 */
export function readNumber(typed, unit) {
  const [whole, ending] = [plain(typed), plain(unit)];
  const text = whole.endsWith(ending) ? whole.slice(0, whole.length - ending.length).trim() : whole;
  if (text.endsWith("%")) return { fault: "percent" };
  const [, sign, spaced = "", power = 0, divisor = 1] = (text.length <= LONGEST_NUMBER && NUMBER.exec(text)) || [];
  const digits = spaced.trim();
  if (AMBIGUOUS.test(digits)) return { fault: "comma", digits };
  const [, groups, mark, fraction] = GROUPED.exec(digits) ?? [];
  const decimal = PLAIN.test(digits)
    ? digits.replace(",", ".")
    : groups && `${groups.replaceAll(mark, "")}.${fraction || 0}`;
  const number = Number(`${sign}${decimal}e${power}`) / Number(divisor);
  return Number.isFinite(number) ? { number: Number(number.toPrecision(12)) + 0 } : { fault: "blank" };
}

/** @type {(panel: Lesson, changes: Partial<AnswerBox>) => Lesson} */
const withBox = (panel, changes) => ({ ...panel, box: panel.box && { ...panel.box, ...changes } });

/**
 * Returns the panel of a step with an answer from a link. One that does not fit the step gets none.
 * @type {(step: Step, answer: string) => Lesson | undefined}
 */
export function panelFor({ panels, number: marking }, answer) {
  if (Object.hasOwn(panels, answer)) return panels[answer];
  const read = readNumber(answer, "");
  if (!marking || "fault" in read) return undefined;
  const [low, high] = marking.range;
  const panel = low <= read.number && read.number <= high ? marking.right : marking.wrong;
  return withBox(panel, { given: String(read.number).replaceAll("-", "−") + marking.suffix });
}

/**
 * Returns the panel after a typed answer, and the answer as a link spells it. That is blank if it cannot be read.
 * @type {(step: Step, typed: string) => { answer: string, panel?: Lesson }}
 */
export function readReply(step, typed) {
  const { panels, unread = {}, number: marking } = step;
  if (!marking) {
    if (!panels.written || !typed.trim()) return { answer: "", panel: unread.blank };
    return { answer: "written", panel: withBox(panels.written, { given: typed.trim() }) };
  }
  const read = readNumber(typed, marking.unit);
  if ("number" in read) return { answer: String(read.number), panel: panelFor(step, String(read.number)) };
  const [panel, [before, after]] = [unread[read.fault], (read.digits ?? "1,234").split(",")];
  const problem = panel.box?.problem.replace(/1([,.]?)234/g, (_, mark) => before + mark + after);
  return { answer: "", panel: withBox(panel, { problem }) };
}
