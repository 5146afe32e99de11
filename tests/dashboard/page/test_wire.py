"""The page's own frames are read by Bokeh as if it had written them."""

import asyncio
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from bokeh.core.serialization import Deserializer, Serialized
from bokeh.protocol import Protocol
from bokeh.protocol.receiver import Receiver

from smoothlab.dashboard.page.wire import Message


def payloads(data):
    """Read frames as RFC 6455 and RFC 7692 state them, with one inflater as a browser has."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while data:
        first, size, start = data[0], data[1], 2
        if size >= 126:
            form = "!H" if size == 126 else "!Q"
            [size], start = struct.unpack_from(form, data, 2), 2 + struct.calcsize(form)
        payload, data = data[start : start + size], data[start + size :]
        assert first & 0x80
        if first & 0x40:
            payload = inflater.decompress(payload + b"\0\0\xff\xff")
        yield payload.decode() if first & 0x0F == 1 else payload


async def received(frames):
    receiver = Receiver(Protocol())
    *early, message = [await receiver.consume(each) for each in payloads(frames)]
    assert early == [None] * len(early)
    return message


@pytest.mark.parametrize("is_compressed", [False, True])
@pytest.mark.parametrize("size", [1, 125, 126, 65_535, 65_536])
def test_bokeh_reads_a_message(size, is_compressed):
    sent = Message(news='{"λ": "100%s \\" </script>"}', arrays=np.random.default_rng(0).bytes(size))
    frames = sent.frames("p1", is_compressed=is_compressed)
    with ThreadPoolExecutor() as pool:  # Playwright may be running a loop on this thread
        message = pool.submit(asyncio.run, received(frames)).result()
    [event] = message.content["events"]
    values = dict(event["msg_data"]["values"]["entries"])
    assert (message.msgtype, values["model"]) == ("PATCH-DOC", {"id": "p1"})
    assert Deserializer().deserialize(Serialized(values["data"], message.buffers)) == sent
