// The page that ends a lesson: what to remember, the student's results, and the next lesson.

/** @import { Answer } from "./lesson_record.js" */
/** @import { Lesson } from "./messages" */
import { html } from "./dom.js";
import { button, styled, toStep } from "./lesson_elements.js";
import { RESULTS, answersTo, clearProgress, countSuccesses, isStorageRefused } from "./lesson_record.js";
import { ask } from "./requests.js";

/** @param {Lesson} lesson */
function pointsToRemember({ recap, mistake }) {
  if (mistake) return html("p", { className: "problem" }, mistake);
  if (!recap?.length) return "";
  const points = recap.map((point) => html("li", {}, ...styled(point)));
  return html("div", { className: "remember" }, html("h2", {}, "What to remember"), html("ul", {}, ...points));
}

/** @type {(lesson: Lesson, index: number, answer?: Answer) => HTMLElement} */
function resultRow(lesson, index, answer) {
  const { title, kind } = lesson.steps[index];
  const withoutAnswer = kind ? "Not answered" : "No question";
  const row = html(
    "button",
    { onclick: () => ask(toStep(lesson, index)), "data-result": answer?.result ?? "" },
    html("span", { className: "title" }, `${index + 1}. ${title}`),
    html("span", { className: "result" }, answer ? RESULTS[answer.result].words : withoutAnswer),
    answer ? html("span", { className: "asked" }, answer.question) : "",
    answer?.given ? html("span", { className: "asked given" }, "Your answer: ", html("bdi", {}, answer.given)) : "",
  );
  return html("li", {}, row);
}

/** @param {Lesson} lesson */
function results(lesson) {
  const answers = answersTo(lesson);
  const questions = lesson.steps.filter(({ kind }) => kind && kind !== "write").length;
  function startAgain() {
    if (!confirm("Clear your results for this lesson, and start it again?")) return;
    clearProgress(lesson.name);
    ask(toStep(lesson, 0));
  }
  const score = questions
    ? html("span", { className: "score" }, `${countSuccesses(answers)} of ${questions} correct`)
    : "";
  const storage = isStorageRefused()
    ? "This browser does not let Smoothlab store your results, so they last only while this page is open."
    : "Your results are stored only in this browser.";
  return html(
    "div",
    { className: "results" },
    html("div", { className: "head" }, html("h2", {}, "Your results"), score),
    html("p", { className: "hint" }, "Your first answers count. Choose a step to go back to it."),
    html("ol", {}, ...answers.map((answer, index) => resultRow(lesson, index, answer))),
    html("p", { className: "hint" }, storage),
    html("button", { className: "plain", onclick: startAgain }, "Clear these results and start again"),
  );
}

/** @param {Lesson} lesson */
function waysOnward({ next = [] }) {
  const [name, title] = next;
  const main = { className: "button main" };
  const toHome = button("All lessons", { kind: "page", page: "home" }, name ? {} : main);
  const toNext = name ? button("Next lesson", { kind: "lesson", place: name }, main) : "";
  if (toNext) toNext.append(" ", html("span", {}, title ?? ""));
  return html("div", { className: "onward" }, toHome, toNext);
}

/** @param {Lesson} lesson */
export const recapPage = (lesson) => [
  html("h1", { tabIndex: -1 }, html("span", {}, "Recap"), " ", lesson.title),
  html("div", { className: "columns" }, pointsToRemember(lesson), results(lesson)),
  waysOnward(lesson),
];
