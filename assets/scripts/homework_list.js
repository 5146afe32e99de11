// The homework on each class's card, and the form that assigns a lesson.

/** @import { ClassRecord } from "./class_messages" */
/** @import { ListedAssignment, OfferedLesson } from "./homework_messages" */
import { addClassSection, showClasses } from "./class_list.js";
import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { addDialog, showProblems } from "./dialogs.js";
import { html, refill } from "./dom.js";
import { showResults } from "./homework_results.js";
import { counted } from "./homework_tables.js";

const form = html("form", { className: "assigning" });
const dialog = addDialog("Assign homework", form);

/**
 * All the cards that are drawn together share one request.
 * @type {Promise<ListedAssignment[]> | undefined}
 */
let listing;

/** @type {(assignment: ListedAssignment, fill: () => void) => HTMLElement} */
function assignmentRow({ id, title, is_open, students }, fill) {
  const state = html("b", { "data-open": String(is_open) }, is_open ? "Open" : "Closed");
  const facts = html("small", {}, state, counted(students, "student"));
  return html(
    "li",
    {},
    html("button", { value: id, onclick: () => showResults(id, fill) }, html("span", {}, title), facts),
  );
}

/** @param {ClassRecord} record */
function homeworkSection(record) {
  const list = html("ul");
  function fill() {
    listing ??= call("homework.list").finally(() => (listing = undefined));
    listing.then(
      (all) =>
        refill(list, ...all.filter(({ class_id }) => class_id === record.id).map((each) => assignmentRow(each, fill))),
      (error) => list.replaceChildren(html("li", { className: "problem" }, messageOf(error))),
    );
  }
  fill();
  const assign = html("button", { className: "plain" }, "Assign homework…");
  assign.onclick = () => showForm(record, fill).catch((error) => showClasses(messageOf(error)));
  return html("div", { className: "assignments" }, list, assign);
}

/** @type {(input: HTMLInputElement, label: string, hint: string) => HTMLElement} */
const option = (input, label, hint) =>
  html("label", { className: "option" }, input, html("span", {}, label, html("small", {}, hint)));

/** @param {OfferedLesson[]} lessons */
function lessonMenu(lessons) {
  /** @type {(label: string, isOwn: boolean) => HTMLElement | ""} */
  function group(label, isOwn) {
    const options = lessons
      .filter(({ is_own }) => is_own === isOwn)
      .map(({ name, title }) => html("option", { value: name }, title));
    return options.length ? html("optgroup", { label }, ...options) : "";
  }
  return html("select", {}, group("This course", true), group("Built-in lessons", false));
}

/** @type {(record: ClassRecord, afterwards: () => void) => Promise<void>} */
async function showForm(record, afterwards) {
  /** @type {OfferedLesson[]} */
  const lessons = await call("homework.lessons");
  const [menu, about, problem] = [lessonMenu(lessons), html("p", { className: "hint" }), html("p", { role: "alert" })];
  const describe = () => (about.textContent = lessons.find(({ name }) => name === menu.value)?.about ?? "");
  menu.onchange = describe;
  describe();
  const atTheClose = html("input", { type: "radio", name: "reveal", checked: true });
  const early = html("input", { type: "radio", name: "reveal" });
  const ownSamples = html("input", { type: "checkbox", checked: true });
  const submit = html("button", { className: "button main" }, "Assign");
  form.replaceChildren(
    html("label", {}, html("span", {}, "Lesson"), menu),
    about,
    html(
      "fieldset",
      {},
      html("legend", {}, "Students see the right answers"),
      option(atTheClose, "When I close the homework", "Choose this if the marks count."),
      option(
        early,
        "After each of their answers",
        "This is better for practice, but students can pass the answers on.",
      ),
    ),
    option(ownSamples, "Each student gets their own sample", "This applies to the steps on simulated data."),
    html(
      "p",
      { className: "hint" },
      "While the homework is open, students can open this lesson only through its link.",
    ),
    problem,
    submit,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    const choices = { lesson: menu.value, reveals_early: early.checked, has_own_samples: ownSamples.checked };
    try {
      const id = await call("homework.assign", { class_id: record.id, ...choices });
      dialog.close();
      await showResults(id, afterwards);
    } catch (error) {
      showProblems(problem, [messageOf(error)]);
    }
    submit.disabled = false;
  };
  dialog.showModal();
}

export const offerHomework = () => addClassSection(homeworkSection);
