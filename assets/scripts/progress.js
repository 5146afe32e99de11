// The card that shows the progress of slow work and of uploads.

import { find } from "./dom.js";
import { on } from "./events.js";
import { SLOW_SECONDS, cancelUpload, currentUpload } from "./request_queue.js";
import { parts, watch } from "./state.js";

export function showProgress() {
  const [card, words, bar] = [find(".working"), find(".working span"), find(".working progress", HTMLProgressElement)];
  const cancel = find(".working button");
  cancel.onclick = cancelUpload;

  /** @type {(task: string, share?: number) => void} */
  function show(task, share) {
    words.textContent = `${task}…`;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  function update() {
    const { task, share, seconds, is_reading: isReading } = parts.working;
    // Once it shows, it stays until a result comes, though the work starts afresh.
    card.hidden = !currentUpload?.share && (seconds === undefined || (card.hidden && seconds < SLOW_SECONDS));
    // A file that has been read is open, and the work after that is the lab's.
    const isOpening = currentUpload && (seconds === undefined || isReading || currentUpload.isSending);
    cancel.hidden = !isOpening;
    if (currentUpload?.isSending) show(`Sending “${currentUpload.name}”`, currentUpload.share);
    else if (task) show(task, share);
    else show(isOpening && currentUpload ? `Reading “${currentUpload.name}”` : "Computing");
  }
  watch("working", update);
  on("upload", update);
}
