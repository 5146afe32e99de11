"""Words that several views of a smoother use, most of them in the methods paragraph."""

from ....engine import (
    GlobalPolynomial,
    LocalPolynomial,
    Loess,
    NearestNeighbours,
    RegressionSpline,
    Sample,
    SmoothingSpline,
    Tunable,
)
from ....engine.demos import KnownCurve
from ....engine.errors import counted, listed
from ....engine.smoothers.sweeps import RISK_POINTS
from ...core.formatting import format_significant
from ...core.settings import serialize
from .pairs import Pairs

_LOCAL_DEGREES = ("constant", "linear", "quadratic", "cubic")
_PIECES = ("constant", "straight", "quadratic", "cubic")
AGREED = ("value", "slope", "curvature")
_BASES = {"bspline": "B-splines", "power": "truncated powers"}


def family_words(family: Tunable, sample: Sample) -> str:
    """What follows “smoothed by”."""
    match family:
        case Loess():
            return f"LOESS, with local {_LOCAL_DEGREES[family.degree]} fits and tricube weights"
        case LocalPolynomial():
            kernel = family.kernel
            kernel = kernel.capitalize() if kernel in ("gaussian", "epanechnikov") else kernel
            alias = " (Nadaraya-Watson)" if family.degree == 0 else ""
            return (
                f"local {_LOCAL_DEGREES[family.degree]} regression{alias} with the {kernel} kernel"
            )
        case NearestNeighbours():
            return "the mean of the k nearest rows, and of any others as near as the k-th"
        case SmoothingSpline():
            knots = "a knot at every distinct x"
            if family.knots is not None and family.knots < len(sample.values) - 2:
                knots = f"{counted(family.knots, 'interior knot')} at quantiles of the distinct x"
            return f"a cubic smoothing spline with {knots}"
        case RegressionSpline():
            return _spline_words(family, sample)
    assert isinstance(family, GlobalPolynomial)
    return "least squares on one polynomial"


def _spline_words(family: RegressionSpline, sample: Sample) -> str:
    if not family.knots:
        piece = "straight" if family.basis == "natural" else _PIECES[family.degree]
        return f"least squares on a spline of one {piece} piece"
    if family.basis == "natural":
        kind = "a natural cubic spline, which is straight beyond the data"
    else:
        agreed = listed(AGREED[: family.constraints_per_knot])
        joined = f"agreed in {agreed} at each knot" if agreed else "were free to jump at each knot"
        kind = f"{_BASES[family.basis]}, whose {_PIECES[family.degree]} pieces {joined}"
    if isinstance(family.knots, tuple):
        return f"least squares on {kind}"
    spacing = "at evenly spaced quantiles of x (type 7)"
    if family.spacing == "even":
        spacing = "evenly spaced over the range of x"
        if len(sample.extent.outliers):
            spacing += ", far values aside"
    return f"least squares on {kind}, with the knots {spacing}"


def parameter_words(pairs: Pairs, family: Tunable, *, is_given: bool = False) -> str:
    """A value that was given is stated in full, and any other to four digits."""
    value = serialize(family.value) if is_given else format_significant(family.value, 4)
    match family:
        case Loess():
            reached = counted(family.neighbours(pairs.sample.n), "row")
            return f"a span of {value} (windows reached the nearest {reached})"
        case LocalPolynomial():
            unit = " days" if pairs.x.is_date else ""
            meaning = "standard deviation" if family.kernel == "gaussian" else "half-width"
            return f"a bandwidth of {value}{unit} (the kernel’s {meaning})"
        case NearestNeighbours():
            return f"k = {family.value:,.0f}"
        case SmoothingSpline():
            return f"λ = {value}"
        case RegressionSpline():
            return counted(int(family.value), "interior knot")
    return f"degree {family.value:.0f}"


def risk_words(sample: Sample) -> str:
    some = f"{RISK_POINTS} of the rows’ x, evenly spaced in rank"
    return (
        "Bias and variance were computed exactly from the weights, the true curve and the true "
        f"noise, and averaged over {some if sample.n > RISK_POINTS else 'the rows’ x'}."
    )


def need_of_a_truth(title: str, truth: KnownCurve | None, family: str) -> str:
    """Return the `requirement` of a view that compares the fit with the true curve."""
    if not truth:
        return (
            f"“{title}” needs a known curve. Under Data, choose a simulation such as “Sine wave”."
        )
    if family not in ("auto", "gaussian"):
        return f"“{title}” needs Gaussian noise. Set the family to Automatic."
    return ""
