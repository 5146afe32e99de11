"""A visitor's file reaches no log, no disk and no other visitor."""

import io
from urllib.error import HTTPError
from urllib.request import urlopen

import pandas as pd
import pytest

from ..serving import SMOOTHLAB, Client, eventually, running

SECRET = b"secret_dose,secret_effect\n" + b"".join(
    b"%d,987654%d\n" % (k, k * k % 17) for k in range(40)
)
PIECE = {"kind": "file", "name": "secret.csv", "size": len(SECRET), "offset": 0, "bytes": SECRET}


def assert_no_data_in(text):
    """Bokeh's messages hold a file as gzip in base 64, which starts with the second word."""
    assert not [word for word in ("secret", "H4sI", "987654") if word in text]


def test_a_file_stays_with_its_visitor_and_is_freed_when_they_leave(server):
    pd.read_csv(io.BytesIO(SECRET)).to_excel(book := io.BytesIO(), index=False)
    with Client(server.url) as owner, Client(server.url) as other:
        owner.open("lab=local").upload("secret.xlsx", book.getvalue()).upload("secret.csv", SECRET)
        link = owner.parts["address"]["query"]
        assert "secret.csv" in link and "secret_dose" in link and "987654" not in link
        assert "Open that file to restore" in other.open(link[1:]).parts["refusal"]["message"]
        assert other.upload("secret.csv", SECRET).parts["reading"] == owner.parts["reading"]
        assert server.health()["visitors"] == 2
    eventually(lambda: server.health()["visitors"] == server.health()["held_mb"] == 0)
    assert [path.suffix for path in server.folder.rglob("*") if path.is_file()] == [".log"]
    assert_no_data_in(server.new_log())


def test_a_failure_in_smoothlab_is_logged_without_the_file_and_the_visitor_is_told(server):
    with Client(server.url) as client:
        client.open("lab=density").ask(**PIECE | {"size": "secret"})
        assert "had an internal error" in client.problems
        client.open("lab=density").send(PIECE)  # it has no id, so its answer fails
        while not client.problems:
            client.receive()
    assert "ValueError" in (log := server.new_log()) and "KeyError" in log
    assert_no_data_in(log)


@pytest.mark.parametrize(
    "send",
    [
        lambda client: client.send(PIECE, model="missing"),
        lambda client: client.send_message("PATCH-DOC", {"events": [SECRET.decode()]}),
        lambda client: client.send_message("OK", {"text": SECRET.decode()}),
        lambda client: [client.send_frame(SECRET.decode()) for _ in range(3)],
    ],
    ids=["unknown model", "damaged event", "unexpected message", "no message"],
)
def test_a_failure_in_bokeh_is_logged_without_the_file(server, send):
    with Client(server.url) as client:
        send(client.open("lab=density"))
        log = eventually(server.new_log)
    assert_no_data_in(log + server.new_log())


def test_a_link_does_not_reach_the_log(server):
    with pytest.raises(HTTPError, match="404"):
        urlopen(f"{server.url}elsewhere?file=secret.csv")
    assert "404" in (log := eventually(server.new_log))
    assert_no_data_in(log)


def test_a_file_on_the_command_line_is_served_only_at_a_random_path(tmp_path):
    (tmp_path / "secret.csv").write_bytes(SECRET)
    # This stands in for the browser. The command takes no options with a file.
    program = (
        "import sys, webbrowser; from smoothlab.dashboard.cli import main, serving;"
        "webbrowser.open_new_tab = lambda url: print('opened', url, flush=True);"
        "serving.DEFAULT_PORT = int(sys.argv[-1]); main(['secret.csv'])"
    )
    with running([*SMOOTHLAB[:2], program], tmp_path) as server:
        log = []
        eventually(lambda: log.extend(server.new_log().split()) or "opened" in log)
        address, ticket = log[3], log[-1]
        with urlopen(ticket) as page:
            assert page.url == address and len(address) > len(server.url) + 20
        for url, status in ((ticket, "410"), (server.url, "404")):
            with pytest.raises(HTTPError, match=status):
                urlopen(url)
        with Client(address) as client:
            assert "secret_dose" in str(client.open("").parts["table"])
