// Presentation mode shows one plot or table at a time. This is the list from which the presenter picks it.

import { find, html } from "./dom.js";
import { on } from "./events.js";
import { parts } from "./state.js";

const ALL = "";

/** @param {ParentNode} board */
export function plotPicker(board) {
  const list = html("div", { role: "radiogroup", "aria-label": "Plot or table to show" });
  const withFormula = html("input", { type: "checkbox" });
  withFormula.onchange = () => find(".shell").toggleAttribute("data-with-formula", withFormula.checked);
  const node = html("div", { className: "picker", hidden: true }, list, html("label", {}, withFormula, "Formula"));
  /**
   * Until the presenter picks one, the view says which plot is shown.
   * @type {string | undefined}
   */
  let picked;
  let subject = "";

  /** @param {string} name */
  function show(name) {
    for (const card of board.querySelectorAll("figure"))
      card.classList.toggle("alone", (card.dataset.plot ?? card.dataset.sheet) === name);
    for (const radio of list.querySelectorAll("input")) radio.checked = radio.value === name;
  }

  /**
   * A title can change on every step, and the button that has the focus must outlast that.
   * @param {{ name: string, title: string }[]} entries
   */
  function listEntries(entries) {
    while (list.children.length > entries.length) list.lastChild?.remove();
    while (list.children.length < entries.length) {
      const radio = html("input", { type: "radio", name: "picked plot" });
      radio.onchange = () => show((picked = radio.value));
      list.append(html("label", {}, radio, html("span")));
    }
    list.querySelectorAll("input").forEach((radio, index) => (radio.value = entries[index].name));
    list.querySelectorAll("span").forEach((span, index) => (span.textContent = entries[index].title));
  }

  function update() {
    const { display, lab, heading, captions = [], sheets = [], main_plot, lesson, refusal } = parts;
    const wasHidden = node.hidden;
    node.hidden = display?.mode !== "present" || Boolean(display.page || refusal?.message);
    if (node.hidden) return wasHidden || show(ALL);
    const cards = [...captions, ...sheets];
    /** @param {string} [name] */
    const has = (name) => cards.some((card) => card.name === name);
    const ofTheStep = lesson?.name && lesson.plot;
    // The presenter's choice lasts for as long as the view, or the lesson's step, does.
    const now = JSON.stringify([lab, heading.shown, ofTheStep, lesson?.name && lesson.index]);
    if (now !== subject || (picked !== ALL && !has(picked))) [picked, subject] = [undefined, now];
    const titled = cards.filter(({ title }) => title);
    listEntries(cards.length > 1 ? [...titled, { name: ALL, title: "All together" }] : []);
    show(picked ?? [ofTheStep, main_plot].find(has) ?? ALL);
  }

  // The tables' cards are made later in the same message.
  on("drawn", () => queueMicrotask(update));
  on("idle", update);
  return node;
}
