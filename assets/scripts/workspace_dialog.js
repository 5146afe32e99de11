// The dialog that saves a workspace. It says first that the file contains the user's data.

import { addDialog } from "./dialogs.js";
import { find, html } from "./dom.js";
import { allEdits } from "./figure_edits.js";
import { ask } from "./requests.js";
import { zoomFields } from "./zoom.js";

/**
 * @param {HTMLElement} opener
 * @param {HTMLDialogElement} exportDialog It leads here too, because a phone's header has no room for the opener.
 */
export function addWorkspaceDialog(opener, exportDialog) {
  /** @type {(label: string, className: string, action: () => void) => HTMLElement} */
  function closingButton(label, className, action) {
    const button = html("button", { className }, label);
    button.onclick = () => {
      dialog.close();
      action();
    };
    return button;
  }
  const body = html(
    "div",
    { className: "workspace" },
    html(
      "p",
      {},
      "A workspace lets you continue later, or give your analysis to someone else. It is one file that contains " +
        "the present table, its preparation, the selection and every lab’s settings for this table.",
    ),
    html("p", {}, "If the table is your own, the workspace contains your whole file, with any rows that you left out."),
    html(
      "div",
      { className: "head" },
      closingButton("Save the workspace", "button main", () =>
        ask({ kind: "save", zoom: zoomFields(), figure_edits: allEdits() }),
      ),
      closingButton("Open a workspace…", "button", () => find("[type=file]").click()),
    ),
    html("p", { className: "hint" }, "You can also open a workspace by dropping it on the page."),
  );
  const dialog = addDialog("Save", body);
  opener.onclick = () => dialog.showModal();

  const fromExport = html("button", { className: "button" }, "Save a workspace…");
  fromExport.onclick = () => {
    exportDialog.close();
    dialog.showModal();
  };
  exportDialog.querySelector("h2")?.after(fromExport);
}
