"""A message of the page as the frames of Bokeh's websocket protocol.

Bokeh would serialise the message again for each browser, and write each of its frames apart. That
costs more than a whole step whose view is shared.
"""

import json
import struct
import zlib
from collections.abc import Mapping
from contextlib import suppress

from ...engine.lazy import cached_property

_FINAL, _COMPRESSED, _TEXT, _BINARY = 0x80, 0x40, 0x1, 0x2
_FREQUENT_KINDS = ("set", "ahead", "poll", "beat")
_EVENT_START = (
    '{"events":[{"kind":"MessageSent","msg_type":"bokeh_event","msg_data":{"type":"event",'
    '"name":"esm_event","values":{"type":"map","entries":[["model",{"id":%s}],["data",'
)
_EVENT_END = "]]}}}]}"


class Message(dict[str, str | bytes]):
    """Texts and bytes by name. It is encoded once, however many browsers it goes to."""

    def frames(self, model_id: str, *, is_compressed: bool) -> bytes:
        """Return the message as an event of one browser's model."""
        start = (_EVENT_START % json.dumps(model_id)).encode()
        if not is_compressed:
            return self._heading + _frame(_TEXT, start + self._rest) + self._buffer_frames(False)
        # Only the start differs between browsers. It goes in a block that is not compressed.
        stored_block = struct.pack("<BHH", 0, len(start), len(start) ^ 0xFFFF) + start
        rest, buffer_frames = self._compressed
        return self._heading + _frame(_TEXT | _COMPRESSED, stored_block + rest) + buffer_frames

    @cached_property
    def _buffers(self) -> Mapping[str, bytes]:
        return {name: value for name, value in self.items() if isinstance(value, bytes)}

    @cached_property
    def _heading(self) -> bytes:
        header = {"msgid": "0", "msgtype": "PATCH-DOC", "num_buffers": len(self._buffers)}
        return _frame(_TEXT, json.dumps(header).encode()) + _frame(_TEXT, b"{}")

    @cached_property
    def _rest(self) -> bytes:
        places = {name: {"type": "bytes", "data": {"id": name}} for name in self._buffers}
        data = json.dumps({"type": "map", "entries": list((self | places).items())})
        return (data + _EVENT_END).encode()

    @cached_property
    def _compressed(self) -> tuple[bytes, bytes]:
        return _deflated(self._rest, zlib.Z_DEFAULT_STRATEGY), self._buffer_frames(True)

    def _buffer_frames(self, is_compressed: bool) -> bytes:
        frames = []
        for name, content in self._buffers.items():
            frames.append(_frame(_TEXT, json.dumps({"id": name}).encode()))
            if is_compressed:
                # Numbers seldom repeat but in runs, and a search for longer matches is slow.
                frames.append(_frame(_BINARY | _COMPRESSED, _deflated(content, zlib.Z_RLE)))
            else:
                frames.append(_frame(_BINARY, content))
        return b"".join(frames)


def frequent_request_in(content: object) -> dict[str, object] | None:
    """Return the request in a browser's message, if it is of a kind that comes many times a second.

    Those hold only texts and numbers, and so need none of Bokeh's decoding.
    """
    match content:
        case {"events": [{"msg_data": {"values": {"entries": [*_, ["data", {"entries": [*e]}]]}}}]}:
            with suppress(TypeError, ValueError):
                kind = (request := dict(e)).get("kind")
                if kind in _FREQUENT_KINDS or (kind == "class" and "ticket" not in request):
                    return request
    return None


def _deflated(content: bytes, strategy: int) -> bytes:
    """Compress as RFC 7692 asks, without reference to any earlier frame."""
    compressor = zlib.compressobj(1, wbits=-zlib.MAX_WBITS, strategy=strategy)
    return (compressor.compress(content) + compressor.flush(zlib.Z_SYNC_FLUSH))[:-4]


def _frame(kind: int, payload: bytes) -> bytes:
    """Return one frame of RFC 6455."""
    if (size := len(payload)) < 126:
        return struct.pack("!BB", _FINAL | kind, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", _FINAL | kind, 126, size) + payload
    return struct.pack("!BBQ", _FINAL | kind, 127, size) + payload
