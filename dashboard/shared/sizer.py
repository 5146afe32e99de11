"""The SiZer map as a plot, as results, as a table and in words. These are helpers, not stages."""

from dataclasses import replace

import numpy as np

from ...datasets import Column
from ...datasets.places import along, in_units
from ...engine.results import SizerMap
from ...engine.sizer import FALLING, FEWEST_OBSERVATIONS, NOT_SIGNIFICANT, RISING, TOO_FEW
from ..core.formatting import format_decimal, in_words
from ..core.record import Columns, ExportedTable, Results
from ..core.settings import LAST, Choice
from ..plots import theme
from ..plots.marks import Axis, Bars, Levels, Mark, Plot

TITLE = "SiZer"
FORMULA = r"\text{significant if } |\hat f{}'_h(x)| > q \cdot \mathrm{SE}\big(\hat f{}'_h(x)\big)"
CORRECTION = Choice(
    "Multiple-test correction",
    "The map makes thousands of tests, so some would be significant by chance. A correction limits "
    "the chance of a false result to 5%, either in each row of the map or in the whole map. "
    "Correcting the whole map is safer, but finds fewer real features.",
    {"bandwidth": "Each row", "map": "Whole map", "none": "None"},
    precedence=LAST + 1,
    implies={"show": "sizer"},
)

_VERDICTS = {
    RISING: ("Rising", theme.RISING),
    FALLING: ("Falling", theme.FALLING),
    NOT_SIGNIFICANT: ("Not significant", theme.NOT_SIGNIFICANT),
    TOO_FEW: ("Too few data", theme.NOT_TESTED),
}
_TINT = 0.13


def map_marks(sizer: SizerMap) -> list[Mark]:
    """Return the map as one rectangle for each stretch of a row that has the same verdict."""
    half = np.sqrt(sizer.bandwidths[1] / sizer.bandwidths[0])
    marks: list[Mark] = []
    for verdict, (label, role) in _VERDICTS.items():
        ranges = [sizer.ranges(row, verdict) for row in range(len(sizer.bandwidths))]
        heights = np.repeat(sizer.bandwidths, [len(each) for each in ranges])
        left, right = np.concatenate(ranges).T
        marks.append(Bars(role, left, heights / half, right, heights * half, label=label))
    return marks


def map_plot(
    sizer: SizerMap, marks: list[Mark], x: Axis, label: str, setting: str, now: float
) -> Plot:
    """Return the map with a line at the smoothness in use. A tap moves `setting` to its height."""
    step = sizer.bandwidths[1] / sizer.bandwidths[0]
    low, high = min(sizer.bandwidths[0], now) / step, max(sizer.bandwidths[-1], now) * step
    line = Levels(theme.MAP_PROBE, now, label="Current smoothness")
    title, y = "SiZer map (tap to set the smoothness)", Axis(label, low, high, "log")
    return Plot("map", title, x, y, [*marks, line], tap_y=setting)


def shaded(plot: Plot, sizer: SizerMap, row: int) -> Plot:
    """Return the plot of a curve, tinted where this row of the map is significant."""
    marks = []
    for verdict in (RISING, FALLING):
        role, (left, right) = _VERDICTS[verdict][1], sizer.ranges(row, verdict).T
        marks.append(Bars(replace(role, solid=_TINT), left, plot.y.low, right, plot.y.high))
    return replace(plot, marks=[*marks, *plot.marks])


def layout(curve: str) -> str:
    return f'"{curve}" 1fr "map" 1fr / 1fr'


def level_reading(sizer: SizerMap) -> str:
    chance = f"{1 - sizer.level:.0%}"
    return {
        "bandwidth": f"Each row of the map has about a {chance} chance of a false rise or fall.",
        "map": f"The whole map has at most a {chance} chance of a false rise or fall.",
        "none": f"With no correction, about {chance} of a flat curve appears to rise or fall.",
    }[sizer.correction]


def map_results(sizer: SizerMap, column: Column, row: int) -> Results:
    """In `verdicts`, 1 is rising, -1 is falling, 0 is not significant, and 2 is not tested."""
    whole_map = along(column, sizer.x) | {
        "bandwidths": sizer.bandwidths,
        "thresholds": sizer.thresholds,
        "verdicts": sizer.verdicts,
    }
    return {
        "rising": sizer.ranges(row, RISING),
        "falling": sizer.ranges(row, FALLING),
        "sizer": whole_map,
    }


def threshold_methods(sizer: SizerMap) -> str:
    """Return the sentences on which slopes were tested, and on the critical value."""
    is_tested = (sizer.verdicts != TOO_FEW).any(axis=1)
    used = sizer.thresholds[is_tested] if is_tested.any() else sizer.thresholds
    least, most = format_decimal(used.min()), format_decimal(used.max())
    level = f"at the {1 - sizer.level:.0%} level"
    test = {
        "map": f"{most} standard errors, which is Hannig and Marron’s (2006) threshold for a "
        f"simultaneous test of the whole map {level}",
        "bandwidth": f"{least} to {most} standard errors, which are Hannig and Marron’s (2006) "
        f"thresholds for a simultaneous test at each bandwidth {level}",
        "none": f"{most} standard errors, which is a pointwise test {level}",
    }[sizer.correction]
    return (
        f"The SiZer map (Chaudhuri and Marron 1999) had {len(sizer.x)} values of x and "
        f"{len(sizer.bandwidths)} levels of smoothness. A slope was tested if its window held the "
        f"equivalent of {in_words(FEWEST_OBSERVATIONS)} observations, and was significant if it "
        f"exceeded {test}."
    )


def map_table(sizer: SizerMap, column: Column, label: str) -> ExportedTable:
    rows, places = np.indices(sizer.scores.shape).reshape(2, -1)
    columns: Columns = [
        (label, sizer.bandwidths[rows]),
        (column.name, in_units(column, sizer.x[places])),
        ("Slope ÷ standard error", sizer.scores.ravel()),
        ("Threshold", sizer.thresholds[rows]),
        ("Verdict", [_VERDICTS[verdict][0] for verdict in sizer.verdicts.ravel().tolist()]),
    ]
    return ExportedTable("sizer", "The SiZer map: a test of the slope in each cell", columns)
