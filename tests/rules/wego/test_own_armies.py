"""A designer's own types, terrains, forts, contingents and terms of objectives."""

import pytest

import lab
from tests.rules.wego.steppe import BLANK, loaded, score, shots, steppe, turn, unit

ORCHARD = {"name": "orchard", "movement": 0.5, "defence": 3, "sight": -1}
BELT = [(col, row) for col in range(20) for row in (8, 9, 10)]


def painted(terrain, hexes):
    return BLANK.with_terrain_types([terrain]).with_terrain(hexes, terrain["name"])


def with_own(scenario, unit_id, at, base="infantry", **figures):
    """A unit of a type that bears its id."""
    scenario.add_unit_type(unit_id, base=base, **figures)
    scenario.add_unit(unit_id, side="blue" if unit_id[0] == "b" else "red", kind=unit_id, at=at)
    return scenario


def where(game, unit_id):
    return game.scenario.board.grid.hex(game.view().known.units[unit_id].at)


def facts(game, unit_id, side=None):
    view = game.view(side)
    return dict(view.rules.unit_facts(view.known, view.known.units[unit_id], side))


def warnings(scenario):
    return " ".join(problem.text for problem in scenario.problems())


@pytest.mark.parametrize(
    ("figures", "row"), [({}, 10), ({"speed": 2}, 9), ({"terrain": {"orchard": {"movement": 1}}}, 9)]
)
def test_speed_goes_by_type_and_terrain(figures, row):
    game = loaded(with_own(steppe(board=painted(ORCHARD, BELT)), "b", (4, 11), **figures))
    assert where(turn(game, ("b", "move", (4, 5))), "b") == (4, row)


def test_a_barred_terrain_is_neither_entered_nor_assaulted():
    scenario = steppe(("r", "infantry", (4, 10)), board=painted(ORCHARD, BELT))
    game = loaded(with_own(scenario, "b", (4, 11), "cavalry", terrain={"orchard": {"movement": 0}}))
    with pytest.raises(lab.LabError, match="enters orchard only by a road"):
        game.order("b", "move", to=(8, 5))
    with pytest.raises(lab.LabError, match="orchard is closed to it"):
        game.order("b", "assault", target=(4, 10))


def test_quality_and_ground_change_the_dice_and_the_defence():
    scenario = steppe(("r", "infantry", (4, 10)), board=painted(ORCHARD, BELT))
    with_own(scenario, "b", (4, 11), quality=1.5, terrain={"orchard": {"attack": 1.25}})
    game = turn(loaded(scenario, fire=1), ("b", "fire", (4, 10)))
    # 4 × 1.5 × 1.25 is 7.5, so 8 dice. The card, defending and a factor of 3 cancel 1 + 1 + 2.
    assert (len(shots(game)[0]["dice"]), unit(game, "r").strength) == (8, 2)
    assert "× 1.5 for the quality of its type (ours)" in dict(shots(game)[0]["working"])["Dice"]


def test_a_range_stretches_the_cards_accuracy_and_a_terrain_changes_sight():
    reds = [("r4", "infantry", (4, 6)), ("r5", "infantry", (4, 5))]
    game = loaded(with_own(steppe(*reds, board=painted(ORCHARD, BELT)), "b", (4, 10), range=4, sight=5))
    assert facts(game, "b")["Hits on"] == "4 / 4 / 3 / 3 by range"
    assert facts(game, "b")["Type"] == "b: infantry, range 4, sight 5 (ours)"
    assert {"r4", "r5"} & game.view("blue").known.units.keys() == {"r4"}


@pytest.mark.parametrize(("zoc", "row"), [(True, 10), (None, 8)])
def test_a_type_with_a_zoc_ends_a_move(zoc, row):
    game = loaded(with_own(steppe(("b", "cavalry", (5, 12))), "r", (4, 10), zoc=zoc))
    game.order("b", "move", to=(5, 8), via=[(5, 10), (5, 9)])
    game.step()
    assert where(game, "b") == (5, row)


def test_a_fort_serves_only_its_own_side():
    scenario = steppe(("r", "infantry", (4, 10)), ("b", "infantry", (4, 11)), fort_radius=1)
    scenario.add_fort((4, 10), side="red")
    game = turn(loaded(scenario, fire=1), ("b", "fire", (4, 10)), ("r", "fire", (4, 11)))
    # Four hits each, less the card's 1, and the fort's 1 for red.
    assert (unit(game, "r").strength, unit(game, "b").strength) == (4, 3)
    assert (facts(game, "r")["Fortitude"][0], facts(game, "b")["Fortitude"][0]) == ("8", "7")


def test_a_contingent_has_its_own_leaders_and_sources():
    units = [("b", "infantry", (4, 14)), ("b far", "infantry", (4, 15)), ("b home", "infantry", (4, 13))]
    scenario = steppe(*units, ("b hq", "hq", (4, 10)), supplied=False)
    scenario.add_contingent(
        "Allies", side="blue", units=["b", "b far", "b hq"], command_radius=4, supply_range=4
    )
    scenario.add_supply((4, 10), side="blue", contingent="Allies")
    scenario.add_supply((4, 24), side="blue")
    game = loaded(scenario)
    keys = ("b", "b far", "b home")
    assert [unit(game, key).supply for key in keys] == ["full", "none", "none"]
    # 7, with 1 more near its own headquarters and 1 less out of supply.
    assert [facts(game, key)["Fortitude"][0] for key in keys] == ["8", "6", "6"]


def test_a_contingents_losses_count_together_and_only_its_side_knows():
    units = [("r", "infantry", (4, 10)), ("r2", "infantry", (9, 5), {"formation": "B"})]
    scenario = steppe(*units, ("r3", "infantry", (12, 5)), ("b", "infantry", (4, 11)))
    scenario.add_contingent("Allies", side="red", units=["r", "r2"], shaken_at=0.25)
    game = turn(loaded(scenario, fire=1), ("b", "fire", (4, 10)), ("r", "fire", (4, 11)))
    assert facts(game, "r2", "red")["Morale"].startswith("Its contingent has lost 3 of 12, and stops")
    assert "Morale" not in facts(game, "r3", "red")
    assert "Morale" not in facts(game, "r", "blue")
    assert not game.view("blue").known.morale


@pytest.mark.parametrize(
    ("terms", "points"),
    [
        # Taken in the second turn of three: 1 + 1 + 20.
        ({}, 22),
        ({"value": 3}, 66),
        ({"deadline": 2}, 22),
        ({"deadline": 1}, 0),
        ({"formation": "A"}, 22),
        ({"formation": "B"}, 0),
    ],
)
def test_an_objective_scores_by_its_terms(terms, points):
    units = [("b", "infantry", (4, 14), {"formation": "A"}), ("b2", "infantry", (4, 25), {"formation": "B"})]
    scenario = steppe(*units, turns=3)
    scenario.add_objective((4, 10), attacker="blue", **terms)
    game = turn(loaded(scenario), ("b", "move", (4, 10)))
    game.step(2)
    assert score(game, "blue") == points
    assert ("out of Blue's reach" in warnings(scenario)) == (not points)


def test_a_designers_weather_has_his_factors():
    scenario = steppe(("b", "cavalry", (4, 14)))
    scenario.set_weather("mud", movement=0.75)
    scenario.add_event("Mud", at=0, weather="mud")
    assert where(turn(loaded(scenario), ("b", "move", (4, 5))), "b") == (4, 11)


@pytest.mark.parametrize(
    ("terms", "chosen"),
    [
        ({}, (4, 16)),
        ({"value": 3}, (14, 14)),
        ({"value": 3, "deadline": 2}, (4, 16)),
        ({"value": 3, "formation": "B"}, (4, 16)),
    ],
)
def test_the_general_weighs_an_objectives_terms(terms, chosen):
    scenario = steppe(*[(f"b{i}", "infantry", (4 + i, 20), {"formation": "A"}) for i in range(5)])
    scenario.add_objective((4, 16), attacker="blue")
    scenario.add_objective((14, 14), attacker="blue", **terms)
    game = lab.Game(scenario, bots=["blue"])
    game.step()
    assert [each.to for each in game.view("blue").directives if each.formation == "A"] == [chosen]


@pytest.mark.parametrize(("reach", "row"), [(1, 9), (2, 10)])
def test_troops_who_cannot_fire_afar_hold_behind_a_crest(reach, row):
    scenario = steppe(board=painted({"name": "ridge", "height": 25}, [(col, 10) for col in range(20)]))
    scenario.add_unit_type("Foot", base="infantry", range=reach)
    for col in (4, 6, 8):
        scenario.add_unit(f"r{col}", side="red", kind="Foot", at=(col, 10), formation="A")
    game = lab.Game(scenario)
    game.direct("red", "A", "hold", line=[(4, 10), (8, 10)])
    game.step(4)
    assert [where(game, f"r{col}").row for col in (4, 6, 8)] == [row] * 3


def test_a_formation_whose_only_directive_has_an_hour_waits_for_it():
    scenario = steppe(*[(f"b{col}", "infantry", (col, 20), {"formation": "A"}) for col in range(12)])
    scenario.add_objective((4, 12), attacker="blue")
    scenario.add_directive("blue", "A", "attack", to=(4, 12), start=3)
    game = lab.Game(scenario, bots=["blue"])
    game.step(3)
    assert {where(game, f"b{col}").row for col in range(12)} == {20}
    game.step()
    assert where(game, "b4").row < 20
