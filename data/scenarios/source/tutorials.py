"""Build tutorial.json and tutorial-turns.json from data/geo: python data/scenarios/source/tutorials.py"""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from bain_tsagan import JAPAN, SOVIET, valley
from manchuria import board, deploy, expect_enemy, stage
from mukden import winter_lines

import lab

HERE = Path(__file__).parent
INVENTED = "An invented unit"
# Each unit's id, kind, card, name, hex, and the part of its side's force that it is in.
ATTACKERS = (
    ("su-hq", "hq", "", "Battle group staff", (7, 11), ""),
    ("su-supply", "supply", "", "Supply column", (8, 11), ""),
    ("su-rifles-1", "infantry", "", "1st Rifle Company", (7, 9), "Rifle battalion"),
    ("su-rifles-2", "infantry", "", "2nd Rifle Company", (8, 10), "Rifle battalion"),
    ("su-rifles-3", "infantry", "", "3rd Rifle Company", (9, 10), "Rifle battalion"),
    ("su-rifles-4", "infantry", "", "4th Rifle Company", (5, 11), "Rifle battalion"),
    ("su-tanks-1", "tank", "BT-5", "1st Tank Company", (8, 9), "Tank battalion"),
    ("su-tanks-2", "tank", "BT-5", "2nd Tank Company", (9, 9), "Tank battalion"),
    ("su-tanks-3", "tank", "BT-5", "3rd Tank Company", (10, 9), "Tank battalion"),
    ("su-guns-1", "artillery", "", "1st Battery", (7, 10), "Artillery"),
    ("su-guns-2", "artillery", "", "2nd Battery", (6, 10), "Artillery"),
    ("su-cars", "armoured_car", "BA-10", "Armoured cars", (12, 10), ""),
    ("su-air", "aircraft", "", "Air flight", None, ""),
)
DEFENDERS = (
    ("jp-hq", "hq", "", "Detachment staff", (8, 2), ""),
    ("jp-supply", "supply", "", "Supply section", (9, 1), ""),
    ("jp-foot-1", "infantry", "", "1st Company", (7, 4), ""),
    ("jp-foot-2", "infantry", "", "2nd Company", (8, 5), ""),
    ("jp-horse", "cavalry", "", "Cavalry squadron", (6, 4), ""),
    ("jp-anti-tank", "artillery", "anti-tank gun", "Anti-tank guns", (7, 3), ""),
    ("jp-guns", "artillery", "", "Field battery", (8, 3), ""),
)


def tutorial() -> lab.Scenario:
    scenario = stage(
        board((123.03, 41.44, 123.60, 41.69)),
        "Tutorial: the junction",
        "An invented action on real ground, to learn the controls.",
        (
            "Take the junction at Sujiatun (the star) and hold it for 90 seconds.",
            "Keep the junction at Sujiatun until the clock reaches 7:00.",
        ),
        datetime(1905, 3, 1),
    )
    scenario.params["time_limit"] = 420
    winter_lines(scenario)
    kept = [scenario.board.find(name) for name in ("Linshengpu", "Shahepu")]
    scenario.sites = [
        s
        for s in scenario.sites
        if s.side == "russia" and any(scenario.board.distance(s.at, h) <= 1 for h in kept)
    ]
    deploy(scenario, HERE / "tutorial_units.csv", "A real unit, in an invented position")
    scenario.add_objective(scenario.board.find("Sujiatun"), attacker="japan", name="Sujiatun")
    scenario.set_plan("japan", "Second Army", map(scenario.board.find, ("Lidarentun", "Suhupu", "Sujiatun")))
    expect_enemy(scenario)
    guide_to_the_junction(scenario)
    return scenario


def guide_to_the_junction(scenario: lab.Scenario) -> None:
    step, army = partial(scenario.add_guide_step, "japan"), "Second Army"
    star, fort, village = map(scenario.board.find, ("Sujiatun", "Linshengpu", "Suhupu"))
    step("read", "You command the orange army. Take Sujiatun, the star, and hold it for 90 seconds.", at=star)
    text = "You see only the enemies near your own units, so send the cavalry ahead."
    step("order", text, troops="jp-1c", order="move", at=village)
    step("play", "Nothing moves until the clock runs. The guide will stop it for you.", lasts=15)
    step("read", "A fort guards the railway, and doubles its defenders. Go round it, to the west.", at=fort)
    text = "A directive tells a whole formation what to do, and its units work out how."
    step("directive", text, troops=army, order="advance", at=village)
    text = "Roads are quick, and guns are slow. To hurry the clock, choose a speed at the top."
    step("play", text, troops=army, until="near", at=village, lasts=90)
    text = "You are past the fort. Attack the junction from its open side."
    step("directive", text, troops=army, order="attack", at=star)
    step("play", "Units that meet fight a round every 20 seconds.", until="fight")
    step("read", "Each fight is in the log, where Why? shows its odds and its die.", tab="Log")
    step("play", "The army goes on attacking until it is in.", troops=army, until="taken", at=star)
    text = "The junction is yours. Now keep it, for the enemy may come back."
    step("directive", text, troops=army, order="hold", at=star)
    step("play", "The bar at the top counts your 90 seconds.")


def tutorial_turns() -> lab.Scenario:
    ground = valley((118.55, 47.785, 118.71, 47.88), stream=False)
    briefings = (
        "Hold Fui height (the star) when the last turn ends. Japan scores for each tank unit that you lose.",
        "Keep Fui height for twelve turns, and destroy what tanks you can.",
    )
    sides = {
        "soviet": lab.Side(edge="south", name="Soviet", colour=SOVIET, briefing=briefings[0]),
        "japan": lab.Side(edge="north", name="Japan", colour=JAPAN, briefing=briefings[1]),
    }
    description = "An invented action on real ground, to learn the turn rules."
    scenario = lab.Scenario(ground, "wego", sides, name="Tutorial: the height", description=description)
    scenario.params["turns"] = 12
    scenario.calendar = lab.Calendar(start=datetime(1939, 7, 10, 7), minutes_per_step=34)
    for side, force, units in (("soviet", "Battle group", ATTACKERS), ("japan", "Detachment", DEFENDERS)):
        for key, kind, card, name, at, _ in units:
            labels: dict[str, Any] = {"name": name, "formation": force, "size": "company", "note": INVENTED}
            labels |= {"card": card} if card else {}
            scenario.add_unit(key, side=side, kind=kind, at=at, **labels)
        for part in filter(None, dict.fromkeys(unit[-1] for unit in units)):
            members = [unit[0] for unit in units if unit[-1] == part]
            scenario.add_formation(part, side=side, parent=force, units=members)
    hexes = [(col, row) for col in range(ground.cols) for row in range(ground.rows)]
    scenario.set_zone("soviet", [(col, row) for col, row in hexes if row >= 9 and col >= 4])
    scenario.set_zone("japan", [(col, row) for col, row in hexes if row <= 5 and col >= 4])
    height = ground.find("Fui height")
    scenario.add_objective(height, attacker="soviet", name="Fui height")
    scenario.add_directive("japan", "Detachment", "hold", line=[height], reason="The height must be kept.")
    scenario.add_directive("soviet", "Battle group", "attack", to=height, reason="The height must be taken.")
    scenario.expect_formation("soviet", "Detachment")
    scenario.expect_formation("japan", "Battle group")
    guide_to_the_height(scenario)
    return scenario


def guide_to_the_height(scenario: lab.Scenario) -> None:
    step, star = partial(scenario.add_guide_step, "soviet"), scenario.board.find("Fui height")
    step("read", "You command the blue force. Hold Fui height, the star, when turn 12 ends.", at=star)
    text = "Before the first turn you may place units anywhere in your zone. Close up this straggler."
    step("order", text, troops="su-rifles-4", order="place", at=(6, 9))
    text = "Each unit takes one order a turn. White hexes show how far it can go."
    step("order", text, troops="su-cars", order="move", at=(11, 6))
    text = "Aircraft wait off the map. Send yours to find the enemy."
    step("order", text, troops="su-air", order="scout", at=star)
    step("play", "Both sides order in secret, and then all the orders are carried out together.", lasts=1)
    text = "Guns fire over any ground, and hit twice as often when a friend sees the target."
    step("order", text, troops="Artillery", order="bombard", at=star)
    text = "Direct fire needs an enemy in sight and in range. Bring the tanks up."
    step("order", text, troops="Tank battalion", order="move", at=(8, 6))
    step("play", "In a turn, fire comes before movement. A unit with no order defends.", lasts=1)
    step("read", "The log has every throw. Dark dice hit, and each point of defence cancels one.", tab="Log")
    text = "Open fire. A tank that cannot will say why. A unit that is hit may lose heart and run."
    step("order", text, troops="Tank battalion", order="fire")
    step("play", "An order to fire lasts for this turn only.", lasts=1)
    text = "A directive lasts from turn to turn, and gives every unit its orders for you."
    step("directive", text, troops="Battle group", order="attack", at=star)
    step("play", "Play resolves one turn after another.", until="taken", at=star)
    step("read", "The height is yours. It scores 1 point a turn, and 20 at the end.", tab="Score")
    step("directive", "Now keep it.", troops="Battle group", order="hold", at=star)
    step("play", "The side with more points after turn 12 wins.")


if __name__ == "__main__":
    for build in (tutorial, tutorial_turns):
        print(build().save(HERE.parent / f"{build.__name__.replace('_', '-')}.json"))
