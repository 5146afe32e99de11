"""Runs a function in several new processes, which share the server's listening sockets.

Tornado would fork them. On macOS, a forked copy of a process that has used NumPy can crash.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from threading import Thread

from ...engine import Refusal
from ..page.failures import log

Work = Callable[[Sequence[socket.socket], bool], None]
"""It takes the sockets, and whether it is the first worker, which alone prints the address."""
_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import work; work()"]


def run_workers(count: int, function: Work, sockets: Sequence[socket.socket]) -> None:
    """Keep the workers running until interrupted. One that the system kills is replaced."""
    for listener in sockets:
        listener.set_inheritable(True)
    workers = [_start(function, sockets, is_first=number == 0) for number in range(count)]
    try:
        while True:
            time.sleep(0.5)
            for number, worker in enumerate(workers):
                if (status := worker.poll()) is None:
                    continue
                if status >= 0:
                    raise Refusal("A worker exited unexpectedly, so the server is stopping.")
                log.warning("A worker was ended by signal %d, so it is being restarted.", -status)
                workers[number] = _start(function, sockets, is_first=False)
    finally:
        for worker in workers:
            worker.terminate()


def _start(
    function: Work, sockets: Sequence[socket.socket], *, is_first: bool
) -> subprocess.Popen[bytes]:
    # Without `close_fds`, Python starts the process with posix_spawn, which does not fork.
    worker = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, close_fds=False)
    assert worker.stdin
    # The options hold secrets, which others could read on a command line.
    pickle.dump((function, [each.fileno() for each in sockets], is_first), worker.stdin)
    worker.stdin.flush()
    return worker


def work() -> None:
    """The main function of a worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the parent stops the workers
    function, descriptors, is_first = pickle.load(sys.stdin.buffer)
    sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    for listener in sockets:
        listener.setblocking(False)
        listener.set_inheritable(False)
    Thread(target=_stop_with_parent, daemon=True).start()
    function(sockets, is_first)


def _stop_with_parent() -> None:
    """The pipe closes however the parent ends. A worker that stayed would hold the port."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
