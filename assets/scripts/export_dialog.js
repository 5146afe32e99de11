// The export dialog. The server makes every file.

/** @import { Download, ExportList, PrintFigure } from "./messages" */
import { addDialog, copyButton, showProblems } from "./dialogs.js";
import { html, refill } from "./dom.js";
import { on } from "./events.js";
import { FIGURE_FORMS, addFigureEditor } from "./figure_editor.js";
import { addEdits, editsOf } from "./figure_edits.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";
import { forClipboard } from "./table_copy.js";
import { zoomFields } from "./zoom.js";

/**
 * What the server last offered.
 * @type {ExportList | null}
 */
let offered = null;

/**
 * Asks for some files, or for the preview of a figure. With neither, the server lists what it has.
 * @type {(names: string[], preview?: string) => void}
 */
function askFor(names, preview = "") {
  const edits = Object.fromEntries((offered?.figures ?? []).map((figure) => [figure.name, editsOf(figure)]));
  ask({ kind: "export", names, preview, edits, zoom: zoomFields() });
}

/** @param {Download} download */
export function saveDownload({ name, content }) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(title: string, form: string, name: string) => HTMLElement} */
const fileButton = (title, form, name) =>
  html(
    "button",
    { className: "button", value: name, "aria-label": `${title}, as ${form}`, onclick: () => askFor([name]) },
    form,
  );

/** @type {(title: string, ...buttons: HTMLElement[]) => HTMLElement} */
const line = (title, ...buttons) => html("li", {}, html("span", {}, title), html("div", {}, ...buttons));

/** @type {(title: string, lines: (HTMLElement | string)[], ...more: HTMLElement[]) => HTMLElement} */
const section = (title, lines, ...more) =>
  html("div", { "data-section": title }, html("h3", {}, title), html("ul", {}, ...lines), ...more);

/**
 * The server's files in one section. The forms of one file share a line.
 * @type {(list: ExportList, wanted: string) => HTMLElement[]}
 */
function fileLines({ files, tables }, wanted) {
  /** @type {Map<string, HTMLElement>} */
  const lines = new Map();
  for (const [section, title, form, name] of files) {
    if (section !== wanted) continue;
    const stem = name.split(".")[0];
    if (!lines.has(stem)) {
      const table = section === "Tables" && tables[stem];
      const copy = table ? [copyButton("Copy", () => forClipboard(table), `Copy “${title}” for Word`)] : [];
      lines.set(stem, line(title, ...copy));
    }
    lines.get(stem)?.lastElementChild?.append(fileButton(title, form, name));
  }
  return [...lines.values()];
}

/** @type {(figure: PrintFigure, edit: (figure: PrintFigure) => void) => HTMLElement} */
function figureLine(figure, edit) {
  const { name, fields } = figure;
  const title = String(editsOf(figure).title || fields.title);
  const editButton = html(
    "button",
    { className: "button", value: `edit ${name}`, "aria-label": `Edit “${title}”`, onclick: () => edit(figure) },
    "Edit…",
  );
  return line(
    title,
    editButton,
    ...FIGURE_FORMS.map((form) => fileButton(title, form, `${name}.${form.toLowerCase()}`)),
  );
}

/** @param {HTMLElement} opener */
export function addExportDialog(opener) {
  const body = html("div", { className: "exports" });
  const dialog = addDialog("Export", body);
  const editor = addFigureEditor({
    askForPreview: ({ name }) => askFor([], name),
    askForFile: (name) => askFor([name]),
    onclose(name) {
      if (offered) show(offered);
      [...body.querySelectorAll("button")].find(({ value }) => value === `edit ${name}`)?.focus();
    },
  });

  /** @param {ExportList} list */
  function show(list) {
    const report = [line("Methods, tables in APA style and figures", fileButton("Report", "Word", "report.docx"))];
    const figures = [...list.figures.map((figure) => figureLine(figure, editor.open)), ...fileLines(list, "Page")];
    const methods = fileLines(list, "Methods");
    methods[0]?.lastElementChild?.append(copyButton("Copy", list.methods));
    const paragraph = html("p", { className: "paragraph", tabIndex: 0 }, list.methods);
    refill(
      body,
      html(
        "div",
        {},
        section("Report", report),
        section("Figures", figures, problems),
        section("Tables", fileLines(list, "Tables")),
      ),
      list.methods && html("div", {}, section("Code", fileLines(list, "Code")), section("Methods", methods, paragraph)),
    );
  }

  /** @param {string} [problem] */
  function showWithoutFiles(problem) {
    body.replaceChildren(
      html("p", { className: problem ? "problem" : "hint", role: "alert" }, problem ?? "Preparing…"),
    );
  }

  const problems = html("p", { "aria-live": "polite" });
  watch("reopened_edits", addEdits);
  watch("exports", (answer) => {
    if (answer.preview) return;
    if (answer.files) {
      showProblems(problems, answer.problems);
      return show((offered = answer));
    }
    // The answer to any other request has no list. Such a request can follow, as after a zoom.
    if (answer.problem || !dialog.open) showWithoutFiles(answer.problem);
  });
  // The server does not send the same preview twice, so the editor cannot wait for a change.
  on("idle", () => parts.exports?.preview && editor.showPreview(parts.exports.preview));
  opener.onclick = () => {
    if (!parts.exports?.files) showWithoutFiles(parts.exports?.problem);
    askFor([]);
    dialog.showModal();
  };
}
