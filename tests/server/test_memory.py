"""`--max-held-mb`, the limits on a file, and what happens to a file when its visitor leaves."""

import gc
import io
import os
import signal
import tracemalloc
from functools import cache
from threading import Event
from types import SimpleNamespace

import numpy as np
import pandas as pd
import proclimits
import psutil
import pyarrow as pa
import pytest

from smoothlab.dashboard.page import capacity
from smoothlab.dashboard.page.footprint import footprint, total_bytes
from smoothlab.dashboard.page.page import Page
from smoothlab.datasets.files import source

from ..serving import Client, eventually

SMALL = b"a,b\n" + b"".join(b"%d,%d\n" % (k, k * k % 17) for k in range(40))


@cache
def table(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(size=rows)
    frame = pd.DataFrame({"x": x, "y": np.sin(6 * x) + random.normal(size=rows)})
    return frame.round(7).to_csv(index=False).encode()


def send(page, content):
    piece = {"name": "f.csv", "size": len(content), "offset": 0, "bytes": content}
    page.receive({"id": 1, "kind": "file", **piece})


def test_a_buffer_counts_once_however_it_is_reached():
    numbers, words = np.zeros(10**6), pa.array(["word"] * 10**5)
    column = pd.Series(numbers, copy=False)
    holders = [numbers[::2], {"key": numbers.reshape(-1, 10).T}, lambda: numbers, column]
    for holder in holders:
        assert total_bytes([footprint([holder])]) == pytest.approx(8e6, rel=0.01)
    every = [footprint([each]) for each in (*holders, words, words[5:], pa.chunked_array([words]))]
    assert total_bytes(every) == pytest.approx(8e6 + words.nbytes, rel=0.01)


@pytest.mark.parametrize("lab", ["compare", "density", "pca"])
def test_the_count_agrees_with_what_python_has_allocated(lab):
    content = table(100_000)
    warm = Page(f"?lab={lab}")
    send(warm, table(3000))
    warm.close()
    page = Page(f"?lab={lab}")
    gc.collect()
    before, in_arrow = capacity.held_bytes(), pa.total_allocated_bytes()
    tracemalloc.start()
    send(page, content)
    gc.collect()
    allocated = tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - in_arrow
    tracemalloc.stop()
    assert not page.screen.parts["refusal"]
    assert capacity.held_bytes() - before == pytest.approx(allocated, rel=0.15)
    page.close()


def test_the_visitor_who_has_been_inactive_longest_loses_their_results_first(monkeypatch):
    dropped = []

    class Visitor:
        is_busy = False

        def drop_results(self):
            if self.is_busy:
                return None
            dropped.append(self)
            return {}

    monkeypatch.setenv("SMOOTHLAB_MAX_HELD_MB", "35")
    for ledger in ("_files", "_results"):
        monkeypatch.setattr(capacity, ledger, {})
    first, second, third, fourth = (Visitor() for _ in range(4))
    for visitor in (first, second, third, first, fourth):
        capacity.hold_results(visitor, {visitor: 10**7})
    assert dropped == [second]
    third.is_busy = True
    capacity.hold_file("a file", {"its content": 10**7})
    assert dropped[-1] is first and capacity.held_bytes() == 3 * 10**7


@pytest.mark.parametrize(
    ("container_gb", "workers", "held_mb"), [(None, 4, 1785), (2, 2, 285), (0.4, 1, 100)]
)
def test_the_default_follows_the_machine_or_its_container(
    monkeypatch, container_gb, workers, held_mb
):
    budget = container_gb and SimpleNamespace(limit=container_gb * 10**9)
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: budget)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=16 * 10**9))
    monkeypatch.setattr(capacity, "memory_mb", capacity.memory_mb.__wrapped__)
    assert capacity.most_held_mb(workers) == held_mb


def test_results_make_way_for_other_visitors_and_come_back_the_same(server):
    with Client(server.url) as first, Client(server.url) as second:
        first.open("lab=compare").upload("first.csv", table(250_000))
        reading, alone = first.parts["reading"], server.health()["held_mb"]
        assert 2 * alone > server.health()["most_held_mb"] >= alone
        second.open("lab=compare").upload("second.csv", table(250_000, seed=1))
        assert not second.problems and second.parts["reading"] != reading
        assert alone < server.health()["held_mb"] < 1.3 * alone
        assert first.ask(kind="share", base="here").parts["reading"] == reading
        assert server.health()["held_mb"] < 1.3 * alone
    eventually(lambda: server.health()["held_mb"] == 0)
    assert "Unexpected" not in server.new_log()


@pytest.mark.parametrize(("mb", "reason"), [(45, "no memory left"), (51, "limit of 50 MB")])
def test_a_file_without_room_is_refused_at_its_first_piece(server, mb, reason):
    piece = {"kind": "file", "name": "large.csv", "size": mb * 10**6, "upload": 7, "bytes": SMALL}
    with Client(server.url) as client:
        client.open("lab=density")
        for offset in (0, len(SMALL)):
            assert reason in client.ask(**piece, offset=offset).problems
            assert client.parts["refused_upload"] == 7
        assert not client.upload("small.csv", SMALL).problems


@pytest.mark.parametrize(
    ("rows", "columns", "reason"),
    [(601_000, 1, "600,000 rows"), (5, 601, "600 columns"), (14_000, 300, "4,000,000 cells")],
)
def test_the_limits_on_a_file_can_be_lowered(server, rows, columns, reason):
    names = ",".join(f"c{k}" for k in range(columns)).encode()
    content = names + b"\n" + (b",".join([b"1"] * columns) + b"\n") * rows
    with Client(server.url) as client:
        assert reason in client.open("lab=density").upload("f.csv", content).problems


def test_the_limits_that_no_option_changes(server):
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 501))).add_prefix("c")
    with Client(server.url) as client:
        client.open("lab=density").upload("line.csv", b"a\n" + b"1" * 8_100_000)
        assert "a line of more than 4 MB" in client.problems
        client.upload("wide.csv", numbers.to_csv(index=False).encode())
        columns = "".join(f"&columns={name}" for name in numbers)
        assert "500" in client.open(f"lab=pca&data=upload{columns}").problems


@pytest.mark.parametrize(("rows", "words"), [(300_000, "keeps the table"), (400_000, "too large")])
def test_the_page_says_whether_the_tab_keeps_a_table(server, rows, words):
    content = table(400_000)[: 20 * rows].rpartition(b"\n")[0]  # 6 MB fit, and 8 MB do not
    with Client(server.url) as client:
        client.open("lab=pca").upload("f.csv", content)
        assert words in client.parts["states"]["data"]["about"]


def test_reading_stops_when_its_visitor_leaves(monkeypatch):
    page, begun, left, read = Page("?lab=density", patience=0.01), Event(), Event(), []
    while page.screen.parts["working"]:
        page.receive({"id": 0, "kind": "poll"})
    values_of = source.values_of

    def held_back(*arguments):
        read.append(arguments)
        begun.set()
        assert left.wait(60)
        return values_of(*arguments)

    monkeypatch.setattr(source, "values_of", held_back)
    send(page, SMALL)
    job = page._job
    assert begun.wait(60)
    page.close()
    left.set()
    assert job.ends_within(60) and len(read) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot pause a process by a signal.")
def test_the_process_that_unpacks_a_workbook_is_capped_and_ends_with_its_visitor(server):
    pd.DataFrame(np.eye(2, 200).repeat(150, axis=0)).to_excel(book := io.BytesIO())
    content = book.getvalue()
    with Client(server.url) as client:
        client.open("lab=density")
        client.send(
            {"kind": "file", "name": "f.xlsx", "size": len(content), "offset": 0, "id": 0}
            | {"bytes": content}
        )
        while not (readers := psutil.Process(server.process.pid).children()):
            pass
        if psutil.LINUX:
            while readers[0].rlimit(psutil.RLIMIT_DATA)[0] == psutil.RLIM_INFINITY:
                pass
        readers[0].send_signal(signal.SIGSTOP)  # so that it cannot end by itself
    eventually(lambda: not readers[0].is_running())
    eventually(lambda: server.health()["held_mb"] == 0)
