// Sliders that move by themselves. Each value is asked for once the one before is shown.

/** @import { SliderRange } from "./messages" */
import { shareOfTrack } from "./controls.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { isWaiting } from "./requests.js";
import { clamp } from "./utilities.js";

const STEP_PAUSE_MS = 380;
const SWEEP_MS = 7000;
const MOST_MS_A_STOP = 900;

/**
 * Calls `advance` after every result, until it returns false or any other request comes.
 * @param {() => boolean} advance
 * @param {() => number} pauseMs
 * @param {(playing: boolean) => void} onchange
 * @returns {() => void} The function that starts and stops it.
 */
function player(advance, pauseMs, onchange) {
  let timer = 0;
  let isAdvancing = false;
  /** @type {AbortController | null} */
  let playing = null;
  function next() {
    isAdvancing = true;
    const goesOn = advance();
    isAdvancing = false;
    if (!goesOn) stop();
  }
  function goOnSoon() {
    clearTimeout(timer);
    timer = setTimeout(next, pauseMs());
  }
  function start() {
    playing = new AbortController();
    on("idle", goOnSoon, { signal: playing.signal });
    on("recalled", goOnSoon, { signal: playing.signal });
    on("ask", () => isAdvancing || stop(), { signal: playing.signal });
    onchange(true);
    next();
  }
  function stop() {
    playing?.abort();
    playing = null;
    clearTimeout(timer);
    onchange(false);
  }
  return () => (playing ? stop() : start());
}

/**
 * Reset, Step and Play, for the steps of an algorithm, which is played once to its end.
 * @param {(text: string) => void} set
 * @param {() => SliderRange} limits
 */
export function stepButtons(set, limits) {
  /** @type {(label: string, onclick: () => void) => HTMLElement} */
  const button = (label, onclick) => html("button", { className: "button player", onclick }, label);
  let [asked, isStarting] = [0, false];
  /** @param {number} step */
  function goTo(step) {
    asked = step;
    set(String(step));
  }
  function advance() {
    const { value, low, high } = limits();
    if (value >= high && !isStarting) return false;
    goTo(value < high ? value + 1 : low);
    return true;
  }
  const toggle = player(
    advance,
    () => STEP_PAUSE_MS,
    (playing) => (play.textContent = playing ? "Pause" : "Play"),
  );
  const play = button("Play", () => {
    isStarting = true;
    toggle();
    isStarting = false;
  });
  // Presses that outrun the server count on from the last one asked for.
  const current = () => (isWaiting() ? Math.max(asked, limits().value) : limits().value);
  return [
    button("Reset", () => goTo(limits().low)),
    button("Step", () => goTo(Math.min(current() + 1, limits().high))),
    play,
  ];
}

/**
 * A button that sweeps a slider to and fro, at a pace that does not depend on the server's.
 * @param {HTMLInputElement} range
 * @param {string} label
 * @param {() => void} send Asks for the slider's present value.
 * @param {(playing: boolean) => void} onchange
 */
export function sweepButton(range, label, send, onchange) {
  let [share, direction, last] = [0, 1, 0];
  const length = () => Number(range.max) - Number(range.min);
  const stops = () => length() / Number(range.step);
  const msAStop = () => Math.min(SWEEP_MS / stops(), MOST_MS_A_STOP);
  function advance() {
    const now = performance.now();
    if (share >= 1 || share <= 0) direction = share <= 0 ? 1 : -1;
    const moved = clamp(Math.round((now - last) / msAStop()), 1, Math.ceil(stops() / 20));
    share = clamp(share + (direction * moved) / stops(), 0, 1);
    last = now;
    range.value = String(Number(range.min) + share * length());
    send();
    return range.isConnected && !range.disabled;
  }
  const button = html("button", {
    className: "sweep",
    "aria-label": `Play ${label}`,
    ariaPressed: "false",
    title: "Play",
  });
  button.onclick = player(
    advance,
    () => last + msAStop() - performance.now(),
    (playing) => {
      button.ariaPressed = String(playing);
      onchange(playing);
      [share, last] = [shareOfTrack(range), performance.now()];
    },
  );
  return button;
}
