"""Phrases that several views use. These functions are helpers, and not stages."""

from ....datasets import Column
from ....engine.extent import CORE_TAILS, FENCE
from ...core.formatting import format_significant, in_words

MISE = "mean integrated squared error (MISE)"
EXCESS = "Excess MISE is the share by which the MISE at a chosen h exceeds the least possible."
OUTLIERS = (
    f"those over {in_words(FENCE)} widths of the central {1 - 2 * CORE_TAILS[0]:.0%} beyond it"
)


def format_length(value: float, column: Column) -> str:
    return format_significant(value, 4) + (" days" if column.is_date else "")


def need_for_a_truth(title: str) -> str:
    advice = "Under Data, choose a simulation such as “A peak and a hill”."
    return f"“{title}” needs a known density. {advice}"
