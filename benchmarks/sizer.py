"""Measure how often the SiZer map finds a feature in pure noise, and time it on a million rows.

Run `python benchmarks/sizer.py [SAMPLES]`.
"""

import sys
from collections.abc import Callable, Iterator
from time import process_time

import numpy as np
from scipy.signal import lfilter

from smoothlab import engine
from smoothlab.engine.arrays import Floats
from smoothlab.engine.results import SizerMap

RANDOM = np.random.default_rng(0)
X, SUBJECTS = np.linspace(0, 1, 300), np.arange(300) // 10
VISITS = np.tile(np.linspace(0, 1, 10), 30)


def ar1(rho: float) -> Floats:
    return np.asarray(lfilter([1], [1, -rho], RANDOM.normal(size=400))[100:])


def by_subject() -> Floats:
    return RANDOM.normal(size=30)[SUBJECTS]


def flat_curve(x: Floats, y: Floats, *, has_subjects: bool = False) -> SizerMap:
    subjects = {"subject": SUBJECTS} if has_subjects else None
    return engine.regression_sizer(engine.choose_model(x, y, subjects=subjects), engine.Loess())


def noise() -> Floats:
    return RANDOM.normal(size=300)


FLAT: dict[str, Callable[[], SizerMap]] = {
    "Uniform density, n = 100": lambda: engine.density_sizer(RANDOM.random(100)),
    "Uniform density, n = 10,000": lambda: engine.density_sizer(RANDOM.random(10_000)),
    "Independent noise": lambda: flat_curve(X, noise()),
    "Heavy tails (t with 3 df)": lambda: flat_curve(X, RANDOM.standard_t(3, 300)),
    "Noise of growing size": lambda: flat_curve(X, (0.2 + X) * noise()),
    "AR(1) noise, 0.6": lambda: flat_curve(X, ar1(0.6)),
    "AR(1) noise, 0.9": lambda: flat_curve(X, ar1(0.9)),
    "30 subjects, each with a line": lambda: flat_curve(
        VISITS, by_subject() + 2 * by_subject() * VISITS + noise() / 2, has_subjects=True
    ),
    "30 subjects, each in its own range of x": lambda: flat_curve(
        X, by_subject() + noise() / 2, has_subjects=True
    ),
    "Counts with mean 2": lambda: flat_curve(X, RANDOM.poisson(2, 300) * 1.0),
    "Yes or no, 10% yes": lambda: flat_curve(X, (RANDOM.random(300) < 0.1) * 1.0),
}
ONE_PEAK: dict[str, Callable[[], Floats]] = {
    "normal": lambda: RANDOM.normal(size=1000),
    "log-normal": lambda: RANDOM.lognormal(size=1000),
    "uniform": lambda: RANDOM.random(1000),
    "a peak beside a long flat stretch": lambda: np.append(
        0.3 * RANDOM.random(400) ** 2, RANDOM.random(600)
    ),
}


def coloured_rows(sizer: SizerMap) -> list[bool]:
    return [bool(sizer.directions(row)) for row in range(len(sizer.bandwidths))]


def false_features(samples: int) -> Iterator[str]:
    yield "| Data | A row, on average | The worst row | Any row | Whole-map correction |"
    yield "|---|---|---|---|---|"
    for name, draw in FLAT.items():
        maps = [draw() for _ in range(samples)]
        rows = np.array([coloured_rows(each) for each in maps])
        is_tested = np.array([~np.isnan(each.scores).all(axis=1) for each in maps])
        whole = np.mean([any(coloured_rows(each.tested(correction="map"))) for each in maps])
        rates = rows[is_tested].mean(), rows.mean(axis=0).max(), rows.any(axis=1).mean(), whole
        yield f"| {name} | {' | '.join(f'{rate:.1%}' for rate in rates)} |"


def false_peaks(samples: int) -> Iterator[str]:
    for name, draw in ONE_PEAK.items():
        counts = []
        for density in (engine.kde(draw()) for _ in range(samples)):
            sizer, modes = engine.density_sizer(density.sample), density.modes
            counts.append(len(sizer.significant_modes(modes, density(modes), density.bandwidth)))
        yield f"A second significant peak, {name}: {np.mean(np.array(counts) > 1):.1%}"


def times() -> Iterator[str]:
    x = RANDOM.normal(size=1_000_000)
    density = engine.kde(x)
    model = engine.choose_model(x, np.sin(3 * x) + RANDOM.normal(size=len(x)))
    start = process_time()
    engine.density_sizer(density.sample)
    middle = process_time()
    engine.regression_sizer(model, engine.Loess())
    yield f"A million rows: density {middle - start:.2f} s, LOESS {process_time() - middle:.2f} s"


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    for lines in (times(), false_features(count), false_peaks(count)):
        for line in lines:
            print(line, flush=True)
