// The footer: the result in words, the formula in use, and the notices.

import { MATHJAX_SCRIPT, whenFiguresAreDrawn } from "./bokeh_internals.js";
import { find, html, refill, renumber } from "./dom.js";
import { on } from "./events.js";
import { equations } from "./formula.js";
import { offerButton } from "./requests.js";
import { parts, watch } from "./state.js";

/** MathJax is large, so it is fetched only after the first plots are drawn. */
export async function loadTypesetter() {
  await new Promise((resolve) => on("drawn", resolve, { once: true }));
  await whenFiguresAreDrawn();
  await new Promise((onload) => document.head.append(html("script", { src: MATHJAX_SCRIPT, onload })));
}

/**
 * The reading keeps the most lines that it has needed in this view, so that a step does not shake the plots.
 * @param {HTMLElement} words
 */
function holdHeight(words) {
  let place = "";
  const hold = () => {
    const now = JSON.stringify([parts.lab, parts.heading?.shown, parts.display, innerWidth]);
    if (now !== place) words.style.minHeight = "";
    words.style.minHeight = `${words.offsetHeight}px`;
    place = now;
  };
  addEventListener("resize", hold);
  return () => requestAnimationFrame(hold);
}

/** @param {Promise<void>} typesetterLoaded */
export function fillFooter(typesetterLoaded) {
  const footer = find("main footer");
  const [words, formula, notes] = [".words", ".formula", ".notes"].map((part) => find(`footer ${part}`));
  // The footer grows with its notices, but not in mid-drag, where that would shake the plots.
  addEventListener("pointerdown", () => (footer.style.height = `${footer.offsetHeight}px`));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (footer.style.height = ""));
  on("drawn", holdHeight(words));
  watch("reading", (reading) => renumber(words, reading) || (words.textContent = reading));
  watch("formula", async (tex) => {
    await typesetterLoaded;
    formula.ariaLabel = tex;
    formula.replaceChildren(...equations(tex));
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
