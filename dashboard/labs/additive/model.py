"""From the table to the fitted model."""

from collections.abc import Mapping, Sequence
from typing import Any

from .... import engine
from ....datasets import Hint, Table
from ....engine import Additive, AdditiveFit, Inputs, Notice, Refusal
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.results import AdditiveNoise, RowsUsed
from ....engine.terms.bases import KNOTS
from ....engine.terms.inputs import Values
from ...core.graph import Variant, as_literal, switch
from ...shared.gam.sizes import RowSizes
from ...shared.gam.wording import exposure_advice
from ...shared.model_settings import SubjectName, subject_candidates
from .defaults import plain_cycle, usual_period
from .specification import NUMERIC, Specification

_SHARED_KNOTS = 12 * KNOTS
TWO_FAMILIES = "gaussian-or-binomial"
"""A family that keeps a response Gaussian unless it has two values."""

Smoothness = dict[str, dict[str, float]]


@as_literal
def grouped(table: Table, specification: Specification) -> dict[str, str]:
    """The columns of numbers that are fitted as groups, and any text that is ordered."""
    return {
        name: term.kind
        for name, term in specification.terms.items()
        if term.kind not in NUMERIC and (name in table.columns or term.kind == "ordered")
    }


@as_literal
def random(specification: Specification) -> list[str]:
    return [name for name, term in specification.terms.items() if term.kind == "random"]


@as_literal
def term_options(table: Table, specification: Specification) -> dict[str, Any]:
    """The arguments that give `engine.Additive` these terms."""
    terms, defaults = specification.terms.items(), specification.defaults
    options = {
        "linear": [name for name, term in terms if term.kind == "linear" != defaults[name]],
        "cyclic": {
            name: term.period or usual_period(table.column(name))
            for name, term in terms
            if term.kind == "cyclic"
        },
        "by": specification.by,
        "surfaces": specification.surfaces,
    }
    return {name: value for name, value in options.items() if value}


@as_literal
def smoothness(specification: Specification) -> Smoothness:
    """The df, traces and λ that were set by hand. REML chooses the others."""
    found: Smoothness = {}
    for name, term in specification.terms.items():
        if term.smoothness:
            found.setdefault(term.smoothness[0], {})[name] = term.smoothness[1]
    return found


@as_literal
def reference_levels(specification: Specification) -> dict[str, str]:
    return {name: term.reference for name, term in specification.terms.items() if term.reference}


def size_columns(exposure: str | None, trials: str | None, weights: str | None) -> dict[str, str]:
    roles = {"exposure": exposure, "trials": trials, "weights": weights}
    return {role: name for role, name in roles.items() if name}


def first_trials(first_trials: str, columns: Sequence[str] | None, family: str) -> str:
    """A link that has the column as a predictor, or asks for another family, gets no trials."""
    is_free = first_trials not in (columns or ()) and family in ("auto", "binomial")
    return first_trials if is_free else ""


def yes_no(family: str) -> bool:
    return family in ("auto", "binomial", TWO_FAMILIES)


def most_knots(most_knots: int, columns: Sequence[str] | None) -> int:
    """The work grows with the square of all the knots together, so many predictors share them."""
    return min(max(_SHARED_KNOTS // max(len(columns or ()), 1), KNOTS), most_knots)


def settings_problem(
    y: str, columns: Sequence[str] | None, subject: str, knots: int, most_knots: int
) -> str:
    """A sentence on why these columns cannot make a model, or nothing."""
    if not columns:
        return (
            "An additive model needs at least two columns: a response and a predictor. Tick a "
            "column under Predictors."
        )
    if subject == y and subject not in SubjectName.rules:
        return (
            f"{quoted(y)} is the response, so it cannot also identify the subjects. Under Subject, "
            "choose another column or None."
        )
    if knots > most_knots:
        return (
            f"With {len(columns)} predictors, a curve can have at most {most_knots} knots. Lower "
            "Knots under More settings, or choose fewer predictors."
        )
    return ""


@switch
def inputs(
    table: Table, y: str, columns: Sequence[str], grouped: Mapping[str, str], settings_problem: str
) -> Variant:
    if settings_problem:
        raise Refusal(settings_problem)
    has_text = any(name in table.texts for name in (y, *columns))
    return _inputs_with_groups if grouped or has_text else _numeric_inputs


def _numeric_inputs(
    table: Table, y: str, columns: Sequence[str], yes_no: bool, row_sizes: RowSizes
) -> Inputs:
    *x, y_values = table.observations([*columns, y]).T
    return engine.Inputs(
        dict(zip(columns, x, strict=True)), y_values, y, yes_no=yes_no, **row_sizes
    )


def _inputs_with_groups(
    table: Table,
    y: str,
    columns: Sequence[str],
    grouped: Mapping[str, str],
    random: Sequence[str],
    yes_no: bool,
    row_sizes: RowSizes,
) -> Inputs:
    x = {name: _column_values(table, name, grouped.get(name)) for name in columns}
    return engine.Inputs(x, _column_values(table, y), y, yes_no=yes_no, random=random, **row_sizes)


def _column_values(table: Table, name: str, kind: str | None = None) -> Values:
    """Return categories for text or for a `kind` of groups, and otherwise numbers."""
    if name in table.texts:
        cells = table.texts[name].cells
        return engine.categories(cells.codes, list(cells.categories), ordered=kind == "ordered")
    if kind and name in table.groupings:
        groups = table.groups(name)
        return engine.categories(groups.codes, groups.labels, ordered=kind == "ordered")
    numbers = table.observations([name])[:, 0]
    return engine.categories(numbers, ordered=kind == "ordered") if kind else numbers


def rows(inputs: Inputs) -> RowsUsed:
    return inputs.rows


@switch
def asked_family(family: str) -> Variant:
    return _gaussian_or_binomial if family == TWO_FAMILIES else _chosen_family


def _gaussian_or_binomial(inputs: Inputs) -> str:
    return "binomial" if inputs.event or inputs.sizes.trials is not None else "gaussian"


def _chosen_family(family: str) -> str:
    return family


def subjects(
    table: Table, inputs: Inputs, columns: Sequence[str], subject: str, noise_model: str
) -> dict[str, Floats]:
    used = [inputs.name, *columns, *inputs.sizes.names.values()]
    return subject_candidates(table, subject, noise_model, columns, used)


def model(
    inputs: Inputs,
    term_options: Mapping[str, Any],
    knots: int,
    asked_family: str,
    noise_model: str,
    subject: str,
    subjects: Mapping[str, Floats],
) -> Additive:
    return engine.choose_additive(
        engine.Additive(inputs, knots=knots, **term_options),
        asked_family,
        noise_model,
        subjects=subjects,
        test_subjects=subject == "auto",
    )


def fit(model: Additive, smoothness: Smoothness) -> AdditiveFit:
    return model.fit(**smoothness)


def additive_fit(fit: AdditiveFit) -> AdditiveFit:
    return fit


def predictor_names(term_names: Sequence[str]) -> Sequence[str]:
    return term_names


# These two stay the same while the smoothness changes, so stages that read only them are kept.


def noise_estimate(fit: AdditiveFit) -> AdditiveNoise:
    return fit.noise


def link(fit: AdditiveFit) -> str:
    return fit.distribution.link_name


def fit_notices(fit: AdditiveFit, smoothness: Smoothness) -> list[Notice]:
    """A limit on the df is worth a notice only if a term was set by hand to about that limit.

    The response cannot be left out, however many of its values are missing.
    """
    by_hand = (name for amounts in smoothness.values() for name in amounts)
    at_limit = {name for name in by_hand if fit.df_of(name) > fit.bases[name].size - 0.5}
    notices = (n for n in fit.notices if (n.code, n.columns) != ("many_blanks", (fit.inputs.name,)))
    return [n for n in notices if n.code != "df_capped" or at_limit.intersection(n.columns)]


def kernel_obstacle(random: Sequence[str], size_columns: Mapping[str, str]) -> str:
    """A sentence on why kernel regression cannot be compared with this model, or nothing."""
    if size_columns:
        role = next(iter(size_columns))
        return (
            f"This view needs kernel regression, which cannot use the {role}. Set "
            f"{role.capitalize()} to None to see it."
        )
    if random:
        return (
            "This view needs kernel regression, which has no random effects. To see it, choose "
            f"{quoted(random[0])} under Subject instead."
        )
    return ""


def far_predictors(inputs: Inputs) -> list[str]:
    return [name for name, each in inputs.predictors.items() if len(each.extent.outliers)]


def has_far_values(far: bool, far_predictors: list[str] | None = None) -> bool:
    return far if far_predictors is None else bool(far_predictors)


def cycle_advice(table: Table, specification: Specification) -> list[Notice]:
    smooth = (name for name, term in specification.terms.items() if term.kind == "smooth")
    return [
        Hint(
            "cyclic_predictor",
            f"{quoted(name)} seems to hold {unit}. A cyclic term would join the two ends of its "
            "curve.",
            (name,),
            "terms",
            (f"{name}:cyclic",),
            f"make {quoted(name)} cyclic",
        )
        for name in smooth
        if (unit := plain_cycle(table.column(name)))
    ]


def advice(
    fit: AdditiveFit, possible_exposures: Sequence[str], cycle_advice: list[Notice]
) -> list[Notice]:
    return [*exposure_advice(fit, possible_exposures), *cycle_advice]


def notices(
    fit_notices: list[Notice], advice: list[Notice], far_predictors: list[str], far: bool
) -> list[Notice]:
    if far or not far_predictors:
        return [*fit_notices, *advice]
    off = (
        f"Outliers of {quoted(*far_predictors)} lie outside the plots. The model still uses every "
        "observation."
    )
    return [*fit_notices, *advice, Notice("far_values", off, tuple(far_predictors))]
