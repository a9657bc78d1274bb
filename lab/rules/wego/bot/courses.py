"""The strategist: the courses that he weighs against the general's, and what a position is worth."""

from lab.command.strategist import Strategist
from lab.rulekit import Order, View
from lab.rules.wego.bot.allotment import Allotment
from lab.rules.wego.bot.appraisal import Appraisal
from lab.rules.wego.bot.command import Command
from lab.rules.wego.bot.general import commander
from lab.rules.wego.bot.situation import Situation

_PERIOD, _HORIZON, _WORLDS = 8, 7, 2
# The turns for which the general may not undo an offensive.
_BINDS = 4
# In points: a unit of strength while there is time to use it, and the same within so many hexes of a point.
_STRENGTH, _NEAR_HEXES = 0.15, 4


def careful_commander(view: View) -> list[Order]:
    return commander(view, garrisons=True)


def options(view: View) -> list[list[Order]]:
    """Attacks on strong points are given up or, unless he leads, all that can be spared go for one point."""
    appraisal = Appraisal(view)
    if not view.directives:
        # The general has yet to give the plan, so the courses are laid over what he is about to do.
        appraisal = Appraisal(appraisal.once_given(o for o in careful_commander(view) if o.is_to_formation))
    defence, offensive = Command(appraisal), Command(appraisal)
    Allotment(defence, {}).stand_fast(_PERIOD)
    allotment = Allotment(offensive, {})
    # Before anything has been seen every point looks open, so the plan's own attacks come first.
    untried = not view.directives and any(each.kind == "attack" for each in view.plan)
    if allotment.to_take and not untried and appraisal.lead <= 0:
        allotment.mass_on(max(allotment.to_take, key=allotment.promise), _BINDS)
    return [command.orders for command in (defence, offensive) if command.orders]


def value(view: View, side: str) -> float:
    """The lead to expect at the end, from the points, the strength left and who is near each point."""
    if view.outcome:
        return 2 * view.outcome.score[side] - sum(view.outcome.score.values())
    situation = Situation(View(view.rules, view.known, side, [], {}))
    own, enemy = situation.army, situation.known.ground_units(situation.enemy)
    time_left = min(1, situation.turns_left / _HORIZON)
    total = situation.lead + _STRENGTH * time_left * (
        situation.strength_of(own) - situation.strength_of(enemy)
    )
    prize = situation.params.points_at_end + situation.params.points_per_turn * situation.turns_left / 2
    for cell in (*situation.held, *situation.wanted):
        near = situation.within[cell, _NEAR_HEXES]
        ours, theirs = (situation.strength_of([u for u in army if u.at in near]) for army in (own, enemy))
        attack, defence, sign = (ours, theirs, 1) if cell in situation.wanted else (theirs, ours, -1)
        total += (
            sign
            * prize
            * situation.value(cell)
            * time_left
            * attack**2
            / (attack**2 + (2 * defence + 4) ** 2)
        )
    return total


strategist = Strategist(
    careful_commander, options, value, horizon=_HORIZON, worlds=_WORLDS, margin=0, period=_PERIOD, delay=1
)
