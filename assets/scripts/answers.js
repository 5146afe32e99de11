// Takes in what the server says. Each message tells what has changed since the one before.

/** @import { News, Parts } from "./messages" */
/** @import { View } from "./views.js" */
import { endSeries, takeAnswer, takeViewAhead } from "./slider_views.js";
import { parts, updateParts } from "./state.js";
import { EMPTY_VIEW, showView, withNews } from "./views.js";

/** The parts that state a result, and so belong to one value of a slider. The others belong to the visit. */
const OF_A_RESULT = new Set([
  ...["specs", "states", "heading", "grid", "main_plot", "captions", "descriptions", "table_link", "sheets", "scene"],
  ...["patches", "row_details", "annotations", "selection", "refusal", "reading", "formula", "notes", "names"],
]);

/** The view that the server sent last. */
let latest = EMPTY_VIEW;

/** @type {(news: News, isOfAResult: boolean) => News} */
const only = (news, isOfAResult) =>
  Object.fromEntries(Object.entries(news).filter(([name]) => OF_A_RESULT.has(name) === isOfAResult));

/**
 * Shows a view that has come from the server, or from whatever stands in its place.
 * @param {View} view
 * @param {Partial<Parts>} others The parts that came with it, such as `answered`.
 * @param {number} [bytes] The size of its new arrays.
 */
export function takeView(view, others, bytes = 0) {
  const isResult = "answered" in others && (others.working ?? parts.working).seconds === undefined;
  const isUnasked = !isResult && view !== latest;
  latest = view;
  if (isUnasked) endSeries();
  if (isUnasked || (isResult && takeAnswer(view, bytes))) showView(view, others);
  else updateParts(others);
}

/** @type {(news: News, bytes?: ArrayBuffer) => void} */
export function takeNews(news, bytes) {
  const [result, { patches, row_details, ahead, ...others }] = [only(news, true), only(news, false)];
  const view = Object.keys(result).length ? withNews(latest, result, bytes) : latest;
  // A view that was computed ahead is only a possibility, so the next news do not build on it.
  if (ahead) takeViewAhead(ahead, view, bytes?.byteLength ?? 0);
  else takeView(view, others, bytes?.byteLength);
}
