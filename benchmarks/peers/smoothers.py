"""Local fits and the smoothing spline."""

import numpy as np
from fastlowess import Lowess
from scipy.interpolate import make_smoothing_spline
from statsmodels.nonparametric.kernel_regression import KernelReg

from smoothlab import engine
from smoothlab.datasets import load

from .racing import Result, race, timer

TOLERANCE = 0.002
SPAN, PASSES = 0.1, 3


def noisy_wave(n):
    """Rows in no order, with every x distinct."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, n)
    return x, np.sin(x) + random.normal(0, 0.3, n)


def housing():
    """20,640 rows, with a skewed x that takes 12,928 values."""
    return load("california_housing").matrix(["MedInc", "MedHouseVal"]).T.copy()


def share_of_range(ours, exact):
    return np.abs(ours - exact).max() / np.ptp(exact)


def line_at(at, x, y, weights):
    """The height at a point of the weighted least-squares line."""
    centre, level = np.average(x, weights=weights), np.average(y, weights=weights)
    leaning = weights * (x - centre)
    return level + (at - centre) * (leaning @ y) / (leaning @ (x - centre))


def gaussian(z):
    return np.exp(-np.minimum(z * z, 200) / 2)


def local_linear(r):
    x, y = noisy_wave(1_000_000)
    sample, grid = engine.Sample(x), np.linspace(x.min(), x.max(), 401)
    y.setflags(write=False)  # as a table's columns are
    r.give(x=x, y=y)

    def step(number):
        return engine.LocalPolynomial(0.1 * 1.01 ** (number % 100)).fit(sample, y).predict(grid)

    exact = np.array([line_at(at, x, y, gaussian((x - at) / 0.1)) for at in grid[::10]])
    error = share_of_range(step(0)[::10], exact)
    peer = r.timer("KernSmooth::locpoly(x, y, degree = 1, bandwidth = 0.1 * 1.01^(i - 1))")
    seconds = race(timer(step), peer)
    yield Result("Local linear, n = 1,000,000, step", "R `locpoly`", seconds, 10, error, TOLERANCE)


def robust_loess_of(r, x, y, target):
    r.give(x=x, y=y)

    def fitted(_):
        return engine.robust_fit(engine.Loess(SPAN), x, y, PASSES).fitted

    # Both peers interpolate between fits a hundredth of the range apart, as R does by default.
    rust = Lowess(fraction=SPAN, iterations=PASSES, delta=np.ptp(x) / 100, parallel=False)
    call = f"lowess(x, y, f = {SPAN}, iter = {PASSES}"
    ours, *theirs = race(timer(fitted), r.timer(call + ")"), timer(lambda _: rust.fit(x, y)))
    exact = r.numbers(f"{call}, delta = {0 if len(x) < 10**5 else np.ptp(x) / 1000})$y")
    error = share_of_range(fitted(0)[np.argsort(x)], exact)
    for peer, seconds in zip(("R `lowess`", "fastlowess"), theirs, strict=True):
        work = f"Robust LOESS, n = {len(x):,}, cold"
        yield Result(work, peer, (ours, seconds), target, error, TOLERANCE)


def robust_loess(r):
    yield from robust_loess_of(r, *housing(), 1.5)
    x, y = noisy_wave(1_000_000)
    y[::50] += 3
    yield from robust_loess_of(r, x, y, 2)


def leave_one_out(r):
    x, y = noisy_wave(500)

    def ours(_):
        return engine.tune(engine.LocalPolynomial(), x, y, "loo").best.bandwidth

    def theirs(_):
        return KernelReg(y, x, "c", reg_type="ll", bw="cv_ls", rng=0).bw[0]

    seconds = race(timer(ours), timer(theirs))
    work, error = "Bandwidth by leave-one-out, n = 500, cold", abs(ours(0) / theirs(0) - 1)
    yield Result(work, "statsmodels `KernelReg`", seconds, 50, error, TOLERANCE)


def spline_by_gcv(x, y):
    sample = engine.Sample(x)
    return engine.tune(engine.SmoothingSpline(), sample, y).best.fit(sample, y)


def spline_by_scipy(x, y, lam=None):
    """SciPy takes no ties, so they are pooled for it."""
    values, place, counts = np.unique(x, return_inverse=True, return_counts=True)
    return make_smoothing_spline(values, np.bincount(place, y) / counts, counts, lam)(x)


def spline_race(x, y, peer, peer_timer, target):
    seconds = race(timer(lambda _: spline_by_gcv(x, y).fitted), peer_timer)
    fit = spline_by_gcv(x, y)
    error = share_of_range(fit.fitted, spline_by_scipy(x, y, fit.smoother.family.lam))
    work = "Smoothing spline by GCV, n = 20,640, cold"
    return Result(work, peer, seconds, target, error, TOLERANCE)


def spline(r):
    x, y = housing()
    r.give(x=x, y=y)
    peer = r.timer("smooth.spline(x, y, all.knots = TRUE)")
    yield spline_race(x, y, "R `smooth.spline`", peer, 1)


def spline_beside_scipy(r):
    x, y = housing()
    peer = timer(lambda _: spline_by_scipy(x, y))
    yield spline_race(x, y, "SciPy `make_smoothing_spline`", peer, 100)


RACES = {
    "local-linear": local_linear,
    "robust-loess": robust_loess,
    "leave-one-out": leave_one_out,
    "spline": spline,
    "spline-scipy": spline_beside_scipy,
}
