"""The setting `within`: its texts as the engine's factors, and the designs that its menu offers."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

from .... import engine
from ....datasets import Table
from ....engine import Refusal
from ....engine.errors import quoted
from ....engine.relations.within import MOST_WITHIN, Levels, Within
from ...core.list_settings import Factors

Design = tuple[str, Sequence[str]]
"""A label in the menu, and the texts that it gives the setting."""
_MOST_DESIGNS = 24


def names_columns(within: Sequence[str] | None, table: Table) -> bool:
    """Return whether the setting lists the repeated columns themselves, in place of factors."""
    return len(within or ()) > 1 and set(within or ()) <= table.columns.keys()


def parse_factors(within: Sequence[str], table: Table) -> Within:
    if names_columns(within, table) or [text.lower() for text in within] in (["auto"], ["true"]):
        return "auto"
    factors: dict[str, Levels] = {}
    for text in within:
        name, _, levels = (part.strip() for part in text.partition(":"))
        if not name or "," in name or name in factors:
            raise Refusal(
                f"{quoted(text)} does not declare a within-subject factor. Give each factor a name "
                "of its own, as in “time”, “time:3” or “time:pre,post”."
            )
        labels = tuple(filter(None, map(str.strip, levels.split(","))))
        factors[name] = int(levels) if levels.isdecimal() and len(levels) < 9 else labels or None
    return factors


def proposal(table: Table, columns: Sequence[str]) -> Design | None:
    """Return the design that the names of the responses show, if they speak of occasions."""
    found = engine.proposed_factors(columns)
    if not found and len(table.suggested.within) == 1 and (*columns,) == table.suggested.columns:
        found = engine.within_factors(columns)  # they were spread from one column of a long table
    if not found:
        return None
    names = table.suggested.within if len(table.suggested.within) == len(found.names) else ()
    # A factor cannot have the name of a column, which may become a group or a covariate.
    names = names or [f"{name} (within)" if name in table.every else name for name in found.names]
    return _design(names, [len(labels) for labels in found.labels], list(names))


def _design(names: Sequence[str], counts: Sequence[int], texts: Sequence[str]) -> Design:
    return " × ".join(f"{name} ({count})" for name, count in zip(names, counts, strict=True)), texts


def _factorisations(count: int, factors: int) -> list[tuple[int, ...]]:
    """All the ways to write a count as a product of so many numbers above 1, in order."""
    if factors == 1:
        return [(count,)]
    divisors = (first for first in range(2, count) if count % first == 0)
    return [(k, *rest) for k in divisors for rest in _factorisations(count // k, factors - 1)]


def _designs(table: Table, columns: Sequence[str] | None) -> list[Design]:
    count, designs = len(columns or ()), [("None", ())]
    if not columns or count < 2:
        return list(designs)
    proposed = [design] if (design := proposal(table, columns)) else []
    crossed = [
        _design(names := "ABC"[: len(counts)], counts, [*map("{}:{}".format, names, counts)])
        for factors in range(2, MOST_WITHIN + 1)
        for counts in _factorisations(count, factors)
    ]
    single = [] if design and len(design[1]) == 1 else [_design(["time"], [count], ["time"])]
    return [*designs, *proposed, *single, *crossed][:_MOST_DESIGNS]


def _declared(
    table: Table, columns: Sequence[str] | None, within: Sequence[str] | None
) -> list[tuple[str, Sequence[str]]]:
    """The factors with their levels. While they do not fit, they are shown as they were typed."""
    if not within:
        return []
    with suppress(Refusal):
        found = engine.within_factors(columns or (), parse_factors(within, table))
        return list(zip(found.names, found.labels, strict=True))
    parts = (text.partition(":") for text in within[:MOST_WITHIN])
    return [(name, [levels]) for name, _, levels in parts]


def _first(table: Table, columns: Sequence[str], groups: Sequence[str] | None) -> tuple[str, ...]:
    """The proposal is taken without asking only if there are too few rows for a plain MANOVA."""
    if groups is None:  # their control comes later, so they have not been chosen yet
        groups = [name for name in table.first_design()[1] if name not in columns]
    cells = prod(len(table.groups(name).labels) for name in groups)
    design = proposal(table, columns) if table.rows - cells < len(columns) else None
    return tuple(design[1]) if design else ()


def is_first_choice(within: Sequence[str] | None, table: Table) -> bool:
    """Return whether these are the factors with which the lab opens on this table."""
    return bool(within) and within == _first(table, *table.first_design())


def within_setting() -> Factors:
    return Factors(
        "Within-subject factors",
        "Declares that the responses are repeated measures of one variable. The levels come from "
        "the column names if those show them. Otherwise the last factor changes fastest along the "
        "responses.",
        _designs,
        _declared,
        first=_first,
        section="data",
        follows=["data"],
        refits=True,
    )
