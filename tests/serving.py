"""Real servers for the tests, and visitors to them that need no browser."""

import asyncio
import gzip
import json
import os
import re
import socket
import subprocess
import sys
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from queue import Queue
from threading import Event, Thread
from urllib.request import urlopen

import psutil
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

SMOOTHLAB = [sys.executable, "-c", "from smoothlab.dashboard.cli import main; main()"]
SERVE = [*SMOOTHLAB, "serve"]
_MOST_PIECES_UNDER_WAY = 256


GREETING = ("Smoothlab is at", "Instructor link", "Classes are stored in")
"""How the lines begin that a server prints when it starts."""


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self._log, self._read = process, port, log, 0
        self.url = f"http://localhost:{port}/"

    def new_log(self):
        text = self._log.read_text("utf-8")
        fresh, self._read = text[self._read :], len(text)
        return fresh

    @property
    def instructor_link(self):
        """The private link that `smoothlab serve` has printed."""
        pattern = re.compile(r"^Instructor link.*: (\S+)$", re.MULTILINE)
        return eventually(lambda: pattern.search(self._log.read_text("utf-8")))[1]

    @property
    def instructor_key(self):
        return self.instructor_link.partition("#key=")[2]

    def health(self, prefix=""):
        with urlopen(f"{self.url}{prefix}health") as answer:
            return json.load(answer)


def free_port():
    with socket.create_server(("localhost", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port, process, log):
    for _ in range(1200):
        assert process.poll() is None, log.read_text("utf-8")
        with suppress(OSError), socket.create_connection(("localhost", port)):
            return
        time.sleep(0.1)


@contextmanager
def running(command, folder, port=None, **variables):
    """Run a server command in a folder, with these further environment variables."""
    port = port or free_port()
    log = Path(folder, f"server-{port}.log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            cwd=folder,
            env=os.environ | variables,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        wait_for(port, process, log)
        yield Server(process, port, log)
    finally:
        # The workers of `panel serve` would outlive their parent.
        workers = psutil.Process(process.pid).children() if process.poll() is None else []
        process.terminate()
        process.wait()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.terminate()


def visitors_of(url):
    with urlopen(f"{url}health") as answer:
        return json.load(answer)["visitors"]


def eventually(condition):
    """Wait until the condition is true, and return its value."""
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("The condition did not come true.")


@cache
def _event_loop():
    """It has its own thread, so that clients answer pings while a test does something else."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _run(function):
    async def call():
        result = function()
        return await result if result is not None else None

    return asyncio.run_coroutine_threadsafe(call(), _event_loop()).result(60)


def _as_bokeh(value):
    if isinstance(value, bytes):
        return {"type": "bytes", "data": b64encode(gzip.compress(value, 1)).decode()}
    if isinstance(value, dict):
        return {"type": "map", "entries": [[k, _as_bokeh(v)] for k, v in value.items()]}
    return value


class Client:
    """A visitor that speaks Bokeh's websocket protocol as the page's script does."""

    def __init__(self, url, headers=None, token=None):
        if token is None:
            with urlopen(url) as page:
                token = token_in(page.read())
        self.parts, self._ids, self._frames = {}, count(1), Queue()
        address = f"ws{url.removeprefix('http').rstrip('/')}/ws"
        self._socket = _run(
            lambda: websocket_connect(
                HTTPRequest(address, headers=headers),
                subprotocols=["bokeh", token],
                on_message_callback=self._frames.put,
            )
        )
        self.receive()
        self.send_message("PULL-DOC-REQ", {})
        roots = self.receive()["doc"]["roots"]
        self._screen = next(root["id"] for root in roots if root["attributes"]["name"] == "screen")
        self._send_event("document_ready", [])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()

    def leave(self):
        _run(self._socket.close)

    @property
    def problems(self):
        return " ".join(text for tone, text, _ in self.parts["notes"] if tone == "problem")

    def open(self, query):
        return self.ask(kind="link", query=f"?{query}")

    def ask(self, **request):
        """Make a request, and wait for its result."""
        self.start(**request)
        while self.parts["working"]:
            time.sleep(0.04)
            self.start(kind="poll")
        return self

    def start(self, **request):
        """Make a request, and wait only for the first answer."""
        number = next(self._ids)
        self.send(request | {"id": number})
        while self.parts.get("answered") != number:
            self.receive()

    def call(self, action, /, **fields):
        """Make a request of the classroom. Return the reply, with its "result" or "problem"."""
        ticket = next(self._ids)
        self.send(fields | {"kind": "class", "action": action, "ticket": ticket})
        self.until(lambda: self.parts.get("class_reply", {}).get("ticket") == ticket)
        return self.parts["class_reply"]

    def until(self, condition):
        """Read messages until the condition is true."""
        while not condition():
            self.receive()

    def upload(self, name, content):
        piece = {"name": name, "size": len(content), "upload": next(self._ids)}
        for offset in range(0, len(content), 2_000_000):
            self.ask(kind="file", offset=offset, bytes=content[offset:][:2_000_000], **piece)
        return self

    def send(self, request, model=None):
        values = [["model", {"id": model or self._screen}], ["data", _as_bokeh(request)]]
        self._send_event("data_event", values)

    def _send_event(self, name, values):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": values}}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self.send_message("PATCH-DOC", {"events": [sent]})

    def send_message(self, kind, content):
        for part in ({"msgid": f"m{next(self._ids)}", "msgtype": kind}, {}, content):
            self.send_frame(json.dumps(part))

    def send_frame(self, text):
        _run(lambda: self._socket.write_message(text))

    def receive(self):
        """Read a header, metadata and content, and then two frames for each buffer."""
        header, _, content = (json.loads(self._frame()) for _ in range(3))
        assert header["msgtype"] != "ERROR", content
        for _ in range(2 * header.get("num_buffers", 0)):
            self._frame()
        for event in content.get("events", ()):
            if event["kind"] == "MessageSent":
                data = dict(event["msg_data"]["values"]["entries"])["data"]
                self.parts |= json.loads(dict(data["entries"]).get("news", "{}"))
        return content

    def _frame(self):
        if (frame := self._frames.get(timeout=60)) is None:
            raise ConnectionError("The server closed the connection.")
        return frame


class Relay:
    """A network between a browser and a server on loopback. It counts bytes, slows or fails."""

    def __init__(self, server, round_trip=0.0):
        self.downloaded = self.uploaded = 0
        self.round_trip = round_trip
        """In seconds. All bytes take half of it in each direction, however many there are."""
        self.bytes_a_second = {}
        """A limit for "downloaded" or "uploaded"."""
        self.works = Event()
        """While it is clear, nothing passes, and neither side is told."""
        self.works.set()
        self._port, self._listener = server.port, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://localhost:{self._listener.getsockname()[1]}/"
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            browser = self._listener.accept()[0]
            server = socket.create_connection(("localhost", self._port))
            ways = (browser, server, "uploaded"), (server, browser, "downloaded")
            for source, target, counter in ways:
                target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                under_way = Queue(_MOST_PIECES_UNDER_WAY)
                Thread(target=self._take, args=(source, under_way, counter), daemon=True).start()
                Thread(target=self._deliver, args=(under_way, target), daemon=True).start()

    def _take(self, source, under_way, counter):
        with suppress(OSError):
            while (data := source.recv(16_000)) and self.works.wait():
                setattr(self, counter, getattr(self, counter) + len(data))
                under_way.put((time.monotonic() + self.round_trip / 2, data))
                if rate := self.bytes_a_second.get(counter):
                    time.sleep(len(data) / rate)
        self.works.wait()
        under_way.put(None)

    def _deliver(self, under_way, target):
        with suppress(OSError):
            for due, data in iter(under_way.get, None):
                if (wait := due - time.monotonic()) > 0:
                    time.sleep(wait)
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


def token_in(html):
    return re.search(rb'"token":"([^"]+)"', html)[1].decode()
