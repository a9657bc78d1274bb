"""How a student's mission went, beside the historical record."""

from typing import NamedTuple

import numpy as np

from lab.core.muster import along
from lab.core.placements import Mission
from lab.core.view import View


class Debrief(NamedTuple):
    achieved: bool
    lines: list[str]


def debrief(mission: Mission, start: View, end: View) -> Debrief:
    grid = end.board.grid
    before, after = (
        [u for u in view.pieces if (u.side, u.formation) == (mission.side, mission.formation)]
        for view in (start, end)
    )
    target = grid.cell(end.board.hex_at(lon=mission.target[0], lat=mission.target[1]))
    cells = [(unit.at, unit.strength) for unit in after if unit.at is not None]
    arrived = sum(strength for cell, strength in cells if grid.distance(cell, target) <= mission.radius)
    whole = sum(unit.strength for unit in before)
    lines = [
        f"Of the {whole} strength that you started with, {sum(unit.strength for unit in after)} is left and "
        f"{arrived} is in the goal area. The goal needed {np.ceil(mission.share * whole):.0f}."
    ]
    recorded = mission.own_record
    if cells and recorded:
        centre = np.average(grid.centres[[cell for cell, _ in cells]], axis=0, weights=[s for _, s in cells])
        km = np.hypot(*(along(grid.to_plane(recorded[0].line), np.linspace(0, 1, 21)) - centre).T).min()
        lines.append(
            f"You ended {km:.0f} km from where it really stood ({mission.record_date}), drawn dashed."
        )
    return Debrief(
        arrived >= mission.share * whole,
        lines + [f"In history: {mission.record_text}"] * bool(mission.record_text),
    )
