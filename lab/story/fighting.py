"""A despatch's account of the fighting: who fought where, at what cost, and what told."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lab.base.words import as_subject, capital, listed
from lab.engine.display import Round
from lab.engine.places import parted
from lab.engine.state import Event
from lab.story.lines import Line, Period

# As shares of an army: a fight that changed nothing, each hex taken, and ground taken at an objective.
_ANY_FIGHT, _GROUND, _OBJECTIVE = 0.012, 0.012, 0.03
_MOST_REASONS = 2
_LEAST_REASON = 0.15
_NEAR_HEXES = 3
_MOST_HARM = "did most harm"


class Combat(NamedTuple):
    """`serial` is its place among the viewer's events, and `lost` the strength that each side lost in it."""

    serial: int
    event: Event
    round: Round
    lost: Counter[str]


def combats(period: Period) -> list[Combat]:
    found, left = [], {unit.id: unit.strength for unit in period.before.pieces}
    for index, event in enumerate(period.events, period.first):
        if event.kind not in period.rules.combat_events:
            continue
        each, lost = period.rules.round_of(event), Counter[str]()
        for key, points in each.losses.items() if each.side else ():
            # Shots that fall together may do more harm than there was strength to take it.
            points = min(points, left.get(key, points))
            if key in left:
                left[key] -= points
            lost[str(each.side) if key in each.attackers else period.enemy(str(each.side))] += points
        found.append(Combat(index, event, each, lost))
    return found


def total(fought: Iterable[Combat]) -> Counter[str]:
    return sum((combat.lost for combat in fought), Counter())


def losses_text(period: Period, fought: Iterable[Combat], lost: Counter[str]) -> str:
    blind = any(each.side == period.side and not each.defenders for _, _, each, _ in fought)
    return period.losses(lost, blind=blind) if lost.total() else ""


def fighting(period: Period, fought: list[Combat]) -> list[Line]:
    """A line for the fights round each landmark or, on a board with none, in each neighbourhood."""
    areas: dict[str | int, list[Combat]] = {}
    for combat in (each for each in fought if each.event.hex):
        cell = period.grid.cell(str(combat.event.hex))
        if bearing := period.places.bearing(cell):
            area: str | int = bearing.landmark
        else:
            area = next((at for at in areas if period.grid.distance(int(at), cell) <= _NEAR_HEXES), cell)
        areas.setdefault(area, []).append(combat)
    return [*(_line(period, group) for group in areas.values()), *_in_the_air(period, fought)]


def _in_the_air(period: Period, fought: list[Combat]) -> list[Line]:
    """Without it, a despatch would count losses that it gave no cause for."""
    aloft = [combat for combat in fought if not combat.event.hex]
    if not (lost := total(aloft)):
        return []
    text, first = f"There was fighting in the air. {losses_text(period, aloft, lost)}", aloft[0]
    weight = lost.total() / period.army
    return [Line("air", text, "", weight, first.event.time, first.event.phase, fight=first.serial)]


def _line(period: Period, fought: list[Combat]) -> Line:
    main = max(fought, key=lambda c: (c.lost.total() + bool(c.round.advanced), -c.serial))
    cell, lost = period.grid.cell(str(main.event.hex)), total(fought)
    where, side = period.places.at(cell), main.round.side
    taken = {combat.event.hex for combat in fought if combat.round.advanced}
    at_goal = any(period.grid.distance(cell, goal) <= 1 for goal in period.rules.setting.objective_cells)
    # Losses at an objective count double. Its mere nearness must not put stray shots before a battle.
    weight = _ANY_FIGHT + _GROUND * len(taken) + _OBJECTIVE * (at_goal and bool(taken))
    weight += (1 + at_goal) * lost.total() / period.army
    if side is None:
        text, why = (
            f"There was fighting {where}.",
            period.places.named(period.rules.tell(main.event), main.event.hex),
        )
    else:
        text, why = _account(period, fought, side, where)
    return Line("fight", text, why, weight, main.event.time, main.event.phase, main.event.hex, main.serial)


def _account(period: Period, fought: list[Combat], side: str, where: str) -> tuple[str, str]:
    enemy, lost = period.enemy(side), total(fought)
    ids: dict[str, list[str]] = {side: [], enemy: []}
    for _, _, each, _ in (combat for combat in fought if combat.round.side):
        ids[str(each.side)] += each.attackers
        ids[period.enemy(str(each.side))] += each.defenders
    # Aircraft come and go, and the ground is held by others.
    flying = {key for key, unit in period.units.items() if unit.at is None}
    told = {key: name for combat in fought for key, name in combat.round.names.items()}
    names = {each: period.troops(each, [key for key in ids[each] if key not in flying], told) for each in ids}
    attacks = [combat.round for combat in fought if combat.round.side == side]
    winner: str | None = None if lost[side] == lost[enemy] else min(ids, key=lost.__getitem__)
    if any(each.stage for each in attacks) and len(attacks) < len(fought):
        first, second = sorted(ids, key=lambda each: each != period.side)
        text = f"{names[first]} fought {names[second]} {where}."
    elif any(each.stage for each in attacks) and all(period.called(s, set(ids[s]) - flying) for s in ids):
        text = f"{names[side]} fired on {names[enemy]} {where}."
    elif any(each.stage for each in attacks):
        text = f"{names[enemy]} came under fire {where}."
    else:
        ending, winner = _ending(attacks, side, enemy)
        text = f"{names[side]} attacked {names[enemy]} {where}{ending}."
    text = f"{capital(parted(text))} {losses_text(period, fought, lost)}".strip()
    return text, _why(period, fought, winner) if winner else ""


def _ending(attacks: list[Round], side: str, enemy: str) -> tuple[str, str | None]:
    """How a series of attacks ended, and who had the better of it."""
    if any(each.advanced for each in attacks):
        return ", and took ground", side
    if any(set(each.defenders) & {*each.retreated, *each.destroyed} for each in attacks):
        return ", and drove the defenders out", side
    if any(set(each.attackers) & set(each.retreated) for each in attacks):
        return ", and fell back beaten", enemy
    return ", without gaining ground", enemy


def _joined(phrases: list[str]) -> str:
    """Such as "had the numbers and the better troops"."""
    text = listed(phrases)
    return text.replace(" and had the ", " and the ") if text.startswith("had the ") else text


def _why(period: Period, fought: list[Combat], winner: str) -> str:
    weights = defaultdict[tuple[str, str], float](float)
    for reason in (reason for combat in fought for reason in combat.round.reasons):
        # What both sides had, such as support, tells only by the difference.
        weights[reason.about, reason.words] += reason.weight * (1 if reason.helps == winner else 0)
        if reason.helps != winner and not reason.words.startswith(_MOST_HARM):
            weights[period.enemy(reason.about), reason.words] -= reason.weight
    by_side: dict[str, list[str]] = {}
    told = [key for key in sorted(weights, key=lambda key: -weights[key]) if weights[key] >= _LEAST_REASON]
    # Only one way of firing did most harm.
    lesser = [key for key in told if key[1].startswith(_MOST_HARM)][1:]
    for about, words in [key for key in told if key not in lesser][:_MOST_REASONS]:
        by_side.setdefault(about, []).append(words)
    who = {side: as_subject(period.name(side)) for side in period.sides}
    if period.side:
        who = {side: "we" if side == period.side else "the enemy" for side in who}
    clauses = [f"{who[about]} {_joined(words)}" for about, words in by_side.items()]
    return f"{capital(', and '.join(clauses))}." if clauses else ""
