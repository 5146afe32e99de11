// The middle of the page: the heading with its tabs, the plots, and the tables, or a refusal in their place.

/** @import { Caption, FileLine } from "./messages" */
import { html, refill, renumber } from "./dom.js";
import { on } from "./events.js";
import { showFigures } from "./figures.js";
import { addPointing, startPointing } from "./pointing.js";
import { changeSetting, chooseFile, offerButton } from "./requests.js";
import { showResultTables } from "./result_tables.js";
import { parts, watch } from "./state.js";
import { swatch } from "./swatch.js";
import { isSame } from "./utilities.js";
import { fitTabs, tabList, viewMenu } from "./view_tabs.js";

/** @typedef {(frame: HTMLElement, name: string) => void} FrameHook */

/** @type {(lead: HTMLElement, stage: HTMLElement) => void} */
function showHeading(lead, stage) {
  watch("heading", (heading) => {
    const { back } = heading;
    stage.classList.toggle("on-data", parts.display?.page === "data");
    const backButton = back ? offerButton([`Back to ${back[1]}`, { kind: "lab", key: back[0] }]) : "";
    const title = html("h1", {}, heading.title);
    const isInMenu = lead.querySelector("select:focus") !== null;
    refill(lead, title, tabList(heading), viewMenu(heading), html("p", {}, heading.lead), backButton);
    fitTabs(lead);
    if (isInMenu) lead.querySelector("select")?.focus(); // `refill` would take the tab, even a hidden one
  });
  new ResizeObserver(() => fitTabs(lead)).observe(stage);
}

/** @type {(name: string, onFrame: FrameHook) => { node: HTMLElement, frame: HTMLElement, update(caption: Caption): void }} */
function plotCard(name, onFrame) {
  const frame = html("div", { className: "frame", role: "group", "aria-roledescription": "plot" });
  const caption = html("figcaption");
  const node = html("figure", { "data-plot": name }, caption, frame);
  node.style.setProperty("--area", name);
  onFrame(frame, name);
  addPointing(node, frame, name);
  const [heading, legend] = [html("h2"), html("div", { className: "legend" })];
  caption.append(heading, legend);
  /** @type {unknown} */
  let shownSwatches;
  return {
    node,
    frame,
    update({ title, keys, square, names }) {
      const swatches = keys.map(({ label, ...look }) => look);
      const isRenumbered =
        isSame(swatches, shownSwatches) &&
        renumber(heading, title) &&
        keys.every(({ label }, index) => renumber(legend.children[index], label));
      shownSwatches = swatches;
      if (!isRenumbered) {
        heading.textContent = title;
        legend.replaceChildren(...keys.map((key) => html("span", { className: "key" }, swatch(key), key.label)));
      }
      frame.classList.toggle("square", square);
      node.style.setProperty("--names", String(names));
    },
  };
}

/**
 * Keeps a card for each plot, and returns the function that gives a plot's frame.
 * @param {HTMLElement} cards
 * @param {FrameHook} onFrame
 */
function showPlotCards(cards, onFrame) {
  /** @type {Map<string, ReturnType<typeof plotCard>>} */
  const plots = new Map();
  /** @param {string} name */
  function cardOf(name) {
    const card = plots.get(name) ?? plotCard(name, onFrame);
    plots.set(name, card);
    return card;
  }
  watch("captions", (captions) => {
    for (const [name, { node }] of plots) {
      if (captions.some((each) => each.name === name)) continue;
      plots.delete(name);
      node.remove();
    }
    captions.forEach((caption, index) => {
      const { node, update } = cardOf(caption.name);
      if (cards.children[index] !== node) cards.insertBefore(node, cards.children[index] ?? null);
      update(caption);
    });
  });
  watch("descriptions", (descriptions) => {
    parts.captions.forEach(({ name }, index) => (cardOf(name).frame.ariaLabel = descriptions[index]));
  });
  return (/** @type {string} */ name) => cardOf(name).frame;
}

/**
 * On a phone, the plot or table that the view is about comes first.
 * @param {HTMLElement} cards
 */
function markMainCard(cards) {
  for (const card of cards.querySelectorAll("figure"))
    card.classList.toggle("main", (card.dataset.plot ?? card.dataset.sheet) === parts.main_plot);
}

/**
 * A file's first lines, of which the visitor clicks the one that holds the names.
 * @param {FileLine[]} lines
 */
function firstLines(lines) {
  const rows = lines.map(([number, cells]) =>
    html(
      "tr",
      { onclick: () => changeSetting("header", String(number)) },
      html("th", { scope: "row" }, html("button", { className: "button" }, `Line ${number}`)),
      ...cells.map((text) => html("td", {}, text)),
    ),
  );
  const table = html("table", {}, html("tbody", {}, ...rows));
  return html("section", { className: "lines", "aria-label": "The first lines of the file" }, table);
}

/** @type {(card: HTMLElement, stage: HTMLElement) => void} */
function showRefusal(card, stage) {
  watch("refusal", ({ message, wants_file, answers, lines }) => {
    stage.classList.toggle("refused", Boolean(message));
    card.classList.toggle("question", Boolean(answers));
    card.hidden = !message;
    if (!message) return card.replaceChildren();
    const buttons = (answers ?? [["Back to this lab’s example", { kind: "afresh" }]]).map(offerButton);
    if (wants_file) buttons.unshift(html("button", { className: "button", onclick: chooseFile }, "Open the file…"));
    card.replaceChildren(html("p", {}, message), html("div", {}, ...buttons), lines?.length ? firstLines(lines) : "");
  });
}

/**
 * @param {ParentNode} host
 * @param {FrameHook} onFrame Is given each plot's frame as it is made.
 * @param {HTMLElement | ""} dataPage Takes the place of the plots and tables on the data page.
 */
export function showResults(host, onFrame = () => {}, dataPage = "") {
  const lead = html("div", { className: "lead" });
  const cards = html("div", { className: "cards" });
  const refusal = html("div", { className: "refusal", role: "alert", hidden: true });
  const stage = html("div", { className: "stage" }, lead, cards, dataPage, refusal);
  showHeading(lead, stage);
  watch("grid", (grid) => cards.style.setProperty("--layout", grid));
  const frameOf = showPlotCards(cards, onFrame);
  showResultTables(cards);
  on("drawn", () => queueMicrotask(() => markMainCard(cards))); // the tables' cards come later in the message
  showRefusal(refusal, stage);
  host.append(stage);
  startPointing(host);
  showFigures(frameOf);
}
