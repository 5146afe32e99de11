// The header's buttons, and its marks of where the visitor is.

import { find } from "./dom.js";
import { connectMenus, markCurrentLab } from "./menus.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";

export function connectHeader() {
  const [shell, data, pin, present] = [find(".shell"), find("#data"), find("#pin"), find("#present")];
  connectMenus();
  data.onclick = () =>
    ask(parts.display.page === "data" ? { kind: "lab", key: parts.lab } : { kind: "page", page: "data" });
  pin.onclick = () => ask({ kind: "pin" });
  present.onclick = () => ask({ kind: "present" });

  function markCurrent() {
    const { lab, display } = parts;
    if (shell.dataset.page !== display.page) scrollTo(0, 0);
    Object.assign(shell.dataset, { page: display.page, mode: display.mode });
    markCurrentLab(display.page ? "" : lab);
    data.ariaPressed = String(display.page === "data");
    pin.ariaPressed = String(display.is_pinned);
    present.ariaPressed = String(display.mode === "present");
  }
  watch("lab", markCurrent);
  watch("display", markCurrent);
}
