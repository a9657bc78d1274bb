"""A general's first step: giving the scenario's plan to the formations that have no directive."""

from collections.abc import Sequence

from lab.engine.directives import followers
from lab.engine.orders import REJOIN, Order
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.directives import Directive

_PITCHED_KM = 0.75


def is_pitched(view: View) -> bool:
    """Whether the hexes are so small that the armies start within a few of each other and of the prizes.

    To be near is then no alarm, and there is no room to improve on the plan's lines and hours.
    """
    return view.board.hex_km < _PITCHED_KM


def plan_to_give(view: View, units: Sequence[Piece]) -> tuple[list[Order], dict[str, Directive]]:
    """The orders for these units' formations, and the side's directives as they will then stand.

    Units that a person had ordered on their own are taken back into their formations.
    """
    side, chain, table = str(view.side), view.rules.setting.chain, dict(view.known.directives)
    his, orders = {unit.id for unit in units}, []
    if strays := sorted(his.intersection(unit for each in table.values() for unit in each.detached)):
        orders.append(Order("", REJOIN, side=side, units=strays))
    directed = {unit.id for members in followers(chain, units, table.values()).values() for unit in members}
    idle = {name for unit in units if unit.id not in directed for name in chain.of(unit)}
    if not idle:
        return orders, table
    taken = {
        name for u in view.pieces if u.side == side and u.id not in his - directed for name in chain.of(u)
    }
    wanted = idle - taken - {each.formation for each in table.values()}
    rank = max((each.rank for each in table.values()), default=0)

    def sequence(directive: Directive) -> tuple[bool, int]:
        """What begins now replaces what waits, and what a formation is told replaces what its parts were."""
        depth = len(chain.upward(side, directive.formation)) + bool(directive.units)
        return directive.is_conditional, 0 if directive.is_conditional else depth

    for directive in sorted((each for each in view.plan if each.formation in wanted), key=sequence):
        reason = directive.reason or "It is the scenario's plan."
        directive = directive._replace(purpose="plan", reason=reason)
        if directive.after not in table:
            directive = directive._replace(after="")
        if directive.units and not (directive := _with_units(directive, his)).units:
            continue
        orders.append(Order.direct(side, directive.formation, directive.kind, **directive.arguments()))
        now = not directive.when and not directive.after and (directive.start or 0) <= view.time
        rank += 1
        table[directive.id] = directive._replace(
            began=view.time if now else None, rank=rank, gained_at=view.time
        )
    return orders, table


def _with_units(directive: Directive, living: set[str]) -> Directive:
    return directive._replace(units=tuple(unit for unit in directive.units if unit in living))
