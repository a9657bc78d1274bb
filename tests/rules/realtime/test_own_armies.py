"""M25 to M28: a designer's own types, terrains, contingents, lines of sight and terms of objectives."""

import pytest

import lab
from tests.rules.realtime.field import BLANK, column, corridor, events, field, first_roll, seconds_to, where

ORCHARD = {"name": "orchard", "movement": 0.5, "defence": 2, "sight": -1}
RIDGE = {"name": "ridge", "height": 25}
CREST = [(col, 10) for col in range(20)]


def painted(terrain, hexes, board=BLANK):
    return board.with_terrain_types([terrain]).with_terrain(hexes, terrain["name"])


def with_own(scenario, unit_id, at, base="infantry", posture="defensive", **figures):
    """A unit of strength 6, of a type that bears its id."""
    scenario.add_unit_type(unit_id, base=base, strength=6, **figures)
    side = "blue" if unit_id[0] == "b" else "red"
    scenario.add_unit(unit_id, side=side, kind=unit_id, at=at, posture=posture)
    return scenario


def record(game, unit_id):
    return game.view().known.units[unit_id]


def facts(game, unit_id, side=None):
    view = game.view(side)
    return dict(view.rules.unit_facts(view.known, view.known.units[unit_id], side))


def hex_facts(game, at, side=None):
    view = game.view(side)
    return dict(view.rules.hex_facts(view.known, view.board.grid.cell(at)))


def warnings(scenario):
    return " ".join(problem.text for problem in scenario.problems())


@pytest.mark.parametrize(
    ("figures", "seconds"),
    [
        # Two hexes of orchard at half speed, and one clear: 16 + 16 + 8.
        ({}, 40),
        ({"speed": 2}, 20),
        ({"terrain": {"orchard": {"movement": 1}}}, 24),
    ],
)
def test_speed_goes_by_type_and_terrain(figures, seconds):
    board = painted(ORCHARD, column(4, 18, 19), corridor())
    game = lab.Game(with_own(field(board=board), "b", (4, 20), **figures))
    assert seconds_to(game, "b", (4, 17)) == seconds


def test_a_barred_terrain_is_entered_only_by_a_road_and_is_not_attacked():
    board = painted(ORCHARD, [(4, 18)], corridor())
    horse = {"base": "cavalry", "posture": "offensive", "terrain": {"orchard": {"movement": 0}}}
    with pytest.raises(lab.LabError, match="no way"):
        lab.Game(with_own(field(board=board), "b", (4, 20), **horse)).order("b", "move", to=(4, 16))
    by_road = lab.Game(with_own(field(board=board.with_road(column(4, 16, 20))), "b", (4, 20), **horse))
    # Four hexes at 8 s, over 2 for cavalry and 1.5 for the road, is 10.7 s.
    assert seconds_to(by_road, "b", (4, 16)) == 11
    beside = lab.Game(with_own(field(("r", "infantry", (4, 18)), board=board), "b", (4, 19), **horse))
    beside.step(20)
    assert not events(beside, "melee")
    assert "orchard is closed to b" in warnings(with_own(field(board=board), "b", (4, 18), **horse))


def test_quality_and_ground_multiply_in_a_melee():
    scenario = field(board=painted(ORCHARD, [(4, 10)]))
    with_own(scenario, "b", (4, 11), posture="offensive", quality=1.5, terrain={"orchard": {"attack": 2}})
    with_own(scenario, "r", (4, 10), quality=0.5, terrain={"orchard": {"defence": 1.5}})
    roll = first_roll(scenario)
    # 6 × 1.5 × 1.2 × 1/2 × 2 against 6 × 0.5 × 1.5.
    assert (roll["attack"], roll["defence"], roll["column"]) == (pytest.approx(10.8), 4.5, "2:1")


def test_a_type_with_a_range_fires_with_its_quality():
    scenario = field(("r", "infantry", (4, 10)), ("r2", "infantry", (10, 10)))
    with_own(with_own(scenario, "b", (4, 12), range=2, quality=1.5), "b2", (10, 13), range=2)
    game = lab.Game(scenario)
    game.step(40)
    assert facts(game, "r")["Bombarded"] == "Combat −30%"
    assert "Bombarded" not in facts(game, "r2")


@pytest.mark.parametrize(("zoc", "end"), [(None, (5, 10)), (False, (5, 8))])
def test_a_type_can_lack_a_zoc(zoc, end):
    board = corridor(5).with_terrain([(4, 10)], "clear")
    game = lab.Game(with_own(field(("b", "infantry", (5, 12)), board=board, fog=True), "r", (4, 10), zoc=zoc))
    game.order("b", "move", to=(5, 8))
    game.step(40)
    assert where(game, "b") == end


def test_sight_goes_by_type_and_terrain():
    reds = [("r5", "infantry", (4, 15)), ("r6", "infantry", (4, 14))]
    scenario = with_own(field(*reds, board=painted(ORCHARD, [(4, 20)]), fog=True), "b", (4, 20), sight=6)
    game = lab.Game(scenario)
    assert {"r5", "r6"} & game.view("blue").known.units.keys() == {"r5"}
    assert facts(game, "b", "blue")["Sight"] == "5 hexes"
    assert hex_facts(game, (4, 20)) == {
        "Movement": "×0.5 off the road",
        "Attack into it": "×0.5",
        "Sight from it": "-1",
    }


@pytest.mark.parametrize(("traced", "seen"), [(True, {"r crest"}), (False, {"r crest", "r behind"})])
def test_a_reverse_slope_hides(traced, seen):
    units = [("b", "infantry", (4, 14)), ("r crest", "infantry", (4, 10)), ("r behind", "infantry", (4, 9))]
    game = lab.Game(field(*units, board=painted(RIDGE, CREST), fog=True, sight=6, line_of_sight=traced))
    game.step()
    assert game.view("blue").known.units.keys() - {"b", "bq"} == seen


def test_guns_cannot_fire_behind_a_crest_until_a_friend_stands_on_it():
    units = [("b", "artillery", (4, 13)), ("b2", "cavalry", (6, 11)), ("r", "infantry", (4, 9))]
    game = lab.Game(field(*units, board=painted(RIDGE, CREST), fog=True, line_of_sight=True))
    with pytest.raises(lab.LabError, match="no friendly unit sees"):
        game.order("b", "bombard", target=(4, 9))
    seconds_to(game, "b2", (6, 10))
    game.order("b", "bombard", target=(4, 9))
    game.step(20)
    assert facts(game, "r")["Bombarded"] == "Combat −20%"


def test_a_contingent_obeys_only_its_own_leaders():
    units = [("b", "infantry", (4, 10)), ("b far", "infantry", (4, 15)), ("b hq", "hq", (4, 12))]
    scenario = field(*units, ("b home", "infantry", (5, 12)), command_radius=3)
    scenario.add_contingent("Allies", side="blue", units=["b", "b far", "b hq"], command_radius=2)
    game = lab.Game(scenario)
    assert [record(game, key).in_command for key in ("b", "b far", "b home")] == [True, False, False]
    assert facts(game, "b far")["Command"].startswith("No leader of its contingent within 2 hexes")
    scenario.change_contingent("Allies", own_leaders=False)
    assert record(lab.Game(scenario), "b home").in_command
    scenario.change_contingent("Allies", own_leaders=True)
    scenario.remove_units(["b hq"])
    assert "There is no leader for Allies" in warnings(scenario)


def test_a_contingent_draws_only_on_its_own_sources():
    units = [("b", "infantry", (4, 14)), ("b far", "infantry", (4, 28)), ("b home", "infantry", (4, 11))]
    scenario = field(*units, wagon_range=3)
    scenario.add_contingent("Allies", side="blue", units=["b", "b far"], own_leaders=False, supply_range=4)
    scenario.add_supply((4, 10), side="blue", contingent="Allies")
    game = lab.Game(scenario)
    assert [record(game, key).supplied for key in ("b", "b far", "b home")] == [True, False, False]
    assert facts(game, "b far")["Supply"].endswith("wagons would need 18.0 hexes, and reach 4")
    assert "unit b far starts out of" in warnings(scenario)
    assert "unit b starts out of" not in warnings(scenario)


def test_a_contingents_losses_count_together_and_only_its_side_knows():
    units = [("r", "infantry", (4, 10), {"strength": 2, "formation": "A"})]
    units += [
        ("r2", "infantry", (9, 10), {"formation": "B"}),
        ("r3", "infantry", (12, 10), {"formation": "A"}),
    ]
    units += [("b", "infantry", (4, 11), {"posture": "offensive"}), ("b2", "cavalry", (9, 13))]
    scenario = field(*units, combat_table={"1:1": ["DE", "DE"]}, fog=True)
    scenario.add_contingent("Allies", side="red", units=["r", "r2"], shaken_at=0.25, broken_at=0.5)
    game = lab.Game(scenario)
    game.step(20)
    # 2 of 8 is a quarter.
    assert (record(game, "r2").morale, record(game, "r3").morale) == ("shaken", "steady")
    assert "its contingent has lost 2 of 8" in facts(game, "r2", "red")["Morale"]
    assert game.view("blue").known.units["r2"].morale == "steady"
    assert not game.view("blue").known.losses
    assert not events(game, "morale", "blue")


@pytest.mark.parametrize(("value", "winner"), [(3, "blue"), (2, None)])
def test_an_objective_counts_as_its_value(value, winner):
    scenario = field(("b", "infantry", (4, 11)), objectives_to_hold=3, hold_seconds=10, time_limit=30)
    scenario.add_objective((4, 10), attacker="blue", value=value)
    scenario.add_objective((9, 10), attacker="blue")
    game = lab.Game(scenario)
    game.order("b", "move", to=(4, 10))
    game.step(30)
    assert (game.outcome.winner, game.time) == (winner, 18 if winner else 30)
    assert "must hold" not in warnings(scenario)
    assert "Any one objective" not in warnings(scenario)
    scenario.params["objectives_to_hold"] = 1
    assert "Any one objective wins for Blue" in warnings(scenario)


@pytest.mark.parametrize(("deadline", "winner"), [(16, "blue"), (15, None)])
def test_an_objective_lapses_unless_it_is_taken_by_its_deadline(deadline, winner):
    scenario = field(("b", "infantry", (4, 12)), hold_seconds=10, time_limit=40)
    scenario.add_objective((4, 10), attacker="blue", deadline=deadline)
    game = lab.Game(scenario)
    game.order("b", "move", to=(4, 10))
    game.step(40)
    assert game.outcome.winner == winner
    assert [event.time for event in events(game, "deadline", "red")] == ([] if winner else [15])
    assert ("by its deadline" in warnings(scenario)) == (not winner)


def test_the_enemy_learns_neither_who_must_take_an_objective_nor_that_it_was_touched_unseen():
    units = [("b", "infantry", (4, 11)), ("b2", "infantry", (4, 13), {"formation": "Guard"})]
    scenario = field(*units, fog=True, objectives_to_hold=2)
    scenario.add_objective((4, 10), attacker="blue", formation="Guard", deadline=50)
    game = lab.Game(scenario)
    seconds_to(game, "b", (4, 10))
    due = "lapses unless taken by 0:50 (ours)"
    assert hex_facts(game, (4, 10), "blue") == {"Terms for Blue": f"Only Guard can take it; {due}"}
    seconds_to(game, "b2", (4, 10))
    assert hex_facts(game, (4, 10), "blue")["Terms for Blue"].endswith("was taken in time (ours)")
    assert hex_facts(game, (4, 10), "red") == {"Terms for Blue": due.capitalize()}
    assert not game.view("red").known.deadlines
    assert not game.view("red").rules.setting.sites[0].formation


def test_a_designers_mud_has_his_factor_while_it_lasts_and_in_a_saved_game(tmp_path):
    scenario = field(("b", "infantry", (4, 20)))
    scenario.set_weather("mud", movement=0.25)
    scenario.add_event("Mud", at=0, weather="mud", lasts=32)
    game = lab.load_game(lab.Game(scenario).save(tmp_path / "mud.json"))
    assert game.view("red").weather.effects == "movement 25%"
    assert (seconds_to(game, "b", (4, 19)), seconds_to(game, "b", (4, 18))) == (32, 8)


def test_a_formation_holds_behind_a_crest_with_its_guns_on_it():
    units = [(f"r{col}", "infantry", (col, 10), {"formation": "A"}) for col in (4, 6, 8)]
    units += [("r guns", "artillery", (6, 8), {"formation": "A"})]
    for traced, rows in ((True, [9, 9, 9, 10]), (False, [10, 10, 10, 8])):
        game = lab.Game(field(*units, board=painted(RIDGE, CREST), fog=True, line_of_sight=traced))
        game.direct("red", "A", "hold", line=[(3, 10), (9, 10)])
        game.step(90)
        assert [where(game, unit[0]).row for unit in units] == rows


@pytest.mark.parametrize(
    ("terms", "taken"),
    [({}, (4, 16)), ({"value": 3}, (12, 14)), ({"deadline": 150}, (12, 14)), ({"deadline": 20}, (4, 16))],
)
def test_the_general_weighs_value_and_deadline_against_distance(terms, taken):
    scenario = field(("b", "infantry", (4, 20), {"formation": "A"}))
    scenario.add_objective((4, 16), attacker="blue")
    scenario.add_objective((12, 14), attacker="blue", **terms)
    game = lab.Game(scenario, bots=["blue"])
    game.step()
    assert [each.to for each in game.view("blue").directives if each.formation == "A"] == [taken]


def test_the_general_sends_only_the_troops_that_may_take_an_objective():
    units = [("b", "infantry", (4, 12), {"formation": "A"}), ("b2", "infantry", (4, 18), {"formation": "B"})]
    scenario = field(*units, hold_seconds=10)
    scenario.add_objective((4, 10), attacker="blue", formation="B")
    scenario.add_objective((8, 14), attacker="red")
    game = lab.Game(scenario, bots=["blue"])
    game.step(100)
    assert (game.outcome.winner, where(game, "b2"), where(game, "b")) == ("blue", (4, 10), (8, 14))
