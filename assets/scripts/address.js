// Keeps the address bar in step with the page, and the page in step with Back and Forward.

import { isLinkQueued, sentGesture } from "./request_queue.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";
import { store } from "./storage.js";
import { forgetWantedZoom, wantZoom, watchZoom, withoutZoom, zoomFields } from "./zoom.js";

const ADDRESS_PAUSE_MS = 350; // Safari allows 100 history writes in 30 seconds

/**
 * Opens a link as a new entry in the history, without loading the page again.
 * @param {string} query
 */
export function followLink(query) {
  history.pushState(null, "", query);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Returns a function that writes any change that is still held back. */
export function syncAddress() {
  let lastCause = "";
  let [gesture, lastGesture] = [-1, -1];
  let isUnwritten = false;
  let isHeldBack = false;
  let isPressed = false;
  /** @type {number | undefined} */
  let pause;

  // One gesture's changes of one setting share a history entry, so Back undoes a whole drag, or one tap.
  function write() {
    const { query, cause, title, reopened } = parts.address;
    const hasLab = !["home", "recap"].includes(parts.display.page);
    // A change of the zoom alone gets no entry.
    const isChange = isUnwritten && query !== withoutZoom(location.search);
    const isNew = isChange && cause !== "" && (cause !== lastCause || gesture !== lastGesture || cause === "step");
    if (isChange) [lastCause, lastGesture] = [cause, gesture];
    if (isNew) forgetWantedZoom();
    if (isUnwritten && reopened) wantZoom(reopened);
    const whole = hasLab && query ? query + zoomFields() : query;
    if (whole !== location.search) history[isNew ? "pushState" : "replaceState"](null, "", whole || location.pathname);
    if (hasLab) store("address", whole);
    isUnwritten = false;
    document.title = title;
    isHeldBack = false;
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = undefined;
      writeHeldBack();
    }, ADDRESS_PAUSE_MS);
  }

  function writeHeldBack() {
    if (isHeldBack) write();
  }

  // Only a drag, a held key or a playing slider is thinned out. Its end is written at once, in case a reload follows.
  watch("address", ({ cause }) => {
    // After another Back, this answer belongs to an entry that is no longer the current one.
    if (isLinkQueued()) return;
    [gesture, isUnwritten] = [sentGesture, true];
    const isMoving = isPressed || document.querySelector(".sweep[aria-pressed=true]") !== null;
    isHeldBack = isMoving && pause !== undefined && cause === lastCause && gesture === lastGesture;
    if (!isHeldBack) write();
  });
  watchZoom(() => {
    if (parts.address && !isHeldBack && !isLinkQueued()) write();
  });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (isPressed = true));
  for (const type of ["pointerup", "pointercancel", "keyup"]) {
    addEventListener(type, () => {
      isPressed = false;
      writeHeldBack();
    });
  }
  addEventListener("popstate", () => {
    lastCause = "";
    isHeldBack = false;
    wantZoom(location.search);
    ask({ kind: "link", query: location.search });
  });
  return writeHeldBack;
}
