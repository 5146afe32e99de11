"""Users' text, made fit for files that are written in XML or PDF."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


def printable(text: str) -> str:
    r"""Return the text with a space in place of line breaks and other control characters.

    >>> printable("dose\x0b\n(mg)")
    'dose (mg)'
    """
    return _CONTROL.sub(" ", text)
