"""The kernel regression that two views set beside the additive model."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Notice
from ....engine.additive.bandwidths import SEARCHED_ROWS
from ....engine.errors import quoted
from ...core.caching import cached_on
from ...core.formatting import format_distance, format_significant
from .core import AdditiveCore

FORMULA = (
    r"w_i = \prod_j K_j(x_j, x_{ij};\, h_j) \qquad "
    r"\hat f(x) = \text{a weighted mean, or a weighted plane, at } x"
)
MOST_ROWS, MOST_SCORED = 25_000, 1000


@cached_on("model", "degree")
def _chosen(lab: AdditiveCore) -> dict[str, float]:
    n, folds = min(lab.inputs.n, MOST_ROWS), lab.result.noise.folds
    return engine.choose_bandwidths(lab.inputs, lab.degree, n=n, folds=folds)


@cached_on("model", "degree", "widening")
def kernel_fit(lab: AdditiveCore) -> engine.KernelRegression:
    return engine.KernelRegression(
        lab.inputs,
        engine.scaled_bandwidths(lab.inputs, _chosen(lab), lab.widening),
        lab.degree,
        lab.inputs.sampled(MOST_ROWS),
        bounds=lab.possible_range,
        folds=lab.result.noise.folds,
    )


@cached_on("model", "degree", "widening")
def _kernel_error(lab: AdditiveCore) -> float:
    rows = lab.inputs.sampled(MOST_SCORED)
    return lab.inputs.squared_error(rows, kernel_fit(lab).held_out(np.arange(len(rows))))


@cached_on("result")
def _additive_error(lab: AdditiveCore) -> float:
    rows = lab.inputs.sampled(MOST_SCORED)
    return lab.inputs.squared_error(rows, lab.result.held_out(rows))


def errors(lab: AdditiveCore) -> dict[str, float]:
    """Each fit's mean squared error on the same held-out rows."""
    return {"additive": _additive_error(lab), "kernel": _kernel_error(lab)}


def error_name(lab: AdditiveCore) -> str:
    return "cross-validation error" if lab.result.noise.dependence else "leave-one-out error"


def folds_reading(lab: AdditiveCore) -> str:
    """What is left out together, if it is more than one row."""
    noise = lab.result.noise
    if noise.serial_along:
        return f"Cross-validation leaves out whole stretches of {quoted(noise.serial_along)}."
    return "Cross-validation leaves out whole subjects." if noise.subjects else ""


def bandwidth_said(lab: AdditiveCore, name: str) -> str:
    h = kernel_fit(lab).bandwidths[name]
    return (
        format_significant(h, 2)
        if lab.inputs[name].labels
        else format_distance(h, lab.table.column(name))
    )


def numbers(lab: AdditiveCore) -> Mapping[str, object]:
    return {"bandwidths": kernel_fit(lab).bandwidths, "loo": errors(lab)}


def notices(lab: AdditiveCore) -> Sequence[Notice]:
    if (n := lab.inputs.n) <= 2 * SEARCHED_ROWS:
        return []
    message = f"The bandwidths are searched on {SEARCHED_ROWS} rows, and scaled."
    message += f" The errors are of {MOST_SCORED:,} rows." * (n > MOST_SCORED)
    message += f" The kernel fit uses {MOST_ROWS:,}." * (n > MOST_ROWS)
    return [Notice("sampled", message)]
