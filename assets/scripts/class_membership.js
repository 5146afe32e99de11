// Which class this page is in, for any number of listeners.

/** @import { Membership } from "./class_messages" */
import { showClassBar } from "./class_bar.js";
import { call } from "./class_loader.js";
import { html } from "./dom.js";
import { parts, watch } from "./state.js";

const RETRY_MS = 2000;

/** @type {((membership: Membership) => void)[]} */
const membershipListeners = [];
/** @type {((count: number) => void)[]} */
const joinedListeners = [];

watch("membership", (membership) => {
  showClassBar(membership.role);
  for (const listener of membershipListeners) listener(membership);
});
watch("joined", (count) => joinedListeners.forEach((listener) => listener(count)));

/**
 * Calls the listener now, and whenever the page enters or leaves a class.
 * @param {(membership: Membership) => void} listener
 */
export function watchMembership(listener) {
  membershipListeners.push(listener);
  listener(parts.membership ?? { role: "", reason: "" });
}

/**
 * Tells a presenter's page how many students have joined.
 * @param {(count: number) => void} listener
 */
export function watchJoined(listener) {
  joinedListeners.push(listener);
  listener(parts.joined ?? 0);
}

export const leaveClass = () => call("leave");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Like `call`, but it asks again for as long as the store is unavailable or the rate is exceeded.
 * @param {string} action
 * @param {object} fields
 * @param {(problem: string) => void} [onDelay]
 */
export async function callPatiently(action, fields, onDelay) {
  for (;;) {
    try {
      return await call(action, fields);
    } catch (error) {
      if (!(error instanceof Error && error.cause)) throw error;
      onDelay?.(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + Math.random())));
    }
  }
}

/** Makes a secret. `crypto.randomUUID` is closed to pages without HTTPS. */
export const randomToken = () =>
  [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const close = html("button", { className: "plain close", "aria-label": "Close" }, "×");
const words = html("span");
const notice = html("p", { className: "class-notice", role: "alert", hidden: true }, words, close);
close.onclick = () => showNotice("");
document.body.append(notice);

/**
 * Shows a message about the class over the page, until it is closed. A blank one closes it.
 * @param {string} text
 */
export function showNotice(text) {
  words.textContent = text;
  notice.hidden = !text;
}
