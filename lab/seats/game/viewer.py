"""One seat's part in a game: whose eyes it has, when it looks, and what it has selected."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from lab.base.errors import IllegalOrderError, unknown
from lab.draw import frame
from lab.draw.directives import DIRECTIVES, DirectivePainter
from lab.draw.mission import with_mission
from lab.draw.record import RECORD, record_graphics, record_overlays
from lab.engine.commanders.chart import PUBLIC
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
from lab.seats.game.sender import CommanderSender
from lab.seats.game.shared_parts import SharedParts
from lab.seats.guide.guide import Guide
from lab.seats.notice import Notice
from lab.seats.rights import Right, Role

T = TypeVar("T")
_LOOKING_BACK = "You are looking back. Go to the present on the timeline first."
_NO_SECRET = "The enemy's directives and reasons now show on the map and in the log, all through the game."


class Viewer:
    """`side` says whose knowledge it has, and is None for the umpire's.

    In a class it can be `PUBLIC` or, under friction, a commander's name. So nothing that asks the game about
    `side` can learn more than he knows. The army that he belongs to is `view().side`.
    """

    def __init__(self, game: Game, role: Role, *, hot_seat: bool = False) -> None:
        self.game, self.role = game, role
        self.side: str | None = None
        # The commander whom it looks as, and the one whom its role makes it.
        self.commander: str | None = None
        self.own_commander = role.side if role.side in game.history.state.commanders else None
        # In a class's debrief, nothing is secret.
        self.revealed = False
        self.shared_parts: SharedParts | None = None
        self.overlays = {overlay.name for overlay in frame.overlay_types(game.rules) if overlay.on}
        self.alerts: set[str] = set()
        self.say, self.log = Notice(), Log()
        self._news = News(self.say)
        self.cursor = Cursor(game, any_branch=role.may(Right.BRANCH))
        self.selection = Selection(game, self.say, self.why_read_only, may_order=role.may(Right.ORDER))
        if self.own_commander:
            self.selection.sender = CommanderSender(game, self.own_commander)
        self.command = Command(self.cursor, self.selection, self.say)
        self.advice = Advice(self.selection, self.say)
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
        formations = set(game.scenario.chain.names(game.scenario.units.values(), self._army(str(side))))
        if role.formation is not None and role.formation not in formations:
            raise unknown("formation", role.formation, sorted(formations - {""}))

    def _army(self, name: str) -> str:
        commander = self.game.history.state.commanders.get(name)
        return commander.side if commander else name

    @property
    def title(self) -> str:
        """Of whom it looks as."""
        if self.commander:
            return self.game.commanders.chart.title(self.commander, with_side=True)
        sides = self.game.scenario.sides
        return sides[self.side].name if self.side in sides else "the projector" if self.side else "the umpire"

    @property
    def overlay_names(self) -> list[str]:
        record = record_overlays(self.game.scenario) if self.may_see_record else []
        return [overlay.name for overlay in (*frame.overlay_types(self.game.rules), *record)]

    @property
    def may_see_record(self) -> bool:
        """In a class, where the armies really stood would give away where they stand."""
        return self.revealed or self.role.may(Right.SEE_ALL) or not self.game.history.state.commanders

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
            return _LOOKING_BACK
        if self.revealed:
            return "The debrief is open, and play has stopped."
        if self.side == PUBLIC or self.commander != self.own_commander:
            return "You are looking as another seat. To give orders, view as a side or as the umpire."
        if not (self.game.history.at_end or self.role.may(Right.BRANCH)):
            return "This part of the game has been played already, and this seat may not start a branch."
        return ""

    def refuse_if_looking_back(self) -> None:
        if self.cursor.looking_back:
            raise IllegalOrderError(_LOOKING_BACK)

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
        view = self.view()
        parts = self._parts(view).get((side, formation), [formation])
        if view.side not in (None, side) or not self._is_under_seat(side, formation, parts):
            raise IllegalOrderError("That is not yours to hand to the bot.")
        self.refuse_if_read_only()
        for part in parts:
            (self.game.delegate if on else self.game.take_back)(side, part)
        name = formation or "these units"
        self.say(f"The bot commands {name} until you take over." if on else f"You command {name} again.")

    def _is_under_seat(self, side: str, formation: str, parts: list[str]) -> bool:
        if self.own_commander:
            chart = self.game.commanders.chart
            return all(chart.of_formation(side, part) == self.own_commander for part in (formation, *parts))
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
        if (
            view.outcome
            or self.revealed
            or self.game.history.state.friction
            or not self.role.may(Right.ORDER)
        ):
            return []
        delegated = self.cursor.shown.history.delegated
        return [
            (side, formation, all((side, part) in delegated for part in parts))
            for (side, formation), parts in sorted(self._parts(view).items())
            if all(self.game.is_players(side, part) for part in parts)
            and self._is_under_seat(side, formation, parts)
        ]

    def view(self) -> View:
        name = self.commander or self.side
        return self._shared(("view", name), lambda: self.cursor.shown.view(name))

    def look_as(self, side: str) -> None:
        if not self.revealed:
            self.role.require(Right.SEE_ALL)
        self.refuse_if_two_players()
        self._look_as(side)

    def reveal(self, *, on: bool) -> None:
        self.revealed = on
        self._look_as(UMPIRE if on else str(self.role.side))
        if not on:
            self.cursor.go_to_present()

    def _look_as(self, side: str) -> None:
        state = self.game.history.state
        known = [*self.game.scenario.sides, UMPIRE, *state.commanders, *[PUBLIC] * bool(state.commanders)]
        if side not in known:
            raise unknown("side", side, known)
        if state.commanders:
            # Both tell viewers apart by their sides, which several seats share.
            self.log, self._news = Log(), News(self.say)
        self.commander = side if side in state.commanders else None
        self.side = None if side == UMPIRE else side if state.friction else self._army(side)
        if self.game.outcome:
            # No secrets are left, and looking back must not draw the curtain again.
            self.hot_seat = None
        if self.role.may(Right.FILES):
            army = self._army(side) if self._army(side) in self.game.scenario.sides else None
            self.game.history.seat = SavedSeat(army, self.two_players, self.game.time)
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
        scene = with_mission(game, view, self._scene(view, of_rules))
        if RECORD.name in names:
            scene["graphics"] = record_graphics(game.scenario, view.date) + scene["graphics"]
        truth = game.view() if self._sees_enemys_directives else None
        if truth:
            enemy = [each for each in truth.directives if each.side != view.side]
            if DIRECTIVES.name in names:
                scene["graphics"] = scene["graphics"] + DirectivePainter.of(truth, enemy).all()
            if view.outcome and any(
                event.kind == "directive" and event.data["side"] != view.side for event in truth.events
            ):
                status = scene["status"]
                scene["status"] = status | {"outcome": status["outcome"] | {"note": _NO_SECRET}}
        entries = partial(self.log.entries, game, view, truth)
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
            "log": entries() if self.log.search else self._shared("log", entries),
            "notice": self.say.data,
        }

    def _shared(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """In a class, the seats that know the same share the work."""
        if self.shared_parts is None or self.cursor.looking_back or self.revealed:
            return work_out()
        return self.shared_parts.of((self.side, key), work_out)

    def _scene(self, view: View, overlays: list[str]) -> dict[str, Any]:
        selected = self.selection.units(view)
        if self.shared_parts is None:
            return frame.scene(view, overlays, selected)
        key = (*overlays, *view.rumours)
        scene = dict(self._shared(key, lambda: frame.scene(view, overlays)))
        if selected:
            scene["overlays"] = frame.overlays(view, overlays, selected)
        return scene

    @property
    def _sees_enemys_directives(self) -> bool:
        """Once the game is over, at any moment of it. Only a seat that may branch sees ahead."""
        ended = (
            self.cursor.shown.history.moments[-1].outcome
            if self.role.may(Right.BRANCH)
            else self.game.outcome
        )
        # In a class's debrief, a commander's own map is as he had it.
        return self.side in self.game.scenario.sides and ended is not None and not self.commander

    def _controls(self, overlays: list[str]) -> dict[str, Any]:
        return {
            "side": self._army(self.side or UMPIRE),
            "bots": [] if self.game.history.state.commanders else sorted(self.game.bots),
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
