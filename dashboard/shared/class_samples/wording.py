"""Words for the samples of a class. Only in a live class are they called “your” samples."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....datasets import Column
from ....engine.errors import counted
from ...core.formatting import format_place

TITLE = "Class samples"


@dataclass(frozen=True)
class Audience:
    """Who looks at a view, and so what it shows and how it speaks."""

    sees_all: bool
    """Whether every sample is shown, and not just one."""
    is_live: bool
    """Whether the samples belong to real students."""

    @property
    def is_simulated_class(self) -> bool:
        return self.sees_all and not self.is_live

    def one(self, noun: str) -> str:
        """Name the result of the one sample, at the start of a sentence or a title."""
        return f"{'Your' if self.is_live else 'This'} {noun}"

    def every(self, count: int, noun: str) -> str:
        """Name the results of all the samples, within a sentence.

        >>> Audience(True, True).every(60, "band"), Audience(True, False).every(1, "band")
        ('your 60 bands', 'the 1 simulated band')
        """
        if self.is_live:
            return f"your {counted(count, noun)}"
        return f"the {counted(count, f'simulated {noun}')}"

    def title(self, results: str, count: int) -> str:
        """Return the title of a plot of all the `results`, such as "Estimates"."""
        return f"{results} from {self.every(count, 'sample').removeprefix('the ')}"


def probe_place(probe: float, column: Column, span: float) -> str:
    """Name the place of the probe, with as many digits as a tap on a plot of this width gives."""
    return f"x = {format_place(probe, column, span / 10)}"


def sampling_methods(numbers: Sequence[int], n: int, seed: int, source: str) -> str:
    """Return the methods sentence on how the samples were drawn from a `source`."""
    if len(numbers) == 1:
        return (
            f"A sample of {n:,} observations was drawn from {source} (seed {seed}, sample number "
            f"{numbers[0]})."
        )
    return (
        f"{len(numbers):,} independent samples of {n:,} observations were drawn from {source} "
        f"(seed {seed})."
    )
