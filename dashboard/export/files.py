"""The files that a view can be exported as. None is made until it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from ...datasets import course_folder
from ...engine import Refusal
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.source import UPLOAD
from ..core.view import View
from . import tables
from .figures.chosen import FigureChoices, designs_of, figure_file
from .methods import paragraph
from .paper import on_paper
from .report import as_report, for_print, screen_tables
from .script import as_notebook, as_script
from .spreadsheets import as_csv, as_xlsx
from .typeset import as_latex, as_markdown, rounded

_FORMS = {
    "docx": "Word",
    "pdf": "PDF",
    "svg": "SVG",
    "png": "PNG",
    "csv": "CSV",
    "xlsx": "Excel",
    "tex": "LaTeX",
    "md": "Markdown",
    "html": "HTML",
    "txt": "Text",
    "py": "Script",
    "ipynb": "Notebook",
}


@dataclass(frozen=True)
class File:
    name: str
    """It never holds a user's text."""
    section: str
    title: str
    """Files with one title hold the same, in different forms."""
    make: Callable[[], str | bytes]

    @property
    def form(self) -> str:
        return _FORMS.get(self.name.rpartition(".")[2], "File")

    def content(self) -> bytes:
        made = self.make()
        return made.encode(errors="replace") if isinstance(made, str) else made


def files_of(
    lab: Lab, pinned_result: PinnedResult | None = None, choices: FigureChoices | None = None
) -> Sequence[File]:
    title = "Python code that repeats the analysis"
    view = on_paper(lab, pinned_result)
    designs = designs_of(lab, pinned_result, choices or FigureChoices())
    report = partial(as_report, lab, view, pinned_result, designs)
    return [
        File("report.docx", "Report", "Report", report),
        *(
            File(f"{name}.{form}", "Figures", design.plot.title, partial(figure_file, design, form))
            for name, design in designs.items()
            for form in ("pdf", "svg", "png")
        ),
        File(
            "view.html",
            "Page",
            "The whole view, as an offline page",
            partial(_html, lab, pinned_result),
        ),
        *_numbers(lab, view, pinned_result),
        File("analysis.py", "Code", title, partial(as_script, lab)),
        File("analysis.ipynb", "Code", title, partial(as_notebook, lab)),
        File(
            "methods.txt",
            "Methods",
            "Methods paragraph",
            lambda: paragraph(lab, pinned_result) + "\n",
        ),
    ]


def write_all(
    lab: Lab,
    folder: Path,
    pinned_result: PinnedResult | None = None,
    choices: FigureChoices | None = None,
) -> None:
    """Write every export to the folder. Existing files are replaced, except the data file."""
    files = files_of(lab, pinned_result, choices)
    contents = {folder / file.name: file.content() for file in files}
    opened = lab.source.opened_file
    source = opened.path if opened else None
    if opened and lab.source.data != UPLOAD and (course := course_folder()):
        source = course / opened.name
    try:
        if source and any(path.exists() and path.samefile(source) for path in contents):
            raise Refusal(
                f"The export would overwrite your data file “{source.name}”. Choose another folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            path.write_bytes(content)
    except OSError as error:
        raise Refusal(f"Smoothlab cannot write to “{folder}”: {error.strerror}.") from None


def _html(lab: Lab, pinned_result: PinnedResult | None) -> str:
    from .snapshot import (
        as_html,  # HoloViews takes a second to import, which the rest can do without
    )

    return as_html(lab, pinned_result)


def _numbers(lab: Lab, view: View, pinned_result: PinnedResult | None) -> Iterator[File]:
    result_tables = screen_tables(lab, view, pinned_result)
    on_screen = [(tables.of_result_table(each), each) for each in result_tables]
    own = [(table, for_print(table)) for table in lab.get("exports")]
    curves = list(filter(None, map(tables.drawn, view.plots)))
    summary, rows = cache(partial(tables.summary, lab)), partial(tables.rows, lab)
    has_rows = lab.reads_table and not lab.table.is_matrix

    def workbook() -> bytes:
        by_row = [rows()] if has_rows else []
        every = [summary(), *(table for table, _ in (*on_screen, *own)), *by_row, *curves]
        return as_xlsx(every, [lab.title, paragraph(lab, pinned_result), view.reading])

    yield File("numbers.xlsx", "Tables", "All tables in one workbook", workbook)
    for table, result_table in (*on_screen, *own):
        yield File(f"{table.name}.csv", "Tables", table.title, partial(as_csv, table))
        if result_table:
            yield File(f"{table.name}.tex", "Tables", table.title, partial(as_latex, result_table))
            yield File(
                f"{table.name}.md", "Tables", table.title, partial(as_markdown, result_table)
            )
    yield File("summary.csv", "Tables", "Summary", lambda: as_csv(summary()))
    yield File("summary.tex", "Tables", "Summary", lambda: as_latex(rounded(summary())))
    yield File("summary.md", "Tables", "Summary", lambda: as_markdown(rounded(summary())))
    if has_rows:
        yield File("rows.csv", "Tables", tables.ROWS_TITLE, lambda: as_csv(rows()))
    for table in curves:
        yield File(f"{table.name}.csv", "Tables", table.title, partial(as_csv, table))
