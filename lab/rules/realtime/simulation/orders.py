"""The orders of the real-time rules, judged on what the ordering side knows."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from lab.base.errors import IllegalOrderError
from lab.engine.orders import Order, OrderType, Preview
from lab.rules.realtime.simulation.artillery import why_silent
from lab.rules.realtime.simulation.combat import assess
from lab.rules.realtime.simulation.destinations import Destinations
from lab.rules.realtime.simulation.fog import visible
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.melee import attackers_of, why_not_attacking
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.routes import find_route, forecast
from lab.rules.realtime.simulation.state import FIGHTERS, RealTimeState, Unit, actual, halted


def _is_shelling(unit: Unit) -> bool:
    """Under orders to bombard, or firing at will."""
    return unit.target is not None and not unit.route


KINDS = (*FIGHTERS, "artillery", "hq")
ORDER_TYPES = (
    OrderType(
        "place",
        "Place",
        "Put it on a hex of your zone before the clock starts",
        KINDS,
        "at",
        drag="place",
        setup_only=True,
    ),
    OrderType("move", "Move", "March by the quickest known way", KINDS, "to", drag="route", waypoints=True),
    OrderType(
        "attack",
        "Attack",
        "Take offensive posture and march on a hex",
        FIGHTERS,
        "to",
        on_enemy=True,
        waypoints=True,
    ),
    OrderType("halt", "Halt", "Drop the route, the work or the bombardment", KINDS),
    OrderType(
        "posture",
        "Change posture",
        "Offensive units attack any enemy next to them. Defensive ones stop on contact",
        (*FIGHTERS, "artillery"),
        "posture",
        ("offensive", "defensive"),
    ),
    OrderType(
        "bombard",
        "Bombard",
        "Shell one hex within range",
        ("artillery",),
        "target",
        on_enemy=True,
        under_way=_is_shelling,
    ),
    OrderType(
        "fire_at_will",
        "Fire at will",
        "Whenever halted, shell the enemy in the nearest fight",
        ("artillery",),
    ),
    OrderType("sabotage", "Sabotage", "Cut the rail in its own hex", FIGHTERS),
    OrderType("repair", "Repair", "Mend the cut rail in its own hex", ("infantry",)),
)
Args = Mapping[str, Any]


def preview(ground: Ground, known: RealTimeState, order: Order) -> Preview:
    destinations = Destinations.of(ground, known, order.unit)
    return _HANDLERS[order.kind](destinations, destinations.state.units[order.unit], order.args)


def ordered(ground: Ground, known: RealTimeState, order: Order) -> Any:
    """The unit under an order. A march needs no forecast for that."""
    if order.kind != "move":
        return preview(ground, known, order).unit
    destinations = Destinations.of(ground, known, order.unit)
    return _set_out(destinations, known.units[order.unit], order.args)[0]


def _place(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    ground = destinations.ground
    cell, zone = ground.grid.cell(args["at"]), ground.zone(unit)
    refusal = f"{unit.name} cannot start at {ground.board.describe(cell)}"
    if zone is not None and not zone[cell] and cell != unit.at:
        whose = "side" if zone is ground.setting.zones.get(unit.side) else "formation"
        raise IllegalOrderError(f"{refusal}: that is outside its {whose}'s deployment zone.")
    if reason := why_not_there(destinations, unit, cell):
        raise IllegalOrderError(f"{refusal}: {reason}.")
    return Preview(unit.changed(at=cell, **halted(unit)), f"Starts at {ground.board.describe(cell)}.")


def why_not_there(positions: Positions, unit: Unit, cell: int) -> str | None:
    if positions.ground.water[cell]:
        return "that is water"
    if positions.ground.bars(unit, cell):
        return barring_rule(positions.ground, unit, cell)
    if cell in positions.hostile(unit.side):
        return "the enemy stands there"
    return None if positions.has_room(unit, cell) else stacking_rule(positions.ground)


def barring_rule(ground: Ground, unit: Unit, cell: int) -> str:
    return f"{ground.terrain[cell]} is closed to {unit.unit_type}"


def stacking_rule(ground: Ground) -> str:
    params = ground.params
    return f"a hex holds {params.stack_fighters} infantry or cavalry and {params.stack_artillery} artillery"


def _set_out(destinations: Destinations, unit: Unit, args: Args) -> tuple[Unit, int, int]:
    """The unit on its way, the hex that was wanted, and the one that it makes for."""
    ground = destinations.ground
    *via, wanted = (ground.grid.cell(stop) for stop in (*args.get("via", ()), args["to"]))
    for stop in (*via, wanted):
        if ground.water[stop]:
            raise IllegalOrderError(
                f"{unit.name} cannot march to {ground.board.describe(stop)}: that is water."
            )
    roomy = partial(destinations.will_have_room, unit)
    if wanted in destinations.hostile(unit.side) and not ground.bars(unit, wanted):
        # Attackers spread round the enemy, and do not queue behind the first two.
        end, crowded = wanted, [cell for cell in ground.grid.neighbours[wanted] if not roomy(cell)]
    else:
        end, crowded = _with_room(destinations, unit, wanted, roomy), []
    route = find_route(destinations, unit, [*via, end], crowded)
    progress = unit.progress if route and route[:1] == unit.route[:1] else 0.0
    return unit.changed(**{**halted(unit), "route": route, "progress": progress}), wanted, end


def _move(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    ground, known = destinations.ground, destinations.state
    unit, wanted, end = _set_out(destinations, unit, args)
    route, (steps, arrival) = unit.route, forecast(destinations, unit)
    last = route[steps - 1] if steps else unit.at
    where = ground.board.describe(last)
    if steps == len(route):
        text = f"Reaches {where} in {arrival - known.time} s." if route else f"Stays at {where}."
    elif route[steps] in destinations.hostile(unit.side):
        text = _assault_text(destinations, unit, last, route[steps])
    else:
        text = f"Stops on contact at {where}."
    if end in ground.exits[unit.side]:
        text += " At the exit it leaves the board for good."
    if ground.bars(unit, wanted):
        text += f" It stops short, since {barring_rule(ground, unit, wanted)}."
    elif end != wanted:
        text += f" {ground.board.describe(wanted)} is full."
    if any(
        other.attacking == unit.at
        for cell in destinations.enemies_beside(unit.side, unit.at)
        for other in destinations.units(ground.enemy[unit.side], cell)
    ):
        text += " It is pinned until the attack on it ends."
    return Preview(unit, text, route, arrival)


def _with_room(positions: Positions, unit: Unit, wanted: int, roomy: Callable[[int], bool]) -> int:
    if roomy(wanted):
        return wanted
    beside = [cell for cell in positions.ground.steps_out[wanted] if roomy(cell)]
    if beside:
        return min(beside, key=lambda cell: positions.ground.grid.distance(cell, unit.at))
    path = positions.ground.nearest(wanted, roomy, lambda cell: cell not in positions.hostile(unit.side))
    return path[-1] if path else unit.at


def _assault_text(positions: Positions, unit: Unit, start: int, target: int) -> str:
    where = positions.ground.board.describe(target)
    if reason := why_not_attacking(unit, positions.state.time):
        return f"Stops short of {where}, and cannot attack: {reason}."
    others = [other for other in attackers_of(positions, target) if other.id != unit.id]
    column = assess(positions, [*others, unit.changed(at=start)], target).column
    return f"Attacks {where}, {'joining in' if others else 'alone'} at about {column}."


def _attack(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    return _move(destinations, unit.changed(posture="offensive"), args)


def _halt(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    return Preview(unit.changed(**{**halted(unit), "task": ""}), "Halts.")


def _posture(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    attacking = unit.attacking if args["posture"] == "offensive" else None
    return Preview(
        unit.changed(posture=args["posture"], attacking=attacking), f"Takes {args['posture']} posture."
    )


def _bombard(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    target = destinations.ground.grid.cell(args["target"])
    where = destinations.ground.board.describe(target)
    if reason := why_silent(destinations, unit, target, destinations.once(visible, unit.side)):
        raise IllegalOrderError(f"{unit.name} cannot bombard {where}: {reason}.")
    return Preview(
        unit.changed(**{**halted(unit), "task": "bombard", "target": target}), f"Bombards {where}."
    )


def _fire_at_will(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    return Preview(unit.changed(task="fire_at_will"), "Fires whenever it is halted and has a target.")


def _sabotage(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    if unit.at not in destinations.ground.rail:
        raise IllegalOrderError(f"The unit {unit.name} is not on a railway. Move it onto the line first.")
    if unit.at in actual(destinations.state.cuts):
        raise IllegalOrderError(f"The rail at {destinations.ground.board.describe(unit.at)} is cut already.")
    return _work(unit, "sabotage", "Cuts", destinations.ground.params.sabotage_seconds)


def _repair(destinations: Destinations, unit: Unit, args: Args) -> Preview:
    if unit.at not in actual(destinations.state.cuts):
        raise IllegalOrderError(f"The unit {unit.name} is not on cut rail. Move it onto a red cross first.")
    return _work(unit, "repair", "Repairs", destinations.ground.params.repair_seconds)


def _work(unit: Unit, task: str, verb: str, seconds: int) -> Preview:
    if unit.task != task:
        unit = unit.changed(**{**halted(unit), "task": task})
    return Preview(unit, f"{verb} the rail in {seconds - unit.work} s.")


_HANDLERS: dict[str, Callable[[Destinations, Unit, Args], Preview]] = {
    "place": _place,
    "move": _move,
    "attack": _attack,
    "halt": _halt,
    "posture": _posture,
    "bombard": _bombard,
    "fire_at_will": _fire_at_will,
    "sabotage": _sabotage,
    "repair": _repair,
}
