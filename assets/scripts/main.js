// Starts the served page: puts each part in its place in the template, and passes the server's messages on.

/** @import { GlossaryEntry, ServerMessage } from "./messages" */
import { syncAddress } from "./address.js";
import { takeNews } from "./answers.js";
import { connectClassroom } from "./class_loader.js";
import { openVisit, reloadAfterLoss, watchConnection } from "./connection.js";
import { controlPanel } from "./control_panel.js";
import { dataTable } from "./data_table.js";
import { explainTerms } from "./definitions.js";
import { find, html } from "./dom.js";
import { addExportDialog, saveDownload } from "./export_dialog.js";
import { acceptFiles } from "./file_input.js";
import { fillFooter, loadTypesetter } from "./footer.js";
import { addGlossaryDialog } from "./glossary_dialog.js";
import { connectHeader } from "./header.js";
import { connectLinks, showPictures, showSuggestions } from "./home.js";
import { showLessons } from "./lesson.js";
import { showProgressOnHomePage } from "./lesson_cards.js";
import { addGestures } from "./plot_gestures.js";
import { plotPicker } from "./plot_picker.js";
import { showProgress } from "./progress.js";
import { startRequestQueue } from "./request_queue.js";
import { showResults } from "./results.js";
import { showSelectionBar } from "./selection_bar.js";
import { addShareDialog } from "./share_dialog.js";
import { addSkipKeys } from "./skip_keys.js";
import { msToHoldBack, startSliderViews } from "./slider_views.js";
import { keepVisitStored } from "./storage.js";
import { addWorkspaceDialog } from "./workspace_dialog.js";

/**
 * The browser's side of the page's Panel component.
 * @typedef {object} PanelModel
 * @property {(message: object) => void} send_msg
 * @property {(event: "msg:custom", listener: (message: ServerMessage) => void) => void} on
 */

/**
 * Panel calls this once its connection is open.
 * @param {{ model: PanelModel, glossary: GlossaryEntry[], loadModules(sources: Record<string, string>): Promise<any> }} context
 */
export function render({ model, glossary, loadModules }) {
  /** @param {object} message */
  const send = (message) => model.send_msg(message);
  const noteMessage = watchConnection(send);
  model.on("msg:custom", (message) => {
    noteMessage();
    if ("news" in message) takeNews(JSON.parse(message.news), message.arrays);
    else saveDownload(message);
  });
  reloadAfterLoss(startPage(send, glossary));
  showPictures();
  showSuggestions();
  addShareDialog(find("#share"));
  showSelectionBar(find(".selection"));
  addExportDialog(find("#export"));
  addWorkspaceDialog(find("#save"), find("dialog[aria-label=Export]", HTMLDialogElement));
  connectClassroom({ send, loadModules }, openVisit);
  acceptFiles();
  return html("div");
}

/**
 * Starts the parts that a static site has too. Returns the function that brings the address up to date.
 * @type {(send: (message: object) => void, glossary: GlossaryEntry[]) => () => void}
 */
export function startPage(send, glossary) {
  startSliderViews(send);
  startRequestQueue(send, msToHoldBack);
  const saveAddress = syncAddress();
  keepVisitStored();
  connectHeader();
  connectLinks();
  const board = /** @type {ShadowRoot} */ (find(".board").shadowRoot);
  showResults(board, addGestures, dataTable());
  showLessons(find(".lesson"));
  showProgressOnHomePage();
  find("aside").replaceChildren(...controlPanel(), plotPicker(board));
  addSkipKeys(board);
  fillFooter(loadTypesetter());
  explainTerms(
    [find(".lesson"), find(".recap"), find("aside"), board, find("footer")],
    glossary,
    addGlossaryDialog(glossary),
  );
  showProgress();
  return saveAddress;
}
