// An assignment's results by student and by question. Students' names and answers are only ever text nodes.

/** @import { Mark, QuestionResults, Results, StoredAnswer, StudentResults } from "./homework_messages" */
import { html } from "./dom.js";

/** @type {Record<Mark | "", [sign: string, words: string]>} */
const MARKS = {
  right: ["✓", "Correct"],
  wrong: ["✗", "Not correct"],
  written: ["✎", "Free text"],
  skipped: ["–", "Skipped"],
  "": ["", "Not answered"],
};

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const moment = (seconds) =>
  new Date(1000 * seconds).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

/** Text that runs from right to left must not turn the words around it. */
export const isolated = (/** @type {string} */ text) => html("bdi", {}, text);

/** @type {(results: Results, openStudent: (number: number) => void) => HTMLElement[]} */
export function byStudent({ students, questions, marked }, openStudent) {
  /** @type {(text: string, title?: string) => HTMLElement} */
  const heading = (text, title = "") => html("th", { scope: "col", title }, text);
  /** @param {StudentResults} student */
  function row({ number, name, has_namesake, started, score, marks }) {
    const opener = html(
      "button",
      { className: "plain", value: `student ${number}`, onclick: () => openStudent(number) },
      isolated(name),
    );
    const namesake = has_namesake ? html("small", { className: "namesake" }, "Same name") : "";
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, opener, html("small", {}, `No. ${number}`), namesake),
      html("td", {}, `${score} of ${marked}`),
      ...marks.map((mark) =>
        html("td", { "data-mark": mark, title: MARKS[mark][1], ariaLabel: MARKS[mark][1] }, MARKS[mark][0]),
      ),
      html("td", { className: "started" }, moment(started)),
    );
  }
  const steps = questions.map(({ step, title }) => heading(String(step), title));
  const head = html("tr", {}, heading("Student"), heading("Correct"), ...steps, heading("Started"));
  const key = Object.values(MARKS).flatMap(([sign, words]) => (sign ? `${sign}\u00a0${words.toLowerCase()}` : []));
  return [
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...students.map(row))),
    html(
      "p",
      { className: "hint" },
      `The numbered columns are the steps: ${key.join(", ")}. Choose a name to see that student’s answers.`,
    ),
  ];
}

/** @type {(label: string, ...content: (Node | string)[]) => HTMLElement} */
const labelled = (label, ...content) => html("p", { className: "labelled" }, html("b", {}, label), " ", ...content);

/** @type {(mark: Mark, words: string, count: number, total: number) => HTMLElement} */
function tallyRow(mark, words, count, total) {
  const bar = html("span", { className: "bar" });
  bar.style.setProperty("--share", String(count / total));
  return html(
    "li",
    { "data-mark": mark },
    html("span", { ariaLabel: MARKS[mark][1] }, MARKS[mark][0]),
    isolated(words),
    bar,
    String(count),
  );
}

/** @param {QuestionResults} question */
function tallyOf({ kind, right_answer, varies, counts, wrong_answers }) {
  const total = counts.right + counts.wrong + counts.skipped;
  const example =
    kind === "task"
      ? `Solved (one solution is ${right_answer})`
      : `Correct (${right_answer} in the lesson’s own sample)`;
  const others = counts.wrong - wrong_answers.reduce((sum, [, count]) => sum + count, 0);
  return [
    tallyRow("right", varies || kind === "task" ? example : right_answer, counts.right, total || 1),
    ...wrong_answers.map(([words, count]) => tallyRow("wrong", words, count, total)),
    others ? tallyRow("wrong", "Other wrong answers", others, total) : "",
    counts.skipped ? tallyRow("skipped", "Skipped", counts.skipped, total) : "",
  ];
}

/** @param {Results} results */
export const byQuestion = ({ questions }) =>
  questions.map((each) => {
    const { step, title, kind, question, counts, texts } = each;
    const total = counts.right + counts.wrong + counts.skipped;
    const share = total ? `${counts.right} of ${total} correct` : "No answers";
    const written = texts.map(([number, name, text]) =>
      html("li", {}, html("small", {}, isolated(name), ` · No. ${number}`), html("p", { dir: "auto" }, text)),
    );
    return html(
      "section",
      {},
      html("h3", {}, html("span", {}, `${step}. ${title}`), kind === "text" ? counted(texts.length, "answer") : share),
      html("p", {}, question),
      kind === "text"
        ? html("ul", { className: "written-answers" }, ...written)
        : html("ul", { className: "answer-counts" }, ...tallyOf(each)),
    );
  });

/** @param {StoredAnswer[]} answers */
export const answersOfStudent = (answers) =>
  answers.map(({ step, title, mark, words, question, right_answer, answered }) =>
    html(
      "section",
      {},
      html(
        "h3",
        {},
        html("span", {}, `${step}. ${title}`),
        html("small", {}, moment(answered)),
        html("b", { "data-mark": mark }, MARKS[mark][1]),
      ),
      html("p", {}, question),
      words ? labelled("Answer:", isolated(words)) : "",
      right_answer && mark !== "right" ? labelled("Right answer:", right_answer) : "",
    ),
  );
