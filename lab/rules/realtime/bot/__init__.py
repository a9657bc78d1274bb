"""The shipped bot. It keeps no memory, so a loaded or rewound game plays on as it would have."""

from lab.core.orders import Order
from lab.core.view import View
from lab.rules.realtime.bot import attack, dash, defence, march, rail, support
from lab.rules.realtime.bot.staff import Staff, is_time_to_think


def general(view: View) -> list[Order]:
    """Each duty, from the most pressing down, takes the units that it needs from those still free."""
    if not view.side or not is_time_to_think(view):
        return []
    staff = Staff(view, view.side)
    defence.garrison(staff)
    dash.dash(staff)
    attack.attack(staff)
    defence.fall_back(staff)
    rail.guard(staff)
    defence.commit_reserves(staff)
    rail.raid(staff)
    march.to_the_fight(staff)
    march.advance(staff)
    defence.stand(staff)
    support.serve_guns(staff)
    support.lead(staff)
    return staff.orders
