"""The chance of winning along a game, from a study of continuations at several of its moments."""

from itertools import pairwise

from lab.base.words import possessive
from lab.study.findings import Finding
from lab.study.standings import Standings


def along_the_game(study: Standings) -> list[Finding]:
    """The moments that have finished games. Any other kind of study has none."""
    return [each for each in study.findings() if each.case.moment is not None and each.results]


def turning_point(moments: list[Finding]) -> str:
    """A sentence on where the chance of the side that won, or else of the first, rose most."""
    if len(moments) < 2:
        return "Too few moments have been played to tell where it was decided."
    played = moments[0].case.played
    side = (played and played.winner) or next(iter(moments[0].sides))
    steps = [
        (change.wins, before, after)
        for before, after in pairwise(moments)
        for change in after.against(before)
        if change.side == side and change.wins.value > 0
    ]
    chance = f"{possessive(moments[0].sides[side].name)} chance of winning"
    if not steps:
        rate = moments[0].rate(side).value
        start = f"{chance} was {'already ' * (rate > 0.5)}{rate:.0%} at {moments[0].case.title}"
        return f"There was no turning point: {start}{', and never rose' * (rate < 1)}."
    rise, before, after = max(steps, key=lambda step: (step[0].clear, step[0].value))
    return (
        f"It turned most between {before.case.title} and {after.case.title}: {chance} went "
        f"from {before.rate(side).value:.0%} to {after.rate(side).value:.0%}."
    ) + " With so few games, that step may be chance." * (not rise.clear)
