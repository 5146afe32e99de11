"""Phrases that several views use. These functions are helpers, and not stages."""

from ....datasets import SIMULATIONS, Column
from ....engine.extent import CORE_TAILS, FENCE
from ...core.formatting import format_significant, in_words

MISE = "mean integrated squared error (MISE)"
EXCESS = "Excess MISE is the proportion by which the MISE at a chosen h exceeds the minimum MISE."
OUTLIERS = (
    f"defined as values outside the central {1 - 2 * CORE_TAILS[0]:.0%} of the data by more than "
    f"{in_words(FENCE)} times its width"
)


def format_length(value: float, column: Column) -> str:
    return format_significant(value, 4) + (" days" if column.is_date else "")


def truth_required_message(title: str) -> str:
    return (
        f"“{title}” needs a known density, so it works only on simulated data. Under Data, choose "
        f"a simulation such as “{SIMULATIONS['sim-mixture'].title}”."
    )
