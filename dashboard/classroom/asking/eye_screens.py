"""Which view of a choice by eye each page gets. It holds no controls, address or names of data."""

import asyncio
from dataclasses import replace

import numpy as np

from ...core.captions import view_parts
from ...core.view import View
from ...page.rendered_view import RenderedView
from ...plots.live import figures_of
from ...plots.styling import emboldened
from . import eye_views
from .eye_tasks import eye_task
from .polls import ANSWER, TALLY, Poll
from .showing import numbers_of


class EyeScreens:
    """The views of one stage of one round. Making it computes, so do that on a thread."""

    def __init__(self, poll: Poll) -> None:
        task = eye_task(poll.content.sample)
        self._sketch, self._scene = task.sketch, f"{poll.id} {poll.stage}"
        self._trials: dict[float, RenderedView] = {}
        self.shows_results = poll.stage in (TALLY, ANSWER)
        if poll.stage == ANSWER:
            own = projected = eye_views.errors_view(task, numbers_of(poll))
        elif poll.stage == TALLY:
            own = projected = eye_views.choices_view(task.sketch, numbers_of(poll))
        else:
            own = eye_views.sample_view(task.sketch)
            projected = eye_views.extremes_view(task.sketch)
        self.for_students = self._rendered(own)
        """A student sees it until their slider asks for an estimate, and again with the results."""
        bold = [emboldened(plot) for plot in projected.plots]
        self.for_presenters = self._rendered(replace(projected, plots=bold))

    async def trial(self, value: float) -> RenderedView:
        """Return the estimate at the nearest candidate. A whole class shares these few views."""
        candidates = self._sketch.candidates
        nearest = float(candidates[np.abs(candidates - value).argmin()])
        if nearest not in self._trials:
            self._trials[nearest] = await asyncio.to_thread(
                lambda: self._rendered(eye_views.trial_view(self._sketch, nearest))
            )
        return self._trials[nearest]

    def _rendered(self, view: View) -> RenderedView:
        around = {
            "display": {"page": "", "mode": "", "is_pinned": False},
            "lesson": {},
            "heading": {"title": "Choosing by eye", "lead": "", "tabs": []},
            "scene": self._scene,
            "annotations": {"labelled": [], "log_axes": []},
            "notes": [],
            "refusal": {},
        }
        return RenderedView(view_parts(view) | around, figures_of(view.plots))
