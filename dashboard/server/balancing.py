"""Spreads the visitors evenly over the workers, which all listen on the same sockets.

The system gives a connection to the worker that asks first, and on an idle server that is often
the same one. So each worker waits a little for each page that it has, and the emptiest asks first.
"""

import asyncio
import socket
from collections.abc import Sized
from contextlib import suppress

from tornado.iostream import IOStream
from tornado.tcpserver import TCPServer

_SECONDS_A_PAGE = 0.00025
_MOST_AT_ONCE = 128


def accept_in_turn(server: TCPServer, listener: socket.socket, pages: Sized) -> None:
    """Give the server those connections that no worker with fewer `pages` has taken."""
    loop = asyncio.get_running_loop()

    def wait() -> None:
        loop.remove_reader(listener)
        loop.call_later(_SECONDS_A_PAGE * len(pages), accept)

    def accept() -> None:
        loop.add_reader(listener, wait)
        # Another worker may have been first, or the visitor may have left.
        with suppress(BlockingIOError, ConnectionAbortedError):
            for _ in range(_MOST_AT_ONCE):
                connection, address = listener.accept()
                server.handle_stream(IOStream(connection), address)

    loop.add_reader(listener, wait)
