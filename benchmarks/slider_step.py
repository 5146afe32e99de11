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
TURNS, STEPS_A_TURN = 8, 5
MOST_CPU_SHARE, MOST_KILOBYTES = 1 / 5, 60

# Moves the slider to the next of up to 20 stops, and times it until the answer has been painted.
STEP = """async (slider, index) => {
    const [low, high, step] = [slider.min, slider.max, slider.step].map(Number)
    const stops = Math.min(Math.round((high - low) / step), 19)
    const stop = Math.abs((index % (2 * stops)) - stops)
    const answered = new Promise((done) =>
        document.addEventListener("smoothlab:idle", done, {once: true}))
    const start = performance.now()
    slider.value = low + ((high - low) * stop) / stops
    slider.dispatchEvent(new Event("input"))
    await answered
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    return performance.now() - start
}"""


@dataclass
class Cost:
    cpu_ms: float
    most_kilobytes: float
    paint_ms: float


@contextmanager
def server():
    with socket.create_server(("localhost", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("step_server.py"), str(port)]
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
        self.frames, self.sizes, self.paints, self.cpu = [], [], [], 0.0
        self.page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda data: self.frames.append(data))
        )
        self.page.goto(f"http://localhost:{port}/{path}")
        self.page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
        self.page.locator(".formula svg").first.wait_for()
        self.slider = self.page.locator(f"[data-setting={setting}]").get_by_role("slider")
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
        return Cost(1000 * self.cpu / len(self.sizes), max(self.sizes) / 1000, median(self.paints))


def compare(browser, port, query, setting):
    """The two pages take turns, so that a busy spell on the machine slows both."""
    tabs = [Tab(browser, port, f"{app}?{query}", setting) for app in ("live", "dynamicmap")]
    for _ in range(TURNS):
        for tab in tabs:
            tab.take(STEPS_A_TURN)
    return [tab.close() for tab in tabs]


def main():
    print("| Lab | Data | CPU, ms | Peer | Ratio | Sent, kB | Peer | Paint, ms | Peer |")
    print("|---|---|" + "--:|" * 7)
    missed = False
    with server() as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for lab in sys.argv[1:] or SLIDERS:
            for table, data in TABLES.items():
                if data and lab in ONLY_SIMULATED:
                    continue
                query = f"lab={lab}{VIEWS.get(lab, '')}{data}"
                ours, peer = compare(browser, port, query, SLIDERS[lab])
                met = (
                    ours.cpu_ms <= MOST_CPU_SHARE * peer.cpu_ms
                    and ours.most_kilobytes <= MOST_KILOBYTES
                )
                missed |= not met
                print(
                    f"| `{lab}` | {table} | {ours.cpu_ms:.1f} | {peer.cpu_ms:.0f} "
                    f"| 1/{peer.cpu_ms / ours.cpu_ms:.1f}{'' if met else ' (missed)'} "
                    f"| {ours.most_kilobytes:.0f} | {peer.most_kilobytes:.0f} "
                    f"| {ours.paint_ms:.0f} | {peer.paint_ms:.0f} |",
                    flush=True,
                )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
