"""What is settled about each step of a lesson when it is assigned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...core.link import from_query
from ...lessons.own_samples import sample_groups
from ...lessons.questions import Question, plain_text, question_of
from ...lessons.reading import Kind, Lesson, Mistake
from ...lessons.staging import Staged

_LONGEST_SETTINGS = 300


@dataclass(frozen=True)
class PlannedStep:
    """A step as the results show it. Its words are those for the lesson's own sample."""

    title: str
    kind: Kind | None
    """It is None if the step asks nothing, or is held back."""
    question: str
    choices: list[str]
    right_answer: str
    sample: int | None
    """The first of the steps that share this one's simulated sample, if students get their own."""
    is_held_back: bool
    """The step starts from the solution of a task, so it opens only when answers are revealed."""
    shows_an_outcome: bool
    """The step starts from the outcome of a prediction whose answer may not be revealed yet."""


def plan_of(lesson: Lesson, *, reveals_early: bool, has_own_samples: bool) -> list[PlannedStep]:
    groups = sample_groups(lesson) if has_own_samples else []
    samples = {index: group[0] for group in groups for index in group}
    plan = []
    for index, step in enumerate(lesson.steps):
        staged = Staged(lesson, index)
        is_held_back = not reveals_early and goes_on_from("solution", staged)
        question = None if is_held_back else question_of(staged)
        plan.append(
            PlannedStep(
                title=step.title,
                kind=question.kind if question else None,
                question=plain_text(question.words) if question else "",
                choices=list(map(plain_text, question.choices)) if question else [],
                right_answer=right_answer_of(staged, question) if question else "",
                sample=samples.get(index),
                is_held_back=is_held_back,
                shows_an_outcome=not (reveals_early or is_held_back)
                and goes_on_from("then", staged),
            )
        )
    return plan


def right_answer_of(staged: Staged, question: Question) -> str:
    """Return the right answer, or a task's solution, as plain text."""
    solution = staged.step.get("solution")
    return settings_in_words(from_query(solution.text)) if solution else question.right_in_words()


def settings_in_words(settings: Mapping[str, Sequence[str]]) -> str:
    words = ", ".join(f"{name} = {' '.join(texts)}" for name, texts in settings.items())
    return words[:_LONGEST_SETTINGS]


def goes_on_from(key: str, staged: Staged) -> bool:
    """Whether a step starts with a setting from the `solution` or the `then` of an earlier one."""
    without = tuple(entry for entry in staged.start if entry.key != key)
    if without == staged.start:
        return False
    try:
        return staged.lab(without).fields() != staged.lab(staged.start).fields()
    except Mistake:  # a later change needs that setting
        return True
