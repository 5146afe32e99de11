"""The lab: settings stated once, the engine call that they make, and a pure view of its result."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar
from weakref import ref

import numpy as np
import param

from ...datasets import SIMULATIONS
from ...datasets.simulations import OWN_COMPONENTS
from ...engine import Notice, Refusal
from ...engine.arrays import Indices, Mask
from ...engine.errors import listed, quoted
from ...engine.results import RowsUsed
from .caching import until_a_change
from .column_settings import OfColumns
from .record import Record
from .settings import Setting, Views
from .source import DATA_SETTINGS, DataSettings
from .table_settings import RESHAPING
from .view import SliderRange, View

Fields = Mapping[str, Sequence[str]]
"""Settings as a link spells them: each name with its texts."""
_USUAL = {"mixture": OWN_COMPONENTS}
"""Every simulation fills this in, so it is no change of the visitor's."""


class Default(list[str]):
    """The texts of a field that nobody asked for. It implies nothing, and the data may lower it."""


def text_of(fields: Fields, name: str) -> str:
    """The last text of a field, or a blank if there is none."""
    return (fields.get(name) or [""])[-1]


def asked_for(fields: Fields) -> set[str]:
    return {name for name, texts in fields.items() if not isinstance(texts, Default)}


class Lab(DataSettings):
    """Subclass this, state the settings, and write `rows`, `view` and `numbers`.

    Engine calls go in stages (see `cached_on`); the main one is named `result`. Any of the
    methods may raise `Refusal`, which the page shows and `smoothlab run` prints.
    """

    key: ClassVar[str]
    """The lab's name in links and on the command line."""
    title: ClassVar[str]
    short_title: ClassVar[str] = ""
    """For the navigation, if the title is too long for it."""
    lead: ClassVar[str]
    """One sentence on what the lab shows. Named views each have their own."""
    record: ClassVar[Record[Any] | None] = None
    """Without one, it is exported with no methods paragraph and no script."""

    def __init__(self, held: Fields | None = None, **values: Any) -> None:
        """`held` is what the lab held earlier. It reads no table then, until the next `apply`."""
        super().__init__(**values)
        self._lowered: dict[str, int] = {}
        """Counts that the data hold down, with the values to go back to when they allow."""
        if held is None:
            self._settle(values, changed={})
        else:
            self.param.update(self._parsed(held)[0])
        self.param.watch(self._on_assignment, list(self.settings()), onlychanged=False)

    # What a lab writes.

    def rows(self) -> RowsUsed:
        raise NotImplementedError

    def view(self) -> View:
        raise NotImplementedError

    def numbers(self) -> Mapping[str, object]:
        """The results, for `smoothlab run`."""
        raise NotImplementedError

    def notices(self) -> Sequence[Notice]:
        return ()

    def first_choices(self) -> None:
        """Fill in settings that are None, with `choose`."""

    def ceilings(self) -> Mapping[str, int]:
        """The most that these data allow of each count, unless it is asked for outright."""
        return {}

    def dials(self) -> Mapping[str, SliderRange]:
        """Sliders whose range or position depends on the data."""
        return {}

    def menus(self) -> Mapping[str, Sequence[str]]:
        """The names that each `Pick` can take. One that has none of them gets the first."""
        return {}

    def unused(self) -> Collection[str]:
        """Settings that have no effect, given the others."""
        return ()

    def overridden(self) -> Collection[str]:
        """Unused settings whose values are void, because another setting stands in for them."""
        return ()

    def along_with(self, fields: Fields) -> Fields:
        """Other settings that this change by hand sets too, so that the picture does not jump."""
        return {}

    def keep_in_step(self, named: Collection[str]) -> None:
        """After a change of the `named` settings, bring any that stand for each other into line."""

    def closed_views(self) -> Mapping[str, str]:
        """Named views that these data cannot fill, each with a sentence on what it needs."""
        return {}

    def brushed(self) -> Mask:
        """Of the rows used, those within the setting `brush`, for a lab that has one."""
        return np.zeros(self.rows().used, dtype=bool)

    # What the frame does with it.

    @classmethod
    @cache
    def settings(cls) -> dict[str, Setting[Any]]:
        return {k: p for k, p in cls.param.objects(False).items() if isinstance(p, Setting)}

    @until_a_change
    def idle(self) -> set[str]:
        return {*self.unused(), *self.idle_data_settings()}

    @property
    def reads_table(self) -> bool:
        """Some views simulate their own rows, or need none."""
        return "data" not in self.unused()

    def scene(self) -> Hashable:
        """The settings that decide what is plotted, not how it is fitted. Axes refit with them."""
        names = [name for name, setting in self.settings().items() if setting.refits]
        return self.upload and ref(self.upload), *(getattr(self, name) for name in names)

    @until_a_change
    def used(self) -> dict[str, Any]:
        """The settings that make the present view."""
        idle = self.idle()
        values = {name: getattr(self, name) for name in self.settings() if name not in idle}
        return {name: value for name, value in values.items() if value is not None}

    def column_settings(self) -> dict[str, tuple[str, ...]]:
        """The settings in use that name columns, each with those that it names."""
        settings = self.settings()
        return {
            name: (value,) if isinstance(value, str) else tuple(value)
            for name, value in self.used().items()
            if isinstance(settings[name], OfColumns) and value
        }

    def all_notices(self) -> list[Notice]:
        """Those of the result, and the doubts about the file that bear on it."""
        in_use = {column for names in self.column_settings().values() for column in names}
        doubts = [
            doubt
            for doubt in self.doubts
            if doubt in self.table.questions or not doubt.columns or in_use & {*doubt.columns}
        ]
        return [*doubts, *self.notices()]

    def row_numbers(self, used: Mask | Indices | slice = slice(None)) -> Indices:
        """Some of the rows used, by their numbers in the table as it was read."""
        return self.table.row_numbers(np.flatnonzero(self.rows().kept)[used])

    @until_a_change
    def fields(self) -> dict[str, list[str]]:
        """The whole state: the settings in use, and any others that are not at their defaults.

        Those in use are all spelled out, so that a link outlives a change of their defaults.
        """
        settings, used = self.settings(), self.used()
        changed = {
            name
            for name in self.idle().difference(self.overridden()) & settings.keys()
            if getattr(self, name) not in (None, settings[name].default, _USUAL.get(name))
        }
        # A link that left out what these imply would open with the implied value.
        implied = {other for name in changed for other in settings[name].implies}
        names = {"data", *used, *changed, *implied.difference(self.overridden())}
        return {
            name: setting.serialize(value)
            for name, setting in settings.items()
            if name in names and (value := getattr(self, name)) is not None
        }

    def apply(self, fields: Fields) -> list[str]:
        """Take every good value, and return a sentence on each bad one."""
        values, problems = self._parsed(fields)
        changed = {k: getattr(self, k) for k, value in values.items() if value != getattr(self, k)}
        with param.parameterized.discard_events(self):
            self.param.update(values)
        defaults = values.keys() - asked_for(fields)
        named = [name for name in values if name not in defaults]
        return problems + self._settle(named, changed, defaults=defaults, check_columns=True)

    def _parsed(self, fields: Fields) -> tuple[dict[str, Any], list[str]]:
        settings, values, problems = self.settings(), {}, []
        for name, texts in fields.items():
            try:
                if name not in settings:
                    raise Refusal(
                        f"The {self.key} lab has no setting {quoted(name)}. "
                        f"It has {listed(list(settings))}."
                    )
                values[name] = settings[name].parse(texts)
            except Refusal as refusal:
                problems.append(str(refusal))
        return values, problems

    def choose(self, name: str, value: object) -> None:
        """Give a setting its first choice, unless it has a value."""
        if getattr(self, name) is None:
            setattr(self, name, value)

    def kept_apart(self, fields: Fields, first: str, second: str) -> Fields:
        """For two lists of columns: the other list, without what `fields` puts in the one."""
        for name, other in ((first, second), (second, first)):
            if name in fields and set(fields[name]) & set(held := getattr(self, other) or ()):
                return {other: ["", *(column for column in held if column not in fields[name])]}
        return {}

    def data_dials(self) -> dict[str, SliderRange]:
        simulation = SIMULATIONS.get(self.data)
        return (
            {"noise": SliderRange(0, simulation.most_noise)}
            if simulation and self.reads_table
            else {}
        )

    def all_dials(self) -> dict[str, SliderRange]:
        """Every slider's stretch, as far as the data let it be known."""
        dials, settings, idle = self.data_dials(), self.settings(), self.idle()
        with suppress(Refusal):
            for name, most in self.ceilings().items():
                if name not in idle:
                    dials[name] = SliderRange(getattr(settings[name], "low", 0), most)
            dials |= self.dials()
        return dials

    def _on_assignment(self, *events: param.parameterized.Event) -> None:
        self._settle([e.name for e in events], {e.name: e.old for e in events if e.new != e.old})

    def _settle(
        self,
        named: Collection[str],
        changed: dict[str, Any],
        *,
        defaults: Collection[str] = (),
        check_columns: bool = False,
    ) -> list[str]:
        """Bring the settings that were not named into line with those that were.

        `changed` has the old values of those that took new ones. The `defaults` follow no others.
        """
        settings, problems, given = self.settings(), [], [*named, *defaults]
        with param.parameterized.discard_events(self):
            for name, old in list(changed.items()):
                other = settings[name].swaps
                if other and other not in named and getattr(self, other) == getattr(self, name):
                    changed[other] = getattr(self, other)
                    setattr(self, other, old)
            lowered, self._lowered = self._lowered, {}
            self.param.update({k: n for k, n in lowered.items() if k not in {*named, *changed}})
            self._reset_followers(changed, but=given)
            if changed.keys() & set(RESHAPING):
                self._reset_followers(["data"], but=[*given, *DATA_SETTINGS])
            for name in settings.keys() & named:
                for other, value in settings[name].implies.items():
                    if other not in named and getattr(self, name) is not None:
                        setattr(self, other, value)
            for name, value in self.data_choices().items():
                self.choose(name, value)
            with suppress(Refusal):
                renamed = self._follow_logarithms()
                self._reset_followers(renamed, but=[*given, *renamed])
                problems = self._drop_unknown_columns() if check_columns else []
                self.first_choices()
                problems += self._leave_closed_view(named) + self._keep_to_menus(named)
                self.keep_in_step(named)
                for name, most in self.ceilings().items():
                    value = getattr(self, name)
                    if name not in named and isinstance(value, int) and value > most:
                        self._lowered[name] = value
                        setattr(self, name, most)
        return problems

    def _reset_followers(self, leaders: Collection[str], but: Collection[str]) -> None:
        for name, setting in self.settings().items():
            if name not in but and any(leader in leaders for leader in setting.follows):
                setattr(self, name, setting.default)

    def _follow_logarithms(self) -> list[str]:
        """A column stays chosen when its logarithm is taken or undone. Returns who changed."""
        present, renamed = self.table.present_name, []
        for name, setting in self.settings().items():
            if isinstance(setting, OfColumns) and (old := getattr(self, name)):
                new = present(old) if isinstance(old, str) else tuple(map(present, old))
                if new != (old if isinstance(old, str) else tuple(old)):
                    setattr(self, name, new)
                    renamed.append(name)
        return renamed

    def _leave_closed_view(self, named: Collection[str]) -> list[str]:
        for name, setting in self.settings().items():
            if isinstance(setting, Views) and (
                need := self.closed_views().get(getattr(self, name))
            ):
                setattr(self, name, setting.default)
                return [need] if name in named else []
        return []

    def _keep_to_menus(self, named: Collection[str]) -> list[str]:
        settings, problems = self.settings(), []
        for name, options in self.menus().items():
            if (value := getattr(self, name)) in options:
                continue
            if name in named and value is not None:
                problems.append(f"{name} must be one of {quoted(*options)}, not {quoted(value)}.")
            taken = getattr(self, settings[name].swaps, None)
            setattr(self, name, next((option for option in options if option != taken), None))
        return problems

    def _drop_unknown_columns(self) -> list[str]:
        table, problems = self.table, []
        for name, setting in self.settings().items():
            if not (isinstance(setting, OfColumns) and (value := getattr(self, name))):
                continue
            wanted, known = [value] if isinstance(value, str) else value, setting.offered(table)
            if unknown := [column for column in wanted if column not in known]:
                problems.append(str(setting.refusal(table, unknown[0])))
                setattr(self, name, tuple(c for c in wanted if c not in unknown) or None)
        return problems
