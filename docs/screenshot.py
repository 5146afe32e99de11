"""Redraw the README's picture: `python docs/screenshot.py`, with Chromium on PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PORT = 5099
command = [Path(sys.executable).with_name("smoothlab"), "serve", "--port", str(PORT)]

with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
    try:
        server.stdout.readline()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"http://localhost:{PORT}/?lab=density")
        page.locator(".formula svg").first.wait_for()
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(__file__).with_name("images") / "density.png")
    finally:
        server.terminate()
