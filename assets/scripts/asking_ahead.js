// Asks the server for views ahead of a slider, as far as the server and the network have room to spare.

/** @import { AheadReply, AheadRequest } from "./messages" */

const MOST_AWAITED = 10;
/** A real answer can have to wait behind one view. If a view takes this long to pass, the network is too slow. */
const MOST_TRANSFER_MS = 60;
/** Views are asked for at intervals of so many times their transfer, on a quick network and on a slow one. */
const [QUICK_SPACING, SLOW_SPACING] = [1.5, 50];
/** One or two slow trips can come from a busy page alone. */
const TRIPS_TO_BE_SURE = 3;

/** @type {(message: AheadRequest) => void} */
let send;

/**
 * When each unanswered request was sent, by its ticket.
 * @type {Map<number, number>}
 */
const sentAt = new Map();
let [tickets, notBefore, isWilling] = [0, 0, false];

/**
 * The times that the latest replies spent on the network, in milliseconds: those without a view, and those with one.
 * @type {number[][]}
 */
let [emptyTrips, fullTrips] = [[], []];
let latency = 0;

/** @param {(message: object) => void} sender */
export const connectAhead = (sender) => (send = sender);

/** Whether anything answers these requests. A site without a server does not. */
export const isOffered = () => emptyTrips.length > 0;

/** Whether views can be expected. */
export const isServed = () => isWilling;

/** The usual time from a request to its view. */
export const latencyMs = () => latency;

/** The time that a view's bytes add to a round trip. A busy page only makes a trip seem longer, so the least counts. */
const transferMs = () => (fullTrips.length ? Math.max(Math.min(...fullTrips) - Math.min(...emptyTrips), 0) : 0);

/** How long the next request must wait. Until a view has shown that the network is quick, only one is under way. */
export function msUntilAsking() {
  const savesData = Reflect.get(navigator, "connection")?.saveData;
  const most = isWilling && fullTrips.length ? MOST_AWAITED : 1;
  return sentAt.size >= most || savesData ? Infinity : notBefore - performance.now();
}

/** @type {(lab: string, name: string, text: string) => number} Returns the request's ticket. */
export function askAhead(lab, name, text) {
  if (text && !sentAt.size && !isWilling) askAhead(lab, name, "");
  sentAt.set(++tickets, performance.now());
  notBefore = performance.now() + QUICK_SPACING * transferMs();
  send({ kind: "ahead", ticket: tickets, lab, name, text });
  return tickets;
}

/** @param {AheadReply} reply */
export function takeReply({ ticket, has_view, seconds, pause }) {
  const now = performance.now();
  const elapsed = now - (sentAt.get(ticket) ?? now);
  sentAt.delete(ticket);
  const trip = elapsed - 1000 * seconds;
  if (has_view) fullTrips = [...fullTrips.slice(-14), trip];
  else emptyTrips = [...emptyTrips.slice(-20), trip];
  if (has_view) latency += (elapsed - latency) * (latency ? 0.25 : 1);

  const isSlow = transferMs() > MOST_TRANSFER_MS;
  isWilling = !pause && !isSlow;
  const spacing = isSlow && fullTrips.length >= TRIPS_TO_BE_SURE ? SLOW_SPACING : 0;
  notBefore = Math.max(notBefore, now + 1000 * pause, now + spacing * transferMs());
}
