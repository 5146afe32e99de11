"""A class on one `smoothlab serve`, on loopback: `python benchmarks/classroom.py`, or name trials.

It prints Markdown tables, and exits with 1 if a target is missed. The students run in this process,
so they take their share of the machine's cores.
"""

import argparse
import asyncio
import gc
import json
import math
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
import psutil
from student import Student

from smoothlab.dashboard.page.slider_positions import slider_positions
from smoothlab.dashboard.page.steps import Stepper

WORKERS, ARRIVAL_SECONDS, LESSON_SECONDS = 2, 30, 30
MOST_P95, MOST_WAIT_ON_ARRIVAL, MOST_GROWTH = 0.25, 2, 1.1
# Each student takes one of these, on a sample of their own.
LABS = {
    "lab=density": "bandwidth",
    "lab=local": "span",
    "lab=splines": "knots",
    "lab=smoothing-spline": "lam",
    "lab=pca": "components",
    "lab=factor&show=turn": "angle",
}
SLOW_WORK = {
    "nothing": None,
    "a million-row fit": "lab=local&data=million&method=kernel&show=choosing",
    "a long simulation": "lab=density&show=repeats&n=100000&repeats=150",
}


@contextmanager
def server(*options, checkout=None):
    with socket.create_server(("localhost", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("smoothlab"), "serve", "--port", str(port)]
    process = subprocess.Popen(
        [*command, "--origin", "localhost", *options],
        stdout=subprocess.PIPE,
        env=os.environ | ({"PYTHONPATH": str(checkout / ".ci/typing")} if checkout else {}),
    )
    try:
        process.stdout.readline()
        yield port, psutil.Process(process.pid)
    finally:
        process.terminate()
        process.wait()
        time.sleep(1.5)  # its workers look for it once a second


def megabytes(process):
    return sum(p.memory_full_info().pss for p in [process, *process.children()]) / 1e6


def own_sample(number):
    query, setting = list(LABS.items())[number % len(LABS)]
    return f"{query}&seed={number + 1}", setting


def sliders_of(name):
    """Yield the link of each step of a lesson that has a slider, with the first such slider."""
    for step in count(1):
        query = f"lesson={name}.{step}"
        parts = Stepper().take([{"kind": "link", "query": f"?{query}"}]).parts
        if query not in parts["address"]["query"]:
            return
        for spec in parts["specs"]:
            is_main_slider = (spec["kind"], spec["section"]) == ("slider", "main")
            if is_main_slider and slider_positions(spec, parts["states"][spec["name"]]):
                yield query, spec["name"]
                break


def in_lesson(name):
    """Return a task that spreads the students over the steps of a lesson."""
    steps = list(sliders_of(name))
    return lambda number: steps[number % len(steps)]


async def attend(port, number, delay, until, pause, task):
    """Arrive, and then drag for two seconds after every `pause`."""
    query, setting = task(number)
    student, chance = Student(port), random.Random(number)
    await asyncio.sleep(delay)
    start = time.monotonic()
    await student.arrive(query)
    student.opening = time.monotonic() - start
    await asyncio.sleep(chance.uniform(0, pause))
    while time.monotonic() < until:
        await student.drag(setting, 2, lambda now: 0.5 + 0.45 * math.sin(1.7 * now + number))
        await asyncio.sleep(min(pause, max(until - time.monotonic(), 0)))
    return student


async def lesson(
    port, students, pause, task=own_sample, arrival=ARRIVAL_SECONDS, seconds=LESSON_SECONDS
):
    """The steps that began during the arrival, those after it, the openings, and the errors."""
    inside, chance = time.monotonic() + arrival, random.Random(0)
    visits = [
        attend(port, k, chance.uniform(0, arrival), inside + seconds, pause, task)
        for k in range(students)
    ]
    outcomes = await asyncio.gather(*visits, return_exceptions=True)
    present = [each for each in outcomes if isinstance(each, Student)]
    for student in present:
        student.leave()
    began, took = np.array([step for student in present for step in student.steps]).T
    errors = [each for each in outcomes if each not in present]
    return took[began < inside], took[began >= inside], [s.opening for s in present], errors


def classes(sizes, beside):
    """Each size is a number of students, their pause, and a lesson's name or None."""
    print(
        "| Class | Step, median | Step, p95 | Longest step during arrival | Longest opening | "
        "Errors | Memory |"
    )
    print("|---|" + "--:|" * 6)
    met = True
    for students, pause, taught in sizes:
        task = in_lesson(taught) if taught else own_sample
        for checkout in [None, beside] if beside else [None]:
            with server("--workers", str(WORKERS), checkout=checkout) as (port, process):
                early, late, openings, errors = asyncio.run(lesson(port, students, pause, task))
                median, p95 = np.quantile(late, [0.5, 0.95])
                where = f"in the lesson `{taught}`" if taught else "on their own samples"
                name = f"{students} {where}, dragging {'2 s in 10' if pause else 'without pause'}"
                print(
                    f"| {'The same, in the other checkout' if checkout else name} "
                    f"| {1000 * median:.0f} ms | {1000 * p95:.0f} ms | {early.max():.2f} s "
                    f"| {max(openings):.1f} s | {len(errors)} | {megabytes(process):.0f} MB |",
                    flush=True,
                )
            if not checkout:
                met &= p95 < MOST_P95 and early.max() < MOST_WAIT_ON_ARRIVAL and not errors
    return met


def together(options):
    return classes([(300, 8, name) for name in options.lesson or ["bandwidth"]], options.beside)


def apart(options):
    return classes([(60, 8, None), (30, 0, None)], options.beside)


def beyond(options):
    classes([(150, 8, None), (300, 8, None)], options.beside)
    return True


def stalls(_):
    """Five students share one worker with a visitor whose work is slow."""
    print("| The sixth student runs | Step, median | Step, p95 | Longest step |\n|---|--:|--:|--:|")
    met = True

    async def beside(port, query):
        async def again_and_again():
            while query:
                await (student := Student(port)).arrive(query)
                student.leave()

        slow = asyncio.create_task(again_and_again())
        outcome = await lesson(port, 5, pause=0, arrival=2, seconds=12)
        assert not (query and slow.done()), slow.exception()
        return outcome

    with tempfile.TemporaryDirectory() as course:
        x, noise = np.random.default_rng(0).normal(size=(2, 10**6))
        pd.DataFrame({"x": x, "y": np.sin(2 * x) + noise}).to_parquet(
            Path(course, "million.parquet")
        )
        for name, query in SLOW_WORK.items():
            with server("--course", course) as (port, _):
                _, late, _, errors = asyncio.run(beside(port, query))
            median, p95 = np.quantile(late, [0.5, 0.95])
            print(
                f"| {name} | {1000 * median:.0f} ms | {1000 * p95:.0f} ms | {late.max():.2f} s |",
                flush=True,
            )
            met &= p95 < MOST_P95 and late.max() < MOST_WAIT_ON_ARRIVAL and not errors
    return met


def memory(_):
    """After each hundred visits have ended. The first hundred fill what visitors share."""

    async def hundred(port, first):
        for number in range(first, first + 100):
            query, setting = own_sample(number)
            await (student := Student(port)).arrive(query)
            await student.drag(setting, 0.03, lambda now: now % 1)
            student.leave()

    used = []
    with server("--max-visitors", "1000") as (port, process):
        for first in range(0, 600, 100):
            asyncio.run(hundred(port, first))
            while json.load(urlopen(f"http://localhost:{port}/health"))["visitors"]:
                time.sleep(0.5)
            time.sleep(6)  # Panel collects garbage five seconds after a page has closed
            used.append(process.memory_info().rss / 1e6)
    print("Memory after each 100 visits:", ", ".join(f"{each:.0f}" for each in used), "MB.")
    return used[-1] < MOST_GROWTH * used[0]


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (together, apart, stalls, memory, beyond)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", metavar="|".join(trials), default=trials)
    parser.add_argument("--beside", type=Path, metavar="PATH", help="another checkout")
    parser.add_argument("--lesson", action="append", metavar="NAME", help="for `together`")
    options = parser.parse_args()
    gc.disable()  # this process's own pauses would count as the server's
    sys.exit(not all([trials[name](options) for name in options.trials]))
