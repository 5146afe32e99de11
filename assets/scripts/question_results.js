// The results of a live question: its tally, with the rounds side by side, and the sentences under it.

/** @import { Results, TallyRow } from "./question_messages" */
import { html } from "./dom.js";
import { paragraphs, styled } from "./lesson_elements.js";

/** @typedef {NonNullable<Results["tally"]>} Tally */

/** @param {number} count */
export const answersText = (count) => `${count} ${count === 1 ? "answer" : "answers"}`;

/**
 * The heading of a round's results. The round's name has a line of its own, or its number would run into the count.
 * @type {(totals: number[], round: number) => (HTMLElement | string)[]}
 */
const roundHeading = (totals, round) => [
  totals.length > 1 ? html("b", {}, `Round ${round + 1} `) : "",
  answersText(totals[round]),
];

/** @param {number} index */
export const letterOf = (index) => String.fromCharCode(65 + index);

/** @type {(row: TallyRow, round: number, total: number, longest: number) => HTMLElement} */
function barCell({ counts, right }, round, total, longest) {
  const share = counts[round] / total || 0;
  const bar = html("span", { className: "bar" });
  bar.style.setProperty("--share", String(share / longest));
  bar.style.setProperty("--right", `${(100 * right[round]) / counts[round] || 0}%`);
  const percent = html("b", {}, `${Math.round(100 * share)}%`);
  return html("td", {}, html("div", {}, bar, percent, html("small", {}, ` (${counts[round]})`)));
}

/** @type {(tally: Tally, ownLetter: string) => HTMLElement} */
function barTable({ totals, rows }, ownLetter) {
  // All rounds share one scale, on which the longest bar fills its cell.
  const longest = Math.max(0.01, ...rows.flatMap(({ counts }) => counts.map((count, k) => count / totals[k] || 0)));
  const headings = totals.map((_, k) => html("th", { scope: "col" }, ...roundHeading(totals, k)));
  const lines = rows.map((row) => {
    const badge = row.letter ? html("span", { className: "letter" }, row.letter) : "";
    const marks = [
      row.is_right ? html("span", { role: "img", ariaLabel: "(right)" }, "\u00a0✓") : "",
      row.letter && row.letter === ownLetter ? html("small", {}, " (your answer)") : "",
    ];
    const words = html("span", {}, html("bdi", {}, ...styled(row.label.flat())), ...marks);
    const name = html("th", { scope: "row" }, html("div", {}, badge, " ", words));
    const cells = totals.map((total, k) => barCell(row, k, total, longest));
    return html("tr", { className: row.is_right ? "right" : "" }, name, ...cells);
  });
  const head = html("thead", {}, html("tr", {}, html("td"), ...headings));
  const table = html("table", { className: "tally", "aria-label": "Tally" }, head, html("tbody", {}, ...lines));
  table.classList.toggle("lettered", Boolean(rows[0].letter));
  table.style.setProperty("--rounds", String(totals.length));
  return table;
}

/** @type {(tally: Tally, hide?: (text: string) => void) => HTMLElement} */
function textLists({ totals, rows, left_out }, hide) {
  const lists = totals.map((_, k) => {
    const given = rows.filter(({ counts }) => counts[k]).sort((a, b) => b.counts[k] - a.counts[k]);
    const items = given.map(({ label: [[[, text]]], counts }) => {
      const look = { className: "plain", title: "Hide this answer", ariaLabel: `Hide “${text}”` };
      const times = counts[k] > 1 ? html("b", {}, ` × ${counts[k]}`) : "";
      return html(
        "li",
        {},
        html("bdi", {}, text),
        times,
        hide ? html("button", { ...look, onclick: () => hide(text) }, "Hide") : "",
      );
    });
    return html("div", {}, html("p", {}, ...roundHeading(totals, k)), html("ul", {}, ...items));
  });
  const more = left_out ? html("p", {}, `Not shown: ${answersText(left_out)}.`) : "";
  return html("div", { className: "texts" }, html("div", {}, ...lists), more);
}

/**
 * @param {Results} results
 * @param {{ ownLetter?: string, hide?: (text: string) => void }} [options] With `hide`, each text has a button.
 */
export function resultsOf({ kind, tally, reading, explanation }, { ownLetter = "", hide } = {}) {
  const sentences = html("div", { className: "question-reading" }, ...paragraphs(reading), ...paragraphs(explanation));
  if (!tally?.rows.length) return [sentences];
  return [kind === "text" ? textLists(tally, hide) : barTable(tally, ownLetter), sentences];
}
