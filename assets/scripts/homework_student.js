// How homework differs from an ordinary lesson. An answer is final, so a student confirms it first.

/** @import { Answering, LessonForm } from "./lesson.js" */
/** @import { Lesson } from "./messages" */
import { find, html } from "./dom.js";
import { entrancePage } from "./homework_entrance.js";
import { overviewPage, resultsOf } from "./homework_overview.js";
import { submitTyped } from "./lesson_answer_box.js";
import { button, styled, toStep } from "./lesson_elements.js";

const SKIPPING = "Skip this question? You cannot answer it later, because the next steps may give the answer away.";

/** The choice that is selected, but not yet submitted. */
let selected = -1;

/** @type {LessonForm["choiceButtons"]} */
function choiceButtons({ choices = [], is_open }) {
  selected = -1;
  const buttons = choices.map(([words, mark], index) =>
    html(
      "button",
      {
        className: `choice ${mark}`,
        disabled: !is_open,
        ariaPressed: is_open ? "false" : null,
        onclick: () => select(index),
      },
      ...styled(words.flat()),
    ),
  );
  /** @param {number} index */
  function select(index) {
    selected = index;
    buttons.forEach((each, position) => (each.ariaPressed = String(position === index)));
    find(".turn [value=onward]", HTMLButtonElement).disabled = false;
  }
  return buttons;
}

/** @type {(lesson: Lesson, answer: Answering) => HTMLElement[]} */
function answeringButtons({ choices = [], box }, answer) {
  const skip = html(
    "button",
    { className: "button", onclick: () => confirm(SKIPPING) && answer({ kind: "solution" }) },
    "Skip",
  );
  const submit = html("button", { className: "button main", value: "onward", disabled: choices.length > 0 }, "Submit");
  submit.onclick = () => {
    if (box) submitTyped();
    else answer(choices.length ? { kind: "choose", index: selected } : { kind: "check" });
  };
  return [skip, submit];
}

/** @type {LessonForm["turnButtons"]} */
function turnButtons(lesson, answer) {
  const { index, steps, is_open } = lesson;
  const onward = index + 1 < steps.length ? "Next" : "Finish";
  return [
    button("Back", toStep(lesson, index ? index - 1 : steps.length)),
    button("Reset step", toStep(lesson, index), { className: "plain" }),
    ...(is_open
      ? answeringButtons(lesson, answer)
      : [button(onward, toStep(lesson, index + 1), { className: "button main", value: "onward" })]),
  ];
}

/** @type {LessonForm} */
export const HOMEWORK = {
  results: resultsOf,
  choiceButtons,
  turnButtons,
  recapPage: (lesson) => (lesson.homework?.student ? overviewPage(lesson) : entrancePage(lesson)),
  closing: (lesson) => toStep(lesson, lesson.steps.length),
};
