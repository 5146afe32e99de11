"""The check that a covariate has the same slope in every group, as MANCOVA assumes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Result
from ..summaries import p_values, significant
from .design import Design, added
from .linear_model import LinearModel
from .term_tests import TermTest, can_be_tested, term_test


@dataclass(frozen=True, eq=False)
class EqualSlopes(Result):
    """Tests of the interaction of the covariates with the cells of the design."""

    overall: TermTest
    """Of all the covariates together."""
    covariates: Mapping[str, TermTest]
    """Of each one, while the others have separate slopes."""

    def __str__(self) -> str:
        test = self.overall.test
        dfs, (p,) = f"{significant(test.df1)} and {significant(test.df2)}", p_values(test.p_value)
        return f"F {test.f:.2f} on {dfs} df, p-value {p}"


def equal_slopes(model: LinearModel) -> EqualSlopes | None:
    """Compare common slopes with separate slopes in every cell, if the data allow that."""
    design = model.design
    if len(design.owners) == design.cell_model.shape[1]:
        return None
    if not can_be_tested(separate := model.with_separate_slopes()):
        return None
    bases = {name: _slope_differences(design, j) for j, name in enumerate(design.covariate_names)}
    return EqualSlopes(
        term_test("All covariates", separate, _complement(design.cell_model)),
        {name: term_test(name, separate, basis) for name, basis in bases.items() if basis.size},
    )


def _slope_differences(design: Design, covariate: int) -> Floats:
    """A basis for one covariate's separate slopes, when the others already have theirs."""
    covariates = np.hstack([design.columns[term] for term in design.covariate_terms])
    own, others = covariates[:, [covariate]], np.delete(covariates, covariate, axis=1)
    cells, directions = len(design.counts), [np.empty((len(own), 0))]
    for cell in np.unique(design.owners[cells:]):
        within = cells + np.flatnonzero(design.owners[cells:] == cell)
        found = added([own[within]], [others[within]] if others.size else [])
        directions.append(np.zeros((len(own), found.shape[1])))
        directions[-1][within] = found
    slopes = np.hstack(directions)
    return np.asarray(slopes @ _complement(slopes.T @ own)) if slopes.size else slopes


def _complement(columns: Floats) -> Floats:
    """An orthonormal basis of the directions at right angles to some independent columns."""
    return np.asarray(np.linalg.qr(columns, mode="complete").Q[:, columns.shape[1] :])


def group_lines(points: Floats, groups: Indices, slope: float | None = None) -> Floats:
    """Return a line through each group's mean point, from its least x to its greatest.

    Without a `slope`, each group has that of least squares. The result is groups by two ends by x
    and y.
    """
    lines = []
    for group in range(groups.max() + 1):
        x, y = points[groups == group].T
        across, ends = x - x.mean(), np.array([x.min(), x.max()])
        own = across @ (y - y.mean()) / (across @ across) if ends[0] < ends[1] else 0
        rise = (own if slope is None else slope) * (ends - x.mean())
        lines.append(np.column_stack([ends, y.mean() + rise]))
    return np.array(lines)
