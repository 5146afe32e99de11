"""The coefficients of an additive model that have a meaning of their own, as `glm` lists them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import stdtr

from ..arrays import Floats
from ..errors import Refusal, quoted
from ..summaries import p_values, significant, table
from ..terms.term import TermBasis
from .scoring import Scoring
from .system import Solution
from .uncertainty import Uncertainty

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class Coefficient:
    """On the scale of the link, with a 95% interval."""

    term: str
    level: str
    """The category, or the group whose slope this is, or nothing."""
    reference: str
    """The category that it is compared with, or nothing."""
    estimate: float
    standard_error: float
    lower: float
    upper: float
    p_value: float

    @property
    def label(self) -> str:
        level = f"{self.level} - {self.reference}" if self.reference else self.level
        return f"{self.term}: {level}" if level else self.term

    @property
    def ratios(self) -> Floats:
        """Under a link, the odds ratio or the rate ratio, and the ends of its interval."""
        return np.exp(np.minimum([self.estimate, self.lower, self.upper], 700))


def contrast_rows(basis: TermBasis, reference: str | None) -> dict[str, Floats]:
    """The combinations of an unpenalised term's functions that give its coefficients, by level."""
    if labels := basis.variable.labels:
        rows = dict(zip(labels, basis.functions(basis.variable.distinct[0]), strict=True))
        first = rows.pop(_reference(basis, reference))
        return {label: row - first for label, row in rows.items()}
    ends = np.array(basis.variable.extent.whole)
    points = {"": ends}
    if group := basis.group:
        points = {name: np.column_stack([ends, [k, k]]) for k, name in enumerate(group.labels)}
    return {
        name: np.diff(basis.functions(at), axis=0)[0] / np.ptp(ends) for name, at in points.items()
    }


def coefficients(
    scoring: Scoring, found: Solution, uncertainty: Uncertainty, references: Mapping[str, str]
) -> list[Coefficient]:
    """The intercept is for the reference categories, and for 0 in each plain linear term."""
    design = scoring.design
    intercept = np.eye(1, len(found.penalties))[0]
    rows: dict[tuple[str, str, str], Floats] = {(INTERCEPT, "", ""): intercept}
    for name, basis in design.bases.items():
        if basis.kind not in ("linear", "categorical"):
            continue
        own, labels = design.layout.members[name], basis.variable.labels
        reference = _reference(basis, references.get(name)) if labels else ""
        if not basis.group:
            origin = np.array([labels.index(reference) if labels else 0.0])
            intercept[own] = basis.functions(origin)[0]
        for level, row in contrast_rows(basis, reference).items():
            rows[name, level, reference] = np.zeros(len(own))
            rows[name, level, reference][own] = row

    def estimated(key: tuple[str, str, str], row: Floats) -> Coefficient:
        estimate = float(row @ found.coefficients) + (scoring.level if row is intercept else 0)
        error = sqrt(max(float(row @ uncertainty.given_lams @ row), 1e-300))
        reach, p_value = (
            uncertainty.multiplier * error,
            2 * stdtr(uncertainty.df, -abs(estimate) / error),
        )
        return Coefficient(
            *key, estimate, error, estimate - reach, estimate + reach, float(p_value)
        )

    return [estimated(key, row) for key, row in rows.items()]


def coefficient_table(found: Sequence[Coefficient]) -> str:
    columns = {
        "Estimate": [significant(each.estimate) for each in found],
        "Std. error": [significant(each.standard_error) for each in found],
        "Lower 95%": [significant(each.lower) for each in found],
        "Upper 95%": [significant(each.upper) for each in found],
        "p-value": p_values([each.p_value for each in found]),
    }
    return table("Coefficient", [each.label for each in found], columns) if found else ""


def _reference(basis: TermBasis, asked: str | None) -> str:
    variable = basis.variable
    if asked and asked not in variable.labels:
        raise Refusal(
            f"{quoted(variable.name)} has no category {quoted(asked)} to compare the others with. "
            f"It has {quoted(*variable.labels)}."
        )
    return asked or variable.labels[0]
