"""Local regression, for export."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from ....engine.errors import counted, listed
from ....engine.smoothers.local_smoother import LocalSmoother
from ...core.record import Code, ExportedTable, call, literal
from ...shared.smoothers.record import smoother_record
from ...shared.smoothers.record.families import family_code
from ...shared.smoothers.record.fitting import (
    CURVE,
    fit_by_row,
    fit_lines,
    fit_methods,
    fit_steps,
)
from ...shared.smoothers.record.parts import Part, Steps, as_y, x_column
from .core import DEGREES, LocalCore
from .degrees import degree_fits
from .robustness import moved_fits


def _refits(passes: int) -> str:
    return (
        f"{counted(passes, 'robustness refit')}, in which a row’s weight was multiplied by the "
        "bisquare of its last residual over six times the median absolute residual"
    )


def _move(lab: LocalCore) -> str:
    row = lab.moved_row
    start, end = (lab.at_y(y[row]) for y in (lab.pairs.response, lab.moved_response))
    return f"The y of row {lab.row_numbers()[row]:,} was then moved from {start} to {end}."


def _methods(lab: LocalCore) -> str:
    said = [_move(lab)] if lab.shows_a_move else []
    if lab.passes:
        said.append(
            f"The plain fit was followed by {_refits(lab.passes)}. The df and bands took the last "
            "weights as given."
        )
    elif lab.show != "robustness":
        said.append("No robustness refits were made.")
    if lab.model_passes:
        said.append(
            "To measure the noise and choose any automatic smoothness, each rejected value was "
            "replaced by the robust fit."
        )
    return fit_methods(lab, " ".join(said))


def _moving_code(lab: LocalCore) -> list[str]:
    return [
        f"row = {lab.moved_row}  # among the rows used, counted from 0",
        "moved = y.copy()",
        f"moved[np.flatnonzero(sample.rows.kept)[row]] = {literal(lab.moved_dial().value)}",
    ]


def _code(lab: LocalCore) -> Steps:
    lines = fit_lines(lab)
    if passes := lab.model_passes:
        model = Code("model"), family_code(lab.base), passes, lab.noise_model
        lines.insert(0, f"model = {call('engine.robust_model', *model)}")
    if lab.shows_a_move:
        lines += [*_moving_code(lab), "y = moved"]
    if lab.passes or lab.shows_a_move:
        lines.append(
            f"fit = model.with_limits(engine.robust_fit(family, sample, y, passes={lab.passes}))"
        )
    return fit_steps(lab, [*lines, CURVE])


def _by_row(lab: LocalCore) -> Mapping[str, ArrayLike]:
    assert isinstance(smoother := lab.result.smoother, LocalSmoother)
    return {**fit_by_row(lab), **({"Robustness weight": smoother.trust} if lab.passes else {})}


def _degrees_methods(lab: LocalCore) -> str:
    degrees = listed([str(degree) for degree in degree_fits(lab)])
    return (
        f"The same window was fitted with the degrees {degrees}. Each one’s bias was computed from "
        f"its weights, for a line of slope 1{' and for the true curve' * bool(lab.truth)}."
    )


def _degrees_code(lab: LocalCore) -> Steps:
    window = {lab.base.parameter: Code("family.value"), "degree": Code("degree")}
    lines = [
        "degrees = []",
        f"for degree in {literal(list(degree_fits(lab)))}:",
        f"    other = {family_code(lab.base, **window)}",
        "    each = model.fit(other)",
        "    values, moments = each.mean(curve.x), each.smoother.first_moments(curve.x)",
        "    degrees.append({'degree': degree, 'fit': values, 'first_moment': moments})",
    ]
    return Steps(lines, {"degrees": "degrees"})


def _degrees_tables(lab: LocalCore) -> Sequence[ExportedTable]:
    at = lab.curve.x
    columns = [x_column(lab, at)]
    for degree, fit in degree_fits(lab).items():
        columns.append((f"{DEGREES[degree]}: fit", as_y(lab, fit.mean(at))))
        columns.append((f"{DEGREES[degree]}: bias on a line", fit.smoother.first_moments(at)))
        if lab.truth:
            columns.append((f"{DEGREES[degree]}: bias", fit.smoother.bias(lab.truth, at)))
    return [ExportedTable("degrees", "The fit and the bias of each degree", columns)]


def _robustness_methods(lab: LocalCore) -> str:
    return (
        f"{_move(lab)} The fit was repeated in the same window, both plainly and with "
        f"{_refits(lab.robust_passes)}."
    )


def _robustness_code(lab: LocalCore) -> Steps:
    passes = f"passes={lab.robust_passes}"
    lines = [
        *_moving_code(lab),
        "plain = family.fit(sample, moved)",
        f"robust = engine.robust_fit(family, sample, moved, {passes})",
        f"robust_before = engine.robust_fit(family, sample, y, {passes})",
    ]
    found = {
        "plain": "plain.predict(curve.x)",
        "robust": "robust.predict(curve.x)",
        "trust": "robust.smoother.trust[row]",
        "plain_change": "plain.fitted[row] - fit.fitted[row]",
        "robust_change": "robust.fitted[row] - robust_before.fitted[row]",
    }
    return Steps(lines, {"moved": found})


def _robustness_by_row(lab: LocalCore) -> Mapping[str, ArrayLike]:
    plain, robust = moved_fits(lab)
    assert isinstance(robust.smoother, LocalSmoother)
    return {
        "After the move: y": as_y(lab, plain.y),
        "After the move: plain fit": as_y(lab, plain.fitted),
        "After the move: robust fit": as_y(lab, robust.fitted),
        "After the move: robustness weight": robust.smoother.trust,
    }


RECORD = smoother_record(
    Part(_methods, _code, by_row=_by_row),
    {
        "degrees": Part(_degrees_methods, _degrees_code, _degrees_tables),
        "robustness": Part(_robustness_methods, _robustness_code, by_row=_robustness_by_row),
    },
)
