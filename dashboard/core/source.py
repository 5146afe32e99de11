"""The settings that choose a lab's data."""

from collections.abc import Mapping, Sequence
from typing import Any

import param

from ...datasets import (
    BUNDLED,
    SIMULATIONS,
    Column,
    Source,
    Table,
    course_tables,
    hints,
    load,
    prepare,
    simulate,
)
from ...datasets.hints import unordered_answers
from ...datasets.simulations import OWN_COMPONENTS, OWN_MIXTURE
from ...engine import Notice, Refusal
from ...engine.arrays import Floats
from ...engine.demos import FactorStructure, GroupShift, KnownCurve, KnownSurface, Population
from ...engine.errors import quoted
from .caching import cached_on
from .settings import Amount, Choice, Count, NormalComponents, Section, Seed, Text
from .table_settings import PREPARATION, READING, TableSettings

UPLOAD = "upload"
_OF_GROUPS = ("separation", "correlation")
SIMULATION = (
    "n",
    "noise",
    "seed",
    "design",
    "noise_kind",
    "rho",
    "mixture",
    *_OF_GROUPS,
    "dependence",
)
DATA_SETTINGS = ("data", "file", *SIMULATION, *READING, *PREPARATION)


class MissingFile(Refusal):
    """The settings are for a user's file, which has not been given."""


class DataName(Choice[str]):
    """A simulation, a bundled table, one of the course's, or the user's own file."""

    def __init__(self, default: str) -> None:
        titles = {name: simulation.title for name, simulation in SIMULATIONS.items()}
        titles |= {name: entry.title for name, entry in BUNDLED.items()}
        doc = "A simulation, a bundled table, or your own file."
        super().__init__(
            "Data",
            doc,
            titles | {UPLOAD: "Your file"},
            default=default,
            section="data",
            refits=True,
        )

    @property
    def expects(self) -> str:
        return ", ".join([*course_tables(), super().expects])

    def accepts(self, value: Any) -> bool:
        return value in self.options or value in course_tables()

    def from_text(self, text: str) -> Any:
        return text.strip().lower()


def group_sliders(section: Section) -> tuple[Amount, Amount]:
    """The settings `separation` and `correlation`, of simulated groups."""
    apart = "The distance between any two simulated groups’ means."
    within = "That of the two simulated responses within a group."
    return (
        Amount("Separation", apart, 0, 3, default=GroupShift.separation, section=section),
        Amount("Correlation", within, -0.98, 0.98, default=GroupShift.correlation, section=section),
    )


def dependence_slider(section: Section) -> Amount:
    doc = "The correlation of any two simulated predictors."
    return Amount("Correlation of predictors", doc, 0, 0.99, default=0.0, section=section)


class DataSettings(TableSettings):
    """Where the table comes from. Each lab restates `data` with the example that it opens on."""

    upload: Source | None = param.Parameter(default=None, doc="The user's file.")  # type: ignore[assignment]

    data = DataName("sim-mixture")
    file = Text("File", "The name of your file, so that a link can ask for it.", follows=["data"])
    mixture = NormalComponents(
        "Mixture",
        f"The normal components of {OWN_MIXTURE}.",
        section="data",
    )
    n = Count(
        "Rows n",
        "How many rows to simulate.",
        10,
        100_000,
        log=True,
        section="data",
        follows=["data"],
    )
    noise = Amount(
        "Noise", "The sd of the simulated noise.", 0, 100, section="data", follows=["data"]
    )
    design = Choice(
        "Design",
        "How x is spread.",
        {"uniform": "Uniform", "even": "Even", "normal": "Normal"},
        section="data",
        refits=True,
    )
    noise_kind = Choice(
        "Simulated noise",
        "Of one size, growing with x, or correlated along it.",
        {"constant": "Constant", "varying": "Varying", "serial": "AR(1)"},
        section="data",
    )
    rho = Amount(
        "AR(1) ρ",
        "That of AR(1) noise from each row to the next.",
        0,
        0.95,
        default=0.7,
        section="data",
    )
    separation, correlation = group_sliders("data")
    dependence = dependence_slider("data")
    seed = Seed(
        "Sample",
        "The same seed always gives the same sample.",
        0,
        2**32 - 1,
        default=1,
        section="data",
    )

    @cached_on("upload", "data", "file", "reading", *SIMULATION)
    def given(self) -> Table:
        """The table before it is prepared."""
        if self.data in SIMULATIONS:
            return simulate(self.data, **{name: getattr(self, name) for name in SIMULATION})
        if self.awaits_file:
            file = quoted(self.file) if self.file else "a file of your own"
            raise MissingFile(
                f"This view was made on {file}, which this browser tab does not hold. "
                "Open that file again to get the view back."
            )
        return self.source.table(self.reading) if self.source else load(self.data)

    @property
    def source(self) -> Source | None:
        """The file behind the table: the user's own, or the course's."""
        if self.data == UPLOAD:
            return None if self.awaits_file else self.upload
        return course_tables().get(self.data)

    @cached_on("given", "preparation")
    def table(self) -> Table:
        return prepare(self.given, **self.preparation)

    @cached_on("table")
    def doubts(self) -> Sequence[Notice]:
        """What a user's file leaves open, and what looks odd in it."""
        table = self.table
        return [*table.questions, *table.notices, *hints(table)] if self.source else []

    @cached_on("table")
    def remedies(self) -> Sequence[Notice]:
        """What could give a lab more columns: another sheet, or an order for answers in words."""
        return [*self.table.notices, *unordered_answers(self.table)] if self.source else []

    def column(self, name: str | None) -> Column:
        """The column that a setting names. It is None when the table had none left to choose."""
        if name is None:
            raise Refusal(
                f"This lab needs two columns of numbers or dates, and {quoted(self.table.title)} "
                f"has {'only one' if self.table.columns else 'none'}. Choose other data."
            )
        return self.table.column(name)

    def two_columns(self, across: str | None, up: str | None) -> tuple[Column, Column]:
        x, y = self.column(across), self.column(up)
        if x is y:
            raise Refusal(f"x and y are both {quoted(x.name)}. Choose two different columns.")
        return x, y

    def data_matrix(self, names: Sequence[str]) -> Floats:
        """The named columns side by side, if the table holds rows of data."""
        if self.table.is_matrix:
            raise Refusal(
                f"{quoted(self.table.title)} is a correlation or covariance matrix, and this needs "
                "the rows behind it. The factor lab takes a matrix, for principal components too."
            )
        return self.table.matrix([self.column(name).name for name in names])

    def population(self, names: Sequence[str]) -> Population | None:
        """The truth about some columns, if they are simulated from factors."""
        if not isinstance(truth := self.table.truth, FactorStructure):
            return None
        return truth.population(self.noise, [list(self.table.columns).index(n) for n in names])

    @property
    def awaits_file(self) -> bool:
        given = self.upload is not None and self.file in (None, self.upload.name)
        return self.data == UPLOAD and not given

    def data_choices(self) -> Mapping[str, object]:
        """First choices for the settings that this kind of data has."""
        if simulation := SIMULATIONS.get(self.data):
            return {"n": simulation.n, "noise": simulation.noise, "mixture": OWN_COMPONENTS}
        return {"file": self.upload.name} if self.upload and self.data == UPLOAD else {}

    def idle_data_settings(self) -> list[str]:
        idle = [] if self.data in SIMULATIONS else ["n", "noise", "seed"]
        if idle or not isinstance(SIMULATIONS[self.data].truth, KnownCurve):
            idle += ["design", "noise_kind", "rho"]
        elif self.noise_kind != "serial":
            idle.append("rho")
        idle += [] if self.data == OWN_MIXTURE else ["mixture"]
        truth = SIMULATIONS[self.data].truth if self.data in SIMULATIONS else None
        idle += [] if isinstance(truth, GroupShift) else _OF_GROUPS
        idle += [] if isinstance(truth, KnownSurface) else ["dependence"]
        if self.data == UPLOAD:
            return idle
        return [*idle, "file", *(() if self.source else READING)]
