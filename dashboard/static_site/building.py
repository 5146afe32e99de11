"""A whole build: plan every step, compute the positions, and only then touch the site's folder."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Protocol

from ...engine import Refusal
from ..page.shell import Lessons
from .folder import check_folder, publish
from .front import write_front
from .planning import StepPlan, plan_step
from .recording import record_step
from .workers import Workers


class Report(Protocol):
    def __call__(self, task: str, done: int, total: int) -> None: ...


class Built(NamedTuple):
    steps: int
    positions: int
    files: int
    size: int
    """In bytes."""
    left_out: Sequence[tuple[str, str]] = ()
    """Each step that names a control which the site cannot offer, with that control."""


class UnfitSteps(Refusal):
    """Some steps cannot go on a site. Each problem names its file and its line."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(" ".join(problems))
        self.problems = problems


def build_site(lessons: Lessons, out: Path, workers: int, report: Report) -> Built:
    check_folder(out)
    places = [f"{each.name}.{k + 1}" for each, _ in lessons for k in range(len(each.steps))]
    with TemporaryDirectory(prefix="smoothlab-") as scratch, Workers(workers) as pool:
        files = Path(scratch)
        planned = pool.run(_planned, places, partial(report, "Checking steps", total=len(places)))
        if problems := [each for each in planned if isinstance(each, str)]:
            raise UnfitSteps(problems)
        # The slowest steps go first, so that no worker is left with one at the end.
        timed = [each for each in planned if not isinstance(each, str)]
        plans = [plan for plan, _ in sorted(timed, key=lambda each: -each[1])]
        positions = sum(plan.size for plan in plans)
        computing = partial(report, "Computing positions", total=positions)
        names = pool.run(partial(_recorded, files), plans, computing)
        step_files = sorted(zip((plan.place for plan in plans), names, strict=True))
        page = write_front(lessons, dict(step_files), files)
        publish(page, files, out)
        sizes = [len(page.encode()), *(path.stat().st_size for path in files.iterdir())]
    left_out = [(plan.place, name) for plan, _ in timed for name in plan.left_out]
    return Built(len(places), positions, len(sizes), sum(sizes), left_out)


def _planned(place: str, on_done: Callable[[], None]) -> tuple[StepPlan, float] | str:
    """Return a step's plan with a rough measure of its work, or else its problem."""
    started = time.process_time()
    try:
        plan = plan_step(place)
    except Refusal as refusal:
        return str(refusal)
    finally:
        on_done()
    return plan, plan.size * (time.process_time() - started)


def _recorded(folder: Path, plan: StepPlan, on_position: Callable[[], None]) -> str:
    return record_step(plan, folder, on_position)
