"""How much each row stands for: its exposure, its number of trials, and its weight."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Mask, read_only
from ..errors import Notice, Refusal, counted, quoted
from ..frames import Table, one_column
from ..lazy import cached_property
from ..rows import RowsUsed, numbers

_MEANINGS = {"exposure": "An exposure", "trials": "A number of trials", "weights": "A weight"}


@dataclass(frozen=True, eq=False)
class RowSizes:
    """The columns that were given, and their names, under `exposure`, `trials` and `weights`."""

    names: Mapping[str, str]
    columns: Mapping[str, Floats]

    @staticmethod
    def of(**given: Table | None) -> "RowSizes":
        named = {role: one_column(each, role) for role, each in given.items() if each is not None}
        if {"exposure", "trials"} <= named.keys():
            raise Refusal(
                "An exposure is for rates, and trials are for proportions. Choose only one of them."
            )
        columns = {role: numbers(values, name) for role, (name, values) in named.items()}
        for role, (name, _) in named.items():
            _refuse_any(columns[role] < 0, columns[role], name, f"{_MEANINGS[role]} is at least 0.")
        if (trials := columns.get("trials")) is not None:
            is_broken = np.abs(trials - trials.round()) > 1e-6
            _refuse_any(is_broken, trials, named["trials"][0], "Trials are whole numbers.")
        return RowSizes({role: name for role, (name, _) in named.items()}, columns)

    @property
    def exposure(self) -> Floats | None:
        return self.columns.get("exposure")

    @property
    def trials(self) -> Floats | None:
        return self.columns.get("trials")

    @cached_property
    def offset(self) -> Floats | float:
        """What the exposure adds to each row's linear predictor."""
        return 0.0 if self.exposure is None else read_only(np.log(self.exposure))

    @cached_property
    def weights(self) -> Floats | None:
        """What each row's deviance is multiplied by: its weight times its number of trials."""
        factors = [self.columns[role] for role in ("trials", "weights") if role in self.columns]
        return read_only(np.prod(factors, axis=0)) if factors else None

    def among(self, rows: Indices) -> "RowSizes":
        return RowSizes(self.names, {role: each[rows] for role, each in self.columns.items()})

    def informative_rows(
        self, complete: RowsUsed, y: Floats, y_name: str, least: int
    ) -> tuple[RowsUsed, list[Notice]]:
        """Leave out the rows of size 0, which say nothing, and refuse those that are impossible."""
        if self.exposure is not None:
            rule = f"That cannot be, because {quoted(self.names['exposure'])} is 0 there."
            _refuse_any((self.exposure == 0) & (y > 0), y, y_name, rule)
        if self.trials is not None:
            most = 1 if _are_proportions(y) else self.trials
            rule = (
                "With trials, the response must be a number of successes from 0 to "
                f"{quoted(self.names['trials'])}, or a proportion from 0 to 1."
            )
            _refuse_any((y < 0) | (y > most), y, y_name, rule)
        kept, notices = complete.kept, []
        for role, name in self.names.items():
            if count := int(np.count_nonzero(empty := kept & (self.columns[role] == 0))):
                kept = kept & ~empty
                message = f"The fit leaves out {counted(count, 'row')} where {quoted(name)} is 0."
                notices.append(Notice("rows_of_size_zero", message, (name,)))
            if np.count_nonzero(kept) < least:
                raise Refusal(
                    f"This needs at least {least} rows where {quoted(name)} is above 0. Choose "
                    "another column."
                )
        return RowsUsed(kept, complete.used - int(np.count_nonzero(kept))), notices

    def response(self, y: Floats) -> Floats:
        """Return y as it is modelled: with trials, the proportion of successes."""
        return y if self.trials is None or _are_proportions(y) else read_only(y / self.trials)


def _are_proportions(y: Floats) -> bool:
    return bool((np.abs(y - y.round()) > 1e-6).any())


def _refuse_any(is_wrong: Mask, values: Floats, name: str, rule: str) -> None:
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise Refusal(f"{quoted(name)} holds {values[row]:g} in row {row + 1:,}. {rule}")
