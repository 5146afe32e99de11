// What a drag on a plot does. The choice is made in any plot's toolbar, and holds for all plots.

/** @typedef {"" | "box" | "lasso" | "zoom" | "pan"} PlotTool A blank leaves the drag to the plot. */

/** @type {PlotTool} */
let chosen = "";

/** @type {(() => void)[]} */
const listeners = [];

export const plotTool = () => chosen;

/** @param {PlotTool} tool */
export function choosePlotTool(tool) {
  chosen = tool;
  for (const listener of listeners) listener();
}

/** @param {() => void} listener */
export const onPlotToolChange = (listener) => void listeners.push(listener);
