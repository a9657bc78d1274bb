"""M17: the counter and the end of the game."""

from lab.core.state import Outcome, Report
from lab.rules.realtime.ground import Ground
from lab.rules.realtime.positions import Positions
from lab.rules.realtime.state import Battle


def holders(at: Positions) -> set[str]:
    """The sides that stand on one of their objectives."""
    return {side for side, cells in at.ground.objectives.items() if any(c in at.stacks[side] for c in cells)}


def count(ground: Ground, state: Battle, held_throughout: set[str]) -> list[Report]:
    params, sides, reports = ground.params, ground.setting.sides, []
    for side, tally in sorted(state.tallies.items()):
        held = tally.held + 1 if side in held_throughout else max(0, tally.held - 1)
        if held != tally.held:
            state.tallies[side] = tally._replace(held=held)
        if held == 1 and tally.held == 0:
            text = (
                f"{sides[side].name} holds an objective, and wins by holding it for {params.hold_seconds} s."
            )
            reports.append(ground.report(state.time, "objective", text, None, ground.sides, side=side))
    winners = [side for side in ground.sides if state.tallies[side].held >= params.hold_seconds]
    if len(winners) == 1:
        winner, reason = (
            winners[0],
            f"{sides[winners[0]].name} held its objective for {params.hold_seconds} s",
        )
    elif winners:
        winner, reason = None, "Both sides completed their count in the same second"
    elif state.time >= params.time_limit:
        winner, reason = params.default_winner, "Time ran out"
    else:
        return reports
    state.outcome = Outcome(winner, reason, {side: state.tallies[side].score for side in ground.sides})
    return [*reports, ground.verdict(state.time, winner, reason)]
