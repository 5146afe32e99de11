"""What a view costs the server on a million rows: to open, and for a step of its main slider.

The peer is one NumPy sort of the same column. It prints the table in docs/performance.md.
"""

import sys
import time
from statistics import median

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import Source

ROWS = 1_000_000
SLIDERS = {
    "density": ("bandwidth", np.geomspace(0.03, 0.3, 9)),
    "density-2d": ("bandwidth", np.geomspace(0.1, 0.3, 9)),
    "local": ("span", np.geomspace(0.1, 0.5, 5)),
    "splines": ("knots", range(5, 10)),
    "smoothing-spline": ("lam", np.geomspace(10, 1000, 5)),
    "compare": ("df", range(8, 11)),
}


def seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def step(lab, fields):
    assert not lab.apply(fields)
    return lab.all_dials(), lab.view(), lab.notices()


if __name__ == "__main__":
    threadpool_limits(1)
    random = np.random.default_rng(0)
    x = random.normal(size=ROWS)
    columns = {"x": x, "y": np.sin(2 * x) + random.normal(size=ROWS)}
    table = Source("million", pd.DataFrame(columns))
    sort = median(seconds(np.sort, x) for _ in range(9))
    print(f"One sort takes {1000 * sort:.0f} ms.\n")
    print("| Lab | Open, s | In sorts | Step, ms | In sorts |\n|---|--:|--:|--:|--:|")
    for key in sys.argv[1:] or SLIDERS:
        (name, values), lab = SLIDERS[key], LABS[key](upload=table)
        opening = seconds(step, lab, {"data": ["upload"]})
        usual = median(seconds(step, lab, {name: [f"{value:.3g}"]}) for value in values)
        print(
            f"| `{key}` | {opening:.1f} | {opening / sort:.0f} | {1000 * usual:.0f} "
            f"| {usual / sort:.1f} |",
            flush=True,
        )
