"""Lessons on other samples than their authors saw."""

import pytest

from smoothlab.dashboard.classroom.homework.plan import goes_on_from
from smoothlab.dashboard.lessons.checking import mistakes_of
from smoothlab.dashboard.lessons.library import BUILT_IN, files_in, lesson_at, lesson_named
from smoothlab.dashboard.lessons.own_samples import fitting_seed, sample_groups, with_seeds
from smoothlab.dashboard.lessons.reading import read_lesson
from smoothlab.dashboard.lessons.staging import Staged

LINK = "link: ?v=2&lab=density&data=sim-normal&n=30&seed=1\n"


def lesson_with(*steps):
    text = "version: 2\ntitle: T\n" + "".join(f"## Step\n{step}\n" for step in steps)
    return read_lesson(text.encode(), "f")


def test_steps_with_one_sample_form_one_group():
    real, larger = "link: ?lab=density&data=faithful", LINK.replace("30", "40")
    lesson = lesson_with(LINK, "set: bandwidth=1&seed=1", real, "set: bandwidth=1", larger, LINK)
    assert sample_groups(lesson) == [[0, 1, 5], [4]]
    other = with_seeds(lesson, dict.fromkeys([0, 1, 5], 7))
    stages = [Staged(other, index) for index in (0, 1, 4, 5)]
    assert [staged.lab(staged.start).source.seed for staged in stages] == [7, 7, 1, 7]


@pytest.mark.parametrize(
    "keys",
    [
        "claim: settings.seed != 2",
        "ask: ?\nchoice: a\nwhen: settings.seed != 2\n"
        "choice: b\nwhen: settings.seed == 2\nexplain: x",
        "task: x\ngoal: now.n > 30 or settings.seed == 2\nsolution: n=40\nexplain: x",
        "ask: ?\nnumber: 1 / (settings.seed - 2)\nwithin: 1\nexplain: x",
    ],
)
def test_a_seed_that_spoils_a_step_is_passed_over(keys):
    lesson = lesson_with(LINK + keys)
    assert fitting_seed(lesson, [0], [2, 3, 4]) == 3 and fitting_seed(lesson, [0], [2]) is None


def test_a_built_in_lesson_holds_on_the_seeds_that_fit_it():
    """Its claims about p-values fail on most samples."""
    lesson, seeds = lesson_named("sets-and-groups"), {}
    for group in sample_groups(lesson):
        seeds |= dict.fromkeys(group, fitting_seed(lesson, group, range(1001, 1030)))
    assert None not in seeds.values() and set(seeds.values()) != {1001}
    assert mistakes_of(with_seeds(lesson, seeds)) == []


@pytest.mark.parametrize("path", files_in(BUILT_IN), ids=lambda path: path.name)
def test_homework_holds_back_no_step_of_a_built_in_lesson(path):
    lesson = lesson_at(path)
    assert not any(goes_on_from("solution", Staged(lesson, k)) for k in range(len(lesson.steps)))
