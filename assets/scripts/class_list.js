// The instructor's page: start a class, and resume, end or delete the earlier ones.

/** @import { ClassRecord } from "./class_messages" */
import { showJoinScreen, spacedCode } from "./class_join_screen.js";
import { instructorLink, keepKey } from "./class_key.js";
import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { addDialog, copyButton, showProblems } from "./dialogs.js";
import { find, html, refill } from "./dom.js";
import { parts, watch } from "./state.js";

/** @type {((record: ClassRecord) => HTMLElement)[]} */
const sections = [];

const problem = html("p", { role: "alert" });
const content = html("div");
const dialog = addDialog("Your classes", html("div", { className: "classes" }, problem, content));

export const classesButton = html(
  "button",
  { className: "button", id: "classes", "aria-haspopup": "dialog" },
  "Classes",
);
classesButton.onclick = () => showClasses();
classesButton.hidden = true;

watch("instructor", ({ is_signed_in, reason }) => {
  classesButton.hidden = !is_signed_in;
  if (is_signed_in) return;
  keepKey("");
  if (reason) showClasses(reason);
  else dialog.close();
});

/**
 * Adds a part to each class's card, such as its homework. It is made again whenever the page is.
 * @param {(record: ClassRecord) => HTMLElement} section
 */
export const addClassSection = (section) => sections.push(section);

/**
 * Opens the page, or brings it up to date.
 * @param {string} [message] A problem to show at its top.
 */
export async function showClasses(message = "") {
  try {
    if (parts.instructor?.is_signed_in) refill(content, ...classList(await call("list classes")));
    else content.replaceChildren(signInForm());
  } catch (error) {
    message ||= messageOf(error);
  }
  showProblems(problem, message ? [message] : []);
  if (!dialog.open) dialog.showModal();
}

/**
 * Does something once, however often its button is pressed meanwhile, and shows any problem.
 * @param {() => Promise<unknown>} work
 */
async function attempt(work) {
  if (content.ariaBusy === "true") return;
  content.ariaBusy = "true";
  await work().catch((error) => showClasses(messageOf(error)));
  content.ariaBusy = "false";
}

/** @type {(label: string, work: () => Promise<unknown>, className?: string) => HTMLButtonElement} */
const button = (label, work, className = "") =>
  html("button", { className: `button ${className}`, onclick: () => attempt(work) }, label);

/**
 * @param {HTMLElement[]} children
 * @param {() => Promise<unknown>} work
 */
function form(children, work) {
  const node = html("form", {}, ...children);
  node.onsubmit = (event) => {
    event.preventDefault();
    attempt(work);
  };
  return node;
}

/**
 * Makes a button that asks first. The question takes the place of the row that the button is in.
 * @param {string} label
 * @param {string} question
 * @param {string} answer
 * @param {() => Promise<unknown>} work
 */
function askingButton(label, question, answer, work) {
  const asking = html("button", { className: "button" }, label);
  asking.onclick = () => {
    const row = /** @type {HTMLElement} */ (asking.parentElement);
    const cancel = html("button", { className: "button" }, "Cancel");
    const confirming = html("div", { className: "confirming", role: "group", "aria-label": question });
    confirming.append(html("p", {}, question), button(answer, work, "dangerous"), cancel);
    cancel.onclick = () => {
      confirming.replaceWith(row);
      asking.focus();
    };
    row.replaceWith(confirming);
    cancel.focus();
  };
  return asking;
}

function signInForm() {
  const box = html("input", { type: "password", required: true, autocomplete: "off" });
  const label = html("label", {}, html("span", {}, "Paste your instructor link. It stays hidden."), box);
  return form([label, html("button", { className: "button main" }, "Sign in")], async () => {
    const key = box.value.trim().replace(/.*#key=/, "");
    await call("sign in", { key });
    keepKey(key);
    await showClasses();
  });
}

/**
 * @param {string} action
 * @param {object} fields
 */
async function present(action, fields) {
  await call(action, fields);
  dialog.close();
  await showJoinScreen();
}

/** @param {{ classes: ClassRecord[], store: string }} listing */
function classList({ classes, store }) {
  const name = html("input", { type: "text", maxLength: 80, placeholder: "For example: Statistics 2, week 5" });
  const label = html("label", {}, html("span", {}, "Name of a new class"), name);
  const today = new Date().toLocaleDateString("en-GB", { day: "numeric", month: "long" });
  const starting = form([label, html("button", { className: "button main" }, "Start a class")], () =>
    present("start class", { name: name.value.trim() || `Class of ${today}` }),
  );
  const empty = "Students join a class with a short code or a QR code. They need no account.";
  return [
    starting,
    classes.length ? html("ul", {}, ...classes.map(classCard)) : html("p", { className: "empty" }, empty),
    linkTools(store),
  ];
}

/** @param {ClassRecord} record */
function classCard(record) {
  const { id, name, code, is_open, seats, created } = record;
  const date = new Date(1000 * created).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const facts = [date, seats === 1 ? "1 student" : `${seats} students`, ...(is_open ? [spacedCode(code)] : [])];
  /** @param {string} action */
  const change = (action) => () => call(action, { id }).then(() => showClasses());
  const row = html(
    "div",
    { className: "summary" },
    html(
      "div",
      {},
      html("h3", {}, name),
      html("p", {}, html("b", { "data-open": String(is_open) }, is_open ? "Open" : "Ended"), facts.join(" · ")),
    ),
    button(is_open ? "Present" : "Resume", () => present("present class", { id, resumes: true })),
    is_open ? button("End", change("end class")) : "",
    askingButton(
      "Delete",
      `Delete “${name}” with all its answers and homework? This cannot be undone.`,
      "Delete the class",
      change("delete class"),
    ),
  );
  return html("li", { "aria-label": name }, row, ...sections.map((section) => section(record)));
}

/** @param {string} store */
function linkTools(store) {
  const status = html("p", { role: "status" }, `Classes are stored in ${store}.`);
  async function replaceLink() {
    keepKey(await call("replace key"));
    await showClasses();
    find(".classes [role=status]").textContent = "The old link no longer works. Copy the new one, and keep it private.";
  }
  const tools = html(
    "div",
    { className: "summary" },
    status,
    copyButton("Copy my link", () => ({ "text/plain": instructorLink() })),
    askingButton(
      "Replace my link",
      "Replace the link if somebody else has seen it. The old link stops working at once, and your classes stay.",
      "Replace the link",
      replaceLink,
    ),
    button("Sign out", () => call("sign out")),
  );
  return html("div", { className: "link-tools" }, tools);
}
