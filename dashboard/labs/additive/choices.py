"""What was chosen for each term. A term without a choice has the kind that suits its column."""

from typing import Any, NamedTuple

from ....engine.terms.inputs import MOST_PREDICTORS
from ...core.settings import Several, serialize

KINDS = {"smooth": "Smooth", "linear": "Linear", "categorical": "Categorical", "ordered": "Ordered"}
GROUPED, SMOOTHNESS = ("categorical", "ordered"), ("df", "trace", "lam")
MOST_DF = 60
_AMOUNTS = {"df": (1, MOST_DF), "trace": (2, MOST_DF), "lam": (1e-250, 1e250)}


class TermChoice(NamedTuple):
    name: str
    how: str
    """One of `KINDS`. For a smooth term it can be one of `SMOOTHNESS`, with an `amount`."""
    amount: float | None = None


class TermChoices(Several[TermChoice]):
    most = MOST_PREDICTORS

    def __init__(self) -> None:
        doc = "The type or the smoothness of each term that you set by hand."
        super().__init__("Terms", doc, section="plot", follows=["data"])

    @property
    def expects(self) -> str:
        return (
            "a column name, a colon and one of smooth, linear, categorical, ordered, df=NUMBER (1 "
            f"to {MOST_DF}), trace=NUMBER (2 to {MOST_DF}) or lam=NUMBER, such as Wind:df=4"
        )

    def accepts(self, value: Any) -> bool:
        return all(
            how in KINDS
            if amount is None
            else how in _AMOUNTS and _AMOUNTS[how][0] <= amount <= _AMOUNTS[how][1]
            for _, how, amount in value
        )

    def from_text(self, text: str) -> Any:
        name, choice = text.rsplit(":", 1)
        how, equals, amount = choice.partition("=")
        return (TermChoice(name, how, float(amount) if equals else None),)

    def to_texts(self, value: Any) -> list[str]:
        return [
            f"{name}:{how}" + ("" if amount is None else f"={serialize(amount)}")
            for name, how, amount in value
        ]
