"""Two factors turned by hand, beside all that the turn leaves alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from .... import engine
from ....engine import Loadings
from ....engine.arrays import Floats
from ...core.caching import cached_on
from ...core.formatting import format_decimal, format_percent
from ...core.lab import Fields
from ...core.named_views import NamedView
from ...core.view import SliderRange, View
from ...plots import theme
from ...plots.arranging import names_axis
from ...plots.marks import Axis, Line, Plot, Points, Rules, from_zero
from ...shared.multivariate.plots import angle_axis, matrix_plot, row_bars, within_half_a_turn
from .core import ROTATED, FactorCore
from .plots import is_numbered, keyed_names, loadings_plot

_ANGLES = np.linspace(-90, 90, 121)
_FORMULA = r"R \approx L L^\top + \Psi = (LT)(LT)^\top + \Psi \quad \text{for every rotation } T"
_LAYOUT = '"loadings criterion criterion" 4fr "loadings common fitted" 5fr / 5.4fr 3fr 3.4fr'
_TALL = '"loadings common criterion" 3fr "loadings common fitted" 5fr / 4.4fr 3.6fr 4fr'
_FEW_COLUMNS = 10


def _origin(lab: FactorCore) -> str:
    """The rotation at which the angle is zero. The hand keeps factors at right angles."""
    return "varimax" if lab.rotation in ("promax", "oblimin") else lab.automatic


def _kaiser(lab: FactorCore) -> bool:
    return lab.is_oblique or bool(lab.kaiser)


@cached_on("model", "is_oblique", "kaiser")
def _varimax(lab: FactorCore) -> Loadings:
    return engine.varimax(lab.model.loadings, kaiser=_kaiser(lab))


@cached_on("base", "plane", "is_oblique", "kaiser")
def _curve(lab: FactorCore) -> tuple[Floats, float]:
    """The varimax criterion at each of `_ANGLES`, and the angle at which it is highest."""
    assert lab.plane
    start = _varimax(lab) if lab.is_oblique else lab.base
    return (
        engine.demos.varimax_by_angle(start, _ANGLES, lab.plane, kaiser=_kaiser(lab)),
        engine.varimax_angle(start, lab.plane, kaiser=_kaiser(lab)),
    )


def _best(lab: FactorCore) -> float:
    return engine.varimax_criterion(_varimax(lab), kaiser=lab.kaiser)


def handover(lab: FactorCore) -> Fields:
    """The hand takes over from the loadings on screen, so that nothing jumps or flips."""
    return {"start": [_origin(lab)], "kaiser": [str(_kaiser(lab))]}


def dial(lab: FactorCore) -> SliderRange:
    return SliderRange(-90, 90, lab.turn, {"varimax": _curve(lab)[1]}, also=handover(lab))


def _draw(lab: FactorCore) -> View:
    if lab.plane is None:
        raise engine.Refusal("A single factor cannot be turned. Ask for two or more.")
    loadings = lab.result.standardised
    reading = (
        f"However they are turned, the factors hold {format_percent(lab.result.common_share)} of the "
        "variance. "
    )
    if lab.is_oblique:
        reading += f"That is true of {lab.rotation} too. Move the angle to turn them from varimax."
    else:
        best = _best(lab)
        reading += f"The varimax criterion is {format_decimal(lab.criterion, 3)}; its best is {format_decimal(best, 3)}."
    is_few = len(loadings.names) <= _FEW_COLUMNS
    names = (
        [str(j) for j in range(1, len(loadings.names) + 1)] if is_numbered(lab) else loadings.names
    )
    fitted = matrix_plot("fitted", "Fitted correlations", loadings.fitted.round(9), names, room=32)
    common = _common_plot(loadings, lab.plane, keyed_names(lab, 18))
    plots = [loadings_plot(lab, 1.2), _criterion_plot(lab), common, fitted]
    return View(plots, _LAYOUT if is_few else _TALL, reading, _FORMULA)


def _criterion_plot(lab: FactorCore) -> Plot:
    curve = _curve(lab)[0]
    at = [] if lab.is_oblique else [within_half_a_turn(lab.turn)]
    marks = [
        Line(theme.CRITERION, _ANGLES, curve),
        Rules(theme.PROBE, at),
        Points(theme.PROBE, at, lab.criterion, size=10),
    ]
    origin = "the unrotated factors" if _origin(lab) == "none" else _origin(lab)
    x, y = (
        angle_axis(f"Angle from {origin} (tap to turn)"),
        Axis("Criterion", *from_zero(1.05 * curve)),
    )
    return Plot("criterion", "The varimax criterion", x, y, marks, tap="angle")


def _common_plot(loadings: Loadings, plane: tuple[int, int], names: Sequence[str]) -> Plot:
    first, second = (loadings.matrix * loadings.structure)[:, plane].T
    marks = [
        row_bars(theme.GUIDE, 0, loadings.communalities, "Rest" if loadings.factors > 2 else ""),
        row_bars(theme.group(0), 0, first, f"F{plane[0] + 1}"),
        row_bars(theme.group(1), first, first + second, f"F{plane[1] + 1}"),
    ]
    y = names_axis(names)
    x = Axis("Share", 0, 1.1, ticks=((0, "0"), (0.5, "50"), (1, "100%")), fixed=True)
    return Plot("common", "Communality", x, y, marks)


def _numbers(lab: FactorCore) -> Mapping[str, object]:
    if lab.plane is None or lab.is_oblique:
        return lab.model_numbers()
    best = {"best_varimax_criterion": _best(lab), "varimax_angle": _curve(lab)[1]}
    return lab.model_numbers() | best


VIEW = NamedView(
    "Turning",
    "Turn the factors: the loadings tell a new story, while the fit stays exactly the same.",
    ROTATED,
    _draw,
    _numbers,
    FactorCore.model_notices,
)
