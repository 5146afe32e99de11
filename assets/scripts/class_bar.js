// The bar above the page during a live class. Each classroom feature fills its own place in it.

import { html } from "./dom.js";

/** @param {string} className */
const place = (className) => html("div", { className });

/** The places in the bar, from left to right. An empty one takes no room. */
export const barPlaces = {
  status: place("class-status"),
  table: place("table-tools"),
  samples: place("sample-tools"),
  asking: place("asking-tools"),
  following: place("following-tools"),
  membership: place("membership-tools"),
};

const bar = html("div", { className: "class-bar", role: "region", "aria-label": "Class" }, ...Object.values(barPlaces));

// The bar wraps on a narrow screen, so the page learns its height.
new ResizeObserver(() => document.body.style.setProperty("--class-bar", `${bar.offsetHeight}px`)).observe(bar);

/** @param {"presenter" | "student" | ""} role The bar is removed if there is none. */
export function showClassBar(role) {
  if (!role) {
    delete document.body.dataset.classRole;
    return bar.remove();
  }
  document.body.dataset.classRole = role;
  if (!bar.isConnected) document.body.prepend(bar);
}
