// The presenter's menu of the views and lessons in which each student has their own sample.

import { followLink } from "./address.js";
import { barPlaces } from "./class_bar.js";
import { html } from "./dom.js";
import { connectMenu } from "./menus.js";
import { parts } from "./state.js";

/** Each entry has its title, a line about it, and its link. */
const ENTRIES = [
  ["Density estimates", "See bias and variance as you move h.", "lab=density&show=class&bandwidth=0.3"],
  ["Confidence bands", "Count the bands that contain the true curve.", "lab=local&show=class&span=0.15"],
  ["Eigenvalues", "Compare every scree plot with the population’s.", "lab=pca&show=class&n=50"],
  ["Loadings", "See which components are stable.", "lab=pca&show=class&n=100&quantity=loadings"],
  ["Lesson: The sampling distribution", "Bias, standard errors and coverage.", "lesson=sampling"],
  ["Lesson: How stable are components?", "Eigenvalues, signs and loadings.", "lesson=stability"],
];

/** @param {string[]} entry */
function menuItem([title, about, query]) {
  const link = html("a", { href: `?${query}` }, html("strong", {}, title), html("span", {}, about));
  link.onclick = (event) => {
    event.preventDefault();
    followLink(parts.display.mode ? `?${query}&mode=${parts.display.mode}` : `?${query}`);
  };
  return link;
}

export function addSamplesMenu() {
  const about = html("p", {}, "Each student gets a different sample. Your screen shows them all.");
  const menu = html(
    "details",
    {},
    html("summary", { className: "button" }, "Class samples"),
    html("div", { className: "samples-menu" }, about, ...ENTRIES.map(menuItem)),
  );
  connectMenu(menu);
  barPlaces.samples.replaceChildren(menu);
}
