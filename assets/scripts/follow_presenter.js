// The presenter's bar: the class's code, how many students follow, and the buttons that lead the class.

import { barPlaces } from "./class_bar.js";
import { showJoinScreen, spacedCode } from "./class_join_screen.js";
import { call } from "./class_loader.js";
import { messageOf, showNotice, watchJoined, watchMembership } from "./class_membership.js";
import { find, html } from "./dom.js";
import { watchPause } from "./follow_member.js";
import { tableSharing } from "./follow_table.js";
import { parts, watch } from "./state.js";

/** @param {Promise<unknown>} work */
const noting = (work) => work.catch((error) => showNotice(messageOf(error)));

const code = html("button", { className: "plain class-code", title: "Show how to join", "aria-haspopup": "dialog" });
code.onclick = () => noting(showJoinScreen());
const counts = html("span", { className: "class-counts" });
const recall = html("button", { className: "button", title: "Make every student follow you again" }, "Bring back");
recall.onclick = () => noting(call("recall students"));
const pause = html("button", { className: "button pause" });
pause.onclick = () => noting(call("pause", { is_paused: !parts.is_paused }));

const isPresenter = () => parts.membership?.role === "presenter";

function draw() {
  const { present, following } = parts.attendance ?? { present: 0, following: 0 };
  const joined = Math.max(parts.joined ?? 0, present);
  code.replaceChildren("Code ", html("b", {}, spacedCode(parts.class_code ?? "")));
  counts.replaceChildren(html("b", {}, String(joined)), " joined · ", html("b", {}, String(following)), " following");
  counts.title = `Connected now: ${present}. On their own: ${present - following}.`;
  recall.hidden = following === present;
  pause.textContent = parts.is_paused ? "Unpause" : "Pause";
  pause.title = parts.is_paused ? "" : "Cover the students’ pages, so that they look at you";
  pause.classList.toggle("main", parts.is_paused === true);
}

/** The instructor's page is a dialog, of which the server would know nothing. */
function reportInstructorsPage() {
  const dialog = find("dialog[aria-label='Your classes']", HTMLDialogElement);
  const report = () => isPresenter() && call("step away", { is_away: dialog.open }).catch(() => {});
  new MutationObserver(report).observe(dialog, { attributeFilter: ["open"] });
}

export function leadClass() {
  const table = tableSharing();
  watchMembership(() => {
    if (!isPresenter()) return;
    barPlaces.status.replaceChildren(code, counts, recall);
    barPlaces.table.replaceChildren(...table);
    barPlaces.following.replaceChildren(pause);
  });
  watchJoined(draw);
  watchPause(draw);
  watch("attendance", draw);
  watch("class_code", draw);
  reportInstructorsPage();
}
