"""Timing both sides of a comparison, in turns, on one thread and by CPU time."""

import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

LEAST_SECONDS_A_TURN, TURNS, MOST_SECONDS = 0.1, 5, 6


@dataclass(frozen=True)
class Result:
    """One row of the table. `error` is ours, against an exact or independent answer."""

    work: str
    peer: str
    seconds: tuple[float, float]
    """Ours, and the peer's."""
    target: float
    """How many times as fast as the peer we must be."""
    error: float
    tolerance: float

    @property
    def ratio(self):
        return self.seconds[1] / self.seconds[0]


def timer(work):
    """Seconds for each of `count` calls of `work`, which is given the call's number."""

    def seconds(count):
        start = time.process_time()
        for number in range(count):
            work(number)
        return (time.process_time() - start) / count

    return seconds


def race(*timers):
    """Each side's median. They take turns, so that a busy spell on the machine slows all."""
    first = [each(1) for each in timers]
    counts = [max(round(LEAST_SECONDS_A_TURN / max(once, 1e-3)), 1) for once in first]
    turns = [[once] if once > MOST_SECONDS else [] for once in first]
    for _ in range(TURNS):
        for each, count, once, taken in zip(timers, counts, first, turns, strict=True):
            if once <= MOST_SECONDS:
                taken.append(each(count))
    return tuple(map(median, turns))


class R:
    """A running R. Arrays cross as raw doubles, so both sides get the same numbers in one order."""

    def __init__(self, process, folder):
        self._process, self._file = process, Path(folder, "numbers").as_posix()

    def run(self, code):
        print(f"{code}\ncat('done\\n')", file=self._process.stdin, flush=True)
        while (line := self._process.stdout.readline()) != "done\n":
            if not line:
                raise RuntimeError(f"R stopped at: {code}")

    def give(self, **arrays):
        for name, values in arrays.items():
            np.asarray(values, float).ravel("F").tofile(self._file)
            self.run(f"{name} <- readBin('{self._file}', 'double', {np.size(values)})")
            if np.ndim(values) == 2:
                self.run(f"dim({name}) <- c{np.shape(values)}")

    def numbers(self, expression):
        self.run(f"writeBin(as.double({expression}), '{self._file}')")
        return np.fromfile(self._file)

    def timer(self, code):
        loop = "sum(system.time(for (i in 1:{}) {{ {} }}, gcFirst = FALSE)[1:2])"
        return lambda count: float(self.numbers(loop.format(count, code))[0]) / count


@contextmanager
def running_r():
    command = ["R", "--no-echo", "--vanilla"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as r,
    ):
        yield R(r, folder)
