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
_LEAST_COMPRESSED_BYTES = 200
_EVENT = (
    '{"events":[{"kind":"MessageSent","msg_type":"bokeh_event","msg_data":{"type":"event",'
    '"name":"esm_event","values":{"type":"map","entries":[["model",{"id":%s}],["data",%s]]}}}]}'
)


class Message(dict[str, str | bytes]):
    """Texts and bytes by name. It is encoded once, however many browsers it goes to."""

    def frames(self, model_id: str, *, is_compressed: bool) -> bytes:
        """Return the message as an event of one browser's model."""
        header = {"msgid": "0", "msgtype": "PATCH-DOC", "num_buffers": len(self._buffers)}
        texts = json.dumps(header), "{}", _EVENT % (json.dumps(model_id), self._data)
        start = b"".join(_frame(text, is_compressed) for text in texts)
        return start + (self._compressed if is_compressed else _buffer_frames(self._buffers, False))

    @cached_property
    def _buffers(self) -> Mapping[str, bytes]:
        return {name: value for name, value in self.items() if isinstance(value, bytes)}

    @cached_property
    def _data(self) -> str:
        places = {name: {"type": "bytes", "data": {"id": name}} for name in self._buffers}
        return json.dumps({"type": "map", "entries": list((self | places).items())})

    @cached_property
    def _compressed(self) -> bytes:
        return _buffer_frames(self._buffers, True)


def signal_in(content: object) -> dict[str, object] | None:
    """Return the request in a browser's message, if it is for the classroom and has no ticket."""
    match content:
        case {"events": [{"msg_data": {"values": {"entries": [*_, ["data", {"entries": [*e]}]]}}}]}:
            with suppress(TypeError, ValueError):
                request = dict(e)
                if request.get("kind") == "class" and "ticket" not in request:
                    return request
    return None


def _buffer_frames(buffers: Mapping[str, bytes], is_compressed: bool) -> bytes:
    return b"".join(
        _frame(json.dumps({"id": name}), False) + _frame(content, is_compressed)
        for name, content in buffers.items()
    )


def _frame(content: str | bytes, is_compressed: bool) -> bytes:
    """Return one frame of RFC 6455. It is compressed as in RFC 7692, without earlier frames."""
    first = _FINAL | (_TEXT if isinstance(content, str) else _BINARY)
    payload = content.encode() if isinstance(content, str) else content
    if is_compressed and len(payload) >= _LEAST_COMPRESSED_BYTES:
        compressor = zlib.compressobj(1, wbits=-zlib.MAX_WBITS)
        payload = (compressor.compress(payload) + compressor.flush(zlib.Z_SYNC_FLUSH))[:-4]
        first |= _COMPRESSED
    if (size := len(payload)) < 126:
        return struct.pack("!BB", first, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", first, 126, size) + payload
    return struct.pack("!BBQ", first, 127, size) + payload
