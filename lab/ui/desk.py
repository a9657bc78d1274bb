"""The lab without its widgets: one game, what is shown of it, and what each control does."""

from typing import Any

from lab.core.errors import IllegalOrderError, unknown
from lab.core.game import Game
from lab.core.setting import UMPIRE
from lab.core.state import Event
from lab.core.view import View
from lab.draw import frame
from lab.draw.sheet import sheet
from lab.draw.symbols import symbol
from lab.ui.command import Command
from lab.ui.hot_seat import HotSeat
from lab.ui.inspector import briefing

FASTEST = 60
_LOG_LENGTH = 200


class Desk:
    def __init__(self, game: Game, side: str | None = None, *, hot_seat: bool = False) -> None:
        self.game = game
        humans = [name for name in game.scenario.sides if name not in game.bots]
        self.side: str | None = None
        self.overlays = {overlay.name for overlay in game.rules.overlay_types if overlay.on}
        self.alerts: set[str] = set()
        self.speed = game.rules.default_speed
        self.command = Command(game, self.say)
        self._notice: dict[str, Any] = {"text": "", "refusal": False, "serial": 0}
        self._log: tuple[object, list[dict[str, Any]]] = (None, [])
        self.seats = HotSeat(game) if hot_seat else None
        self._look_as(
            self.seats.player if self.seats else side or (humans[0] if len(humans) == 1 else UMPIRE)
        )

    @property
    def shared(self) -> bool:
        """Whether two players at one screen still have secrets from each other."""
        return self.seats is not None and not self.game.outcome

    def hand_over(self) -> None:
        if self.seats:
            self.seats.hand_over()
            self._look_as(self.seats.player)

    def refuse_if_shared(self) -> None:
        if self.shared:
            raise IllegalOrderError("With two players at one screen, press End orders to hand over.")

    def view(self) -> View:
        return self.game.view(self.side)

    def say(self, text: str, refusal: bool = False) -> None:
        self._notice = {"text": text, "refusal": refusal, "serial": self._notice["serial"] + 1}

    def look_as(self, side: str) -> None:
        self.refuse_if_shared()
        self._look_as(side)

    def _look_as(self, side: str) -> None:
        if side != UMPIRE and side not in self.game.scenario.sides:
            raise unknown("side", side, [*self.game.scenario.sides, UMPIRE])
        self.side = None if side == UMPIRE else side
        # The last selection and the last message were the other side's.
        self.command.select([])
        self.say("")

    def step_phase(self) -> list[Event]:
        """On by a step, or to the next phase with something to show. Returns the viewer's events."""
        viewer, history = self.side or UMPIRE, self.game.history
        before, places = len(history.events.get(viewer, ())), self._places()
        self.game.step_phase()
        while self.game.phase and len(history.events.get(viewer, ())) == before and places == self._places():
            self.game.step_phase()
        return history.events.get(viewer, [])[before:]

    def _places(self) -> list[int | None]:
        return [piece.at for piece in self.view().pieces] if self.game.rules.phases else []

    def sheet(self) -> dict[str, Any]:
        rules = self.game.rules
        return {
            **sheet(rules.setting),
            "overlayTypes": [overlay._asdict() for overlay in rules.overlay_types],
            "activityLegend": rules.activity_legend,
            "badgeNames": rules.badge_names,
            "alerts": dict(rules.alerts),
            "mapOnly": not self.game.scenario.units,
            "phases": dict(rules.phases),
            "stepName": rules.step_name,
            "fastest": FASTEST,
        }

    def frame(self) -> dict[str, Any]:
        """All that changes on screen, in parts, so that an unchanged part need not be sent."""
        view = self.view()
        if self.seats and self.seats.curtain:
            return self._curtain(view)
        hint, pointing = self.command.pointing(view)
        counters, markers = frame.counters(view), frame.markers(view)
        names = [overlay.name for overlay in view.rules.overlay_types if overlay.name in self.overlays]
        return {
            "status": self._status(view),
            "curtain": None,
            "controls": self._controls(names),
            "symbols": {
                key: symbol(*key.split("/")) for key in sorted({c["symbol"] for c in counters + markers})
            },
            "counters": counters,
            "markers": markers,
            "overlays": frame.overlays(view, names, self.command.units(view)),
            "activity": frame.activity(view),
            "pointing": {"shapes": frame.encode(pointing), "hint": hint},
            "selected": [unit.id for unit in self.command.units(view)],
            "briefing": briefing(view),
            "panel": self.command.panel(view),
            "log": self._log_entries(view),
            "notice": self._notice,
        }

    def _controls(self, overlays: list[str]) -> dict[str, Any]:
        return {
            "side": self.side or UMPIRE,
            "bots": sorted(self.game.bots),
            "overlays": overlays,
            "alerts": sorted(self.alerts),
            "speed": self.speed,
            "shared": self.shared,
        }

    def _curtain(self, view: View) -> dict[str, Any]:
        """Every part is sent empty, so that the page holds nothing of either side behind the curtain."""
        return {
            **{part: [] for part in ("counters", "markers", "overlays", "activity", "selected", "log")},
            "curtain": view.rules.setting.sides[str(self.side)].name,
            "status": self._status(view),
            "controls": self._controls([]),
            "symbols": {},
            "pointing": {"shapes": [], "hint": ""},
            "briefing": {"title": "", "text": ""},
            "panel": None,
            "notice": self._notice,
        }

    def _status(self, view: View) -> dict[str, Any]:
        sides, outcome = view.rules.setting.sides, view.outcome
        return {
            "time": view.time,
            "clock": view.rules.stage(view.known),
            "limit": view.rules.clock(view.rules.length).split()[-1],
            "phase": view.known.phase,
            "scoreSheet": view.rules.score_sheet(view.known),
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
