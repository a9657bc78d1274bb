"""Each leader in turn takes the safe place from which he covers most of what the others do not."""

import numpy as np

from lab.command.lines import cell_at, point
from lab.rulekit import Floats
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.staff import Cells, Mask, Unit

# What covering all that needs him is worth to a leader, in the measure of `Field.peril`.
_COVERING = 12
# What the troops of other formations count for, and how many hexes he rides past them to reach his own.
_OTHERS, _RIDE = 0.3, 14


def lead(field: Field, groups: list[Group]) -> None:
    led = [(leader, group) for group in groups for leader in field.free(group.leaders)]
    if not field.fighters:
        for leader, group in led:
            field.send(leader, field.nearest_land(cell_at(field.grid, group.rear), leader.at), "on his own")
    if not field.fighters or not led:
        return
    # A unit on the march is met a little way ahead.
    cells = np.array(
        [u.route[:2][-1] if u.route and u.id not in field.assaulting else u.at for u in field.fighters]
    )
    needs = np.array([_need(field, unit) for unit in field.fighters])
    # By formation, the places of its troops among `field.fighters`.
    formations: dict[str, list[int]] = {}
    for i, unit in enumerate(field.fighters):
        for name in field.setting.chain.of(unit):
            formations.setdefault(name, []).append(i)
    leaders = [unit for unit in field.own if unit.kind == "hq"]
    armies = np.array([field.command_group(unit) for unit in field.fighters])
    obeyed = {name: armies == name for name in set(map(field.command_group, leaders))}
    radii = np.array([[max(field.command_radius(leader), 2)] for leader in leaders])
    reach = field.distances([field.bound[leader.id] for leader in leaders], cells) < radii
    reach &= np.array([obeyed[field.command_group(leader)] for leader in leaders])
    covers = dict(zip((leader.id for leader in leaders), reach, strict=True))
    covered = reach.sum(axis=0)
    for leader, group in led:
        if leader.at in field.pinned:
            field.duties[leader.id] = "under attack"
            continue
        if group.kind == "withdraw" and group.press == "all_out" and not group.directive.done:
            rear = field.nearest_land(cell_at(field.grid, group.rear), leader.at)
            field.send(leader, field.safe_stage(leader, rear, 8), "going ahead to rally them")
            continue
        obeys, radius = obeyed[field.command_group(leader)], field.command_radius(leader)
        if not obeys.any():
            field.send(leader, field.nearest_land(cell_at(field.grid, group.rear), leader.at), "on his own")
            continue
        his = _his_troops(field, leader, group, formations) & obeys
        his = his if his.any() else obeys
        covered -= covers[leader.id]
        weights = (
            needs
            * obeys
            * np.where(covered, 0.1, 1)
            * np.where(his, 1, 0 if _is_sent_alone(group) else _OTHERS)
        )
        ride = field.distances([leader.at], cells)[0]
        # He does not ride across the battle for his own troops while others are at hand.
        worth_it = (
            his if _is_sent_alone(group) else obeys & (ride <= ride[obeys].min() + np.where(his, _RIDE, 0))
        )
        places = sorted(set(cells[worth_it].tolist()))
        gains = (field.distances(places, cells) <= max(radius - 2, radius // 2)) @ weights
        gains /= 1 + field.distances([leader.at], places)[0] / 20
        post = _post(field, leader, group, places[int(gains.round(6).argmax())], cells, weights)
        field.send(leader, field.safe_stage(leader, post, 5), "commanding from behind")
        covered += obeys & (field.distances([post], cells)[0] < max(radius, 2))


def _is_sent_alone(group: Group) -> bool:
    return len(group.units) == 1 and group.is_moving


def _his_troops(field: Field, leader: Unit, group: Group, formations: dict[str, list[int]]) -> Mask:
    """Those of his own formation or, once it has none, of the next above. A detachment comes first."""
    if group.directive.units and group.troops:
        ids = {unit.id for unit in group.troops}
        return np.array([unit.id in ids for unit in field.fighters])
    if _is_sent_alone(group):
        away = field.distances(group.stops[-1:], [field.bound[unit.id] for unit in field.fighters])[0]
        return np.asarray(away == away.min())
    his = np.zeros(len(field.fighters), bool)
    his[next((formations[n] for n in field.setting.chain.of(leader) if n in formations), slice(None))] = True
    return his


def _post(field: Field, leader: Unit, group: Group, near: int, troops: Cells, weights: Floats) -> int:
    grid, here, radius = field.grid, field.bound[leader.id], field.command_radius(leader)
    back = point(grid, near) - min(3, radius / 2) * group.facing
    around = field.within[cell_at(grid, back), 3] | field.within[leader.at, 1] | {here}
    cells = np.array(field.open_among(leader, around))
    if not len(cells):
        return leader.at
    gains = (field.distances(cells, troops) < max(radius, 2)) @ weights
    # One who is sent alone is meant to leave his infantry.
    covering = _COVERING * (2 if _is_sent_alone(group) else 1)
    costs = field.peril(leader, cells) - covering * gains / max(gains.max(), 1e-9)
    costs += 0.5 * abs(grid.points[cells] - back) - (cells == here)
    return int(cells[costs.round(6).argmin()])


def _need(field: Field, unit: Unit) -> float:
    if unit.id in field.assaulting:
        return 4.0 * unit.strength
    return (
        unit.strength * (2 if field.foes.any_near(unit.at, 4) else 1) / (4 if unit.kind == "cavalry" else 1)
    )
