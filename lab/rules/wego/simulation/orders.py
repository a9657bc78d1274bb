"""The orders of the turn rules, judged on what the ordering side knows."""

import math
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from lab.base.errors import IllegalOrderError
from lab.base.words import counted
from lab.engine.orders import Order, OrderType, Preview
from lab.rules.wego.simulation.cards import ARMED, ASSAULTERS, GROUND, GUNS, MOBILE
from lab.rules.wego.simulation.contact import EnemyFire
from lab.rules.wego.simulation.fire import (
    bombing_chance,
    bombing_damage,
    crossing_shot,
    enemies_seen,
    shot_at_hex,
)
from lab.rules.wego.simulation.fog import watchers_sight
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.movement import breaks_off, speed_under, turns_along
from lab.rules.wego.simulation.routes import find_route
from lab.rules.wego.simulation.scoring import can_demolish
from lab.rules.wego.simulation.setup import trench_zone
from lab.rules.wego.simulation.shells import shells_left
from lab.rules.wego.simulation.shots import DIRECT, FireMode, Shot, reach, throw_of
from lab.rules.wego.simulation.state import COMPASS, NO_ORDER, Trench, TurnState, Unit

_Changes: TypeAlias = dict[str, Any]
_PLACED = (*GROUND, "trench", "tank_trench")
_AIR = ("aircraft",)
ORDER_TYPES = (
    OrderType("place", "Place", "Put it on a hex of its zone", _PLACED, "at", drag="place", setup_only=True),
    OrderType("lift", "Pick up", "Take it off the map, to place again", _PLACED, setup_only=True),
    OrderType(
        "move", "Move", "March, turn after turn, until it arrives", MOBILE, "to", drag="route", waypoints=True
    ),
    OrderType(
        "creep",
        "Creep",
        "Move a hex a turn and stay hidden (K17)",
        MOBILE,
        "to",
        waypoints=True,
    ),
    OrderType("fire", "Fire", "Direct fire on an enemy in sight", ARMED, "target", on_enemy=True),
    OrderType(
        "suppress", "Suppress", "Cause no losses, but force a fortitude test with any hit", ARMED, "target"
    ),
    OrderType(
        "assault",
        "Assault",
        "Fight for a neighbouring hex, and enter it once cleared",
        ASSAULTERS,
        "target",
        advances=True,
    ),
    OrderType(
        "bombard",
        "Bombard",
        "Indirect fire, poor unless a friend sees the target",
        GUNS,
        "target",
        fallback=True,
    ),
    OrderType("shell_crossing", "Shell crossing", "Fire on the enemy's crossing (K6, K7)", GUNS, "target"),
    OrderType(
        "defend",
        "Defend",
        "Click the way to face. Also demolishes an enemy crossing (K5)",
        GROUND,
        "toward",
        optional=True,
    ),
    OrderType(
        "ambush", "Ambush", "Hide in cover and defend. Click the way to face", ARMED, "toward", optional=True
    ),
    OrderType("hold_fire", "Hold fire", "Defend without sector fire, and so stay hidden", ARMED),
    OrderType(
        "strike_low",
        "Strike low",
        "Accurate, but ground fire can hit back",
        _AIR,
        "target",
        drag="route",
        on_enemy=True,
    ),
    OrderType("strike_high", "Strike high", "Less accurate, and safe from ground fire", _AIR, "target"),
    OrderType("bomb_low", "Bomb crossing low", "Attack the enemy's crossing (K6)", _AIR, "target"),
    OrderType("bomb_high", "Bomb crossing high", "Attack the enemy's crossing (K6)", _AIR, "target"),
    OrderType("scout", "Scout", "See the ground round a hex until the next air phase", _AIR, "target"),
    OrderType("intercept", "Intercept", "Fighters attack whatever the enemy flies this turn", _AIR),
    OrderType(
        "cancel", "Cancel", "Drop its order: a unit defends, and an aircraft stays down", (*GROUND, *_AIR)
    ),
)
FIRE_MODES: dict[str, FireMode] = {
    "fire": "fire",
    "suppress": "suppress",
    "assault": "assault",
    "bombard": "indirect",
    "strike_low": "strike_low",
    "strike_high": "strike_high",
}


def preview(ground: Ground, known: TurnState, order: Order) -> Preview:
    piece = judge(ground, known, order)
    if order.kind in ("place", "lift"):
        return Preview(piece, "Picked up." if piece.at is None else f"Starts at {ground.places[piece.at]}.")
    if piece.route:
        return _describe_move(ground, known, piece)
    return Preview(piece, _HANDLERS.get(order.kind, _SHOOTING).words(ground, known, piece))


def judge(ground: Ground, known: TurnState, order: Order) -> Any:
    """The record of a unit or a trench under an order, or the reason for refusing it."""
    args, cell = order.args, ground.grid.cell
    cells = [cell(where) for name, where in args.items() if name != "via"]
    if "via" in args:
        cells[:0] = map(cell, args["via"])
    if order.kind in ("place", "lift"):
        placed = _place(ground, known, known.units.get(order.unit) or known.trenches[order.unit], cells)
        ground.index.expect_change(order.unit)
        return placed
    unit = known.units[order.unit]
    if unit.suppressed is not None:
        raise IllegalOrderError(f"{unit.name} can take no orders while suppressed (K19).")
    if unit.at is None and unit.kind != "aircraft":
        raise IllegalOrderError(f"The unit {unit.name} is not on the map. Place it first.")
    if unit.ready > known.time + 1 and order.kind != "cancel":
        raise IllegalOrderError(f"{unit.name} can fly again, after rearming, in turn {unit.ready}.")
    if unit.held_back and order.kind in ("move", "creep", "assault"):
        raise IllegalOrderError(f"{unit.name} cannot move until an advance unit finds the enemy (K16).")
    changes = _HANDLERS.get(order.kind, _SHOOTING).changes(ground, known, unit, order.kind, cells)
    ground.index.expect_change(unit.id)
    return unit.changed({**NO_ORDER, "order": order.kind, **changes})


def _place(ground: Ground, known: TurnState, piece: Any, cells: list[int]) -> Any:
    idle = {} if isinstance(piece, Trench) else NO_ORDER
    if not cells:
        return piece._replace(at=None, **idle)
    [cell] = cells
    refusal = f"{piece.name} cannot start at {ground.board.describe(cell)}"
    zone = (
        trench_zone(ground, piece.side) if isinstance(piece, Trench) else ground.zone(piece.side, piece.zone)
    )
    if zone is not None and not zone[cell]:
        raise IllegalOrderError(f"{refusal}: that is outside its deployment zone (K8).")
    if reason := why_not_there(ground, piece, cell, ground.index.of(known).standing.get(cell, {}).values()):
        raise IllegalOrderError(f"{refusal}: {reason}.")
    return piece._replace(at=cell, **idle)


def why_not_there(ground: Ground, piece: Unit | Trench, cell: int, stack: Collection[Unit]) -> str | None:
    if ground.water[cell]:
        return "that is water"
    if isinstance(piece, Unit) and ground.bars(piece, cell):
        return f"{ground.terrain[cell]} is closed to {piece.unit_type}"
    if any(other.side != piece.side for other in stack):
        return "the enemy stands there"
    return None if isinstance(piece, Trench) or ground.fits(piece, stack) else ground.stacking_rule


def _move(ground: Ground, known: TurnState, unit: Unit, order: str, cells: list[int]) -> _Changes:
    if order == "creep" and not unit.creeps:
        raise IllegalOrderError(f"{unit.name} cannot creep: only some units can, until they are found (K17).")
    if not ground.card(unit).speed:
        raise IllegalOrderError(f"{unit.name} cannot move: the card has no speed.")
    route = find_route(ground, known, unit, speed_under(ground, unit, order), cells)
    return {"route": route} if route else NO_ORDER


def _describe_move(ground: Ground, known: TurnState, unit: Unit) -> Preview:
    route = unit.route
    turns = list(turns_along(ground, known, unit, route))
    text = f"Reaches {ground.board.describe(route[-1])} " + (
        f"in {turns[-1]} turns." if turns[-1] > 1 else "this turn."
    )
    if route[-1] in ground.exits[unit.side]:
        text += " It leaves the board there."
    if unit.hidden and not (unit.creeps and turns.count(1) <= ground.params.creep_speed):
        text += " It will no longer be hidden."
    return Preview(unit, text + _under_fire(ground, known, unit), route, known.time + turns[-1])


def _under_fire(ground: Ground, known: TurnState, unit: Unit) -> str:
    """What the enemies in sight mean for its move."""
    bonus, fire = ground.params.break_off_defence, EnemyFire(ground, known, unit.side)
    if known.stage(unit) and any(fire.closes_in(a, b) for a, b in pairwise((unit.cell, *unit.route))):
        return " Its formation has stopped attacking, so it will halt short of the enemy's fire."
    if bonus and breaks_off(ground, known, unit, fire):
        return f" It breaks off, with +{bonus} defence this turn."
    return ""


def _check_shells(ground: Ground, unit: Unit) -> None:
    if shells_left(ground, unit) == 0:
        raise IllegalOrderError(f"{unit.name} cannot fire: no shells left.")


def _targets(ground: Ground, known: TurnState, unit: Unit, order: str, cell: int) -> list[Unit]:
    """The enemies in sight whom an order could harm, or why it cannot be given. Blind fire needs none."""
    _check_shells(ground, unit)
    card, mode = ground.card(unit), FIRE_MODES[order]
    distance = 0 if unit.at is None else ground.grid.distance(unit.at, cell)
    most = (
        1
        if mode == "assault"
        else card.range
        if mode in DIRECT
        else card.indirect_range * (mode == "indirect")
    )
    if distance > most:
        reason = f"it is {counted(distance, 'hex')} away, and the reach is {most}"
    elif unit.at == cell:
        reason = "that is its own hex"
    elif order in ("fire", "suppress") and cell not in reach(ground, unit):
        reason = "it has no line of sight"
    elif order == "assault" and known.stage(unit):
        reason = "its formation has lost too much to assault"
    elif order == "assault" and math.isinf(ground.step(known, unit, unit.cell, cell)[0]):
        closed = ground.own.effect(unit, ground.terrain[cell]).movement == 0
        reason = f"{ground.terrain[cell]} is closed to it" if closed else "it cannot cross that hexside"
    else:
        seen = enemies_seen(known, unit, ground.index.of(known).standing.get(cell, {}).values())
        targets = [enemy for enemy in seen if throw_of(ground, mode, unit, enemy.kind, cell)[0]]
        if targets or mode not in DIRECT:
            return targets
        reason = "no enemy that it can harm is in sight there"
    raise IllegalOrderError(f"{unit.name} cannot attack {ground.board.describe(cell)}: {reason}.")


def planned_shot(ground: Ground, known: TurnState, unit: Unit, order: str, cell: int) -> Shot:
    """The throw that an order would make, or why it cannot be made."""
    shot = shot_at_hex(
        ground, known, FIRE_MODES[order], unit, cell, _targets(ground, known, unit, order, cell)
    )
    assert shot
    return shot


def _shoot(ground: Ground, known: TurnState, unit: Unit, order: str, cells: list[int]) -> _Changes:
    _targets(ground, known, unit, order, cells[0])
    return {"target": cells[0]}


def _describe_shot(ground: Ground, known: TurnState, unit: Unit) -> str:
    shot = planned_shot(ground, known, unit, unit.order, unit.target or 0)
    throw = f"{counted(shot.dice, 'die')}, hitting on {shot.accuracy} or less"
    if shot.target is None:
        return f"No enemy is in sight at {ground.places[unit.target or 0]}: {throw}."
    effect = "force a test" if shot.mode == "suppress" else "cause a loss if it defends"
    return f"{shot.target.name}: {throw}; {shot.chance:.0%} to {effect}."


def crossing_odds(ground: Ground, known: TurnState, unit: Unit, order: str, cell: int) -> tuple[float, str]:
    _check_shells(ground, unit)
    key = ground.enemy_crossing(known, unit.side, cell)
    if key is None:
        raise IllegalOrderError(
            f"No enemy crossing stands at {ground.board.describe(cell)}. Click one of its two hexes."
        )
    name = ground.crossing_name(key)
    if shot := crossing_shot(ground, unit, key):
        return shot.chance, f"to damage the {name} by direct fire (K7)"
    most = ground.card(unit).indirect_range
    if (
        unit.at is not None
        and min(ground.grid.distance(unit.at, end) for end in ground.crossings[key][0]) > most
    ):
        raise IllegalOrderError(f"{unit.name} cannot reach the {name}.")
    effect = "destroy" if bombing_damage(ground) >= known.crossings[key].strength else "damage"
    return bombing_chance(ground, order), f"to {effect} the {name} (K6)"


def _hit_crossing(ground: Ground, known: TurnState, unit: Unit, order: str, cells: list[int]) -> _Changes:
    crossing_odds(ground, known, unit, order, cells[0])
    return {"target": cells[0]}


def _describe_hit(ground: Ground, known: TurnState, unit: Unit) -> str:
    chance, effect = crossing_odds(ground, known, unit, unit.order, unit.target or 0)
    return f"{chance:.0%} {effect}."


def _defend(ground: Ground, known: TurnState, unit: Unit, order: str, cells: list[int]) -> _Changes:
    if order == "ambush" and not unit.hidden:
        if not ground.has_cover(unit.side, unit.cell) and not unit.entrenched:
            covers = ", ".join(sorted(ground.covers))
            raise IllegalOrderError(
                f"There is no cover for {unit.name}. An ambush needs {covers}, a fort or a trench."
            )
        if unit.side not in (watched := ground.index.of(known).watched):
            watched[unit.side] = watchers_sight(ground, known, unit.side)
        if watched[unit.side][unit.cell]:
            raise IllegalOrderError(f"{unit.name} cannot hide: the enemy sees it.")
    return {"facing": ground.sight.facing(unit.cell, cells[0])} if cells and cells[0] != unit.at else {}


def _describe_defence(ground: Ground, known: TurnState, unit: Unit) -> str:
    text = "Holds its fire." if unit.order == "hold_fire" else f"Covers the {COMPASS[unit.facing or 0]}."
    if unit.order == "defend" and (key := can_demolish(ground, known, unit)):
        text += f" Demolishes the {ground.crossing_name(key)} at the end of the turn (K5)."
    return text


def _describe_scouting(ground: Ground, known: TurnState, unit: Unit) -> str:
    hexes = counted(ground.card(unit).sight, "hex")
    return f"Sees {hexes} round {ground.places[unit.target or 0]}, but no hidden unit."


def _intercept(ground: Ground, known: TurnState, unit: Unit, order: str, cells: list[int]) -> _Changes:
    if not ground.card(unit).fighter:
        raise IllegalOrderError(f"{unit.name} cannot intercept: only fighters can.")
    return {}


class _Handler(NamedTuple):
    """What an order changes in its unit's record, and the preview's words for the record that results."""

    changes: Callable[[Ground, TurnState, Unit, str, list[int]], _Changes]
    words: Callable[[Ground, TurnState, Unit], str]


_SHOOTING = _Handler(_shoot, _describe_shot)
_HANDLERS = {
    **dict.fromkeys(("move", "creep"), _Handler(_move, lambda *_: "Stays where it is, and defends.")),
    **dict.fromkeys(("shell_crossing", "bomb_low", "bomb_high"), _Handler(_hit_crossing, _describe_hit)),
    **dict.fromkeys(("defend", "ambush", "hold_fire"), _Handler(_defend, _describe_defence)),
    "scout": _Handler(lambda ground, known, unit, order, cells: {"target": cells[0]}, _describe_scouting),
    "intercept": _Handler(_intercept, lambda *_: "Attacks whatever the enemy flies this turn."),
    "cancel": _Handler(lambda *_: NO_ORDER, lambda *_: "Has no order."),
}
