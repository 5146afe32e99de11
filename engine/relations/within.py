"""Within-subject factors: which level of each factor a column of repeated measures holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from math import prod

import numpy as np

from ..arrays import Floats, Indices, Result
from ..errors import Refusal, counted, quoted
from .design import Term, contrast_products

MOST_WITHIN = 3

Levels = int | Sequence[str] | None
"""A factor's number of levels, their labels, or None to take both from the column names."""
Within = str | Sequence[str] | Mapping[str, Levels]

_STAGES = re.compile(
    r"(pre|post|mid)\W?(test|op|treatment)?|before|during|after|base(line)?|fup?|follow\W?up",
    re.IGNORECASE,
)
_UNITS = re.compile(
    r"t|time|wave|visit|session|trial|block|round|hour|day|week|wk|month|year|age", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class WithinFactors(Result):
    """Crossed factors, with one column of the table for each combination of their levels."""

    names: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    levels: Indices
    """Factors by columns: the position of each column's level among the factor's `labels`."""

    def __str__(self) -> str:
        factors = zip(self.names, self.labels, strict=True)
        return " × ".join(f"{name} ({len(labels)} levels)" for name, labels in factors)

    def name(self, term: Term) -> str:
        return ":".join(self.names[factor] for factor in term)

    def contrasts(self, term: Term) -> Floats:
        """Return orthonormal contrasts of the columns for a term. The term () is their mean."""
        products = contrast_products(term, self.labels, self.levels)
        return np.asarray(products / np.linalg.norm(products, axis=0))


def within_factors(columns: Sequence[str], within: Within = "auto") -> WithinFactors:
    """Work out the within-subject factors of some columns of repeated measures.

    `within` is "auto", the names of the factors, or a dictionary that gives each factor its labels
    or its number of levels. Parts of the column names are used if they fit. Otherwise the columns
    are taken in order, with the last factor changing fastest.

    >>> found = within_factors(["pre.1", "pre.2", "post.1", "post.2"], ["phase", "hour"])
    >>> found.labels
    (('pre', 'post'), ('1', '2'))
    >>> print(within_factors(list("abcdef"), {"dose": 2, "day": 3}))
    dose (2 levels) × day (3 levels)
    """
    parts = _crossed_parts(columns)
    if within == "auto":
        within = _default_names(columns, parts)
    if isinstance(within, str):
        within = [within]
    wanted = dict(within) if isinstance(within, Mapping) else dict.fromkeys(within)
    if not 1 <= len(wanted) <= MOST_WITHIN or len(wanted) < len(within):
        raise Refusal(f"Give 1 to {MOST_WITHIN} within-subject factors, with different names.")
    if len(wanted) == 1 and len(parts) != 1:
        parts = [tuple(columns)]
    given = list(wanted.values())
    found = _from_names(given, parts) or _in_order(wanted, len(columns))
    labels = tuple(tuple(dict.fromkeys(part)) for part in found)
    levels = [[own.index(label) for label in part] for own, part in zip(labels, found, strict=True)]
    return WithinFactors(tuple(wanted), labels, np.array(levels))


def proposed_factors(columns: Sequence[str]) -> WithinFactors | None:
    """Return the factors that the column names show, if the names speak of occasions.

    >>> print(proposed_factors(["week1", "week2", "week4"]), proposed_factors(["x1", "x2"]))
    week (3 levels) None
    """
    parts = _crossed_parts(columns)
    if parts and (_unit(columns) or any(map(_is_of_stages, parts))):
        return within_factors(columns)
    return None


def _pieces(name: str) -> list[str]:
    """The words and numbers of a name."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?i)(follow)[\W_](up)", r"\1\2", name))


def _crossed_parts(columns: Sequence[str]) -> list[tuple[str, ...]]:
    """The parts in which the names differ, if each of their combinations occurs exactly once."""
    pieces = [_pieces(name) for name in columns]
    if len(set(map(len, pieces))) != 1:
        return []
    parts = [part for part in zip(*pieces, strict=True) if len(set(part)) > 1]
    is_crossed = prod(len(set(part)) for part in parts) == len(set(zip(*parts, strict=True)))
    is_complete = len(set(zip(*parts, strict=True))) == len(columns)
    return parts if is_crossed and is_complete and len(parts) <= MOST_WITHIN else []


def _is_of_stages(part: Sequence[str]) -> bool:
    return sum(bool(_STAGES.fullmatch(label)) for label in set(part)) > 1


def _unit(columns: Sequence[str], part: Sequence[str] | None = None) -> str:
    """The word for time, such as "week", that stands before changing numbers in every name."""
    places = list(zip(*map(_pieces, columns), strict=False))
    for before, numbers in zip(places, places[1:], strict=False):
        is_counted = len(set(numbers)) > 1 and all(map(str.isdigit, numbers))
        is_unit = len(set(before)) == 1 and _UNITS.fullmatch(before[0])
        if is_counted and is_unit and part in (None, numbers):
            return "time" if before[0].lower() == "t" else before[0].lower()
    return ""


def _default_names(columns: Sequence[str], parts: Sequence[Sequence[str]]) -> list[str]:
    names: list[str] = []
    for part in parts:
        name = "occasion" if all(map(str.isdigit, part)) else "condition"
        name = "phase" if _is_of_stages(part) else _unit(columns, part) or name
        names.append(f"{name} {len(names) + 1}" if name in names else name)
    return names or ["occasion"]


def _from_names(given: Sequence[Levels], parts: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    """Each factor's label for every column, if the parts of the names can be the factors."""

    def size_fits(levels: Levels, part: Sequence[str]) -> bool:
        return levels is None or _count(levels) == len(set(part))

    def labels_fit(levels: Levels, part: Sequence[str]) -> bool:
        return isinstance(levels, Sequence) and set(levels) == set(part)

    def relabelled(levels: Levels, part: Sequence[str]) -> Sequence[str]:
        if not isinstance(levels, Sequence) or labels_fit(levels, part):
            return part
        new = dict(zip(dict.fromkeys(part), levels, strict=True))
        return [new[label] for label in part]

    orders = permutations(parts) if len(parts) == len(given) else ()
    fitting = [order for order in orders if all(map(size_fits, given, order))]
    best = max(fitting, key=lambda order: sum(map(labels_fit, given, order)), default=())
    return list(map(relabelled, given, best))


def _in_order(wanted: Mapping[str, Levels], columns: int) -> list[Sequence[str]]:
    """Each factor's label for every column, with the last factor changing fastest."""
    if unknown := [name for name, levels in wanted.items() if levels is None]:
        raise Refusal(
            f"The names of the responses do not show the levels of {quoted(*unknown)}. Give the "
            "number of levels of each within-subject factor."
        )
    counts = [_count(levels) for levels in wanted.values() if levels is not None]
    if prod(counts) != columns:
        raise Refusal(
            f"{quoted(*wanted)} with {' × '.join(map(str, counts))} levels would need "
            f"{counted(prod(counts), 'response')}, but there are {columns}. Change the "
            "within-subject factors or the responses."
        )
    positions = np.indices(counts).reshape(len(counts), -1).tolist()
    return [
        [levels[k] if isinstance(levels, Sequence) else str(k + 1) for k in own]
        for levels, own in zip(wanted.values(), positions, strict=True)
    ]


def _count(levels: int | Sequence[str]) -> int:
    count = len(levels) if isinstance(levels, Sequence) else int(levels)
    if count < 2 or (isinstance(levels, Sequence) and len(set(levels)) < count):
        raise Refusal("A within-subject factor needs at least two levels, with different labels.")
    return count
