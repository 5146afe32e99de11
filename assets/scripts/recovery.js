// A full server is asked again, and a lost one is waited for. The address and the tab hold the whole state.

const RETRY_MS = 1500;
// So that a whole class does not come back at the same instant.
const later = (action) => setTimeout(action, RETRY_MS * (1 + Math.random()));

const BEAT_MS = 4000;
const MOST_SILENT_BEATS = 5;
const SLOWEST_BYTES_A_BEAT = 200_000;

// A network that is gone does not close the websocket, so the server is regularly asked for a sign of life.
// Beats are counted instead of seconds, because a browser slows the timers of a hidden tab.
// Returns the function to call whenever a message arrives.
function watchConnection(send) {
  let silentBeats = 0;
  const timer = setInterval(() => {
    if (++silentBeats > MOST_SILENT_BEATS) document.dispatchEvent(new CustomEvent("smoothlab:lost"));
    else send({ kind: "beat" });
  }, BEAT_MS);
  document.addEventListener("smoothlab:lost", () => clearInterval(timer));
  follow("bytes_coming", (bytes) => (silentBeats -= bytes / SLOWEST_BYTES_A_BEAT));
  return () => (silentBeats = 0);
}

function recover(saveAddress) {
  const open = () => ask({ kind: "resume", query: location.search, ...storedVisit() });
  let retry = null;
  const askAgainIfFull = () => screen.parts.full && (retry ??= later(() => ((retry = null), ask({ kind: "poll" }))));
  document.addEventListener("smoothlab:idle", askAgainIfFull);
  // The stored tables are large, so they are sent again only once there is a place.
  follow("full", (full) => {
    const notice = document.querySelector(".full");
    if (!full && !notice.hidden) open();
    notice.hidden = !full;
  });

  async function comeBack() {
    const options = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(2 * BEAT_MS) };
    const answer = await fetch("static/js/bokeh.min.js", options).catch(() => null);
    if (answer?.ok) location.replace(location.pathname + location.search.replace(/(?<=[?&])bokeh-[^&]*/g, ""));
    else later(comeBack);
  }
  function goOffline() {
    saveAddress();
    document.body.toggleAttribute("data-offline", true);
    later(comeBack);
  }
  document.addEventListener("smoothlab:lost", goOffline, { once: true });
  open();
}
