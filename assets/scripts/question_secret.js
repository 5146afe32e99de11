// The box for a right answer. The presenter's screen is projected, so the box shows nothing of what it holds.

import { html } from "./dom.js";

const HINTS = {
  choice: "Type its letter. What you type stays invisible.",
  number: "Type a number, such as 12 or 12 +- 0.5. What you type stays invisible.",
};

/** A password box would show the length of the answer, and on a phone each new character. */
export function secretBox() {
  const box = html("input", { type: "text", autocomplete: "off", spellcheck: false, maxLength: 60 });
  box.setAttribute("autocorrect", "off");
  const state = html("span", { className: "secret-state", ariaHidden: "true" });
  const [name, hint] = [html("span", { className: "name" }), html("span", { className: "hint" })];
  const showState = () => (state.textContent = box.value ? "✓ Typed" : "");
  box.oninput = showState;
  // Nobody can correct what they cannot see, so Backspace empties the box.
  box.onkeydown = ({ key }) => {
    if (key !== "Backspace" && key !== "Delete") return;
    box.value = "";
    showState();
  };
  return {
    node: html("label", { className: "secret" }, name, html("span", {}, box, state), hint),
    box,
    /**
     * Empties the box, and labels it for a kind of question.
     * @type {(label: string, kind: string) => void}
     */
    reset(label, kind) {
      [name.textContent, hint.textContent, box.value] = [label, HINTS[kind === "choice" ? kind : "number"], ""];
      showState();
    },
  };
}
