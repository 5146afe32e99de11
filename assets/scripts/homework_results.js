// The instructor's page of one assignment: its link, its results, and the tools that manage it.

/** @import { Results, StudentResults } from "./homework_messages" */
import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { addDialog, copyButton, showProblems } from "./dialogs.js";
import { html, refill } from "./dom.js";
import { answersOfStudent, byQuestion, byStudent, counted, isolated, moment } from "./homework_tables.js";
import { qrCode } from "./share_dialog.js";

const TABS = /** @type {const} */ (["Link", "Students", "Questions"]);
const DOWNLOADS = {
  "results.xlsx": "Workbook (xlsx)",
  "students.csv": "Students (CSV)",
  "answers.csv": "Answers (CSV)",
};
const CLOSING =
  "Close the homework? It then takes no more answers, and students see their marks and the right answers.";
const REOPENING =
  "Reopen the homework? Students may already have seen the right answers. Their earlier answers still count.";

const problem = html("p", { role: "alert" });
const content = html("div");
const dialog = addDialog("Homework", html("div", { className: "homework" }, problem, content));
dialog.addEventListener("close", () => {
  content.replaceChildren();
  onClose();
});

let id = "";
let onClose = () => {};
/**
 * A tab, or the number of the student whose answers are shown.
 * @type {(typeof TABS)[number] | number | undefined}
 */
let place;

/** @type {(work: () => Promise<unknown>) => Promise<void>} */
async function attempt(work) {
  try {
    showProblems(problem, []);
    await work();
  } catch (error) {
    showProblems(problem, [messageOf(error)]);
  }
}

/** @type {(label: string, work: () => Promise<unknown>, question?: string) => HTMLButtonElement} */
const button = (label, work, question) =>
  html(
    "button",
    { className: "button", value: label, onclick: () => (!question || confirm(question)) && attempt(work) },
    label,
  );

/** @param {typeof place} [next] */
async function update(next = place) {
  /** @type {Results} */
  const results = await call("homework.results", { id, base: location.origin + location.pathname });
  const student = results.students.find(({ number }) => number === next);
  place = student?.number ?? TABS.find((tab) => tab === next) ?? (results.students.length ? "Students" : "Link");
  const shown = student ? await studentPage(student) : tabPage(results);
  refill(content, summary(results), tabs(), html("div", { className: "sheet", tabIndex: 0 }, ...shown), downloads());
}

/** @param {Results} results */
function summary({ title, class_name, is_open, reveals_early, students }) {
  const finished = students.filter(({ marks }) => marks.every(Boolean)).length;
  const when = reveals_early ? "after each answer" : "at the close";
  const facts = ` · ${counted(students.length, "student")}, ${finished} finished · Right answers are shown ${when}`;
  const state = html("b", { "data-open": String(is_open) }, is_open ? "Open" : "Closed");
  const toggle = () => call("homework.set open", { id, is_open: !is_open }).then(() => update());
  const deleting = `Delete “${title}” with the names and answers of ${counted(students.length, "student")}? This cannot be undone.`;
  return html(
    "div",
    { className: "summary" },
    html("div", {}, html("h3", {}, title), html("p", {}, state, isolated(class_name), facts)),
    is_open ? button("Close the homework", toggle, CLOSING) : button("Reopen", toggle, REOPENING),
    button("Delete", () => call("homework.delete", { id }).then(() => dialog.close()), deleting),
  );
}

function tabs() {
  const buttons = TABS.map((tab) => {
    const isShown = tab === (typeof place === "number" ? "Students" : place);
    return Object.assign(
      button(tab, () => update(tab)),
      { className: "", ariaPressed: String(isShown) },
    );
  });
  return html(
    "div",
    { className: "pages" },
    ...buttons,
    Object.assign(button("Refresh", update), { className: "plain" }),
  );
}

function downloads() {
  const buttons = Object.entries(DOWNLOADS).map(([form, label]) =>
    button(label, () => call("homework.download", { id, form })),
  );
  return html("div", { className: "downloads" }, "Download", ...buttons);
}

/** @param {Results} results */
function tabPage(results) {
  if (place === "Link") return [linkPage(results)];
  if (place === "Questions") return byQuestion(results);
  if (!results.students.length) return [html("p", { className: "empty" }, "No student has started yet.")];
  return byStudent(results, (number) => attempt(() => update(number)));
}

/** @param {Results} results */
function linkPage({ link, qr, is_local, held_back, with_outcomes }) {
  const steps = `${with_outcomes.length > 1 ? "steps" : "step"} ${new Intl.ListFormat("en-GB").format(with_outcomes.map(String))}`;
  const cautions = [
    is_local &&
      "This link works only on this computer. For students, serve Smoothlab at an address that they can reach, and open your instructor link there.",
    ...held_back.map(
      (step) =>
        `Step ${step} starts from the solution of an earlier task, so it opens only at the close and is not marked.`,
    ),
    with_outcomes.length &&
      `In ${steps}, the lab shows the outcome of an earlier prediction. A student gets there only after answering it, but could tell others.`,
  ];
  const words = html(
    "div",
    {},
    html(
      "p",
      {},
      "Send this link to your students. They need no account, and the server must be running while they work.",
    ),
    html("p", { className: "paragraph" }, link),
    copyButton("Copy the link", link),
    ...cautions.map((caution) => (caution ? html("p", { className: "notice" }, caution) : "")),
  );
  return html("div", { className: "homework-link" }, words, qrCode(qr));
}

/** @param {StudentResults} student */
async function studentPage({ number, name, started }) {
  const answers = await call("homework.answers", { id, student: number });
  const status = html("p", { role: "status" });
  async function replaceCode() {
    const code = await call("homework.new code", { id, student: number });
    status.replaceChildren(
      "Give this resume code to the student: ",
      html("b", {}, code),
      " ",
      copyButton("Copy", code),
    );
  }
  const remove = () => call("homework.remove student", { id, student: number }).then(() => update("Students"));
  const head = html(
    "div",
    { className: "summary" },
    html("div", {}, html("h3", {}, isolated(name)), html("p", {}, `No. ${number} · Started ${moment(started)}`)),
    button(
      "New resume code",
      replaceCode,
      "Make a new resume code? The student keeps their answers, and the old code stops working.",
    ),
    button("Remove", remove, "Remove this student with all their answers? This cannot be undone."),
  );
  return [
    head,
    status,
    ...(answers.length ? answersOfStudent(answers) : [html("p", { className: "empty" }, "No answers yet.")]),
  ];
}

/** @type {(assignmentId: string, afterwards: () => void) => Promise<void>} */
export async function showResults(assignmentId, afterwards) {
  [id, place, onClose] = [assignmentId, undefined, afterwards];
  await attempt(update);
  if (!dialog.open) dialog.showModal();
}
