// A full server is asked again, and a lost one is waited for. The address and the tab hold the whole state.

const RETRY_MS = 1500;
// So that a whole class does not come back at the same instant.
const later = (action) => setTimeout(action, RETRY_MS * (1 + Math.random()));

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
    const answer = await fetch("static/js/bokeh.min.js", { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (answer?.ok) location.replace(location.pathname + location.search.replace(/(?<=[?&])bokeh-[^&]*/g, ""));
    else later(comeBack);
  }
  document.addEventListener("smoothlab:lost", () => {
    saveAddress();
    document.body.toggleAttribute("data-offline", true);
    later(comeBack);
  });
  open();
}
