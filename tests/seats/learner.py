"""Someone who does just what a guide points at, through a seat and with no browser."""

import lab
from lab.seats.rights import Role
from tests.seats.pages import Page


class Learner:
    def __init__(self, page):
        self.page, self.game = page, page.seat.subject

    @classmethod
    def of(cls, scenario, seed):
        bots = [side for side in scenario.sides if side != scenario.guide[0].side]
        return cls(Page(lab.Game(scenario, seed, bots), Role.local()))

    @property
    def guide(self):
        return self.page.look()["guide"]

    def follow(self, until=None):
        """To the end of the game, or to the step of that index. Returns the steps that showed."""
        shown = []
        for _ in range(200):
            if self.game.outcome or self.guide["index"] == until:
                return list(dict.fromkeys(shown))
            shown.append(self.guide["index"])
            self.obey()
        raise AssertionError(f"The guide is stuck at {self.guide}")

    def obey(self):
        aim, send, counters = self.guide["aim"], self.page.send, self.page.frame["counters"]
        match aim["kind"], aim["name"]:
            case ("tab", _) | ("button", "Next"):
                send("pass_guide_step", index=self.guide["index"])
            case "formation", name:
                send(
                    "select", units=[unit["id"] for unit in counters if name in unit["chain"]], formation=name
                )
            case "unit", _ if aim["at"] is None:
                send("select", units=[aim["id"]])
            case "unit", _:
                send("click", at=aim["at"], unit=aim["id"], shift=False)
            case "drag", _:
                send("grab", unit=aim["id"])
                send("drop", at=aim["to"])
            case "hex", _:
                there = next((unit["id"] for unit in counters if unit["at"] == aim["at"]), None)
                send("click", at=aim["at"], unit=there, shift=False)
            case "button", name:
                self._press(name)

    def _press(self, name):
        send, frame = self.page.send, self.page.frame
        sides = {record.name: side for side, record in self.game.scenario.sides.items()}
        if name == "Play":
            self._play()
        elif name == "Resolve turn":
            send("step")
        elif name == "Deselect":
            send("select", units=[])
        elif name in sides:
            send("look_as", side=sides[name])
        elif name.endswith(" directive"):
            send("choose_directive", kind=name.split()[0].lower())
        else:
            (button,) = (each for each in frame["panel"]["buttons"] if each["label"] == name)
            send("press", name=button["name"], choice=button.get("choice"))

    def _play(self):
        """What the clock does, without waiting for real time or painting each step."""
        viewer, listeners = self.page.seat.navigator.viewer, self.game.listeners
        kept, listeners[:] = listeners[:], []
        while not self.game.outcome:
            viewer.step_phase()
            if viewer.guide.stops_clock():
                break
        listeners[:] = kept
        self.page.seat.refresh()
