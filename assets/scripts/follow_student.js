// A student's page in a class: its bar, and the screens that cover it while the class is paused or waits.

import { barPlaces } from "./class_bar.js";
import { call, signal } from "./class_loader.js";
import { messageOf, showNotice, watchMembership } from "./class_membership.js";
import { find, html } from "./dom.js";
import { watchPause } from "./follow_member.js";
import { ask } from "./requests.js";
import { endSeries } from "./slider_views.js";
import { parts, watch } from "./state.js";

const NOTICE_MS = 4000;

const shell = find(".shell");
const status = html("span", { className: "following-status", "aria-live": "polite" });
const follow = html("button", { className: "button main" }, "Follow the presenter");
follow.onclick = () => call("follow").catch((error) => showNotice(messageOf(error)));

/** @type {(className: string, title: string, words: string, ...more: HTMLElement[]) => HTMLElement} */
const screenOf = (className, title, words, ...more) =>
  html(
    "div",
    { className: `class-screen ${className}`, "aria-live": "polite", hidden: true },
    html("div", { className: "sign" }),
    html("h1", {}, title),
    html("p", {}, words),
    ...more,
  );

const pauseScreen = screenOf(
  "paused",
  "The class is paused",
  "Please look at the presenter. Your page returns when the class continues.",
);
const waitingScreen = screenOf(
  "waiting",
  "Waiting for the presenter",
  "You are in the class. This page follows the presenter as soon as they show a lab or a lesson.",
  html("button", { className: "button", onclick: () => ask({ kind: "page", page: "home" }) }, "Explore on my own"),
);

/**
 * The page's other elements that were made inert, so that only those are given back.
 * @type {HTMLElement[]}
 */
let blocked = [];

/** @param {string} selector Those of the body's children that take no input, even from a keyboard. */
function block(selector) {
  for (const node of blocked) node.inert = false;
  blocked = [...document.querySelectorAll(`body > :is(${selector})`)].filter((node) => node instanceof HTMLElement);
  for (const node of blocked) node.inert = true;
}

function draw() {
  const isStudent = parts.membership?.role === "student";
  const isFollowing = isStudent && parts.is_following === true;
  const isPaused = isStudent && parts.is_paused === true;
  const isAsked = "question" in shell.dataset;
  const isWaiting = isFollowing && parts.is_presenter_away === true && !isPaused && !isAsked;
  document.body.toggleAttribute("data-following", isFollowing);
  [pauseScreen.hidden, waitingScreen.hidden] = [!isPaused, !isWaiting];
  if (isPaused) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  block(isPaused ? ":not(.class-screen, .class-bar, .class-notice)" : isWaiting ? ".shell" : "");
  if (!isStudent) return;

  const state = isPaused ? "paused" : isWaiting ? "waiting" : isFollowing ? "following" : "own";
  const words = { paused: "Paused", waiting: "In the class", following: "Following the presenter", own: "On your own" };
  if (status.dataset.state !== state) status.textContent = words[state];
  status.dataset.state = state;
  follow.hidden = isFollowing || isPaused;
  if (!status.isConnected || !follow.isConnected) {
    barPlaces.status.replaceChildren(status);
    barPlaces.following.replaceChildren(follow);
  }
}

/**
 * The server sends the next view only after this, so a slow phone skips steps and a sleeping one gets none.
 * The first frame paints the view, and the second shows that the painting has ended.
 * @param {number} number
 */
function confirmOnceDrawn(number) {
  if (number) requestAnimationFrame(() => requestAnimationFrame(() => signal("seen", { number })));
}

export function followPresenter() {
  let noticeTimer = 0;
  document.body.append(pauseScreen, waitingScreen);
  watchMembership(draw);
  watch("is_following", draw);
  watch("is_presenter_away", draw);
  watchPause(draw);
  // The answer to a move that the server ignores must not be kept as the view at that value.
  watchPause(endSeries);
  new MutationObserver(draw).observe(shell, { attributeFilter: ["data-question"] });
  watch("mirrored", confirmOnceDrawn);
  watch("turned_down", ([, reason]) => {
    endSeries();
    showNotice(reason);
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => find(".class-notice span").textContent === reason && showNotice(""), NOTICE_MS);
  });
}
