"""The lab: its settings, its data source, and the stages and views that follow from them."""

import sys
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any, ClassVar, Self
from weakref import ref

import param
from param.parameterized import ParameterizedMetaclass, batch_call_watchers

from ...datasets import Source, Table
from ...engine import Notice, Refusal
from ...engine.errors import listed, quoted
from ...engine.results import RowsUsed
from . import rules
from .column_settings import OfColumns
from .definition import LabDefinition, ViewModules
from .evaluator import Evaluator
from .lab_columns import register
from .parameters import SettingParameters, Undo, Way
from .record import Results
from .settings import Fields, Ranged, Setting, asked_for
from .source import DATA_SETTINGS, DataSource, data_settings
from .state import LabState
from .view import SliderRange, View


class _LabType(ParameterizedMetaclass):
    """It gathers a lab's definition, and makes its modules' settings parameters of its class."""

    def __init__(cls: Any, name: str, bases: Any, namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        if "key" not in namespace:
            return
        own = {name: value for name, value in namespace.items() if isinstance(value, Setting)}
        modules = [*cls.stages, sys.modules[cls.__module__]]
        of_the_data = data_settings(cls.example, cls.featured)
        cls.definition = LabDefinition(of_the_data, own, modules, cls.views)
        for key, setting in cls.definition.settings.items():
            if key not in own and key not in of_the_data:
                cls.param.add_parameter(key, setting)
        register(cls)
        if cls.views and "lead" not in namespace:
            cls.lead = next(iter(cls.definition.views.values())).lead


class Lab(SettingParameters, metaclass=_LabType):
    """The base of every lab. A subclass declares its settings and lists its modules.

    The public functions of those modules, and of the subclass's own module, are its stages.
    `graph.py` explains stages, and `default_stages.py` lists those that the page asks for.
    """

    key: ClassVar[str]
    """The lab's name in links and on the command line."""
    title: ClassVar[str]
    short_title: ClassVar[str] = ""
    """For the navigation, if the title is too long for it."""
    lead: ClassVar[str]
    """One sentence on what the lab shows. A lab with `views` takes that of the first."""
    example: ClassVar[str] = "sim-sine"
    """The data on which it opens."""
    featured: ClassVar[Sequence[str]] = ()
    """Settings of the simulated data that stand among its main controls."""
    stages: ClassVar[Sequence[ModuleType]] = ()
    """The modules that all its views use. Each can also declare `SETTINGS`."""
    views: ClassVar[Mapping[str, ViewModules]] = {}
    """A module for each view, with a `TITLE`, a `LEAD`, and the stages of that view alone."""
    definition: ClassVar[LabDefinition]

    source: DataSource = param.ClassSelector(  # type: ignore[assignment]
        class_=DataSource,
        constant=True,
        precedence=-1,
        doc="The settings that choose and prepare the data.",
    )

    def __init__(
        self, held: Fields | None = None, /, upload: Source | None = None, **values: Any
    ) -> None:
        """Open the lab with the `values` of some settings, and perhaps with a user's own table.

        Or give it the fields that it `held` earlier. It then reads no table until its next change.
        """
        super().__init__(source=DataSource(upload, self._assign))
        self._state = LabState(self.definition, self.source)
        if held is None:
            self.update(**values)
        else:
            self._state.set(self._parsed(held)[0])
            self._publish()

    # Settings.

    @classmethod
    def settings(cls) -> Mapping[str, Setting[Any]]:
        """Return all that a link can hold: the data source's settings, and then the lab's own."""
        return cls.definition.settings

    def value(self, name: str) -> Any:
        """Return the value of any of the `settings`."""
        return self._state.values[name]

    def update(self, **values: Any) -> None:
        """Change several settings together, those of the data too. A bad value changes nothing."""
        self._change(self._checked(values))

    def apply(self, fields: Fields) -> list[str]:
        """Take every good value of a link's fields, and return a sentence on each bad one."""
        values, problems = self._parsed(fields)
        problems += rules.settle(self._state, values, [n for n in values if n in asked_for(fields)])
        self._publish()
        return problems

    def along_with(self, moved: Fields) -> Fields:
        """Return the other settings that change when the user has `moved` a control."""
        with suppress(Refusal):
            return dict(self._state.stages.call("along_with", moved=moved))
        return {}

    def saved(self) -> tuple[dict[str, Any], dict[str, int]]:
        """Return the present settings, for `restore`."""
        return dict(self._state.values), dict(self._state.lowered)

    def restore(self, saved: tuple[dict[str, Any], dict[str, int]]) -> None:
        self._state.set(saved[0])
        self._state.lowered = dict(saved[1])
        self._publish()

    def copy(self) -> Self:
        """Return another lab with the same settings, which starts from this one's results."""
        other = type(self)({}, upload=self.source.upload)
        other.restore(self.saved())
        other.take_over_data(self)
        other.evaluator.take_over(self.evaluator)
        return other

    def take_over_data(self, other: "Lab") -> None:
        """Start from another lab's work on its table, so that the same table is prepared once."""
        self.source.stages.take_over(other.source.stages)
        self.evaluator.settings_changed()  # or the stages would keep the table that is replaced

    def used(self) -> Mapping[str, Any]:
        """Return the settings that make the present view, with their values."""
        return self._state.used()

    def idle(self) -> Collection[str]:
        """Return the settings that have no effect on the present view."""
        return self._state.idle()

    def offered(self) -> Collection[str]:
        """Return the settings that get a control in the present view."""
        return self._state.offered()

    def fields(self) -> dict[str, list[str]]:
        """Return the whole state: the settings in use, and any others not at their defaults.

        Those in use are all spelled out, so that a link outlives a change of their defaults.
        """
        return self._state.fields()

    def column_settings(self) -> dict[str, tuple[str, ...]]:
        """Return the settings in use that name columns, each with those that it names."""
        return {
            name: (value,) if isinstance(value, str) else value
            for name, value in self.used().items()
            if isinstance(self.settings()[name], OfColumns) and value
        }

    def menu(self, name: str) -> Collection[str]:
        """Return the names that a setting can take on these data, such as those of columns."""
        setting: Any = self.settings()[name]
        is_pick = hasattr(setting, "menu")
        return list(
            self._state.stages.ask(setting.menu) if is_pick else setting.offered(self.table)
        )

    def sliders(self) -> dict[str, SliderRange]:
        """Return the range of each offered slider that depends on the data, if they allow one."""
        ask = self._state.stages.ask
        found = self.source.sliders() if self.reads_table else {}
        for name in self.offered():
            if not isinstance(setting := self.settings()[name], Ranged):
                continue
            with suppress(Refusal):
                if setting.ceiling and (most := ask(setting.ceiling)) is not None:
                    found[name] = SliderRange(setting.low, most)
                if setting.slider and (stretch := ask(setting.slider)):
                    found[name] = stretch
        return found

    def closed_views(self) -> Mapping[str, str]:
        """Return the views that cannot be shown now, each with a sentence on what it needs."""
        return self._state.closed_views()

    def scene(self) -> tuple[Hashable, ...]:
        """Return the settings that decide what is plotted. The axes start afresh with them."""
        upload = self.source.upload
        values = (self.value(name) for name, setting in self.settings().items() if setting.refits)
        return upload and ref(upload), *values

    # Stages. Any of these may raise `Refusal`, which the page shows and `smoothlab run` prints.

    def get(self, name: str) -> Any:
        """Return the value of a stage of the present view. It is computed if it is out of date."""
        return self._state.stages.get(name)

    @property
    def evaluator(self) -> Evaluator:
        return self._state.stages

    @property
    def table(self) -> Table:
        return self.source.table

    @property
    def reads_table(self) -> bool:
        """Some views simulate their own rows, or need none."""
        return "table" in self._state.dependencies()

    def view(self) -> View:
        view: View = self.get("view")
        return view

    def rows(self) -> RowsUsed:
        rows: RowsUsed = self.get("rows")
        return rows

    def results(self) -> Results:
        results: Results = self.get("results")
        return results

    def notices(self) -> list[Notice]:
        """Return the notices of the result, after the doubts about the file that bear on it."""
        in_use = {column for names in self.column_settings().values() for column in names}
        doubts = [
            doubt
            for doubt in self.source.doubts
            if doubt in self.table.questions or not doubt.columns or in_use & {*doubt.columns}
        ]
        return [*doubts, *self.get("notices")]

    def cached_values(self) -> Iterator[object]:
        yield from self.source.stages.held()
        yield from self._state.stages.held()

    def release(self) -> None:
        """Free all that the stages keep. They are computed again when they are next needed."""
        self.source.stages.release()
        self._state.stages.release()

    def discard(self) -> None:
        """Let go of the results and the file. A lab is in cycles, which would keep them a while."""
        self.release()
        self.source.upload = None

    # Changes by assignment.

    def __setattr__(self, name: str, value: Any) -> None:
        if name in DATA_SETTINGS:
            raise AttributeError(f"{name} is a setting of the data. Set lab.source.{name} instead.")
        super().__setattr__(name, value)

    def _assign(self, values: Mapping[str, Any], way: Way) -> Undo:
        changes = self._checked(values)
        if way == "trigger":  # a value that stays as it is implies nothing
            for_param = {name: self._setting(name).for_param(self.value(name)) for name in values}
            changes = {
                name: new for name, new in changes.items() if values[name] != for_param[name]
            }
        return self._change(changes, also=values)

    def _checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._setting(name).from_value(value) for name, value in values.items()}

    def _change(self, values: Mapping[str, Any], also: Collection[str] = ()) -> Undo:
        before = self.saved()
        if problems := rules.settle(self._state, values, named=values):
            self.restore(before)
            raise Refusal(problems[0])
        self._publish(also)
        return partial(self.restore, before)

    def _publish(self, also: Collection[str] = ()) -> None:
        self._before_publishing()
        with batch_call_watchers(self), batch_call_watchers(self.source):
            self.source.publish(self._state.values, also)
            self.publish(self._state.values, also)

    def _before_publishing(self) -> None:
        """A lab with widgets updates their options here, before the values that need them."""

    def _setting(self, name: str) -> Setting[Any]:
        if name not in (settings := self.settings()):
            known = listed(list(settings))
            raise Refusal(
                f"The {self.key} lab has no setting {quoted(name)}. Its settings are {known}."
            )
        return settings[name]

    def _parsed(self, fields: Fields) -> tuple[dict[str, Any], list[str]]:
        values, problems = {}, []
        for name, texts in fields.items():
            try:
                values[name] = self._setting(name).parse(texts)
            except Refusal as refusal:
                problems.append(str(refusal))
        return values, problems
