// The panel of a lesson's step: its progress bar, its text and question, and the buttons that lead on.

/** @import { Lesson, Request } from "./messages" */
import { loadEntry } from "./class_loader.js";
import { find, html, refill } from "./dom.js";
import { emit, on } from "./events.js";
import { answerBox, submitTyped } from "./lesson_answer_box.js";
import { button, paragraphs, styled, toStep } from "./lesson_elements.js";
import { stepPlot } from "./lesson_plot.js";
import { recapPage } from "./lesson_recap.js";
import { RESULTS, answersTo, recordVisit } from "./lesson_record.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";

/** @typedef {(request: Request) => void} Answering Sends the student's own answer to the step. */

/**
 * The parts in which homework differs from an ordinary lesson.
 * @typedef {object} LessonForm
 * @property {(lesson: Lesson) => { result?: string, words?: string, isLocked?: boolean }[]} results One for each step.
 * @property {(lesson: Lesson, answer: Answering) => HTMLElement[]} choiceButtons
 * @property {(lesson: Lesson, answer: Answering) => HTMLElement[]} turnButtons
 * @property {(lesson: Lesson) => HTMLElement[]} recapPage
 * @property {(lesson: Lesson) => Request} closing
 */

/** @type {LessonForm} */
const ORDINARY = {
  results: (lesson) => answersTo(lesson).map((answer) => (answer ? { ...answer, ...RESULTS[answer.result] } : {})),
  choiceButtons,
  turnButtons,
  recapPage,
  closing: () => ({ kind: "lesson", place: "" }),
};

/** @type {(lesson: Lesson, form: LessonForm) => HTMLElement[]} */
function progressBar(lesson, form) {
  const results = form.results(lesson);
  const steps = lesson.steps.map(({ title }, index) => {
    const { result, words, isLocked = false } = results[index];
    const isCurrent = index === lesson.index;
    const dot = html("button", {
      className: "dot",
      value: `step ${index}`,
      title,
      ariaLabel: `Step ${index + 1}: ${title}${words ? `. ${words}` : ""}`,
      disabled: isLocked,
      ariaCurrent: isCurrent ? "step" : null,
      "data-result": result ?? "",
    });
    if (!isCurrent) dot.onclick = () => ask(toStep(lesson, index));
    return dot;
  });
  const count = html("span", { className: "count" }, `Step ${lesson.index + 1} of ${steps.length}`);
  return [html("span", { className: "name" }, lesson.title), count, html("div", { className: "dots" }, ...steps)];
}

/** @type {(lesson: Lesson, answer: Answering) => HTMLElement[]} */
function choiceButtons({ choices = [], is_open }, answer) {
  return choices.map(([words, mark], index) => {
    const onclick = () => answer({ kind: "choose", index });
    return html("button", { className: `choice ${mark}`, disabled: !is_open, onclick }, ...styled(words.flat()));
  });
}

/**
 * The verdict, then any feedback on a wrong answer, and then the explanation.
 * @param {Lesson} lesson
 */
function outcomeOf({ verdict: [, verdict] = ["", ""], feedback, explanation }) {
  const [response, explained] = [paragraphs(feedback), paragraphs(explanation)];
  for (const paragraph of response) paragraph.className = "feedback";
  const [first = html("p"), ...rest] = [...response, ...explained];
  if (verdict) first.prepend(html("strong", { className: "verdict" }, verdict), " ");
  return first.hasChildNodes() ? [first, ...rest] : [];
}

/** @type {(lesson: Lesson, answer: Answering) => HTMLElement[]} */
function turnButtons(lesson, answer) {
  const { index, steps, is_open } = lesson;
  const back = [
    button("Back", toStep(lesson, index - 1), { disabled: index === 0 }),
    button("Reset step", toStep(lesson, index), { className: "plain" }),
  ];
  if (is_open && steps[index].kind === "task") {
    const [solve, check] = [() => answer({ kind: "solution" }), () => answer({ kind: "check" })];
    return [
      ...back,
      html("button", { className: "button", onclick: solve }, "Show me"),
      html("button", { className: "button main", value: "onward", onclick: check }, "Check"),
    ];
  }
  if (is_open && lesson.box) {
    const submit = html("button", { className: "button main", value: "onward", onclick: submitTyped }, "Submit");
    return [...back, button("Skip", toStep(lesson, index + 1)), submit];
  }
  const onward = index + 1 < steps.length ? "Next" : "Recap";
  const look = { className: is_open ? "button" : "button main", value: "onward" };
  return [...back, button(is_open ? "Skip" : onward, toStep(lesson, index + 1), look)];
}

/**
 * A button that shows while some of the step's text lies below the visible part, and scrolls to it.
 * @param {HTMLElement} body
 */
function moreButton(body) {
  const onclick = () => body.scrollBy({ top: 0.8 * body.clientHeight, behavior: "smooth" });
  const more = html("button", { className: "button more", hidden: true, tabIndex: -1, onclick }, "More");
  /** @param {Element} part */
  const isAbove = (part) => part.getBoundingClientRect().bottom <= body.getBoundingClientRect().bottom + 3;
  const update = () => {
    more.hidden = [...body.children].every(isAbove);
    more.textContent = body.querySelector(".choice:enabled") ? "More choices" : "More";
  };
  body.onscroll = update;
  const resizes = new ResizeObserver(update);
  for (const part of [body, ...body.children]) resizes.observe(part);
  return more;
}

/** @param {HTMLElement} panel */
export function showLessons(panel) {
  const [shell, board] = [find(".shell"), find(".board")];
  const plot = stepPlot(board);
  const progress = html("div", { className: "steps-done" });
  const wholeLab = html("button", { className: "button whole-lab", onclick: toggleWholeLab });
  const close = html("button", { className: "button close", ariaLabel: "Close the lesson" }, "×");
  const text = html("div");
  const outcome = html("div", { className: "outcome", "aria-live": "polite" });
  const body = html("div", { className: "body scrolls", tabIndex: 0 }, text, outcome);
  const turn = html("div", { className: "turn" });
  const recap = html("div", { className: "recap", role: "main", hidden: true });
  panel.append(html("div", { className: "top" }, progress, wholeLab, close), body, moreButton(body), turn);
  panel.after(recap);
  const typedAnswer = answerBox((typed) => answer({ kind: "reply", text: typed }));
  let shownStep = "";
  /** The step to which the student has just sent an answer. */
  let answeredStep = "";
  // An answer that the server turned down changes nothing, and a later verdict may be the presenter's.
  on("idle", () => (answeredStep = ""));

  /**
   * The style sheets lay the page out by this. Only on a phone do "step" and "lab" differ.
   * @param {"" | "step" | "lab"} layout
   */
  function layOut(layout) {
    for (const { dataset } of [shell, board]) {
      if (layout) dataset.lessonLayout = layout;
      else delete dataset.lessonLayout;
    }
    wholeLab.textContent = layout === "lab" ? "Back to the step" : (panel.dataset.widerView ?? "");
    scrollTo(0, 0);
  }

  function toggleWholeLab() {
    if (parts.display.page === "data") ask({ kind: "lab", key: parts.lab });
    layOut(shell.dataset.lessonLayout === "lab" ? "step" : "lab");
  }

  /** Scrolls the outcome into sight. If not all fits, the question comes before it, and the verdict before both. */
  function showOutcome() {
    if (!outcome.dataset.verdict) return;
    for (const part of [".outcome", ".asking", ".verdict"])
      body.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }

  // The room for the text changes when a phone is turned, and when a plot's legend grows.
  new ResizeObserver(showOutcome).observe(body);

  /** @type {Answering} */
  function answer(request) {
    answeredStep = shownStep;
    if (request.kind !== "check") plot.fadeIntoNextResult();
    ask(request);
  }

  /** @type {(lesson: Lesson, form: LessonForm, isNewStep: boolean) => void} */
  function showStep(lesson, form, isNewStep) {
    const { steps, index, mistake, verdict: [verdict] = [""] } = lesson;
    const hadFocus = panel.contains(document.activeElement) || recap.contains(document.activeElement);
    const words = mistake ? [html("p", { className: "problem" }, mistake)] : paragraphs(lesson.text);
    refill(progress, ...progressBar(lesson, form));
    close.onclick = () => ask(form.closing(lesson));
    const question = [...paragraphs(lesson.question), ...form.choiceButtons(lesson, answer), ...typedAnswer(lesson)];
    const asking = question.length ? html("div", { className: "asking" }, ...question) : "";
    refill(text, html("h2", {}, steps[index].title), ...words, asking);
    outcome.dataset.verdict = verdict;
    outcome.replaceChildren(...outcomeOf(lesson));
    refill(turn, ...form.turnButtons(lesson, answer));
    board.toggleAttribute("data-needs-tabs", Boolean(lesson.needs_tabs));
    if (isNewStep) layOut(parts.display.page === "data" ? "lab" : "step");
    body.scrollTop = 0;
    showOutcome();
    if (lesson.box?.problem) {
      find(".typed .entry").focus();
      find(".asking .problem").scrollIntoView({ block: "nearest" });
    }
    if (hadFocus && !panel.contains(document.activeElement))
      (verdict ? find(".turn [value=onward]") : body).focus({ preventScroll: true });
  }

  /** @type {LessonForm | undefined} */
  let homeworkForm;

  function show() {
    const lesson = parts.lesson.name === undefined ? null : parts.lesson;
    const form = lesson?.homework ? homeworkForm : ORDINARY;
    if (!form) {
      loadEntry("homework_student").then((module) => {
        homeworkForm = module.HOMEWORK;
        show();
      });
      return;
    }
    const isRecap = lesson !== null && lesson.index === lesson.steps.length;
    const step = lesson && !isRecap ? `${lesson.name}.${lesson.index}` : "";
    const isNewStep = step !== shownStep;
    if (lesson && form === ORDINARY)
      recordVisit(lesson, step === answeredStep ? lesson.verdict?.[0] : "", lesson.box?.given);
    [shownStep, answeredStep] = [step, ""];

    panel.hidden = !step;
    plot.show(step ? (lesson?.plot ?? "") : null);
    if (lesson && step) showStep(lesson, form, isNewStep);
    else if (isNewStep) layOut("");
    recap.hidden = !isRecap;
    recap.replaceChildren(...(isRecap ? form.recapPage(lesson) : []));
    recap.querySelector("h1")?.focus();
    emit("lesson");
  }

  watch("lesson", show);
}
