"""The bolder courses that a general does not risk unless he has played them out, and how to judge them."""

from collections.abc import Callable
from typing import Any

from lab.rulekit import Order, View
from lab.rules.realtime.bot.general import front, offence, rear
from lab.rules.realtime.bot.general.headquarters import CHOSEN, Body, Headquarters
from lab.rules.realtime.staff import Unit

# Seconds for which the general leaves a chosen course alone, counted from when it was first thought of.
_KEPT = 190
# In hexes: how far bodies go to strike together, and how far apart raiders cut a line.
_STRIKE, _APART = 9, 5
# What an imagined world is worth, in points of strength: a won game, want of supply as a share of a unit,
# each second on the objective, and each hex between the attacker and it.
_WIN, _UNSUPPLIED, _SECOND_HELD, _HEX = 80, 0.3, 0.4, 1.0
# Guns and leaders are worth more than their strength.
_WORTH = {"artillery": 5, "hq": 3}


def options(view: View) -> list[list[Order]]:
    found = []
    for course in COURSES:
        hq = Headquarters(view)
        # Until the general has given his first directives there is nothing to improve on.
        if hq.orders or not hq.fighters:
            return []
        course(hq)
        kept = {"purpose": CHOSEN, "until": view.time + _KEPT}
        found.append([Order("", order.kind, **{**order.args, **kept}) for order in hq.orders])
    return [orders for orders in found if orders]


def _fighting(hq: Headquarters) -> list[Body]:
    return [body for body in hq.free if body.infantry and body.purpose != "garrison"]


def raid_deep(hq: Headquarters) -> None:
    spots = rear.quiet_rail(hq) if hq.advancing else []
    spots = [cell for cell in spots if all(hq.distance(cell, goal) > _STRIKE for goal in hq.goals)]
    riders = [unit for unit in hq.fighters if unit.kind == "cavalry" and unit.at not in hq.contact]
    for unit in riders[:2]:
        body = next((body for body in hq.free if unit in body.units), None)
        if body and spots:
            cell = min(spots, key=lambda spot: hq.distance(spot, unit.at))
            spots = [spot for spot in spots if hq.distance(spot, cell) >= _APART]
            reason = "A cut far behind the enemy would put his whole front out of supply."
            hq.direct(hq.detach(body, [unit]), "attack", CHOSEN, reason, to=cell)


def attack_everywhere(hq: Headquarters) -> None:
    for body in _fighting(hq) if hq.advancing and hq.goals else ():
        if body.kind != "attack" and (goals := [cell for cell in hq.goals if hq.can_take(body.troops, cell)]):
            goal = min(goals, key=lambda cell: hq.distance(cell, body.at))
            offence.attack(
                hq, body, goal, "The enemy cannot be strong everywhere, so it need wait no longer."
            )


def press_home(hq: Headquarters) -> None:
    for body in _fighting(hq):
        if body.kind == "attack" and hq.foe_infantry.any_near(body.at, 5) and body.directive:
            way = [hq.grid.cell(where) for where in body.directive.via[body.directive.passed :]]
            reason = "The enemy before it may break if he is pressed."
            hq.direct(body, "attack", CHOSEN, reason, to=body.end, via=way, press="all_out")


def counterattack(hq: Headquarters) -> None:
    """On the enemy against whom the most can be brought."""
    bodies = _fighting(hq) if not hq.advancing else []

    def near(cell: int) -> list[Body]:
        return [body for body in bodies if hq.distance(body.at, cell) <= _STRIKE]

    def odds(cell: int) -> float:
        enemy = hq.foe_infantry.near(cell, _STRIKE - 3) * hq.shelter(hq.enemy, cell)
        return sum(body.strength for body in near(cell)) / (enemy + 10)

    target = max(sorted(hq.foe_infantry.cells), key=odds, default=None)
    for body in near(target) if target is not None else ():
        hq.direct(
            body, "attack", CHOSEN, "The enemy there is weaker than what can be brought on him.", to=target
        )


def fall_back_early(hq: Headquarters) -> None:
    front.hold_front(hq, shortened=True)


def stand_fast(hq: Headquarters) -> None:
    for body in _fighting(hq) if not hq.advancing else ():
        if body.directive and body.directive.line and hq.foe_infantry.any_near(body.at, 6):
            line = [hq.grid.cell(where) for where in body.directive.line]
            reason = "It gives no more ground, and strikes at whoever comes near."
            hq.direct(body, "hold", CHOSEN, reason, line=line, press="all_out")


COURSES: tuple[Callable[[Headquarters], None], ...] = (
    raid_deep,
    attack_everywhere,
    press_home,
    counterattack,
    fall_back_early,
    stand_fast,
)


def value(world: View, side: str) -> float:
    setting, grid = world.rules.setting, world.board.grid
    known: Any = world.known
    units: list[Unit] = list(known.units.values())
    total = 0.0
    for each in setting.sides:
        own = [unit for unit in units if unit.side == each]
        worth = sum(_WORTH.get(u.kind, u.strength * (1 - _UNSUPPLIED * (not u.supplied))) for u in own)
        worth += _SECOND_HELD * known.tallies[each].held
        worth += _WIN * (world.outcome is not None and world.outcome.winner == each)
        goals = [grid.cell(s.at) for s in setting.sites if s.kind in ("objective", "exit") and s.side == each]
        infantry = [unit.at for unit in own if unit.kind == "infantry"]
        if goals and infantry:
            away = sorted(int(grid.distances(cell, goals).min()) for cell in infantry)
            nearer_half = away[: (len(away) + 1) // 2]
            worth -= _HEX * sum(nearer_half) / len(nearer_half)
        total += worth if each == side else -worth
    return total
