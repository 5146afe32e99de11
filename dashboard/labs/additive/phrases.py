"""Names and phrases that several views of additive models use."""

from collections.abc import Sequence
from math import floor, isfinite, isinf, log10

from ....engine import AdditiveFit, Inputs
from ....engine.distributions import Distribution
from ....engine.errors import listed
from ....engine.multivariate.significance import FTest
from ....engine.terms.cyclic import DAY, WEEK, YEAR
from ....engine.terms.term import TermBasis
from ...core.formatting import format_decimal, format_df, format_significant, p_is
from ...plots.abridged import Abridged

_DURATIONS = {DAY: "1 day", WEEK: "1 week", YEAR: "1 year"}
_MOST_PLACES = 6


def period_words(period: float, is_date: bool) -> str:
    return _DURATIONS.get(period, f"{period:g} days") if is_date else f"{period:g}"


def term_name(basis: TermBasis) -> str:
    return (" by " if basis.group else " × ").join(each.name for each in basis.variables)


def ratio_name(distribution: Distribution) -> str:
    """Return what the exponential of a coefficient is, or nothing if the model has no link."""
    if distribution.name == "gamma":
        return "Ratio of means"
    return {"log-odds": "Odds ratio", "log": "Rate ratio"}.get(distribution.link_name, "")


def held_values(inputs: Inputs, names: Sequence[str] = ()) -> str:
    """Return the values at which these predictors, or all, are held."""
    variables = [inputs[name] for name in names or inputs.predictors]
    is_used = {
        "the median": any(not each.labels for each in variables),
        "the most common category": any(each.labels and not each.is_random for each in variables),
        "an average subject": any(each.is_random for each in variables),
    }
    return listed([words for words in is_used if is_used[words]], "or")


def averaged_over(fit: AdditiveFit, group: str) -> list[str]:
    """Return the predictors along which the differences between these groups change."""
    return [name for name, basis in fit.bases.items() if basis.group and basis.group.name == group]


def with_interval(
    estimate: float, lower: float, upper: float, *, is_ratio: bool = False
) -> tuple[str, str]:
    """Return an estimate and its interval, with the decimal places that the interval supports.

    >>> with_interval(17.52, -4.87, 39.91), with_interval(0.8012, 0.7049, 0.9107, is_ratio=True)
    (('17.5', '−4.9 to 39.9'), ('0.80', '0.70 to 0.91'))
    """
    numbers, half = (estimate, lower, upper), min(upper - estimate, estimate - lower)
    places = 2 - floor(log10(2 * half)) if half > 0 and isfinite(half) else 2 * _MOST_PLACES
    if is_ratio:
        places = max(places - 1, 2)
    texts = [format_significant(each) for each in numbers]
    if places <= _MOST_PLACES and max(map(abs, numbers)) < 1e7:
        texts = [format_decimal(each, max(places, 0)) for each in numbers]
    return texts[0], Abridged(f"{texts[1]} to {texts[2]}", {"lower": lower, "upper": upper})


def statistic_of(test: FTest) -> float:
    """Return F, or χ² where the variance is known."""
    return test.f * test.df1 if isinf(test.df2) else test.f


def statistic_is(test: FTest) -> str:
    """Return a test as a paper states it."""
    if isinf(test.df2):
        statistic = f"χ²({format_df(test.df1)}) = {format_decimal(statistic_of(test), 1)}"
    else:
        statistic = f"F({format_df(test.df1)}, {format_df(test.df2)}) = {format_decimal(test.f)}"
    return f"{statistic}, {p_is(test.p_value)}"


def interval_methods(fit: AdditiveFit, intervals: str) -> str:
    """Return the sentences of a methods paragraph on how some `intervals` were computed."""
    df = fit.uncertainty.df
    quantile = "the normal quantile" if isinf(df) else f"Student’s t on {format_decimal(df, 1)} df"
    source, assumed = "the posterior covariance of the coefficients", "the noise model above"
    if fit.noise.subjects:
        assumed = "independent subjects"
        source = (
            "a sandwich covariance matrix clustered by subject, which was corrected for the number "
            "and the leverage of the subjects and included the posterior allowance for smoothing "
            "bias"
        )
    elif fit.noise.kind == "constant":
        assumed = "independent observations"
        if not fit.distribution.link_name:
            assumed = "independent noise with constant variance"
            assumed += "" if fit.inputs.sizes.weights is None else " for each unit of weight"
    if any(basis.kind == "random" for basis in fit.bases.values()):
        assumed += ", given the random effects"
    return f"{intervals} were computed from {source}, with {quantile}. They assumed {assumed}."
