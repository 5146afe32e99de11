// The page on which a student starts their homework with a name, or returns to it with a resume code.

/** @import { Lesson } from "./messages" */
import { call } from "./class_loader.js";
import { showProblems } from "./dialogs.js";
import { html } from "./dom.js";
import { ask } from "./requests.js";
import { storageKey } from "./storage.js";

/**
 * The resume codes of this page, for a browser that blocks storage.
 * @type {Map<string, string>}
 */
const codes = new Map();

/** @param {Lesson} lesson */
const idOf = ({ name }) => name.split("~")[1];

/** @param {Lesson} lesson */
export function codeFor({ name }) {
  try {
    return codes.get(name) ?? localStorage.getItem(storageKey(name)) ?? "";
  } catch {
    return "";
  }
}

/** @type {(lesson: Lesson, code: string) => void} A blank code makes this browser forget the student. */
function keepCode({ name }, code) {
  codes.set(name, code);
  try {
    if (code) localStorage.setItem(storageKey(name), code);
    else localStorage.removeItem(storageKey(name));
  } catch {
    // The student has to type the code after a reload.
  }
}

/** @param {string} query */
const open = (query) => ask({ kind: "link", query });

/** @param {Lesson} lesson */
export async function signOut(lesson) {
  keepCode(lesson, "");
  await call("homework.leave", { id: idOf(lesson) });
  open(`?lesson=${lesson.name}`);
}

/** @type {(lesson: Lesson, code: string) => Promise<void>} */
async function resume(lesson, code) {
  await call("homework.resume", { id: idOf(lesson), code });
  keepCode(
    lesson,
    code
      .toUpperCase()
      .replace(/[^0-9A-Z]/g, "")
      .replace(/.{4}(?!$)/g, "$&-"),
  );
  open(location.search);
}

/** @type {(lesson: Lesson, name: string) => Promise<void>} */
async function start(lesson, name) {
  keepCode(lesson, await call("homework.start", { id: idOf(lesson), name }));
  open(`?lesson=${lesson.name}`);
}

/**
 * Makes a form with one box. It does its work once, however often it is submitted meanwhile.
 * @param {{ heading: string, label: string, action: string, hint: string }} words
 * @param {HTMLInputElement} box
 * @param {(typed: string) => Promise<void>} work
 */
function entranceForm({ heading, label, action, hint }, box, work) {
  const problem = html("p", { role: "alert" });
  const submit = html("button", { className: "button main" }, action);
  const row = html("div", {}, html("label", {}, html("span", {}, label), box), submit);
  const form = html("form", {}, html("h2", {}, heading), row, problem, html("p", { className: "hint" }, hint));
  form.onsubmit = (event) => {
    event.preventDefault();
    submit.disabled = true;
    work(box.value).catch((error) => {
      showProblems(problem, [error.message]);
      submit.disabled = false;
    });
  };
  return form;
}

/** @param {Lesson} lesson */
export const heading = ({ title, homework }) =>
  html(
    "h1",
    { tabIndex: -1 },
    html("span", {}, "Homework · ", html("bdi", {}, homework?.class_name ?? "")),
    " ",
    title,
  );

/** @param {Lesson} lesson */
export function rules({ homework }) {
  if (!homework?.is_open) return "This homework is closed, so it takes no more answers.";
  const when = homework.reveals_early ? "after each question" : "when your instructor closes the homework";
  return `Only your first answer to each question counts. You see the right answers ${when}.`;
}

/** @param {Lesson} lesson */
export function entrancePage(lesson) {
  const { is_open, questions } = lesson.homework ?? {};
  const starting = entranceForm(
    {
      heading: "Start the homework",
      label: "Your name or student id",
      action: "Start",
      hint: "Your name and your answers are stored on this server, and your instructor can read them.",
    },
    html("input", { type: "text", required: true, maxLength: 80, dir: "auto", autocomplete: "name" }),
    (name) => start(lesson, name),
  );
  const code = codeFor(lesson);
  const resuming = entranceForm(
    {
      heading: "Already started?",
      label: "Your resume code",
      action: "Resume",
      hint: "You were given the code when you started. If you have lost it, your instructor can give you a new one.",
    },
    html("input", {
      type: "text",
      required: true,
      value: code,
      placeholder: "XXXX-XXXX-XXXX",
      autocomplete: "off",
      autocapitalize: "characters",
      spellcheck: false,
    }),
    (typed) => resume(lesson, typed),
  );
  const count = is_open ? `This homework has ${questions} question${questions === 1 ? "" : "s"}. ` : "";
  const forms = html("div", { className: "columns homework-entrance" }, is_open ? starting : "", resuming);
  if (code) {
    // This browser knows the student, so the forms show only if the code no longer works.
    forms.hidden = true;
    resume(lesson, code).catch((error) => {
      forms.hidden = false;
      showProblems(/** @type {HTMLElement} */ (resuming.querySelector("[role=alert]")), [error.message]);
    });
  }
  return [heading(lesson), html("p", { className: "homework-rules" }, count + rules(lesson)), forms];
}
