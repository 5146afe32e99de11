// Sliders that move by themselves. Each value is asked for once the one before is shown.

const STEP_PAUSE_MS = 380;
const SWEEP_MS = 7000;
const MOST_MS_A_STOP = 900;

// Calls `advance` after every answer, until it returns false or any other request comes.
function player(advance, pauseMs, onchange) {
  let timer = null;
  let [playing, asking] = [false, false];
  const next = () => {
    asking = true;
    const goesOn = advance();
    asking = false;
    if (!goesOn) toggle();
  };
  const wait = () => (timer = setTimeout(next, pauseMs()));
  const interrupt = () => asking || toggle();
  function toggle() {
    playing = !playing;
    clearTimeout(timer);
    const change = playing ? "addEventListener" : "removeEventListener";
    document[change]("smoothlab:idle", wait);
    document[change]("smoothlab:ask", interrupt);
    onchange(playing);
    if (playing) next();
  }
  return toggle;
}

// For the steps of a process, which is played once to its end.
function processButtons(set, dial) {
  const button = (label, onclick) => h("button", { className: "button player", onclick }, label);
  let [asked, starting] = [0, false];
  const go = (value) => (set(String((asked = value))), true);
  const advance = () => (dial().value < dial().high ? go(dial().value + 1) : starting && go(dial().low));
  const toggle = player(advance, () => STEP_PAUSE_MS, (playing) => (play.textContent = playing ? "Pause" : "Play"));
  const play = button("Play", () => {
    starting = true;
    toggle();
    starting = false;
  });
  // Presses that outrun the server count on from the last one asked for.
  const from = () => (document.body.hasAttribute("data-waiting") ? Math.max(asked, dial().value) : dial().value);
  return [button("Reset", () => go(dial().low)), button("Step", () => go(Math.min(from() + 1, dial().high))), play];
}

// Sweeps a slider to and fro, at a pace that does not depend on the server's.
function sweepButton(range, label, hold) {
  let [share, direction, last] = [0, 1, 0];
  const stops = () => (range.max - range.min) / range.step;
  const msAStop = () => Math.min(SWEEP_MS / stops(), MOST_MS_A_STOP);
  function advance() {
    const now = performance.now();
    if (share >= 1 || share <= 0) direction = share <= 0 ? 1 : -1;
    const moved = Math.min(Math.max(Math.round((now - last) / msAStop()), 1), Math.ceil(stops() / 20));
    share = Math.min(Math.max(share + (direction * moved) / stops(), 0), 1);
    last = now;
    range.value = Number(range.min) + share * (range.max - range.min);
    range.oninput();
    return range.isConnected && !range.disabled;
  }
  const toggle = player(advance, () => last + msAStop() - performance.now(), (playing) => {
    button.ariaPressed = playing;
    hold(playing);
    [share, last] = [(range.value - range.min) / (range.max - range.min), performance.now()];
  });
  const button = h("button", { className: "sweep", "aria-label": `Play ${label}`, ariaPressed: false, title: "Play", onclick: toggle });
  return button;
}
