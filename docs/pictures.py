"""Redraw the manual's pictures: `python docs/pictures.py`, with Chromium on PATH."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

PORT = 5099
# Each picture's link, and what is clicked before it is taken.
SCENES = {
    "density": ("lab=density", None),
    "home": ("", None),
    "overview": ("lab=overview&data=penguins", None),
    "local": ("lab=local&data=mcycle&span=0.2&ghost=span%3D0.5", None),
    "data": ("data=penguins&page=data&where=body_mass_g>3000&log=body_mass_g", None),
    "export": ("lab=pca&data=usarrests", "#export"),
    "figure": ("lab=trend", "#export|text=Edit…|text=Greyscale"),
    "lesson": ("lesson=kernels.4", ".choice >> nth=2"),
    "class-samples": ("lab=local&show=class&span=0.15&probe=7.85&seats=1-60", None),
    "present": ("lab=splines&data=mcycle&mode=present", "#theme"),
}
command = [Path(sys.executable).with_name("smoothlab"), "serve", "--port", str(PORT)]

with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
    try:
        server.stdout.readline()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (query, clicked) in SCENES.items():
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(f"http://localhost:{PORT}/?{query}")
            page.wait_for_function("window.smoothlab?.parts.lab")
            for target in clicked.split("|") if clicked else ():
                page.click(target)
            page.wait_for_function("!document.body.hasAttribute('data-waiting')")
            page.wait_for_timeout(2000)
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.save(Path(__file__).with_name("images") / f"{name}.webp", lossless=True)
            page.close()
    finally:
        server.terminate()
