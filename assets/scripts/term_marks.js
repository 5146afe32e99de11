// Marks the glossary's terms in the page's text, so that no other script has to know of them.

/** @import { GlossaryEntry } from "./messages" */
/** @import { TermFinder } from "./term_finder.js" */
import { watch } from "./state.js";
import { termFinders } from "./term_finder.js";

export const TERM = "glossary-term";

/** A term is marked at its first use in each of these. */
const BLOCKS = `.lead p, figcaption, figure table, .refusal p, .words, .notes li, .control .name,
  .lesson .body > div, .recap li`;
/** A tap on one of these already does something, or its text is not prose. */
const UNMARKED = `${TERM}, a, button, summary, select, label:has([type=checkbox], [type=radio]), tr:has(button), td, code`;

/** @type {WeakMap<Element, GlossaryEntry>} */
const entryOfMark = new WeakMap();

/** @param {Element} mark */
export const entryAt = (mark) => /** @type {GlossaryEntry} */ (entryOfMark.get(mark));

/** @param {ParentNode} parent */
export const marksIn = (parent) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(TERM)]);

/** @param {Element} block */
function proseIn(block) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    return node.matches(UNMARKED) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/** @type {(text: string, entry: GlossaryEntry) => HTMLElement} */
function markOf(text, entry) {
  // The blank title keeps a control's own tooltip from covering the definition.
  const mark = Object.assign(document.createElement(TERM), { textContent: text, title: "", tabIndex: -1 });
  mark.setAttribute("role", "term");
  entryOfMark.set(mark, entry);
  return mark;
}

/** @type {(block: Element, findTerms: TermFinder) => void} */
function markBlock(block, findTerms) {
  const marked = new Set(marksIn(block).map(entryAt));
  for (const node of proseIn(block)) {
    const pieces = [];
    let done = 0;
    for (const { start, end, entry } of findTerms(node.data)) {
      if (marked.has(entry)) continue;
      marked.add(entry);
      pieces.push(node.data.slice(done, start), markOf(node.data.slice(start, end), entry));
      done = end;
    }
    if (!pieces.length) continue;
    // One element takes the place of the text, so that a grid or a flex box still sees one item.
    const whole = document.createElement("glossary-text");
    whole.append(...pieces, node.data.slice(done));
    node.replaceWith(whole);
  }
}

/** @type {(node: Node) => Element[]} */
function blocksTouching(node) {
  const around = (node instanceof Element ? node : node.parentElement)?.closest(BLOCKS);
  if (around) return [around];
  return node instanceof Element || node instanceof ShadowRoot ? [...node.querySelectorAll(BLOCKS)] : [];
}

/**
 * Marks each new text before the browser paints it or tells a screen reader, so that it changes only once.
 * @param {ParentNode[]} areas
 * @param {GlossaryEntry[]} entries
 */
export function keepTermsMarked(areas, entries) {
  const finderFor = termFinders(entries);
  let findTerms = finderFor([]);
  watch("names", (names) => (findTerms = finderFor(names)));

  /** @param {Node[]} nodes */
  function markAround(nodes) {
    for (const block of new Set(nodes.flatMap(blocksTouching))) markBlock(block, findTerms);
    observer.takeRecords(); // these are only the marks themselves
  }
  const observer = new MutationObserver((changes) => markAround(changes.flatMap((each) => [...each.addedNodes])));
  for (const area of areas) observer.observe(area, { childList: true, subtree: true });
  markAround(areas);
}
