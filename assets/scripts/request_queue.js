// Sends requests to the server, one at a time. A file goes in pieces.

/** @import { FileRequest, Request } from "./messages" */
import { emit, on } from "./events.js";
import { isWaiting } from "./requests.js";
import { parts, watch } from "./state.js";

// The first piece is small, so that a file which the server refuses is stopped at once.
const [FIRST_CHUNK_BYTES, CHUNK_BYTES] = [64_000, 2_000_000];

/** Work that has run this long shows its progress, and gives way to a newer request. */
export const SLOW_SECONDS = 0.4;

/**
 * The file that is on its way, or that the server is still reading.
 * @type {{ number: number, name: string, share: number, isSending: boolean } | null}
 */
export let currentUpload = null;

/** Counts the presses of a pointer, Enter or Space, so that Back can undo one gesture at a time. */
let gestures = 0;

/** The gesture that made the request which was sent last. */
export let sentGesture = 0;

/**
 * The request that was sent last, apart from polls. The next result belongs to it.
 * @type {Request | undefined}
 */
export let sentRequest;

/** @type {{ request: Request, gesture: number }[]} */
const queue = [];

/** Whether an answer must come before the next request can go. */
export let isUnderWay = false;

/** The requests that are still to be sent. */
export const queuedRequests = () => queue.map(({ request }) => request);

/** Whether a request to open another link is still to be sent. */
export const isLinkQueued = () => queue.some(({ request }) => request.kind === "link" || request.kind === "resume");

/** @param {typeof currentUpload} upload */
function setUpload(upload) {
  currentUpload = upload;
  emit("upload");
}

/**
 * Names the setting, the handle or the box that a request moves, if a later request for the same makes it pointless.
 * @param {Request} request
 */
function movedBy(request) {
  if (request.kind === "zoom") return request.kind;
  if ("stroke" in request) return `stroke ${request.stroke}`;
  if (request.kind !== "set" && request.kind !== "drag") return null;
  return JSON.stringify([request.kind, request.name, "index" in request && request.index]);
}

/** @param {Request} [request] */
const isRefusedUpload = (request) =>
  request?.kind === "file" && [parts.refused_upload, cancelledUpload].includes(request.upload);

let cancelledUpload = 0;

/** Sends no more of the current file, and asks the server to leave the page as it was before. */
export function cancelUpload() {
  if (!currentUpload) return;
  cancelledUpload = currentUpload.number;
  emit("ask", { kind: "cancel file", upload: cancelledUpload });
}

/**
 * @param {(message: object) => void} send
 * @param {(request: Request) => number} msToHoldBack How much longer a request may wait, if none is behind it.
 */
export function startRequestQueue(send, msToHoldBack) {
  let [sent, slowTimer, heldTimer] = [0, 0, 0];

  /** The page fades if it has waited for a while since the last result. */
  function timeTheWait() {
    clearTimeout(slowTimer);
    document.body.toggleAttribute("data-slow", false);
    if (isWaiting())
      slowTimer = setTimeout(() => document.body.toggleAttribute("data-slow", true), 1000 * SLOW_SECONDS);
  }

  /** @param {boolean} waits */
  function setWaiting(waits) {
    if (waits === isWaiting()) return;
    document.body.toggleAttribute("data-waiting", waits);
    timeTheWait();
  }

  function sendNext() {
    clearTimeout(heldTimer);
    const { seconds } = parts.working;
    if (seconds !== undefined && !(queue.length && seconds >= SLOW_SECONDS)) {
      isUnderWay = true;
      setWaiting(true);
      setTimeout(() => send({ kind: "poll", id: ++sent }), seconds < 1 ? 40 : 120);
      return;
    }
    while (isRefusedUpload(queue[0]?.request)) queue.shift();
    if (currentUpload && queue[0]?.request.kind !== "file") setUpload(null);
    setWaiting(queue.length > 0);
    const delay = queue.length === 1 ? msToHoldBack(queue[0].request) : 0;
    const next = delay > 0 ? undefined : queue.shift();
    isUnderWay = next !== undefined;
    if (delay > 0) return void (heldTimer = setTimeout(sendNext, delay));
    if (!next) return emit("idle");
    [sentRequest, sentGesture] = [next.request, next.gesture];
    if (next.request.kind === "file") sendChunk(next.request, next.gesture);
    else send({ ...next.request, id: ++sent });
  }

  /**
   * @param {FileRequest} request
   * @param {number} gesture
   */
  async function sendChunk(request, gesture) {
    const { file, upload, offset, pasted } = request;
    const end = offset ? offset - (offset % CHUNK_BYTES) + CHUNK_BYTES : FIRST_CHUNK_BYTES;
    const chunk = file.slice(offset, end);
    const bytes = await chunk.arrayBuffer().catch(() => null);
    const hasMore = bytes !== null && end < file.size;
    if (hasMore) queue.unshift({ request: { ...request, offset: end }, gesture });
    setUpload({ number: upload, name: file.name, share: offset / file.size, isSending: hasMore });
    send({ kind: "file", name: file.name, size: file.size, upload, offset, bytes, pasted, id: ++sent });
  }

  on("ask", (request) => {
    // While one value travels, only the newest of those behind it is worth sending.
    const last = queue.at(-1)?.request;
    if (last && movedBy(last) && movedBy(last) === movedBy(request)) queue.pop();
    queue.push({ request, gesture: gestures });
    if (!isUnderWay) sendNext();
  });
  on("release", () => queue.length && !isUnderWay && sendNext());
  on("drawn", timeTheWait);
  addEventListener("pointerdown", () => gestures++, { capture: true });
  addEventListener("keydown", ({ key, repeat }) => ["Enter", " "].includes(key) && !repeat && gestures++, {
    capture: true,
  });

  watch("answered", () => {
    // In a drag, the server computes the next value while this one is painted. Anything else waits for the paint.
    if (queue.length && movedBy(queue[0].request)) queueMicrotask(sendNext);
    else if (document.hidden) setTimeout(sendNext);
    else requestAnimationFrame(sendNext);
  });
}
