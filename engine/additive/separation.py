"""Terms that predict some rows without error, so that their estimates run off to infinity."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Mask, evenly_picked
from ..distributions import Binomial, NegativeBinomial, Poisson
from ..errors import Notice, quoted
from .inputs import Variable
from .system import Solution

if TYPE_CHECKING:
    from .fit import AdditiveFit

_RUNAWAY_STEP, _CERTAIN = 0.1, 0.01
# On the scale of the link: the band then spans odds, or rates, from 1 / 20,000 to 20,000.
_UNDETERMINED_ERROR = 5.0
_MOST_CHECKED = 500


def separation(fit: "AdditiveFit") -> Iterator[Notice]:
    """A notice that names the predictors at fault, for a yes/no response or for counts."""
    inputs, is_binomial = fit.model.inputs, isinstance(fit.distribution, Binomial)
    if not (is_binomial or isinstance(fit.distribution, Poisson | NegativeBinomial)):
        return
    at_edge = (inputs.y == 0) | is_binomial
    certain = at_edge & (np.abs(inputs.y - fit.fitted) < _CERTAIN)
    if not certain.any():
        return
    variables = inputs.predictors.items()
    if names := [name for name, each in variables if _splits(each, inputs.y, is_binomial)]:
        who, advice = quoted(*names), "Merge rare categories, or leave the predictor out."
    elif names := [name for name in fit.lams if _bends_to_the_edge(fit, name, certain)]:
        who, advice = quoted(*names), "Lower the term’s degrees of freedom."
    elif _is_running_away(fit, certain):
        names = list(inputs.predictors)
        who, advice = f"{quoted(*names)} together", "Choose fewer predictors."
    else:
        return
    outcome = "without error" if is_binomial else "to be exactly 0"
    message = (
        f"Separation: for some observations, {who} can predict {quoted(inputs.name)} {outcome}. "
        f"The data then set no limit to the effect, so do not trust its size or its band. {advice}"
    )
    yield Notice("separation", message, tuple(names))


def _splits(variable: Variable, y: np.ndarray, is_binomial: bool) -> bool:
    """Whether a category has only one outcome, or a threshold divides the outcomes."""
    if variable.labels or len(variable.distinct[0]) == 2:
        values, sizes = variable.distinct
        totals = np.bincount(np.searchsorted(values, variable.values), y)
        return bool(((totals == 0) | (is_binomial & (totals == sizes))).any())
    if not is_binomial:
        return False
    without, within = variable.values[y == 0], variable.values[y == 1]
    return bool(without.max() <= within.min() or within.max() <= without.min())


def _is_running_away(fit: "AdditiveFit", certain: Mask) -> bool:
    """Whether one more step of scoring would still move some rows, though the deviance settled."""
    scoring, found = fit.scoring, fit.solution
    further = Solution(scoring.products(found.coefficients), found.penalties).coefficients
    return bool(certain.all() or np.abs(scoring.sums(further) - fit.sums).max() > _RUNAWAY_STEP)


def _bends_to_the_edge(fit: "AdditiveFit", name: str, certain: Mask) -> bool:
    """Whether only its penalty holds a smooth term, in rows whose outcome it makes certain."""
    variable = fit.model.inputs[name]
    low, high = variable.extent.bulk
    at = np.unique(variable.values[certain])
    at = at[(at >= low) & (at <= high)]
    if not len(at):
        return False
    errors = fit.term_at(name, at[evenly_picked(len(at), _MOST_CHECKED)]).standard_errors
    return bool(errors.max() > _UNDETERMINED_ERROR)
