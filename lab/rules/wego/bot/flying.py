"""Aircraft under a directive: a patrol at first, a scout where needed, and the rest striking."""

from collections.abc import Iterator, Sequence

from lab.rulekit import Directive, Memo, Order
from lab.rules.wego.bot.gunnery import POINT, Gunnery
from lab.rules.wego.bot.situation import Situation
from lab.rules.wego.staff import Unit

_WORTH_FLYING = 0.4
_PATROL_TURNS = 6
# Targets this near to a directive's hexes come first, and a crossing is bombed only if it is this near.
_AREA_HEXES, _CROSSING_HEXES = 5, 2
_RISK = {"cautious": 2, "steady": 1, "all_out": 0}


class Flying:
    def __init__(self, situation: Situation, gunnery: Gunnery) -> None:
        self._situation, self._gunnery = situation, gunnery
        self._flak: Memo[int, float] = Memo(lambda cell: _flak(situation, cell))
        # The chance that the enemy's crossing outlasts the attacks ordered so far.
        self._standing = 1.0

    def missions(
        self, directive: Directive, planes: Sequence[Unit]
    ) -> Iterator[tuple[Unit, Order | None, str]]:
        situation = self._situation
        fighters = sum(situation.card(plane).fighter for plane in planes)
        # After the opening, fighters are free to scout and strafe.
        air_war = situation.known.time < _PATROL_TURNS
        on_patrol = -(-fighters // (situation.params.rearm_turns + 1))
        # Against a far stronger air force, all that flew on the first turn could be lost at once.
        opening = situation.known.time == situation.setting.start_time
        probing = (
            opening and directive.press != "all_out" and 0 < fighters < situation.expected_aircraft() / 2
        )
        cells = [situation.grid.cell(where) for where in directive.hexes]
        unseen, scouted, area = (
            _unseen(situation, cells),
            False,
            _near(situation, cells, sorted(situation.hostile), _AREA_HEXES),
        )
        for plane in planes:
            card = situation.card(plane)
            # One more loss would give the enemy its points.
            worn = plane.strength < min(2, card.strength) and directive.press != "all_out"
            if plane.ready > situation.known.time + 1:
                yield plane, None, "rearming"
            elif worn or directive.kind in ("reserve", "withdraw"):
                yield plane, None, "on the ground"
            elif card.fighter and air_war and on_patrol:
                on_patrol -= 1
                yield plane, Order(plane.id, "intercept"), "on patrol"
            elif probing:
                yield plane, None, "waiting to hear from the patrol"
            elif card.fighter and air_war:
                yield plane, None, "waiting to patrol"
            else:
                value, kind, cell = self._best_strike(plane, directive, cells, area)
                sent = kind.startswith("bomb") and cells[-1] in situation.bridge_ends
                blind = not situation.hostile and not scouted
                if unseen and not sent and (value < _WORTH_FLYING or blind or directive.kind == "screen"):
                    scouted = True
                    yield (
                        plane,
                        Order(plane.id, "scout", target=situation.grid.hex(unseen.pop(0))),
                        "scouting",
                    )
                elif value >= _WORTH_FLYING or sent:
                    yield plane, *self._strike(plane, kind, cell)
                else:
                    yield plane, None, "on the ground"

    def _best_strike(
        self, plane: Unit, directive: Directive, cells: list[int], area: list[int]
    ) -> tuple[float, str, int]:
        situation, gunnery, options = self._situation, self._gunnery, []
        risk = _loss_worth(situation, plane) * _RISK[directive.press]
        for cell in gunnery.likeliest(area or situation.hostile):
            for kind in ("strike_low", "strike_high"):
                if attack := gunnery.attack(plane, kind, cell):
                    options.append(
                        (attack.value - risk * self._flak[cell] * (kind == "strike_low"), kind, cell)
                    )
        # Sent against the crossing itself, they attack nothing else.
        if not set(cells[-1:]).isdisjoint(situation.bridge_ends):
            options = []
        for cell in _near(situation, cells, situation.bridge_ends, _CROSSING_HEXES):
            for kind in ("bomb_low", "bomb_high"):
                gain = self._standing * situation.bombing_chance(kind) * situation.bombing_gain(cell) * POINT
                options.append((gain - risk * self._flak[cell] * (kind == "bomb_low"), kind, cell))
        return max(options, default=(0, "", 0))

    def _strike(self, plane: Unit, kind: str, cell: int) -> tuple[Order, str]:
        order = Order(plane.id, kind, target=self._situation.grid.hex(cell))
        if kind.startswith("bomb"):
            self._standing *= 1 - self._situation.bombing_chance(kind) * self._situation.bombing_share(cell)
            return order, "bombing the crossing"
        if attack := self._gunnery.attack(plane, kind, cell):
            self._gunnery.commit(attack)
        return order, "striking"


def _near(situation: Situation, cells: list[int], places: list[int], hexes: int) -> list[int]:
    near = set[int]().union(*(situation.within[cell, hexes] for cell in cells))
    return [at for at in places if at in near]


def _flak(situation: Situation, cell: int) -> float:
    """The hits to expect from the ground."""
    gunners = [
        u for near in situation.enemy_cells & situation.within[cell, 1] for u in situation.hostile[near]
    ]
    dice = sum(situation.dice(u, "fire", "aircraft") for u in gunners if u.suppressed is None)
    return dice * situation.params.flak_accuracy / 6


def _loss_worth(situation: Situation, plane: Unit) -> float:
    return 1 + situation.side_params[situation.enemy].aircraft_points * POINT / plane.strength


def _unseen(situation: Situation, first: list[int]) -> list[int]:
    seen = situation.view.sight
    places = [
        *first,
        *situation.wanted,
        *situation.bridge_ends[:1],
        *(marker.at for marker in situation.markers),
        *situation.scoring_exits,
    ]
    if not (places := [cell for cell in places if not seen[cell]]):
        edge = situation.grid.edge_distance(situation.setting.sides[situation.enemy].edge)
        places = (edge == edge.max() // 3).nonzero()[0].tolist()[(3 * situation.known.time) % 7 :: 7]
    return list(dict.fromkeys(places))
