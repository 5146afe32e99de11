// What the header's dialogs share.

function sheetDialog(title, ...children) {
  const close = h("button", { className: "plain close", "aria-label": "Close", onclick: () => dialog.close() }, "×");
  const dialog = h("dialog", { "aria-label": title, closedBy: "any" }, h("div", { className: "head" }, h("h2", {}, title), close), ...children);
  return document.body.appendChild(dialog);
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
