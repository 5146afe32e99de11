"""A lab's data source: the settings that choose, read and prepare its table."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from difflib import get_close_matches
from typing import Any

from ...datasets import BUNDLED, SIMULATIONS, Reading, Source, Table, course_tables
from ...datasets.simulations import OWN_COMPONENTS, OWN_MIXTURE
from ...engine import Notice, Refusal
from ...engine.demos import GroupShift, KnownCurve, KnownSurface
from ...engine.errors import quoted
from . import source_stages
from .evaluator import Evaluator
from .graph import Graph
from .list_settings import NormalComponents
from .parameters import SettingParameters, Undo, Way
from .plot_settings import LABELLING, LabelColumn, LabelledRows
from .selection import Selection
from .settings import Amount, Choice, Count, Seed, Setting, Text
from .table_settings import (
    AFTER_THE_STEPS,
    PREPARATION,
    READING,
    Conditions,
    HeaderRow,
    MissingCodes,
    Option,
    OrderedSteps,
    RowNumbers,
    Scales,
    SheetName,
    StepList,
)
from .view import SliderRange

UPLOAD = "upload"
_OF_A_TRUTH = {
    KnownCurve: ("design", "noise_kind", "rho"),
    GroupShift: ("separation", "correlation"),
    KnownSurface: ("dependence",),
}
SIMULATION = (
    "n",
    "noise",
    "seed",
    *_OF_A_TRUTH[KnownCurve],
    "mixture",
    *_OF_A_TRUTH[GroupShift],
    "dependence",
)
DATA_SETTINGS = ("data", "file", *SIMULATION, *READING, *PREPARATION, "selection", *LABELLING)
_GRAPH = Graph([source_stages])


class DataName(Choice[str]):
    """A simulation, a bundled table, one of the course's, or the user's own file."""

    def __init__(self, default: str) -> None:
        titles = {name: simulation.title for name, simulation in SIMULATIONS.items()}
        titles |= {name: entry.title for name, entry in BUNDLED.items()}
        doc = (
            "The data to analyse: a simulation, a table that comes with Smoothlab, or your own "
            "file."
        )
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

    def _refusal(self, text: str) -> Refusal:
        wanted, names = self.from_text(text)[:100], [*course_tables(), *self.options]
        close = [name for name in names if len(wanted) > 3 and wanted in name]
        if not (close := close or get_close_matches(wanted, names, 1, cutoff=0.8)):
            return super()._refusal(text)
        return Refusal(f"There is no table {quoted(text)}. Did you mean {quoted(close[0])}?")


class _Mixture(NormalComponents):
    def is_unusual(self, value: Any) -> bool:
        """Every simulation starts with these components, so they are no change of the user's."""
        return value not in (None, OWN_COMPONENTS)


class DataSource(SettingParameters):
    """Where a lab's table comes from: a simulation, a bundled table or a file.

    The settings of reading and preparation start at None. The reader then works out what it can,
    and the table is used as it is read.
    """

    sheet = SheetName(
        "Sheet",
        "The sheet of the workbook to read.",
        section="reading",
        follows=["data"],
        refits=True,
    )
    encoding = Option(
        "Encoding",
        "The character encoding of the file. Change it if letters look wrong.",
        "encoding",
    )
    separator = Option(
        "Separator", "The character that separates the columns in the file.", "separator"
    )
    header = HeaderRow(
        "Header row",
        "The number of the line that contains the column names, or 0 if there are no names.",
        0,
        1000,
        section="reading",
        follows=["data", "sheet"],
        refits=True,
    )
    decimal = Option(
        "Decimal mark",
        "The decimal mark decides whether 1,234 is about one or about a thousand.",
        "decimal",
    )
    dates = Option(
        "Date order", "The order decides whether 03/04/2024 is in April or in March.", "dates"
    )
    words = Option(
        "Text in numbers",
        "A few text cells in a column of numbers can be treated as missing values, or the whole "
        "column can be read as text.",
        "words",
    )
    totals = Option(
        "Rows of totals",
        "Rows that contain totals or means of the other rows can be left out or kept as data.",
        "totals",
    )
    censored = Option(
        "Censored values",
        "The number that replaces a value below a limit, such as <0.5. A value above a limit, "
        "such as >100, is replaced by the limit.",
        "censored",
    )
    flags = Option(
        "Flagged numbers",
        "A number with a flag after it, such as 55.1 e, can be read as that number or as text.",
        "flags",
    )
    times = Option(
        "Time format",
        "The format decides whether 1:30 is hours and minutes, minutes and seconds, or text.",
        "times",
    )
    na = Option(
        "NA in text",
        "In a column of text, NA can be a missing value or a name, such as North America.",
        "na",
    )
    likert = Option(
        "Likert answers",
        "Answers such as “Strongly agree” can be coded as 1, 2, 3 and so on, or kept as text.",
        "likert",
    )

    as_number = StepList(
        "As numbers",
        "The columns to read as numbers. Cells that are not numbers become missing values.",
    )
    as_date = StepList("As dates", "The columns to read as dates.")
    as_text = StepList("As text", "The columns to read as text.")
    blank = MissingCodes(
        "Missing values",
        "The codes that mean a missing value, such as score=-999, Q1|Q2=99 or *=99 (every column).",
    )
    ordinal = Scales(
        "Order of answers",
        "Every column that contains these answers is coded as 1, 2, 3 and so on, in this order.",
    )
    steps = OrderedSteps(
        "Steps",
        "The formulas for new columns, and the steps that reshape the table, in their order. The "
        "filters and logarithms come after them, and can use the new columns.",
    )
    where = Conditions(
        "Filter",
        "Only the rows that meet all of these conditions are kept. g=A|B means that g is A or B.",
    )
    without = RowNumbers(
        "Rows left out",
        "The numbers of the rows to leave out. Row 1 is the first row below the column names.",
        ["header", "totals", "n", "seed", "design"],
    )
    log = StepList("Logarithm", "The columns to replace by their natural logarithm.")
    selection = Selection(
        "Selected rows",
        "The numbers of the rows that are marked in every plot. They change no fit.",
    )
    label_by = LabelColumn(
        "Label column",
        "The column that labels the observations in tooltips and on plots, or none for their row "
        "numbers. By default it is the first column of text that differs in every row.",
        section="plot",
        follows=["data", "file", "sheet"],
    )
    labelled = LabelledRows(
        "Pinned labels",
        "The numbers of the rows whose labels are written on every plot.",
    )

    data = DataName("sim-mixture")
    file = Text("File", "The name of your file, so that a link can ask for it.", follows=["data"])
    mixture = _Mixture(
        "Mixture",
        "The weight, mean and standard deviation of each normal component in your own mixture.",
        section="data",
    )
    n = Count(
        "Sample size n",
        "The number of observations to simulate.",
        10,
        100_000,
        log=True,
        section="data",
        follows=["data"],
    )
    noise = Amount(
        "Noise level",
        "The standard deviation of the random noise that is added to the simulated data.",
        0,
        100,
        section="data",
        follows=["data"],
    )
    design = Choice(
        "Design",
        "The distribution of the simulated x values: uniform, evenly spaced or normal.",
        {"uniform": "Uniform", "even": "Even", "normal": "Normal"},
        section="data",
        refits=True,
    )
    noise_kind = Choice(
        "Noise type",
        "The simulated noise can have a constant variance, a variance that grows with x, or "
        "serial correlation (AR(1)).",
        {"constant": "Constant", "varying": "Varying", "serial": "AR(1)"},
        section="data",
    )
    rho = Amount(
        "AR(1) ρ",
        "The correlation between the noise of neighbouring observations.",
        0,
        0.95,
        default=0.7,
        section="data",
    )
    separation = Amount(
        "Separation",
        "The distance between the true means of any two groups.",
        0,
        3,
        default=GroupShift.separation,
        section="data",
    )
    correlation = Amount(
        "Correlation",
        "The true correlation between the two responses within each group.",
        -0.98,
        0.98,
        default=GroupShift.correlation,
        section="data",
    )
    dependence = Amount(
        "Correlation of predictors",
        "The true correlation between each pair of simulated predictors.",
        0,
        0.99,
        default=0.0,
        section="data",
    )
    seed = Seed(
        "Seed",
        "The seed selects the random sample. The same seed always gives the same sample.",
        0,
        2**32 - 1,
        default=1,
        section="data",
    )

    def __init__(self, upload: Source | None, assign: Callable[..., Undo]) -> None:
        """`assign` takes a change to the lab, whose own settings may follow it."""
        super().__init__()
        self.upload, self._tell_the_lab = upload, assign
        self.values: dict[str, Any] = {}
        """The lab's state fills this. It is ahead of the parameters while a change is settled."""
        self.stages = Evaluator(_GRAPH, self._read)
        self.fixed_table: Table | None = None
        """The table of a lab that runs as a step in another lab's preparation."""

    @property
    def given(self) -> Table:
        """The table before it is prepared."""
        table: Table = self.stages.get("given")
        return table

    @property
    def table(self) -> Table:
        table: Table = self.fixed_table or self.stages.get("table")
        return table

    def after_steps(self, count: int) -> Table:
        """Return the table that the first few of the ordered steps leave."""
        steps = (self.values["steps"] or ())[:count]
        preparation = self.preparation | dict.fromkeys(AFTER_THE_STEPS, ()) | {"steps": steps}
        # The real preparer would forget the work of the later steps.
        preparer, data = copy(self.stages.get("preparer")), self.stages.get("choice_of_data")
        return source_stages.table(self.given, preparation, preparer, data)

    def prepared(self, **changes: Any) -> Table:
        """Return the table that these changes to the preparation would give."""
        get, preparation = self.stages.get, self.preparation | changes
        return source_stages.table(self.given, preparation, get("preparer"), get("choice_of_data"))

    @property
    def doubts(self) -> Sequence[Notice]:
        """The questions about a user's file, and its likely problems."""
        return list(self.stages.get("doubts"))

    @property
    def remedies(self) -> Sequence[Notice]:
        """What could give a lab more columns: another sheet, or an order for answers in words."""
        return list(self.stages.get("remedies"))

    @property
    def awaits_file(self) -> bool:
        is_open = self.upload is not None and self.values["file"] in (None, self.upload.name)
        return self.values["data"] == UPLOAD and not is_open

    @property
    def opened_file(self) -> Source | None:
        """The file behind the table: the user's own, or the course's."""
        if self.values["data"] == UPLOAD:
            return None if self.awaits_file else self.upload
        return course_tables().get(self.values["data"])

    @property
    def reading(self) -> Reading:
        return Reading(**{name: self.values[name] for name in READING})

    @property
    def preparation(self) -> dict[str, Any]:
        """The arguments of `datasets.prepare`."""
        return {name: self.values[name] for name in PREPARATION if self.values[name]}

    @property
    def simulation(self) -> dict[str, Any]:
        """The arguments of `datasets.simulate`."""
        in_use = self.in_use()
        return {name: self.values[name] for name in SIMULATION if name in in_use}

    def in_use(self) -> set[str]:
        """Return the settings that this kind of data has."""
        data, names = self.values["data"], {"data", "selection", *PREPARATION}
        if data == UPLOAD:
            return {*names, "file", *READING}
        if data not in SIMULATIONS:
            return {*names, *READING} if self.opened_file else names
        names |= {"n", "noise", "seed"}
        for kind, own in _OF_A_TRUTH.items():
            if isinstance(SIMULATIONS[data].truth, kind):
                names.update(own)
        if data == OWN_MIXTURE:
            names.add("mixture")
        return names if self.values["noise_kind"] == "serial" else names - {"rho"}

    def first_choices(self) -> Mapping[str, object]:
        if simulation := SIMULATIONS.get(self.values["data"]):
            return {"n": simulation.n, "noise": simulation.noise, "mixture": OWN_COMPONENTS}
        return {"file": self.upload.name} if self.upload and self.values["data"] == UPLOAD else {}

    def sliders(self) -> dict[str, SliderRange]:
        simulation = SIMULATIONS.get(self.values["data"])
        return {"noise": SliderRange(0, simulation.most_noise)} if simulation else {}

    def settings_changed(self) -> None:
        self.stages.settings_changed()

    def _assign(self, values: Mapping[str, Any], way: Way) -> Undo:
        return self._tell_the_lab(values, way)

    def _read(self, name: str) -> Any:
        return self.values[name] if name in self.values else getattr(self, name)


def data_settings(example: str, featured: Sequence[str]) -> dict[str, Setting[Any]]:
    """Return the data source's settings as one lab has them: it opens on its own `example`."""
    settings = {name: copy(setting) for name, setting in DataSource.parameters().items()}
    settings["data"].default = example
    for name in featured:
        settings[name].section = "main"
    return settings
