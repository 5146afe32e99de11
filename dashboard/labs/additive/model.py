"""From the table to the fitted model."""

from collections.abc import Mapping, Sequence

from .... import engine
from ....datasets import Table
from ....engine import Additive, AdditiveFit, Inputs, Notice, Refusal
from ....engine.arrays import Floats
from ....engine.errors import quoted
from ....engine.results import AdditiveNoise, RowsUsed
from ....engine.terms.inputs import Values
from ...core.graph import Variant, switch
from ...shared.model_settings import SubjectName, subject_candidates
from .choices import GROUPED, SMOOTHNESS
from .defaults import is_code

TWO_FAMILIES = "gaussian-or-binomial"
"""A family that keeps a response Gaussian unless it has two values."""

Choices = Sequence[tuple[str, str, float | None]]
Smoothness = dict[str, dict[str, float]]


def codes(table: Table, columns: Sequence[str]) -> list[str]:
    """The predictors whose numbers seem to name groups."""
    return [name for name in columns if name in table.columns and is_code(table, name)]


def guessed_groups(codes: Sequence[str], terms: Choices | None) -> list[str]:
    """They are fitted as groups, unless another kind of term was chosen."""
    return [code for code in codes if all(name != code for name, _, _ in terms or ())]


@switch
def choices(guessed_groups: Sequence[str]) -> Variant:
    return _with_guessed_groups if guessed_groups else _chosen_terms


def _chosen_terms(terms: Choices | None) -> Choices:
    return terms or ()


def _with_guessed_groups(terms: Choices | None, guessed_groups: Sequence[str]) -> Choices:
    return [*(terms or ()), *((name, "categorical", None) for name in guessed_groups)]


def grouped(choices: Choices) -> dict[str, str]:
    return {name: how for name, how, _ in choices if how in GROUPED}


def linear(choices: Choices) -> list[str]:
    return [name for name, how, _ in choices if how == "linear"]


def yes_no(family: str) -> bool:
    return family in ("auto", "binomial", TWO_FAMILIES)


def settings_problem(y: str, columns: Sequence[str] | None, subject: str) -> str:
    """A sentence on why these columns cannot make a model, or nothing."""
    if not columns:
        return (
            "An additive model needs a response and at least one predictor. Tick a column under "
            "Predictors."
        )
    if subject == y and subject not in SubjectName.rules:
        return (
            f"{quoted(y)} is the response, so it cannot also identify the subjects. Under Subject, "
            "choose another column or None."
        )
    return ""


@switch
def inputs(
    table: Table, y: str, columns: Sequence[str], grouped: Mapping[str, str], settings_problem: str
) -> Variant:
    if settings_problem:
        raise Refusal(settings_problem)
    has_text = any(name in table.text_groups for name in (y, *columns))
    return _inputs_with_groups if grouped or has_text else _numeric_inputs


def _numeric_inputs(table: Table, y: str, columns: Sequence[str], yes_no: bool) -> Inputs:
    *x, y_values = table.observations([*columns, y]).T
    return engine.Inputs(dict(zip(columns, x, strict=True)), y_values, y, yes_no=yes_no)


def _inputs_with_groups(
    table: Table, y: str, columns: Sequence[str], grouped: Mapping[str, str], yes_no: bool
) -> Inputs:
    x = {name: _column_values(table, name, grouped.get(name)) for name in columns}
    return engine.Inputs(x, _column_values(table, y), y, yes_no=yes_no)


def _column_values(table: Table, name: str, kind: str | None = None) -> Values:
    """Return categories for text or for a `kind` of groups, and otherwise numbers."""
    if name in table.text_groups or (kind and name in table.groupings):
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
    return "binomial" if inputs.event else "gaussian"


def _chosen_family(family: str) -> str:
    return family


def subjects(
    table: Table, y: str, columns: Sequence[str], subject: str, noise_model: str
) -> dict[str, Floats]:
    return subject_candidates(table, subject, noise_model, columns, [y, *columns])


def model(
    inputs: Inputs,
    linear: Sequence[str],
    asked_family: str,
    noise_model: str,
    subject: str,
    subjects: Mapping[str, Floats],
) -> Additive:
    return engine.choose_additive(
        engine.Additive(inputs, linear),
        asked_family,
        noise_model,
        subjects=subjects,
        test_subjects=subject == "auto",
    )


def smoothness(model: Additive, choices: Choices) -> Smoothness:
    """The df, traces and λ that were set by hand. REML chooses the others."""
    tuned = [(name, how, size) for name, how, size in choices if size and model.is_smooth(name)]
    return {unit: {name: size for name, how, size in tuned if how == unit} for unit in SMOOTHNESS}


def fit(model: Additive, smoothness: Smoothness) -> AdditiveFit:
    return model.fit(**smoothness)


# These two stay the same while the smoothness changes, so stages that read only them are kept.


def noise_estimate(fit: AdditiveFit) -> AdditiveNoise:
    return fit.noise


def link(fit: AdditiveFit) -> str:
    return fit.distribution.link_name


def fit_notices(fit: AdditiveFit, smoothness: Smoothness) -> list[Notice]:
    """A limit on the df is worth a notice only if a term was set by hand to about that limit."""
    by_hand = (name for amounts in smoothness.values() for name in amounts)
    at_limit = {name for name in by_hand if fit.df_of(name) > fit.bases[name].size - 0.5}
    return [n for n in fit.notices if n.code != "df_capped" or at_limit.intersection(n.columns)]


def far_predictors(inputs: Inputs) -> list[str]:
    return [name for name, each in inputs.predictors.items() if len(each.extent.outliers)]


def has_far_values(far: bool, far_predictors: list[str] | None = None) -> bool:
    return far if far_predictors is None else bool(far_predictors)


def notices(fit_notices: list[Notice], far_predictors: list[str], far: bool) -> list[Notice]:
    if far or not far_predictors:
        return fit_notices
    off = (
        f"Outliers of {quoted(*far_predictors)} lie outside the plots. The model still uses every "
        "observation."
    )
    return [*fit_notices, Notice("far_values", off, tuple(far_predictors))]
