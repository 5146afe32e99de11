"""The settings and the views of additive models."""

from collections.abc import Sequence

from ...core.column_settings import PredictorNames, ResponseName
from ...core.lab import Lab
from ...core.settings import Fields, text_of
from ...shared.far_values import far_switch
from ...shared.model_settings import family_setting, noise_model_setting, subject_setting
from . import (
    backfitting,
    effects,
    kernel,
    model,
    plots,
    results,
    summary,
    surfaces,
    tables,
    term_controls,
    terms,
    wording,
)
from .defaults import first_predictors


def along_with(moved: Fields, y: str, columns: Sequence[str] | None, subject: str) -> Fields:
    """A predictor that becomes the response changes places with it.

    A column that becomes the response or a predictor no longer names the subjects.
    """
    changes, new_y = {}, text_of(moved, "y")
    if columns and new_y in columns:
        changes["columns"] = [y if name == new_y else name for name in columns]
    if subject in (new_y, *moved.get("columns", ())):
        changes["subject"] = ["auto"]
    return changes


class AdditiveLab(Lab):
    key = "additive"
    title = "Additive models"
    short_title = "Additive"
    example = "sim-additive"
    featured = ["dependence"]
    stages = [term_controls, model, results, plots, wording, tables]
    views = {
        "terms": terms,
        "summary": summary,
        "backfitting": backfitting,
        "surfaces": (kernel, surfaces),
        "effects": (kernel, effects),
    }

    y = ResponseName(
        "Response",
        "The variable that the model predicts. It can hold measurements, counts or two outcomes.",
        first=lambda table: table.suggested.response or table.first_y(),
    )
    columns = PredictorNames(
        "Predictors",
        "The variables that the model uses to predict the response. A row is left out if any of "
        "them is missing.",
        first=first_predictors,
    )
    far = far_switch(model.has_far_values)
    family = family_setting({model.TWO_FAMILIES: "Gaussian, or binomial for two values"})
    subject = subject_setting()
    noise_model = noise_model_setting()
