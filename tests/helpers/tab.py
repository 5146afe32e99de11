"""A browser's tab, without the browser."""

import json

from smoothlab.dashboard.page.page import Page


class Tab:
    """What the page's scripts do: it stores what it is told to, and sends that after a reload."""

    def __init__(self, query="", opening=None):
        """`opening` is what the server was started with."""
        self.opening = opening
        self.stored, self.tables = {"visit": "", "address": ""}, {}
        self.load(query)

    def load(self, query):
        self.page, self.saved = Page(upload=self.opening), {}
        self.page.screen.hand_over = self.saved.__setitem__
        self.ask("resume", query=query, tables=list(self.tables.values()), **self.stored)
        return self

    def reload(self):
        return self.load(self.address)

    def ask(self, kind, **request):
        self.page.receive({"id": 1, "kind": kind, **request})
        self.parts = self.page.screen.parts
        self.address = self.parts["address"]["query"]
        self.stored["visit"] = json.dumps(self.parts["visit"])
        if self.parts["display"]["page"] != "home":
            self.stored["address"] = self.address
        self.tables = {key: text or self.tables[key] for key, text in self.parts["tables"]}
        return self

    @property
    def lab(self):
        return self.page.page_state.session.lab

    @property
    def files(self):
        [spec] = [spec for spec in self.parts["specs"] if spec["name"] == "data"]
        return {label: value for value, label in dict(spec["groups"])["Your files"]}

    def notes(self, tone):
        return [text for each, text, _ in self.parts["notes"] if each == tone]

    @property
    def advice(self):
        """The notes' buttons, each as its label and its request, without the one for sending."""
        offers = [offer for *_, offers in self.parts["notes"] for offer in offers]
        return [(label, request) for label, request in offers if request["kind"] != "send"]

    def set(self, **texts):
        for name, text in texts.items():
            self.ask("set", lab=self.lab.key, name=name, texts=[text])
            assert self.notes("problem") == []
        return self

    def open(self, name, content):
        piece = {"size": len(content), "offset": 0, "bytes": content}
        return self.ask("file", name=name, pasted=name == "pasted.txt", **piece)

    def prepare(self):
        return self.set(blank="c=99", where="a>2", without="3-4")
