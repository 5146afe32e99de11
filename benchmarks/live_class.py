"""How soon a class sees the presenter's slider move: `python benchmarks/live_class.py`.

It prints a Markdown table, and exits with 1 if a target is missed. The server has two workers. The
presenter and the students run in this process, on loopback, and share the machine's cores with it.
"""

import argparse
import asyncio
import gc
import json
import secrets
import struct
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from classroom import megabytes, server
from student import FRAME_SECONDS, Student

from smoothlab.dashboard.classroom.instructor_link import lasting_key
from smoothlab.dashboard.classroom.location import StoreLocation

WORKERS, JOINING_AT_ONCE, PATIENCE_SECONDS = 2, 8, 60
BINARY_FRAME = 2


class Trial(NamedTuple):
    name: str
    link: str
    setting: str
    values: np.ndarray
    """They rise, so no step can come from a cache, and a value tells which step it belongs to."""


BANDWIDTHS, SPANS = np.arange(1000, 4000, 3) / 10_000, np.arange(150, 1000) / 1000
OWN_SAMPLES = [
    Trial("own samples, `density`", "lab=density&show=class", "bandwidth", BANDWIDTHS),
    Trial("own samples, `local`", "lab=local&show=class", "span", SPANS),
    Trial("own samples, `pca`", "lab=pca&show=class", "n", np.arange(50, 1000)),
]
ONE_VIEW = [
    Trial("one view, `density`", "lab=density", "bandwidth", BANDWIDTHS),
    Trial("one view, `local`", "lab=local", "span", SPANS),
]
CLASSES = [(60, 0.5, OWN_SAMPLES), (300, 0.3, ONE_VIEW)]
"""The number of students, the target for the 95th percentile in seconds, and the trials."""


class Follower(Student):
    """Like the page's script, it confirms each view two frames after it came."""

    def __init__(self, port):
        super().__init__(port)
        self.views = []
        """When each view came, its lab, and the states of its controls."""

    async def join(self, code):
        await self.connect(fetches_scripts=False)
        await self.call("join", code=code, token=secrets.token_hex(16))
        await self.ask(kind="resume", query="")
        self._leave_arrays_packed()
        self.following = asyncio.create_task(self._follow())

    def _leave_arrays_packed(self):
        """Receive the plots' numbers in full, but do not spend the server's cores on them."""
        protocol = self._socket.protocol
        handle = protocol._handle_message

        def handle_without_inflating(opcode, data):
            if opcode == BINARY_FRAME:
                protocol._frame_compressed = False
            return handle(opcode, data)

        protocol._handle_message = handle_without_inflating

    async def _send(self, kind, content):
        """Write a message's three frames at once, with a mask of zeros.

        Real phones do this work themselves, and here it would take the server's cores.
        """
        parts = ({"msgid": "0", "msgtype": kind}, {}, content)
        frames = b""
        for text in (json.dumps(part).encode() for part in parts):
            size = (
                struct.pack("!BH", 0xFE, len(text))
                if len(text) > 125
                else bytes([0x80 | len(text)])
            )
            frames += b"\x81" + size + bytes(4) + text
        self._socket.protocol.stream.write(frames)

    async def _follow(self):
        confirmed = 0
        while True:
            if (number := self.parts.get("mirrored", 0)) != confirmed:
                self.views.append((time.monotonic(), self.parts["lab"], self.parts["states"]))
                await asyncio.sleep(2 * FRAME_SECONDS)
                await self.send(kind="class", action="seen", number=(confirmed := number))
            await self.listen()

    def shows(self, lab, setting, value):
        if self.following.done():
            raise self.following.exception()
        _, shown_lab, states = self.views[-1] if self.views else (0, "", {})
        return shown_lab == lab and setting in states and float(states[setting]["text"]) == value

    def delays(self, setting, sent_at, values):
        """For each step, return the time until this follower had that step or a later one."""
        came_at, shown = np.array([(t, float(s[setting]["text"])) for t, _, s in self.views]).T
        return came_at[np.searchsorted(shown, values)] - sent_at


async def until_all_show(followers, *what):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not all(follower.shows(*what) for follower in followers):
            await asyncio.sleep(0.05)


async def drag(presenter, followers, trial, seconds):
    """Drag without a pause, and return the delays of all steps for all followers."""
    first, *values = trial.values.tolist()
    await presenter.ask(kind="link", query=f"?{trial.link}&{trial.setting}={first}&mode=present")
    lab, sent_at = presenter.parts["lab"], []
    await until_all_show(followers, lab, trial.setting, first)
    for follower in followers:
        follower.views.clear()
    start = time.monotonic()
    for value in values:
        sent_at.append(time.monotonic())
        await presenter.ask(kind="set", lab=lab, name=trial.setting, texts=[str(value)])
        await asyncio.sleep(FRAME_SECONDS)
        if time.monotonic() > start + seconds:
            break
    values = values[: len(sent_at)]
    await until_all_show(followers, lab, trial.setting, values[-1])
    return np.array([each.delays(trial.setting, np.array(sent_at), values) for each in followers])


async def fill_class(port, presenter, code, followers, size):
    turn = asyncio.Semaphore(JOINING_AT_ONCE)

    async def join(follower):
        async with turn:
            await follower.join(code)

    async def watch_count():
        while presenter.parts["attendance"]["following"] < size:
            await presenter.listen()

    arriving = [Follower(port) for _ in range(size - len(followers))]
    await asyncio.gather(watch_count(), *map(join, arriving))
    followers += arriving


async def lecture(port, process, key, options):
    presenter, followers, is_met = Student(port), [], True
    await presenter.arrive("")
    await presenter.call("sign in", key=key)
    await presenter.call("start class", name="Benchmark")
    print("| Class | Steps a second | Views a second | Median | p95 | Longest | Target | Memory |")
    print("|---|" + "--:|" * 7)
    for size, target, trials in CLASSES:
        size = min(size, options.most_students)
        await presenter.ask(kind="page", page="home")
        await fill_class(port, presenter, presenter.parts["class_code"], followers, size)
        for trial in trials:
            delays = await drag(presenter, followers, trial, options.seconds)
            median, p95, longest = np.quantile(delays, [0.5, 0.95, 1])
            views = np.mean([len(follower.views) for follower in followers])
            print(
                f"| {size}, {trial.name} | {delays.shape[1] / options.seconds:.0f} "
                f"| {views / options.seconds:.0f} | {1000 * median:.0f} ms "
                f"| {1000 * p95:.0f} ms{', missed' if p95 > target else ''} "
                f"| {1000 * longest:.0f} ms | {1000 * target:.0f} ms "
                f"| {megabytes(process):.0f} MB |",
                flush=True,
            )
            is_met &= p95 <= target
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="how long each drag lasts")
    parser.add_argument("--most-students", type=int, default=300, help="for a smaller run")
    options = parser.parse_args()
    gc.disable()  # this process's own pauses would count as the server's
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "classes.sqlite")
        key = lasting_key(StoreLocation.of_file(store), replaces=False)
        with server("--workers", str(WORKERS), "--store", str(store)) as (port, process):
            return asyncio.run(lecture(port, process, key, options))


if __name__ == "__main__":
    sys.exit(not main())
