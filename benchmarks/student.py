"""A visitor without a browser: it fetches the page, and speaks Bokeh's websocket protocol."""

import asyncio
import json
import re
import time
from itertools import count
from operator import itemgetter

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

FRAME_SECONDS, POLL_SECONDS = 0.016, 0.04
_LOG_STOPS = 200
_TYPESETTER, _GZIP = b"static/js/bokeh-mathjax.min.js", {"Accept-Encoding": "gzip"}


class Student:
    """Like the page's own script, it has one request under way, and paints before the next."""

    def __init__(self, port):
        self.host, self.parts, self.steps = f"localhost:{port}", {}, []
        self._ids = count(1)

    async def arrive(self, query):
        await self.connect(query)
        await self.ask(kind="link", query=f"?{query}")

    async def connect(self, query="", *, fetches_scripts=True):
        page = await AsyncHTTPClient().fetch(f"http://{self.host}/?{query}", request_timeout=120)
        scripts = [*re.findall(rb'<script[^>]* src="([^"]+)"', page.body), _TYPESETTER]
        for script in scripts if fetches_scripts else ():
            address = f"http://{self.host}/{script.decode()}"
            await AsyncHTTPClient().fetch(address, headers=_GZIP, decompress_response=False)
        token = re.search(rb'"token":"([^"]+)"', page.body)[1].decode()
        self._socket = await websocket_connect(
            f"ws://{self.host}/ws", subprotocols=["bokeh", token], compression_options={}
        )
        self._socket.protocol.set_nodelay(True)
        await self._message()
        await self._send("PULL-DOC-REQ", {})
        roots = json.loads(await self._message())["doc"]["roots"]
        self._screen = next(root["id"] for root in roots if root["attributes"]["name"] == "screen")
        await self._event("document_ready", {})

    def leave(self):
        self._socket.close()

    async def ask(self, **request):
        while True:
            number = next(self._ids)
            await self.send(**request, id=number)
            while self.parts.get("answered") != number:
                await self.listen()
            if not self.parts.get("working"):
                break
            await asyncio.sleep(POLL_SECONDS)
            request = {"kind": "poll"}
        problems = [text for tone, text, _ in self.parts.get("notes", ()) if tone == "problem"]
        if fault := self.parts.get("refusal") or self.parts.get("full") or problems:
            raise RuntimeError(fault)

    async def call(self, action, **fields):
        """Make a request of the classroom, and return its result."""
        ticket = next(self._ids)
        await self.send(**fields, kind="class", action=action, ticket=ticket)
        while (reply := self.parts.get("class_reply", {})).get("ticket") != ticket:
            await self.listen()
        if "problem" in reply:
            raise RuntimeError(reply["problem"])
        return reply["result"]

    async def send(self, **request):
        data = {"type": "map", "entries": list(request.items())}
        await self._event("data_event", {"model": {"id": self._screen}, "data": data})

    async def listen(self):
        """Take the server's next message."""
        self._hear(await self._message())

    async def drag(self, setting, seconds, place):
        """`place` gives each step's share of the slider, from the time."""
        spec = next(spec for spec in self.parts["specs"] if spec["name"] == setting)
        end = time.monotonic() + seconds
        while (start := time.monotonic()) < end:
            low, high, step = itemgetter("low", "high", "step")(
                self.parts["states"][setting]["bounds"]
            )
            share = round(place(start) * _LOG_STOPS) / _LOG_STOPS
            value = low * (high / low) ** share if spec["log"] else low + share * (high - low)
            if not spec["log"]:
                value = low + step * round((value - low) / step)
            text = str(round(value)) if spec["whole"] else f"{value:.{3 if spec['log'] else 12}g}"
            await self.ask(kind="set", lab=self.parts["lab"], name=setting, texts=[text])
            self.steps.append((start, time.monotonic() - start))
            await asyncio.sleep(FRAME_SECONDS)

    def _hear(self, content):
        for event in json.loads(content).get("events", ()):
            if event["kind"] == "MessageSent":
                data = dict(event["msg_data"]["values"]["entries"])["data"]
                self.parts |= json.loads(dict(data["entries"])["news"])

    async def _event(self, name, values):
        event = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": list(values.items())},
        }
        await self._send(
            "PATCH-DOC",
            {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]},
        )

    async def _send(self, kind, content):
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _message(self):
        """A header, metadata and content, and then two frames for each buffer."""
        header, _, content = [await self._frame() for _ in range(3)]
        if (about := json.loads(header))["msgtype"] == "ERROR":
            raise RuntimeError(content)
        for _ in range(2 * about.get("num_buffers", 0)):
            await self._frame()
        return content

    async def _frame(self):
        if (frame := await self._socket.read_message()) is None:
            raise ConnectionError("The server closed the connection.")
        return frame
