// The footer: the result in words, the formula in use, and the notices.

import { MATHJAX_SCRIPT, typeset, whenFiguresAreDrawn } from "./bokeh_internals.js";
import { find, html, refill } from "./dom.js";
import { on } from "./events.js";
import { offerButton } from "./requests.js";
import { parts, watch } from "./state.js";

/** MathJax is large, so it is fetched only after the first plots are drawn. */
export async function loadTypesetter() {
  await new Promise((resolve) => on("drawn", resolve, { once: true }));
  await whenFiguresAreDrawn();
  await new Promise((onload) => document.head.append(html("script", { src: MATHJAX_SCRIPT, onload })));
}

/** @param {Promise<void>} typesetterLoaded */
export function fillFooter(typesetterLoaded) {
  const footer = find("main footer");
  const [words, formula, notes] = [".words", ".formula", ".notes"].map((part) => find(`footer ${part}`));
  // The footer grows with its notices, but not in mid-drag, where that would shake the plots.
  addEventListener("pointerdown", () => (footer.style.height = `${footer.offsetHeight}px`));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (footer.style.height = ""));
  watch("reading", (reading) => (words.textContent = reading));
  watch("formula", async (tex) => {
    await typesetterLoaded;
    formula.ariaLabel = tex;
    // Each piece is drawn alone, so that a narrow screen can wrap them.
    const pieces = tex.split(/\\qquad/).filter((piece) => piece.trim());
    formula.replaceChildren(...pieces.map(typeset));
    for (const piece of formula.children) piece.ariaHidden = "true";
  });
  watch("notes", (list) => {
    const items = () =>
      list.map(([tone, text, offers]) => html("li", { className: tone }, text, ...offers.map(offerButton)));
    refill(notes, ...items());
    document.querySelector(".home .notes")?.replaceChildren(...(parts.display.page === "home" ? items() : []));
    // On a phone the footer lies below the screen, where a refusal would go unseen.
    const problems = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".notes .problem"));
    [...problems].find((each) => each.offsetParent)?.scrollIntoView({ block: "nearest" });
  });
}
