"""Directives in words."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from lab.base.words import capital, listed
from lab.board.board import Board
from lab.board.hexes import Hex
from lab.engine.places import places_of
from lab.scenario.directives import Condition, Directive
from lab.scenario.setting import Setting

_VERBS = {
    "hold": ("hold", ""),
    "advance": ("advance", "to"),
    "attack": ("attack", "toward"),
    "screen": ("screen", ""),
    "reserve": ("stand in reserve", "at"),
    "withdraw": ("withdraw", "to"),
}
_PRESS = {"cautious": ", with caution", "steady": "", "all_out": ", at all costs"}
_NEAR_HEXES = 3
_MOST_NAMED = 3


def goal_name(setting: Setting, where: Hex, lead: str = "", *, roughly: bool = False) -> str:
    """A directive's hex, for a reader. Formations are wide, so a landmark close by will do."""
    places, cell = places_of(setting), setting.board.grid.cell(where)
    if (bearing := places.bearing(cell)) and bearing.km <= _NEAR_HEXES * setting.board.hex_km:
        return f"{lead} {bearing.landmark}".lstrip()
    return places.name(cell, lead, roughly=roughly)


def short_text(setting: Setting, directive: Directive) -> str:
    """Such as "Attack Mukden" or "Hold from west of Sandepu to Shahepu"."""
    verb = directive.kind.capitalize()
    if not directive.hexes:
        return verb
    lead = {"advance": "to", "withdraw": "to", "reserve": "at"}.get(directive.kind, "")
    ends = (*directive.line[:1], directive.hexes[-1])
    first, last = (goal_name(setting, ends[end], roughly=True) for end in (0, -1))
    if first == last:
        return f"{verb} {goal_name(setting, ends[-1], lead, roughly=bool(directive.line) or not lead)}"
    if " of " in first + last:
        return f"{verb}{' to a line' * (lead == 'to')} from {first} to {last}"
    return f"{verb} {f'{lead} ' * bool(lead)}{first}–{last}"


def condition_text(setting: Setting, when: Condition) -> str:
    """What a directive waits for, such as "after 25% losses"."""
    if when.taken:
        return f"on the taking {goal_name(setting, when.taken, 'of')}"
    if when.enemy_near:
        return f"if the enemy {goal_name(setting, when.enemy_near, 'nears')}"
    return f"after {when.losses:.0%} losses" if when.losses else f"after {when.event}"


def reason_text(setting: Setting, directive: Directive) -> str:
    """A bot's reason is a part of its order, and so is kept with hex numbers."""
    grid = setting.board.grid
    own = grid.label(grid.cell(directive.hexes[-1])) if directive.hexes else None
    return places_of(setting).named(directive.reason, own)


def place_name(setting: Setting, where: Hex) -> str:
    """For a bot's reasons: the nearest named place, if there is one close by, or else the hex's number."""
    return _place_names(setting.board)(where)


@lru_cache(maxsize=3)
def _place_names(board: Board) -> Callable[[Hex], str]:
    grid, places = board.grid, [each for each in board.features if each.role == "place" and each.name]
    points = np.array([each.points[0] for each in places])

    @cache
    def name(where: Hex) -> str:
        cell = grid.cell(where)
        if places:
            away = np.hypot(*(points - grid.centres[cell]).T)
            if away.min() <= _NEAR_HEXES * grid.hex_km:
                return places[int(away.argmin())].name
        return f"hex {grid.label(cell)}"

    return name


def names(units: Sequence[Any]) -> str:
    return f"{len(units)} units" if len(units) > _MOST_NAMED else listed(str(unit.name) for unit in units)


def describe(setting: Setting, directive: Directive, members: Sequence[Any] = ()) -> str:
    """Such as "X Corps will hold the line from Sandepu to Shahepu." """
    who = directive.formation or "The main body"
    if directive.units:
        some = names(members) if members else "A detachment"
        of = (
            f" of {directive.formation}"
            if directive.formation and not 0 < len(members) <= _MOST_NAMED
            else ""
        )
        who = f"{some}{of}"
    if not directive.hexes:
        return f"{who} will stand in reserve."
    verb, lead = _VERBS[directive.kind]
    first, last = (partial(goal_name, setting, directive.hexes[end]) for end in (0, -1))
    if len(directive.line) > 1:
        ends = last("at") if first() == last() else f"{first('from')} {last('to')}"
        where = f"{lead} the line {ends}".lstrip()
    else:
        where = last(lead) + f" by way {first('of')}" * (first() != last())
    return f"{who} will {verb} {where}{_PRESS[directive.press]}."


def who_does_what(units: Sequence[Any], duties: Mapping[str, str]) -> str:
    """Such as "In the line: 4 units. Guns behind: X Corps guns." """
    by_duty: dict[str, list[Any]] = {}
    for unit in units:
        if unit.id in duties:
            by_duty.setdefault(duties[unit.id], []).append(unit)
    largest_first = sorted(by_duty.items(), key=lambda pair: -len(pair[1]))
    return " ".join(f"{capital(duty)}: {names(group)}." for duty, group in largest_first)
