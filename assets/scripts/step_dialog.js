// The dialog that adds or edits a step. It previews the result, and stays open until the server accepts the step.

/** @import { Request, StepPreview } from "./messages" */
/** @import { StepForm } from "./step_fields.js" */
import { histogram } from "./column_histogram.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { formulaForm, newColumnForms } from "./new_column_forms.js";
import { ask } from "./requests.js";
import { reshapingForms } from "./reshaping_forms.js";
import { parts } from "./state.js";
import { field, freeName, spelledName, textBox } from "./step_fields.js";

const PAUSE_IN_TYPING_MS = 300;

/** @param {Request} request */
function answerTo(request) {
  const answered = new Promise((resolve) => on("idle", resolve, { once: true }));
  ask(request);
  return answered;
}

/** @param {StepPreview} preview */
function drawnPreview({ problem, words, heads, cells, summary }) {
  if (problem) return [html("p", { className: "problem", role: "alert" }, problem)];
  if (!heads) return [];
  /** @type {(tag: "th" | "td", texts: string[]) => HTMLElement} */
  const line = (tag, texts) =>
    html("tr", {}, ...texts.map((text, index) => html(tag, { className: heads[index][1] ? "new" : "" }, text)));
  const names = heads.map(([name]) => name);
  const rows = cells[0].map((_, row) => cells.map((texts) => texts[row] || "–"));
  const table = html("table", {}, line("th", names), ...rows.map((texts) => line("td", texts)));
  const figure = summary ? html("figure", {}, histogram(summary), html("figcaption", {}, summary.blanks)) : "";
  return [html("div", { className: "sample", tabIndex: 0 }, table), figure, html("p", {}, words)];
}

/**
 * @param {string} title
 * @param {(columns: typeof parts.form_facts.columns) => [string, StepForm][]} makeForms
 * @param {{ text: string, name: string }} [edited] The step that the new one replaces.
 */
async function showStepDialog(title, makeForms, edited) {
  const replaces = edited?.text ?? "";
  await answerTo({ kind: "preview", text: "", replaces });
  if (!parts.form_facts || document.querySelector(".step-dialog")) return;
  const forms = makeForms(parts.form_facts.columns);
  let [[, shown]] = forms;
  let timer = 0;
  const [fields, preview] = [html("div", { className: "step-fields" }), html("div", { className: "step-preview" })];
  const name = textBox(edited?.name);
  const nameField = field("Name of the new column", name);

  function stepText() {
    const formula = shown.text();
    if (shown.name) name.placeholder = freeName(shown.name(), parts.form_facts.columns);
    return formula && shown.name ? `${spelledName(name.value.trim() || name.placeholder)} = ${formula}` : formula;
  }
  async function showPreview() {
    const text = stepText();
    if (text) await answerTo({ kind: "preview", text, replaces });
    if (text !== stepText()) return;
    if (text) preview.replaceChildren(...drawnPreview(parts.preview));
    else preview.replaceChildren(html("p", {}, `${shown.needs} A preview then appears here.`));
  }
  /** @param {string} problem */
  function showProblem(problem) {
    preview.replaceChildren(...drawnPreview({ problem }));
    preview.scrollIntoView({ block: "center" }); // on a phone it lies below the fields
  }
  /** @param {StepForm} form */
  function show(form) {
    shown = form;
    fields.replaceChildren(...form.fields, form.name ? nameField : "");
    showPreview();
  }
  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    clearTimeout(timer);
    const text = stepText();
    if (!text) return showProblem(shown.needs ?? "");
    apply.disabled = true;
    await answerTo(edited ? { kind: "replace", replaces, text } : { kind: "add", name: "steps", texts: [text] });
    apply.disabled = false;
    const problem = parts.notes.find(([tone]) => tone === "problem")?.[1];
    if (problem) showProblem(problem);
    else dialog.close();
  }

  const tabs = forms.map(([label, form], index) => {
    const radio = html("input", { type: "radio", name: "way", checked: !index, onchange: () => show(form) });
    return html("label", {}, radio, label);
  });
  const ways = html("div", { className: "segments", role: "radiogroup", "aria-label": "Kind of step" }, ...tabs);
  const apply = html("button", { className: "button main" }, "Apply");
  const cancel = html("button", { className: "button", type: "button" }, "Cancel");
  cancel.onclick = () => dialog.close();
  const body = html("div", { className: "step-body" }, fields, preview);
  const buttons = html("div", { className: "step-buttons" }, apply, cancel);
  const form = html("form", { onsubmit: submit }, html("h2", {}, title), forms[1] ? ways : "", body, buttons);
  // A click covers the buttons that tick or clear a whole list.
  for (const type of ["input", "change", "click"])
    fields.addEventListener(type, ({ target }) => {
      if (type === "click" && !(target instanceof HTMLButtonElement)) return;
      clearTimeout(timer);
      stepText();
      timer = setTimeout(showPreview, PAUSE_IN_TYPING_MS);
    });
  const dialog = html("dialog", { className: "step-dialog", "aria-label": title }, form);
  dialog.onclose = () => {
    clearTimeout(timer);
    dialog.remove();
  };
  show(shown);
  document.body.appendChild(dialog).showModal();
  // On a touch screen the keyboard would cover the other kinds of step.
  if (matchMedia("(pointer: fine)").matches) fields.querySelector("textarea")?.focus();
}

/** The buttons above the table. */
export function stepButtons() {
  /** @type {(label: string, title: string, forms: Parameters<typeof showStepDialog>[1]) => HTMLElement} */
  const button = (label, title, forms) =>
    html(
      "button",
      { className: "button", value: label, "aria-haspopup": "dialog", onclick: () => showStepDialog(title, forms) },
      label,
    );
  return html(
    "div",
    { className: "step-tools" },
    button("New column", "New column", newColumnForms),
    button("Reshape", "Reshape the table", reshapingForms),
  );
}

/** @type {(text: string, name: string, formula: string) => void} */
export const editStep = (text, name, formula) =>
  showStepDialog("Edit the column", (columns) => [["Formula", formulaForm(columns, formula)]], { text, name });
