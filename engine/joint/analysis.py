"""The density of several columns in one call: the bounds, the scales and the bandwidth."""

from ..density.support import UNBOUNDED, choose_support
from ..frames import Table, columns_of, is_date
from .cloud import Cloud, Sphered
from .estimate import JointDensity
from .rules import choose_factor


def multivariate_kde(
    data: Table,
    bandwidth: float | str = "plug-in",
    form: str = "full",
    *,
    scale: str = "auto",
    bounds: bool = True,
) -> JointDensity:
    """Estimate the joint density of several columns, with a Gaussian kernel.

    Rows with a missing value are left out. To give the bandwidth matrix itself, use `joint_kde`.

    Parameters
    ----------
    data : data frame, dictionary of columns or 2-D array
        Columns of numbers or dates.
    bandwidth : float or str
        The kernel's standard deviation along each column, as a share of that column's own. The
        rules "plug-in" and "scott" choose it from the data.
    form : str
        A "full" kernel slants with the data. A "product" kernel lies along the axes.
    scale : str
        "linear" or "log". "auto" takes a log scale for each strongly skewed column.
    bounds : bool
        Whether the estimate stops at 0 along a column with no negative value, at 1 for shares, and
        at 100 for percentages.

    Returns
    -------
    JointDensity
        Call it with rows of points for the density there. It has the bandwidth `matrix`, each
        column's `marginal(j)`, and `anomalies(count)`, the observations of least density.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> density = engine.multivariate_kde(datasets.load("faithful").frame())
    >>> density
    Multivariate kernel density estimate
      Observations:     272
      Bandwidth factor: 0.2417 (Plug-in rule)
    <BLANKLINE>
    Column     Kernel sd   Scale  Reflected at
    eruptions     0.2759  linear             -
    waiting        3.286  linear             -
    >>> density([[2, 55], [3, 70]]).round(4)
    array([0.0255, 0.0024])
    """
    columns = columns_of(data, "x")
    cloud = Cloud(columns)
    supports = [
        UNBOUNDED if is_date(column) else choose_support(sample, scale, natural=bounds)
        for sample, column in zip(cloud.samples, columns.values(), strict=True)
    ]
    sphered = Sphered(cloud, cloud.scaled(supports).shape(form), supports)
    if not isinstance(bandwidth, str):
        return JointDensity(sphered, float(bandwidth))
    chosen = choose_factor(sphered, bandwidth)
    return JointDensity(sphered, chosen.value, rule=bandwidth, notices=chosen.notices)
