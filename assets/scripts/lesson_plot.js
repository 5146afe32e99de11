// Marks the plot that a lesson's step is about. A phone shows only that plot, and a button that goes through the others.

import { pictureOf, whenFiguresAreDrawn } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { parts } from "./state.js";

const FADE = { delay: 150, duration: 900, easing: "ease-in-out" };

/** @param {HTMLElement} figure */
const nameOf = ({ dataset }) => dataset.plot ?? dataset.sheet;

/** @param {HTMLElement} board The host of the shadow root that holds the figures. */
export function stepPlot(board) {
  const cards = /** @type {HTMLElement} */ (board.shadowRoot?.querySelector(".cards"));
  const figures = () => [...cards.querySelectorAll("figure")];
  const pager = html("button", { className: "button next-plot", onclick: showNext });
  cards.before(pager);
  /**
   * The name of the step's plot, or null outside a lesson.
   * @type {string | null}
   */
  let wanted = null;
  /** How often the student has pressed the button for the next plot. */
  let turns = 0;

  function mark() {
    const all = figures();
    /** @param {string} name */
    const named = (name) => all.find((figure) => nameOf(figure) === name);
    const own = wanted === null ? undefined : (named(wanted) ?? named(parts.main_plot));
    const inTurn = own ? [own, ...all.filter((figure) => figure !== own)] : [];
    const position = turns % inTurn.length;
    for (const figure of all) {
      figure.classList.toggle("of-step", figure === own);
      figure.classList.toggle("in-turn", figure === inTurn[position]);
    }
    pager.hidden = inTurn.length < 2;
    pager.textContent = pager.hidden ? "" : `${position + 1} of ${inTurn.length}`;
    pager.ariaLabel = `Plot ${pager.textContent}. Show the next plot.`;
  }

  function showNext() {
    turns++;
    mark();
  }

  new MutationObserver(mark).observe(cards, { childList: true });
  on("drawn", mark); // a new view may keep the same cards, but have another main plot
  mark();

  return {
    /**
     * Makes a plot the step's own, and brings it into sight.
     * @param {string | null} name
     */
    show(name) {
      [wanted, turns] = [name, 0];
      mark();
    },

    /**
     * Covers the step's plot with a picture of itself, which fades once the next result is drawn beneath it.
     * A student whose eyes were on the choices then still sees the old curve turn into the new one.
     */
    fadeIntoNextResult() {
      const figure = figures().find((each) => each.matches(".of-step"));
      const picture = pictureOf(figure?.dataset.plot ?? "");
      if (!picture || matchMedia("(prefers-reduced-motion)").matches) return;
      picture.classList.add("before");
      figure?.querySelector(".frame")?.append(picture);
      async function fade() {
        await whenFiguresAreDrawn();
        const animation = picture?.animate({ opacity: [1, 0] }, FADE);
        await animation?.finished;
        picture?.remove();
      }
      on("idle", fade, { once: true });
    },
  };
}
