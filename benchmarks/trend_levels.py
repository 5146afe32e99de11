"""How often the tests of a trend find what is not there. It prints the table in docs/trend.md."""

import argparse

import numpy as np
from scipy.signal import lfilter
from threadpoolctl import threadpool_limits

from smoothlab import engine

VISITS = 8


def ar1(random, n, rho):
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], random.normal(size=n + 100))[100:]


def series(n, rho, groups=1, curve=0.0):
    def draw(random):
        x = np.tile(np.arange(n, dtype=float), groups)
        y = curve * np.sin(5 * x / n) + np.concatenate([ar1(random, n, rho) for _ in range(groups)])
        return {"x": x, "y": y} | ({"group": np.arange(groups).repeat(n)} if groups > 1 else {})

    return draw


def subjects(count, fan, groups=1, curve=0.0):
    def draw(random):
        ids, x = np.arange(count).repeat(VISITS), np.tile(np.arange(VISITS, dtype=float), count)
        own = random.normal(size=count)[ids] + fan * random.normal(size=count)[ids] * x / 4
        y = curve * np.sin(x / 2) + own + 0.6 * random.normal(size=len(x))
        return {"x": x, "y": y, "subject": ids} | ({"group": ids % groups} if groups > 1 else {})

    return draw


def dated(draw):
    def with_dates(random):
        found = draw(random)
        return found | {"x": np.datetime64("2001-01-01") + 5 * found["x"].astype("timedelta64[D]")}

    return with_dates


def is_different(data):
    return min(each.p_value for each in engine.trend(**data, period="none").differences) < 0.05


def is_changing(data):
    change = engine.trend(**data, period="none").change()
    return bool(change.rising or change.falling)


def has_a_season(data):
    return bool(engine.trend(**data, noise="constant").fit.periods)


def skewed(random, n=300):
    x = random.uniform(size=n)
    return {"x": x, "y": random.gamma(2 + 4 * x, np.exp(np.sin(3 * x)))}


def shares_below(random):
    """Those of new observations, below the 5th and the 95th centile, in each third of x."""
    new = skewed(random, 3000)
    curves = engine.trend(**skewed(random), period="none").centiles.curves(new["x"])
    thirds = (3 * new["x"]).astype(int)
    return [np.bincount(thirds, new["y"] < curves[each]) / np.bincount(thirds) for each in (5, 95)]


CLAIMS = {
    "different": (
        "Equal groups are called different",
        is_different,
        {
            "2 series of 100, independent": series(100, 0, 2, 2),
            "2 series of 100, AR(1) 0.6": series(100, 0.6, 2, 2),
            "2 groups of 10 subjects": subjects(20, 0, 2, 2),
            "2 groups of 5 subjects that fan out": subjects(10, 1, 2, 2),
            "4 groups of 10 subjects that fan out": subjects(40, 1, 4, 2),
        },
    ),
    "changing": (
        "A flat curve is called rising or falling",
        is_changing,
        {
            "100 points, independent": series(100, 0),
            "20 points, AR(1) 0.5": series(20, 0.5),
            "60 points, AR(1) 0.4": series(60, 0.4),
            "200 points, AR(1) 0.7": series(200, 0.7),
            "20 subjects": subjects(20, 0),
            "20 subjects that fan out": subjects(20, 1),
        },
    ),
    "season": (
        "A season is found where there is none",
        has_a_season,
        {
            "120 points, independent": series(120, 0, curve=1),
            "240 points, AR(1) 0.7": series(240, 0.7, curve=1),
            "300 dates, AR(1) 0.7": dated(series(300, 0.7, curve=1)),
        },
    ),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="*", default=[*CLAIMS, "centiles"])
    parser.add_argument("--samples", type=int, default=400)
    options = parser.parse_args()
    threadpool_limits(1)

    def streams():
        return map(np.random.default_rng, range(options.samples))

    print("| Mistake | Data | Share of samples |\n|---|---|--:|")
    for title, is_claimed, cases in (CLAIMS[key] for key in options.claims if key in CLAIMS):
        for case, draw in cases.items():
            share = np.mean([is_claimed(draw(random)) for random in streams()])
            print(f"| {title} | {case} | {share:.1%} |", flush=True)
    if "centiles" in options.claims:
        found = np.mean([shares_below(random) for random in streams()], axis=0)
        for centile, thirds in zip((5, 95), found, strict=True):
            print(f"Below centile {centile}, by thirds of x:", *(f"{each:.1%}" for each in thirds))
