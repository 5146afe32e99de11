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
 * Shows some sentences as a problem. Without any, the node is not one.
 * @type {(node: HTMLElement, sentences: string[]) => void}
 */
export function showProblems(node, sentences) {
  node.textContent = sentences.join(" ");
  node.classList.toggle("problem", sentences.length > 0);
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
 * @param {string | (() => Record<string, string>)} content Plain text, or a function that gives a text for each type.
 * @param {string} [name] What a screen reader calls the button, if the label is not enough.
 */
export function copyButton(label, content, name) {
  /** @param {ClipboardEvent} event */
  function fill(event) {
    const texts = typeof content === "string" ? { "text/plain": content } : content();
    for (const [type, text] of Object.entries(texts)) event.clipboardData?.setData(type, text);
    event.preventDefault();
  }
  const button = html("button", { className: "button", value: name ?? label }, label);
  if (name) button.title = button.ariaLabel = name;
  button.onclick = () => {
    document.addEventListener("copy", fill, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : label;
    document.removeEventListener("copy", fill);
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}
