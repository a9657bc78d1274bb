"""Seats without Jupyter: the least that a host does, a small battle, and messages made from the schema."""

import json

import lab
from lab.seats.messages import schema
from lab.seats.seat import Seat

RULES = ["realtime", "wego"]
SCHEMA = schema()


class Page:
    """It knows only what its seat has sent it. `heard` is all of that, as JSON."""

    def __init__(self, subject, role, *, answers=True):
        """In a classroom, `role` is the name of a seat."""
        self.heard, self.frame, self.serial, self.answers = [], {}, 0, answers
        self.seat = (
            subject.sit(role, self._hear) if isinstance(role, str) else Seat(subject, role, self._hear)
        )
        self.send("ready")

    def _hear(self, data, buffers):
        self.heard.append(json.dumps(data, allow_nan=False))
        self.frame |= json.loads(self.heard[-1]).get("frame", {})
        self.serial = data.get("serial", self.serial)

    def send(self, do, **parts):
        self.seat.handle({"do": do, **parts})
        return self.look()

    def look(self):
        """Paint what has come, and whatever was waiting for that."""
        while self.answers:
            painted = self.serial
            self.seat.handle({"do": "painted", "serial": painted})
            if painted == self.serial:
                break
        return self.frame

    def order(self, unit, where):
        self.send("select", units=[unit])
        return self.send("click", at=cell(where), unit=None, shift=False)

    @property
    def refusal(self):
        notice = self.look()["notice"]
        return notice["text"] * notice["refusal"]


BOARD = lab.Board.blank(8, 40)
cell = BOARD.grid.cell


def battle(rules, lurker=(4, 1), strength=None):
    """Blue's two formations face a red picket. Red's lurker is far out of sight."""
    scenario = lab.Scenario(BOARD, rules, {"blue": "south", "red": "north"})
    scenario.add_unit("left", side="blue", kind="infantry", at=(2, 36), formation="Left")
    scenario.add_unit("right", side="blue", kind="infantry", at=(5, 36), formation="Right")
    scenario.add_unit("picket", side="red", kind="infantry", at=(5, 35), formation="Screen")
    scenario.add_unit("lurker", side="red", kind="infantry", at=lurker, formation="Ambush", strength=strength)
    return lab.Game(scenario)


def record(game):
    """All of a game that only a seat which may give orders, or more, can change."""
    lengths = {name: len(branch.moments) for name, branch in game.history.branches.items()}
    return lengths, game.branch, game.history.position, game.view().to_dict()


def made_up(chance, part, words):
    """A value that fits a part of the schema, with `words` for its texts."""
    match part:
        case {"$ref": name}:
            return made_up(chance, SCHEMA["$defs"][name.rpartition("/")[2]], words)
        case {"anyOf": options}:
            return made_up(chance, chance.choice(options), words)
        case {"const": value}:
            return value
        case {"enum": values}:
            return chance.choice(values)
        case {"properties": parts}:
            keys = [key for key in parts if key in part["required"] or chance.random() < 0.3]
            return {key: made_up(chance, parts[key], words) for key in keys}
        case {"prefixItems": parts}:
            return [made_up(chance, each, words) for each in parts]
        case {"items": each}:
            return [made_up(chance, each, words) for _ in range(part.get("minItems", chance.randrange(3)))]
        case {"pattern": _}:
            return chance.choice([".csv", ".nonsense"])
        case {"type": "integer" | "number"}:
            number = chance.choice([-1, 0, 1, 2, chance.randrange(BOARD.grid.size), 99_999])
            return min(max(number, part.get("minimum", number)), part.get("maximum", number))
        case {"type": kind}:
            return chance.choice(
                {"string": words, "boolean": [True, False], "null": [None], "object": [{}]}[kind]
            )
    return chance.choice([*words, None, True, 3, -1, 0.5, [], ["x"], {"a": 1}])


def message_of(chance, model, words):
    return made_up(chance, SCHEMA["$defs"][model.__name__], words)
