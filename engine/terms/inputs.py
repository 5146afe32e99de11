"""A response and its predictors, cut to the complete rows."""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, read_only
from ..categories import Categories, categories
from ..errors import Refusal, quoted
from ..extent import Extent, extent_of
from ..frames import Table, as_categories, columns_of, is_frame
from ..lazy import cached_property
from ..multivariate.matrix import missing_value_notices
from ..multivariate.ordering import lexical_order
from ..rows import complete_rows, numbers, require_variation
from .row_sizes import RowSizes

MOST_PREDICTORS, MOST_LEVELS, MOST_RANDOM_LEVELS = 20, 50, 1000
AVERAGE_SUBJECT = -1.0
_FEWEST_ROWS = 5

Values = ArrayLike | Categories
"""Numbers or dates; or categories, as words or from `categories`."""


@dataclass(frozen=True, eq=False)
class Variable(Result):
    """A column in the rows used. With `labels`, its values are positions among them."""

    name: str
    values: Floats
    labels: tuple[str, ...] = ()
    is_ordered: bool = False
    is_random: bool = False
    """Whether its categories are a sample of subjects, and so a random effect."""

    @cached_property
    def extent(self) -> Extent:
        return extent_of(self.values)

    @cached_property
    def distinct(self) -> tuple[Floats, Indices]:
        """The values in rising order, and the number of rows at each."""
        return np.unique(self.values, return_counts=True)

    @cached_property
    def spread(self) -> float:
        """The sd of the bulk."""
        low, high = self.extent.bulk
        return float(self.values[(self.values >= low) & (self.values <= high)].std())

    @cached_property
    def usual(self) -> float:
        """The median, the commonest category, or an average subject."""
        if self.is_random:
            return AVERAGE_SUBJECT
        return float(self.distinct[1].argmax() if self.labels else np.median(self.values))

    def grid(self, size: int, *, whole: bool = False) -> Floats:
        """Every category; or `size` even points over the bulk, or over the `whole` range."""
        if self.labels:
            return self.distinct[0]
        return np.linspace(*(self.extent.whole if whole else self.extent.bulk), size)

    def covering_grid(self, size: int) -> Floats:
        """The `grid` over the bulk, with more points out to any far values."""
        bulk, whole = self.grid(size), self.grid(size, whole=True)
        return np.union1d(bulk, whole[(whole < bulk[0]) | (whole > bulk[-1])])

    def placed(self, at: ArrayLike) -> Floats:
        """New values as this column holds them. A category goes by its label.

        A subject that is not in the data is taken to be an average one.
        """
        if not self.labels:
            return numbers(at, self.name)
        given = categories(np.atleast_1d(at))
        unknown = [label for label in given.labels if label not in self.labels]
        if unknown and not self.is_random:
            raise Refusal(f"{quoted(self.name)} has no rows in {quoted(*unknown)}.")
        if np.isnan(given.codes).any():
            raise Refusal(f"{quoted(self.name)} has a blank among the points to predict.")
        return self.positions(given.labels, given.codes)

    def positions(self, labels: tuple[str, ...], codes: Floats) -> Floats:
        """Turn positions among other `labels` into this column's. An unknown label is a blank."""
        known = {label: code for code, label in enumerate(self.labels)}
        unknown = AVERAGE_SUBJECT if self.is_random else np.nan
        found = np.array([*(known.get(label, unknown) for label in labels), unknown], float)
        return found[np.nan_to_num(codes, nan=-1).astype(np.intp)]


@dataclass(frozen=True, eq=False)
class BlankResponses(Result):
    """The rows that have all the predictors but no response, so that it can be predicted."""

    rows: Indices
    """Their positions among the rows given."""
    points: Floats
    """Their predictors, in the form of `Inputs.matrix`."""
    exposure: Floats | None


class Inputs:
    """Prepared once, for any number of fits. `predictors` may be a data frame.

    A response with two values becomes 0 and 1, and `event` is the later or larger of them.
    Without `yes_no`, two numbers stay as they are. With `trials`, y becomes the proportion of
    successes. The predictors named in `random` label subjects.

    `exposure`, `trials` and `weights` are each a column, or a dictionary with its name and values.
    """

    def __init__(
        self,
        predictors: Mapping[str, Values],
        y: Values,
        name: str = "y",
        *,
        yes_no: bool = True,
        random: Collection[str] = (),
        exposure: Table | None = None,
        trials: Table | None = None,
        weights: Table | None = None,
    ) -> None:
        given = [_variable(str(key), predictors[key], key in random) for key in predictors]
        if not 0 < len(given) <= MOST_PREDICTORS:
            raise Refusal(
                f"This method takes 1 to {MOST_PREDICTORS} predictors, and has {len(given):,}. "
                "Choose columns beside the response."
            )
        response = _variable(name, y)
        sizes = RowSizes.of(exposure=exposure, trials=trials, weights=weights)
        names = [*(each.name for each in given), name, *sizes.names.values()]
        columns = [*(each.values for each in given), response.values, *sizes.columns.values()]
        complete = complete_rows(columns, names, _FEWEST_ROWS)
        self.rows, empty = sizes.informative_rows(complete, response.values, name, _FEWEST_ROWS)
        self.notices = (*missing_value_notices(columns, names, complete), *empty)
        used = np.flatnonzero(self.rows.kept)
        self.name, self.sizes = name, sizes.among(used)
        self.predictors = {each.name: _among(each, used) for each in given}
        self.blanks = self._blank_responses(given, response, sizes)
        response = _among(response, used)
        self.y, self.non_event, self.event = self.sizes.response(response.values), "", ""
        varying = [*(each.values for each in self.predictors.values()), self.observed]
        require_variation(varying, [*self.predictors, name])
        if len(response.labels) > 2:
            raise Refusal(
                f"The response must hold numbers, or two values, and {quoted(name)} has "
                f"{len(response.labels)} categories. Choose another."
            )
        if response.labels and not yes_no and self.sizes.exposure is None:
            raise Refusal(
                f"{quoted(name)} holds two categories, so it needs the binomial family. Choose "
                "that family, or another response."
            )
        yes_no = yes_no and self.sizes.exposure is None and self.sizes.trials is None
        if yes_no and np.isin(self.y, (low := self.y.min(), top := self.y.max())).all():
            self.y = read_only(np.asarray(self.y == top, dtype=float))
            self.non_event, self.event = response.labels or (f"{low:z.15g}", f"{top:z.15g}")

    def __getitem__(self, name: str) -> Variable:
        if name not in self.predictors:
            raise Refusal(
                f"{quoted(name)} is not a predictor; they are {quoted(*self.predictors)}."
            )
        return self.predictors[name]

    def for_response(self, y: Floats) -> "Inputs":
        """The same rows and predictors, with other numbers as the response."""
        other = copy(self)
        other.y, other.non_event, other.event = y, "", ""
        return other

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def observed(self) -> Floats:
        """The response as plots show it: y, a rate for one unit of exposure, or a proportion."""
        return self.y if self.sizes.exposure is None else self.y / self.sizes.exposure

    @cached_property
    def matrix(self) -> Floats:
        """Rows used by predictors."""
        return read_only(np.column_stack([each.values for each in self.predictors.values()]))

    def placed(self, points: Table) -> Floats:
        """Put points in the form of `matrix`. An array has its columns in the same order."""
        given = columns_of(points, "x")
        if not is_frame(points) and len(given) == len(self.predictors):
            given = dict(zip(self.predictors, given.values(), strict=True))
        needed = (name for name, each in self.predictors.items() if not each.is_random)
        if missing := [name for name in needed if name not in given]:
            raise Refusal(f"The points have no values for {quoted(*missing)}.")
        known = [name for name in self.predictors if name in given]
        return self.held({name: self[name].placed(given[name]) for name in known})

    def held(self, varied: Mapping[str, Floats | float]) -> Floats:
        """Points like those of `matrix`, with every other predictor at its usual value."""
        columns = [varied.get(name, each.usual) for name, each in self.predictors.items()]
        return np.column_stack(np.broadcast_arrays(*columns))

    def squared_error(self, rows: Indices, predicted: Floats) -> float:
        return float(np.mean((self.y[rows] - predicted) ** 2))

    def sampled(self, most: int) -> Indices:
        """Up to `most` rows, which do not depend on the table's order. More only adds rows."""
        return self._shuffled[:most]

    def _blank_responses(
        self, given: list[Variable], response: Variable, sizes: RowSizes
    ) -> BlankResponses:
        rows = np.flatnonzero(np.isnan(response.values))
        points = np.column_stack(
            [
                self[each.name].positions(each.labels, each.values[rows])
                if each.labels
                else each.values[rows]
                for each in given
            ]
        )
        exposure = sizes.columns["exposure"][rows] if "exposure" in sizes.columns else None
        known = ~np.isnan(points).any(axis=1) & (True if exposure is None else exposure > 0)
        return BlankResponses(
            rows[known], points[known], None if exposure is None else exposure[known]
        )

    @cached_property
    def _shuffled(self) -> Indices:
        order = lexical_order([*self.matrix.T, self.y])
        return read_only(order[np.random.RandomState(0).permutation(self.n)])


def as_values(name: str, column: Any) -> Values:
    """Read a column of a data frame as categories if it holds words, and else as numbers."""
    return as_categories(column) or numbers(column, name)


def _variable(name: str, values: Values, is_random: bool = False) -> Variable:
    if not isinstance(values, Categories):
        if np.asarray(values).dtype.kind in "iufbM" and not is_random:
            return Variable(name, numbers(values, name))
        values = categories(values)
    if is_random and len(values.labels) > MOST_RANDOM_LEVELS:
        raise Refusal(
            f"{quoted(name)} has {len(values.labels):,} different values, and a random effect can "
            f"have {MOST_RANDOM_LEVELS:,}. Name it as the subject instead, which has no limit."
        )
    if not is_random and len(values.labels) > MOST_LEVELS:
        raise Refusal(
            f"{quoted(name)} has {len(values.labels):,} different values, and a categorical column "
            f"can have {MOST_LEVELS}. Leave it out, or take it as numbers."
        )
    return Variable(name, values.codes, values.labels, values.is_ordered, is_random)


def _among(variable: Variable, rows: Indices) -> Variable:
    if not variable.labels:
        return replace(variable, values=variable.values[rows])
    found, codes = np.unique(variable.values[rows].astype(int), return_inverse=True)
    labels = tuple(variable.labels[code] for code in found)
    return replace(variable, values=codes.astype(float), labels=labels)
