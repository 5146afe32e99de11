// Carries requests to the server, one at a time. A file goes in pieces.

// The first piece is small, so that a file which the server refuses is stopped at once.
const [FIRST_CHUNK_BYTES, CHUNK_BYTES] = [64_000, 2_000_000];
// Work that has run this long shows its progress, and gives way to a newer request.
const SLOW_SECONDS = 0.4;

// The file that is on its way, or that the server is still reading.
let arriving = null;

// Counts the presses of a pointer, Enter or Space, so that Back can undo one gesture at a time.
let gestures = 0;
// The gesture that made the request which was sent last.
let answeredGesture = 0;

function announce(file) {
  arriving = file;
  document.dispatchEvent(new CustomEvent("smoothlab:arriving"));
}

// Returns the queue of requests that are not yet sent.
function startCourier(send) {
  const queue = [];
  let sent = 0;
  let travelling = false;
  let slowness = null;

  function setTravelling(is) {
    if (is !== travelling) {
      clearTimeout(slowness);
      if (is) slowness = setTimeout(() => document.body.toggleAttribute("data-slow", true), 1000 * SLOW_SECONDS);
      else document.body.removeAttribute("data-slow");
    }
    travelling = document.body.toggleAttribute("data-waiting", is);
  }

  function sendNext() {
    const { seconds } = screen.parts.working;
    if (seconds !== undefined && !(queue.length && seconds >= SLOW_SECONDS)) {
      setTravelling(true);
      return setTimeout(() => send({ kind: "poll", id: ++sent }), seconds < 1 ? 40 : 120);
    }
    while (queue[0]?.kind === "file" && queue[0].upload === screen.parts.refused_upload) queue.shift();
    if (arriving && queue[0]?.kind !== "file") announce(null);
    setTravelling(queue.length > 0);
    if (!travelling) return document.dispatchEvent(new CustomEvent("smoothlab:idle"));
    const { gesture, ...request } = queue.shift();
    answeredGesture = gesture ?? answeredGesture;
    if (request.kind === "file") sendChunk(request);
    else send({ ...request, id: ++sent });
  }

  async function sendChunk(request) {
    const { file, upload, offset, pasted } = request;
    const end = offset ? offset - (offset % CHUNK_BYTES) + CHUNK_BYTES : FIRST_CHUNK_BYTES;
    const bytes = await file.slice(offset, end).arrayBuffer().catch(() => null);
    const more = bytes && end < file.size;
    if (more) queue.unshift({ ...request, offset: end });
    announce({ name: file.name, share: offset / file.size, isSending: more });
    send({ kind: "file", name: file.name, size: file.size, upload, offset, bytes, pasted, id: ++sent });
  }

  document.addEventListener("smoothlab:ask", ({ detail: request }) => {
    // While one value travels, only the newest of those behind it is worth sending.
    const isSame = ["kind", "name", "index"].every((key) => queue.at(-1)?.[key] === request[key]);
    if (isSame && ["set", "drag"].includes(request.kind)) queue.pop();
    queue.push({ ...request, gesture: gestures });
    if (!travelling) sendNext();
  });
  addEventListener("pointerdown", () => gestures++, { capture: true });
  addEventListener("keydown", ({ key, repeat }) => ["Enter", " "].includes(key) && !repeat && gestures++, { capture: true });

  // Waiting for a frame lets the answer be painted before the next one is asked for.
  follow("answered", () => (document.hidden ? setTimeout : requestAnimationFrame)(sendNext));
  return queue;
}

function showProgress(card) {
  const [words, bar] = card.children;
  function show(task, share) {
    words.textContent = `${task}…`;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }
  function update({ task, share, seconds }) {
    // Once it shows, it stays until a result comes, though the work starts afresh.
    card.hidden = !arriving?.share && (seconds === undefined || (card.hidden && seconds < SLOW_SECONDS));
    if (arriving?.isSending) show(`Sending “${arriving.name}”`, arriving.share);
    else if (task) show(task, share);
    else show(arriving ? `Reading “${arriving.name}”` : "Computing");
  }
  follow("working", update);
  document.addEventListener("smoothlab:arriving", () => update(screen.parts.working));
}

function takeFiles(input) {
  let uploads = 0;
  const take = (file, pasted = false) => file && ask({ kind: "file", file, upload: ++uploads, offset: 0, pasted });
  // A spreadsheet puts a picture of the cells on the clipboard too, so the text goes first.
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (/[\r\n]/.test(text.trim())) {
      event.preventDefault();
      take(new File([text], "pasted.txt"), true);
    } else if (!event.composedPath()[0].matches?.("input, textarea")) take(event.clipboardData.files[0]);
  });
  input.onchange = () => {
    take(input.files[0]);
    input.value = "";
  };
  input.onchange(); // for one that was chosen before this script had loaded
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.toggleAttribute("data-dropping", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
}
