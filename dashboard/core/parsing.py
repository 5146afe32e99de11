"""Python's parser, made safe for a server's threads."""

import ast
from threading import Lock
from typing import Any

_one_at_a_time = Lock()


def parsed(source: str, mode: str = "exec") -> Any:
    """Like `ast.parse`, which in Python 3.11 can raise SystemError if two threads are in it."""
    with _one_at_a_time:
        return ast.parse(source, mode=mode)
