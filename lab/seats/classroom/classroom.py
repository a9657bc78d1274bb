"""A class at one game. A host gives each page a seat, and keeps `state` beside the game's save."""

from lab.seats.classroom.class_game import ClassGame
from lab.seats.classroom.class_seat import ClassSeat
from lab.seats.feed import Send


class Classroom(ClassGame):
    def sit(self, seat: str, send: Send, *, unanswered_seconds: float = float("inf")) -> ClassSeat:
        return ClassSeat(self, self.places[seat], send, unanswered_seconds)
