"""Notices about the design of a MANOVA, and about its assumptions."""

from collections.abc import Sequence

import numpy as np

from ..errors import Notice, counted, quoted
from ..multivariate.matrix import picked
from .design import Design
from .linear_model import LinearModel
from .robust import BOX_M_LEVEL
from .slopes import EqualSlopes
from .term_tests import LEVEL


def design_notices(design: Design, untested: Sequence[str]) -> list[Notice]:
    """Return notices of confounded terms, and of cells with no observations or only one."""
    notices = []
    if untested:
        message = (
            f"{quoted(*untested)} cannot be tested, because of confounding with the other terms."
        )
        notices.append(Notice("confounded", message, tuple(untested)))
    if empty := design.empty_cells():
        message = (
            f"There are no observations in {counted(len(empty), 'combination')} of groups: "
            f"{quoted(*empty)}."
        )
        notices.append(Notice("empty_cells", message))
    labels, group_of_cell = design.groups(max(design.terms, key=len, default=()))
    if lone := picked(labels, np.bincount(group_of_cell, design.counts) == 1):
        notices.append(
            Notice(
                "lone_rows",
                "There is only one observation in "
                f"{'each of ' if len(lone) > 1 else ''}{quoted(*lone)}.",
            )
        )
    return notices


def covariance_notices(model: LinearModel, responses: int) -> list[Notice]:
    """Warn if the chosen test does not suit the groups. It has this many `responses`."""
    design = model.design
    if model.choice.is_robust:
        if not (small := picked(design.cell_labels(), design.counts <= responses)):
            return []
        message = (
            f"{quoted(*small)} {'has' if len(small) == 1 else 'have'} too few observations to "
            "estimate a covariance matrix, so the robust test may miss real differences."
        )
        return [Notice("small_groups", message)]
    if model.box_m is None or model.box_m.test.p_value >= BOX_M_LEVEL:
        return []
    message = (
        f"The groups’ covariance matrices differ (Box’s M, p < {BOX_M_LEVEL}), so the p-values of "
        "the classical tests can be too small or too large."
    )
    return [Notice("unequal_covariances", message)]


def slope_notices(slopes: EqualSlopes | None) -> list[Notice]:
    if slopes is None or slopes.overall.test.p_value >= LEVEL:
        return []
    message = (
        f"The slopes of the covariates differ between the groups (p < {LEVEL}). The differences "
        "between the groups then depend on the covariates, and one set of adjusted means does not "
        "describe them."
    )
    return [Notice("unequal_slopes", message)]
