"""The settings and the views of additive models."""

from collections.abc import Collection, Mapping, Sequence

from ....datasets import Table
from ...core.column_settings import PredictorNames
from ...core.lab import Lab
from ...core.settings import Fields, text_of
from ...shared.far_values import far_switch
from ...shared.gam import checks, sizes
from ...shared.model_settings import family_setting, noise_model_setting, subject_setting
from . import (
    backfitting,
    comparison,
    effects,
    kernel,
    methods,
    model,
    plots,
    predictions,
    response,
    results,
    summary,
    surfaces,
    tables,
    term_controls,
    term_figures,
    terms,
    wording,
)
from .defaults import first_predictors, possible_predictors


def along_with(
    moved: Fields,
    y: str,
    columns: Sequence[str] | None,
    subject: str,
    size_columns: Mapping[str, str],
) -> Fields:
    """A predictor that becomes the response changes places with it.

    A column that becomes the response or a predictor loses any other role. An exposure and
    trials replace each other.
    """
    changes, new_y = {}, text_of(moved, "y")
    if columns and new_y in columns:
        changes["columns"] = [y if name == new_y else name for name in columns]
    for chosen, other in (("exposure", "trials"), ("trials", "exposure")):
        if text_of(moved, chosen) and other in size_columns:
            changes[other] = [""]
    in_the_model = (new_y, *moved.get("columns", ()))
    if subject in in_the_model:
        changes["subject"] = ["auto"]
    return changes | {role: [""] for role, name in size_columns.items() if name in in_the_model}


class _Predictors(PredictorNames):
    def offered(self, table: Table) -> Collection[str]:
        return possible_predictors(table)


class AdditiveLab(Lab):
    key = "additive"
    title = "Additive models"
    short_title = "Additive"
    example = "sim-additive"
    featured = ["dependence"]
    stages = [
        response,
        sizes,
        term_controls,
        model,
        results,
        plots,
        wording,
        methods,
        tables,
        comparison,
    ]
    views = {
        "terms": (term_figures, terms),
        "summary": summary,
        "predictions": predictions,
        "checks": checks,
        "backfitting": (term_figures, backfitting),
        "surfaces": (kernel, surfaces),
        "effects": (kernel, effects),
    }

    columns = _Predictors(
        "Predictors",
        "The variables that the model uses to predict the response. A row is left out if any of "
        "them is missing.",
        first=first_predictors,
    )
    far = far_switch(model.has_far_values)
    family = family_setting({model.TWO_FAMILIES: "Gaussian, or binomial for two values"})
    subject = subject_setting()
    noise_model = noise_model_setting()
