"""M13: rolling the melees that are due, and applying the results."""

from dataclasses import dataclass, field

from lab.engine.dice import Dice
from lab.engine.state import Report
from lab.rules.realtime.simulation import losses
from lab.rules.realtime.simulation.combat import MeleeOdds, assess, exact
from lab.rules.realtime.simulation.melee import attackers_of
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.retreat import advance, escape_hex, escape_range, fall_back, retreat_hex
from lab.rules.realtime.simulation.state import RealTimeState, Unit
from lab.rules.realtime.simulation.table import RESULTS


@dataclass
class _Round:
    cell: int
    odds: MeleeOdds
    attackers: list[Unit]
    defenders: list[Unit]
    roll: int
    result: str
    # The units that were lost, surrendered, weakened, escaped, retreated, stood or advanced.
    fates: dict[str, list[Unit]] = field(default_factory=dict)
    # What each of the weakened lost.
    points: dict[str, int] = field(default_factory=dict)
    # Guns and leaders, each with its fate unless it gets away.
    overrun: list[tuple[Unit, str]] = field(default_factory=list)

    def note(self, fate: str, unit: Unit) -> None:
        self.fates.setdefault(fate, []).append(unit)


def due(state: RealTimeState, seconds: int) -> list[int]:
    return sorted(cell for cell, melee in state.melees.items() if melee.timer >= seconds)


def resolve(positions: Positions, dice: Dice) -> list[Report]:
    """All rolls use the state before any of them. Then come losses, retreats and advances, in that order."""
    state = positions.state
    rounds = [
        r for cell in due(state, positions.ground.params.melee_seconds) if (r := _roll(positions, cell, dice))
    ]
    for fight in rounds:
        state.melees[fight.cell] = state.melees[fight.cell]._replace(timer=0)
        _take_losses(positions, fight)
    retreated: set[str] = set()
    for fight in rounds:
        _retreat(positions, fight, retreated)
    for fight in rounds:
        _escape(positions, fight)
    for fight in rounds:
        for unit in advance(positions, fight.cell):
            fight.note("advanced", unit)
        if fight.cell not in positions.stacks[fight.defenders[0].side]:
            del state.melees[fight.cell]
    return [] if positions.ground.setting.quiet else [_report(positions, fight) for fight in rounds]


def _roll(positions: Positions, cell: int, dice: Dice) -> _Round | None:
    attackers = [unit for unit in attackers_of(positions, cell) if unit.in_command]
    if not attackers:
        return None
    defenders = positions.units(positions.state.melees[cell].defender, cell)
    odds = assess(positions, attackers, cell)
    results = positions.ground.table.results[odds.column]
    roll = dice.roll(
        len(results), positions.state.time, "M13", *(unit.id for unit in (*attackers, *defenders))
    )
    return _Round(cell, odds, attackers, defenders, roll, results[roll - 1])


def _take_losses(positions: Positions, fight: _Round) -> None:
    params, result = positions.ground.params, fight.result
    lost = list(fight.defenders) if result in ("DE", "EX") else []
    if result in ("AE", "EX"):
        lost.append(min(fight.attackers, key=lambda unit: unit.strength))
    for unit in lost:
        _defeat(positions, fight, unit, "lost", params.defeat_points if params.step_losses else unit.strength)
    if params.step_losses and result in ("AR", "DR"):
        _wear(positions, fight, fight.attackers if result == "AR" else fight.defenders, params.retreat_points)
    in_fort = positions.ground.fort_cover[fight.defenders[0].side][fight.cell]
    if params.step_losses and result in ("DR", "DE") and in_fort:
        _wear(positions, fight, fight.attackers, params.assault_points)


def _wear(positions: Positions, fight: _Round, units: list[Unit], points: int) -> None:
    """M22: from the strongest infantry or cavalry, and never its last point."""
    now = [positions.state.units[u.id] for u in units if u.fights and u.id in positions.state.units]
    if now and (unit := max(now, key=lambda unit: unit.strength)).strength > 1 and points:
        _weaken(positions, fight, unit, min(points, unit.strength - 1))


def _weaken(positions: Positions, fight: _Round, unit: Unit, points: int) -> None:
    losses.take(positions, unit.id, points)
    fight.note("weakened", unit)
    fight.points[unit.id] = points


def _defeat(positions: Positions, fight: _Round, unit: Unit, fate: str, points: int) -> None:
    now = positions.state.units.get(unit.id)
    if now and escape_range(positions.ground.params, unit):
        fight.overrun.append((unit, fate))
    elif now and unit.fights and now.strength > points:
        _weaken(positions, fight, unit, points)
    else:
        _destroy(positions, fight, unit, fate)


def _destroy(positions: Positions, fight: _Round, unit: Unit, fate: str) -> None:
    fight.note(fate, unit)
    if fight.points.pop(unit.id, None):
        fight.fates["weakened"] = [other for other in fight.fates["weakened"] if other.id != unit.id]
    if now := positions.state.units.get(unit.id):
        losses.take(positions, unit.id, now.strength)


def _retreat(positions: Positions, fight: _Round, retreated: set[str]) -> None:
    state, params = positions.state, positions.ground.params
    repulsed = fight.result in ("AR", "AE")
    beaten = fight.attackers if repulsed else [] if fight.result == "ST" else fight.defenders
    overwhelmed = fight.result in ("DE", "EX") or (
        fight.result == "DR" and fight.odds.attack >= exact(params.surrender_odds) * fight.odds.defence
    )
    overrun = {unit.id for unit, _ in fight.overrun}
    left = [unit for unit in beaten if unit.id in state.units and unit.id not in overrun]
    # Infantry and cavalry go first: guns and leaders may then join them inside enemy ZOC.
    for unit in sorted(left, key=lambda unit: not unit.fights):
        if repulsed:
            state.halt(unit.id, attacking=None, attacks_from=state.time + params.repulse_seconds)
        if unit.id in retreated:
            fight.note("retreated", unit)
        elif (cell := retreat_hex(positions, unit)) is not None:
            fall_back(positions, unit.id, cell)
            retreated.add(unit.id)
            fight.note("retreated", unit)
        elif overwhelmed:
            _defeat(positions, fight, unit, "surrendered", unit.strength)
        else:
            fight.note("stood", unit)


def _escape(positions: Positions, fight: _Round) -> None:
    """Once the infantry has gone back, guns and leaders can see whom to go with."""
    for unit, fate in fight.overrun:
        if (refuge := escape_hex(positions, unit)) is None:
            _destroy(positions, fight, unit, fate)
        else:
            fall_back(positions, unit.id, refuge)
            fight.note("escaped", unit)


def result_words(params: RealTimeParams) -> dict[str, str]:
    if not params.step_losses:
        return RESULTS
    heavy, light = params.defeat_points, params.retreat_points
    return RESULTS | {
        "AE": f"the weakest attacker loses {heavy} and the attackers retreat",
        "AR": f"the attackers lose {light} and retreat",
        "DR": f"the defenders lose {light} and retreat",
        "EX": f"each defender loses {heavy} and retreats, and the weakest attacker loses {heavy}",
        "DE": f"each defender loses {heavy} and retreats",
    }


def _report(positions: Positions, fight: _Round) -> Report:
    ground, odds = positions.ground, fight.odds
    side = fight.attackers[0].side
    text = (
        f"{ground.setting.sides[side].name} attacked {ground.board.describe(fight.cell)} at {odds.column} "
        f"and rolled {fight.roll}: {result_words(ground.params)[fight.result]}."
    )
    for fate in ("lost", "surrendered", "weakened", "escaped"):
        if fight.fates.get(fate):
            text += f" {fate.capitalize()}: {', '.join(unit.name for unit in fight.fates[fate])}."
    return ground.report(
        positions.state.time,
        "melee",
        text,
        fight.cell,
        ground.sides,
        rule="M13",
        side=side,
        attackers=[share.to_data() for share in odds.attackers],
        defenders=[share.to_data() for share in odds.defenders],
        attack=float(odds.attack),
        defence=float(odds.defence),
        column=odds.column,
        table=ground.table.die,
        roll=fight.roll,
        result=fight.result,
        fates={
            fate: [
                {"unit": u.id, "name": u.name}
                | ({"points": fight.points[u.id]} if fate == "weakened" else {})
                for u in units
            ]
            for fate, units in sorted(fight.fates.items())
            if units
        },
    )
