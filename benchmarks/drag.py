"""How smoothly the plots follow a dragged slider, on loopback and over a delayed network.

Run `python benchmarks/drag.py`, with Chromium on PATH. `--beside PATH` also measures another
checkout. It prints a Markdown table, and exits with 1 if a target is missed.
"""

import argparse
import asyncio
import shutil
import sys
import time
from bisect import bisect_right
from contextlib import ExitStack
from dataclasses import dataclass
from math import cos, pi
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))
from tests.serving import SERVE, Relay, eventually, running, visitors_of  # noqa: E402

# Each of these sliders has more positions than a drag has frames.
CASES = {
    "density": ("lab=density", "bandwidth"),
    "density-2d": ("lab=density-2d", "bandwidth"),
    "local": ("lab=local", "span"),
    "smoothing-spline": ("lab=smoothing-spline", "lam"),
    "additive": ("lab=additive", "df"),
    "local, California": ("lab=local&data=california_housing", "span"),
}
ROUND_TRIP_SECONDS, PRESS_SECONDS, DRAG_SECONDS = 0.1, 0.2, 2
MOVE_SECONDS, REPEATS = 0.015, 3
FIRST_SHARE, LAST_SHARE = 0.06, 0.94
LEAST_SHARE_WITH_DELAY, LEAST_GAIN = 0.9, 2

DRAWN = """document.querySelector(".formula svg") && !document.body.hasAttribute("data-waiting")
    && Bokeh.documents[1].roots().every((figure) => Bokeh.index.get(figure)?.has_finished())"""
# Notes each value of the hand, and the value in the box in each frame in which a figure is painted.
RECORD = """(control) => {
    const [box, log] = [control.querySelector("[type=text]"), (window.log = {hand: [], frames: []})]
    document.addEventListener("smoothlab:ask", ({detail}) =>
        detail.kind === "set" && log.hand.push([performance.now(), Number(detail.texts[0])]))
    const frames = new Map()
    const painted = () => {
        frames.set(document.timeline.currentTime, [performance.now(), Number(box.value)])
        log.frames = [...frames.values()]
    }
    for (const figure of Bokeh.documents[1].roots())
        Bokeh.index.get(figure).repainted.connect(painted)
}"""


@dataclass
class Drag:
    rate: float
    """Distinct results that were painted, for each second in which the hand moved."""
    lag_ms: float
    """The median time since the hand left the value that is on the screen."""
    browser_ms: float
    """The CPU time of the page's main thread, for each result."""


async def pull(page, tools, track):
    """Press the slider, and move it once along its track. A hand starts and stops gradually."""
    y = track["y"] + track["height"] / 2

    def move_to(share):
        place = {"x": track["x"] + share * track["width"], "y": y}
        event = {"type": "mouseMoved", "button": "left", "buttons": 1, **place}
        return tools.send("Input.dispatchMouseEvent", event)

    await page.mouse.move(track["x"] + FIRST_SHARE * track["width"], y)
    await page.mouse.down()
    await asyncio.sleep(PRESS_SECONDS)
    started, start, moves = await page.evaluate("performance.now()"), time.monotonic(), []
    while (done := (time.monotonic() - start) / DRAG_SECONDS) < 1:
        eased = (done + (1 - cos(pi * done)) / 2) / 2
        # A hand does not wait for the page.
        moves.append(asyncio.create_task(move_to(FIRST_SHARE + eased * (LAST_SHARE - FIRST_SHARE))))
        await asyncio.sleep(MOVE_SECONDS)
    await asyncio.gather(*moves)
    await page.mouse.up()
    return started, started + 1000 * DRAG_SECONDS


def lags(hand, frames, start, end):
    """Yield the lag every 5 ms. The hand only moves up, so its values are in order."""
    values, times = [value for _, value in hand], [at for at, _ in frames]
    for now in range(round(max(start, times[0])), round(end), 5):
        shown = frames[max(bisect_right(times, now) - 1, 0)][1]
        later = bisect_right(values, shown * (1 + 1e-3))
        yield max(now - hand[later][0], 0) if later < len(hand) else 0


async def measure(context, server, round_trip, query, setting):
    relay = Relay(server) if round_trip else None
    page = await context.new_page()
    await page.goto(f"{(relay or server).url}?{query}")
    await page.wait_for_function(DRAWN, timeout=60_000)
    if relay:
        relay.round_trip = round_trip
    control = page.locator(f"[data-setting={setting}]")
    await control.evaluate(RECORD)
    tools = await context.new_cdp_session(page)
    await tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    start, end = await pull(page, tools, await control.get_by_role("slider").bounding_box())
    used = await tools.send("Performance.getMetrics")
    metrics = {each["name"]: each["value"] for each in used["metrics"]}
    await page.wait_for_function(DRAWN)
    log = await page.evaluate("log")
    await page.close()
    # The server empties its cache when its last visitor has left.
    await asyncio.to_thread(eventually, lambda: not visitors_of(server.url))
    results = len({value for at, value in log["frames"] if start <= at <= end})
    return Drag(
        rate=1000 * results / (end - start),
        lag_ms=median(lags(log["hand"], log["frames"], start, end)),
        browser_ms=1000 * metrics["TaskDuration"] / max(results, 1),
    )


def median_drag(drags):
    return sorted(drags, key=lambda drag: drag.rate)[len(drags) // 2]


def serve(checkout, folder):
    store = f"{folder}/classes.sqlite"
    return running(SERVE, folder, PYTHONPATH=f"{checkout}/.ci/typing", SMOOTHLAB_STORE=store)


def ratio_cell(ratio, least):
    return f"{ratio:.2f}, missed" if ratio < least else f"{ratio:.2f}"


def report(name, drags):
    """Print a case's row, and return whether it misses a target."""
    near, far, *beside = drags
    cells = [f"{drag.rate:.1f} ({drag.lag_ms:.0f})" for drag in drags]
    cells.append(" / ".join(f"{drag.browser_ms:.0f}" for drag in drags[::2]))
    cells.append(ratio_cell(far.rate / near.rate, LEAST_SHARE_WITH_DELAY))
    if beside:
        cells.append(ratio_cell(near.rate / beside[0].rate, LEAST_GAIN))
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return any("missed" in cell for cell in cells)


async def compare(networks, names):
    """Print a row for each case, and return whether any misses a target."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        context = await browser.new_context(viewport={"width": 1366, "height": 768})
        is_missed = False
        for name in names:
            rounds = [
                [await measure(context, *network, *CASES[name]) for network in networks]
                for _ in range(REPEATS)
            ]
            is_missed |= report(name, list(map(median_drag, zip(*rounds, strict=True))))
    return is_missed


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--beside", type=Path, metavar="PATH", help="another checkout")
    parser.add_argument("--case", action="append", choices=CASES, help="measure only this case")
    options = parser.parse_args()
    checkouts = [ROOT, options.beside.resolve()] if options.beside else [ROOT]

    heads = ["Loopback", "100 ms", "Beside, loopback", "Beside, 100 ms"][: 2 * len(checkouts)]
    heads += ["Browser's CPU, ms", "100 ms ÷ loopback", "Loopback ÷ beside"][: len(checkouts) + 1]
    print("Results painted in a second, with the lag behind the hand in ms.\n")
    print(f"| Lab | {' | '.join(heads)} |\n|---|{'--:|' * len(heads)}")
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        # A server for each network, so that no drag finds results that another has left.
        networks = [
            (stack.enter_context(serve(path, folder)), delay)
            for path in checkouts
            for delay in (0, ROUND_TRIP_SECONDS)
        ]
        return int(asyncio.run(compare(networks, options.case or CASES)))


if __name__ == "__main__":
    sys.exit(main())
