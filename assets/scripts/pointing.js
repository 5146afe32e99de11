// Gives every plot its tooltips, its zoom and its toolbar. They work in an exported page too.

import { watchPlotMenu } from "./plot_menu.js";
import { addToolbar, keepToolbarsUpToDate } from "./plot_toolbar.js";
import { addTooltips, showTooltipsIn } from "./tooltip.js";
import { addZoomGestures } from "./zoom_gestures.js";
import { announceZooms } from "./zoom_ranges.js";
import { askForRowsInView } from "./zoom_rows.js";

/**
 * @param {HTMLElement} card The element around a plot's caption and its frame.
 * @param {HTMLElement} frame The element that holds the plot.
 * @param {string} name The plot's name.
 */
export function addPointing(card, frame, name) {
  addZoomGestures(card, frame, name);
  addTooltips(frame, name);
  addToolbar(card, frame, name);
}

/**
 * Call this before the first figure is drawn.
 * @param {ParentNode} host
 */
export function startPointing(host) {
  showTooltipsIn(host);
  watchPlotMenu(host);
  announceZooms();
  keepToolbarsUpToDate();
  askForRowsInView();
}
