"""Keeps visitors' data out of what Panel, Bokeh and Tornado write to the log."""

import logging
import re
from typing import Any

from ..page.failures import type_and_place

_LIBRARIES = ("asyncio", "bokeh", "panel", "tornado")
_QUOTE_MESSAGES = ("bokeh.server.views.ws", "bokeh.server.protocol_handler")
_REFUSED_ORIGIN = "Refusing websocket connection"


def keep_data_out_of_logs() -> None:
    make_record = logging.getLogRecordFactory()

    def make_safe_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if str(record.name).partition(".")[0] in _LIBRARIES:
            record.msg, record.args, record.exc_info = _safe_text(record), (), None
        return record

    logging.setLogRecordFactory(make_safe_record)
    # A visitor who leaves in mid-step is no news.
    for name in ("bokeh.server.views.ws", "panel.io.document"):
        logging.getLogger(name).addFilter(lambda record: "was closed" not in str(record.msg))
    logging.getLogger("asyncio").addFilter(
        lambda record: "WebSocketClosedError" not in str(record.msg)
    )


def _safe_text(record: logging.LogRecord) -> str:
    if record.exc_info and (error := record.exc_info[1]):
        return type_and_place(error)
    if record.name in _QUOTE_MESSAGES and not str(record.msg).startswith(_REFUSED_ORIGIN):
        return re.sub("%[rs]", "...", str(record.msg))
    # A link holds the names of files and columns, and the values in conditions.
    return re.sub(r"\?\S+", "", record.getMessage())
