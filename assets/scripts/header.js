// The header, and the links on the home page. Those are real links, which work before this runs.

/** @import { Request } from "./messages" */
import { find } from "./dom.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";

/** @type {(link: HTMLElement) => Request} */
function requestOf({ dataset: { key, lesson } }) {
  if (key) return { kind: "lab", key };
  return lesson ? { kind: "lesson", place: lesson } : { kind: "page", page: "home" };
}

export function connectHeader() {
  const [shell, menu] = [find(".shell"), find("nav select", HTMLSelectElement)];
  const [data, pin, present] = [find("#data"), find("#pin"), find("#present")];
  for (const link of document.querySelectorAll("a")) {
    if (!link.matches(".brand, [data-key], [data-lesson]")) continue;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      ask(requestOf(link));
    };
  }
  menu.onchange = () => ask({ kind: "lab", key: menu.value });
  data.onclick = () =>
    ask(parts.display.page === "data" ? { kind: "lab", key: parts.lab } : { kind: "page", page: "data" });
  pin.onclick = () => ask({ kind: "pin" });
  present.onclick = () => ask({ kind: "present" });

  function markCurrent() {
    const { lab, display } = parts;
    if (shell.dataset.page !== display.page) scrollTo(0, 0);
    Object.assign(shell.dataset, { page: display.page, mode: display.mode });
    menu.value = display.page ? "" : lab;
    for (const link of find("nav").querySelectorAll("a"))
      link.ariaCurrent = link.dataset.key === menu.value ? "page" : null;
    data.ariaPressed = String(display.page === "data");
    pin.ariaPressed = String(display.is_pinned);
    present.ariaPressed = String(display.mode === "present");
  }
  watch("lab", markCurrent);
  watch("display", markCurrent);
}
