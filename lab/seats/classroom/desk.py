"""The umpire's desk in a class: the seats, and the ways in which he can step in."""

from lab.base.errors import BadInputError, IllegalOrderError
from lab.engine.commanders.chart import PUBLIC
from lab.engine.places import places_of
from lab.engine.state import Sky
from lab.scenario.setting import UMPIRE
from lab.scenario.weather import LIGHTS, WEATHERS
from lab.seats.classroom.class_game import ClassGame
from lab.seats.forms import Data
from lab.seats.game.viewer import Viewer
from lab.seats.messages import classroom as m


class Desk:
    def __init__(self, room: ClassGame, viewer: Viewer) -> None:
        self._room, self._viewer, self._game = room, viewer, room.game
        self._letters_read = len(self._game.history.events.get(UMPIRE, ()))

    def sheet(self) -> Data:
        events = [event.name for event in self._game.scenario.events]
        return {"events": events, "weathers": list(WEATHERS), "lights": list(LIGHTS)}

    def act(self, message: m.DeskMessage) -> None:
        room, cursor = self._room, self._viewer.cursor
        match message:
            case m.Rewind():
                if not cursor.looking_back:
                    raise IllegalOrderError("First go back on the timeline, to where play is to go on from.")
                room.rewind(cursor.shown.history.position, cursor.shown.branch)
            case m.FreeSeat(seat=seat):
                room.free(seat)
                self._viewer.say(f"The bot has taken over: {room.places[seat].title}.")
            case m.SetDeadline(seconds=seconds):
                if room.turns is None:
                    raise BadInputError("A deadline is for a game of turns.")
                room.turns.set_deadline(seconds)
            case m.OpenDebrief(on=on):
                room.open_debrief(on=on)
            case _:
                self._viewer.refuse_if_looking_back()
                self._viewer.say(self._step_in(message))

    def _step_in(self, message: m.DeskMessage) -> str:
        game = self._game
        match message:
            case m.SetStrength(unit=unit, strength=strength):
                game.edit("strength", unit, strength=strength)
                return f"The strength of {game.history.state.units[unit].name} is now {strength}."
            case m.TriggerEvent(name=name):
                game.edit("event", name=name)
                return f"Triggered: {name}."
            case m.SetSky(weather=weather, light=light):
                game.edit("sky", weather=weather, light=light)
                return ""
        assert isinstance(message, m.SendReport)
        game.commanders.report(
            message.receivers,
            message.text,
            false=message.false,
            sender=message.sender,
            at=None if message.at is None else game.scenario.board.grid.hex(message.at),
            enemy=message.enemy,
        )
        unread = not any(game.commanders.players[name] for name in message.receivers)
        note = " The bot has that seat, and takes no notice of reports." * unread
        return f"Your {'false' if message.false else 'true'} report is sent.{note}"

    def announce(self) -> None:
        """A message to the umpire would be lost among all the others in his log."""
        events = self._game.history.events.get(UMPIRE, [])
        fresh, self._letters_read = events[self._letters_read :], len(events)
        if texts := [e.text for e in fresh if e.kind == "letter" and e.data["to"] == UMPIRE]:
            self._viewer.say("\n".join(texts[-3:]))

    def frame(self) -> Data:
        viewer, game, room = self._viewer, self._game, self._room
        state, chart = game.history.state, game.commanders.chart
        seats = {place.commander: name for name, place in room.places.items()}
        selected, cell, shown = viewer.selection.selected, viewer.selection.cell, viewer.cursor.shown
        unit = state.units.get(selected[0]) if len(selected) == 1 else None
        cell = unit.at if unit else cell
        return {
            "seats": [
                {
                    "name": name,
                    "seat": seats.get(name),
                    "side": commander.side,
                    "title": chart.title(name, with_side=True),
                    "player": commander.player,
                    "ready": bool(room.turns and seats.get(name) in room.turns.ready),
                }
                for name, commander in sorted(state.commanders.items())
            ],
            "looking": PUBLIC if viewer.side == PUBLIC else viewer.commander or "",
            "unit": unit and {"id": unit.id, "name": unit.name, "strength": unit.strength},
            "hex": None if cell is None else {"at": cell, "name": places_of(game.rules.setting).at(cell)},
            "sky": state.sky.get("now", Sky())[:2],
            "rewindsTo": game.rules.status(shown.history.state) if viewer.cursor.looking_back else None,
        }
