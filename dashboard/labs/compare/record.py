"""The comparison of families, for export."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from ....engine import Tunable
from ....engine.errors import listed
from ...core.record import ExportedTable, literal
from ...core.settings import serialize
from ...shared.smoothers.record import smoother_record
from ...shared.smoothers.record.families import family_code, family_words, parameter_words
from ...shared.smoothers.record.fitting import (
    CURVE,
    fit_by_row,
    fit_methods,
    fit_steps,
    tuning_code,
)
from ...shared.smoothers.record.parts import Part, Steps, as_y, x_column
from ...shared.smoothers.record.views import TRUTH, risk_words
from .core import FAMILIES, CompareCore
from .families import POINTS, family_entries, shared_grid

_ONE_STEP = "All of them smoothed one working response, that of a smoothing spline fitted by REML."


def _code(lab: CompareCore) -> Steps:
    lines = (
        [*tuning_code(lab), "df = tuning.best_df"] if lab.rule else [f"df = {serialize(lab.df)}"]
    )
    lines.append("matcher = engine.DfMatcher(model.working[0])")
    if lab.rule and lab.base == lab.searched:
        lines.append("smoother = tuning.best.on(model.working[0])")
    else:
        lines.append(f"smoother = matcher.smoother({family_code(lab.base)}, df)")
    lines.append("family, fit = smoother.family, model.smooth_working_response(smoother)")
    return fit_steps(lab, [*lines, CURVE])


def _all_methods(lab: CompareCore) -> str:
    fitted = []
    for entry in family_entries(lab).values():
        assert isinstance(family := entry.fit.smoother.family, Tunable)
        fitted.append(f"{family_words(family, lab.pairs.sample)}: {parameter_words(lab, family)}")
    error = "leave-one-out error, with any knots held"
    if folds := lab.subject_folds:
        error = f"error in {folds.count}-fold cross-validation by subject"
        if folds.scored < folds.count:
            error += f", of which {folds.scored} were scored"
    said = [
        "Each of these smoothers was brought to the same df, to within 1% or to its nearest step, "
        f"and scored by its mean squared {error}. In order of that error, they counted as "
        "tied with the best up to the first that a paired t test found worse, at the 5% level.",
        *([] if lab.model.is_gaussian else [_ONE_STEP]),
        *(f"({k}) {words[0].upper()}{words[1:]}." for k, words in enumerate(fitted, start=1)),
    ]
    if lost := [title for name, (title, _) in FAMILIES.items() if name not in family_entries(lab)]:
        said.append(f"Left out, since they could not come near that df: {listed(lost)}.")
    return " ".join([*said, *[risk_words(lab)] * bool(lab.truth)])


def _all_code(lab: CompareCore) -> Steps:
    families = {name: family_code(family) for name, (_, family) in FAMILIES.items()}
    risk = [
        "    squared_bias, variance = engine.mean_risk(smoother, truth, true_noise)",
        "    compared[name] |= {'squared_bias': squared_bias, 'variance': variance}",
        "    compared[name]['mse'] = squared_bias + variance",
    ]
    lines = [
        f"families = {literal(families)}",
        *[TRUTH] * bool(lab.truth),
        f"grid, compared = sample.grid({POINTS}), {{}}",
        "for name, smoother in matcher.smoothers(families, df).items():",
        "    each = model.smooth_working_response(smoother)",
        "    compared[name] = {",
        "        smoother.family.parameter: smoother.family.value,",
        "        'df': each.df,",
        "        'loo': each.loo,",
        "        'held_out': engine.held_out_errors(model, each).mean(),",
        "        'gcv': each.gcv,",
        "        'fit': each.mean(grid),",
        "    }",
        *(risk if lab.truth else []),
    ]
    return Steps(lines, {"grid": {"x": "grid"}, "families": "compared"})


def _all_tables(lab: CompareCore) -> Sequence[ExportedTable]:
    curves = [(FAMILIES[name][0], as_y(lab, e.curve)) for name, e in family_entries(lab).items()]
    return [
        ExportedTable(
            "families", "The curve of each family", [x_column(lab, shared_grid(lab)), *curves]
        )
    ]


def _all_by_row(lab: CompareCore) -> Mapping[str, ArrayLike]:
    entries, mean = family_entries(lab).items(), lab.model.distribution.mean
    return {f"Fitted: {FAMILIES[name][0]}": as_y(lab, mean(e.fit.fitted)) for name, e in entries}


RECORD = smoother_record(
    Part(fit_methods, _code, by_row=fit_by_row),
    {"all": Part(_all_methods, _all_code, _all_tables, _all_by_row)},
)
