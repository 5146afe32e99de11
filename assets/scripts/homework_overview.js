// A student's overview of their homework: the resume code, the state of each step, and at last the marks.

/** @import { LessonForm } from "./lesson.js" */
/** @import { Lesson } from "./messages" */
import { copyButton } from "./dialogs.js";
import { html } from "./dom.js";
import { codeFor, heading, rules, signOut } from "./homework_entrance.js";
import { button, styled, toStep } from "./lesson_elements.js";
import { ask } from "./requests.js";

/** Each mark, with the result whose look it takes and its words. */
const MARKS = {
  saved: { result: "saved", words: "Saved" },
  written: { result: "saved", words: "Saved" },
  right: { result: "right", words: "Correct" },
  wrong: { result: "wrong", words: "Not correct" },
  skipped: { result: "shown", words: "Skipped" },
  "": {},
};

/** @type {LessonForm["results"]} */
export function resultsOf({ homework }) {
  const { marks = [], furthest = 0 } = homework ?? {};
  return marks.map((mark, index) => ({ ...MARKS[mark], isLocked: index > furthest }));
}

/** @param {Lesson} lesson */
function studentCard(lesson) {
  const { name = "", number } = lesson.homework?.student ?? {};
  const code = codeFor(lesson);
  function leave() {
    if (confirm(`Sign out on this device? To come back, you need your resume code: ${code}`)) signOut(lesson);
  }
  return html(
    "div",
    { className: "remember homework-student" },
    html(
      "div",
      { className: "head" },
      html("h2", {}, html("bdi", {}, name)),
      html("span", { className: "hint" }, `No. ${number}`),
      html("button", { className: "plain", onclick: leave }, "Sign out"),
    ),
    html(
      "div",
      { className: "head" },
      html("p", { className: "resume-code" }, code),
      copyButton("Copy", code, "Copy the resume code"),
    ),
    html(
      "p",
      {},
      "This is your resume code. Write it down, and keep it private. You need it to continue on another device.",
    ),
  );
}

/** @param {Lesson} lesson */
function pointsToRemember({ recap = [] }) {
  const points = recap.map((point) => html("li", {}, ...styled(point)));
  if (!points.length) return "";
  return html("div", { className: "remember" }, html("h2", {}, "What to remember"), html("ul", {}, ...points));
}

/** @param {Lesson} lesson */
function stepList(lesson) {
  const rows = resultsOf(lesson).map(({ result = "", words, isLocked }, index) => {
    const { title, kind } = lesson.steps[index];
    const given = lesson.homework?.answers?.[index];
    const row = html(
      "button",
      { onclick: () => ask(toStep(lesson, index)), disabled: isLocked, "data-result": result },
      html("span", { className: "title" }, `${index + 1}. ${title}`),
      html("span", { className: "result" }, words ?? (kind ? "Not answered" : "No question")),
      given ? html("span", { className: "asked given" }, "Your answer: ", html("bdi", {}, given)) : "",
    );
    return html("li", {}, row);
  });
  return html("ol", {}, ...rows);
}

/** @param {Lesson} lesson */
export function overviewPage(lesson) {
  const { marks = [], furthest = 0, score, is_open } = lesson.homework ?? {};
  const [done, questions] = [marks.filter(Boolean).length, lesson.steps.filter(({ kind }) => kind).length];
  const tally = score?.[1] ? `${score[0]} of ${score[1]} correct` : `${done} of ${questions} done`;
  const results = html(
    "div",
    { className: "results" },
    html("div", { className: "head" }, html("h2", {}, "Your answers"), html("span", { className: "score" }, tally)),
    stepList(lesson),
  );
  const isFinished = done === questions;
  // A student goes on just after their last answer, so that they miss no step without a question.
  const next = Math.min(marks.findLastIndex(Boolean) + 1, furthest);
  const [label, index] = !is_open || isFinished ? ["Review the steps", 0] : [done ? "Continue" : "Begin", next];
  const lead = is_open && isFinished ? "You have finished, and your instructor has your answers. " : "";
  const own = html("div", { className: "homework-side" }, studentCard(lesson), pointsToRemember(lesson));
  return [
    heading(lesson),
    html("p", { className: "homework-rules" }, lead + rules(lesson)),
    // After the close a student comes for the marks, so a phone shows those first.
    html("div", { className: "columns" }, ...(is_open ? [own, results] : [results, own])),
    html(
      "div",
      { className: "onward" },
      button("Home page", { kind: "page", page: "home" }),
      button(label, toStep(lesson, index), { className: "button main" }),
    ),
  ];
}
