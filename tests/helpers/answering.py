"""A class that answers one question on a real server, perhaps while one of its workers is killed.

tests/server/test_answers.py and benchmarks/answers.py both run it.
"""

import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException

import psutil
from serving import SERVE, Client, running
from sqlalchemy import select
from tornado.httpclient import HTTPClientError
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketError

from smoothlab.dashboard.classroom.databases import make_engine
from smoothlab.dashboard.classroom.location import StoreLocation
from smoothlab.dashboard.classroom.schema import live_answers

_LOST_LINE = (OSError, HTTPException, HTTPClientError, StreamClosedError, WebSocketError)
_MOST_TRIES = 20


@dataclass
class Outcome:
    stored: Counter
    """How often the store has each student's answer. Student k answers with the number k."""
    counted: int
    """The count that the presenter is shown."""
    waits: list
    """For each student, the seconds from the first sending to the confirmation."""
    sent_again: int
    """How many students lost their connection before their answer was confirmed."""
    confirmed_by_killed: int
    """How many answers the killed worker had confirmed. These were never sent again."""


class Student:
    """Like the page, it returns to its seat after a lost connection, and sends its answer again."""

    def __init__(self, server, code):
        self._url, self._token, self.has_reconnected = server.url, secrets.token_hex(16), False
        self.client = Client(server.url)
        assert "problem" not in self.client.call("join", code=code, token=self._token)
        self._class_id = self.client.parts["membership"]["id"]

    def await_question(self):
        self.client.until(lambda: self.client.parts.get("question"))
        self._question = self.client.parts["question"]

    def answer(self, number):
        fields = {"id": self._question["id"], "round": 1, "answer": str(number), "serial": 1}
        for tries in range(_MOST_TRIES):
            try:
                if tries:
                    self.client, self.has_reconnected = Client(self._url), True
                    self.client.call("rejoin", id=self._class_id, token=self._token)
                reply = self.client.call("answer", **fields)
                assert reply.get("result") == {"answer": str(number), "serial": 1}, reply
                return
            except _LOST_LINE:
                time.sleep(0.1)
        raise AssertionError("The server did not come back.")

    def is_connected(self):
        try:
            return bool(self.client.call("leave"))
        except _LOST_LINE:
            return False


def answer_together(folder, store_url, size, seconds, *, kills, port=None):
    """Let a class answer, evenly over some seconds. The busier worker may be killed half-way."""
    command = [*SERVE, "--workers", "2", "--store", store_url]
    with running(command, folder, port) as server, ThreadPoolExecutor(size) as threads:
        presenter = Client(server.url)
        presenter.call("sign in", key=server.instructor_key)
        presenter.call("start class", name="Statistics")
        code = presenter.call("invitation", base=server.url)["result"]["code"]
        with ThreadPoolExecutor(4) as arrivals:
            students = list(arrivals.map(lambda _: Student(server, code), range(size)))
        presenter.call("ask typed", form="number", words="Which student are you?")
        list(threads.map(Student.await_question, students))
        workers = psutil.Process(server.process.pid).children()
        busier = max(workers, key=lambda worker: len(worker.net_connections()))

        def answer(number):
            time.sleep(max(0, start + seconds * number / size - time.monotonic()))
            sent = time.monotonic()
            students[number].answer(number)
            # Several answers are then under way, and the worker may be in a transaction.
            if kills and number == size // 2:
                busier.kill()
            return time.monotonic() - sent

        start = time.monotonic() + 0.2
        waits = list(threads.map(answer, range(size)))

        latecomer = Client(server.url)
        latecomer.call("sign in", key=server.instructor_key)
        latecomer.call("present class", id=presenter.parts["membership"]["id"])
        stored = _stored_answers(store_url)
        # A worker hears of the other's answers a moment after they are stored.
        latecomer.until(lambda: latecomer.parts["answer_count"] >= stored.total())
        outcome = Outcome(
            stored,
            latecomer.parts["answer_count"],
            waits,
            sum(each.has_reconnected for each in students),
            sum(not each.is_connected() for each in students),
        )
        for client in (presenter, latecomer, *(each.client for each in students)):
            client.leave()
        return outcome


def _stored_answers(store_url):
    engine = make_engine(StoreLocation.parse(store_url))
    with engine.connect() as connection:
        answers = Counter(map(int, connection.scalars(select(live_answers.c.answer))))
    engine.dispose()
    return answers
