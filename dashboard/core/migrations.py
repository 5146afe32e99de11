"""The settings of an older link, restated so that they mean today what they meant then."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from ...datasets import BUNDLED, SIMULATIONS, Condition
from ...datasets.files.spellings import is_number
from ...engine import Refusal
from ...engine.errors import quoted
from .settings import Default, Fields, asked_for, text_of

VERSION = 2
"""What a link's settings mean, the defaults of those that it leaves out included.

A change of either needs the next version, and a step in `_STEPS`.
"""


def stated_version(stated: str) -> int:
    """Return the version that a link states, or refuse one that this release does not know."""
    if stated not in map(str, range(1, VERSION + 1)):
        raise Refusal(
            f"This link has version {quoted(stated)}, but this release of Smoothlab opens only "
            f"versions 1 to {VERSION}. Use a newer release."
        )
    return int(stated)


def migrated(version: int, lab: str, fields: Fields) -> dict[str, list[str]]:
    """The fields of a link of this version to this lab, as today's version spells them."""
    restated = {name: list(texts) for name, texts in fields.items()}
    for step in _STEPS[version - 1 :]:
        restated = step(lab, restated)
    return restated


def migrated_change(version: int, lab: str, start: Fields, change: Fields) -> dict[str, list[str]]:
    """The same for a change that is made after a link, whose own fields are `start`."""
    before, after = migrated(version, lab, start), migrated(version, lab, {**start, **change})
    named = asked_for(migrated(version, lab, change))
    return {
        name: texts
        for name, texts in after.items()
        if name in named or isinstance(texts, Default) or texts != before.get(name)
    }


_GAUSSIAN = {"family": "gaussian"}
_UNBOUNDED = {"bounds": "none", "scale": "linear"}
_DEFAULTS_OF_VERSION_1 = {
    "density": _UNBOUNDED,
    "density-2d": _UNBOUNDED | {"bandwidth": "plug-in"},
    "local": _GAUSSIAN | {"span": "0.3", "robust": "0"},
    "splines": _GAUSSIAN | {"knots": "6"},
    "smoothing-spline": _GAUSSIAN,
    "compare": _GAUSSIAN,
    "additive": {"family": "gaussian-or-binomial", "noise_model": "constant"},
    "manova": {"adjusted": "false", "test": "classical", "covariates": "", "within": ""},
    "pca": {"missing": "listwise", "ellipses": "none"},
    "cca": {"ridge": "none", "ellipses": "none"},
    "factor": {"matrix": "pearson"},
}
_READING_OF_VERSION_1 = {
    "flags": "words",
    "times": "text",
    "na": "blank",
    "likert": "words",
    "censored": "blank",
}


def _with_decimal_point(text: str, as_text: Sequence[str]) -> str:
    """A condition whose 1.000 is written 1.0000, which no file can take for a thousand."""
    try:
        condition = Condition.of(text)
    except Refusal:  # the setting itself will name the mistake
        return text
    if condition.column in as_text or not is_number(condition.value):
        return text
    value = re.sub(r"(?<!\b0)\.\d{3}(?![\d.,])", r"\g<0>0", condition.value)
    return str(condition._replace(value=value))


def _from_version_1(lab: str, fields: dict[str, list[str]]) -> dict[str, list[str]]:
    value = partial(text_of, fields)
    if fields and not lab:
        lab = "density"
    if lab == "local":
        # Robustness ran three passes in place of none, and only there was a point moved.
        if value("show") == "robustness" and value("robust") in ("", "0"):
            fields["robust"] = ["3"]
        elif value("show") != "robustness" and value("moved_to"):
            fields["moved_to"] = ["back"]
    if lab == "factor" and value("angle"):
        fields["signs"] = ["largest"]  # the axes from which that angle was measured
    if lab == "additive":
        # A term's df counted the constant, as `trace` does now, and codes were smoothed.
        if value("df") not in ("", "auto"):
            fields["trace"] = fields.pop("df")
        terms = [re.sub(r":df=([^:]*)$", r":trace=\1", term) for term in fields.get("terms", [])]
        stated = {"", *(term.rpartition(":")[0] for term in terms)}
        smooth = [f"{name}:smooth" for name in fields.get("columns", []) if name not in stated]
        if terms or smooth:
            fields["terms"] = [*filter(None, terms), *smooth] or [""]
    defaults = _DEFAULTS_OF_VERSION_1.get(lab, {})
    if value("data").strip().lower() not in ("", *BUNDLED, *SIMULATIONS):
        defaults = defaults | _READING_OF_VERSION_1
        for name in fields.keys() & {"where", "blank"}:
            as_text = fields.get("as_text", [])
            fields[name] = [_with_decimal_point(text, as_text) for text in fields[name]]
    return {name: Default([text]) for name, text in defaults.items()} | fields


_STEPS: list[Callable[[str, dict[str, list[str]]], dict[str, list[str]]]] = [_from_version_1]
