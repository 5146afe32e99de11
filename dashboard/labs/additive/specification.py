"""The model's terms as the user specified them, and the rules that keep them possible."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from ....datasets import Table
from .choices import GROUPED, KINDS, PAIRED, SMOOTHNESS, TermChoice

NUMERIC = ("smooth", "linear", "cyclic")


@dataclass(frozen=True)
class Term:
    """All that was chosen for one predictor."""

    kind: str
    period: float | None = None
    """That of a cyclic term, unless it is the column's usual one."""
    partner: str | None = None
    """The predictor for whose groups it has curves, or with which it makes a surface."""
    smoothness: tuple[str, float] | None = None
    """One of `SMOOTHNESS`, with its amount."""
    reference: str | None = None


@dataclass(frozen=True)
class Specification:
    """A term for each predictor. The two predictors of a surface share the first one's."""

    terms: Mapping[str, Term]
    defaults: Mapping[str, str]
    """The kind that suits each column."""

    @classmethod
    def of(cls, defaults: Mapping[str, str], choices: Sequence[TermChoice], table: Table) -> Self:
        """Apply the choices in order, but the smoothness last. Impossible ones have no effect."""
        found = cls({name: Term(kind) for name, kind in defaults.items()}, defaults)
        for choice in sorted(choices, key=lambda each: each.how in (*SMOOTHNESS, "reference")):
            if all(name in defaults for name in choice.columns):
                found = found.given(choice, table)
        return found

    def given(self, choice: TermChoice, table: Table) -> Self:
        name, how, value = choice
        if how in KINDS:
            period = value if isinstance(value, float) else None
            return self.with_kind(name, how, table, period)
        if how in PAIRED:
            return self._with_pair(name, str(value), table, is_by=how == "by")
        if how == "reference":
            return self._with(name, reference=value) if self.terms[name].kind in GROUPED else self
        found = self if self.has_penalty(name) else self.with_kind(name, "smooth", table)
        return found.with_smoothness(name, (how, float(value or 0)))

    def choices(self) -> Iterator[TermChoice]:
        """Yield the fewest choices that give this specification."""
        for name, term in self.terms.items():
            if term.kind != self.defaults[name]:
                yield TermChoice(name, term.kind, term.period)
            if term.partner:
                yield TermChoice(name, "by" if name in self.by else "with", term.partner)
            if term.smoothness:
                yield TermChoice(name, *term.smoothness)
            if term.reference:
                yield TermChoice(name, "reference", term.reference)

    @property
    def by(self) -> dict[str, str]:
        return {name: other for name, other in self._pairs if self.terms[other].kind in GROUPED}

    @property
    def surfaces(self) -> dict[str, str]:
        return {name: other for name, other in self._pairs if self.terms[other].kind in NUMERIC}

    def owner(self, name: str) -> str:
        """Return the name of the term that holds this predictor."""
        return next((first for first, second in self.surfaces.items() if second == name), name)

    def partner(self, name: str) -> str | None:
        return self.terms[name].partner if self.owner(name) == name else self.owner(name)

    def has_penalty(self, name: str) -> bool:
        kinds = {self.terms[each].kind for each in (name, self.partner(name) or name)}
        return bool(kinds & {"smooth", "cyclic", "random"})

    def with_kind(self, name: str, kind: str, table: Table, period: float | None = None) -> Self:
        """Text can only make groups, and two values cannot make a curve."""
        old, levels = self.terms[name], table.column(name).levels if name in table.columns else 0
        if kind in NUMERIC and levels <= 2:
            kind, period = self.defaults[name], None
        if kind == old.kind:
            return self._with(name, period=period)
        if {kind, old.kind} <= {*GROUPED}:
            return self._with(name, kind=kind)
        if {kind, old.kind} <= {*NUMERIC}:
            return self._with(name, kind=kind, period=period).with_smoothness(name, None)
        found = self._without_pairs(name)
        return found._with(name, kind=kind, period=period, smoothness=None, reference=None)

    def with_partner(self, name: str, partner: str | None, table: Table) -> Self:
        """A partner with groups, or with two values, gets a curve for each of them."""
        if partner == self.partner(name) or self.terms[name].kind not in NUMERIC:
            return self
        if partner is None or partner not in self.terms:
            return self._without_pairs(name)
        is_by = self.terms[partner].kind not in NUMERIC or table.column(partner).levels <= 2
        return self._with_pair(name, partner, table, is_by=is_by)

    def with_smoothness(self, name: str, smoothness: tuple[str, float] | None) -> Self:
        return self._with(
            self.owner(name), smoothness=smoothness if self.has_penalty(name) else None
        )

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(name, term.partner) for name, term in self.terms.items() if term.partner]

    def _with_pair(self, name: str, other: str, table: Table, *, is_by: bool) -> Self:
        """Text cannot lie along an axis, so it gives the groups whichever way round it is named."""
        if name not in table.columns:
            name, other = other, name
        if name == other or name not in table.columns:
            return self
        is_by = is_by or other not in table.columns
        found = self._numeric(name, table)._without_pairs(name)
        if not is_by:
            found = found._numeric(other, table)._without_pairs(other)
        elif found.terms[other].kind not in GROUPED:
            found = found.with_kind(other, "categorical", table)
        return found._with(name, partner=other, smoothness=None)

    def _numeric(self, name: str, table: Table) -> Self:
        return self if self.terms[name].kind in NUMERIC else self.with_kind(name, "smooth", table)

    def _without_pairs(self, name: str) -> Self:
        found = self
        for first, second in self._pairs:
            if name in (first, second):
                found = found._with(first, partner=None, smoothness=None)
        return found

    def _with(self, name: str, **changes: Any) -> Self:
        return replace(self, terms={**self.terms, name: replace(self.terms[name], **changes)})
