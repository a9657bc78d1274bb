"""A despatch's account of movement: marches, new orders and enemies newly seen."""

from collections import Counter
from statistics import fmean
from typing import Any

from lab.base.words import capital, counted, listed
from lab.engine.directive_text import describe, reason_text, short_text
from lab.engine.directives import middle
from lab.engine.places import compass, distance_text
from lab.story.lines import Line, Period

_LEAST_HEXES = 2
# A march by a whole army weighs this much at most, and so do new orders to one, or sighting one.
_MARCH, _ORDERS, _SIGHTING = 0.1, 0.12, 0.15
_LONG_HEXES = 6


def _bodies(period: Period) -> dict[tuple[str, str], list[Any]]:
    """The units on the map at both ends of the period, by the highest formation short of the whole side."""
    chain, was = period.rules.setting.chain, period.before.known.units
    units = [u for u in period.after.pieces if u.at is not None and u.id in was and was[u.id].at is not None]
    tops = Counter(side for side, _ in {(unit.side, chain.of(unit)[-1]) for unit in units})
    bodies: dict[tuple[str, str], list[Any]] = {}
    for unit in units:
        line = chain.of(unit)
        bodies.setdefault((unit.side, line[-2:][0] if tops[unit.side] == 1 else line[-1]), []).append(unit)
    return bodies


def marches(period: Period) -> list[Line]:
    grid, was, found = period.grid, period.before.known.units, []
    for (side, name), units in _bodies(period).items():
        shifts = [complex(*(grid.centres[unit.at] - grid.centres[was[unit.id].at])) for unit in units]
        shift = complex(fmean(each.real for each in shifts), fmean(each.imag for each in shifts))
        if (hexes := round(abs(shift) / grid.hex_km, 6)) < _LEAST_HEXES:
            continue
        cell = middle(grid, [unit.at for unit in units])
        who = period.whose(side, name) if name and units[1:] else period.troops(side, (u.id for u in units))
        text = f"{who} moved {distance_text(abs(shift))} {compass(shift)}, {period.places.name(cell, 'to')}."
        share = sum(unit.strength for unit in units) / period.army
        weight = _MARCH * share * min(1, hexes / _LONG_HEXES)
        why = _orders_of(period, side, name)
        found.append(Line("march", capital(text), why, weight, period.after.time, hex=grid.label(cell)))
    return found


def _orders_of(period: Period, side: str, name: str) -> str:
    setting = period.rules.setting
    in_force = [d for d in period.after.directives if d.began is not None and not d.units and d.side == side]
    whole = [d for d in in_force if d.formation in setting.chain.upward(side, name)]
    if not whole or (whole[-1].began or 0) >= period.start:
        return ""
    words = short_text(setting, whole[-1])
    return f"The order stands: {words[:1].lower()}{words[1:]}."


def new_orders(period: Period) -> list[Line]:
    """Directives that began in the period and still stand. Those given for one reason make one line."""
    setting, by_reason = period.rules.setting, dict[tuple[str, str], list[tuple[int, Any, list[Any]]]]()
    standing = [d for d in period.before.directives if d.began is not None and d.began < period.start]
    repeats = {(d.side, d.formation, d.kind, d.reason) for d in standing}
    for each in period.after.directives:
        fresh = each.began is not None and each.began >= period.start
        if fresh and (each.side, each.formation, each.kind, each.reason) not in repeats:
            units = setting.chain.members(period.after.pieces, each.side, each.formation)
            units = [unit for unit in units if not each.units or unit.id in each.units]
            strength = sum(unit.strength for unit in units)
            by_reason.setdefault((each.side, each.reason or each.id), []).append((strength, each, units))
    found = []
    for group in by_reason.values():
        _, main, units = max(group, key=lambda each: each[0])
        others = [each.formation for _, each, _ in group if not each.units and each is not main]
        text = describe(setting, main, units)
        text = text if period.side else f"{period.name(main.side)}: {text}"
        why = reason_text(setting, main) + f" New orders also went to {listed(others)}." * bool(others)
        weight = _ORDERS * min(1, sum(strength for strength, _, _ in group) / period.army)
        where = period.grid.label(period.grid.cell(main.hexes[-1])) if main.hexes else None
        found.append(Line("orders", text, why.strip(), weight, main.began or 0, hex=where))
    return found


def sightings(period: Period) -> list[Line]:
    seen = [event for event in period.events if event.kind == "sighting" and event.hex]
    if not seen or period.side is None:
        return []
    cells = [period.grid.cell(str(event.hex)) for event in seen]
    marks = [bearing.landmark if (bearing := period.places.bearing(cell)) else "" for cell in cells]
    busiest = Counter(marks).most_common(1)[0][0]
    cell = middle(period.grid, [cell for cell, mark in zip(cells, marks, strict=True) if mark == busiest])
    ids, enemy = [event.data["unit"] for event in seen], period.enemy(period.side)
    units = [period.units[key] for key in ids if key in period.units]
    where = "chiefly " * (len(set(marks)) > 1) + period.places.at(cell)
    text = f"First sight of {period.troops(enemy, ids)}, {where}."
    if len(units) != len(seen) or len(seen) > 2:
        among = f" Among them: {period.called(enemy, ids)}." * bool(units)
        text = f"First sight of {counted(len(seen), 'enemy unit')}, {where}.{among}"
    weight = _SIGHTING * sum(unit.strength for unit in units) / period.army + 0.005
    return [Line("sighting", text, "", weight, seen[-1].time, seen[-1].phase, period.grid.label(cell))]
