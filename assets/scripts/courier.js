// Carries requests to the server, one at a time. A file goes in pieces.

const CHUNK_BYTES = 2_000_000;

// Returns the queue of requests that are not yet sent.
function startCourier(send) {
  const queue = [];
  let sent = 0;
  let travelling = false;

  function sendNext() {
    travelling = queue.length > 0;
    document.body.toggleAttribute("data-waiting", travelling);
    if (!travelling) return document.dispatchEvent(new CustomEvent("smoothlab:idle"));
    const request = queue.shift();
    if (request.kind === "file") sendChunk(request);
    else send({ ...request, id: ++sent });
  }

  async function sendChunk({ file, offset }) {
    const bytes = await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer().catch(() => null);
    const more = bytes && offset + CHUNK_BYTES < file.size && file.size <= screen.parts.most_bytes;
    if (more) queue.unshift({ kind: "file", file, offset: offset + CHUNK_BYTES });
    send({ kind: "file", name: file.name, size: file.size, offset, bytes, id: ++sent });
  }

  document.addEventListener("smoothlab:ask", ({ detail: request }) => {
    // While one value travels, only the newest of those behind it is worth sending.
    if (["set", "drag"].includes(request.kind) && queue.at(-1)?.name === request.name) queue.pop();
    queue.push(request);
    if (!travelling) sendNext();
  });

  // Waiting for a frame lets the answer be painted before the next one is asked for.
  follow("answered", () => (document.hidden ? setTimeout : requestAnimationFrame)(sendNext));
  return queue;
}

function fileInput() {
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
