"""The views of the trend lab. `settings.py` declares its settings."""

from ...core.lab import Lab
from ...core.settings import Fields, text_of
from ...shared.gam import checks, sizes
from . import (
    centiles,
    change,
    chosen_places,
    difference,
    drawing,
    fit,
    model,
    one_group,
    predictions,
    results,
    season,
    settings,
    wording,
)


def along_with(moved: Fields, group: str | None, subject: str) -> Fields:
    """A column that becomes x or y no longer names the groups or the subjects."""
    taken, changes = {text_of(moved, "x"), text_of(moved, "y")} - {""}, {}
    if group in taken:
        changes["group"] = [""]
    if subject in taken:
        changes["subject"] = ["auto"]
    return changes


def spare_columns(spare_columns: list[str], x: str, group: str | None) -> list[str]:
    return [name for name in spare_columns if name not in (x, group)]


class TrendLab(Lab):
    key = "trend"
    title = "Trends, groups and seasons"
    short_title = "Trends"
    example = "chick_weight"
    stages = [settings, sizes, model, results, drawing, wording]
    views = {
        "fit": fit,
        "difference": difference,
        "change": (one_group, change),
        "season": (one_group, season),
        "centiles": (one_group, chosen_places, centiles),
        "checks": checks,
        "predictions": (chosen_places, predictions),
    }
