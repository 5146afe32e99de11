// Keeps the address bar in step with the page, and the page in step with Back and Forward.

const ADDRESS_PAUSE_MS = 350; // Safari allows 100 history writes in 30 seconds

// Returns a function that writes any change that is still held back.
function keepAddress(queue) {
  let lastCause = "";
  let resting = null;
  let pending = false;
  let held = false;

  // Changes of one setting share a history entry, so Back undoes a whole drag.
  function write() {
    const { query, cause, title } = screen.parts.address;
    if (query !== location.search) {
      const isNew = cause !== "" && (cause !== lastCause || cause === "step");
      history[isNew ? "pushState" : "replaceState"](null, "", query || location.pathname);
      lastCause = cause;
    }
    document.title = title;
    pending = false;
    clearTimeout(resting);
    resting = setTimeout(() => {
      resting = null;
      if (pending) write();
    }, ADDRESS_PAUSE_MS);
  }

  // Only a drag, a held key or a playing slider is thinned out. Its end is written at once, in case a reload follows.
  follow("address", ({ cause }) => {
    // After another Back, this answer belongs to an entry that is no longer the current one.
    if (queue.some(({ kind }) => kind === "link")) return;
    const isMoving = held || document.querySelector(".sweep[aria-pressed=true]") !== null;
    pending = isMoving && resting !== null && cause === lastCause;
    if (!pending) write();
  });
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
    ask({ kind: "link", query: location.search });
  });
  return () => pending && write();
}
