"""The nearest neighbours of many points in one call."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats, Indices, Result
from ..errors import Refusal, counted, quoted
from ..frames import Table, columns_of, is_frame
from ..multivariate.matrix import named_columns
from ..rows import RowsUsed, complete_rows, require_variation
from ..summaries import MOST_COLUMNS, facts, significant, summary, table

_SHOWN_QUERIES = 10
_ROUNDING = 1 + 1e-12


@dataclass(frozen=True, eq=False)
class Neighbours(Result):
    """The nearest rows to each query, nearest first. Of equally near rows, the earlier is first."""

    names: tuple[str, ...]
    indices: Indices
    """Queries by neighbours: positions among the rows given, counted from 0."""
    distances: Floats
    """Queries by neighbours."""
    queries: Indices
    """The position of each query. Without a query, these are the positions of the rows used."""
    is_standardized: bool
    rows: RowsUsed

    def __str__(self) -> str:
        count, k = self.indices.shape
        unit = "standard deviations" if self.is_standardized else "the columns' own units"
        about = {
            "Observations": self.rows,
            "Queries": f"{count:,}",
            "Distance": f"Euclidean, in {unit}",
            "Each cell": "the neighbour's row, counted from 0, and its distance",
        }
        shown = np.s_[:_SHOWN_QUERIES, :MOST_COLUMNS]
        columns = {
            f"Neighbour {j}": [f"{i} ({significant(d, 3)})" for i, d in zip(*pair, strict=True)]
            for j, pair in enumerate(
                zip(self.indices[shown].T, self.distances[shown].T, strict=True), 1
            )
        }
        is_cut = count > _SHOWN_QUERIES or k > MOST_COLUMNS
        return summary(
            facts(f"The {counted(k, 'nearest neighbour')} in {quoted(*self.names)}", about),
            table("Query", [str(row) for row in self.queries[:_SHOWN_QUERIES]], columns),
            "The rest are in `indices` and `distances`." if is_cut else "",
        )


def find_neighbours(
    data: Table, query: Table | None = None, k: int = 5, *, standardize: bool = True
) -> Neighbours:
    """Find the k rows of a table that lie nearest to each query point. The search is exact.

    Rows with a missing value are left out.

    Parameters
    ----------
    data : data frame, dictionary of columns or array
        Columns of numbers or dates.
    query : data frame, dictionary of columns or array, optional
        One point or several, in the columns' own units. Named columns are matched by name. By
        default each row of `data` is a query, and is not its own neighbour.
    k : int
        The number of neighbours.
    standardize : bool
        Whether distances are measured in standard deviations, so that no column's units decide
        what is near.

    Returns
    -------
    Neighbours
        `indices` and `distances` have a row for each query, with the nearest neighbour first.
        The indices are positions in `data`, as `iloc` takes them.

    Examples
    --------
    >>> from smoothlab import datasets, engine
    >>> frame = datasets.load("faithful").frame()
    >>> engine.find_neighbours(frame, {"eruptions": [2, 4], "waiting": [55, 80]}, k=3)
    The 3 nearest neighbours in “eruptions” and “waiting”
      Observations: 272
      Queries:      2
      Distance:     Euclidean, in standard deviations
      Each cell:    the neighbour's row, counted from 0, and its distance
    <BLANKLINE>
    Query  Neighbour 1   Neighbour 2   Neighbour 3
    0          218 (0)   26 (0.0289)  258 (0.0736)
    1      33 (0.0289)  104 (0.0856)  238 (0.0856)
    """
    columns, names = named_columns(data, None, least=1)
    rows = complete_rows(columns, names, least=2)
    points, used = np.transpose(columns)[rows.kept], np.flatnonzero(rows.kept)
    most = rows.used - 1 if query is None else rows.used
    if k not in range(1, most + 1):
        raise Refusal(f"k must be a whole number from 1 to {most:,} for these rows, not {k}.")
    queries = points if query is None else _queries(query, names, by_name=is_frame(data))
    if standardize:
        require_variation(list(points.T), names)
        means, sds = points.mean(axis=0), points.std(axis=0, ddof=1)
        points, queries = (points - means) / sds, (queries - means) / sds
    if query is not None:
        found, distances = _nearest(points, queries, int(k))
        return Neighbours(names, used[found], distances, np.arange(len(found)), standardize, rows)
    found, distances = _nearest(points, points, int(k) + 1)
    # Among many equal rows, a row may not be in its own list. Then the last is dropped instead.
    others = np.argsort(found == np.arange(rows.used)[:, None], axis=1, kind="stable")[:, :-1]
    found = np.take_along_axis(found, others, axis=1)
    distances = np.take_along_axis(distances, others, axis=1)
    return Neighbours(names, used[found], distances, used, standardize, rows)


def _queries(query: Any, names: tuple[str, ...], *, by_name: bool) -> Floats:
    """The query points as rows, with their columns in the order of `names`."""
    if by_name and _is_one_named_row(query, names):
        query = dict(query)
    if by_name and is_frame(query):
        given = columns_of(query, "x")
        if missing := [name for name in names if name not in given]:
            raise Refusal(f"The query has no values for {quoted(*missing)}.")
        query = {name: given[name] for name in names}
    elif not is_frame(query) and np.ndim(query) < 2:
        query = np.reshape(np.asarray(query), (-1, 1) if len(names) == 1 else (1, -1))
    columns, _ = named_columns(query, None, least=1)
    if len(columns) != len(names):
        raise Refusal(f"The query must have one number for each of {quoted(*names)}.")
    if blank := [name for name, x in zip(names, columns, strict=True) if np.isnan(x).any()]:
        raise Refusal(f"The query has a missing value in {quoted(*blank)}. Give it a number.")
    return np.transpose(columns)


def _is_one_named_row(query: Any, names: tuple[str, ...]) -> bool:
    """Whether it is like `frame.iloc[0]`: one value under each column's name."""
    return not is_frame(query) and hasattr(query, "keys") and names[0] in map(str, query.keys())


def _nearest(points: Floats, queries: Floats, k: int) -> tuple[Indices, Floats]:
    """SciPy's search, with ties settled by the order of the rows."""
    tree = KDTree(points)
    queries, of_query = np.unique(queries, axis=0, return_inverse=True)
    distances, found = map(np.asarray, tree.query(queries, k + 1))
    has_ties = (distances[:, 1:] <= distances[:, :-1] * _ROUNDING).any(axis=1)
    for row in np.flatnonzero(has_ties):
        reach = distances[row, k - 1] * _ROUNDING
        near = np.array(tree.query_ball_point(queries[row], reach, return_sorted=True))
        lengths = np.linalg.norm(points[near] - queries[row], axis=1)
        # Lengths that differ only by rounding count as equal.
        best = np.argsort((lengths / (reach or 1)).round(10), kind="stable")[:k]
        found[row, :k], distances[row, :k] = near[best], lengths[best]
    return found[of_query, :k], distances[of_query, :k]
