// Keeps the address bar in step with the page, and the page in step with Back and Forward.

const ADDRESS_PAUSE_MS = 350; // Safari allows 100 history writes in 30 seconds

// Returns a function that writes any change that is still held back.
function keepAddress(queue) {
  let lastCause = "";
  let lastGesture = null;
  let gesture = null;
  let isUnwritten = false;
  let resting = null;
  let pending = false;
  let held = false;

  // One gesture's changes of one setting share a history entry, so Back undoes a whole drag, or one tap.
  function write() {
    const { query, cause, title } = screen.parts.address;
    const isHome = screen.parts.room.page === "home";
    // A change of the zoom alone gets no entry.
    const isChange = isUnwritten && query !== withoutZoom(location.search);
    const isNew = isChange && cause !== "" && (cause !== lastCause || gesture !== lastGesture || cause === "step");
    if (isChange) [lastCause, lastGesture] = [cause, gesture];
    if (isNew) forgetWantedZoom();
    const whole = isHome ? query : query + zoomFields();
    if (whole !== location.search) history[isNew ? "pushState" : "replaceState"](null, "", whole || location.pathname);
    if (!isHome) store("address", whole);
    isUnwritten = false;
    document.title = title;
    pending = false;
    clearTimeout(resting);
    resting = setTimeout(() => {
      resting = null;
      if (pending) write();
    }, ADDRESS_PAUSE_MS);
  }

  const isBehind = () => queue.some(({ kind }) => kind === "link" || kind === "resume");

  // Only a drag, a held key or a playing slider is thinned out. Its end is written at once, in case a reload follows.
  follow("address", ({ cause }) => {
    // After another Back, this answer belongs to an entry that is no longer the current one.
    if (isBehind()) return;
    [gesture, isUnwritten] = [answeredGesture, true];
    const isMoving = held || document.querySelector(".sweep[aria-pressed=true]") !== null;
    pending = isMoving && resting !== null && cause === lastCause && gesture === lastGesture;
    if (!pending) write();
  });
  followZoom(() => pending || isBehind() || write());
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (held = true));
  for (const type of ["pointerup", "pointercancel", "keyup"]) {
    addEventListener(type, () => {
      held = false;
      if (pending) write();
    });
  }
  addEventListener("popstate", () => {
    lastCause = "";
    pending = false;
    wantZoom(location.search);
    ask({ kind: "link", query: location.search });
  });
  return () => pending && write();
}
