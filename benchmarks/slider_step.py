"""What one slider step costs, beside the same figures redrawn through DynamicMaps.

Run `python benchmarks/slider_step.py`, with Chromium on PATH. It prints a Markdown table, and
exits with 1 if a target is missed.
"""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

SLIDERS = {
    "density": "bandwidth",
    "density-2d": "bandwidth",
    "trend": "df",
    "local": "span",
    "splines": "knots",
    "smoothing-spline": "lam",
    "compare": "df",
    "additive": "df",
    "pca": "components",
    "factor": "angle",
    "cca": "pair",
    "manova": "separation",
    "neighbors": "k",
}
VIEWS = {"factor": "&show=turn"}
ONLY_SIMULATED = {"manova"}
TABLES = {"example": "", "California": "&data=california_housing"}
TURNS, STEPS_A_TURN = 4, 5
MOST_SHARES, MOST_KILOBYTES = {"cpu_ms": 1 / 8, "paint_ms": 1 / 3, "opening_ms": 1 / 2}, 60
SAVING_DATA = 'Object.defineProperty(navigator, "connection", {value: {saveData: true}})'
DRAWN = """document.querySelector(".formula svg") && !document.body.hasAttribute("data-waiting")
    && [...Bokeh.index.all_views()].filter((view) => view.frame && view.has_finished()).length
        === smoothlab.parts.captions.length"""
# Sends a new value on every frame for two seconds. Returns how long the last one then takes, and
# the number of frames in which a figure was missing or replaced.
DRAG = """async (slider) => {
    const figures = () => [...Bokeh.index.all_views()].filter((view) => view.frame).map((v) => v.el)
    const [before, start] = [figures(), performance.now()]
    let flickers = 0
    while (performance.now() - start < 2000) {
        const share = 0.5 + 0.45 * Math.sin((performance.now() - start) / 200)
        slider.value = Number(slider.min) + share * (slider.max - slider.min)
        slider.dispatchEvent(new Event("input"))
        await new Promise(requestAnimationFrame)
        flickers += before.some((figure) => !figure.isConnected)
    }
    const end = performance.now()
    while (document.body.hasAttribute("data-waiting")) await new Promise(requestAnimationFrame)
    return [performance.now() - end, flickers]
}"""

# Moves the slider to the next of up to 20 stops, and times it until the end of the last frame in
# which the answer's words or a figure were painted.
STEP = """async (slider, index) => {
    const [low, high, step] = [slider.min, slider.max, slider.step].map(Number)
    const stops = Math.min(Math.round((high - low) / step), 19)
    const stop = Math.abs((index % (2 * stops)) - stops)
    const answered = new Promise((done) =>
        document.addEventListener("smoothlab:idle", done, {once: true}))
    const figures = [...Bokeh.index.all_views()].filter((view) => view.frame)
    const start = performance.now()
    let end = start
    const painted = () => setTimeout(() => (end = performance.now()))
    for (const figure of figures) figure.repainted.connect(painted)
    slider.value = low + ((high - low) * stop) / stops
    slider.dispatchEvent(new Event("input"))
    await answered
    painted()
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame)
    for (const figure of figures) figure.repainted.disconnect(painted)
    return end - start
}"""


@dataclass
class Cost:
    cpu_ms: float
    most_kilobytes: float
    paint_ms: float
    opening_ms: float


@contextmanager
def server(renderer):
    with socket.create_server(("localhost", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("step_server.py"), str(port), renderer]
    )
    try:
        for _ in range(300):
            with suppress(OSError):
                cpu_seconds(port)
                break
            time.sleep(0.1)
        yield port
    finally:
        process.terminate()


def cpu_seconds(port):
    connection = HTTPConnection("localhost", port)
    connection.request("GET", "/cpu")
    return float(connection.getresponse().read())


class Tab:
    """One open page, and the costs of its steps so far."""

    def __init__(self, browser, port, path, setting):
        self.port, self.page = port, browser.new_page(viewport={"width": 1366, "height": 768})
        # A browser that saves data asks for no views ahead, so each step's cost is its own.
        self.page.add_init_script(SAVING_DATA)
        self.frames, self.sizes, self.paints, self.cpu = [], [], [], 0.0
        self.page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda data: self.frames.append(data))
        )
        for _ in range(2):  # the first visit fills what all visitors share
            before = cpu_seconds(port)
            self.page.goto(f"http://localhost:{port}/{path}")
            self.page.wait_for_function(DRAWN, timeout=120_000)
        self.opening = cpu_seconds(port) - before
        self.slider = self.page.locator(f"[data-setting={setting}]").get_by_role("slider")
        self.slider.dispatch_event("pointerdown")  # the steps are those of a drag
        self.slider.evaluate(STEP, 0)

    def take(self, steps):
        before = cpu_seconds(self.port)
        for _ in range(steps):
            self.frames.clear()
            self.paints.append(self.slider.evaluate(STEP, len(self.paints) + 1))
            self.sizes.append(sum(map(len, self.frames)))
        self.cpu += cpu_seconds(self.port) - before

    def close(self):
        self.page.close()
        cpu = 1000 * self.cpu / len(self.sizes)
        return Cost(cpu, max(self.sizes) / 1000, median(self.paints), 1000 * self.opening)


def compare(browser, ports, query, setting):
    """The two pages take turns, so that a busy spell on the machine slows both."""
    tabs = [Tab(browser, port, f"page?{query}", setting) for port in ports]
    for _ in range(TURNS):
        for tab in tabs:
            tab.take(STEPS_A_TURN)
    backlog, flickers = tabs[0].slider.evaluate(DRAG)
    return *[tab.close() for tab in tabs], backlog, flickers


def beside(ours, peer, name):
    """Our figure, its share of the peer's, and whether that misses the target."""
    mine, theirs = getattr(ours, name), getattr(peer, name)
    return f"{mine:.0f} (1/{theirs / mine:.1f})", mine > MOST_SHARES[name] * theirs


def main():
    print(
        "| Lab | Data | Step, ms | Paint, ms | Opening, ms | Sent, kB | After a drag, ms | "
        "Flickers |"
    )
    print("|---|---|" + "--:|" * 6)
    missed = False
    with server("live") as live, server("dynamicmap") as baseline, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for lab in sys.argv[1:] or SLIDERS:
            for table, data in TABLES.items():
                if data and lab in ONLY_SIMULATED:
                    continue
                query = f"lab={lab}{VIEWS.get(lab, '')}{data}"
                ours, peer, backlog, flickers = compare(
                    browser, (live, baseline), query, SLIDERS[lab]
                )
                cells = [
                    *(beside(ours, peer, name) for name in MOST_SHARES),
                    (f"{ours.most_kilobytes:.0f}", ours.most_kilobytes > MOST_KILOBYTES),
                    (f"{backlog:.0f}", backlog > 3 * ours.paint_ms),
                    (f"{flickers}", flickers > 0),
                ]
                missed |= any(is_missed for _, is_missed in cells)
                row = " | ".join(
                    f"{text}, missed" if is_missed else text for text, is_missed in cells
                )
                print(f"| `{lab}` | {table} | {row} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
