// How any part of the page asks the server for something. In an exported page, nothing answers.

/** @import { Offer, Request } from "./messages" */
import { find, html } from "./dom.js";
import { emit } from "./events.js";
import { parts } from "./state.js";

/** @param {Request} request */
export const ask = (request) => emit("ask", request);

/**
 * Asks to change a setting of the present lab.
 * @param {string} name
 * @param {...string} texts
 */
export const changeSetting = (name, ...texts) => ask({ kind: "set", lab: parts.lab, name, texts });

/** Whether any request is still unanswered. */
export const isWaiting = () => document.body.hasAttribute("data-waiting");

/** @param {Offer} offer */
export const offerButton = ([label, request]) =>
  html("button", { className: "button", onclick: () => ask(request) }, label);

export const chooseFile = () => find("[type=file]").click();
