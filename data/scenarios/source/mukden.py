"""Build mukden.json from data/geo: python data/scenarios/source/mukden.py"""

from datetime import datetime
from pathlib import Path

import numpy as np
from manchuria import TUNED, army_zones, board, deploy, divide, fortify, period, stage
from mukden_plans import japanese_plan, russian_plan
from mukden_record import add_record

import lab

HERE = Path(__file__).parent
# No man's land, as (lon, lat).
FRONT = (
    (122.6, 41.50), (122.95, 41.53), (123.05, 41.538), (123.2, 41.555), (123.3, 41.573), (123.5, 41.569),
    (123.6, 41.56), (123.72, 41.52), (123.9, 41.49), (124.2, 41.385), (124.5, 41.38),
)  # fmt: skip
# Russia kept out of neutral Xinmin and the country beyond the Liao.
RUSSIAN_WEST = ((41.5, 122.72), (41.8, 122.85), (42.0, 123.05), (42.35, 123.3))
ACCURACY = "Reconstructed. Its place is good to about 6 km, or 10 on the wings; the rest is approximate"


def winter_lines(scenario: lab.Scenario) -> None:
    fortify(scenario, period("forts"))
    divide(scenario, FRONT)
    grid = scenario.board.grid
    lon, lat = grid.to_lon_lat(grid.centres).T
    east = lon > np.interp(lat, np.array(RUSSIAN_WEST)[:, 0], np.array(RUSSIAN_WEST)[:, 1])
    scenario.set_zone("russia", scenario.zones["russia"] & grid.hex_set(east))


def mukden() -> lab.Scenario:
    scenario = stage(
        board((122.6, 41.15, 124.5, 42.35)),
        "Mukden 1905",
        "20 February 1905. Three Russian armies hold a fortified line on the Sha, fed by one railway. "
        "The bots follow Oyama's and Kuropatkin's plans, reconstructed.",
        (
            "Hold Mukden for 90 seconds before the clock reaches 21:00. The Sha forts are too strong to "
            "rush. Nogi's Third Army stands beyond the Russian right: march it north by road, with its guns. "
            "Cavalry that takes the depot at Xinmin will keep it fed, and a cut in the railway north of the "
            "city starves the Russian front.",
            "Keep Mukden until the clock reaches 21:00. Your line on the Sha is strong, but its western end "
            "is open and everything you eat comes down one railway. Find Nogi with your cavalry, and keep "
            "reserves, with leaders, to meet him. If the city cannot be kept, bring the army north into "
            "supply: that makes a defeat marginal.",
        ),
        datetime(1905, 2, 20),
    )
    scenario.params.update(TUNED)
    winter_lines(scenario)
    ground = scenario.board
    deploy(scenario, HERE / "mukden_units.csv", ACCURACY)
    scenario.add_objective(ground.find("Mukden"), attacker="japan", name="Mukden")
    note = "Our reconstruction: the neutral railhead and market that Nogi's cavalry reached about 1 March"
    scenario.add_depot(ground.find("Xinmin"), name="Xinmin", note=note)
    note = "Our reconstruction: the Yalu Army was fed by cart from Korea, and not by the railway"
    scenario.add_supply(ground.find("Jianchang"), side="japan", name="Jianchang", note=note)
    army_zones(scenario)
    japanese_plan(scenario)
    russian_plan(scenario)
    # Reconstructed. Kuropatkin took the army that came out of the eastern hills for Nogi's.
    east = next(unit.at for unit in scenario.units.values() if unit.leader == "Kawamura")
    for side, formation in sorted({(unit.side, unit.formation) for unit in scenario.units.values()}):
        told = "russia" if side == "japan" else "japan"
        scenario.expect_formation(told, formation, east if formation == "Third Army" else None)
    scenario.add_event(
        "Dust storm",
        at="1905-03-09 08:00",
        lasts=25,
        weather="dust storm",
        surprise=True,
        message="A gale from the south fills the air with dust. The day is recorded; the hours are ours.",
    )
    add_record(scenario)
    return scenario


if __name__ == "__main__":
    print(mukden().save(HERE.parent / "mukden.json"))
