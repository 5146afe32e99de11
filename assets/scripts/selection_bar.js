// The bar that shows while rows are selected: their number, and what can be done with them.

/** @import { Request } from "./messages" */
import { addDialog } from "./dialogs.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { ask } from "./requests.js";
import { clearSelection, isDrawing, setAdding } from "./selecting.js";
import { addComparisonDialog } from "./selection_comparison.js";
import { parts, watch } from "./state.js";

/** @type {(label: string, title: string, onclick: () => void) => HTMLButtonElement} */
const button = (label, title, onclick) => html("button", { className: "button", title, onclick }, label);

/** @type {(step: "only" | "without" | "group", group?: string) => Request} */
const asStep = (step, group = "") => ({ kind: "use selection", step, group });

/** Returns the function that opens the dialog. */
function addGroupDialog() {
  const name = html("input", { type: "text", required: true, maxLength: 60 });
  const form = html(
    "form",
    { className: "group-name", method: "dialog", onsubmit: () => ask(asStep("group", name.value.trim())) },
    html(
      "p",
      {},
      "The table gets a new column with the values “Selected” and “Other”. You can use it to colour a plot, or " +
        "as the grouping variable in MANOVA and other labs.",
    ),
    html("label", {}, "Name of the column", name),
    html("button", { className: "button main" }, "Save the group"),
  );
  const dialog = addDialog("Save as a group", form);
  return () => {
    name.value = parts.selection.group_name ?? "";
    dialog.showModal();
    name.select();
  };
}

/** @param {HTMLElement} bar */
export function showSelectionBar(bar) {
  const words = html("span", { ariaLive: "polite" });
  const actions = [
    button("Compare", "See how the selected rows differ from the rest", addComparisonDialog()),
    button("Keep only", "Analyse only the selected rows", () => ask(asStep("only"))),
    button("Leave out", "Analyse the table without the selected rows", () => ask(asStep("without"))),
    button("Save as group", "Add a column that says which rows are selected", addGroupDialog()),
  ];
  const add = button("Add more", "Add to the selection with each drag or tap, as the Shift key does", () =>
    showAdding(add.ariaPressed !== "true"),
  );
  /** @param {boolean} adds */
  function showAdding(adds) {
    add.ariaPressed = String(adds);
    setAdding(adds);
  }
  showAdding(false);
  const clear = button("Clear", "Clear the selection (Escape)", clearSelection);
  bar.append(html("p", {}, words, add, clear), html("div", {}, ...actions));

  function show() {
    const { selection } = parts;
    if (!isDrawing) bar.hidden = !selection.words;
    words.textContent = selection.words ?? "No rows selected";
    for (const action of actions) action.disabled = !selection.divides_table;
    if (bar.hidden) showAdding(false);
  }
  watch("selection", show);
  on("outline", show);
  // Escape first closes whatever is open. The menus listen on the window, so this hears the key before they close.
  const isBusy = () => document.querySelector("dialog[open], nav details[open], .definition:not([hidden])") !== null;
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented || bar.hidden) return;
    const [target] = event.composedPath();
    const isTyping = target instanceof Element && target.matches("input, select, textarea");
    if (!isTyping && !isBusy()) clearSelection();
  });
}
