// Lets the presenter share one of their own tables with the class, and stop sharing it.

/** @import { OwnTable } from "./follow_messages" */
import { call } from "./class_loader.js";
import { messageOf, showNotice } from "./class_membership.js";
import { addDialog, showProblems } from "./dialogs.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { parts, watch } from "./state.js";
import { storeRecord, storedRecord } from "./stored_records.js";

const [STORED_AS, VERSION] = ["shared table", 1];

const body = html("div", { className: "table-sharing" });
const dialog = addDialog("Share this table with the class?", body);

/** @param {OwnTable} table */
function askToShare({ fingerprint, name, sheets }) {
  const problem = html("p", { role: "alert" });
  const cancel = html(
    "button",
    { className: "button", autofocus: true, onclick: () => dialog.close() },
    "Keep it private",
  );
  const confirm = html("button", { className: "button main" }, "Share the table");
  confirm.onclick = async () => {
    confirm.disabled = true;
    try {
      storeRecord(STORED_AS, VERSION, { id: await call("share table", { fingerprint }), fingerprint });
      dialog.close();
    } catch (error) {
      showProblems(problem, [messageOf(error)]);
    }
    confirm.disabled = false;
  };
  const extent = sheets > 1 ? `all ${sheets} sheets, with every row and column` : "every row and column";
  const earlier = parts.shared_table.id ? " The table that you shared before stops being shared." : "";
  body.replaceChildren(
    html("p", {}, "Everyone in the class will be able to see and download ", html("b", {}, name), "."),
    html("p", {}, `That includes ${extent}, also those that you have filtered out or do not show.`),
    html(
      "p",
      {},
      `You can stop sharing at any time, but you cannot take back a copy that a student has saved.${earlier}`,
    ),
    problem,
    html("div", { className: "actions" }, cancel, confirm),
  );
  dialog.showModal();
}

let isRenewing = false;

/** The server forgets the table's key when it restarts. The tab that shared the table then gives it again. */
async function renewSharing() {
  const { id, fingerprint } = storedRecord(STORED_AS, VERSION) ?? {};
  const { shared_table: shared, own_table: own } = parts;
  if (isRenewing || !id || shared?.id !== id || shared.fingerprint) return;
  if (own?.fingerprint !== fingerprint && !parts.tables?.some(([each]) => each === fingerprint)) return;
  isRenewing = true;
  await call("share table", { fingerprint, renews: id }).catch((error) => showNotice(messageOf(error)));
  setTimeout(() => (isRenewing = false), 2000);
}

/** Returns the bar's words on the table, and its buttons. */
export function tableSharing() {
  const status = html("span", { className: "table-status", "aria-live": "polite" });
  const share = html("button", { className: "button", "aria-haspopup": "dialog" }, "Share table…");
  share.onclick = () => parts.own_table.fingerprint !== undefined && askToShare(parts.own_table);
  const stop = html("button", { className: "button" }, "Stop sharing");
  stop.onclick = () => call("stop sharing").catch((error) => showNotice(messageOf(error)));

  function draw() {
    const { own_table: own = {}, shared_table: shared } = parts;
    const isPrivate = own.fingerprint !== undefined && own.fingerprint !== shared?.fingerprint;
    const name = shared?.name || "a table";
    [share.hidden, stop.hidden] = [!isPrivate, !shared?.id];
    status.hidden = share.hidden && stop.hidden;
    status.classList.toggle("private", isPrivate);
    status.title = status.textContent = isPrivate ? "The class cannot see this table" : `Sharing ${name}`;
    stop.title = `Stop sharing ${name}`;
    renewSharing();
  }
  watch("own_table", draw);
  watch("shared_table", draw);
  on("idle", renewSharing);
  draw();
  return [status, share, stop];
}
