// What the header's dialogs share.

function sheetDialog(title, ...children) {
  const close = h("button", { className: "plain close", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  const dialog = h("dialog", { "aria-label": title }, h("div", { className: "head" }, h("h2", {}, title), close), ...children);
  closeOnClickOutside(dialog);
  return document.body.appendChild(dialog);
}

// The attribute closedby="any" would do this, but Safari lacks it.
function closeOnClickOutside(dialog) {
  const isOutside = ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
  };
  // A selection of text may end outside, so the press has to begin there too.
  let beganOutside = false;
  dialog.addEventListener("pointerdown", (event) => (beganOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => beganOutside && isOutside(event) && dialog.close());
}

// The clipboard's own interface is closed to pages without HTTPS, as a class's often are.
function copyButton(label, text) {
  const button = h("button", { className: "button", value: label }, label);
  button.onclick = () => {
    const fill = (event) => (event.clipboardData.setData("text/plain", text()), event.preventDefault());
    document.addEventListener("copy", fill, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : label;
    document.removeEventListener("copy", fill);
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}
