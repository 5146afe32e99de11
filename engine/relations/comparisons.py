"""Which groups differ: pairwise comparisons, and simple effects after an interaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import sqrt

import numpy as np
from scipy.linalg import orth
from scipy.optimize import brentq
from scipy.special import chdtri, fdtr, ncfdtr, ndtri, stdtrit

from ..arrays import Floats, Result, as_floats
from ..errors import Refusal, quoted, require_choice
from ..multivariate.significance import FTest
from ..progress import checkpoint
from ..summaries import facts, fixed, p_values, significant, summary, table
from .corrections import CORRECTIONS, bonferroni, holm, tukey_critical_t, tukey_p_values
from .estimates import CONFIDENCE, Estimates, estimates
from .linear_model import LinearModel
from .marginal_means import Analysis, FactorGrid, factors_of
from .term_tests import TermTest, can_be_tested, term_test

MOST_PAIRS, MOST_DIFFERENCES = 3000, 20_000
"""The second limit is on pairs times responses."""
_LARGE_T_SQUARED = 1e4


@dataclass(frozen=True, eq=False)
class Differences(Result):
    """The first group's mean less the second's, with an entry for each response."""

    estimates: Floats
    standard_errors: Floats
    dfs: Floats
    t: Floats
    p_values: Floats
    corrected_p_values: Floats
    """Corrected for the pairs of the same response, at the same levels of any other factors."""
    lower: Floats
    upper: Floats
    """The ends of 95% intervals that hold for all those pairs together."""
    d: Floats
    """Cohen's d: the difference in residual standard deviations."""
    d_lower: Floats
    d_upper: Floats
    """The ends of a 95% interval for each d by itself."""


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """Two groups, compared on all the responses together and on each alone."""

    groups: tuple[str, str]
    at: Mapping[str, str]
    """For a simple effect, the level of each other factor of the interaction."""
    joint: TermTest
    corrected_p_value: float
    """That of the joint test, corrected for the pairs that have the same `at`."""
    distance: float
    """Mahalanobis' D between the two means, in residual standard deviations."""
    distance_interval: tuple[float, float]
    differences: Differences

    @property
    def name(self) -> str:
        """Such as "A − B", or "A − B (female)" for a simple effect."""
        pair = " − ".join(self.groups)
        return f"{pair} ({', '.join(self.at.values())})" if self.at else pair

    @property
    def f(self) -> float:
        return self.joint.test.f

    @property
    def p_value(self) -> float:
        """That of the joint test, not corrected."""
        return self.joint.test.p_value


@dataclass(frozen=True, eq=False)
class SimpleEffect(Result):
    """The test of one factor of an interaction, at fixed levels of the others."""

    at: Mapping[str, str]
    joint: TermTest
    corrected_p_value: float
    """Corrected for the number of simple effects."""


@dataclass(frozen=True, eq=False)
class Comparisons(Result):
    """All the pairs of a factor's levels."""

    factor: str
    pairs: tuple[Comparison, ...]
    simple_effects: tuple[SimpleEffect, ...]
    """Empty for a main effect."""
    untested: int
    """The number of pairs that could not be compared, because of empty cells."""
    correction: str
    joint_correction: str
    """Tukey's method applies to one response only, so Holm's replaces it in the joint tests."""

    def __str__(self) -> str:
        tests = [pair.joint.test for pair in self.pairs]
        columns = {
            "D": fixed([pair.distance for pair in self.pairs], 2),
            "F": fixed([test.f for test in tests], 2),
            "df1": [significant(test.df1) for test in tests],
            "df2": [significant(test.df2) for test in tests],
            "p-value": p_values([test.p_value for test in tests]),
            "Corrected": p_values([pair.corrected_p_value for pair in self.pairs]),
        }
        about = {"Correction": self.joint_correction.title(), "Not testable": self.untested or ""}
        title = facts(f"Pairwise comparisons of {quoted(self.factor)}", about)
        return summary(title, table("Pair", [pair.name for pair in self.pairs], columns))

    @property
    def simple_correction(self) -> str:
        """The correction of the `simple_effects`, to which Tukey's method does not apply."""
        return "holm" if self.correction == "tukey" else self.correction


@dataclass(frozen=True, eq=False)
class _Contrast:
    groups: tuple[str, str]
    map: Floats
    weights: Floats | None
    """Those of the repeated measures, which make a single response of them."""
    model: LinearModel


def pairwise_comparisons(
    result: Analysis, term: str, *, factor: str | None = None, correction: str = "tukey"
) -> Comparisons:
    """Compare every pair of groups of a term, by their estimated marginal means.

    The tests are robust or classical, as those of the `result` are.

    Parameters
    ----------
    result : Manova or RepeatedMeasures
    term : str
        The name of a main effect or of an interaction.
    factor : str, optional
        For an interaction, the factor whose levels are compared at each level of the others. The
        default is the first.
    correction : str
        "tukey", "holm" or "bonferroni". The last two have Bonferroni's intervals.

    Returns
    -------
    Comparisons
        Each of its `pairs` has `groups`, the joint test's `f`, `p_value` and `corrected_p_value`,
        Mahalanobis' `distance`, and the `differences` in each response.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("baumann").frame()
    >>> after, before = frame.filter(like="post"), frame.filter(like="pre")
    >>> result = engine.manova(after, frame["group"], covariates=before)
    >>> engine.pairwise_comparisons(result, "group")
    Pairwise comparisons of “group”
      Correction: Holm
    <BLANKLINE>
    Pair              D     F  df1  df2  p-value  Corrected
    Basal − DRTA   1.64  9.48    3   59  <0.0001    <0.0001
    Basal − Strat  1.70  9.85    3   59  <0.0001    <0.0001
    DRTA − Strat   1.10  4.27    3   59   0.0085     0.0085
    """
    require_choice("correction", correction, CORRECTIONS)
    grid, factors = FactorGrid(result), factors_of(result, term)
    factor = factors[0] if factor is None else factor
    require_choice("factor", factor, factors)
    places, labels = grid.combinations([f for f in factors if f != factor]), grid.labels[factor]
    wanted = len(places) * len(labels) * (len(labels) - 1) // 2
    responses = 1 if grid.within else len(result.names)
    if wanted > min(MOST_PAIRS, MOST_DIFFERENCES // responses):
        raise Refusal(
            f"{wanted:,} pairs are too many to compare. Choose a simpler term, or fewer responses."
        )

    pairs: list[Comparison] = []
    simple: list[tuple[Mapping[str, str], TermTest]] = []
    for at in places:
        family = []
        for i, j in combinations(range(len(labels)), 2):
            checkpoint()
            if found := grid.difference({**at, factor: i}, {**at, factor: j}):
                model = result.model if found[1] is None else result.model.combined(found[1])
                if found[1] is None or can_be_tested(model):
                    family.append(_Contrast((labels[i], labels[j]), *found, model))
        if family:
            pairs += _compared(family, grid.named(at), correction)
            if at and (overall := _simple_effect(factor, result.model, family)):
                simple.append((grid.named(at), overall))

    corrected = _corrected(np.array([test.test.p_value for _, test in simple]), correction)
    effects = (SimpleEffect(*each, float(p)) for each, p in zip(simple, corrected, strict=True))
    is_single = all(len(pair.differences.t) == 1 for pair in pairs)
    joint = "holm" if correction == "tukey" and not is_single else correction
    return Comparisons(factor, (*pairs,), (*effects,), wanted - len(pairs), correction, joint)


def _corrected(p: Floats, correction: str) -> Floats:
    return bonferroni(p) if correction == "bonferroni" else holm(p)


def _compared(
    family: Sequence[_Contrast], at: Mapping[str, str], correction: str
) -> list[Comparison]:
    """Test the pairs whose p-values are corrected together."""
    found = Estimates.stacked([estimates(each.model, each.map[None]) for each in family])
    if correction == "tukey":
        means = len({label for each in family for label in each.groups})
        corrected = tukey_p_values(found.t, means, found.dfs)
        critical = tukey_critical_t(1 - CONFIDENCE, means, found.dfs)
    else:
        corrected = _corrected(found.p_values, correction)
        critical = as_floats(-stdtrit(found.dfs, (1 - CONFIDENCE) / (2 * len(family))))

    # The interval of d also allows for the error of the standard deviation.
    error_df = family[0].model.error_df
    sds = np.sqrt([each.model.error.diagonal() / error_df for each in family])
    d = found.values / sds
    d_errors = np.sqrt((found.standard_errors / sds) ** 2 + d**2 / (2 * error_df))
    d_margins, margins = Estimates(d, d_errors, found.dfs).margins, critical * found.standard_errors
    columns = (
        *(found.values, found.standard_errors, found.dfs, found.t, found.p_values, corrected),
        *(found.values - margins, found.values + margins, d, d - d_margins, d + d_margins),
    )

    tests = [term_test("", each.model, orth(each.map[:, None])) for each in family]
    joint = _corrected(np.array([each.test.p_value for each in tests]), correction)
    if d.shape[1] == 1:
        joint = corrected[:, 0]
    pairs = []
    for k, (each, tested) in enumerate(zip(family, tests, strict=True)):
        distance = sqrt(tested.tests["roy"].statistic * error_df * (each.map @ each.map))
        interval = _distance_interval(distance, tested.test)
        differences = Differences(*(column[k] for column in columns))
        pairs.append(
            Comparison(each.groups, at, tested, float(joint[k]), distance, interval, differences)
        )
    return pairs


def _simple_effect(name: str, model: LinearModel, family: Sequence[_Contrast]) -> TermTest | None:
    """Test that all the differences of a family are zero."""
    if weights := [each.weights for each in family if each.weights is not None]:
        model = model.combined(orth(np.hstack(weights), rcond=1e-8))
    basis = orth(np.column_stack([each.map for each in family]), rcond=1e-8)
    return term_test(name, model, basis) if can_be_tested(model) else None


def _distance_interval(distance: float, test: FTest) -> tuple[float, float]:
    """The 95% interval for Mahalanobis' D, from the noncentral distribution of its F."""
    t_squared = test.f * (test.df2 + test.df1 - 1) * test.df1 / test.df2

    def end(probability: float) -> float:
        if t_squared > _LARGE_T_SQUARED:
            return _large_noncentrality(test, probability)
        if not fdtr(test.df1, test.df2, test.f) > probability:
            return 0
        most = 12 * (t_squared + 20)
        return brentq(lambda at: _noncentral(test, at) - probability, 0, most)

    low, high = end((1 + CONFIDENCE) / 2), end((1 - CONFIDENCE) / 2)
    unit = distance / sqrt(t_squared) if t_squared else 0
    return unit * sqrt(low), unit * sqrt(high)


def _noncentral(test: FTest, noncentrality: float) -> float:
    """The chance of a smaller F. SciPy gives NaN where that is too small to compute."""
    return float(np.nan_to_num(ncfdtr(test.df1, test.df2, noncentrality, test.f)))


def _large_noncentrality(test: FTest, probability: float) -> float:
    """An end of the interval where the numerator of F is so large that its root is normal."""
    root = sqrt(test.f * test.df1)
    scale = sqrt(chdtri(test.df2, probability) / test.df2)
    shift = np.hypot(root * (scale - 1), ndtri(probability))
    return float(max(root + np.copysign(shift, 0.5 - probability), 0) ** 2)
