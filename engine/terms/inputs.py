"""A response and its predictors, cut to the complete rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Indices, Result, read_only
from ..categories import Categories, categories
from ..errors import Refusal, quoted
from ..extent import Extent, extent_of
from ..frames import Table, columns_of, is_frame
from ..lazy import cached_property
from ..multivariate.matrix import missing_value_notices
from ..multivariate.ordering import lexical_order
from ..rows import complete_rows, numbers, require_variation

MOST_PREDICTORS, MOST_LEVELS = 20, 50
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
        """The median, or the commonest category."""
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
        """New values as this column holds them. A category goes by its label."""
        if not self.labels:
            return numbers(at, self.name)
        given = categories(np.atleast_1d(at))
        if unknown := [label for label in given.labels if label not in self.labels]:
            raise Refusal(f"{quoted(self.name)} has no rows in {quoted(*unknown)}.")
        if np.isnan(given.codes).any():
            raise Refusal(f"{quoted(self.name)} has a blank among the points to predict.")
        return np.array([self.labels.index(k) for k in given.labels], float)[
            given.codes.astype(int)
        ]


class Inputs:
    """Prepared once, for any number of fits. `predictors` may be a data frame.

    A response with two values becomes 0 and 1, and `event` is the later or larger of them.
    Without `yes_no`, two numbers stay as they are.
    """

    def __init__(
        self, predictors: Mapping[str, Values], y: Values, name: str = "y", *, yes_no: bool = True
    ) -> None:
        given = [_variable(str(key), predictors[key]) for key in predictors]
        if not 0 < len(given) <= MOST_PREDICTORS:
            raise Refusal(
                f"This method takes 1 to {MOST_PREDICTORS} predictors, and has {len(given):,}. "
                "Choose columns beside the response."
            )
        given.append(_variable(name, y))
        columns, names = [each.values for each in given], [each.name for each in given]
        self.rows = complete_rows(columns, names, _FEWEST_ROWS)
        self.notices = tuple(missing_value_notices(columns, names, self.rows))
        *others, response = (_among(each, np.flatnonzero(self.rows.kept)) for each in given)
        require_variation([each.values for each in (*others, response)], names)
        if len(response.labels) > 2:
            raise Refusal(
                f"The response must hold numbers, or two values, and {quoted(name)} has "
                f"{len(response.labels)} categories. Choose another."
            )
        if response.labels and not yes_no:
            raise Refusal(
                f"{quoted(name)} holds two categories, so it needs the binomial family. Choose "
                "that family, or another response."
            )
        self.name, self.predictors = name, {each.name: each for each in others}
        self.y, self.non_event, self.event = response.values, "", ""
        if yes_no and np.isin(self.y, (low := self.y.min(), top := self.y.max())).all():
            self.y = read_only(np.asarray(self.y == top, dtype=float))
            self.non_event, self.event = response.labels or (f"{low:z.15g}", f"{top:z.15g}")

    def __getitem__(self, name: str) -> Variable:
        if name not in self.predictors:
            raise Refusal(
                f"{quoted(name)} is not a predictor; they are {quoted(*self.predictors)}."
            )
        return self.predictors[name]

    @property
    def n(self) -> int:
        return len(self.y)

    @cached_property
    def matrix(self) -> Floats:
        """Rows used by predictors."""
        return read_only(np.column_stack([each.values for each in self.predictors.values()]))

    def placed(self, points: Table) -> Floats:
        """Put points in the form of `matrix`. An array has its columns in the same order."""
        given = columns_of(points, "x")
        if not is_frame(points) and len(given) == len(self.predictors):
            given = dict(zip(self.predictors, given.values(), strict=True))
        if missing := [name for name in self.predictors if name not in given]:
            raise Refusal(f"The points have no values for {quoted(*missing)}.")
        columns = [each.placed(given[name]) for name, each in self.predictors.items()]
        return np.column_stack(np.broadcast_arrays(*columns))

    def held(self, varied: Mapping[str, Floats]) -> Floats:
        """Points like those of `matrix`, with every other predictor at its usual value."""
        columns = [varied.get(name, each.usual) for name, each in self.predictors.items()]
        return np.column_stack(np.broadcast_arrays(*columns))

    def squared_error(self, rows: Indices, predicted: Floats) -> float:
        return float(np.mean((self.y[rows] - predicted) ** 2))

    def sampled(self, most: int) -> Indices:
        """Up to `most` rows, which do not depend on the table's order. More only adds rows."""
        return self._shuffled[:most]

    @cached_property
    def _shuffled(self) -> Indices:
        order = lexical_order([*self.matrix.T, self.y])
        return read_only(order[np.random.RandomState(0).permutation(self.n)])


def _variable(name: str, values: Values) -> Variable:
    if not isinstance(values, Categories):
        if np.asarray(values).dtype.kind in "iufbM":
            return Variable(name, numbers(values, name))
        values = categories(values)
    if len(values.labels) > MOST_LEVELS:
        raise Refusal(
            f"{quoted(name)} has {len(values.labels):,} different values, and a categorical column "
            f"can have {MOST_LEVELS}. Leave it out, or take it as numbers."
        )
    return Variable(name, values.codes, values.labels, values.is_ordered)


def _among(variable: Variable, rows: Indices) -> Variable:
    if not variable.labels:
        return replace(variable, values=variable.values[rows])
    found, codes = np.unique(variable.values[rows].astype(int), return_inverse=True)
    labels = tuple(variable.labels[code] for code in found)
    return replace(variable, values=codes.astype(float), labels=labels)
