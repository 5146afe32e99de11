// The control that lists the steps of the preparation, in the order in which they are taken.

/** @import { ControlBuilder, ControlStates } from "./messages" */
import { nameOf } from "./controls.js";
import { html } from "./dom.js";
import { ask } from "./requests.js";
import { editStep } from "./step_dialog.js";

const HINT =
  "You have not changed the table. Use the buttons above a column to change its type, filter the rows, mark a code as missing or take logarithms.";

/** @param {ControlStates["steps"]["steps"][number]} step */
function item([words, name, text, formula]) {
  /** @type {(label: string, action: string, onclick: () => void) => HTMLElement} */
  const button = (label, action, onclick) =>
    html("button", { className: `plain ${action.toLowerCase()}`, "aria-label": `${action}: ${words}`, onclick }, label);
  return html(
    "li",
    {},
    html("span", {}, words),
    formula ? button("Edit", "Edit", () => editStep(text, ...formula)) : "",
    button("×", "Undo", () => ask({ kind: "remove", name, text })),
  );
}

/** @type {ControlBuilder<"steps">} */
export const steps = (spec) => {
  const list = html("ul", { className: "steps" });
  const hint = html("p", { className: "hint" }, HINT);
  let shown = "";
  return {
    node: html("div", {}, nameOf(spec), list, hint),
    update(state) {
      if (shown === JSON.stringify(state)) return;
      shown = JSON.stringify(state);
      hint.hidden = state.steps.length > 0;
      list.replaceChildren(...state.steps.map(item));
    },
  };
};
