// The header's menus of labs. Each is a <details>, which opens even before this script has loaded.

import { find } from "./dom.js";

/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowDown: 1, ArrowUp: -1 };

/** @param {HTMLDetailsElement} menu */
export function connectMenu(menu) {
  const summary = /** @type {HTMLElement} */ (menu.firstElementChild);
  const items = [...menu.querySelectorAll("a"), ...menu.querySelectorAll("button")];
  function close() {
    menu.open = false;
    summary.focus({ preventScroll: true });
  }
  for (const item of items) item.addEventListener("click", close, { capture: true });
  for (const type of ["pointerdown", "focusin"])
    addEventListener(type, (event) => (menu.open &&= event.composedPath().includes(menu)), { capture: true });
  // Safari does not focus what is clicked, so the key may be pressed outside the menu.
  addEventListener("keydown", ({ key }) => key === "Escape" && menu.open && close());
  menu.onkeydown = (event) => {
    const direction = KEY_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    menu.open = true;
    const index = items.findIndex((item) => item === event.target);
    items.at(index < 0 ? Math.min(direction, 0) : (index + direction) % items.length)?.focus();
  };
}

export const connectMenus = () => find("nav").querySelectorAll("details").forEach(connectMenu);

/**
 * Marks a lab and its group as the current ones.
 * @param {string} key It is blank while no lab is shown.
 */
export function markCurrentLab(key) {
  const nav = find("nav");
  for (const link of nav.querySelectorAll("a")) link.ariaCurrent = link.dataset.key === key ? "page" : null;
  for (const summary of nav.querySelectorAll("summary"))
    summary.ariaCurrent = summary.nextElementSibling?.querySelector("[aria-current]") ? "true" : null;
  const name = nav.querySelector("a[aria-current]")?.getAttribute("data-short");
  find(".all-labs summary span").textContent = name ?? "Labs";
  find(".all-labs summary").ariaLabel = name ? `Labs: ${name}` : null;
}
