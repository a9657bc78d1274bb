"""The lab without its widgets: one game, what is shown of it, and what each control does."""

from typing import Any

from lab.core.errors import unknown
from lab.core.game import Game
from lab.core.setting import UMPIRE
from lab.core.state import Event
from lab.core.view import View
from lab.draw import frame
from lab.draw.sheet import sheet
from lab.draw.symbols import symbol
from lab.ui.command import Command
from lab.ui.inspector import briefing

FASTEST = 60
_LOG_LENGTH = 200


class Desk:
    def __init__(self, game: Game, side: str | None = None) -> None:
        self.game = game
        humans = [name for name in game.scenario.sides if name not in game.bots]
        self.side: str | None = None
        self.overlays = {overlay.name for overlay in game.rules.overlay_types if overlay.on}
        self.alerts: set[str] = set()
        self.speed = 5
        self.command = Command(game, self.say)
        self._notice: dict[str, Any] = {"text": "", "refusal": False, "serial": 0}
        self._log: tuple[object, list[dict[str, Any]]] = (None, [])
        self.look_as(side or (humans[0] if len(humans) == 1 else UMPIRE))

    def view(self) -> View:
        return self.game.view(self.side)

    def say(self, text: str, refusal: bool = False) -> None:
        self._notice = {"text": text, "refusal": refusal, "serial": self._notice["serial"] + 1}

    def look_as(self, side: str) -> None:
        if side != UMPIRE and side not in self.game.scenario.sides:
            raise unknown("side", side, [*self.game.scenario.sides, UMPIRE])
        self.side = None if side == UMPIRE else side
        # The last selection and the last message were the other side's.
        self.command.select([])
        self.say("")

    def step(self) -> list[Event]:
        """One step on. Returns the events of it that the viewer learns of."""
        viewer, history = self.side or UMPIRE, self.game.history
        before = len(history.events.get(viewer, ()))
        self.game.step()
        return history.events.get(viewer, [])[before:]

    def sheet(self) -> dict[str, Any]:
        rules = self.game.rules
        return {
            **sheet(rules.setting),
            "overlayTypes": [overlay._asdict() for overlay in rules.overlay_types],
            "activityLegend": rules.activity_legend,
            "badgeNames": rules.badge_names,
            "alerts": dict(rules.alerts),
            "stepName": rules.step_name,
            "fastest": FASTEST,
        }

    def frame(self) -> dict[str, Any]:
        """All that changes on screen, in parts, so that an unchanged part need not be sent."""
        view = self.view()
        hint, pointing = self.command.pointing(view)
        counters, markers = frame.counters(view), frame.markers(view)
        names = [overlay.name for overlay in view.rules.overlay_types if overlay.name in self.overlays]
        return {
            "status": self._status(view),
            "controls": {
                "side": self.side or UMPIRE,
                "bots": sorted(self.game.bots),
                "overlays": names,
                "alerts": sorted(self.alerts),
                "speed": self.speed,
            },
            "symbols": {
                key: symbol(*key.split("/")) for key in sorted({c["symbol"] for c in counters + markers})
            },
            "counters": counters,
            "markers": markers,
            "overlays": frame.overlays(view, names),
            "activity": frame.encode(view.rules.activity(view.known)),
            "pointing": {"shapes": frame.encode(pointing), "hint": hint},
            "selected": [unit.id for unit in self.command.units(view)],
            "briefing": briefing(view),
            "panel": self.command.panel(view),
            "log": self._log_entries(view),
            "notice": self._notice,
        }

    def _status(self, view: View) -> dict[str, Any]:
        sides, outcome = view.rules.setting.sides, view.outcome
        return {
            "time": view.time,
            "clock": view.rules.clock(view.time),
            "limit": view.rules.clock(view.rules.length),
            "date": frame.date_text(view.date) if view.date else "",
            "settingUp": view.setting_up,
            "meters": [meter._asdict() for meter in view.rules.meters(view.known)],
            "outcome": outcome
            and {
                "title": f"{sides[outcome.winner].name} wins" if outcome.winner else "A draw",
                "reason": outcome.reason,
                "score": ", ".join(f"{sides[side].name} {points}" for side, points in outcome.score.items()),
            },
        }

    def _log_entries(self, view: View) -> list[dict[str, Any]]:
        state = (self.side, self.game.branch, len(view.events))
        if self._log[0] != state:
            first = max(0, len(view.events) - _LOG_LENGTH)
            entries = [
                {"key": f"{self.side}/{self.game.branch}/{i}", **frame.log_entry(view, event)}
                for i, event in enumerate(view.events[first:], first)
            ]
            self._log = (state, entries)
        return self._log[1]
