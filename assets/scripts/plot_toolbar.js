// The small toolbar in the corner of each plot. It shows while the plot is in use, and "Reset zoom" while it is zoomed.

/** @import { PlotTool } from "./plot_tool.js" */
import { focusTargetIn, shownFigures } from "./bokeh_internals.js";
import { html, svg } from "./dom.js";
import { on } from "./events.js";
import { toggleMenu } from "./plot_menu.js";
import { choosePlotTool, onPlotToolChange, plotTool } from "./plot_tool.js";
import { parts } from "./state.js";
import { followsZoom, isZoomed, resetZoom } from "./zoom_ranges.js";

const MORE_KEYS = "N goes to the next point; + and − zoom; W, A, S and D pan; 0 resets the zoom.";

/** @type {[tool: PlotTool, words: string, icon: string][]} */
const TOOLS = [
  [
    "box",
    "Select with a box",
    "M2.5 5V2.5H5M7 2.5h2M11 2.5h2.5V5M13.5 7v2M13.5 11v2.5H11M9 13.5H7M5 13.5H2.5V11M2.5 9V7",
  ],
  [
    "lasso",
    "Select with a lasso",
    "M4.5 9.8C3 9 2 7.9 2 6.5 2 4.2 4.7 2.5 8 2.5s6 1.7 6 4-2.7 4-6 4H7M7 10.5a1.4 1.4 0 1 0-1.4 1.4c.4 1.3-.5 2.1-2 2.1",
  ],
  ["zoom", "Zoom to a box", "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.3 10.3 14 14M5 7h4M7 5v4"],
  ["pan", "Pan", "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2"],
];

/** @type {Map<string, { card: HTMLElement, update(): void }>} */
const toolbars = new Map();

/** @type {(words: string, icon: string, onclick: () => void) => HTMLButtonElement} */
const iconButton = (words, icon, onclick) =>
  html(
    "button",
    { title: words, ariaLabel: words, onclick },
    svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: icon })),
  );

/**
 * The toolbar is one stop of the Tab key, and the arrow keys move within it.
 * @param {HTMLElement} toolbar
 */
function addArrowKeys(toolbar) {
  toolbar.addEventListener("keydown", ({ key, target }) => {
    const buttons = [...toolbar.querySelectorAll("button")].filter((button) => button.offsetParent);
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction) buttons.at((buttons.findIndex((each) => each === target) + direction) % buttons.length)?.focus();
  });
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement} frame The element that holds the plot.
 * @param {string} name The plot's name.
 */
export function addToolbar(card, frame, name) {
  const figureNow = () => shownFigures().find((figure) => figure.name === name);
  const tools = TOOLS.map(([tool, words, icon]) =>
    iconButton(words, icon, () => choosePlotTool(plotTool() === tool ? "" : tool)),
  );
  const more = iconButton("Plot options", "M2.5 8h.5M7.75 8h.5M13 8h.5", () => toggleMenu(name, more));
  const reset = html("button", { className: "reset", hidden: true }, "Reset zoom");
  reset.onclick = ({ detail }) => {
    const figure = figureNow();
    if (!detail) focusTargetIn(frame)?.focus(); // a key pressed the button, which now goes
    if (figure) resetZoom(figure);
  };
  Object.assign(more, { className: "more", ariaExpanded: "false" });
  for (const button of [...tools, reset]) button.tabIndex = -1;
  const toolbar = html(
    "div",
    { className: "plot-tools", role: "toolbar", "aria-label": "Plot tools" },
    ...tools,
    more,
    reset,
  );
  addArrowKeys(toolbar);
  card.append(toolbar);

  function update() {
    const figure = figureNow();
    if (!figure) return;
    const [zoomed, chosen] = [isZoomed(figure), plotTool()];
    const selects = Boolean(parts.annotations && parts.captions.find((caption) => caption.name === name)?.selects);
    const offered = { "": false, box: selects, lasso: selects, zoom: true, pan: zoomed };
    const isQuiet = Boolean(parts.lesson?.name || parts.display?.mode);
    const follows = zoomed && followsZoom(figure);
    // An attribute that is written again makes the browser lay out the page, which would slow every step of a slider.
    const state = JSON.stringify([offered, chosen, isQuiet, follows]);
    if (state === shownState) return;
    shownState = state;
    TOOLS.forEach(([tool], k) => {
      const isNeeded = !isQuiet || tool === chosen || tool === "pan";
      Object.assign(tools[k], { hidden: !(offered[tool] && isNeeded), ariaPressed: String(tool === chosen) });
    });
    reset.hidden = !zoomed;
    reset.classList.toggle("lasting", !follows || isQuiet);
    toolbar.classList.toggle("quiet", isQuiet);
    frame.dataset.tool = offered[chosen] ? chosen : "";
  }
  let shownState = "";
  frame.dataset.moreKeys = MORE_KEYS;
  toolbars.set(name, { card, update });
}

export function keepToolbarsUpToDate() {
  function updateAll() {
    if (plotTool() === "pan" && !shownFigures().some(isZoomed)) return choosePlotTool("");
    for (const [name, { card, update }] of toolbars) {
      if (card.isConnected) update();
      else toolbars.delete(name);
    }
  }
  on("drawn", updateAll);
  on("zoom", updateAll);
  onPlotToolChange(updateAll);
  // A finger cannot hover, so the plot that it tapped last keeps its toolbar. A scroll is no tap.
  addEventListener(
    "pointerup",
    (event) => {
      const path = event.pointerType === "touch" ? event.composedPath() : [];
      // On a phone the toolbar lies over the legend, so a tap on the legend puts it away.
      const isOnCaption = path.some((node) => node instanceof Element && node.matches("figcaption"));
      for (const { card } of toolbars.values()) card.classList.toggle("touched", path.includes(card) && !isOnCaption);
    },
    { capture: true },
  );
}
