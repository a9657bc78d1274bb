"""The editor without a page."""

import json
import random

import lab


class Designer:
    """Works the editor as the page does: by the messages that its controls carry."""

    def __init__(self, subject):
        self.lab = lab.show(subject)
        self.send = self.lab.handle

    @property
    def frame(self):
        return json.loads(json.dumps(self.lab.seat.frame()))

    def controls(self, frame=None):
        items = [item for section in (frame or self.frame)["form"] for item in section["items"]]
        parts = [part for item in items for part in item.get("buttons", item.get("cells", [item]))]
        return [control for control in parts if "label" in control]

    def control(self, label):
        return next(control for control in self.controls() if control["label"].startswith(label))

    def tab(self, name):
        self.send({"do": "tab", "name": name})

    def press(self, label):
        self.send(self.control(label)["message"])

    def enter(self, label, value):
        control = self.control(label)
        self.send({**control["message"], "kind": control["kind"], "value": value})

    def type(self, label, *values, finish=True):
        """Pausing after each value, and leaving the field after the last."""
        control = self.control(label)
        message = {**control["message"], "kind": control["kind"], "entry": random.random()}
        for value in values:
            self.send({**message, "value": value, "draft": True})
            assert not self.refusal
        if finish:
            self.send({**message, "value": values[-1], "draft": False})

    def upload(self, label, path, more=False):
        message = {"do": "upload", "name": path.name, "first": True, "last": True, "more": more}
        self.lab.seat.handle({**self.control(label)["message"], **message}, path.read_bytes())

    def cell(self, where):
        return self.lab.scenario.board.grid.cell(where)

    def click(self, where, unit=None):
        self.send({"do": "click", "at": self.cell(where), "unit": unit, "shift": False})

    def stroke(self, *hexes, sides=()):
        pairs = [[self.cell(a), self.cell(b)] for a, b in sides]
        self.send({"do": "stroke", "cells": [self.cell(where) for where in hexes], "sides": pairs})

    def draw(self, *hexes):
        self.send({"do": "draw", "cells": [self.cell(where) for where in hexes]})

    def entries(self):
        return [
            item for section in self.frame["form"] for item in section["items"] if item["type"] == "entry"
        ]

    @property
    def refusal(self):
        notice = self.frame["notice"]
        return notice["text"] if notice["refusal"] else ""
