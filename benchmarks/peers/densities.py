"""The Gaussian density estimate of a million rows."""

import numpy as np
from KDEpy import FFTKDE

from smoothlab import engine

from .racing import Result, race, timer

ROWS, BANDWIDTH, TOLERANCE = 1_000_000, 0.05, 0.002


def two_humps():
    random = np.random.default_rng(0)
    return random.normal(size=ROWS) + 4 * (random.random(ROWS) < 0.3)


def error(density, x):
    """Against the plain sum over all rows, at every tenth point, as a share of the peak."""
    h = density.bandwidth
    sums = [np.exp(-np.minimum(((x - at) / h) ** 2, 200) / 2).mean() for at in density.grid[::10]]
    exact = np.array(sums) / (h * np.sqrt(2 * np.pi))
    return np.abs(density.curve[::10] - exact).max() / exact.max()


def density_step(r):
    x = two_humps()
    sample = engine.Sample(x)
    points = len(engine.kde(sample, BANDWIDTH).grid)

    def slid(number):
        return BANDWIDTH * 1.01 ** (number % 100)

    for number in range(100):
        _ = engine.kde(sample, slid(number)).curve
    seconds = race(
        timer(lambda number: engine.kde(sample, slid(number)).curve),
        timer(lambda number: FFTKDE(bw=slid(number)).fit(x).evaluate(points)),
    )
    off = error(engine.kde(sample, slid(37)), x)
    yield Result("Density, n = 1,000,000, step", "KDEpy `FFTKDE`", seconds, 20, off, TOLERANCE)


def density_cold(r):
    x = two_humps()
    r.give(x=x)
    seconds = race(
        timer(lambda _: engine.kde(x, BANDWIDTH).curve), r.timer(f"density(x, bw = {BANDWIDTH})")
    )
    off = error(engine.kde(x, BANDWIDTH), x)
    yield Result("Density, n = 1,000,000, cold", "R `density`", seconds, 2, off, TOLERANCE)


RACES = {"density-step": density_step, "density-cold": density_cold}
