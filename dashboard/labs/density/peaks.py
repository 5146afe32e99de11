"""The peaks of the estimate, and which of them are significant."""

import numpy as np

from .... import engine
from ....datasets import Column
from ....engine import Density, NormalMixture, Sample, Support
from ....engine.arrays import Floats
from ....engine.density.estimate import PEAK_FALL
from ....engine.errors import counted, listed
from ....engine.results import SizerMap
from ...core.formatting import format_place
from ...core.record import ExportedTable, Results, paragraph
from ...plots import theme
from ...plots.marks import Axis, Plot, Points
from ...shared.sizer import threshold_methods
from .curves import Curves
from .drawing import with_marks


def sizer(sample: Sample, h_range: tuple[float, float], kernel: str, support: Support) -> SizerMap:
    """The SiZer map covers every bandwidth, so it does not change with h."""
    return engine.density_sizer(sample, h_range, kernel, support=support)


def significant_modes(sizer: SizerMap, density: Density) -> Floats:
    return sizer.significant_modes(density.modes, density(density.modes), density.bandwidth)


def peaks(density: Density, x_axis: Axis, kernel: str) -> Floats:
    """The modes to mark. The uniform kernel gives a step function, so none are marked for it."""
    return density.modes[x_axis.holds(density.modes) & (kernel != "uniform")]


def peak_plot(
    estimate_plot: Plot, density: Density, peaks: Floats, significant_modes: Floats
) -> Plot:
    sure, other = np.intersect1d(peaks, significant_modes), np.setdiff1d(peaks, significant_modes)
    dots = Points(theme.ESTIMATE, sure, density(sure), size=10, label="Significant peak")
    rings = Points(theme.DOUBTFUL, other, density(other), size=8, label="Other peak")
    return with_marks(estimate_plot, "Density estimate", dots, rings)


def shape_reading(
    density: Density, peaks: Floats, significance_reading: str, kernel: str, h_text: str
) -> str:
    start = f"With {h_text} the estimate"
    if kernel == "uniform":
        return f"{start} is a step function, because the uniform kernel is a rectangle."
    hidden = len(density.modes) - len(peaks)
    more = f", and {hidden:,} more outside the plot" if hidden else ""
    return paragraph(f"{start} has {counted(len(peaks), 'peak')}{more}.", significance_reading)


def significance_reading(density: Density, significant_modes: Floats, heap_reading: str) -> str:
    total, count = len(density.modes), len(significant_modes)
    if total <= 1:
        which = "It is" if count else "It is not"
    elif count == total:
        which = "Both are" if total == 2 else "All of them are"
    else:
        which = {0: "None of them is", 1: "Only 1 is"}.get(count, f"Only {count} are")
    return paragraph(f"{which} statistically significant." if total else "", heap_reading)


def heap_reading(density: Density, significant_modes: Floats, column: Column) -> str:
    """A spike on a heaped value is no accident of sampling, but it may be one of recording."""
    near = density.bandwidth * density.kernel.sd / 2
    heaps = [at for at in density.heaps[0] if (np.abs(significant_modes - at) < near).any()]
    if not heaps:
        return ""
    span = float(np.ptp(density.sample.extent.bulk))
    places = listed([format_place(at, column, span) for at in heaps])
    if len(heaps) > 1:
        return f"The peaks at {places} are heaped values, so check how they were recorded."
    return f"The peak at {places} is a heaped value, so check how it was recorded."


def results(results: Results, significant_modes: Floats) -> Results:
    return results | {"significant_modes": significant_modes}


def peak_methods() -> str:
    return (
        "A peak was defined as a local maximum of the curve on its grid, from which the curve fell "
        f"on both sides by at least {PEAK_FALL:.0%} of its greatest height. Spikes on heaped "
        "values did not count towards that height."
    )


def significance_methods(sizer: SizerMap) -> str:
    return (
        "The significance of peaks was judged by SiZer, from the slopes of Gaussian kernel "
        f"estimates. {threshold_methods(sizer)} The number of significant peaks was one more than "
        "the number of valleys with a significant fall and a significant rise, or zero if no slope "
        "was significant. The largest such number at the bandwidth used, or at any larger one, "
        "was reported."
    )


def peak_table(
    curves: Curves, significant_modes: Floats, truth: NormalMixture | None = None
) -> ExportedTable:
    modes = [density.modes for density in curves.densities.values()]
    columns = curves.heights(modes, truth)
    if not curves.group:
        columns.append(("Significant", np.isin(modes[0], significant_modes)))
    return ExportedTable("peaks", "The peaks of the estimated density", columns)
