"""Terms that predict some rows without error, so that their estimates run off to infinity."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from ..arrays import Floats, Mask, evenly_picked
from ..distributions import Binomial, NegativeBinomial, Poisson
from ..errors import Notice, quoted
from ..terms.inputs import Variable
from .scoring import Scoring
from .system import Solution

_RUNAWAY_STEP, _CERTAIN = 0.1, 0.01
# On the scale of the link: the band then spans odds, or rates, from 1 / 20,000 to 20,000.
_UNDETERMINED_ERROR = 5.0
_MOST_CHECKED = 500

_StandardErrors = Callable[[Floats], Floats]


def separation(
    scoring: Scoring, found: Solution, fitted: Floats, smooth_errors: Mapping[str, _StandardErrors]
) -> Iterator[Notice]:
    """A notice that names the predictors at fault, for a yes/no response or for counts.

    `smooth_errors` gives each smooth term's standard errors, at any values of its predictor.
    """
    inputs, is_binomial = scoring.design.inputs, isinstance(scoring.distribution, Binomial)
    if not (is_binomial or isinstance(scoring.distribution, Poisson | NegativeBinomial)):
        return
    at_edge = (inputs.y == 0) | (is_binomial & (inputs.y == 1))
    certain = at_edge & (np.abs(inputs.y - fitted) < _CERTAIN)
    if not certain.any():
        return
    variables = [(name, each) for name, each in inputs.predictors.items() if not each.is_random]
    if names := [name for name, each in variables if _splits(each, inputs.y, is_binomial)]:
        who, advice = quoted(*names), "Merge rare categories, or leave the predictor out."
    elif names := [
        name
        for name, errors in smooth_errors.items()
        if _bends_to_the_edge(inputs[name], errors, certain)
    ]:
        who, advice = quoted(*names), "Lower the term’s degrees of freedom."
    elif _is_running_away(scoring, found, certain):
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
    without, within = variable.values[y < 1], variable.values[y > 0]
    return bool(without.max() <= within.min() or within.max() <= without.min())


def _is_running_away(scoring: Scoring, found: Solution, certain: Mask) -> bool:
    """Whether one more step of scoring would still move some rows, though the deviance settled."""
    further = Solution(scoring.products(found.coefficients), found.penalties).coefficients
    moves = scoring.sums(further) - scoring.sums(found.coefficients)
    return bool(certain.all() or np.abs(moves).max() > _RUNAWAY_STEP)


def _bends_to_the_edge(variable: Variable, standard_errors: _StandardErrors, certain: Mask) -> bool:
    """Whether only its penalty holds a smooth term, in rows whose outcome it makes certain."""
    low, high = variable.extent.bulk
    at = np.unique(variable.values[certain])
    at = at[(at >= low) & (at <= high)]
    if not len(at):
        return False
    errors = standard_errors(at[evenly_picked(len(at), _MOST_CHECKED)])
    return bool(errors.max() > _UNDETERMINED_ERROR)
