"""No failure may take the page down, or a user's data to the log."""

import logging
import traceback
from collections.abc import Callable

from ...engine import Refusal

log = logging.getLogger("smoothlab")

UNEXPECTED = (
    "Smoothlab had an internal error. Your data are not the cause, and nothing is lost. Change a "
    "setting or go back to continue. The server’s log has the details for a bug report."
)


def attempt(action: Callable[[], None]) -> Refusal | None:
    """Run one part of a step, and return what went wrong in words for the visitor."""
    try:
        action()
    except Refusal as refusal:
        return refusal
    except Exception as error:
        log.error("%s", type_and_place(error))
        return Refusal(UNEXPECTED)
    return None


def type_and_place(error: BaseException) -> str:
    """Describe an exception for the log. Its own message is left out, as it can quote the data."""
    place = "".join(traceback.format_tb(error.__traceback__))
    return f"Unexpected {type(error).__name__} at\n{place}"
