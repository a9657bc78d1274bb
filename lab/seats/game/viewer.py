"""One seat's part in a game: whose eyes it has, when it looks, and what it has selected."""

from typing import Any

from lab.base.errors import IllegalOrderError, unknown
from lab.draw import frame
from lab.draw.directives import DIRECTIVES, DirectivePainter
from lab.draw.mission import with_mission
from lab.draw.record import RECORD, record_graphics, record_overlays
from lab.engine.game import Game
from lab.engine.history import SavedSeat
from lab.engine.state import Event
from lab.engine.view import View
from lab.scenario.setting import UMPIRE
from lab.seats.game.advice import Advice
from lab.seats.game.command import Command
from lab.seats.game.cursor import Cursor
from lab.seats.game.hot_seat import HotSeat, can_share
from lab.seats.game.log import Log
from lab.seats.game.news import News
from lab.seats.game.selection import Selection
from lab.seats.guide.guide import Guide
from lab.seats.notice import Notice
from lab.seats.rights import Right, Role

_NO_SECRET = "The enemy's directives and reasons now show on the map and in the log, all through the game."


class Viewer:
    """`side` is None for the umpire's view."""

    def __init__(self, game: Game, role: Role, *, hot_seat: bool = False) -> None:
        self.game, self.role = game, role
        self.side: str | None = None
        self.overlays = {overlay.name for overlay in frame.overlay_types(game.rules) if overlay.on}
        self.alerts: set[str] = set()
        self.say, self.log = Notice(), Log()
        self._news = News(self.say)
        self.cursor = Cursor(game, any_branch=role.may(Right.BRANCH))
        self.selection = Selection(game, self.say, self.why_read_only, may_order=role.may(Right.ORDER))
        self.command = Command(game, self.cursor, self.selection, self.say)
        self.advice = Advice(game, self.selection, self.say)
        self.guide = Guide(game, role, self.selection)
        side = role.side
        if side is None or hot_seat:
            role.require(Right.SEE_ALL)
        if (saved := game.history.seat) and saved.saved and side is None:
            hot_seat = hot_seat or (saved.hot_seat and can_share(game))
            side = saved.side or UMPIRE
        self.hot_seat = HotSeat(game) if hot_seat else None
        self._overlays_of = {player: set(self.overlays) for player in game.scenario.sides}
        self._look_as(self.hot_seat.player if self.hot_seat else side or game.player or UMPIRE)
        formations = set(game.scenario.chain.names(game.scenario.units.values(), str(side)))
        if role.formation is not None and role.formation not in formations:
            raise unknown("formation", role.formation, sorted(formations - {""}))

    @property
    def overlay_names(self) -> list[str]:
        types = [*frame.overlay_types(self.game.rules), *record_overlays(self.game.scenario)]
        return [overlay.name for overlay in types]

    @property
    def two_players(self) -> bool:
        """Whether two players at one screen still have secrets from each other."""
        return self.hot_seat is not None and not self.game.outcome

    @property
    def behind_curtain(self) -> bool:
        return self.hot_seat is not None and self.hot_seat.curtain

    def refuse_if_two_players(self) -> None:
        if self.two_players:
            raise IllegalOrderError("With two players at one screen, press End orders to hand over.")

    def why_read_only(self) -> str:
        """Why this seat cannot change the game at the moment that it looks at, if that is so."""
        if self.cursor.looking_back:
            return "You are looking back. Go to the present on the timeline first."
        if not (self.game.history.at_end or self.role.may(Right.BRANCH)):
            return "This part of the game has been played already, and this seat may not start a branch."
        return ""

    def refuse_if_read_only(self) -> None:
        if reason := self.why_read_only():
            raise IllegalOrderError(reason)

    def hand_over(self) -> None:
        if self.hot_seat and not self.hot_seat.curtain:
            self.role.require(Right.RUN_CLOCK)
            self._overlays_of[self.hot_seat.player] = self.overlays
            self.hot_seat.hand_over()
            self.overlays, self.log.search = self._overlays_of[self.hot_seat.player], ""
            self._look_as(self.hot_seat.player)

    def delegate(self, side: str, formation: str, *, on: bool) -> None:
        """Hand one of the viewer's formations to the bot, or take it back."""
        if self.side not in (None, side) or not self._is_under_seat(side, formation):
            raise IllegalOrderError("That is not yours to hand to the bot.")
        self.refuse_if_read_only()
        for part in self._parts(self.view()).get((side, formation), [formation]):
            (self.game.delegate if on else self.game.take_back)(side, part)
        name = formation or "these units"
        self.say(f"The bot commands {name} until you take over." if on else f"You command {name} again.")

    def _is_under_seat(self, side: str, formation: str) -> bool:
        return self.role.formation in (None, *self.game.rules.setting.chain.upward(side, formation))

    def _parts(self, view: View) -> dict[tuple[str, str], list[str]]:
        """A game hands units over by their `formation`. These are its values within each formation."""
        own = sorted(
            {(unit.side, unit.formation) for unit in view.known.units.values() if view.commands(unit)}
        )
        parts: dict[tuple[str, str], list[str]] = {}
        for side, part in own:
            for name in view.rules.setting.chain.upward(side, part):
                parts.setdefault((side, name), []).append(part)
        return parts

    def _delegation(self, view: View) -> list[tuple[str, str, bool]]:
        """The formations that the viewer can hand to the bot, each with its side and whether he has."""
        if view.outcome or not self.role.may(Right.ORDER):
            return []
        delegated = self.cursor.shown.history.delegated
        return [
            (side, formation, all((side, part) in delegated for part in parts))
            for (side, formation), parts in sorted(self._parts(view).items())
            if all(self.game.is_players(side, part) for part in parts)
            and self._is_under_seat(side, formation)
        ]

    def view(self) -> View:
        return self.cursor.shown.view(self.side)

    def look_as(self, side: str) -> None:
        self.role.require(Right.SEE_ALL)
        self.refuse_if_two_players()
        self._look_as(side)

    def _look_as(self, side: str) -> None:
        if side != UMPIRE and side not in self.game.scenario.sides:
            raise unknown("side", side, [*self.game.scenario.sides, UMPIRE])
        self.side = None if side == UMPIRE else side
        if self.game.outcome:
            # No secrets are left, and looking back must not draw the curtain again.
            self.hot_seat = None
        if self.role.may(Right.FILES):
            self.game.history.seat = SavedSeat(self.side, self.two_players, self.game.time)
        mission = self.game.scenario.mission
        self.selection.only = mission.formation if mission and self.side else None
        if self.role.formation is not None:
            self.selection.only = self.role.formation
        # The last selection and the last message were the other side's.
        self.selection.select([])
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
        return [piece.at for piece in self.game.view(self.side).pieces] if self.game.rules.phases else []

    def frame(self) -> dict[str, Any]:
        game, view = self.cursor.shown, self.view()
        if self.behind_curtain:
            return self._curtain(view)
        self._news.announce(view)
        names = [name for name in self.overlay_names if name in self.overlays]
        of_rules = [each.name for each in frame.overlay_types(view.rules) if each.name in names]
        scene = with_mission(game, view, frame.scene(view, of_rules, self.selection.units(view)))
        if RECORD.name in names:
            scene["graphics"] = record_graphics(game.scenario, view.date) + scene["graphics"]
        truth = game.view() if self._sees_enemys_directives else None
        if truth:
            enemy = [each for each in truth.directives if each.side != self.side]
            scene["graphics"] += DirectivePainter.of(truth, enemy).all() if DIRECTIVES.name in names else []
            if view.outcome and any(
                event.kind == "directive" and event.data["side"] != self.side for event in truth.events
            ):
                scene["status"]["outcome"]["note"] = _NO_SECRET
        return {
            **scene,
            **self.command.parts(view),
            **self.advice.parts(view),
            "curtain": None,
            "controls": self._controls(names),
            "delegation": self._delegation(view),
            "pointing": self.selection.pointing(view),
            "selected": [unit.id for unit in self.selection.units(view)],
            "panel": self.command.with_directives(view, self.selection.panel(view)),
            "log": self.log.entries(game, view, truth),
            "notice": self.say.data,
        }

    @property
    def _sees_enemys_directives(self) -> bool:
        """Once the game is over, at any moment of it. Only a seat that may branch sees ahead."""
        ended = (
            self.cursor.shown.history.moments[-1].outcome
            if self.role.may(Right.BRANCH)
            else self.game.outcome
        )
        return self.side is not None and ended is not None

    def _controls(self, overlays: list[str]) -> dict[str, Any]:
        return {
            "side": self.side or UMPIRE,
            "bots": sorted(self.game.bots),
            "overlays": overlays,
            "alerts": sorted(self.alerts),
            "shared": self.two_players,
        }

    def _curtain(self, view: View) -> dict[str, Any]:
        """Every part is sent empty, so that the page holds nothing of either side behind the curtain."""
        return {
            **{part: [] for part in ("counters", "markers", "overlays", "activity", "selected", "log")},
            "curtain": view.rules.setting.sides[str(self.side)].name,
            "status": frame.status(view),
            "controls": self._controls([]),
            **{part: [] for part in ("delegation", "directives", "graphics", "sketch")},
            "tool": None,
            "advice": None,
            "symbols": {},
            "pointing": {"shapes": [], "hint": ""},
            "briefing": {"title": "", "text": ""},
            "panel": None,
            "notice": self.say.data,
        }
