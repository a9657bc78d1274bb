"""The general: he gives directives, each with its reason, and only when something has changed."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from lab.rulekit import Order, View
from lab.rules.wego.bot.allotment import LAST_PUSH_TURNS, Allotment
from lab.rules.wego.bot.appraisal import Appraisal
from lab.rules.wego.bot.command import DETACHMENTS, Body, Command
from lab.rules.wego.bot.deployment import deploy
from lab.rules.wego.bot.detachments import Detachments

_AIR_TURNS, _AIR_HEXES = 3, 4
# The points that a hit on the crossing must be worth.
_WORTH_BOMBING = 5
# The strength from which a fight counts in full.
_HOT = 15
# With more directives in force than this, he reviews them only once in so many turns, and on news.
_SPAN, _REVIEW_TURNS = 40, 3
_NEWS = ("objective", "morale", "released", "crossing_destroyed", "deadline")


def commander(view: View, *, garrisons: bool = False) -> list[Order]:
    """Follows the plan until it fails, guards his points, raids those left open, and masses where it pays.

    With `garrisons` he takes troops from the plan, to hold even a quiet point in strength.
    """
    if not view.side or not (garrisons or _is_due(view)):
        return []
    appraisal = Appraisal(view)
    placing = list(deploy(appraisal)) if view.setting_up else []
    command = Command(appraisal)
    if plan := list(_plan(command)):
        return [*placing, *plan, *_review(Command(Appraisal(appraisal.once_given(plan))), garrisons)]
    return [*placing, *_review(command, garrisons)]


def _is_due(view: View) -> bool:
    """The turns are counted from the end, so that one review comes as it is time to go all out."""
    directives = view.known.directives.values()
    if len(directives) <= _SPAN or (view.rules.length - view.time - LAST_PUSH_TURNS) % _REVIEW_TURNS == 0:
        return True
    latest = takewhile(lambda event: event.time == view.time, reversed(view.events))
    if view.setting_up or any(event.kind in _NEWS for event in latest):
        return True
    # A unit that follows no directive is new, strayed, or just handed over to him.
    his = [u for u in view.pieces if u.side == view.side and u.formation not in view.players_formations]
    led = {unit.id for units in view.followers().values() for unit in units}
    return not led.issuperset([unit.id for unit in his])


def _review(command: Command, garrisons: bool) -> list[Order]:
    view = command.appraisal.view
    own = {unit.id for unit in command.units}
    if strayed := sorted(own.intersection(unit for each in view.directives for unit in each.detached)):
        # He decides next turn, when he can see what they follow.
        return [Order("", "rejoin", side=view.side, units=strayed)]
    detachments = Detachments(command)
    detachments.review(garrisons=garrisons)
    allotment = Allotment(command, detachments.at)
    allotment.review()
    for body in command.bodies:
        if body.units and body.units[0].kind == "aircraft":
            _direct_aircraft(command, body)
        elif body.units and not body.troops and not body.directive:
            _direct_rear(command, body)
    _gather_strays(command)
    return command.orders


def _plan(command: Command) -> Iterator[Order]:
    """The plan's directives for the formations that have never had one, less the units of any player."""
    view, side = command.appraisal.view, command.appraisal.side
    chain, everyone = view.rules.setting.chain, [*view.pieces, *view.rules.reinforcements(view.known, side)]
    directed = {*command.following, *(unit for each in view.directives for unit in each.detached)}
    if not view.plan or all(unit.id in directed for unit in everyone if unit.side == side):
        return
    for each in (each for each in view.directives if each.began is None or each.origin is None):
        members = chain.members(everyone, side, each.formation)
        directed.update(unit.id for unit in members if not each.units or unit.id in each.units)
    placed, given = {unit.id for unit in command.units}, set[str]()
    for each in view.plan:
        members = [
            u for u in chain.members(everyone, side, each.formation) if not each.units or u.id in each.units
        ]
        his = {unit.id for unit in members if unit.formation not in view.players_formations}
        options = each.arguments() | {"purpose": "plan", "reason": each.reason or "It is the plan."}
        if each.units or len(his) < len(members):
            his &= placed
            options["units"] = sorted(his)
        if each.after not in given:
            options.pop("after", None)
        if his and his.isdisjoint(directed):
            given.add(each.id)
            yield Order.direct(side, each.formation, each.kind, **options)


def _direct_aircraft(command: Command, body: Body) -> None:
    appraisal, directive = command.appraisal, body.directive
    grid, time = appraisal.grid, appraisal.known.time
    if directive and (
        directive.until > time or (directive.purpose == "plan" and not _is_spent(command, body))
    ):
        return
    end = next(
        (cell for cell in appraisal.bridge_ends if appraisal.bombing_gain(cell) >= _WORTH_BOMBING), None
    )
    if end is not None:
        cell, reason = end, "The enemy's crossing is worth many points."
    else:
        points = [*appraisal.wanted, *appraisal.held]

        def heat(cell: int) -> float:
            """Most where the fight is in the balance."""
            near = appraisal.within[cell, 5]
            friends = sum([unit.strength for unit in appraisal.fighters if unit.at in near])
            wanted = cell in appraisal.wanted
            chance = (appraisal.chance_to_take if wanted else appraisal.chance_to_keep)(friends, cell)
            return round(chance * (1 - chance) * min(friends, appraisal.threat(cell), _HOT) + wanted / 10, 6)

        middle = grid.cols // 2 * grid.rows + grid.rows // 2
        cell = max(points or sorted(appraisal.menace) or [middle], key=heat)
        reason = f"The fight for {appraisal.name(cell)} matters most."
        # Sent to the crossing's own hex, they would bomb it.
        if cell in appraisal.bridge_ends:
            cell = next(near for near in grid.neighbours[cell] if near not in appraisal.bridge_ends)
    now = grid.cell(directive.to) if directive and directive.to else None
    if (
        now is None
        or appraisal.distance(now, cell) > _AIR_HEXES
        or (now in appraisal.bridge_ends) != (end is not None)
    ):
        command.direct(body.units, "attack", "support", reason, to=cell, until=time + _AIR_TURNS)


def _is_spent(command: Command, body: Body) -> bool:
    """Whether aircraft were sent against a crossing that has since fallen."""
    appraisal, to = command.appraisal, body.directive and body.directive.to
    sites = (site for site in appraisal.setting.sites if site.kind == "crossing")
    return any(to in (site.at, site.toward) for site in sites) and not appraisal.bridge_ends


def _direct_rear(command: Command, body: Body) -> None:
    command.direct(body.units, "reserve", "rear", "It has no troops to fight with.")


def _gather_strays(command: Command) -> None:
    """Units back from a detachment, or newly arrived, are given what their formation is doing."""
    renewed = {o.args.get("formation") for o in command.orders if o.args.get("purpose") not in DETACHMENTS}
    grid = command.appraisal.grid
    for body in command.bodies:
        directive = body.directive
        if directive is None or body.name in renewed:
            continue
        following = [(unit, command.following.get(unit.id)) for unit in body.units]
        strays = [
            u
            for u, d in following
            if not d or (d.rank < directive.rank and d.hexes[-1:] != directive.hexes[-1:])
        ]
        if strays and directive.purpose != "plan":
            where: dict[str, Any] = {"line": [grid.cell(h) for h in directive.line]}
            if directive.to:
                where = {
                    "to": grid.cell(directive.to),
                    "via": [grid.cell(h) for h in directive.via[directive.passed :]],
                }
            reason = "It gathers in its units."
            command.direct(
                body.units, directive.kind, directive.purpose, reason, press=directive.press, **where
            )
