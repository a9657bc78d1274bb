"""The names of a class's seats, and what each stands for."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from lab.base.errors import BadInputError, unknown
from lab.engine.commanders.chart import PUBLIC, commander_name
from lab.engine.game import Game
from lab.scenario.setting import UMPIRE
from lab.seats.rights import Right, Role

PROJECTOR, OBSERVER = "projector", "observer"
MAX_SEATS = 100


class Place(NamedTuple):
    """A commander-in-chief has a `side` alone. An observer without one sees what the projector shows."""

    name: str
    title: str
    kind: Literal["umpire", "projector", "observer", "commander"]
    side: str | None = None
    formation: str | None = None

    @property
    def commander(self) -> str | None:
        """His name among `game.commanders`."""
        return commander_name(str(self.side), self.formation) if self.kind == "commander" else None


def role_at(place: Place, *, friction: bool) -> Role:
    if place.kind == "umpire":
        return Role.umpire()
    if place.side is None:
        return Role.observer(PUBLIC)
    if place.kind == "observer":
        return Role.observer(commander_name(place.side))
    # A side shares its bookmarks, whose notes would outrun the couriers.
    rights = {Right.WATCH, Right.ORDER} | (set() if friction else {Right.BOOKMARK})
    return Role(place.commander, frozenset(rights), place.formation)


def places_at(game: Game) -> dict[str, Place]:
    """Every seat that a game can have, each formation after the one above it."""
    scenario, chain = game.scenario, game.scenario.chain
    places = [Place(UMPIRE, "Umpire", "umpire"), Place(PROJECTOR, "Projector", "projector")]
    for side, record in scenario.sides.items():
        places.append(Place(side, f"{record.name}, commander-in-chief", "commander", side))
        names = filter(None, chain.names(scenario.units.values(), side))
        for name in sorted(names, key=lambda name: chain.upward(side, name)[::-1]):
            places.append(Place(f"{side}/{name}", f"{record.name}, {name}", "commander", side, name))
    places.append(Place(OBSERVER, "Observer", "observer"))
    for side, record in scenario.sides.items():
        places.append(Place(f"{OBSERVER}/{side}", f"Observer with {record.name}", "observer", side))
    return {place.name: place for place in places}


def chosen_places(game: Game, seats: Iterable[str] | None) -> dict[str, Place]:
    """The umpire and the projector always have one. By default, so has each side that no bot plays."""
    if seats is None:
        seats = [side for side in game.scenario.sides if side not in game.bots]
    if isinstance(seats, str) or not isinstance(seats, Iterable):
        raise BadInputError('seats is a list, such as ["japan", "russia/1st Army"].')
    possible, wanted = places_at(game), [UMPIRE, PROJECTOR, *seats]
    for name in wanted:
        if not isinstance(name, str) or name not in possible:
            raise unknown("seat", name, possible)
    if len(set(wanted)) > MAX_SEATS:
        raise BadInputError(f"A class can have at most {MAX_SEATS} seats.")
    return {name: place for name, place in possible.items() if name in wanted}
