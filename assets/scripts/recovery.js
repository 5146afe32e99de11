// A full server is asked again, and a lost one is waited for. The address holds the whole state.

const RETRY_MS = 1500;
// So that a whole class does not come back at the same instant.
const later = (action) => setTimeout(action, RETRY_MS * (1 + Math.random()));

function recover(saveAddress) {
  const open = () => ask({ kind: "link", query: location.search });
  let retry = null;
  const askAgainIfFull = () => screen.parts.full && (retry ??= later(() => ((retry = null), open())));
  document.addEventListener("smoothlab:idle", askAgainIfFull);
  follow("full", (full) => (document.querySelector(".full").hidden = !full));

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
