"""The comparison of families, for export."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from ....engine import Tunable
from ....engine.errors import listed
from ...frame.record import Numbers, literal
from ...frame.settings import spelled
from ...frame.smoothing.record import smoother_record
from ...frame.smoothing.record.families import family_code, family_words, parameter_words
from ...frame.smoothing.record.fitting import (
    CURVE,
    FIT,
    fit_by_row,
    fit_methods,
    fit_steps,
    tuning_code,
)
from ...frame.smoothing.record.parts import Part, Steps, as_y, x_column
from ...frame.smoothing.record.views import TRUTH, risk_words
from .core import FAMILIES, CompareCore
from .families import POINTS, family_entries, shared_grid


def _code(lab: CompareCore) -> Steps:
    if lab.rule:
        return fit_steps(lab, [*tuning_code(lab), FIT, CURVE])
    lines = [
        f"df, base = {spelled(lab.df)}, {family_code(lab.base)}",
        "family = engine.DfMatcher(sample).smoother(base, df).family",
    ]
    return fit_steps(lab, [*lines, FIT, CURVE])


def _all_methods(lab: CompareCore) -> str:
    fitted = []
    for entry in family_entries(lab).values():
        assert isinstance(family := entry.fit.smoother.family, Tunable)
        fitted.append(f"{family_words(family, lab.pairs.sample)}: {parameter_words(lab, family)}")
    said = [
        "Each of these families was brought to the same df, to within 1% or to its nearest step, "
        "and scored by its mean squared leave-one-out error, with any knots held.",
        *(f"({k}) {words[0].upper()}{words[1:]}." for k, words in enumerate(fitted, start=1)),
    ]
    if lost := [title for name, (title, _) in FAMILIES.items() if name not in family_entries(lab)]:
        said.append(f"Left out, since they could not come near that df: {listed(lost)}.")
    return " ".join([*said, *[risk_words(lab)] * bool(lab.truth)])


def _all_code(lab: CompareCore) -> Steps:
    families = {name: family_code(family) for name, (_, family) in FAMILIES.items()}
    df = "tuning.best_df" if lab.rule else "df"
    risk = [
        "    squared_bias, variance = engine.mean_risk(smoother, truth, true_noise)",
        "    compared[name] |= {'squared_bias': squared_bias, 'variance': variance}",
        "    compared[name]['mse'] = squared_bias + variance",
    ]
    lines = [
        f"families = {literal(families)}",
        *[TRUTH] * bool(lab.truth),
        f"grid, compared = sample.grid({POINTS}), {{}}",
        f"for name, smoother in engine.DfMatcher(sample).smoothers(families, {df}).items():",
        "    each = smoother.fit(y)",
        "    compared[name] = {",
        "        smoother.family.parameter: smoother.family.value,",
        "        'df': each.df,",
        "        'loo': each.loo,",
        "        'gcv': each.gcv,",
        "        'fit': each.predict(grid),",
        "    }",
        *(risk if lab.truth else []),
    ]
    return Steps(lines, {"grid": {"x": "grid"}, "families": "compared"})


def _all_tables(lab: CompareCore) -> Sequence[Numbers]:
    curves = [(FAMILIES[name][0], as_y(lab, e.curve)) for name, e in family_entries(lab).items()]
    return [
        Numbers("families", "The curve of each family", [x_column(lab, shared_grid(lab)), *curves])
    ]


def _all_by_row(lab: CompareCore) -> Mapping[str, ArrayLike]:
    entries = family_entries(lab).items()
    return {f"Fitted: {FAMILIES[name][0]}": as_y(lab, entry.fit.fitted) for name, entry in entries}


RECORD = smoother_record(
    Part(fit_methods, _code, by_row=fit_by_row),
    {"all": Part(_all_methods, _all_code, _all_tables, _all_by_row)},
)
