// The instructor's entry to the classroom: signing in, and returning to a class after a reload.

/** @import { Arrival } from "./class_messages" */
import { barPlaces } from "./class_bar.js";
import { showJoinScreen } from "./class_join_screen.js";
import { keepKey, storedKey } from "./class_key.js";
import { classesButton, showClasses } from "./class_list.js";
import { callPatiently, messageOf, showNotice, watchMembership } from "./class_membership.js";
import { addSamplesMenu } from "./class_samples.js";
import { find, html } from "./dom.js";
import { offerHomework } from "./homework_list.js";
import { leadClass } from "./follow_presenter.js";
import { startAsking } from "./question_presenter.js";
import { store, stored } from "./storage.js";

const invite = html("button", { className: "button", "aria-haspopup": "dialog" }, "QR code");
invite.onclick = () => showJoinScreen().catch((error) => showNotice(messageOf(error)));

offerHomework();
addSamplesMenu();

let isPresenter = false;
watchMembership((membership) => {
  if (membership.role === "presenter") {
    store("class", membership.id);
    barPlaces.membership.replaceChildren(invite, classesButton);
  } else {
    if (isPresenter) store("class", "");
    if (isPresenter && !membership.role && !document.querySelector("dialog[open] .classes"))
      showNotice(membership.reason);
    find("header .tools").prepend(classesButton);
  }
  isPresenter = membership.role === "presenter";
});

leadClass();
startAsking();

/** @param {Arrival} arrival */
export async function start(arrival) {
  if (arrival.key) keepKey(arrival.key);
  if ("key" in arrival) store("class", "");
  const [key, id] = [storedKey(), stored("class")];
  if (!key) return showClasses();
  try {
    await callPatiently("sign in", { key }, showNotice);
    showNotice("");
  } catch (error) {
    keepKey("");
    return showClasses(messageOf(error));
  }
  if (!id) return "key" in arrival ? showClasses() : undefined;
  try {
    await callPatiently("present class", { id }, showNotice);
    showNotice("");
  } catch (error) {
    store("class", "");
    showClasses(messageOf(error));
  }
}
