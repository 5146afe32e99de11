// What the header's dialogs share.

import { html } from "./dom.js";

/**
 * Adds a closed dialog to the page.
 * @param {string} title
 * @param {HTMLElement} body
 */
export function addDialog(title, body) {
  const close = html("button", { className: "plain close", "aria-label": "Close" }, "×");
  const dialog = html(
    "dialog",
    { "aria-label": title },
    html("div", { className: "head" }, html("h2", {}, title), close),
    body,
  );
  close.onclick = () => dialog.close();
  closeOnClickOutside(dialog);
  return document.body.appendChild(dialog);
}

/**
 * The attribute closedby="any" would do this, but Safari lacks it.
 * @param {HTMLDialogElement} dialog
 */
function closeOnClickOutside(dialog) {
  /** @param {MouseEvent} event */
  function isOutside({ target, clientX, clientY }) {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
  }
  // A selection of text may end outside, so the press has to begin there too.
  let beganOutside = false;
  dialog.addEventListener("pointerdown", (event) => (beganOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => beganOutside && isOutside(event) && dialog.close());
}

/**
 * The clipboard's own interface is closed to pages without HTTPS, as a class's often are.
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  /** @param {ClipboardEvent} event */
  function fill(event) {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  const button = html("button", { className: "button", value: label }, label);
  button.onclick = () => {
    document.addEventListener("copy", fill, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : label;
    document.removeEventListener("copy", fill);
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}
