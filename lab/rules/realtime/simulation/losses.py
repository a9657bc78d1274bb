"""M22: strength that is lost."""

from lab.rules.realtime.simulation.morale import formation_key
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import Losses


def take(positions: Positions, unit_id: str, points: int) -> None:
    """Take strength from a unit, which is removed with its last point, and give the enemy the score."""
    ground, state, unit = positions.ground, positions.state, positions.state.units[unit_id]
    if points == unit.strength:
        positions.remove(unit_id)
    else:
        state.change(unit_id, strength=unit.strength - points, lost=unit.lost + points)
    tally = state.tallies[victor := ground.enemy[unit.side]]
    state.tallies[victor] = tally._replace(score=tally.score + points)
    if ground.params_of(unit).shaken_at:
        key = formation_key(ground, unit)
        record = state.losses.get(key) or Losses(unit.side)
        state.losses[key] = record._replace(lost=record.lost + points)
