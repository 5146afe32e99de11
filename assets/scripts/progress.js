// The card that shows the progress of slow work and of uploads.

import { find } from "./dom.js";
import { on } from "./events.js";
import { SLOW_SECONDS, currentUpload } from "./request_queue.js";
import { parts, watch } from "./state.js";

export function showProgress() {
  const [card, words, bar] = [find(".working"), find(".working span"), find(".working progress", HTMLProgressElement)];

  /** @type {(task: string, share?: number) => void} */
  function show(task, share) {
    words.textContent = `${task}…`;
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }

  function update() {
    const { task, share, seconds } = parts.working;
    // Once it shows, it stays until a result comes, though the work starts afresh.
    card.hidden = !currentUpload?.share && (seconds === undefined || (card.hidden && seconds < SLOW_SECONDS));
    if (currentUpload?.isSending) show(`Sending “${currentUpload.name}”`, currentUpload.share);
    else if (task) show(task, share);
    else show(currentUpload ? `Reading “${currentUpload.name}”` : "Computing");
  }
  watch("working", update);
  on("upload", update);
}
