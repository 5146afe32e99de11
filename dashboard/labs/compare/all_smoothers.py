"""All the smoothers at one df: their fits, their equivalent kernels and their errors."""

from collections.abc import Sequence

import numpy as np

from .... import engine
from ....datasets import Column
from ....datasets.places import along, in_units
from ....engine import DfMatcher, Fit, Folds, Model, Noise, Notice, Refusal, Sample, Tunable
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.errors import listed
from ....engine.progress import tracked
from ....engine.smoothers.ranking import TIE_LEVEL
from ....engine.smoothers.sweeps import DF_TOLERANCE
from ...core.formatting import format_df, format_percent, format_significant, in_words
from ...core.record import ExportedTable, Results, RowValues, paragraph
from ...core.view import Cell, ResultTable, View
from ...plots import theme
from ...plots.marks import Axis, Levels, Line, Mark, Plot, Rules, limits
from ...shared.far_values import column_axis
from ...shared.smoothers.pairs import Pairs
from ...shared.smoothers.wording import family_words, parameter_words, risk_words

TITLE = "All smoothers"
LEAD = (
    "Different smoothers are given the same degrees of freedom, so that their curves, weights and "
    "errors can be compared."
)
NAMES = {
    "smoothing-spline": "Smoothing spline",
    "natural": "Natural spline",
    "bspline": "Cubic spline",
    "loess": "LOESS",
    "local-linear": "Local linear",
    "nadaraya-watson": "Local constant",
    "knn": "k-NN",
    "polynomial": "Polynomial",
}

_POINTS = 240
_ROLES = {name: theme.group(index, width=1.75) for index, name in enumerate(NAMES)}
_FORMULA = (
    r"\hat f(x) = \sum_i \ell_i(x)\, y_i \qquad "
    r"\mathrm{df} = \sum_i \ell_i(x_i) \text{ is the same for all}"
)
Fits = dict[str, Fit]
Curves = dict[str, Floats]
Scores = dict[str, dict[str, float]]


def fits(model: Model, matcher: DfMatcher, families: dict[str, Tunable], common_df: float) -> Fits:
    """Return the fit of each smoother that can reach this df on these x."""
    matched = matcher.smoothers(families, common_df)
    return {name: model.smooth_working_response(each) for name, each in matched.items()}


def subject_folds(model: Model) -> Folds | None:
    return model.folds() if model.noise.subjects else None


def held_out(model: Model, fits: Fits, subject_folds: Folds | None) -> Curves:
    """Return each fit's errors on observations that were left out of it."""
    names = tracked(fits, "Fitting the smoothers")
    return {name: engine.held_out_errors(model, fits[name], subject_folds) for name in names}


def best(held_out: Curves) -> list[str]:
    """Return the smoother that predicts best, and those that are not significantly worse."""
    return engine.as_good_as_the_best(held_out)


def scores(fits: Fits, held_out: Curves, truth: KnownCurve | None, true_noise: Noise) -> Scores:
    scores = {}
    for name, each in fits.items():
        scores[name] = {"df": each.df, "gcv": each.gcv, "held_out": float(held_out[name].mean())}
        if truth:
            bias, variance = engine.mean_risk(each.smoother, truth, true_noise)
            scores[name] |= {"squared_bias": bias, "variance": variance, "mse": bias + variance}
    return scores


def grid(sample: Sample) -> Floats:
    return sample.grid(_POINTS)


def curves(fits: Fits, grid: Floats) -> Curves:
    return {name: each.mean(grid) for name, each in fits.items()}


def kernel_grid(sample: Sample, probe: float, common_df: float) -> Floats:
    """Return points around the probe, over a few times the width of a kernel of this df."""
    ranks = np.searchsorted(sample.ordered, probe) + np.array([-4, 4]) * sample.n / common_df
    low, high = sample.ordered[ranks.clip(0, sample.n - 1).astype(int)].clip(*sample.extent.bulk)
    ends: tuple[float, float] = (low, high) if low < high else sample.extent.bulk
    return np.linspace(*ends, _POINTS)


def kernels(fits: Fits, probe: float, kernel_grid: Floats) -> Curves:
    at = np.array([probe], dtype=float)
    return {name: each.smoother.unit_weights(at, kernel_grid)[0] for name, each in fits.items()}


def _lines(x: Floats, curves: Curves, *, keyed: bool) -> list[Line]:
    """Return a line for each smoother. An empty one for a missing fit avoids a rebuilt figure."""
    return [
        Line(role, x, curves[name], label=NAMES[name] if keyed else "")
        if name in curves
        else Line(role, [], [])
        for name, role in _ROLES.items()
    ]


def fit_plot(
    grid: Floats,
    curves: Curves,
    probe: float,
    backdrop: list[Mark],
    x_axis: Axis,
    y_axis: Axis,
) -> Plot:
    marks = [*backdrop, *_lines(grid, curves, keyed=True), Rules(theme.PROBE, probe, label="Probe")]
    return Plot("fit", "Fitted curves", x_axis, y_axis, marks, "probe")


def kernel_plot(
    predictor: Column, kernel_grid: Floats, kernels: Curves, probe: float, common_df: float
) -> Plot:
    if not kernels:
        raise Refusal(
            f"No smoother can have {format_df(common_df)} degrees of freedom on these data. Lower "
            "the degrees of freedom."
        )
    # One extreme kernel, such as a polynomial's, may lie outside the plot.
    usual = np.median([np.abs(limits(kernel)).max() for kernel in kernels.values()])
    x = column_axis(predictor, kernel_grid)
    y = Axis("Weight", *limits(0, np.clip([*kernels.values()], -usual, 2 * usual)))
    lines = _lines(kernel_grid, kernels, keyed=False)
    marks = [Levels(theme.GUIDE, 0), *lines, Rules(theme.PROBE, probe)]
    return Plot("kernels", "Equivalent kernels (tap to move the probe)", x, y, marks, "probe")


def least_mse(scores: Scores) -> list[str]:
    """Return the smoothers with the lowest MSE. Identical curves differ only by rounding."""
    errors = {name: each["mse"] for name, each in scores.items() if each.get("mse", -1) >= 0}
    return [name for name, mse in errors.items() if mse <= min(errors.values()) * (1 + 1e-6)]


def errors(scores: Scores) -> Floats:
    """Return a row for each smoother: its held-out error, and its exact MSE or else its GCV."""
    pairs = [[each["held_out"], each.get("mse", each["gcv"])] for each in scores.values()]
    return np.where(np.isnan(pairs), np.inf, pairs)


def scores_table(
    scores: Scores,
    errors: Floats,
    best: list[str],
    least_mse: list[str],
    subject_folds: Folds | None,
    common_df: float,
    focus: str,
) -> ResultTable:
    is_exact = any("mse" in each for each in scores.values())
    # Many rows bring the smoothers so close that three digits would not tell them apart.
    digits = 3 if np.median(errors[:, 0]) > 1.01 * errors[:, 0].min() else 4
    rows = [
        [
            Cell(NAMES[name], colour=_ROLES[name].colour),
            Cell(format_df(each["df"])),
            Cell(format_significant(held_out, digits), "strong" if name in best else ""),
            Cell(format_significant(other, digits), "strong" if name in least_mse else ""),
            *([_bias_share(each["squared_bias"], each["mse"])] if is_exact else []),
        ]
        for (name, each), (held_out, other) in zip(scores.items(), errors, strict=True)
    ]
    header = ["Smoother", "df", "CV" if subject_folds else "LOO"]
    header += ["MSE", "Bias²/MSE"] if is_exact else ["GCV"]
    title = "Errors (select a smoother to use it in the other tabs)"
    caption = f"Each smoother at {format_df(common_df)} degrees of freedom"
    return ResultTable("table", title, header, rows, (), "focus", list(scores), focus, caption)


def _bias_share(squared_bias: float, mse: float) -> Cell:
    return Cell(format_percent(squared_bias / mse) if mse > 0 else "–")


def reading(
    model: Model,
    common_df: float,
    errors: Floats,
    best: list[str],
    least_mse: list[str],
    model_reading: str,
) -> str:
    has_subjects = bool(model.noise.subjects)
    error = (
        "cross-validation error by subject (CV)" if has_subjects else "leave-one-out error (LOO)"
    )
    reading = f"At {format_df(common_df)} degrees of freedom, {_ranking(best, len(errors), error)}"
    if least_mse:
        verb = "have" if len(least_mse) > 1 else "has"
        reading += (
            f" {_named(least_mse)} {verb} the lowest mean squared error (MSE) against the true "
            "curve."
        )
    elif not model.is_gaussian or has_subjects:
        reading += f" {model_reading}"
    if np.isinf(errors).any():
        reading += (
            " An error is undefined if the smoother cannot predict an observation that is left out."
        )
    return reading


def _ranking(best: Sequence[str], count: int, error: str) -> str:
    if not best:
        return f"no smoother has a {error}."
    if len(best) == count > 1:
        return f"the smoothers do not differ significantly in their {error}."
    if len(best) == 1:
        return f"{_named(best)} has the lowest {error}."
    tied = _named(best) if len(best) == 2 else f"the {in_words(len(best))} highlighted smoothers"
    return f"{tied} have the lowest {error}, and do not differ significantly."


def _named(names: Sequence[str]) -> str:
    return listed([f"“{NAMES[name]}”" for name in names])


def view(
    kernel_plot: Plot, fit_plot: Plot, scores_table: ResultTable, reading: str, link_note: str
) -> View:
    layout = '"fit fit" 1fr "kernels table" 1.06fr / 1fr 1fr'
    return View([fit_plot, kernel_plot], layout, reading, _FORMULA + link_note, [scores_table])


def left_out(fits: Fits) -> str:
    return listed([title for name, title in NAMES.items() if name not in fits])


def notices(notices: list[Notice], left_out: str, x: str) -> list[Notice]:
    message = (
        "Some smoothers cannot have these degrees of freedom on these data, and are left out: "
        f"{left_out}."
    )
    return [Notice("families_left_out", message, (x,)), *notices] if left_out else notices


def compared(fits: Fits, scores: Scores, curves: Curves, kernels: Curves) -> Results:
    compared: Results = {}
    for name, each in fits.items():
        matched = each.smoother.family
        assert isinstance(matched, Tunable)
        compared[name] = {matched.parameter: matched.value, "loo": each.loo, **scores[name]}
        compared[name] |= {"fit": curves[name], "kernel": kernels[name]}
    return compared


def results(
    results: Results,
    predictor: Column,
    grid: Floats,
    kernel_grid: Floats,
    compared: Results,
    best: list[str],
) -> Results:
    grids = {"grid": along(predictor, grid), "kernel_grid": along(predictor, kernel_grid)}
    return results | grids | {"families": compared, "best": best}


def methods(
    methods: str,
    pairs: Pairs,
    model: Model,
    fits: Fits,
    subject_folds: Folds | None,
    left_out: str,
    truth: KnownCurve | None,
) -> str:
    error = "leave-one-out error, with any knots held fixed"
    if folds := subject_folds:
        error = f"error in {folds.count}-fold cross-validation by subject"
        if folds.scored < folds.count:
            error += f" ({folds.scored} of the folds evaluated)"
    one_step = "All were applied to the working response of a smoothing spline fitted by REML."
    return paragraph(
        methods,
        f"The smoothers below were given the same degrees of freedom, to within {DF_TOLERANCE:.0%} "
        "or as nearly as a whole-number parameter allowed. Each was scored by its mean squared "
        f"{error}. They were then compared with the best one in order of that error, and counted "
        f"as tied with it until a paired t test found one worse at the {TIE_LEVEL:.0%} level.",
        "" if model.is_gaussian else one_step,
        *(f"({k}) {_described(pairs, fit)}." for k, fit in enumerate(fits.values(), start=1)),
        f"These could not reach that df, and were left out: {left_out}." if left_out else "",
        risk_words(pairs.sample) if truth else "",
    )


def _described(pairs: Pairs, fit: Fit) -> str:
    assert isinstance(family := fit.smoother.family, Tunable)
    words = family_words(family, pairs.sample)
    return f"{words[0].upper()}{words[1:]}: {parameter_words(pairs, family)}"


def exports(
    exports: list[ExportedTable], pairs: Pairs, grid: Floats, curves: Curves
) -> list[ExportedTable]:
    columns = [pairs.x_column(grid), *((NAMES[name], pairs.as_y(y)) for name, y in curves.items())]
    return [*exports, ExportedTable("families", "The curve of each smoother", columns)]


def row_values(row_values: RowValues, outcome: Column, model: Model, fits: Fits) -> RowValues:
    means = {name: model.distribution.mean(fit.fitted) for name, fit in fits.items()}
    return row_values | {
        f"Fitted: {NAMES[name]}": in_units(outcome, y) for name, y in means.items()
    }
