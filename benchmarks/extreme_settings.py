"""The most CPU time and memory that a link on bundled or simulated data can take.

Each lab is opened on its largest and most awkward tables, with its settings at their bounds and
choices. The links form a seeded pairwise design: every two values that a view uses together meet
in some link. Each link runs in a process of its own, one at a time. This prints the worst links
of each lab as a Markdown table, and exits with 1 if any link fails or is over a limit.
"""

import argparse
import os
import random
import resource
import sys
import traceback
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from math import inf
from urllib.parse import urlencode

import numpy as np
from threadpoolctl import threadpool_limits

import smoothlab.dashboard.server  # noqa: F401  A worker's memory includes Panel and Bokeh.
from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.core.settings import Choice, Flag, Position, Positive, Ranged, serialize
from smoothlab.dashboard.core.source import DATA_SETTINGS
from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import load
from smoothlab.engine import Refusal

MOST_SECONDS, MOST_MB = 10, 500
# A link is stopped at these caps. The one on memory counts address space, which is not all in use.
SECONDS_CAP, BYTES_CAP = 15, 3 * 2**30
DRAWN, REFUSED, FAILED = range(3)
CANDIDATES, QUICK_LINKS = 1000, 10
# A pair of values is given up after so many refusals, since the pair itself may be their cause.
MOST_REFUSALS = 3


def every(setting, names):
    return urlencode({setting: list(names)}, doseq=True)


LARGEST, HOUSING = "n=100000&data=sim-", "data=california_housing"
HOUSING_COLUMNS, ITEMS = list(load("california_housing").columns), list(load("bfi").columns)
CURVES = (
    f"{LARGEST}sine",
    f"{LARGEST}spike&design=normal&noise_kind=varying",
    f"{LARGEST}jump&design=even&noise=0",
    f"{LARGEST}sine&noise_kind=serial&rho=0.95",
    "n=2500&data=sim-sine",  # The largest samples that the engine computes without shortcuts.
    "n=2000&data=sim-sine",
    f"{HOUSING}&x=AveOccup&y=MedHouseVal&family=gamma",
    f"{HOUSING}&x=MedInc&y=Population&family=negative-binomial",
    f"{HOUSING}&x=AveRooms&y=MedInc&weights=Population",
    f"{HOUSING}&x=Longitude&y=Latitude&subject=HouseAge",
    "data=co2_weekly",
)
MANY_COLUMNS = (f"{LARGEST}lowrank", f"{LARGEST}twofactor&noise=0.01", HOUSING, "data=bfi")
TABLES = {
    "density": (
        f"{LARGEST}discrete-comb",
        f"{LARGEST}outlier",
        f"{LARGEST}custom&mixture=1,-100,0.01&mixture=1,100,0.01&mixture=1,0,100",
        f"{LARGEST}groups&group=group",
        "n=2000&data=sim-claw",
        f"{HOUSING}&x=AveOccup&weights=Population",
        f"{HOUSING}&x=HouseAge",
        "data=bfi&x=A1&group=A2",
    ),
    "density-2d": (
        f"{LARGEST}groups&correlation=0.98",
        f"{LARGEST}jump&noise=0",
        f"{LARGEST}additive",
        f"{HOUSING}&x=AveOccup&y=AveRooms",
        f"{HOUSING}&x=Longitude&y=Latitude",
        "data=bfi&x=A1&y=A2&group=A3",
    ),
    "trend": (
        *CURVES,
        f"{LARGEST}groups&group=group",
        "data=bfi&x=age&y=A1&group=A2",
        "data=seatbelts&y=DriversKilled&exposure=kms",
    ),
    "local": CURVES,
    "splines": CURVES,
    "smoothing-spline": CURVES,
    "compare": CURVES,
    "additive": (
        f"{LARGEST}additive&dependence=0.99",
        f"{LARGEST}interaction&noise=0",
        f"{LARGEST}lowrank&y=v1&{every('columns', (f'v{j}' for j in range(2, 11)))}",
        f"{LARGEST}sine&noise_kind=serial&rho=0.95",
        f"{HOUSING}&y=MedHouseVal&{every('columns', HOUSING_COLUMNS[:-1])}",
        f"{HOUSING}&y=MedHouseVal&{every('columns', HOUSING_COLUMNS[:-1])}&family=gamma",
        f"{HOUSING}&y=Population&family=negative-binomial&subject=HouseAge",
        f"data=bfi&y=A1&{every('columns', ITEMS[1:21])}&family=poisson",
    ),
    "pca": MANY_COLUMNS,
    "factor": MANY_COLUMNS,
    "cca": (
        f"{LARGEST}twosets",
        *MANY_COLUMNS,
        f"data=bfi&{every('left', ITEMS[:12])}&{every('right', ITEMS[12:])}",
    ),
    "manova": (
        f"{LARGEST}groups",
        "data=penguins&groups=species&groups=island&groups=sex&groups=year",
        f"data=bfi&{every('groups', ITEMS[:2])}&{every('covariates', ITEMS[2:12])}",
        f"data=bfi&groups=A1&{every('columns', ITEMS[5:])}&within=a:4&within=b:5",
        f"data=bfi&{every('groups', ITEMS[:2])}&{every('columns', ITEMS[2:])}",
        f"data=bfi&{every('groups', ITEMS[:3])}&{every('columns', ITEMS[3:])}",
    ),
    "neighbors": (f"{LARGEST}additive", f"{HOUSING}&x=AveOccup&y=AveRooms", "data=bfi"),
    "overview": (*MANY_COLUMNS, f"data=bfi&{every('variables', ITEMS)}&colour=A1"),
}
# Costly links that need three or more settings together, which a pairwise design can miss.
KNOWN_TO_BE_COSTLY = {
    "density": [f"{LARGEST}outlier&kernel=epanechnikov&show=bias"],
    "density-2d": [f"{LARGEST}groups&correlation=0.98&bandwidth=0.004&show=modes"],
    "local": [
        f"{LARGEST}sine&kernel=uniform",
        f"{LARGEST}sine&kernel=uniform&degree=3&show=choosing",
        f"{LARGEST}sine&kernel=triweight&degree=3&df=5000&robust=5",
        f"{LARGEST}jump&design=even&noise=0&k=kfold&robust=5",
        f"{CURVES[7]}&kernel=triweight&df=5000&show=degrees",
    ],
    "trend": [f"{LARGEST}groups&group=group&df=6&period=0.0001&knots=240&show=change"],
    "splines": ["n=640&data=sim-sine&noise_model=serial-varying&show=coverage"],
    "smoothing-spline": [
        f"{LARGEST}sine&df=5000&show=posterior",
        f"{HOUSING}&x=AveRooms&y=MedInc&knots=200&folds=20&show=choosing",
    ],
    "compare": [f"{LARGEST}sine&df=5000"],
    "additive": [
        f"{TABLES['additive'][2]}&noise_model=serial-varying&show=effects",
        TABLES["additive"][6],
        f"{TABLES['additive'][2]}&knots=80&noise_model=serial&show=summary",
        f"{HOUSING}&y=MedHouseVal&columns=Longitude&terms=Longitude:with=Latitude&knots=240",
    ],
    "factor": [
        "data=bfi&factors=18&matrix=polychoric&method=ml&show=fit",
        "data=bfi&show=bootstrap&resamples=900",
    ],
}


# These two functions are all that knows how a lab is opened and drawn.


def open_lab(link):
    """Return the lab at a link, and the names of the settings that its view uses."""
    parsed = Link.of(link)
    lab = LABS[parsed.lab]()
    lab.apply(parsed.fields)
    return lab, set(lab.used())


def draw(link):
    """Compute all that the page and `smoothlab run` show for a link."""
    lab, _ = open_lab(link)
    return lab.sliders(), lab.view(), lab.notices(), lab.results()


def extreme_values(setting):
    """Return the values to try, with None for a setting that the link leaves out."""
    if isinstance(setting, Choice | Flag):
        return list(setting.options)
    if isinstance(setting, Position):
        return [None, 0]
    # The data often refuse a bound, and the costliest value that they allow then lies within it.
    if isinstance(setting, Positive):
        within = [1e-9, 1e-4, 1e-3, 1e-2, 1]
    elif setting.high >= 20 * setting.low > 0:
        between = np.geomspace(setting.low, setting.high, 4)[1:-1]
        within = [max(float(f"{value:.1g}"), setting.low) for value in between]
    else:
        within = []
    return [None, setting.low, *within, setting.high, *setting.rules]


def candidates(key, rng):
    """Yield random links, each as its view and its (setting, value) parts that have an effect."""
    values = {
        name: extreme_values(setting)
        for name, setting in LABS[key].settings().items()
        # A family suits only some tables, so the tables name it.
        if isinstance(setting, Choice | Flag | Ranged) and name not in (*DATA_SETTINGS, "family")
    }
    for _ in range(CANDIDATES):
        chosen = {name: rng.choice(options) for name, options in values.items()}
        # Where df is given, the other settings for smoothness have no effect.
        if "df" in chosen and rng.random() < 0.5:
            chosen["df"] = None
        _, used = open_lab(link_of(key, chosen.items()))
        parts = [(name, value) for name, value in chosen.items() if name in used]
        yield chosen["show"], (("table", rng.choice(TABLES[key])), *parts)


def link_of(key, parts):
    values = dict(parts)
    table = values.pop("table", "")
    fields = urlencode({name: serialize(v) for name, v in values.items() if v is not None})
    return "&".join(filter(None, [f"?lab={key}", table, fields]))


@dataclass(frozen=True)
class Cost:
    link: str
    outcome: int
    seconds: float
    megabytes: float

    @property
    def is_missed(self):
        is_over = self.seconds > MOST_SECONDS or self.megabytes > MOST_MB
        return is_over or self.outcome not in (DRAWN, REFUSED)

    def __str__(self):
        outcome = {DRAWN: "drawn", REFUSED: "refused", FAILED: "failed"}.get(
            self.outcome, "stopped"
        )
        outcome += ", missed" if self.is_missed else ""
        return f"| {self.seconds:.1f} | {self.megabytes:,.0f} | {outcome} | `{self.link}` |"


def measure(link):
    """Draw a link in a child process, and return its CPU time and its peak resident memory."""
    if (child := os.fork()) == 0:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
        resource.setrlimit(resource.RLIMIT_AS, (BYTES_CAP, BYTES_CAP))
        outcome = FAILED
        try:
            draw(link)
            outcome = DRAWN
        except Refusal:
            outcome = REFUSED
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(outcome)
    _, status, usage = os.wait4(child, 0)
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
    return Cost(link, os.waitstatus_to_exitcode(status), seconds, megabytes)


def sweep(key, seed):
    """Yield the cost of each link of the design. The views take turns."""
    pools = defaultdict(dict)
    for view, parts in candidates(key, random.Random(seed)):
        pools[view][parts] = set(combinations(parts, 2))
    covered, tries, refusals = set(), Counter(), Counter()

    def promise(parts, pairs):
        """The number of new pairs, lowered for a link with a value that is often refused."""
        return len(pairs - covered) * min(1 - refusals[p] / (tries[p] + 1) for p in parts) ** 2

    while pools:
        for view, pool in list(pools.items()):
            parts = max(pool, key=lambda parts: promise(parts, pool[parts]))
            if not (pairs := pool[parts] - covered):
                del pools[view]
                continue
            yield (cost := measure(link_of(key, parts)))
            tries.update(parts)
            if cost.outcome == REFUSED:
                refusals.update([*parts, *pairs])
                pairs = {pair for pair in pairs if refusals[pair] == MOST_REFUSALS}
            covered |= pairs
            pool[parts] = set()


def first_drawn(costs, count):
    """Yield costs until `count` links have not been refused, since a refusal shows little."""
    for cost in costs:
        yield cost
        if cost.outcome != REFUSED and (count := count - 1) == 0:
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lab", action="append", choices=LABS, help="repeat it for several")
    parser.add_argument("--links", type=float, default=inf, help="the most to draw in each lab")
    parser.add_argument(
        "--quick",
        dest="links",
        action="store_const",
        const=QUICK_LINKS,
        help=f"the same as --links {QUICK_LINKS}",
    )
    parser.add_argument("--seed", type=int, default=0, help="another seed gives other links")
    asked = parser.parse_args()
    os.nice(10)
    missed = False
    print("| CPU, s | Memory, MB | Outcome | Link |\n|--:|--:|---|---|", flush=True)
    for key in asked.lab or LABS:
        costs = [measure(f"?lab={key}&{query}") for query in KNOWN_TO_BE_COSTLY.get(key, ())]
        costs += first_drawn(sweep(key, asked.seed), asked.links)
        slowest = max(costs, key=lambda cost: cost.seconds)
        largest = max(costs, key=lambda cost: cost.megabytes)
        misses = [cost for cost in costs if cost.is_missed]
        refused = sum(cost.outcome == REFUSED for cost in costs)
        print(f"| | | {len(costs)} links, {refused} refused | **{key}** |")
        print(*dict.fromkeys([slowest, largest, *misses]), sep="\n", flush=True)
        missed |= bool(misses)
    return int(missed)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
