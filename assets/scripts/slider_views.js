// Keeps the results at the positions of the slider in use, and shows them as the hand passes, without waiting for
// the server. Each is a whole view, so the screen never mixes two values. They are dropped when anything else changes.

/** @import { AheadReply, Request } from "./messages" */
/** @import { View } from "./views.js" */
import { askAhead, connectAhead, isOffered, isServed, latencyMs, msUntilAsking, takeReply } from "./asking_ahead.js";
import { inNextFrame } from "./bokeh_painting.js";
import { emit, on } from "./events.js";
import { isUnderWay, queuedRequests, sentRequest } from "./request_queue.js";
import { isWaiting } from "./requests.js";
import { parts } from "./state.js";
import { clamp, isSame } from "./utilities.js";
import { showView } from "./views.js";

const [MOST_VIEWS, MOST_BYTES] = [300, 16_000_000];
/** How many stops are fetched on each side of the place where the hand is expected. */
const REACH = 8;
/** The hand's speed is its mean over this time. */
const SPEED_MS = 120;
/** A view is meant to arrive this long before the hand, because the time of its trip varies. */
const LEAD_MS = 40;
/** The share by which each request corrects the aim. Views that lie evenly apart give one to each frame. */
const CORRECTION = 0.3;
/** A hand that has not moved for this long is at rest. */
const REST_MS = 50;
/** If no kept view has been shown for this long, real requests take over. */
const STARVED_MS = 90;
/** Nothing is asked for a slider that has not been touched for this long. */
const FORGOTTEN_MS = 5000;
/** The longest time for which the server is not told of a moving slider. A class follows a presenter's more closely. */
const [MOST_UNTOLD_MS, MOST_UNTOLD_IN_CLASS_MS] = [700, 60];

/**
 * @typedef {object} Hand A slider, as the visitor holds it.
 * @property {string} name
 * @property {() => number} stop Where it stands, from 0 to `lastStop`.
 * @property {() => number} lastStop
 * @property {(stop: number) => number} valueAt
 * @property {() => boolean} isOn Whether it is held, playing, or stepped by keys.
 */

/**
 * @typedef {object} Series The moves of one slider, with no other change between them.
 * @property {Hand} hand
 * @property {Map<number, { view: View, bytes: number }>} views By the slider's value, with the oldest first.
 * @property {Map<number, number>} awaited The values that have been asked for ahead, by their tickets.
 * @property {WeakSet<Request>} moves
 * @property {{ at: number, stop: number }[]} trail The latest moves.
 * @property {{ at: number, stop: number }} [aim] Where the hand was expected, at the latest request ahead.
 * @property {number} wanted The value of the last move.
 * @property {number} shown The value on the screen.
 * @property {number[]} passed The lowest and the highest value of the hand since that one was shown.
 * @property {View} [answer] The latest real answer.
 * @property {number} recalledAt When any other view was last shown.
 * @property {number} touchedAt
 * @property {number} toldAt When a move was last let through to the server.
 */

/** @type {Series | null} */
let series = null;
let [isMoving, isReleased, isFrameDue] = [false, false, false];
let askTimer = 0;

export function endSeries() {
  series = null;
}

/**
 * Notes that a slider is in use, and returns its series.
 * @param {Hand} hand
 */
function touch(hand) {
  if (series?.hand !== hand) {
    const value = hand.valueAt(hand.stop());
    const [views, awaited, moves] = [new Map(), new Map(), new WeakSet()];
    const places = { wanted: value, shown: value, passed: [value, value] };
    series = { hand, views, awaited, moves, trail: [], ...places, touchedAt: 0, recalledAt: 0, toldAt: 0 };
  }
  series.touchedAt = performance.now();
  return series;
}

/**
 * Notes that a slider is about to move.
 * @param {Hand} hand
 */
export function grip(hand) {
  touch(hand);
  updateSoon();
}

/** @type {(hand: Hand, ask: () => void) => void} `ask` makes the request for the slider's new value. */
export function move(hand, ask) {
  const [own, at, stop] = [touch(hand), performance.now(), hand.stop()];
  own.trail = [...own.trail.filter((each) => at - each.at < SPEED_MS), { at, stop }];
  own.wanted = hand.valueAt(stop);
  own.passed = [Math.min(own.passed[0], own.wanted), Math.max(own.passed[1], own.wanted)];
  [isMoving, isReleased] = [true, false];
  ask();
  isMoving = false;
  updateSoon();
}

/**
 * While the server works ahead of a moving hand, a real request would only interrupt that work.
 * @param {Request} request
 */
export function msToHoldBack(request) {
  if (!series?.moves.has(request)) return 0;
  const [now, { hand, trail, views, wanted, toldAt, recalledAt }] = [performance.now(), series];
  const most = document.body.dataset.classRole === "presenter" ? MOST_UNTOLD_IN_CLASS_MS : MOST_UNTOLD_MS;
  const starvedAt = views.has(wanted) ? Infinity : isServed() ? recalledAt + STARVED_MS : now;
  const due = Math.min(trail[trail.length - 1].at + REST_MS, toldAt + most, starvedAt);
  const delay = hand.isOn() && !isReleased ? due - now : 0;
  if (delay <= 0) series.toldAt = now;
  return delay;
}

/** @type {(own: Series, value: number, view: View, bytes: number) => void} */
function keep({ views }, value, view, bytes) {
  views.delete(value);
  if (view.parts.notes?.some(([tone]) => tone === "problem")) return;
  views.set(value, { view, bytes });
  let total = [...views.values()].reduce((sum, each) => sum + each.bytes, 0);
  for (const [oldest, each] of views) {
    if (views.size <= MOST_VIEWS && total <= MOST_BYTES) break;
    views.delete(oldest);
    total -= each.bytes;
  }
}

/**
 * Takes the result of the request that was sent last. Returns false if the hand has moved on since.
 * @type {(view: View, bytes: number) => boolean}
 */
export function takeAnswer(view, bytes) {
  const request = sentRequest;
  if (request?.kind !== "set") return true;
  const isOutdated =
    isOffered() && queuedRequests().some((later) => later.kind === "set" && later.name === request.name);
  if (!series?.moves.has(request)) return !isOutdated;
  const value = Number(request.texts[0]);
  const known = series.views.get(value);
  // On its way, a slider can change another setting for good. What is kept is then out of date.
  if (known && !isSame(known.view.parts.states, view.parts.states)) series.views.clear();
  series.answer = view;
  if (isOffered()) keep(series, value, view, bytes);
  if (isOutdated) updateSoon();
  else noteShown(series, value);
  return !isOutdated;
}

/** @type {(reply: AheadReply, view: View, bytes: number) => void} */
export function takeViewAhead(reply, view, bytes) {
  takeReply(reply);
  const value = series?.awaited.get(reply.ticket);
  series?.awaited.delete(reply.ticket);
  if (series && value !== undefined && reply.has_view) keep(series, value, view, bytes);
  updateSoon();
}

/**
 * Shows the result that is nearest to the hand, of those that the hand has passed since the screen last changed.
 * @param {Series} own
 */
function showNearest(own) {
  const { views, wanted, shown } = own;
  const [low, high] = own.passed;
  let nearest = shown;
  for (const value of views.keys())
    if (low <= value && value <= high && Math.abs(value - wanted) < Math.abs(nearest - wanted)) nearest = value;
  const found = views.get(nearest);
  if (!found || nearest === shown) return;
  noteShown(own, nearest);
  if (found.view !== own.answer) own.recalledAt = performance.now();
  showView(found.view);
  if (nearest === wanted) emit("recalled");
}

/** @type {(own: Series, value: number) => void} */
function noteShown(own, value) {
  own.shown = value;
  own.passed = [Math.min(value, own.wanted), Math.max(value, own.wanted)];
}

/**
 * Returns the hand's speed, and the stop at which it will be soon after a view that is asked for now arrives.
 * @param {Series} own
 */
function forecast({ hand, trail, aim }) {
  const [at, present] = [performance.now(), hand.stop()];
  const [first] = trail.filter((each) => at - each.at < SPEED_MS);
  const speed = first && first !== trail.at(-1) ? (present - first.stop) / (at - first.at) : 0;
  const expected = present + speed * (latencyMs() + LEAD_MS);
  const even = aim && speed * (aim.stop - present) > 0 ? aim.stop + speed * (at - aim.at) : expected;
  return { at, speed, stop: even + CORRECTION * (expected - even) };
}

/**
 * The value that is most worth asking for: that of the forecast, or else one near it.
 * @type {(own: Series, aim: ReturnType<typeof forecast>) => number | undefined}
 */
function nextValue({ hand, views, awaited }, { stop, speed }) {
  const last = hand.lastStop();
  const expected = clamp(Math.round(stop), 0, last);
  const onward = Array.from({ length: REACH }, (_, k) => (k + 1) * (Math.sign(speed) || 1));
  const offsets = speed ? [...onward, ...onward.map((k) => -k)] : onward.flatMap((k) => [k, -k]);
  const asked = new Set(awaited.values());
  if (isUnderWay && sentRequest?.kind === "set") asked.add(Number(sentRequest.texts[0]));
  return [0, ...offsets]
    .map((offset) => hand.valueAt(clamp(expected + offset, 0, last)))
    .find((value) => !views.has(value) && !asked.has(value));
}

/** @param {Series} own */
function lookAhead(own) {
  const { hand, moves, awaited, touchedAt } = own;
  if (!hand.isOn() || performance.now() - touchedAt > FORGOTTEN_MS || "following" in document.body.dataset) return;
  // The server computes from its own state, so it must have made every other change first.
  const unanswered = isUnderWay && sentRequest ? [sentRequest, ...queuedRequests()] : queuedRequests();
  const aim = forecast(own);
  const value = unanswered.every((each) => moves.has(each)) ? nextValue(own, aim) : undefined;
  const delay = msUntilAsking();
  if (value === undefined || delay === Infinity) return;
  if (delay <= 0) {
    awaited.set(askAhead(parts.lab, hand.name, String(value)), value);
    own.aim = aim;
  }
  clearTimeout(askTimer);
  askTimer = setTimeout(updateSoon, delay);
}

function update() {
  isFrameDue = false;
  if (!series) return;
  lookAhead(series);
  if (isWaiting()) showNearest(series); // otherwise the real answer is on the screen
}

/** One view in each frame is all that can be seen, so no more are drawn or asked for. */
function updateSoon() {
  if (!isFrameDue) inNextFrame(update);
  isFrameDue = true;
}

/**
 * Call this before the request queue starts, which must know whether a request is a move.
 * @param {(message: object) => void} send
 */
export function startSliderViews(send) {
  connectAhead(send);
  on("ask", (request) => (isMoving ? series?.moves.add(request) : endSeries()));
  on("release", () => (isReleased = true));
  on("idle", () => series && updateSoon());
}
