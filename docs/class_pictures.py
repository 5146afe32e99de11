"""Redraw the pictures of live questions: `python docs/class_pictures.py`, with Chromium on PATH.

The students are simulated, and have no browsers.
"""

import io
import random
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from serving import SERVE, Client, running  # noqa: E402

STUDENTS = 40
chance = random.Random(1)


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def answer(page, students, choose):
    page.locator(".live-question[data-stage=open]").wait_for()
    question = page.evaluate("smoothlab.parts.question")
    fields = {"id": question["id"], "round": question["round"], "serial": 1}
    for student in students:
        student.call("answer", **fields, answer=str(choose(question)))


def save(page, name):
    page.locator(".live-question[data-stage=answer]").wait_for()
    page.wait_for_timeout(4000)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(Path(__file__).with_name("images") / f"{name}.webp", lossless=True)


def by_eye(middle, spread):
    return lambda question: question["slider"]["stops"][round(chance.gauss(middle, spread))][0]


with (
    tempfile.TemporaryDirectory() as folder,
    running([*SERVE, "--store", f"{folder}/classes.sqlite"], folder) as server,
    sync_playwright() as playwright,
):
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    browser = playwright.chromium.launch(executable_path=program)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(90_000)
    page.goto(server.instructor_link)
    press(page, "Start a class")
    code = page.locator(".invitation .code").inner_text()
    page.goto(f"{server.url}?lesson=bandwidth.2&mode=present")
    students = [Client(server.url) for _ in range(STUDENTS)]
    for student in students:
        student.call("join", code=code, token=secrets.token_hex(16))

    press(page, "Ask this question")
    answer(page, students, lambda _: chance.choice("11223"))
    press(page, "Close answers", "Ask again")
    answer(page, students, lambda _: chance.choice("123333"))
    press(page, "Show the tally", "Show the answer")
    save(page, "question")

    press(page, "End", "Ask…")
    page.get_by_role("radio", name="By eye").check()
    page.get_by_text("sample of this lab").wait_for()
    press(page, "Ask the class")
    answer(page, students, by_eye(29, 5))
    press(page, "Show the choices", "Ask again")
    answer(page, students, by_eye(25, 3))
    press(page, "Show the choices", "Show the answer")
    save(page, "by-eye")
