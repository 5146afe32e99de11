"""The setting `ridge`, and the sentences that say which ridge was used and why."""

from typing import Any

from ....datasets import Question
from ....engine import CanonicalCorrelations, Notice, TwoSets
from ....engine.relations.ridge import LARGEST_RIDGE, SMALLEST_RIDGE
from ...core.settings import Amount, serialize
from ...core.view import SliderRange

RIDGE_FORMULA = (
    r"\rho = \max_{a,\,b}\ \dfrac{a^\top R_{xy}\, b}"
    r"{\sqrt{a^\top (R_{xx} + \lambda I)\, a \;\; b^\top (R_{yy} + \lambda I)\, b}}"
)


class Ridge(Amount):
    """Its slider is logarithmic, so a ridge of 0 is one of its rules."""

    def number_from(self, text: str) -> Any:
        return super().number_from(text) or "none"


def ridge_slider(sets: TwoSets, ridge: float | str) -> SliderRange:
    marks = {"auto": sets.automatic_ridge} if sets.automatic_ridge else {}
    return SliderRange(SMALLEST_RIDGE, LARGEST_RIDGE, sets.ridge_of(ridge) or None, marks)


def ridge_setting() -> Ridge:
    return Ridge(
        "Ridge λ",
        "A ridge stabilises the weights when there are many variables for each observation. "
        "Automatic adds one only if ordinary CCA is degenerate. CV chooses it by cross-validation.",
        SMALLEST_RIDGE,
        LARGEST_RIDGE,
        log=True,
        rules={"auto": "Automatic", "cv": "CV", "none": "None"},
        default="auto",
        follows=["data"],
        slider=ridge_slider,
    )


def why_degenerate(sets: TwoSets) -> str:
    """Return the reason for an automatic ridge, as a clause."""
    if sets.is_crowded:
        return f"there are {len(sets.names):,} variables and only {sets.n:,} observations"
    return "some variables are exact linear combinations of others"


def ridge_notices(sets: TwoSets, cca: CanonicalCorrelations, ridge: float | str) -> list[Notice]:
    """Name an automatic ridge. Where the observations are few, offer one."""
    if ridge == "auto" and cca.ridge:
        message = f"A ridge of λ = {cca.ridge:g} was added, because {why_degenerate(sets)}."
        if sets.obstacle:
            return [*cca.notices, Notice("ridge", message)]
        return [*cca.notices, Question("ridge", message, (), "ridge", {"none": "use no ridge"})]
    offer = {serialize(sets.shrinkage_ridge): "add a ridge"} if cca.notices else {}
    return [
        Question(each.code, each.message, (), "ridge", offer) if each.code == "few_rows" else each
        for each in cca.notices
    ]


def describe_ridge(sets: TwoSets, cca: CanonicalCorrelations, ridge: float | str) -> str:
    if not cca.ridge:
        return "Cross-validation of a ridge chose none." if ridge == "cv" else ""
    how = {
        "auto": (
            f" A ridge was needed, as {why_degenerate(sets)}. Its size was Schäfer and Strimmer’s "
            "shrinkage estimate for the correlations within the sets."
        ),
        "cv": (
            f" Of {SMALLEST_RIDGE:g} to {LARGEST_RIDGE:g} and none, this ridge gave the largest "
            "cross-validated first correlation, which is therefore slightly optimistic."
        ),
    }
    return (
        f"A ridge of λ = {cca.ridge:g} was added to the diagonal of each set’s correlation matrix "
        f"(regularised CCA).{how.get(str(ridge), '')}"
    )
