"""What a smoother lab assumes of y: its family, its subjects and its noise."""

import numpy as np

from .... import engine
from ....datasets import Column, Table
from ....engine import Model, Sample
from ....engine.arrays import Floats
from ....engine.demos import KnownCurve
from ....engine.errors import listed, quoted
from ....engine.results import CurveOnGrid
from ...core.formatting import format_decimal, format_significant
from ...core.graph import Variant, switch
from ..model_settings import family_reading, subject_candidates, subject_reading
from .pairs import Pairs

Subjects = dict[str, Floats]


@switch
def asked_family(family: str, truth: KnownCurve | None) -> Variant:
    return _gaussian if family == "auto" and truth else _as_set


def _gaussian() -> str:
    return "gaussian"


def _as_set(family: str) -> str:
    return family


@switch
def subjects(table: Table, subject: str) -> Variant:
    is_impossible = subject == "auto" and len(table.every) <= 2
    return _no_subjects if subject == "none" or is_impossible else _candidates


def _no_subjects() -> Subjects:
    return {}


def _candidates(
    table: Table, subject: str, noise_model: str, x: str, y: str, weights: str
) -> Subjects:
    return subject_candidates(table, subject, noise_model, [x], [x, y, weights])


def model(
    sample: Sample,
    outcome: Column,
    asked_family: str | engine.Distribution,
    noise_model: str,
    subject: str,
    subjects: Subjects,
) -> Model:
    return engine.choose_model(
        sample,
        outcome.values,
        asked_family,
        noise_model,
        subjects=subjects,
        test_subjects=subject == "auto",
        name=outcome.name,
    )


def link_note(model: Model) -> str:
    """Return the TeX that tells the reader that y in a formula is the working response."""
    link = model.distribution.link_name
    return rf" \qquad y = \text{{the working response, on the {link} scale}}" if link else ""


def link_scale(model: Model) -> str:
    """Return the suffix for the label of a quantity that is on the scale of the link."""
    return f", {link} scale" if (link := model.distribution.link_name) else ""


def cut_off_at(model: Model, curve: CurveOnGrid) -> str:
    """List the bounds of y at which the curve is cut off. It is empty if there are none."""
    passed = curve.y[(curve.linear < curve.y) | (curve.linear > curve.y)]
    return listed([f"{bound:g}" for bound in np.unique(passed)]) if model.is_gaussian else ""


def model_reading(model: Model, pairs: Pairs, cut_off_at: str, noise_model: str) -> str:
    event = pairs.y.value_labels.get(pairs.response_extent.whole[1], "")
    family = family_reading(model.distribution, pairs.y.name, event)
    if cut_off_at:
        family = (
            f"The curve is cut off at {cut_off_at}, because no value of {quoted(pairs.y.name)} "
            "lies beyond that."
        )
    elif isinstance(two := model.distribution, engine.Binomial) and not two.is_a_share:
        family += f" The curve shows the mean of y, between {two.low:z.15g} and {two.high:z.15g}."
    return " ".join(filter(None, [family, _noise_reading(model, noise_model)]))


def _noise_reading(model: Model, noise_model: str) -> str:
    noise = model.noise
    if noise.subjects:
        return subject_reading(noise.subjects.name, len(noise.subjects))
    if noise.kind == "constant" and not model.is_gaussian:
        return ""
    sds = noise.sd(noise.cells.centres)
    variance, size = "constant", format_significant(sds[0])
    if noise.kind.endswith("varying"):
        variance = "non-constant"
        size = f"{format_significant(sds.min(), 2)} to {format_significant(sds.max(), 2)}"
    kind = f"to have {variance} variance" + (f" (SD {size})" if model.is_gaussian else "")
    if noise.is_serial:
        serial = f"to be serially correlated ({format_decimal(noise.lag_one)} between neighbours)"
        kind = f"{serial} and {kind}" if noise.kind.endswith("varying") else serial
    return f"The noise {'appears' if noise_model == 'auto' else 'is assumed'} {kind}."
