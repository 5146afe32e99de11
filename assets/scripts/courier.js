// Carries requests to the server, one at a time, and keeps the address bar in step.

const CHUNK_BYTES = 2_000_000;
const ADDRESS_PAUSE_MS = 350; // Safari allows 100 history writes in 30 seconds

export function render({ model, el }) {
  const queue = [];
  let sent = model.answered;
  let travelling = false;

  function sendNext() {
    travelling = queue.length > 0;
    document.body.toggleAttribute("data-waiting", travelling);
    if (!travelling) return document.dispatchEvent(new CustomEvent("smoothlab:idle"));
    const request = queue.shift();
    if (request.kind === "file") sendChunk(request);
    else model.send_msg({ ...request, id: ++sent });
  }

  async function sendChunk({ file, offset }) {
    const bytes = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer().catch(() => null);
    const more = bytes && offset + CHUNK_BYTES < file.size && file.size <= model.most_bytes;
    if (more) queue.unshift({ kind: "file", file, offset: offset + CHUNK_BYTES });
    model.send_msg({ kind: "file", name: file.name, size: file.size, offset, bytes, id: ++sent });
  }

  document.addEventListener("smoothlab:ask", ({ detail: request }) => {
    // While one value travels, only the newest of those behind it is worth sending.
    if (request.kind === "set" && queue.at(-1)?.name === request.name) queue.pop();
    queue.push(request);
    if (!travelling) sendNext();
  });

  // Waiting for a frame lets the answer be painted before the next one is asked for.
  model.on("answered", () => (document.hidden ? setTimeout : requestAnimationFrame)(sendNext));

  keepAddress(model);
  el.append(takeFiles());
}

function keepAddress(model) {
  let lastCause = "";
  let resting = null;

  // Changes of one setting share a history entry, so Back undoes a whole drag.
  function write() {
    const { query, cause, title } = model.address;
    if (query !== location.search) {
      const isNew = cause !== "" && (cause !== lastCause || cause === "lab" || cause === "data");
      history[isNew ? "pushState" : "replaceState"](null, "", query);
      lastCause = cause;
    }
    document.title = title;
  }

  let pending = false;
  function writeSoon() {
    pending = resting !== null && model.address.cause === lastCause;
    if (pending) return;
    write();
    clearTimeout(resting);
    resting = setTimeout(() => {
      resting = null;
      if (pending) writeSoon();
    }, ADDRESS_PAUSE_MS);
  }

  follow(model, "address", writeSoon);
  // The end of a gesture must be in the address at once, in case a reload follows.
  let held = false;
  const settle = () => !held && !document.body.hasAttribute("data-waiting") && pending && write();
  addEventListener("pointerdown", () => (held = true));
  addEventListener("pointerup", () => ((held = false), settle()));
  document.addEventListener("smoothlab:idle", settle);
  addEventListener("popstate", () => {
    lastCause = "";
    pending = false;
    ask({ kind: "link", query: location.search });
  });
}

function takeFiles() {
  const take = (file) => file && ask({ kind: "file", file, offset: 0 });
  const input = h("input", { type: "file", accept: ".csv,.txt,text/csv", "aria-label": "CSV file" });
  input.onchange = () => {
    take(input.files[0]);
    input.value = "";
  };
  document.addEventListener("smoothlab:choose-file", () => input.click());
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.toggleAttribute("data-dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
  return input;
}
