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
from ....engine.results import EquivalentKernel
from ....engine.smoothers.sweeps import RISK_POINTS
from ...core.formatting import format_significant
from ...core.settings import serialize
from .pairs import Pairs

DEGREE_NAMES = {0: "Constant", 1: "Linear", 2: "Quadratic", 3: "Cubic"}
AGREED = ("value", "slope", "curvature")
_BASES = {"bspline": "B-splines", "power": "truncated powers"}


def family_words(family: Tunable, sample: Sample) -> str:
    """Describe a smoother, in words that can follow “smoothed by”."""
    match family:
        case Loess():
            return (
                f"LOESS, with local {DEGREE_NAMES[family.degree].lower()} fits and tricube weights"
            )
        case LocalPolynomial():
            kernel = family.kernel
            kernel = kernel.capitalize() if kernel in ("gaussian", "epanechnikov") else kernel
            alias = " (Nadaraya-Watson)" if family.degree == 0 else ""
            return (
                f"local {DEGREE_NAMES[family.degree].lower()} regression{alias} with the {kernel} "
                "kernel"
            )
        case NearestNeighbours():
            return "the mean of the k nearest observations, including any tied with the k-th"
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
        piece = "linear" if family.basis == "natural" else DEGREE_NAMES[family.degree].lower()
        return f"least squares on a spline of one {piece} piece"
    if family.basis == "natural":
        kind = "a natural cubic spline, which is linear beyond the data"
    else:
        agreed = listed(AGREED[: family.constraints_per_knot])
        joined = f"had the same {agreed} at each knot" if agreed else "were not joined at the knots"
        kind = (
            f"{_BASES[family.basis]}, whose {DEGREE_NAMES[family.degree].lower()} pieces {joined}"
        )
    if isinstance(family.knots, tuple):
        return f"least squares on {kind}"
    spacing = "at evenly spaced quantiles of x (type 7)"
    if family.spacing == "even":
        spacing = "evenly spaced over the range of x"
        if len(sample.extent.outliers):
            spacing += " (excluding outliers)"
    return f"least squares on {kind}, with the knots {spacing}"


def parameter_words(pairs: Pairs, family: Tunable, *, is_given: bool = False) -> str:
    """Describe the smoothing parameter: in full if it `is_given`, and otherwise to four digits."""
    value = serialize(family.value) if is_given else format_significant(family.value, 4)
    match family:
        case Loess():
            reached = counted(family.neighbours(pairs.sample.n), "observation")
            return f"a span of {value} (each window contained the nearest {reached})"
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
    over = "the observed x"
    if sample.n > RISK_POINTS:
        over = f"{RISK_POINTS} of the observed x, evenly spaced in rank"
    return (
        "Bias and variance were computed exactly from the weights, the true curve and the true "
        f"noise, and averaged over {over}."
    )


def precision_words(kernel: EquivalentKernel) -> str:
    """Compare the variance of one fitted value with the variance of a mean."""
    count = kernel.effective_rows
    if count < 0.95:
        return "less precise than a single observation"
    if count < 1.05:
        return "as precise as a single observation"
    return f"as precise as a mean of {round(count, 1 if count < 10 else None):,.12g} observations"


def undefined_at(x: str) -> str:
    return f"The fit at x = {x} is undefined, because too few observations are near it."


def need_of_a_truth(title: str, truth: KnownCurve | None, family: str) -> str:
    """Return the `requirement` of a view that compares the fit with the true curve."""
    if not truth:
        return (
            f"“{title}” needs simulated data, whose true curve is known. Under Data, choose a "
            "simulation such as “Sine wave”."
        )
    if family not in ("auto", "gaussian"):
        return f"“{title}” needs Gaussian noise. Set Family to “Automatic”."
    return ""
