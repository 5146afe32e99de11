"""The requests of the presenter's bar and of the student's bar."""

from ....engine import Refusal
from ...page.requests import Request
from ..actions import SIGNALS, Role, action
from ..limits import Rate, checked_text
from ..visitor import Visitor
from . import records
from .feature import Following


@action("follow", Role.STUDENT)
async def follow(visitor: Visitor, _: Request) -> None:
    visitor.live.feature(Following).students[visitor].follow()


def _confirm_view(visitor: Visitor, request: Request) -> None:
    if page := visitor.live.feature(Following).students.get(visitor):
        page.confirm(request.get("number"))


SIGNALS["seen"] = _confirm_view


@action("step away", Role.PRESENTER)
async def step_away(visitor: Visitor, request: Request) -> None:
    """Say whether the instructor's page covers the presenter's view."""
    visitor.live.feature(Following).presenters[visitor].set_away(request.get("is_away") is True)


@action("pause", Role.PRESENTER)
async def pause(visitor: Visitor, request: Request) -> None:
    await visitor.store.write(records.set_paused, visitor.live.id, request.get("is_paused") is True)


@action("recall students", Role.PRESENTER)
async def recall_students(visitor: Visitor, _: Request) -> None:
    await visitor.store.write(records.recall_students, visitor.live.id)


@action("share table", Role.PRESENTER, Rate(burst=10, per_second=0.5))
async def share_table(visitor: Visitor, request: Request) -> str:
    """Share the one file that the request names, and return the id of the sharing."""
    fingerprint = checked_text(request.get("fingerprint"), "A file’s fingerprint", 40)
    renewed_id = checked_text(request.get("renews", ""), "A sharing’s id", 40)
    page = visitor.page
    if not (page.has_state and (source := page.page_state.session.files.source(fingerprint))):
        raise Refusal("This file is not open in your tab. Please open it, and then share it.")
    return await visitor.live.feature(Following).sharing.share(source, renewed_id)


@action("stop sharing", Role.PRESENTER)
async def stop_sharing(visitor: Visitor, _: Request) -> None:
    await visitor.store.write(records.stop_sharing, visitor.live.id)
