"""The settings of an older link, restated so that they mean today what they meant then."""

from collections.abc import Callable

from .lab import Fields

VERSION = 2
"""What a link's settings mean, the defaults of those that it leaves out included.

A change of either needs the next version, and a step in `_STEPS`.
"""


def migrated(version: int, lab: str, fields: Fields) -> dict[str, list[str]]:
    """The fields of a link of this version to this lab, as today's version spells them."""
    restated = {name: list(texts) for name, texts in fields.items()}
    for step in _STEPS[version - 1 :]:
        restated = step(lab, restated)
    return restated


def migrated_change(version: int, lab: str, start: Fields, change: Fields) -> dict[str, list[str]]:
    """The same for a change that is made after a link, whose own fields are `start`."""
    named = {**start, **change}
    before, after = migrated(version, lab, start), migrated(version, lab, named)
    return {
        name: texts
        for name, texts in after.items()
        if name in change or name not in named or texts != before.get(name)
    }


def _from_version_1(lab: str, fields: dict[str, list[str]]) -> dict[str, list[str]]:
    def value(name: str, default: str = "") -> str:
        return (fields.get(name) or [""])[-1] or default

    old: dict[str, list[str]] = {}
    if lab in ("local", "splines", "smoothing-spline", "compare"):
        old["family"] = ["gaussian"]
    if lab in ("density", "density-2d") or (fields and not lab):  # that opens the density lab
        old |= {"bounds": ["none"], "scale": ["linear"]}
    if lab == "density-2d":
        old["bandwidth"] = ["plug-in"]
    if lab == "factor":
        old["matrix"] = ["pearson"]
    if lab == "splines" and not (value("df") or value("positions")):
        old["knots"] = ["6"]
    if lab == "local":
        old["robust"] = ["0"]
        window = "kernel" if any(map(value, ("bandwidth", "k", "kernel"))) else "loess"
        if value("method", window) == "loess" and not value("df"):
            old["span"] = ["0.3"]
        # Robustness ran three passes in place of none, and only there was a point moved.
        if value("show") != "robustness":
            fields.pop("moved_to", None)
        elif value("robust", "0") == "0":
            fields["robust"] = ["3"]
    return old | fields


_STEPS: list[Callable[[str, dict[str, list[str]]], dict[str, list[str]]]] = [_from_version_1]
