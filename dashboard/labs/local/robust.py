"""Robustness iterations and a moved point, for the views whose main fit uses them."""

from .... import engine
from ....engine import Fit, Model, Notice, Sample
from ....engine.arrays import Floats, Indices
from ....engine.errors import counted
from ....engine.smoothers.local_smoother import LocalFamily, LocalSmoother
from ...core.graph import Variant, switch
from ...core.record import RowValues, paragraph
from ...shared.smoothers.pairs import Pairs
from .stages import USUAL_PASSES, moved_response


def shows_a_move(moved_to: float | str | None, can_be_robust: bool) -> bool:
    return isinstance(moved_to, int | float) and can_be_robust


@switch
def passes(robust: int | str, can_be_robust: bool, shows_a_move: bool) -> Variant:
    if can_be_robust and robust != "auto":
        return _asked_passes
    return _usual_passes if shows_a_move else _no_passes


def _asked_passes(robust: int) -> int:
    return robust


def _usual_passes() -> int:
    return USUAL_PASSES


def _no_passes() -> int:
    return 0


def is_robust(passes: int, shows_a_move: bool) -> bool:
    return bool(passes) or shows_a_move


def has_robust_model(robust: int | str, passes: int) -> bool:
    """Return whether the user asked for iterations. Those that a moved point causes don't count."""
    return robust != "auto" and passes > 0


@switch
def asked_family(asked_family: str, is_robust: bool) -> Variant:
    return _bounded_gaussian if asked_family == "auto" and is_robust else None


def _bounded_gaussian(response: Floats, y: str) -> engine.Distribution:
    return engine.Gaussian.within_bounds_of(response, y)


@switch
def model(has_robust_model: bool) -> Variant:
    return _robust_model if has_robust_model else None


def _robust_model(model: Model, smoother: LocalFamily, passes: int, noise_model: str) -> Model:
    return engine.robust_model(model, smoother, passes, noise_model)


@switch
def drawn_response(shows_a_move: bool) -> Variant:
    return moved_response if shows_a_move else None


@switch
def fit(is_robust: bool) -> Variant:
    return _robust_fit if is_robust else None


def _robust_fit(fit: Fit, model: Model, sample: Sample, drawn_response: Floats, passes: int) -> Fit:
    window, given = fit.smoother.family, sample.as_given(drawn_response)
    assert isinstance(window, LocalFamily)
    return model.with_limits(engine.robust_fit(window, sample, given, passes))


def heights_of_rows(
    heights_of_rows: tuple[float, float], shows_a_move: bool, moved_to: float
) -> tuple[float, float]:
    low, high = heights_of_rows
    return (min(low, moved_to), max(high, moved_to)) if shows_a_move else heights_of_rows


def fit_title(fit_title: str, passes: int) -> str:
    return f"{fit_title}, {counted(passes, 'robustness iteration')}" if passes else fit_title


@switch
def notices(shows_a_move: bool) -> Variant:
    return _with_a_notice_of_the_move if shows_a_move else None


def _with_a_notice_of_the_move(
    notices: list[Notice],
    pairs: Pairs,
    response: Floats,
    row_numbers: Indices,
    moved_row: int,
    moved_to: float,
) -> list[Notice]:
    message = (
        f"The point in row {row_numbers[moved_row]:,} has been moved from y = "
        f"{pairs.format_y(response[moved_row])} to {pairs.format_y(moved_to)}. To undo this, "
        "choose “Original value” under “Moved y value”."
    )
    return [Notice("row_moved", message, (pairs.y.name,)), *notices]


def fit_details(
    fit_details: str,
    shows_a_move: bool,
    move_methods: str,
    passes: int,
    refit_words: str,
    has_robust_model: bool,
) -> str:
    refits = (
        f"The ordinary fit was followed by {refit_words}. The degrees of freedom and the bands "
        "treated the final weights as fixed."
    )
    replaced = (
        "To estimate the noise and to choose any automatic smoothness, each rejected outlier was "
        "replaced by its robust fitted value."
    )
    return paragraph(
        move_methods if shows_a_move else "",
        refits if passes else fit_details,
        replaced if has_robust_model else "",
    )


def row_values(row_values: RowValues, fit: Fit, passes: int) -> RowValues:
    assert isinstance(fit.smoother, LocalSmoother)
    return row_values | {"Robustness weight": fit.smoother.trust} if passes else row_values
