"""A lab opened on a table with only its columns named, as the benchmarks of defaults need it."""

from smoothlab.dashboard.notebook import opened as open_lab

LABS = ("smoothing-spline", "local", "splines", "additive")


def opened(lab, frame):
    """The lab's results for the second column against the first. It sees any other columns too."""
    x, y = frame.columns[:2]
    columns = {"columns": [x], "y": y} if lab == "additive" else {"x": x, "y": y}
    return open_lab(lab, frame, columns).results()
