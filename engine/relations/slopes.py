"""The check that a covariate has the same slope in every group, as MANCOVA assumes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices, Result
from ..summaries import p_values, significant
from .design import added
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
    in_cells = np.eye(len(design.counts))[design.owners]
    own = {
        name: design.columns[term] * in_cells
        for name, term in zip(design.covariate_names, design.covariate_terms, strict=True)
    }
    bases = {
        name: added([own[name]], [design.cell_model, *(own[each] for each in own if each != name)])
        for name in own
    }
    return EqualSlopes(
        term_test("All covariates", separate, added(list(own.values()), [design.cell_model])),
        {name: term_test(name, separate, basis) for name, basis in bases.items() if basis.size},
    )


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
