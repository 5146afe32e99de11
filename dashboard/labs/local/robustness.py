"""One row dragged away: the plain fit follows it, and the robust fit lets it go."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .... import engine
from ....engine import Fit
from ....engine.errors import counted
from ....engine.smoothers.local_smoother import LocalSmoother
from ...frame.caching import cached_on
from ...frame.lab import Fields
from ...frame.named_views import NamedView
from ...frame.settings import spelled
from ...frame.view import Dial, View
from ...frame.words import decimal, figure
from ...plots import theme
from ...plots.arranging import drawn_rows, point_look, rows_label
from ...plots.marks import Axis, Edits, Line, Plot, Points, Segments, limits
from .core import LocalCore

_USUAL_PASSES = 3
_FORMULA = (
    r"w_i \leftarrow w_i \big(1 - u_i^2\big)_+^2, \quad "
    r"u_i = \dfrac{r_i}{6 \operatorname{median} |r|}"
)


def dial(lab: LocalCore) -> Dial:
    """Room above and below the rows to drag one into."""
    low, high = lab.pairs.response_extent.bulk
    reach = Dial(low - (high - low) / 3, high + (high - low), column=lab.pairs.y)
    start = round(high + 0.85 * (high - low), reach.decimals)
    return replace(reach, value=start if lab.moved_to is None else lab.moved_to)


def robust_passes(lab: LocalCore) -> int:
    return int(lab.robust or _USUAL_PASSES)


def moved_row(lab: LocalCore) -> int:
    """The moved row's position among those used. It opens on one a third of the way along."""
    sample = lab.pairs.sample
    if len(found := np.flatnonzero(lab.row_numbers() == lab.moved)):
        return int(found[0])
    drawn = drawn_rows(sample.n)
    return int(drawn[np.argsort(sample.x[drawn])[len(drawn) // 3]])


@cached_on("pairs", "family", "robust", "moved", "moved_to")
def moved_fits(lab: LocalCore) -> tuple[Fit, Fit]:
    """Plain and robust, with the row moved."""
    sample, y = lab.pairs.sample, lab.pairs.response.copy()
    y[moved_row(lab)] = dial(lab).value
    robust = engine.robust_fit(lab.local_family, sample, sample.as_given(y), robust_passes(lab))
    return Fit(lab.result.smoother, y), robust


@cached_on("pairs", "family", "robust")
def _robust_before(lab: LocalCore) -> Fit:
    passes = robust_passes(lab)
    return engine.robust_fit(lab.local_family, lab.pairs.sample, lab.pairs.y.values, passes)


def _trust(lab: LocalCore) -> engine.arrays.Floats:
    assert isinstance(smoother := moved_fits(lab)[1].smoother, LocalSmoother)
    return smoother.trust


def _moves(lab: LocalCore) -> tuple[float, float]:
    """How far the plain and the robust fit follow the row."""
    (plain, robust), row = moved_fits(lab), moved_row(lab)
    return (
        plain.fitted[row] - lab.result.fitted[row],
        robust.fitted[row] - _robust_before(lab).fitted[row],
    )


def _draw(lab: LocalCore) -> View:
    (plain, robust), sample, row, reach = (
        moved_fits(lab),
        lab.pairs.sample,
        moved_row(lab),
        dial(lab),
    )
    at, drawn, x = lab.curve.x, drawn_rows(sample.n), sample.x[row]
    given = lab.row_numbers()

    def dragged(index: int, _: float, y: float) -> Fields:
        to = round(min(max(y, reach.low), reach.high), reach.decimals)
        row = given[drawn[min(max(index, 0), len(drawn) - 1)]]
        return {"moved_to": [spelled(to)], "moved": [str(row)]}

    look = point_look(len(drawn))
    marks = [
        Segments(theme.KNOT, x, lab.pairs.response[row], x, plain.y[row]),
        Points(
            theme.DATA,
            sample.x[drawn],
            plain.y[drawn],
            *look,
            label=rows_label(sample.n),
            draggable=True,
        ),
        Line(theme.RIVAL, at, plain.predict(at), label="Plain"),
        Line(theme.ESTIMATE, at, robust.predict(at), label="Robust"),
        Points(theme.PICKED, x, plain.y[row], size=15),
    ]
    y = replace(
        lab.y_axis(), low=reach.low, high=reach.high + 0.04 * (reach.high - reach.low), fixed=True
    )
    trust = [
        Points(theme.DATA, sample.x[drawn], _trust(lab)[drawn], *look),
        Points(theme.PICKED, x, _trust(lab)[row], size=13),
    ]
    pulls = plain.predict(at) - lab.curve.y, robust.predict(at) - _robust_before(lab).predict(at)
    pull = [Line(theme.RIVAL, at, pulls[0]), Line(theme.ESTIMATE, at, pulls[1])]
    plots = [
        Plot("fit", "Drag any point up or down", lab.x_axis(), y, marks, edits=Edits(dragged)),
        Plot(
            "pull", "What the move changes", lab.x_axis(), Axis("Change", *limits(0, *pulls)), pull
        ),
        Plot(
            "trust",
            "How much the robust fit trusts each row",
            lab.x_axis(),
            Axis("Weight", -0.1, 1.1, fixed=True),
            trust,
        ),
    ]
    moves = _moves(lab)
    passes = counted(robust_passes(lab), "robustness refit")
    reading = (
        f"Moving row {given[row]:,} by {figure(plain.y[row] - lab.pairs.response[row])} moves "
        f"the plain fit there by {figure(moves[0])}. After {passes} the row has a weight of "
        f"{decimal(_trust(lab)[row])}, and the robust fit moves by {figure(moves[1], 2)}."
    )
    return View(plots, '"fit fit" 8fr "pull trust" 5fr / 1fr 1fr', reading, _FORMULA)


def _numbers(lab: LocalCore) -> Mapping[str, object]:
    (plain, robust), at = moved_fits(lab), lab.curve.x
    return {
        "moved": {
            "plain": plain.predict(at),
            "robust": robust.predict(at),
            "trust": _trust(lab)[moved_row(lab)],
            "plain_change": _moves(lab)[0],
            "robust_change": _moves(lab)[1],
        }
    }


VIEW = NamedView(
    "Robustness",
    "Least squares chases a stray row; refits that distrust large residuals let it go.",
    ("moved", "moved_to"),
    _draw,
    _numbers,
)
