"""Every use of a private part of Panel, Bokeh or Tornado. Check these when one of them changes."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import panel as pn
import param
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io import document as panel_document
from panel.io.resources import LOCAL_DIST
from panel.util.parameters import edit_readonly
from tornado.ioloop import IOLoop

from .wire import Message, frequent_request_in

_RETRY_SECONDS = 0.005


class Channel(JSComponent):
    """A Panel component that only exchanges messages with its script in the browser."""

    def __init__(self, receive: Callable[[Any], None]) -> None:
        super().__init__()
        self.receive = receive
        self.connection: Connection | None = None
        """The one browser that shows the component, once a server has tied the two together."""

    @classmethod
    def use_script(cls, source: str) -> None:
        """Set the JavaScript module whose `render` function starts the browser's side."""
        cls._esm = source

    @property
    def is_behind(self) -> bool:
        """Whether the network has not yet taken all that was sent."""
        return bool(self.connection and self.connection.is_behind)

    def send(self, message: Message) -> None:
        """Only the event loop's thread may call this."""
        if self.connection:
            # A template lists the one model under two roots.
            for model_id in {model.id for model, _ in self._models.values()}:
                self.connection.write(message, model_id)
        else:
            self._send_msg(dict(message))

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """Panel's own also keeps a busy indicator, which costs a millisecond and is not shown."""
        if event.event_name == "data_event":
            self.receive(event.data)


class OptionalSelect(pn.widgets.Select):
    """Panel does not send a first value of None to the browser, whose menu would be blank."""

    def _init_params(self) -> dict[str, Any]:
        return super()._init_params() | {"value": self.value}


class PositionsInput(pn.widgets.TextAreaInput):
    """It sends its text, which the setting reads, and it shows the numbers that come back."""

    value: Any = param.Parameter()

    def _process_param_change(self, params: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(value := params.get("value", ""), str):
            params = params | {"value": ", ".join(f"{each:.15g}" for each in value or ())}
        return super()._process_param_change(params)


class EntriesInput(pn.widgets.TextAreaInput):
    """It has a line for each of a setting's entries, spelled as in a link."""

    value: Any = param.Parameter()

    def _process_param_change(self, params: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(value := params.get("value", ""), str):
            params = params | {"value": "\n".join(value or ())}
        return super()._process_param_change(params)

    def _process_property_change(self, props: dict[str, Any]) -> dict[str, Any]:
        if "value" in props:
            props = props | {"value": tuple(props["value"].splitlines())}
        return super()._process_property_change(props)


@dataclass(frozen=True)
class Connection:
    """The websocket between one browser and its session."""

    handler: Any
    _unwritten: list[bytes] = field(default_factory=list, compare=False)

    @classmethod
    def all_of(cls, document: Document) -> set["Connection"]:
        context: Any = document.session_context
        return {cls(each._socket) for each in context.session._subscribed_connections}

    @property
    def address(self) -> str:
        """The browser's network address. With `--use-xheaders`, a proxy reports it."""
        return str(self.handler.request.remote_ip)

    def prepare_to_write(self) -> None:
        # Or TCP would hold back the small frames of a step for up to 40 ms.
        self.handler.set_nodelay(True)
        if compressor := self.handler.ws_connection._compressor:
            # It would refer back to its earlier frames, without knowing of those from `write`.
            compressor._compressor = None

    @property
    def is_behind(self) -> bool:
        protocol = self.handler.ws_connection
        return bool(self._unwritten or (protocol and protocol.stream.writing()))

    def write(self, message: Message, model_id: str) -> None:
        """Send an event to a model, in one piece and without the document's lock."""
        if protocol := self.handler.ws_connection:
            compressor = protocol._compressor
            is_compressed = bool(compressor and compressor._max_wbits == zlib.MAX_WBITS)
            self._unwritten.append(message.frames(model_id, is_compressed=is_compressed))
            if len(self._unwritten) == 1:
                self._flush()

    def _flush(self) -> None:
        if not self.handler.write_lock._block._value:  # Bokeh is between the frames of a message
            IOLoop.current().call_later(_RETRY_SECONDS, self._flush)
            return
        frames, protocol = b"".join(self._unwritten), self.handler.ws_connection
        self._unwritten.clear()
        if protocol and not protocol.is_closing():
            protocol.stream.write(frames)

    def on_frequent_request(self, receive: Callable[[Any], None]) -> None:
        """Take a slider's requests and a phone's confirmations before Bokeh does.

        It would lock the document for each, and answer it with a message of its own.
        """
        handle = self.handler._handle

        async def handle_unless_frequent(message: Any) -> Any:
            if request := frequent_request_in(message.content):
                return receive(request)
            return await handle(message)

        self.handler._handle = handle_unless_frequent

    def on_traffic(self, note: Callable[[int], None]) -> None:
        """Report each transfer that shows the browser to be there, with the bytes received.

        Tornado itself reports only whole messages, which can take minutes on a slow network.
        """
        stream = self.handler.ws_connection.stream
        read, write, was_blocked = stream.read_from_fd, stream.write_to_fd, False

        def noting_read(buffer: Any) -> Any:
            if count := read(buffer):
                note(count)
            return count

        def noting_write(data: memoryview) -> Any:
            # The system accepts data even for a lost browser, but only until its buffer is full.
            nonlocal was_blocked
            try:
                count = write(data)
            except BlockingIOError:
                was_blocked = True
                raise
            if was_blocked:
                note(0)
            was_blocked = False
            return count

        stream.read_from_fd, stream.write_to_fd = noting_read, noting_write

    def ping(self) -> None:
        if (protocol := self.handler.ws_connection) and not protocol.is_closing():
            self.handler.ping(b"0")

    def close(self) -> None:
        self.handler.close()

    def abort(self) -> None:
        """Close without the wait for an answer, during which Bokeh's own ping logs an error."""
        if protocol := self.handler.ws_connection:
            protocol.stream.close()


def use_local_style_sheets(document: Document) -> None:
    """Panel does this only in the worker that renders the HTML. Any other would name its CDN."""
    document._template_variables["dist_url"] = LOCAL_DIST


def collect_garbage_only_if(is_due: Callable[[], bool]) -> None:
    """Panel searches all the process's objects for garbage soon after any session has ended."""
    collect = panel_document._garbage_collect
    panel_document._garbage_collect = lambda: collect() if is_due() else None


def set_base_url(path: str) -> None:
    """Panel builds the addresses of its login from this path, and ignores the server's prefix."""
    with edit_readonly(pn.state):
        pn.state.base_url = path
