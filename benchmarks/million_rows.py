"""How each lab's cost grows from 100,000 rows to a million: name some labs, or none for all.

A visit opens the lab on an uploaded table, shows each view in turn, and moves its main slider. It
then selects rows with boxes and with lassos, in the first view that plots observations.
CPU time is the least of several visits. Peak memory comes from a visit of its own, since tracing
slows the work. It prints a Markdown table, and exits with 1 if either grows more than 12-fold.

`--smoothers` times only the smoother labs' heaviest work, on a million rows. `--beside PATH` does
that in another checkout too, and exits with 1 unless this one is five times as fast.
"""

import argparse
import gc
import json
import os
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.selection import selection_bar
from smoothlab.dashboard.plots.observations import drawn_places
from smoothlab.dashboard.plots.selecting import rows_within, selects_along, with_selection
from smoothlab.datasets import Source

WARM_UP_ROWS, FEW_ROWS, MANY_ROWS, MOST_GROWTH = 2_000, 100_000, 1_000_000, 12
OPEN, STEP, BOX, LASSO = "open", "step", "box", "lasso"
SLIDERS = {
    "density": ("bandwidth", (0.03, 0.05, 0.1, 0.2, 0.3)),
    "density-2d": ("bandwidth", (0.1, 0.13, 0.17, 0.23, 0.3)),
    "trend": ("df", range(6, 11)),
    "local": ("span", (0.1, 0.22, 0.5)),
    "splines": ("knots", range(5, 10)),
    "smoothing-spline": ("lam", (10, 100, 1000)),
    "compare": ("df", range(8, 11)),
    "additive": ("df", range(4, 9)),
    "pca": ("components", (1, 2, 4, 5, 6)),
    "factor": ("factors", (1, 2, 3)),
    "cca": ("pair", (2, 1, 2, 1, 2)),
    "manova": ("across", "abcde"),  # its sliders shape only simulations, so a menu stands in
    "neighbors": ("k", range(6, 11)),
    "overview": ("gain", (0.01, 0.03, 0.05, 0.1, 0.2)),
}
SMOOTHER_WORK = {
    "local": (STEP, "choosing"),
    "compare": (STEP,),
    "splines": ("choosing",),
    "smoothing-spline": ("choosing",),
}
LEAST_SPEED_UP, DRAGS = 5, 2


def table_of(rows):
    """A curve in noise, six measures of two factors, and three groups that differ in those."""
    random = np.random.default_rng(0)
    x, group = random.normal(size=rows), random.integers(3, size=rows)
    factors = random.normal(size=(2, rows)) + [group == 1, group == 2]
    columns = {"x": x, "y": np.sin(2 * x) + random.normal(size=rows)}
    for index, name in enumerate("abcdef"):
        columns[name] = factors[index % 2] + random.normal(size=rows)
    return pd.DataFrame(columns | {"group": np.array(["one", "two", "three"])[group]})


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_bytes(work):
    """The most that the visit holds during the work, what it kept from before included."""
    tracemalloc.reset_peak()
    work()
    return tracemalloc.get_traced_memory()[1]


def visit(key, frame, measure):
    """The cost of opening, of a usual step, and of each view that reads the table."""
    gc.collect()
    lab = None

    def draw(**texts):
        nonlocal lab
        lab = lab or LABS[key](upload=Source("table", frame))
        assert not lab.apply({name: [text] for name, text in texts.items()})
        return lab.sliders(), lab.view(), lab.notices()

    costs = {OPEN: measure(partial(draw, data="upload"))}
    first_view, (slider, values) = lab.show, SLIDERS[key]
    for name, view in lab.definition.views.items():
        if name != first_view and name not in lab.closed_views():
            cost = measure(partial(draw, show=name))
            costs |= {view.title: cost} if lab.reads_table else {}
    for name in (first_view, *lab.views):
        assert not lab.apply({"show": [name]})
        if slider not in lab.idle():
            break
    assert slider not in lab.idle()
    draw()
    costs[STEP] = median(measure(partial(draw, **{slider: str(value)})) for value in values)
    return costs | selection_costs(lab, measure)


def selection_costs(lab, measure):
    """The usual cost of a selection around the middle of the points, up to its text in the link."""
    for name in (lab.show, *lab.views):
        lab.apply({"show": [name]})
        if plots := [plot for plot in lab.view().plots if selects_along(plot)]:
            break
    else:
        return {}
    mark = next(mark for mark in plots[0].marks if mark.observations)
    low, high = np.nanquantile(drawn_places(mark)[1:], [0.25, 0.75], axis=1)
    turns = np.linspace(0, 2 * np.pi, 100)
    shapes = {BOX: np.array([[-1, -1], [1, 1]]), LASSO: np.c_[np.cos(turns), np.sin(turns)]}

    def select(outline):
        lab.update(selection=rows_within(plots[0], outline))
        assert selection_bar(lab, is_analysed=True)
        marked = with_selection(lab.view().plots, lab.source.selection)
        return lab.sliders(), marked, lab.notices(), lab.fields()

    return {
        work: median(
            measure(partial(select, (low + high) / 2 + size * shape * (high - low) / 2))
            for size in (0.6, 0.8, 1, 1.2, 1.4)
        )
        for work, shape in shapes.items()
    }


def least_seconds(key, frames, visits):
    """For each table. They take turns, so that a busy spell on the machine slows both."""
    turns = [[visit(key, frame, seconds) for frame in frames] for _ in range(visits)]
    return [
        {work: min(costs[work] for costs in taken) for work in taken[0]}
        for taken in zip(*turns, strict=True)
    ]


def traced(key, frame):
    tracemalloc.start()
    try:
        return visit(key, frame, peak_bytes)
    finally:
        tracemalloc.stop()


def smoother_costs(key, frame):
    """For each piece of a lab's `SMOOTHER_WORK`, its time and the text that it shows."""
    gc.collect()
    lab, (slider, values) = LABS[key](upload=Source("table", frame)), SLIDERS[key]

    def draw(**texts):
        assert not lab.apply({name: [text] for name, text in texts.items()})
        return lab.sliders(), lab.view(), lab.notices()

    draw(data="upload")
    for work in SMOOTHER_WORK[key]:
        if work == STEP:
            steps = [partial(draw, **{slider: str(value)}) for value in [*values] * DRAGS]
            cost = median(map(seconds, steps))
        else:
            cost = seconds(partial(draw, show=work))
        view = lab.view()
        rows = [" ".join(cell.text for cell in row) for each in view.tables for row in each.rows]
        yield f"`{key}` | {work}", (cost, [view.reading, *rows])


def time_smoothers():
    frames = table_of(WARM_UP_ROWS), table_of(MANY_ROWS)
    return {
        work: cost
        for key in SMOOTHER_WORK
        for frame in frames  # the warm-up's costs are replaced
        for work, cost in smoother_costs(key, frame)
    }


def smoothers_beside(checkout):
    """Print the smoothers' times here and, if it is given, in another checkout."""
    ours = time_smoothers()
    if not checkout:
        print("| Lab | Work | Time, ms |\n|---|---|--:|")
        for work, (cost, _) in ours.items():
            print(f"| {work} | {1e3 * cost:,.0f} |")
        return 0
    environment = os.environ | {"PYTHONPATH": str(checkout / ".ci" / "typing")}
    command = [sys.executable, __file__, "--as-json"]
    theirs = json.loads(subprocess.check_output(command, env=environment))
    print("| Lab | Work | Time, ms | Beside, ms | Times as fast | Target |")
    print("|---|---|--:|--:|--:|--:|")
    failed, changes = False, []
    for work, (cost, lines) in ours.items():
        other_cost, other_lines = theirs[work]
        failed |= (is_missed := other_cost < LEAST_SPEED_UP * cost)
        ratio = f"{other_cost / cost:.1f}{', missed' if is_missed else ''}"
        print(
            f"| {work} | {1e3 * cost:,.0f} | {1e3 * other_cost:,.0f} | {ratio} | {LEAST_SPEED_UP} |"
        )
        pairs = zip(lines, other_lines, strict=True)
        changes += [f"{work}\n  here:   {a}\n  beside: {b}" for a, b in pairs if a != b]
    print("", *changes or ["Both print the same readings and tables."], sep="\n")
    return int(failed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=list(LABS))
    parser.add_argument("--visits", type=int, default=3, help="how many are timed")
    parser.add_argument("--every-view", action="store_true", help="and not only the slowest")
    parser.add_argument("--smoothers", action="store_true", help="only their heaviest work")
    parser.add_argument("--beside", type=Path, help="another checkout; implies --smoothers")
    parser.add_argument("--as-json", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.as_json:
        return print(json.dumps(time_smoothers()))
    if asked.smoothers or asked.beside:
        return smoothers_beside(asked.beside)
    frames, failed = [table_of(FEW_ROWS), table_of(MANY_ROWS)], False
    print("| Lab | Work | Time, ms | Its growth | Peak memory, MB | Its growth |")
    print("|---|---|--:|--:|--:|--:|")
    for key in asked.labs:
        visit(key, table_of(WARM_UP_ROWS), seconds)
        times = least_seconds(key, frames, asked.visits)
        peaks = [traced(key, frame) for frame in frames]
        gestures = [work for work in (STEP, BOX, LASSO) if work in times[1]]
        views = [work for work in times[1] if work not in (OPEN, *gestures)]
        views.sort(key=times[1].get, reverse=True)
        for work in (OPEN, *views[: None if asked.every_view else 1], *gestures):
            cells = [f"`{key}`", f"{work} view" if work in views else work]
            for (few, many), unit in ((times, 1e-3), (peaks, 1e6)):
                growth = many[work] / few[work]
                failed |= (is_missed := growth > MOST_GROWTH)
                cells += [
                    f"{many[work] / unit:,.0f}",
                    f"{growth:.1f}{' (missed)' if is_missed else ''}",
                ]
            print(f"| {' | '.join(cells)} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
