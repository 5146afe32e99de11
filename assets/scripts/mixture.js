// A table of normal components, each with a slider for its weight, its mean and its sd.

/** @import { ControlBuilder } from "./messages" */
import { fillTrack, nameOf, numberBox } from "./controls.js";
import { html } from "./dom.js";

const COLUMNS = [
  { label: "Weight", min: "0.05", max: "1", step: "0.05" },
  { label: "Mean", min: "-4", max: "4", step: "0.1" },
  { label: "sd", min: "0.05", max: "2", step: "0.05" },
];

/**
 * @param {(typeof COLUMNS)[number]} column
 * @param {number} index The component's row.
 * @param {() => void} onchange
 */
function cell({ label, ...bounds }, index, onchange) {
  const about = `${label} of component ${index + 1}`;
  const { box, isTyping } = numberBox(about, onchange);
  const range = html("input", { type: "range", "aria-label": about, ...bounds });
  range.oninput = () => {
    box.value = range.value;
    fillTrack(range);
    onchange();
  };
  /** @param {string} value */
  function show(value) {
    if (isTyping()) return;
    range.value = box.value = value;
    fillTrack(range);
  }
  return { node: html("div", { className: "track" }, box, range), box, show };
}

/** @type {ControlBuilder<"mixture">} */
export const mixture = (spec, set) => {
  /** @type {{ cells: ReturnType<typeof cell>[], remove: HTMLButtonElement }[]} */
  let rows = [];
  const texts = () => rows.map(({ cells }) => cells.map(({ box }) => box.value).join(","));

  /** @param {number} index */
  function row(index) {
    const cells = COLUMNS.map((column) => cell(column, index, () => set(...texts())));
    const onclick = () => set(...texts().toSpliced(index, 1));
    const remove = html("button", { className: "plain", "aria-label": `Remove component ${index + 1}`, onclick }, "×");
    return { cells, remove };
  }

  const add = html("button", { className: "plain", onclick: () => set(...texts(), "0.2,0,0.2") }, "Add a component");
  const grid = html("div", { className: "mixture" });
  return {
    node: html("div", {}, html("div", { className: "head" }, nameOf(spec), add), grid),
    update({ components }, waiting) {
      if (waiting) return;
      if (components.length !== rows.length) {
        rows = components.map((_, index) => row(index));
        grid.replaceChildren(
          ...[...COLUMNS, { label: "" }].map(({ label }) => html("span", { className: "hint" }, label, " ")),
          ...rows.flatMap(({ cells, remove }) => [...cells.map(({ node }) => node), remove]),
        );
      }
      add.hidden = rows.length >= spec.most;
      rows.forEach(({ cells, remove }, index) => {
        remove.disabled = rows.length === 1;
        cells.forEach(({ show }, column) => show(components[index][column]));
      });
    },
  };
};
