// Alt+P takes the keyboard from any control to the plots, and back. Two buttons do the same, and name the key.

import { focusTargetIn } from "./bokeh_internals.js";
import { find, html } from "./dom.js";

const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "Option+P" : "Alt+P";

/** @type {(words: string, onclick: () => void) => HTMLElement} */
const skipButton = (words, onclick) =>
  html("button", { className: "skip", ariaKeyShortcuts: "Alt+P", onclick }, words, " ", html("kbd", {}, SHORTCUT));

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const shownIn = (root, selector) =>
  [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))].filter((node) => node.offsetParent);

/** @param {ShadowRoot} board */
export function addSkipKeys(board) {
  const aside = find("aside");
  /** @type {{ control?: EventTarget | null, plot?: EventTarget | null }} */
  const last = {};

  function toPlots() {
    const places = shownIn(board, ".frame, .sheet, .refusal button, .data button");
    const place = places.find((each) => each === last.plot) ?? places[0];
    if (place) (focusTargetIn(place) ?? place).focus();
  }

  function toControls() {
    const controls = shownIn(aside, ":is(input, select, textarea, button, summary):not(:disabled, .skip)");
    (controls.find((each) => each === last.control) ?? controls.find((each) => each.matches("input, select")))?.focus();
  }

  const skipToPlots = skipButton("Skip to the plots", toPlots);
  aside.addEventListener("focusin", ({ target }) => target === skipToPlots || (last.control = target));
  board.addEventListener("focusin", ({ target }) => {
    last.plot = (target instanceof Element && target.closest(".frame, .sheet")) || last.plot;
  });
  addEventListener("keydown", (event) => {
    const isOurs = event.altKey && !event.ctrlKey && !event.metaKey && (event.code === "KeyP" || event.key === "p");
    if (!isOurs) return;
    event.preventDefault();
    if (board.activeElement?.closest(".cards, .refusal, .data, .skip")) toControls();
    else toPlots();
  });
  aside.prepend(skipToPlots);
  board.querySelector(".cards")?.before(skipButton("Back to the controls", toControls));
}
