import pytest

import lab
from tests.rules.wego.steppe import BLANK, load, loaded, shots, steppe, turn, unit

HIDDEN = {"hidden": True}


def test_fire_hits_at_or_below_the_accuracy_and_defence_cancels_hits():
    # A tank throws 4 dice at range 2, hitting on 3. Defending infantry cancels 2.
    game = loaded(steppe(("b", "tank", (4, 10)), ("r", "infantry", (4, 8))), fire=[1, 3, 3, 4])
    assert "31% to cause a loss" in game.view("blue").preview("b", "fire", target=(4, 8)).text
    [shot] = shots(turn(game, ("b", "fire", (4, 8))), side="red")
    assert (shot["hits"], shot["defence"], shot["chance"], unit(game, "r").strength) == (3, 2, 0.3125, 5)


def test_dice_are_in_proportion_to_strength_and_losses_are_simultaneous():
    game = loaded(
        steppe(("b", "tank", (4, 10), {"strength": 3}), ("r", "tank", (4, 8), {"strength": 2})), fire=1
    )
    turn(game, ("b", "fire", (4, 8)), ("r", "fire", (4, 10)))
    assert [len(shot["dice"]) for shot in shots(game)] == [3, 2]
    assert game.view().units.strength.drop(["bq", "rq"]).to_dict() == {"b": 2}


@pytest.mark.parametrize("terrain", ["dunes", "hill"])
def test_height_and_dunes_block_sight_and_direct_fire(terrain):
    units = ("b", "tank", (4, 10)), ("b2", "cavalry", (2, 8)), ("r", "tank", (4, 8))
    game = loaded(steppe(*units, board=BLANK.with_terrain([(4, 9)], terrain)))
    with pytest.raises(lab.IllegalOrderError, match="line of sight"):
        game.order("b", "fire", target=(4, 8))
    assert "b" not in game.view("red").units.index


def test_a_unit_on_high_ground_sees_over_dunes():
    board = BLANK.with_terrain([(4, 9)], "dunes").with_terrain([(4, 10)], "hill")
    assert (4, 7) in loaded(steppe(("b", "tank", (4, 10)), board=board)).view("blue").visible


def test_indirect_fire_is_poor_unless_a_friend_sees_the_target():
    gun, target = ("b", "long_range_artillery", (4, 20)), ("r", "infantry", (4, 8))
    for spotters, accuracy in (([], 1), ([("b2", "cavalry", (4, 12))], 2)):
        game = turn(
            loaded(steppe(gun, target, *spotters), indirect=[1, 1, 1, 2, 6, 6]), ("b", "bombard", (4, 8))
        )
        assert (shots(game)[0]["accuracy"], unit(game, "r").strength) == (accuracy, 6 - accuracy)
        assert game.view("red").events[0].text.startswith("An unseen enemy shelled")


def test_suppressive_fire_costs_no_strength_and_forces_a_test():
    game = loaded(steppe(("b", "infantry", (4, 10)), ("r", "infantry", (4, 8))), suppress=[4, 6, 6, 6], K18=4)
    turn(game, ("b", "suppress", (4, 8)))
    assert (unit(game, "r").strength, unit(game, "r").suppressed) == (6, True)


def test_a_defender_fires_once_a_turn_on_movement_in_its_sector():
    def volleys(order, toward):
        game = loaded(steppe(("b", "tank", (4, 10)), ("r", "tank", (4, 5))))
        return len(shots(turn(game, ("b", order, toward), ("r", "move", (4, 9))), "sector"))

    assert (volleys("defend", (4, 0)), volleys("defend", (4, 20)), volleys("hold_fire", None)) == (1, 0, 0)


def test_in_an_assault_the_defender_throws_first_and_a_cleared_hex_is_entered():
    units = ("b", "infantry", (4, 10)), ("r", "tank", (4, 9), {"strength": 3})
    game = turn(loaded(steppe(*units), assault=1), ("b", "assault", (4, 9)))
    # The tank's 3 dice cost 2 of 6; then 6 × 4/6 dice at close quarters, less 2, leave the tank 1.
    assert [(shot["unit"], len(shot["dice"]), shot["loss"]) for shot in shots(game)] == [
        ("r", 3, 2),
        ("b", 4, 2),
    ]
    assert unit(game, "b").hex == (4, 10)
    assert unit(turn(game, ("b", "assault", (4, 9))), "b").hex == (4, 9)


def test_k9_a_hidden_unit_is_unseen_has_defends_bonus_and_shows_when_it_fires():
    game = loaded(steppe(("b", "artillery", (4, 10), HIDDEN), ("r", "tank", (4, 8))))
    assert "b" not in turn(game).view("red").units.index
    assert ("Defence", "2 = 1 card, +1 hidden (K9)") in game.rules.unit_facts(
        game.view().known, game.view().own("b"), None
    )
    assert "b" in turn(game, ("b", "fire", (4, 8))).view("red").units.index
    assert not unit(turn(game), "b").hidden


def test_a_unit_that_fired_from_beyond_sight_can_be_answered_next_turn():
    units = ("b", "artillery", (4, 12)), ("b2", "cavalry", (8, 8)), ("r", "artillery", (4, 8))
    game = turn(loaded(steppe(*units)), ("b", "fire", (4, 8)))
    assert [shot["unit"] for shot in shots(turn(game, ("r", "fire", (4, 12))))] == ["b", "r"]
    assert "b" not in game.view("red").units.index


def test_an_ambush_needs_cover_and_no_eyes_on_the_unit():
    board = BLANK.with_terrain([(4, 10), (12, 10)], "dunes")
    units = ("b", "infantry", (4, 10)), ("b2", "infantry", (8, 20)), ("b3", "infantry", (12, 10))
    game = loaded(steppe(*units, ("r", "tank", (4, 4)), ("r2", "truck", (12, 8)), board=board))
    for unit_id, reason in (("b2", "no cover"), ("b3", "the enemy sees it")):
        with pytest.raises(lab.IllegalOrderError, match=reason):
            game.order(unit_id, "ambush")
    turn(game, ("b", "ambush", (4, 20)), ("r", "move", (4, 8)))
    assert "b" not in game.view("red").units.index


def test_k10_trenches_for_half_the_infantry_and_guns_of_a_sector_each_sheltering_one():
    units = [(f"b{i}", kind, (4, 10)) for i, kind in enumerate(["infantry", "infantry", "artillery", "tank"])]
    scenario = steppe(
        *units, ("b9", "infantry", (9, 20)), **{"trench_zone.blue": "front", "tank_trenches.blue": 1}
    )
    scenario.set_zone("blue", [(4, 10), (5, 10)], "front")
    game = lab.Game(scenario)
    assert sorted(t.kind for t in game.view("blue").known.trenches.values()) == [
        "tank_trench",
        "trench",
        "trench",
    ]
    assert game.view().units.entrenched.sum() == 3
    with pytest.raises(lab.IllegalOrderError, match="zone"):
        game.order("blue/trench 1", "place", at=(9, 20))
    game.order("blue/trench 1", "place", at=(5, 10))
    assert game.view().units.entrenched.sum() == 2
    assert ("Defence", "3 = 1 card, +1 defending, +1 trench (K10)") in game.rules.unit_facts(
        game.view().known, game.view().own("b3"), None
    )


@pytest.mark.parametrize(
    ("kind", "traits", "params", "more", "limit"),
    [
        ("cavalry", {}, {}, [], 6),
        ("infantry", {}, {}, [], 7),
        ("infantry", {}, {"fortitude_bonus.red": 1}, [], 8),
        ("cavalry", {"auxiliary": True}, {"fortitude_bonus.red": 1}, [], 6),
        ("infantry", {}, {}, [("rh", "hq", (4, 6))], 8),
        ("infantry", {}, {}, [("rh", "hq", (4, 5))], 7),
    ],
)
def test_k18_a_test_passes_on_two_dice_at_or_below_fortitude(kind, traits, params, more, limit):
    for total in (limit, limit + 1):
        scenario = steppe(("b", "tank", (4, 10)), ("r", kind, (4, 8), traits), *more, **params)
        game = turn(loaded(scenario, fire=[1, 1, 1, 6], K18=[4, total - 4]), ("b", "fire", (4, 8)))
        assert unit(game, "r").suppressed == (total > limit)


def routed(kind="infantry", at=(4, 9), by="tank", board=BLANK, **traits):
    scouts = [("rs", "tank", (12, 0), {"advance": True})] * bool(traits)
    game = loaded(
        steppe(("b", by, (4, 10)), ("r", kind, at, traits), *scouts, board=board), suppress=1, K18=6
    )
    turn(game, ("b", "suppress", at))
    assert unit(game, "r").suppressed
    game.order("b", "hold_fire")
    return game


def gap(game):
    return BLANK.distance(unit(game, "r").hex, unit(game, "b").hex)


@pytest.mark.parametrize(
    ("kind", "traits", "speed"), [("infantry", {}, 2), ("cavalry", {}, 4), ("tank", {"held_back": True}, 4)]
)
def test_k19_a_suppressed_unit_takes_no_orders_and_flees_its_speed(kind, traits, speed):
    game = routed(kind, **traits)
    with pytest.raises(lab.IllegalOrderError, match="K19"):
        game.order("r", "defend")
    assert gap(turn(game)) == 1 + speed


def test_k19_a_die_chooses_among_equal_directions_and_a_flight_stops_where_it_must():
    ends = set()
    for seed in range(12):
        game = routed()
        game._dice._seed = seed
        ends.add(unit(turn(game), "r").hex)
    assert len(ends) > 2
    shore = BLANK.with_terrain([h for h in BLANK.hexes().hex if BLANK.distance(h, (4, 10)) == 3], "water")
    assert gap(turn(routed(board=shore))) == 2


def test_k20_k21_it_flees_on_to_four_hexes_from_a_tank_and_recovers_the_turn_after():
    game = turn(routed())
    assert gap(game) == 3
    assert (gap(turn(game, ("b", "hold_fire", None))), unit(game, "r").suppressed) == (4, True)
    assert (gap(turn(game)), unit(game, "r").suppressed) == (4, False)


def test_k20_a_passed_test_rallies_it_under_fire():
    game = turn(routed())
    load(game, K20=1)
    assert (gap(turn(game)), unit(game, "r").suppressed) == (3, False)


def test_k21_a_unit_that_cannot_move_tests_each_turn_and_recovers_once_outside():
    game = routed("long_range_artillery")
    game.step(3)
    assert sum(e.data.get("rule") == "K20" for e in game.view().events) == 2
    turn(game, ("b", "move", (4, 14)))
    assert not unit(turn(game), "r").suppressed


@pytest.mark.parametrize(
    ("source", "supply", "dice", "fortitude"),
    [
        (("bs", "supply", (4, 15), {"formation": "A"}), "full", 5, 7),
        (("bs", "supply", (4, 16), {"formation": "A"}), "none", 3, 6),
        (("bs", "supply", (4, 11), {"formation": "B"}), "none", 3, 6),
        (("bs", "truck", (4, 15), {"formation": "B"}), "truck", 5, 6),
    ],
)
def test_k22_k23_supply_and_truck_zones(source, supply, dice, fortitude):
    units = ("b", "artillery", (4, 10), {"formation": "A"}), ("r", "infantry", (4, 8))
    game = turn(
        loaded(steppe(*units, source, supplied=False), suppress=1),
        ("b", "fire", (4, 8)),
        ("r", "suppress", (4, 10)),
    )
    [test] = [event.data for event in game.view().events if event.kind == "fortitude"]
    assert (unit(game, "b").supply, len(shots(game, "fire")[0]["dice"]), test["fortitude"]) == (
        supply,
        dice,
        fortitude,
    )


def test_aircraft_need_no_supply_draw_ground_fire_only_when_low_and_rearm_for_a_turn():
    units = ("b", "aircraft", None), ("b2", "cavalry", (4, 12)), ("r", "infantry", (4, 8))
    for order, ways in (("strike_low", ["flak", "strike_low"]), ("strike_high", ["strike_high"])):
        game = turn(loaded(steppe(*units, supplied=False)), ("b", order, (4, 8)))
        assert ([shot["way"] for shot in shots(game)], len(shots(game)[-1]["dice"])) == (ways, 4)
    with pytest.raises(lab.IllegalOrderError, match="rearming"):
        game.order("b", "scout", target=(4, 8))
    turn(game).order("b", "scout", target=(4, 8))


def test_fighters_destroy_a_bomber_before_it_strikes():
    units = ("b", "aircraft", None), ("r", "aircraft", None, {"card": "fighter"})
    game = turn(loaded(steppe(*units), dogfight=1), ("b", "strike_high", (4, 8)), ("r", "intercept", None))
    assert {shot["way"] for shot in shots(game)} == {"dogfight"}
    assert "b" not in game.view().units.index


def test_a_scout_shows_all_but_hidden_units_until_the_next_air_phase():
    game = loaded(steppe(("b", "aircraft", None), ("r", "tank", (4, 8)), ("r2", "tank", (4, 7), HIDDEN)))
    assert set(turn(game, ("b", "scout", (4, 8))).view("blue").units.index) == {"b", "bq", "r"}
    assert [marker.unit for marker in turn(game).view("blue").markers] == ["r"]


@pytest.mark.parametrize(
    ("order", "faces", "sentence"),
    [
        ("fire", [6], "None of 4 dice hit, so nothing happened."),
        (
            "fire",
            [1, 6, 6, 6],
            "1 of 4 dice hit, and the target's defence of 2 cancelled 1, so it lost nothing.",
        ),
        ("fire", [1, 1, 1, 6], "3 of 4 dice hit, and the target's defence of 2 cancelled 2, so it lost 1."),
        ("suppress", [1, 6], "2 of 4 dice hit, so the target must test its fortitude."),
    ],
)
def test_a_shot_is_explained_in_one_sentence_first(order, faces, sentence):
    game = loaded(steppe(("b", "infantry", (4, 10)), ("r", "infantry", (4, 9))), **{order: faces})
    [event] = [e for e in turn(game, ("b", order, (4, 9))).view().events if e.kind == "fire"]
    assert game.rules.explain(event)[:2] == [("In short", sentence), ("Dice", "4 against a soft target")]


@pytest.mark.parametrize(("hexes", "recovers"), [(3, False), (4, True)])
def test_k21_recovery_goes_by_a_tanks_sight_of_three_hexes_and_not_by_its_range(hexes, recovers):
    flamer, gun = ("b", "tank", (4, 10), {"card": "KhT-26"}), ("r", "long_range_artillery", (4, 10 - hexes))
    spotter = ("r2", "cavalry", (5, 13))
    game = loaded(steppe(flamer, gun, spotter), K20=6)
    game.history.state.change("r", suppressed=0)
    game.step(2)
    assert unit(game, "r").suppressed != recovers
