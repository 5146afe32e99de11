// The export dialog. The server makes every file but the pictures.

/** @import { Caption, Download, ExportList } from "./messages" */
import { addDialog, copyButton } from "./dialogs.js";
import { html, refill } from "./dom.js";
import { hasHandles, pngOf, svgOf } from "./figure_images.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";

/** @type {(name: string, blob: Blob) => void} */
function save(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Download} download */
export const saveDownload = ({ name, content }) =>
  save(name, new Blob([content], { type: "application/octet-stream" }));

/** @type {(title: string, form: string, onclick: () => void) => HTMLElement} */
const formButton = (title, form, onclick) =>
  html(
    "button",
    { className: "button", value: `${title} ${form}`, "aria-label": `${title}, as ${form}`, onclick },
    form,
  );

/** @type {(title: string, ...buttons: HTMLElement[]) => HTMLElement} */
const line = (title, ...buttons) => html("li", {}, html("span", {}, title), ...buttons);

/** @type {(title: string, lines: (HTMLElement | string)[], ...more: HTMLElement[]) => HTMLElement} */
const section = (title, lines, ...more) =>
  html("div", { "data-section": title }, html("h3", {}, title), html("ul", {}, ...lines), ...more);

/**
 * The server's files in one section. The forms of one file share a line.
 * @type {(list: ExportList, wanted: string) => HTMLElement[]}
 */
function fileLines({ files }, wanted) {
  /** @type {Map<string, HTMLElement>} */
  const lines = new Map();
  for (const [section, title, form, name] of files) {
    if (section !== wanted) continue;
    const stem = name.split(".")[0];
    if (!lines.has(stem)) lines.set(stem, line(title));
    lines.get(stem)?.append(formButton(title, form, () => ask({ kind: "export", names: [name] })));
  }
  return [...lines.values()];
}

// One picture is drawn at a time, since each changes its figure for a moment.
let lastPicture = Promise.resolve();

/** @type {(list: ExportList, caption: Caption, withHandles: HTMLInputElement) => HTMLElement} */
function figureLine({ prefix, rewordings }, caption, withHandles) {
  /** @param {string} text */
  const reworded = (text) => new Map(rewordings).get(text) ?? text;
  const title = reworded(caption.title);
  const buttons = Object.entries({ PNG: pngOf, SVG: svgOf }).map(([form, draw]) =>
    formButton(title, form, () => {
      const options = { reworded, withHandles: withHandles.checked || !hasHandles(caption) };
      const name = `${prefix}${caption.name}.${form.toLowerCase()}`;
      lastPicture = lastPicture.then(async () => save(name, await draw(caption, options))).catch(reportError);
    }),
  );
  return line(title, ...buttons);
}

/** @param {HTMLElement} opener */
export function addExportDialog(opener) {
  const body = html("div", { className: "exports" });
  const dialog = addDialog("Export", body);
  const withHandles = html("input", { type: "checkbox", checked: true });
  const handlesOption = html("li", {}, html("label", {}, withHandles, "Include the interactive markers"));

  watch("exports", (list) => {
    if (!list.files) {
      const { problem } = list;
      return body.replaceChildren(
        html("p", { className: problem ? "problem" : "hint", role: "alert" }, problem ?? "Preparing…"),
      );
    }
    const figures = [
      parts.captions.some(hasHandles) ? handlesOption : "",
      ...parts.captions.map((caption) => figureLine(list, caption, withHandles)),
      ...fileLines(list, "Figures"),
    ];
    const methods = fileLines(list, "Methods");
    methods[0]?.append(copyButton("Copy", list.methods));
    const paragraph = html("p", { className: "paragraph", tabIndex: 0 }, list.methods);
    refill(
      body,
      html(
        "div",
        {},
        section("Report", fileLines(list, "Report")),
        section("Figures", figures),
        section("Tables", fileLines(list, "Tables")),
      ),
      list.methods && html("div", {}, section("Code", fileLines(list, "Code")), section("Methods", methods, paragraph)),
    );
  });
  opener.onclick = () => {
    ask({ kind: "export", names: [] });
    dialog.showModal();
  };
}
