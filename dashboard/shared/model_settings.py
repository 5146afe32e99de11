"""What a lab that fits y assumes of it: its family, its subjects and its noise."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ...datasets import Table, possible_subjects, subject_codes
from ...engine.arrays import Floats
from ...engine.distributions import Binomial, Distribution, NegativeBinomial
from ...engine.errors import quoted
from ..core.formatting import format_significant
from ..core.settings import Choice, MenuName

FAMILIES = {
    "gaussian": "Gaussian",
    "binomial": "Binomial (yes or no)",
    "poisson": "Poisson (counts)",
    "negative-binomial": "Negative binomial (counts)",
    "gamma": "Gamma (positive amounts)",
}
NOISE_MODELS = {
    "constant": "Constant",
    "varying": "Varying in size",
    "serial": "Serially correlated",
    "serial-varying": "Serial and varying",
}


class SubjectName(MenuName):
    """Any column, or one of the two `rules`."""

    rules = {"auto": "Automatic", "none": "None"}

    def offered(self, table: Table) -> Collection[str]:
        return [name for name in table.every if name not in self.rules]

    def from_text(self, text: str) -> Any:
        return text or "none"


def family_setting(more_options: Mapping[str, str] | None = None) -> Choice[str]:
    return Choice(
        "Family",
        "The distribution of y around the curve. It keeps a probability between 0 and 1, and a "
        "mean count above 0.",
        {"auto": "Automatic", **FAMILIES, **(more_options or {})},
        section="more",
        follows=["data", "y"],
        refits=True,
    )


def subject_setting() -> SubjectName:
    return SubjectName(
        "Subject",
        "The column that says which person, animal or site each row was measured on. Observations "
        "of one subject are not independent, so they say less than as many subjects would.",
        default="auto",
        section="more",
        follows=["data"],
        when=lambda table, subject: subject != "auto" or len(table.every) > 2,
    )


def noise_model_setting() -> Choice[str]:
    return Choice(
        "Noise model",
        "What the confidence bands and the automatic smoothness assume of the noise.",
        {"auto": "Automatic", **NOISE_MODELS},
        section="more",
        when=lambda subject: subject in SubjectName.rules,  # a named subject replaces the model
    )


def subject_candidates(
    table: Table, subject: str, noise_model: str, predictors: Sequence[str], used: Collection[str]
) -> dict[str, Floats]:
    """The labels of the column that `subject` names, or else of those that `auto` should test."""
    names = [] if subject in ("auto", "none") else [subject]
    if subject == "auto" and noise_model == "auto":
        names = possible_subjects(table, predictors, used)
    return {name: subject_codes(table, name) for name in names}


def family_reading(distribution: Distribution, y: str, event: str = "") -> str:
    """A sentence that names the family, unless it is Gaussian. `event` is the label of a yes."""
    if isinstance(distribution, Binomial):
        event = quoted(event) if event else f"{distribution.high:z.15g}"
        if not distribution.is_a_share:
            return (
                f"The model is for the probability that {quoted(y)} is {event} (binomial family)."
            )
        return f"The fit is the probability that {quoted(y)} is {event} (binomial family)."
    if isinstance(distribution, NegativeBinomial):
        return (
            f"{quoted(y)} is fitted as overdispersed counts (negative binomial family, "
            f"θ = {format_significant(distribution.theta, 2)})."
        )
    return {
        "poisson": f"{quoted(y)} is fitted as counts (Poisson family).",
        "gamma": f"{quoted(y)} is fitted as positive amounts (gamma family, log link).",
    }.get(distribution.name, "")


def subject_reading(subject: str, count: int) -> str:
    return (
        f"The model allows for repeated observations of {count:,} subjects, in {quoted(subject)}."
    )
