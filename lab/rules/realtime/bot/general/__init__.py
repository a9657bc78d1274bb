"""The general. His only memory is his directives, so a loaded or rewound game plays on as it would have."""

from lab.rulekit import Order, View
from lab.rules.realtime.bot.general import defence, front, offence, rear, retreat
from lab.rules.realtime.bot.general.headquarters import Headquarters

_THINKS_EVERY = 20


def general(view: View, *, steadfast: bool = False) -> list[Order]:
    """Each concern, from the most pressing down, takes the formations that it needs from those still free."""
    elapsed = view.time - view.rules.setting.start_time
    if not view.side or (elapsed % _THINKS_EVERY >= view.rules.bot_interval and view.known.directives):
        return []
    hq = Headquarters(view)
    retreat.save_the_army(hq, steadfast=steadfast)
    offence.send_attackers(hq)
    defence.garrison(hq)
    defence.man_the_walls(hq)
    rear.guard_railway(hq)
    defence.strike_intruders(hq)
    front.hold_front(hq)
    offence.advance(hq)
    rear.use_cavalry(hq)
    defence.stand(hq)
    return hq.orders


def steadfast_general(view: View) -> list[Order]:
    return general(view, steadfast=True)
