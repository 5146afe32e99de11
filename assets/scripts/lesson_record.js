// The student's progress through the lessons. It is kept in their own browser, and never sent to the server.

/** @import { Lesson } from "./messages" */
import { ask } from "./requests.js";
import { storageKey } from "./storage.js";

const VERSION = 1;

/** The ways in which a question or a task can end. */
export const RESULTS = {
  right: { words: "Correct", isSuccess: true },
  wrong: { words: "Not correct", isSuccess: false },
  written: { words: "Answered", isSuccess: false },
  met: { words: "Solved alone", isSuccess: true },
  shown: { words: "Solution shown", isSuccess: false },
};

/**
 * @typedef {keyof typeof RESULTS} Result
 *
 * @typedef {object} Answer A student's first answer to a step.
 * @property {string} step The step's key.
 * @property {string} question
 * @property {Result} result
 * @property {string} [given] The number or the text that the student typed.
 *
 * @typedef {object} LessonRecord
 * @property {string} name
 * @property {number} questions How many questions and tasks the lesson has.
 * @property {boolean} has_reached_recap
 * @property {Answer[]} answers
 *
 * @typedef {object} Progress
 * @property {LessonRecord[]} lessons
 * @property {{ name: string, title: string, step: number } | null} resume Where the student would go on.
 */

/**
 * @param {unknown} value
 * @returns {value is Result}
 */
const isResult = (value) => typeof value === "string" && Object.hasOwn(RESULTS, value);

/** @type {(value: any) => boolean} */
const isAnswer = (value) =>
  typeof value?.step === "string" &&
  typeof value.question === "string" &&
  isResult(value.result) &&
  typeof (value.given ?? "") === "string";

/** @type {(value: any) => boolean} */
const isLessonRecord = (value) =>
  typeof value?.name === "string" &&
  Number.isInteger(value.questions) &&
  Array.isArray(value.answers) &&
  value.answers.length <= value.questions &&
  value.answers.every(isAnswer);

/** @type {(value: any) => boolean} */
const isPlace = (value) =>
  typeof value?.name === "string" && typeof value.title === "string" && Number.isInteger(value.step) && value.step > 0;

/**
 * Reads stored progress, and passes over any part that is damaged.
 * @param {string | null} text
 * @returns {Progress}
 */
function parse(text) {
  try {
    const { version, lessons, resume } = JSON.parse(text ?? "");
    if (version === VERSION)
      return { lessons: lessons.filter(isLessonRecord), resume: isPlace(resume) ? resume : null };
  } catch {
    // The text is not progress at all.
  }
  return { lessons: [], resume: null };
}

/**
 * If storage is blocked or full, the progress is held here until the page is closed.
 * @type {string | null}
 */
let unstored = null;

export const isStorageRefused = () => unstored !== null;

/** Storage is read every time, because another tab may have written to it. */
export function readProgress() {
  try {
    return parse(unstored ?? localStorage.getItem(storageKey("lessons")));
  } catch {
    return parse(null);
  }
}

/** @param {Progress} progress */
function writeProgress(progress) {
  const text = JSON.stringify({ version: VERSION, ...progress });
  try {
    localStorage.setItem(storageKey("lessons"), text);
    unstored = null;
  } catch {
    unstored = text;
  }
}

/**
 * Returns a key for each step. It is the step's title, so that results outlast a new order of the steps.
 * @param {Lesson} lesson
 */
function stepKeys({ steps }) {
  return steps.map(({ title }, index) => {
    const namesakes = steps.slice(0, index).filter((earlier) => earlier.title === title).length;
    return namesakes ? `${title} (${namesakes + 1})` : title;
  });
}

/**
 * Returns the student's first answer to each step of a lesson, if there is one.
 * @param {Lesson} lesson
 */
export function answersTo(lesson) {
  const answers = readProgress().lessons.find(({ name }) => name === lesson.name)?.answers ?? [];
  return stepKeys(lesson).map((key, index) =>
    lesson.steps[index].kind ? answers.find(({ step }) => step === key) : undefined,
  );
}

/** @param {(Answer | undefined)[]} answers */
export const countSuccesses = (answers) => answers.filter((each) => each && RESULTS[each.result].isSuccess).length;

/**
 * Notes the step or the recap that the student has before them.
 * @param {Lesson} lesson
 * @param {string} [result] That of the student's own answer, and never of one that came with a link.
 * @param {string} [given] What the student typed.
 */
export function recordVisit(lesson, result, given) {
  const { name, title, steps, index, question = [], next: [nextName, nextTitle] = [] } = lesson;
  const answers = answersTo(lesson);
  if (isResult(result)) {
    const words = question.map((paragraph) => paragraph.map(([, text]) => text).join("")).join(" ");
    answers[index] ??= { step: stepKeys(lesson)[index], question: words, result, given };
  }
  const { lessons } = readProgress();
  const isRecap = index === steps.length;
  const record = {
    name,
    questions: steps.filter(({ kind }) => kind).length,
    has_reached_recap: isRecap || lessons.some((each) => each.name === name && each.has_reached_recap),
    answers: answers.filter((answer) => answer !== undefined),
  };
  const nextLesson = nextName && nextTitle ? { name: nextName, title: nextTitle, step: 1 } : null;
  writeProgress({
    lessons: [...lessons.filter((each) => each.name !== name), record],
    resume: isRecap ? nextLesson : { name, title, step: index + 1 },
  });
}

/**
 * Clears the progress in one lesson, or with no name in all of them, and has the server open their steps again.
 * @param {string} [name]
 */
export function clearProgress(name = "") {
  writeProgress({ lessons: readProgress().lessons.filter((each) => name && each.name !== name), resume: null });
  ask({ kind: "forget", lesson: name });
}
