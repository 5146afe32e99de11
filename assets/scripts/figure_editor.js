// The dialog that edits one figure for print. The server draws the preview, exactly as it draws the files.

/** @import { FigurePreview, PrintFigure } from "./messages" */
import { addDialog, showProblems } from "./dialogs.js";
import { html } from "./dom.js";
import { editsOf, forgetEdits, setEdit } from "./figure_edits.js";
import { isWaiting } from "./requests.js";

export const FIGURE_FORMS = ["PDF", "SVG", "PNG"];
const TYPING_PAUSE_MS = 250;
const LEGEND_PLACES = { above: "Above", below: "Below", right: "Right", inside: "Inside", none: "None" };

/** @type {(...children: (Node | string)[]) => HTMLElement} */
const row = (...children) => html("div", { className: "row" }, ...children);

/**
 * The controls for the fields that a figure has.
 * @type {(figure: PrintFigure, onchange: () => void) => HTMLElement[]}
 */
function controlsOf(figure, onchange) {
  const values = { ...figure.fields, ...editsOf(figure) };
  /** @type {(name: string, value: string | boolean) => void} */
  function change(name, value) {
    setEdit(figure, name, value);
    onchange();
  }
  /** @type {(name: string, label: string, more?: Partial<HTMLInputElement>) => HTMLElement | string} */
  function text(name, label, more) {
    if (!(name in figure.fields)) return "";
    const input = html("input", { type: "text", name, value: String(values[name]), maxLength: 300, ...more });
    input.oninput = () => change(name, input.value);
    return html("label", {}, html("span", {}, label), input);
  }
  /** @type {(name: string, label: string) => HTMLElement | string} */
  const size = (name, label) => text(name, label, { inputMode: "decimal", placeholder: String(figure.fields[name]) });
  /** @type {(name: string, label: string) => HTMLElement | string} */
  const limit = (name, label) => text(name, label, { placeholder: String(figure.fields[name]) });
  /** @type {(name: string, label: string) => HTMLElement | string} */
  function tick(name, label) {
    if (!(name in figure.fields)) return "";
    const input = html("input", { type: "checkbox", name, checked: Boolean(values[name]) });
    input.onchange = () => change(name, input.checked);
    return html("label", { className: "tick" }, input, label);
  }
  /** @param {"x" | "y"} side */
  const axis = (side) =>
    html(
      "div",
      { className: "row axis" },
      text(`${side}_label`, `${side} label`),
      limit(`${side}_low`, `${side} from`),
      limit(`${side}_high`, `${side} to`),
    );

  const options = Object.entries(LEGEND_PLACES).map(([value, label]) =>
    html("option", { value, selected: value === values.legend }, label),
  );
  const place = html("select", { name: "legend", "aria-label": "Legend" }, ...options);
  place.onchange = () => change("legend", place.value);
  const entries = Object.keys(figure.fields)
    .filter((name) => name.startsWith("key "))
    .map((name) => text(name, String(figure.fields[name]), { placeholder: "Left out" }));
  return [
    row(text("title", "Title", { placeholder: "No title" })),
    axis("x"),
    axis("y"),
    row(size("width", "Width (cm)"), size("height", "Height (cm)"), size("font_size", "Font size (pt)")),
    row(html("label", {}, html("span", {}, "Legend"), place), tick("grey", "Greyscale")),
    row(tick("markers", "Include the interactive markers")),
    entries.length ? html("details", {}, html("summary", {}, "Legend entries"), ...entries) : row(),
  ];
}

/**
 * @param {object} actions
 * @param {(figure: PrintFigure) => void} actions.askForPreview
 * @param {(name: string) => void} actions.askForFile
 * @param {(name: string) => void} actions.onclose
 */
export function addFigureEditor({ askForPreview, askForFile, onclose }) {
  const picture = html("img", { alt: "Preview of the figure" });
  const problems = html("p", { "aria-live": "polite" });
  const preview = html("div", { className: "preview" }, html("div", {}, picture), problems);
  const form = html("div", { className: "fields" });
  const dialog = addDialog("Figure for print", html("div", { className: "figure-editor" }, preview, form));
  let [shown, timer] = ["", 0];
  dialog.addEventListener("close", () => onclose(shown));

  /**
   * Only one preview is on its way at a time, so typing cannot build a backlog.
   * @type {(figure: PrintFigure, delay?: number) => void}
   */
  function previewSoon(figure, delay = TYPING_PAUSE_MS) {
    clearTimeout(timer);
    preview.ariaBusy = "true";
    timer = setTimeout(() => {
      timer = 0;
      if (isWaiting()) previewSoon(figure, 50);
      else if (dialog.open) askForPreview(figure);
    }, delay);
  }

  /** @param {PrintFigure} figure */
  function open(figure) {
    const fields = html("div");
    function fill() {
      fields.replaceChildren(...controlsOf(figure, () => previewSoon(figure)));
      previewSoon(figure, 0);
    }
    function reset() {
      forgetEdits(figure);
      fill();
    }
    const savers = FIGURE_FORMS.map((kind) => {
      const onclick = () => askForFile(`${figure.name}.${kind.toLowerCase()}`);
      return html("button", { className: "button main", "aria-label": `Save as ${kind}`, onclick }, kind);
    });
    const resetButton = html("button", { className: "button", onclick: reset }, "Reset");
    form.replaceChildren(fields, html("div", { className: "actions" }, resetButton, "Save as", ...savers));
    [shown, picture.hidden] = [figure.name, true];
    showProblems(problems, []);
    fill();
    dialog.showModal();
  }

  /** @param {FigurePreview} answer */
  function showPreview({ name, image, problems: sentences }) {
    if (name !== shown) return;
    if (image) [picture.src, picture.hidden] = [image, false];
    showProblems(problems, sentences);
    preview.ariaBusy = String(timer !== 0);
  }
  return { open, showPreview };
}
