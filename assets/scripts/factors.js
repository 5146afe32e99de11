// Within-subject factors: a menu of the designs that fit the responses, and boxes to rename the chosen one.

/** @import { ControlBuilder } from "./messages" */
import { nameOf } from "./controls.js";
import { html } from "./dom.js";
import { dropDown } from "./drop_down.js";

/** @type {ControlBuilder<"factors">} */
export const factors = (spec, set) => {
  const options = spec.designs.map(([label, texts]) => html("option", { value: JSON.stringify(texts) }, label));
  const own = html("option", { value: "own", hidden: true }, "As named below");
  const menu = dropDown(spec.label, [...options, own], (value) => value === "own" || set("", ...JSON.parse(value)));
  const grid = html("div", { className: "factors", hidden: true });
  // The boxes are seldom needed, and they would push the list of groups out of sight.
  const rename = html("button", { className: "plain", type: "button", onclick: () => unfold(!!grid.hidden) }, "Rename");
  /** @param {boolean} isOpen */
  function unfold(isOpen) {
    grid.hidden = !isOpen;
    rename.ariaExpanded = String(isOpen);
  }
  unfold(false);
  /** @type {{ name: HTMLInputElement, levels: HTMLInputElement }[]} */
  let rows = [];
  /** @type {string[]} */
  let declared = [];

  /** @param {number} index */
  function row(index) {
    /** @type {(label: string, onchange: () => void) => HTMLInputElement} */
    const box = (label, onchange) =>
      html("input", { type: "text", className: "bare", spellcheck: false, "aria-label": label, onchange });
    /** @param {string} levelsText What follows the name, with its colon. */
    const send = (levelsText) => set("", ...declared.with(index, name.value.replaceAll(":", " ").trim() + levelsText));
    // A new name keeps the levels as they were declared, so that they can still follow the column names.
    const name = box(`Name of factor ${index + 1}`, () => send(declared[index].replace(/^[^:]*/, "")));
    const levels = box(`Levels of factor ${index + 1}`, () => send(levels.value.trim() && `:${levels.value}`));
    return { name, levels };
  }

  return {
    node: html("div", {}, html("div", { className: "head" }, nameOf(spec), rename), menu.node, grid),
    update({ texts, factors }, waiting) {
      if (waiting) return;
      const value = JSON.stringify(texts);
      const isListed = options.some((option) => option.value === value);
      menu.show(isListed ? value : "own");
      if (!isListed) unfold(true);
      rename.disabled = !factors.length;
      declared = texts.length === factors.length && texts[0] !== "auto" ? texts : factors.map(([name]) => name);
      if (factors.length !== rows.length) {
        rows = factors.map((_, index) => row(index));
        const headings = rows.length ? ["Name", "Levels"].map((text) => html("span", { className: "hint" }, text)) : [];
        grid.replaceChildren(...headings, ...rows.flatMap(({ name, levels }) => [name, levels]));
      }
      rows.forEach(({ name, levels }, index) => {
        if (document.activeElement !== name) name.value = factors[index][0];
        if (document.activeElement !== levels) levels.value = factors[index][1].join(", ");
      });
    },
  };
};
