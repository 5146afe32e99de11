// A full server is asked again, and a lost one is waited for. The address and the tab hold the whole state.

import { find } from "./dom.js";
import { emit, on } from "./events.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";
import { storedVisit } from "./storage.js";

const RETRY_MS = 1500;
const BEAT_MS = 4000;
const MOST_SILENT_BEATS = 5;
const SLOWEST_BYTES_A_BEAT = 200_000;

/**
 * The delay is random, so that a whole class does not come back at the same instant.
 * @param {() => void} action
 */
const later = (action) => setTimeout(action, RETRY_MS * (1 + Math.random()));

/**
 * A network that is gone does not close the websocket, so the server is regularly asked for a sign of life.
 * Beats are counted instead of seconds, because a browser slows the timers of a hidden tab.
 * @param {(message: object) => void} send
 * @returns {() => void} The function to call whenever a message arrives.
 */
export function watchConnection(send) {
  let silentBeats = 0;
  const timer = setInterval(() => {
    if (++silentBeats > MOST_SILENT_BEATS) emit("lost");
    else send({ kind: "beat" });
  }, BEAT_MS);
  on("lost", () => clearInterval(timer));
  watch("bytes_coming", (bytes) => (silentBeats -= bytes / SLOWEST_BYTES_A_BEAT));
  return () => (silentBeats = 0);
}

/** Asks for the view in the address, and goes on asking while the server is full. */
export function openVisit() {
  const open = () => ask({ kind: "resume", query: location.search, ...storedVisit() });
  let isRetryDue = false;
  on("idle", () => {
    if (!parts.full || isRetryDue) return;
    isRetryDue = true;
    later(() => {
      isRetryDue = false;
      ask({ kind: "poll" });
    });
  });
  // The stored tables are large, so they are sent again only once there is a place.
  watch("full", (full) => {
    const notice = find(".full");
    if (!full && !notice.hidden) open();
    notice.hidden = !full;
  });
  open();
}

/**
 * When the connection is lost, says so, and reloads the page as soon as the server answers again.
 * @param {() => void} saveAddress
 */
export function reloadAfterLoss(saveAddress) {
  async function comeBack() {
    const signal = AbortSignal.timeout(2 * BEAT_MS);
    const answer = await fetch("static/js/bokeh.min.js", { method: "HEAD", cache: "no-store", signal }).catch(
      () => null,
    );
    if (answer?.ok) location.replace(location.pathname + location.search.replace(/(?<=[?&])bokeh-[^&]*/g, ""));
    else later(comeBack);
  }
  function goOffline() {
    saveAddress();
    document.body.toggleAttribute("data-offline", true);
    later(comeBack);
  }
  on("lost", goOffline, { once: true });
}
