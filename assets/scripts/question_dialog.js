// The dialog in which the presenter types a question, or starts a choice by eye.

import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { addDialog, showProblems } from "./dialogs.js";
import { html } from "./dom.js";
import { pastQuestions } from "./question_records.js";
import { secretBox } from "./question_secret.js";
import { parts } from "./state.js";

const KINDS = { choice: "Choices", number: "Number", text: "Short text", eye: "By eye" };
const READY_CHOICES = { "Yes, No": "Yes\nNo", "True, False": "True\nFalse", "A to D": "A\nB\nC\nD" };

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
const labelled = (label, control) => html("label", {}, html("span", { className: "name" }, label), control);

/** @type {(name: string, value: string, ...words: (Node | string)[]) => HTMLLabelElement} */
const radio = (name, value, ...words) => html("label", {}, html("input", { type: "radio", name, value }), ...words);

/** Makes the dialog, and returns the function that opens it. */
export function questionDialog() {
  const kinds = html("div", { className: "kinds", role: "radiogroup", "aria-label": "Kind of answer" });
  kinds.append(...Object.entries(KINDS).map(([kind, label]) => radio("kind", kind, label)));
  const words = html("input", { type: "text", maxLength: 300, autocomplete: "off", dir: "auto" });
  words.placeholder = "You can leave this blank, and ask aloud";
  const choices = html("textarea", { rows: 4, dir: "auto" });
  const ready = Object.entries(READY_CHOICES).map(([label, text]) =>
    html("button", { type: "button", className: "button", onclick: () => (choices.value = text) }, label),
  );
  const secret = secretBox();
  const onScreen = html("span");
  const [ownSample, newSample] = [
    radio("sample", "own", onScreen),
    radio("sample", "new", "The bandwidth, for a new sample from a density that the class has not seen."),
  ];
  const byEye =
    "Each student moves a slider until the estimate looks best. You then show their choices on the true error curve.";
  /** @type {[HTMLElement, string[]][]} Each field, with the kinds that have it. */
  const fields = [
    [labelled("Question", words), ["choice", "number", "text"]],
    [
      html("div", {}, labelled("Choices, one on each line", choices), html("div", { className: "ready" }, ...ready)),
      ["choice"],
    ],
    [secret.node, ["choice", "number"]],
    [html("p", { className: "hint" }, "Nobody sees the texts until you choose “Show the texts”."), ["text"]],
    [
      html(
        "div",
        { className: "samples", role: "radiogroup", "aria-label": "What to choose" },
        html("p", {}, byEye),
        ownSample,
        newSample,
      ),
      ["eye"],
    ],
  ];
  const problem = html("p", { role: "alert" });
  const submit = html("button", { className: "button main" }, "Ask the class");
  const form = html("form", {}, kinds, ...fields.map(([node]) => node), problem, submit);
  const past = html("div");
  const dialog = addDialog("Ask the class", html("div", { className: "question-dialog" }, form, past));

  /** @param {string} name */
  const group = (name) => /** @type {RadioNodeList} */ (form.elements.namedItem(name));

  function showKind() {
    const kind = group("kind").value;
    for (const [node, itsKinds] of fields) node.hidden = !itsKinds.includes(kind);
    secret.reset("Right answer (optional)", kind);
    showProblems(problem, []);
  }

  function request() {
    const kind = group("kind").value;
    if (kind === "eye") return call("ask by eye", { link: group("sample").value === "own" ? parts.address.query : "" });
    return call("ask typed", { form: kind, words: words.value, choices: choices.value, right: secret.box.value });
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await request();
      words.value = choices.value = "";
      dialog.close();
    } catch (error) {
      showProblems(problem, [messageOf(error)]);
    }
    submit.disabled = false;
  };
  kinds.onchange = showKind;
  group("kind").value = "choice";

  return async () => {
    showKind();
    if (parts.membership.role) past.replaceChildren(pastQuestions(parts.membership.id));
    [ownSample.hidden, group("sample").value] = [true, "new"];
    dialog.showModal();
    words.focus();
    const noun = await call("offer by eye", { link: parts.address?.query }).catch(() => "");
    onScreen.textContent = `The ${noun}, for the sample of this lab. The class may already have seen its true curve.`;
    if (noun) [ownSample.hidden, group("sample").value] = [false, "own"];
  };
}
