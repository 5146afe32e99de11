"""An instructor and students, without a browser or a server.

    def test_something(school):
        teacher = school.presenter()
        ann, bob = school.students(teacher, 2)      # on different workers
        ann.call("some action", text="hello")       # returns the result, or raises Refused
        school.until(lambda: teacher.parts["joined"] == 2)

The fixture `school` runs a test once on SQLite and once on PostgreSQL.
"""

import asyncio
import json
import secrets
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from smoothlab.dashboard.classroom.classes import class_with_id
from smoothlab.dashboard.classroom.classroom import Classroom
from smoothlab.dashboard.classroom.features import FEATURES
from smoothlab.dashboard.classroom.location import StoreLocation
from smoothlab.dashboard.classroom.store import Store
from smoothlab.dashboard.classroom.visitor import Visitor
from smoothlab.dashboard.page.page import Page

KEY = "the-key-that-the-server-printed"


class Refused(Exception):
    """The server's reply was a problem."""


class School:
    """Two workers that share only a store. They run only while a method of this module does."""

    def __init__(self, url, features=FEATURES):
        self.location, self._features = StoreLocation.parse(url), features
        self._runner, self._people = asyncio.Runner(), []
        # Playwright leaves an event loop of its own running on the main thread.
        self._thread = ThreadPoolExecutor(1)
        self._start(KEY)

    def _start(self, key):
        self.workers = [Classroom(Store(self.location), self._features, key) for _ in range(2)]

    def run(self, awaitable):
        return self._thread.submit(self._runner.run, asyncio.wait_for(awaitable, 60)).result()

    def do(self, function, *args):
        """Call a plain function on the event loop."""

        async def call():
            return function(*args)

        return self.run(call())

    def until(self, condition):
        """Let the workers run until the condition is true, and return its value."""

        async def wait():
            while not (value := condition()):
                await asyncio.sleep(0.002)
            return value

        return self.run(wait())

    def read(self, query, *args):
        return self.run(self.workers[0].store.read(query, *args))

    def write(self, query, *args):
        return self.run(self.workers[0].store.write(query, *args))

    def person(self, worker=0, address="192.0.2.1"):
        """Open a page as nobody."""
        self._people.append(Person(self, self.workers[worker], address))
        return self._people[-1]

    def instructor(self, worker=0):
        person = self.person(worker)
        person.call("sign in", key=KEY)
        return person

    def presenter(self, class_id=None, worker=0):
        """Start a class, or present the one that is named."""
        person = self.instructor(worker)
        if class_id:
            person.call("present class", id=class_id)
        else:
            person.call("start class", name="Statistics")
        return person

    def student(self, class_id, worker=1, token=None):
        """Join a class. With the `token` of an earlier student, this takes that student's seat."""
        person = self.person(worker)
        person.token = token or person.token
        person.call("join", code=self.read(class_with_id, class_id).code, token=person.token)
        return person

    def students(self, presenter, number):
        return [self.student(presenter.class_id, (k + 1) % 2) for k in range(number)]

    def restart(self):
        """Close every page, and start new workers that know only what the store holds."""
        self._stop()
        self._start("another-provisional-key")

    def close(self):
        self._stop()
        self._thread.submit(self._runner.close).result()
        self._thread.shutdown()

    def _stop(self):
        while self._people:
            self._people.pop().close()

        async def cancel_tasks():
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        self._thread.submit(self._runner.run, cancel_tasks()).result()
        for worker in self.workers:
            worker.store.close()


class Person:
    """One page. `parts` is what it shows, and `downloads` has the files that it was given."""

    def __init__(self, school, worker, address):
        self.school, self.token, self._numbers = school, secrets.token_hex(16), count(1)
        self.page, self.downloads, self.replies = Page(), {}, {}
        self.messages = []
        """The text of everything that the browser was sent."""
        self.is_awake = True
        """While it is, the browser confirms each of the presenter's views, and so gets the next."""
        self.visitor = Visitor(worker, self.page, address)
        screen, deliver = self.page.screen, self.page.screen.deliver
        screen.hand_over = self.downloads.__setitem__

        def note(message):
            self.messages.append(message["news"])
            news = json.loads(message["news"])
            if reply := news.get("class_reply"):
                self.replies[reply["ticket"]] = reply
            if news.get("mirrored") and self.is_awake:
                asyncio.get_running_loop().call_soon(self.confirm, news["mirrored"])
            if "refreshes" in news:
                refresh = {"kind": "refresh", "id": self.parts.get("answered")}
                asyncio.get_running_loop().call_soon(self._receive_if_open, refresh)
            deliver(message)

        screen.deliver = note

    @property
    def parts(self):
        return self.page.screen.parts

    @property
    def class_id(self):
        return self.parts["membership"]["id"]

    @property
    def seat(self):
        return self.parts["membership"]["seat"]

    def confirm(self, number):
        self._receive_if_open({"kind": "class", "action": "seen", "number": number})

    def _receive_if_open(self, request):
        if not self.visitor.is_closed:
            self.visitor.receive(request)

    def send(self, action, /, **fields):
        """Make a request of the classroom without waiting, and return its ticket."""
        ticket = next(self._numbers)
        request = fields | {"kind": "class", "action": action, "ticket": ticket}
        self.school.do(self.visitor.receive, request)
        return ticket

    def result(self, ticket):
        reply = self.school.until(lambda: self.replies.get(ticket))
        if "problem" in reply:
            raise Refused(reply["problem"])
        return reply["result"]

    def call(self, action, /, **fields):
        return self.result(self.send(action, **fields))

    def ask(self, kind, /, **fields):
        """Make an ordinary request of the page, such as `ask("link", query="?lab=density")`."""
        number = next(self._numbers)
        self.school.do(self.visitor.receive, fields | {"kind": kind, "id": number})
        self.school.until(lambda: self.parts.get("answered") == number)
        return self

    def close(self):
        self.school.do(self.visitor.close)
        self.page.close()
