"""How often the default 95% band holds the true curve. It prints the tables in docs/bands.md."""

import argparse

import numpy as np
import pandas as pd
from default_fits import LABS, opened
from scipy.signal import lfilter
from scipy.special import expit
from threadpoolctl import threadpool_limits

ROWS, SUBJECTS, RHO = 300, 20, 0.7


def wave(x):
    return np.sin(2 * np.pi * x)


def rate(x):
    return np.exp(0.5 + 1.5 * wave(x))


def chance(x):
    return expit(2 * wave(x))


def gaussian(random, *, varies=False, rho=0.0):
    x, z = np.sort(random.uniform(size=ROWS)), random.normal(size=ROWS + 100)
    noise = lfilter([np.sqrt(1 - rho**2)], [1, -rho], z)[100:]
    return {"x": x, "y": wave(x) + noise * (0.05 + 0.95 * x if varies else 0.4)}


def repeated(random, *, fan=0.0):
    ids = np.repeat(np.arange(SUBJECTS), ROWS // SUBJECTS)
    x = np.tile(np.linspace(0, 1, ROWS // SUBJECTS), SUBJECTS)
    own = 0.5 * random.normal(size=SUBJECTS)[ids] + fan * x * random.normal(size=SUBJECTS)[ids]
    return {"x": x, "y": wave(x) + own + 0.3 * random.normal(size=ROWS), "id": ids}


def drawn(draw):
    def table(random):
        x = random.uniform(size=ROWS)
        return {"x": x, "y": draw(random, x)}

    return table


DATA = {
    "Independent": (wave, gaussian),
    "Varying": (wave, lambda random: gaussian(random, varies=True)),
    "Serial": (wave, lambda random: gaussian(random, rho=RHO)),
    "Serial and varying": (wave, lambda random: gaussian(random, varies=True, rho=RHO)),
    "Subjects": (wave, repeated),
    "Subjects that fan out": (wave, lambda random: repeated(random, fan=1.5)),
    "Counts": (rate, drawn(lambda random, x: random.poisson(rate(x)))),
    "Overdispersed counts": (
        rate,
        drawn(lambda random, x: random.negative_binomial(2, 2 / (2 + rate(x)))),
    ),
    "Yes or no": (chance, drawn(lambda random, x: random.binomial(1, chance(x)))),
}
POSSIBLE = {wave: (-np.inf, np.inf), rate: (0, np.inf), chance: (0, 1)}


def coverage_by_thirds(lab, truth, table):
    curve = opened(lab, pd.DataFrame(table))["curve"]
    least, most = POSSIBLE[truth]
    assert least <= min(curve["lower"]) and max(curve["upper"]) <= most
    at = np.linspace(curve["x"][0], curve["x"][-1], 99)
    lower, upper = (np.interp(at, curve["x"], curve[edge]) for edge in ("lower", "upper"))
    return ((lower <= truth(at)) & (truth(at) <= upper)).reshape(3, -1).mean(axis=1)


def has_a_wrong_choice(lab, random):
    """On independent Gaussian data, beside a column of ids that mean nothing."""
    table = gaussian(random) | {"id": random.permutation(ROWS) % SUBJECTS}
    found = opened(lab, pd.DataFrame(table))
    choices = found["family"], found["subject"], found["noise"]["kind"]
    return choices != ("gaussian", None, "constant")


def print_row(title, cells):
    print("|", " | ".join([title, *cells]), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=LABS)
    parser.add_argument("--samples", type=int, default=200)
    options = parser.parse_args()
    threadpool_limits(1)

    def streams():
        return map(np.random.default_rng, range(options.samples))

    print_row("Data", [f"`{lab}`" for lab in options.labs])
    print("|---|" + "--:|" * len(options.labs))
    for title, (truth, table) in DATA.items():
        thirds = [
            np.mean([coverage_by_thirds(lab, truth, table(random)) for random in streams()], axis=0)
            for lab in options.labs
        ]
        print_row(title, [f"{each.mean():.0%} ({each.min():.0%})" for each in thirds])
    wrong = [np.mean([has_a_wrong_choice(lab, r) for r in streams()]) for lab in options.labs]
    print_row("Wrong choices on independent data", [f"{share:.1%}" for share in wrong])
