"""What the instructor sees of an assignment. It is made from the stored answers alone."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from .assignments import Assignment
from .plan import PlannedStep
from .work import Answer, Mark, Work

MOST_WRONG_ANSWERS = 5
MARKS: tuple[Mark, ...] = ("right", "wrong", "written", "skipped")


def results_of(assignment: Assignment, works: Sequence[Work]) -> dict[str, Any]:
    names = Counter(work.student.name.casefold() for work in works)
    students = [
        {
            "number": work.student.number,
            "name": work.student.name,
            "has_namesake": names[work.student.name.casefold()] > 1,
            "started": work.student.started,
            "score": work.score,
            "marks": [
                work.answers[k].mark if k in work.answers else "" for k in assignment.questions
            ],
        }
        for work in by_name(works)
    ]
    shown = ("id", "name", "title", "class_name", "is_open", "reveals_early")
    return {name: getattr(assignment, name) for name in shown} | {
        "marked": len(assignment.marked),
        "held_back": [k + 1 for k, step in enumerate(assignment.plan) if step.is_held_back],
        "with_outcomes": [k + 1 for k, step in enumerate(assignment.plan) if step.shows_an_outcome],
        "students": students,
        "questions": [question_results(assignment, works, k) for k in assignment.questions],
    }


def by_name(works: Sequence[Work]) -> list[Work]:
    """Sort the students by name, so that those with the same name stand together."""
    return sorted(works, key=lambda work: (work.student.name.casefold(), work.student.number))


def question_results(assignment: Assignment, works: Sequence[Work], index: int) -> dict[str, Any]:
    step = assignment.plan[index]
    answers = [
        (work.student, work.answers[index]) for work in by_name(works) if index in work.answers
    ]
    marks = Counter(answer.mark for _, answer in answers)
    wrong = Counter(_grouped(step, answer) for _, answer in answers if answer.mark == "wrong")
    return {
        "step": index + 1,
        "title": step.title,
        "kind": step.kind,
        "question": step.question,
        "right_answer": step.right_answer,
        "varies": any(answer.right_answer != step.right_answer for _, answer in answers),
        "counts": {mark: marks[mark] for mark in MARKS},
        "wrong_answers": wrong.most_common(MOST_WRONG_ANSWERS),
        "texts": [[who.number, who.name, a.given] for who, a in answers if a.mark == "written"],
    }


def answers_of(work: Work) -> list[dict[str, Any]]:
    """Return one student's answers, each with the question as that student read it."""
    return [
        {"step": index + 1, "title": work.assignment.plan[index].title, **vars(answer)}
        for index, answer in sorted(work.answers.items())
    ]


def _grouped(step: PlannedStep, answer: Answer) -> str:
    """Return the words under which a wrong answer is counted with others like it."""
    if step.kind == "choice":  # its words can differ from one sample to another
        return step.choices[int(answer.given) - 1]
    if step.kind == "number":
        rounded = float(f"{float(answer.given):.3g}")
        return f"{rounded:.12g}".replace("-", "−")
    return answer.given
