// A student's entry to the classroom: joining a class, and returning to it after a reload.

/** @import { Arrival } from "./class_messages" */
import { barPlaces } from "./class_bar.js";
import { call } from "./class_loader.js";
import { callPatiently, leaveClass, messageOf, randomToken, showNotice, watchMembership } from "./class_membership.js";
import { find, html } from "./dom.js";
import { followPresenter } from "./follow_student.js";
import { startAnswering } from "./question_student.js";
import { store, stored, storageKey } from "./storage.js";

/** The browser's secret, which holds its seats. It outlasts the tab, so scanning again gives the same seat. */
function seatToken() {
  let token = stored("seat token") || randomToken();
  try {
    token = localStorage[storageKey("seat token")] ??= token;
  } catch {
    store("seat token", token);
  }
  return token;
}

const token = seatToken();
const leave = html("button", { className: "button", title: "Leave the class", onclick: leaveClass }, "Leave");
let isStudent = false;

/** @param {string} id A blank one means that this tab is in no class. */
function remember(id) {
  store("class entry", id ? "class_student" : stored("instructor key") && "class_instructor");
  store("class", id);
}

watchMembership((membership) => {
  if (membership.role === "student") {
    remember(membership.id);
    barPlaces.membership.replaceChildren(leave);
    showNotice("");
  } else if (isStudent && !membership.role) {
    remember("");
    showNotice(membership.reason);
  }
  isStudent = membership.role === "student";
});

followPresenter();
startAnswering();

/** @param {string} code */
async function join(code) {
  const [box, problem] = [find(".join input", HTMLInputElement), find(".join [role=alert]")];
  const isTyped = box.value === code && box.offsetParent !== null;
  problem.textContent = "";
  try {
    // A code from a link has left the address, so the student could not try it again.
    await (isTyped ? call("join", { code, token }) : callPatiently("join", { code, token }, showNotice));
    box.value = "";
    box.blur();
  } catch (error) {
    if (isTyped) problem.textContent = messageOf(error);
    else showNotice(messageOf(error));
  }
}

/** @param {Arrival} arrival */
export async function start({ code }) {
  if (code !== undefined) return join(code);
  try {
    await callPatiently("rejoin", { id: stored("class"), token }, showNotice);
  } catch (error) {
    remember("");
    showNotice(messageOf(error));
  }
}
