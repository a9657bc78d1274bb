"""M17: the counter, the other ways to win, and the end of the game."""

from lab.engine.state import Outcome, Report
from lab.rules.realtime.simulation.combat import exact
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import RealTimeState


def holders(positions: Positions) -> set[str]:
    """The sides that stand on enough of their objectives."""
    return {
        side
        for side, cells in positions.ground.objectives.items()
        if cells and value_held(positions, side) >= positions.ground.side_params[side].objectives_to_hold
    }


def objectives_held(positions: Positions, side: str) -> set[int]:
    """The objectives that have not lapsed, and on which a unit stands that may take them."""
    terms, cells = positions.ground.terms, positions.stacks[side].keys() & positions.ground.objectives[side]
    return {
        cell
        for cell in cells
        if terms.is_open(positions.state.deadlines, side, cell)
        and any(terms.may_take(unit, cell) for unit in positions.units(side, cell))
    }


def value_held(positions: Positions, side: str) -> int:
    if positions.ground.terms.are_plain:
        return len(positions.stacks[side].keys() & positions.ground.objectives[side])
    return sum(positions.ground.terms.value(side, cell) for cell in objectives_held(positions, side))


def _keep_deadlines(positions: Positions) -> list[Report]:
    ground, state = positions.ground, positions.state
    for side in ground.sides:
        for cell in sorted(objectives_held(positions, side)):
            ground.terms.note_taken(state.deadlines, side, cell)
    return ground.terms.lapse(state.deadlines, state.time)


def count(positions: Positions, held_throughout: set[str]) -> list[Report]:
    ground, state = positions.ground, positions.state
    reports = _keep_deadlines(positions) if ground.terms.timed else []
    for side in ground.sides:
        tally = state.tallies[side]
        held = tally.held + 1 if side in held_throughout else max(0, tally.held - 1)
        if held != tally.held:
            state.tallies[side] = tally._replace(held=held)
        if held == 1 and tally.held == 0:
            text = (
                f"{ground.setting.sides[side].name} took {goal_words(ground, side)}, "
                f"and must keep {'it' if ground.side_params[side].objectives_to_hold == 1 else 'them'} "
                f"for {ground.side_params[side].hold_seconds} s to win."
            )
            reports.append(ground.report(state.time, "objective", text, None, ground.sides, side=side))
    wins = [(side, how) for side in ground.sides if (how := _how_won(ground, state, side))]
    winner: str | None
    if len(wins) == 1:
        winner, reason = wins[0][0], f"{ground.setting.sides[wins[0][0]].name} {wins[0][1]}"
    elif wins:
        winner, reason = None, "Both sides reached their goal in the same second"
    elif state.time >= ground.params.time_limit:
        winner, reason = _at_time_limit(positions)
    else:
        return reports
    state.outcome = Outcome(winner, reason, {side: state.tallies[side].score for side in ground.sides})
    return [*reports, ground.verdict(state.time, winner, reason)]


def verdict(ground: Ground, state: RealTimeState) -> str:
    """Decisive unless the loser has saved his army: kept it alive and in supply, or off the board."""
    if not ground.params.decisive_losses or state.outcome is None or state.outcome.winner is None:
        return ""
    saved, whole = saved_strength(ground, state, ground.enemy[state.outcome.winner])
    return "decisive" if whole - saved >= exact(ground.params.decisive_losses) * whole else "marginal"


def saved_strength(ground: Ground, state: RealTimeState, side: str) -> tuple[int, int]:
    """A side's strength that is neither destroyed nor out of supply, and all that it ever had."""
    away = sum(u.strength for u in (*state.waiting.values(), *state.departed.values()) if u.side == side)
    present = [unit for unit in state.units.values() if unit.side == side]
    whole = away + sum(unit.strength for unit in present) + state.tallies[ground.enemy[side]].score
    return away + sum(unit.strength for unit in present if unit.supplied), whole


def goal_words(ground: Ground, side: str) -> str:
    needed = ground.side_params[side].objectives_to_hold
    if needed > 1 and any(site.value != 1 for site in ground.terms.sites[side].values()):
        return f"objectives worth {needed}"
    return "the objective" if needed == 1 else f"{needed} objectives"


def _how_won(ground: Ground, state: RealTimeState, side: str) -> str | None:
    params, tally = ground.side_params[side], state.tallies[side]
    if tally.held >= params.hold_seconds:
        return f"held {goal_words(ground, side)} for {params.hold_seconds} s"
    if 0 < params.losses_to_win <= tally.score:
        return f"destroyed at least {params.losses_to_win} of the enemy's strength"
    if 0 < params.exit_to_win <= tally.exited:
        return f"brought at least {params.exit_to_win} strength out by the exits"
    return None


def _at_time_limit(positions: Positions) -> tuple[str | None, str]:
    ground, tallies, by = positions.ground, positions.state.tallies, positions.ground.params.decided_by
    if by != "default_winner":
        words, scores = {
            "objectives": (
                "holding more objectives",
                {side: value_held(positions, side) for side in ground.sides},
            ),
            "losses": ("having destroyed more", {side: tallies[side].score for side in ground.sides}),
            "exits": ("having brought more out", {side: tallies[side].exited for side in ground.sides}),
        }[by]
        leader = max(scores, key=scores.__getitem__)
        if scores[leader] > scores[ground.enemy[leader]]:
            return leader, f"Time ran out with {ground.setting.sides[leader].name} {words}"
    winner = ground.params.default_winner
    if winner is None or ground.setting.mission:
        return winner, "Time ran out"
    return winner, f"Time ran out before {ground.setting.sides[ground.enemy[winner]].name} could win"
