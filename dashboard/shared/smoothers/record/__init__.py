"""A smoother lab for export: what all such labs say, around the parts that one of them adds."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from ....core.record import ExportedTable, Record, paragraph, results
from ..lab import TunedLab
from . import bands, pairs, probe
from .parts import Part
from .views import SHARED_PARTS


def smoother_record(fitting: Part[Any], views: Mapping[str, Part[Any]]) -> Record[TunedLab]:
    """`fitting` follows `y`, `model` and `sample`, and sets `family`, `fit` and `curve`.

    `views` has a part for each of the lab's own views that adds anything.
    """

    def parts(lab: TunedLab) -> list[Part[Any]]:
        shown = {**SHARED_PARTS, **views}.get(lab.show, Part())
        probed = [] if "probe" in lab.unused() else [probe.PART]
        return [pairs.PART, fitting, bands.PART, *probed, shown]

    def methods(lab: TunedLab) -> str:
        return paragraph(*(part.methods(lab) for part in parts(lab)))

    def code(lab: TunedLab) -> Sequence[str]:
        steps = [part.code(lab) for part in parts(lab)]
        found = {key: value for step in steps for key, value in step.results.items()}
        paragraphs = ["\n".join(step.lines) for step in steps if step.lines]
        return ["\n\n".join(paragraphs), results(**found)]

    def tables(lab: TunedLab) -> Sequence[ExportedTable]:
        return [table for part in parts(lab) for table in part.tables(lab)]

    def by_row(lab: TunedLab) -> Mapping[str, ArrayLike]:
        return {name: column for part in parts(lab) for name, column in part.by_row(lab).items()}

    return Record(methods, code, tables, by_row)
