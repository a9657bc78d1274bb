from datetime import datetime

import pytest

import lab
from tests.rules.realtime.field import (
    BLANK,
    attacker,
    column,
    corridor,
    events,
    field,
    inf,
    play,
    river_south_of,
    seconds_to,
    where,
)


def test_m1_progress_carries_over_from_hex_to_hex():
    # 8 ÷ 1.5 = 5⅓ s a road hex: three take 16 s, not 18.
    game = play(inf("b", (4, 10)), board=BLANK.with_road(column(4, 0, 29)))
    assert seconds_to(game, "b", (4, 7)) == 16


def test_m1_changing_the_next_hex_loses_progress_and_keeping_it_does_not():
    for new_goal, seconds in (((4, 11), 8), ((4, 8), 2 + 8)):
        game = play(inf("b", (4, 10)))
        game.order("b", "move", to=(4, 5))
        game.step(6)
        assert seconds_to(game, "b", new_goal) == seconds


def test_m1_the_earlier_arrival_gets_the_hex_even_within_a_second():
    board = BLANK.with_road(column(4, 0, 29))
    for seed in range(8):
        game = play(
            inf("b", (4, 11)), inf("r", (4, 9)), board=board, seed=seed, **{"infantry_speed.red": 1.05}
        )
        game.order("b", "move", to=(4, 10))
        game.order("r", "move", to=(4, 10))
        game.step(6)
        assert (where(game, "r"), where(game, "b")) == ((4, 10), (4, 11))


def test_m1_a_die_breaks_a_tie():
    blue_wins = 0
    for seed in range(60):
        game = play(inf("b", (4, 11)), inf("r", (4, 9)), seed=seed)
        game.order("b", "move", to=(4, 10))
        game.order("r", "move", to=(4, 10))
        game.step(8)
        assert [where(game, "b"), where(game, "r")].count((4, 10)) == 1
        blue_wins += where(game, "b") == (4, 10)
    assert 18 <= blue_wins <= 42


def test_m1_a_minute_stands_for_a_day(mukden):
    game = lab.Game(mukden)
    assert game.view().date == datetime(1905, 2, 20)
    game.step(90)
    assert game.view("japan").date == datetime(1905, 2, 21, 12)


@pytest.mark.parametrize(
    ("kind", "seconds", "combat", "has_zoc"),
    [("infantry", 8, 6, True), ("cavalry", 4, 3, True), ("artillery", 24, 1, False), ("hq", 4, 2, False)],
)
def test_m2_to_m5_each_kind_has_its_speed_combat_and_zoc(kind, seconds, combat, has_zoc):
    game = play(("b", kind, (4, 10)))
    assert game.view().units.loc["b"].strength == combat
    assert game.view().zoc("blue") == (set(BLANK.neighbours((4, 10))) if has_zoc else set())
    assert seconds_to(game, "b", (4, 7)) == 3 * seconds


def test_m2_infantry_has_a_combat_value_of_1_to_12():
    assert field(inf("b", (4, 10), 12)).problems(blocking=True) == []
    assert "1 to 12" in str(*field(inf("b", (4, 10), 13)).problems(blocking=True))
    with pytest.raises(lab.LabError, match="strength"):
        field(inf("b", (4, 10), 0))


@pytest.mark.parametrize(("terrain", "seconds"), [("hill", 16), ("forest", 14), ("marsh", 16), ("town", 8)])
def test_m6_terrain_slows(terrain, seconds):
    game = play(inf("b", (4, 10)), board=BLANK.with_terrain([(4, 9)], terrain))
    assert seconds_to(game, "b", (4, 9)) == seconds


def test_m6_a_road_takes_the_place_of_the_terrain():
    board = BLANK.with_terrain(column(4, 7, 9), "hill").with_road(column(4, 7, 10))
    assert seconds_to(play(inf("b", (4, 10)), board=board), "b", (4, 7)) == 16


def test_m6_a_river_slows_unless_bridged_or_frozen():
    river = river_south_of(9)
    assert seconds_to(play(inf("b", (4, 10)), board=river), "b", (4, 9)) == 32
    assert seconds_to(play(inf("b", (4, 10)), board=river.with_bridge([((4, 10), (4, 9))])), "b", (4, 9)) == 8
    assert seconds_to(play(inf("b", (4, 10)), board=river, frozen_rivers=True), "b", (4, 9)) == 8


def test_m6_water_cannot_be_entered_or_crossed():
    game = play(inf("b", (4, 10)), board=corridor().with_terrain([(4, 5)], "water"))
    with pytest.raises(lab.IllegalOrderError, match="water"):
        game.order("b", "move", to=(4, 5))
    with pytest.raises(lab.IllegalOrderError, match="no way over land"):
        game.order("b", "move", to=(4, 2))


# The enemy at (5, 9) has the corridor's hexes (4, 9) and (4, 10) in his ZOC.
PAST_THE_ENEMY = corridor().with_terrain([(5, 9)], "clear")


@pytest.mark.parametrize("mover", [inf("b", (4, 12)), ("b", "hq", (4, 12), {"posture": "offensive"})])
def test_m5_m7_a_defender_or_a_leader_stops_on_contact(mover):
    game = play(mover, inf("r", (5, 9)), board=PAST_THE_ENEMY)
    assert "Stops on contact at 0410" in game.view("blue").preview("b", "move", to=(4, 5)).text
    game.order("b", "move", to=(4, 5))
    game.step(200)
    assert where(game, "b") == (4, 10)
    assert len(events(game, "contact", "blue")) == 1


def test_m7_an_attacker_leaves_enemy_zoc_at_a_tenth():
    game = play(attacker("b", (4, 11)), inf("r", (5, 9)), board=PAST_THE_ENEMY, melee_seconds=9999)
    assert game.view("blue").preview("b", "move", to=(4, 8)).arrival == 8 + 80 + 80
    assert seconds_to(game, "b", (4, 8)) == 8 + 80 + 80


def test_m3_m7_cavalry_ignores_enemy_zoc():
    game = play(("b", "cavalry", (4, 11)), inf("r", (5, 9)), board=PAST_THE_ENEMY)
    assert seconds_to(game, "b", (4, 7)) == 16


def test_m7_a_defender_may_step_out_of_the_zoc_but_not_along_it():
    game = play(inf("b", (4, 10)), inf("r", (5, 9)), board=PAST_THE_ENEMY)
    game.order("b", "move", to=(4, 9))
    game.step(100)
    assert where(game, "b") == (4, 10)
    assert seconds_to(game, "b", (4, 11)) == 8


@pytest.mark.parametrize("posture", ["offensive", "defensive"])
def test_m7_a_unit_under_attack_is_pinned(posture):
    game = play(("b", "infantry", (4, 10), {"posture": posture}), attacker("r", (4, 9)), melee_seconds=9999)
    game.order("b", "move", to=(4, 14))
    game.step(120)
    assert where(game, "b") == (4, 10)
    game.order("r", "posture", posture="defensive")
    game.step(80)
    assert where(game, "b") != (4, 10)


def test_m8_a_leader_covers_his_radius_and_the_uncovered_march_a_fifth_slower():
    units = ("b0", "hq", (4, 10)), inf("b8", (4, 18)), inf("b9", (4, 19)), ("r0", "hq", (12, 10))
    game = play(
        *units, inf("r5", (12, 15)), inf("r6", (12, 16)), command_radius=8, **{"command_radius.red": 5}
    )
    assert game.view().units.in_command[["b8", "b9", "r5", "r6"]].tolist() == [True, False, True, False]
    assert seconds_to(game, "b9", (4, 21)) == 20


def test_m18_a_hex_holds_two_fighters_one_battery_and_any_leaders():
    full = [inf("b1", (4, 10)), ("b2", "cavalry", (4, 10)), ("b3", "artillery", (4, 10))]
    full += [("b4", "hq", (4, 10)), ("b5", "hq", (4, 10))]
    assert field(*full).problems(blocking=True) == []
    for kind in ("infantry", "cavalry", "artillery"):
        assert "Too many" in str(*field(*full, ("b6", kind, (4, 10))).problems(blocking=True))


def test_m18_friends_pass_through_a_full_hex_and_do_not_stop_in_it():
    units = inf("b1", (4, 10)), inf("b2", (4, 10)), inf("b3", (4, 11))
    assert seconds_to(play(*units, board=corridor()), "b3", (4, 9)) == 16
    game = play(*units, board=corridor())
    game.order("b3", "move", to=(4, 9))
    game.step(8)
    assert where(game, "b3") == (4, 10)
    game.order("b3", "halt")
    game.step(10)
    assert [where(game, unit) for unit in ("b1", "b2", "b3")].count((4, 10)) == 2


def test_m18_a_third_unit_sent_to_a_hex_stops_beside_it():
    game = play(inf("b1", (4, 10)), inf("b2", (4, 10)), inf("b3", (4, 14)))
    assert "0410 is full" in game.view("blue").preview("b3", "move", to=(4, 10)).text
    game.order("b3", "move", to=(4, 10))
    game.step(60)
    assert where(game, "b3") == (4, 11)


def test_a_route_passes_its_waypoints_and_arrives_when_the_preview_said():
    game = play(inf("b", (4, 20)), board=river_south_of(16).with_terrain([(8, 14)], "hill"))
    preview = game.view("blue").preview("b", "move", to=(4, 12), via=[(8, 14)])
    game.order("b", "move", to=(4, 12), via=[(8, 14)])
    seen = []
    while where(game, "b") != (4, 12):
        game.step()
        seen.append(where(game, "b"))
    assert (8, 14) in seen
    assert game.time == preview.arrival


def test_an_army_keeps_its_shape():
    units = [(f"b{i}", "infantry", (2 * i + 2, 20), {"formation": "Army"}) for i in range(3)]
    game = play(*units)
    assert game.order_group("Army", "move", to=(10, 10)) == {}
    game.step(200)
    assert [where(game, f"b{i}") for i in range(3)] == [(8, 10), (10, 10), (12, 10)]


def test_units_are_placed_inside_their_zone_and_only_before_the_start():
    scenario = field(inf("b1", (4, 20)), inf("b2", (5, 20)), inf("b3", (5, 20)))
    scenario.set_zone("blue", [(4, 20), (5, 20), (6, 20)])
    game = lab.Game(scenario)
    for at, reason in (((4, 10), "deployment zone"), ((5, 20), "a hex holds 2")):
        with pytest.raises(lab.IllegalOrderError, match=reason):
            game.order("b1", "place", at=at)
    game.order("b1", "place", at=(6, 20))
    assert where(game, "b1") == (6, 20)
    game.step()
    with pytest.raises(lab.IllegalOrderError, match="before the clock starts"):
        game.order("b1", "place", at=(4, 20))


def test_attackers_spread_round_their_target():
    game = play(*[inf(f"b{i}", (4, 14 + i // 2)) for i in range(5)], inf("r", (4, 9)), melee_seconds=9999)
    game.order_group([f"b{i}" for i in range(5)], "attack", to=(4, 9))
    game.step(100)
    assert list(game.view().units.attacking).count((4, 9)) == 5
