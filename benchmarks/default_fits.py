"""A lab opened on a table with only its columns named, as the benchmarks of defaults need it."""

from smoothlab.dashboard.labs import LABS as KINDS
from smoothlab.datasets import Source

LABS = ("smoothing-spline", "local", "splines", "additive")


def opened(lab, frame):
    """The lab's results for the second column against the first. It sees any other columns too."""
    x, y = frame.columns[:2]
    columns = {"columns": [x], "y": y} if lab == "additive" else {"x": x, "y": y}
    opened = KINDS[lab](upload=Source("Your table", frame))
    opened.update(data="upload", **columns)
    return opened.results()
