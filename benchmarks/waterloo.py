"""How the bots play a Waterloo: python -m benchmarks.waterloo [first seed] [games]"""

import sys
import time
from statistics import median

import lab
from tests.waterloo import CREST, FARMS, PLACES, waterloo

_SAMPLE_MINUTES = 30


def play(scenario: lab.Scenario, seed: int) -> dict[str, float | None]:
    """Each measure of one game. An hour is None if the thing never happened."""
    assert scenario.calendar
    game, grid, began = (
        lab.Game(scenario, seed, list(scenario.sides)),
        scenario.board.grid,
        time.process_time(),
    )
    first = game.rules.strengths(game.view().known)
    hours: dict[str, float | None] = {}
    while not game.outcome:
        game.step(round(_SAMPLE_MINUTES / scenario.calendar.minutes_per_step))
        now, units = scenario.calendar.date(game.time), list(game.view().known.units.values())
        french = {grid.hex(u.at) for u in units if u.side == "french" and u.kind == "infantry"}
        prussians = {grid.hex(u.at) for u in units if u.contingent == "Prussians"}
        events = {
            **{f"French infantry in {name}": PLACES[name] in french for name in (*FARMS, "Mont-Saint-Jean")},
            "French infantry on the ridge": any(where.row <= CREST for where in french),
            "Prussians on the field": bool(prussians),
            "Prussians next to Plancenoit": any(
                scenario.board.distance(h, PLACES["Plancenoit"]) <= 1 for h in prussians
            ),
            "Prussians in Plancenoit": PLACES["Plancenoit"] in prussians,
        }
        for name, holds in events.items():
            hours[name] = hours.get(name) or (now.hour + now.minute / 60 if holds else None)
    last = game.rules.strengths(game.view().known)
    return {
        **hours,
        "French win": 1 if game.outcome.winner == "french" else None,
        **{f"{side.capitalize()} lose, %": 100 * (1 - last[side] / first[side]) for side in first},
        "CPU seconds": time.process_time() - began,
    }


def main(first_seed: int = 101, games: int = 20) -> None:
    for rules in ("realtime", "wego"):
        scenario = waterloo(rules)
        played = [play(scenario, seed) for seed in range(first_seed, first_seed + games)]
        print(f"{rules}: games in which it happened, and the least, median and most hour or value")
        for name in played[0]:
            values = [value for game in played if (value := game[name]) is not None]
            spread = f"{min(values):5.1f} {median(values):5.1f} {max(values):5.1f}" if values else ""
            print(f"  {name:36} {len(values):3} {spread}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
