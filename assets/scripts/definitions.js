// The pop-up that defines a marked term, on hover, on a tap or on keyboard focus.

/** @import { GlossaryEntry } from "./messages" */
import { html } from "./dom.js";
import { TERM, entryAt, keepTermsMarked, marksIn } from "./term_marks.js";
import { clamp } from "./utilities.js";

const HOVER_MS = 250;
const [GAP, MARGIN] = [6, 8];
/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowRight: 1, ArrowLeft: -1 };

/** @param {Event} event */
function markAt(event) {
  const [target] = event.composedPath();
  return target instanceof HTMLElement && target.matches(TERM) ? target : null;
}

/** @param {ParentNode} area */
const visibleMarks = (area) => marksIn(area).filter(isShown);

/** @param {Element} mark */
const isShown = (mark) =>
  mark.getClientRects().length > 0 &&
  getComputedStyle(mark).visibility === "visible" &&
  !mark.closest("details:not([open])");

/**
 * Puts the pop-up above its term if there is room, since a control lies below its label.
 * @type {(popup: HTMLElement, term: DOMRect) => void}
 */
function place(popup, { left, top, bottom }) {
  const { offsetWidth: width, offsetHeight: height } = popup;
  const above = top - GAP - height;
  const y = above >= MARGIN ? above : Math.min(bottom + GAP, innerHeight - height - MARGIN);
  const x = clamp(left - 14, MARGIN, document.documentElement.clientWidth - width - MARGIN);
  popup.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
}

/**
 * Each area is one stop for the Tab key, and the arrow keys go through its terms.
 * @param {ParentNode} area
 */
function connectKeys(area) {
  // The stop is chosen only when Tab is pressed, so that a slider's steps do not pay for it.
  function chooseStop() {
    const stop = area.querySelector(`${TERM}:focus`) ?? visibleMarks(area)[0];
    for (const mark of marksIn(area)) mark.tabIndex = mark === stop ? 0 : -1;
  }
  addEventListener("keydown", ({ key }) => key === "Tab" && chooseStop(), { capture: true });
  area.addEventListener("keydown", (event) => {
    const [mark, direction] = [markAt(event), KEY_DIRECTIONS[/** @type {KeyboardEvent} */ (event).key]];
    if (!mark || !direction) return;
    event.preventDefault();
    const marks = visibleMarks(area);
    marks.at((marks.indexOf(mark) + direction) % marks.length)?.focus();
  });
}

/**
 * @param {ParentNode[]} areas The parts of the page whose terms are explained.
 * @param {GlossaryEntry[]} entries
 * @param {(term: string) => void} [openGlossary]
 */
export function explainTerms(areas, entries, openGlossary) {
  const [title, meaning] = [html("strong"), html("p")];
  const toGlossary = html("button", { tabIndex: -1, hidden: !openGlossary, onclick: leaveForGlossary }, "Glossary");
  toGlossary.onmousedown = (event) => event.preventDefault(); // the term would lose the focus, which closes the pop-up
  const keys = html("small", {}, "← → other terms · Esc closes");
  const popup = html("div", { className: "definition", role: "tooltip", hidden: true });
  popup.append(html("div", {}, title, toGlossary), meaning, keys);
  document.body.append(popup);

  /** @type {{ mark: HTMLElement, area?: ParentNode, by: "hover" | "tap" | "key" } | null} */
  let shown = null;
  let [timer, frame] = [0, 0];

  /** @type {(mark: HTMLElement, by: "hover" | "tap" | "key") => void} */
  function show(mark, by) {
    close();
    shown = { mark, area: areas.find((area) => area.contains(mark)), by };
    [title.textContent, meaning.textContent] = entryAt(mark);
    [popup.hidden, keys.hidden] = [false, by !== "key"];
    mark.classList.add("explained");
    followTerm();
  }

  function close() {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
    shown?.mark.classList.remove("explained");
    [shown, popup.hidden] = [null, true];
  }

  /** A term can scroll, and a slider's step can replace it. The pop-up then goes to the same term in the new text. */
  function followTerm() {
    if (!shown) return;
    const { mark, area, by } = shown;
    if (!mark.isConnected) {
      const successor = area && visibleMarks(area).find((each) => entryAt(each) === entryAt(mark));
      if (!successor || by === "hover") return close();
      return by === "key" ? successor.focus({ preventScroll: true }) : show(successor, by);
    }
    const box = mark.getBoundingClientRect();
    if (!isShown(mark) || (by !== "key" && (box.bottom < 0 || box.top > innerHeight))) return close();
    place(popup, box);
    frame = requestAnimationFrame(followTerm);
  }

  function leaveForGlossary() {
    if (shown) openGlossary?.(entryAt(shown.mark)[0]);
    close();
  }

  /** @param {PointerEvent} event */
  function hover(event) {
    if (event.pointerType === "touch" || event.buttons || (shown && shown.by !== "hover")) return;
    const mark = markAt(event);
    clearTimeout(timer);
    if (event.composedPath().includes(popup) || mark === (shown?.mark ?? null)) return;
    timer = setTimeout(() => (mark ? show(mark, "hover") : close()), HOVER_MS);
  }

  addEventListener("pointermove", hover);
  addEventListener("pointerdown", (event) => markAt(event) || event.composedPath().includes(popup) || close(), true);
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
  for (const area of areas) {
    area.addEventListener("click", (event) => {
      const mark = markAt(event);
      if (!mark) return;
      event.preventDefault(); // a label would pass the tap on to its control
      if (shown?.mark === mark && shown.by === "tap") close();
      else show(mark, "tap");
    });
    area.addEventListener("focusin", (event) => {
      const mark = markAt(event);
      if (!mark) return close();
      mark.setAttribute("aria-description", entryAt(mark)[1]);
      if (mark.matches(":focus-visible")) show(mark, "key");
    });
    area.addEventListener("focusout", (event) => {
      const mark = markAt(event);
      // A term that is being replaced also loses the focus, and followTerm deals with that.
      queueMicrotask(() => mark?.isConnected && shown?.mark === mark && shown.by === "key" && close());
    });
    connectKeys(area);
  }
  keepTermsMarked(areas, entries);
}
