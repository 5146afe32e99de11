"""A lesson on a student's own random samples, wherever its text is still true of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import urlencode

from ..core.link import from_query
from .checking import first_mistake
from .reading import Entry, Lesson, Step
from .staging import Staged

_OF_A_SAMPLE = ("data", "n", "seed")
_WITH_SETTINGS = ("link", "set", "let", "pin", "then", "solution")


def sample_groups(lesson: Lesson) -> list[list[int]]:
    """Return the indices of the steps on simulated data, in groups that share one sample.

    A step may refer to the sample of an earlier one, so a group is given a new seed as a whole.
    """
    groups: dict[object, list[int]] = {}
    sample = None
    for index, step in enumerate(lesson.steps):
        if link := step.get("link"):
            used = Staged(lesson, index).lab((link,)).used()
            sample = tuple(map(used.get, _OF_A_SAMPLE)) if "seed" in used else None
        if sample:
            groups.setdefault(sample, []).append(index)
    return list(groups.values())


def with_seeds(lesson: Lesson, seeds: Mapping[int, int]) -> Lesson:
    """Return the lesson with another seed in the links of some steps, given by their indices."""
    steps, own = [], None
    for index, step in enumerate(lesson.steps):
        if link := step.get("link"):
            own = from_query(link.text).get("seed")
        steps.append(_with_seed(step, own, seeds[index]) if index in seeds else step)
    return replace(lesson, steps=steps)


def fitting_seed(lesson: Lesson, group: Sequence[int], seeds: Iterable[int]) -> int | None:
    """Return the first of the seeds under which the group's steps say what their author meant.

    The steps must pass `smoothlab check`. The same choices must be right too, because the feedback
    and the explanations were written for those.
    """
    asking = [index for index in group if lesson.steps[index].choices]
    for seed in seeds:
        other = with_seeds(lesson, dict.fromkeys(group, seed))
        if not first_mistake(other, group) and all(
            Staged(other, k).right_choice() == Staged(lesson, k).right_choice() for k in asking
        ):
            return seed
    return None


def _with_seed(step: Step, own: list[str] | None, seed: int) -> Step:
    """Replace the seed in the link, and in any change that goes back to the link's `own` seed."""

    def changed(entry: Entry) -> Entry:
        fields = from_query(entry.text) if entry.key in _WITH_SETTINGS else {}
        if entry.key != "link" and not (own and fields.get("seed") == own):
            return entry
        return replace(entry, text="?" + urlencode(fields | {"seed": [str(seed)]}, doseq=True))

    return replace(step, entries=list(map(changed, step.entries)))
