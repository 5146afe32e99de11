"""An assignment's results as CSV files and as a workbook."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from ...core.record import ExportedTable
from ...export.spreadsheets import as_csv, as_xlsx
from .assignments import Assignment
from .results import MARKS, by_name, question_results
from .work import Work

FORMS = ("students.csv", "answers.csv", "results.xlsx")
_POINTS = {"right": 1, "wrong": 0, "skipped": 0}
_FORMULA_AFTER_A_BREAK = re.compile(r"(?<=[;\n])(?=[ \"]*[-=+@])")


def file_of(assignment: Assignment, works: Sequence[Work], form: str) -> tuple[str, bytes]:
    """Return the name and the content of one of the `FORMS`."""
    works = by_name(works)
    if form == "results.xlsx":
        tables = [make(assignment, works) for make in (_students, _questions, _answers)]
        about = [f"Homework: {assignment.title}", f"Class: {assignment.class_name}"]
        content = as_xlsx(tables, [*about, "Only the first answer to each question counts."])
    else:
        table = (_students if form == "students.csv" else _answers)(assignment, works)
        content = as_csv(_safe_in_any_locale(table))
    return f"{assignment.lesson}-{form}", content


def _students(assignment: Assignment, works: Sequence[Work]) -> ExportedTable:
    def cell(work: Work, index: int) -> object:
        answer = work.answers.get(index)
        if answer and assignment.plan[index].kind == "text":
            return answer.given or None
        return _POINTS[answer.mark] if answer else None

    steps = [f"step {index + 1}" for index in assignment.questions]
    headings = ["student", "name", "started (UTC)", "answered", "correct", "out of", *steps]
    rows = [
        [
            *(work.student.number, work.student.name, _moment(work.student.started)),
            *(work.answered, work.score, len(assignment.marked)),
            *(cell(work, index) for index in assignment.questions),
        ]
        for work in works
    ]
    note = "A step has 1 if it is correct, 0 if it is wrong or skipped, or else the free text."
    return _table("students", "One row for each student", headings, rows, note)


def _questions(assignment: Assignment, works: Sequence[Work]) -> ExportedTable:
    def row(results: Mapping[str, Any]) -> list[object]:
        wrong = "; ".join(f"{words} ({count})" for words, count in results["wrong_answers"])
        about = (results[name] for name in ("step", "title", "question", "right_answer"))
        return [*about, *results["counts"].values(), wrong]

    headings = ["step", "title", "question", "right answer", *MARKS, "commonest wrong answers"]
    rows = [row(question_results(assignment, works, index)) for index in assignment.questions]
    note = "The question and its right answer are those for the lesson’s own sample."
    return _table("questions", "One row for each question", headings, rows, note)


def _answers(assignment: Assignment, works: Sequence[Work]) -> ExportedTable:
    headings = [
        *("student", "name", "step", "title", "question", "answer", "mark", "right answer"),
        *("seed", "answered (UTC)"),
    ]
    rows = [
        [
            *(work.student.number, work.student.name, index + 1, assignment.plan[index].title),
            answer.question,
            float(answer.given)
            if answer.given and assignment.plan[index].kind == "number"
            else answer.words,
            *(answer.mark, answer.right_answer, work.seed_of(index), _moment(answer.answered)),
        ]
        for work in works
        for index, answer in sorted(work.answers.items())
    ]
    note = "The seed is blank where the student had the lesson’s own data."
    return _table("answers", "One row for each answer", headings, rows, note)


def _table(
    name: str, title: str, headings: Sequence[str], rows: Sequence[Sequence[Any]], note: str
) -> ExportedTable:
    columns = [(heading, [row[k] for row in rows]) for k, heading in enumerate(headings)]
    return ExportedTable(name, title, columns, note)


def _safe_in_any_locale(table: ExportedTable) -> ExportedTable:
    """Where Excel expects semicolons, it starts a new cell at each one and at each line break."""

    def safe(cell: Any) -> Any:
        return _FORMULA_AFTER_A_BREAK.sub("'", cell) if isinstance(cell, str) else cell

    columns: Any = table.columns
    return replace(table, columns=[(name, list(map(safe, cells))) for name, cells in columns])


def _moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S}"
