import pytest

import lab
from tests.rules.realtime.field import column, river_south_of
from tests.rules.wego.steppe import BLANK, loaded, shots, steppe, turn, unit

ACROSS = [(a, b) for a in [(col, 9) for col in range(20)] for b in BLANK.neighbours(a) if b.row > 9]
RIVER = river_south_of(9, BLANK)


def after_a_turn(kind, start, to, **options):
    return unit(turn(loaded(steppe(("b", kind, start), **options)), ("b", "move", to)), "b").hex


@pytest.mark.parametrize(("kind", "speed"), [("infantry", 2), ("artillery", 2), ("cavalry", 4), ("tank", 4)])
def test_k12_speeds_and_a_move_that_stands_until_it_is_done(kind, speed):
    game = turn(loaded(steppe(("b", kind, (4, 20)))), ("b", "move", (4, 12)))
    assert unit(game, "b").hex == (4, 20 - speed)
    game.step(4)
    assert (unit(game, "b").hex, unit(game, "b").order) == ((4, 12), "")


def test_k12_long_range_guns_do_not_move():
    with pytest.raises(lab.IllegalOrderError, match="cannot take the order Move"):
        after_a_turn("long_range_artillery", (4, 20), (4, 19))


def test_k11_a_hex_holds_three_infantry_and_two_armour():
    full = [
        ("b1", "infantry", (4, 9)),
        ("b2", "artillery", (4, 9)),
        ("b3", "hq", (4, 9)),
        ("b4", "tank", (4, 9)),
        ("b5", "truck", (4, 9)),
    ]
    assert steppe(*full).problems(blocking=True) == []
    for kind in ("cavalry", "supply", "armoured_car"):
        assert "K11" in str(*steppe(*full, ("b6", kind, (4, 9))).problems(blocking=True))


def test_a_die_settles_which_friends_enter_a_hex_that_cannot_take_them_all():
    starts, left_out = {"b1": (4, 10), "b2": (5, 9), "b3": (3, 9)}, set()
    for seed in range(12):
        scenario = steppe(
            *((i, "tank", at) for i, at in starts.items()),
            board=BLANK.with_terrain([(4, 9)], "marsh"),
            rough_cost=9,
        )
        game = lab.Game(scenario, seed)
        for unit_id in starts:
            game.order(unit_id, "move", to=(4, 3), via=[(4, 9)])
        game.step()
        [out] = [i for i in starts if unit(game, i).hex != (4, 9)]
        left_out.add(out)
    assert left_out == set(starts)


def test_enemies_who_would_enter_one_hex_both_stop():
    game = turn(
        loaded(steppe(("b", "tank", (4, 10)), ("r", "tank", (4, 8)))),
        ("b", "move", (4, 9)),
        ("r", "move", (4, 9)),
    )
    assert (unit(game, "b").hex, unit(game, "r").hex) == ((4, 10), (4, 8))


def test_enemies_do_not_swap_hexes_or_pass_through_each_other():
    game = loaded(steppe(("b", "infantry", (4, 13)), ("r", "infantry", (4, 6))))
    turn(game, ("b", "move", (4, 3)), ("r", "move", (4, 16))).step(3)
    assert (unit(game, "b").hex, unit(game, "r").hex) == ((4, 10), (4, 9))


@pytest.mark.parametrize("kind", ["infantry", "cavalry"])
def test_k13_fording_is_the_whole_move(kind):
    assert after_a_turn(kind, (4, 10), (4, 3), board=RIVER) == (4, 9)
    assert after_a_turn(kind, (4, 11), (4, 3), board=RIVER).row == 10


@pytest.mark.parametrize("kind", ["tank", "armoured_car", "truck", "artillery"])
def test_k12_k13_vehicles_and_guns_need_a_bridge(kind):
    with pytest.raises(lab.IllegalOrderError, match="K13"):
        after_a_turn(kind, (4, 10), (4, 8), board=RIVER)
    assert after_a_turn(kind, (4, 10), (4, 8), board=RIVER.with_bridge([((4, 10), (4, 9))])) == (4, 8)


@pytest.mark.parametrize("owner", ["blue", "red"])
def test_k13_a_light_bridge_bars_tanks_whoever_owns_it(owner):
    scenario = steppe(("b", "tank", (4, 10)), ("b2", "armoured_car", (4, 10)), board=RIVER)
    scenario.add_crossing((4, 10), (4, 9), side=owner, bars=["tank"])
    assert unit(turn(loaded(scenario), ("b2", "move", (4, 8))), "b2").hex == (4, 8)
    with pytest.raises(lab.IllegalOrderError, match="K13"):
        loaded(scenario).order("b", "move", to=(4, 8))


def test_k14_everyone_fords_a_shallow_river_at_a_hex_a_turn():
    brook = BLANK.with_river(ACROSS, "Brook")
    assert after_a_turn("tank", (4, 10), (4, 3), board=brook, shallow_rivers=["Brook"]) == (4, 9)


def test_k15_only_one_side_may_cross_the_border():
    game = loaded(
        steppe(
            ("b", "infantry", (4, 10)),
            ("r", "infantry", (12, 9)),
            board=BLANK.with_border(ACROSS),
            **{"crosses_border.blue": False},
        )
    )
    with pytest.raises(lab.IllegalOrderError, match="K15"):
        game.order("b", "move", to=(4, 9))
    assert unit(turn(game, ("r", "move", (12, 11))), "r").hex == (12, 11)


def test_rough_ground_slows_vehicles_and_an_escarpment_bars_them_off_the_road():
    dunes = BLANK.with_terrain([(c, r) for c in range(20) for r in range(10)], "dunes")
    assert after_a_turn("tank", (4, 10), (4, 0), board=dunes) == (4, 8)
    assert after_a_turn("cavalry", (4, 10), (4, 0), board=dunes) == (4, 6)
    cliff = BLANK.with_escarpment(ACROSS)
    assert after_a_turn("infantry", (4, 10), (4, 0), board=cliff) == (4, 9)
    assert after_a_turn("tank", (4, 10), (4, 0), board=cliff.with_road(column(4, 9, 10))) == (4, 6)
    with pytest.raises(lab.IllegalOrderError, match="escarpment"):
        after_a_turn("tank", (4, 10), (4, 0), board=cliff)


def piecemeal(*more, **options):
    scouts = ("ba", "tank", (4, 20), {"advance": True}), ("bb", "armoured_car", (14, 20), {"advance": True})
    body = ("b1", "tank", (8, 26), {"held_back": True}), ("b2", "armoured_car", (15, 25), {"held_back": True})
    return steppe(*scouts, *body, *more, **options)


def test_k16_the_main_body_may_fire_but_waits_until_an_advance_unit_sees_an_enemy():
    game = turn(
        loaded(piecemeal(("r", "infantry", (4, 14)), ("r2", "truck", (8, 28)))), ("b1", "fire", (8, 28))
    )
    assert len(shots(game)) == 1
    with pytest.raises(lab.IllegalOrderError, match="K16"):
        game.order("b1", "move", to=(8, 20))
    turn(game, ("ba", "move", (4, 17)))
    assert unit(turn(game, ("b1", "move", (8, 23))), "b1").hex == (8, 23)


def test_k16_only_an_enemy_in_the_named_zone_counts_and_being_fired_on_does():
    for row, released in ((15, False), (16, True)):
        scenario = piecemeal(
            ("r", "artillery", (4, 16)), ("r2", "cavalry", (0, 20)), **{"release_zone.blue": "bank"}
        )
        scenario.set_zone("blue", [(4, row)], "bank")
        game = turn(loaded(scenario))
        assert unit(game, "b1").held_back
        assert unit(turn(game, ("r", "fire", (4, 20))), "b1").held_back != released


def test_k16_when_both_advance_units_are_lost_the_nearest_of_their_types_takes_over():
    guns = [(f"r{i}", "aircraft", None) for i in range(2)]
    game = loaded(piecemeal(*guns, fog=False), strike_low=1)
    state = game.history.state
    for scout in ("ba", "bb"):
        state.units[scout] = state.units[scout]._replace(strength=1)
    turn(game, ("r0", "strike_low", (4, 20)))
    assert game.view().units.held_back[["b1", "b2"]].all()
    turn(game, ("r1", "strike_low", (14, 20)))
    assert game.view().units.held_back[["b1", "b2"]].tolist() == [True, False]


def creeper(*more):
    return loaded(
        steppe(
            ("b", "infantry", (4, 14), {"hidden": True, "creeps": True}), ("r", "infantry", (6, 10)), *more
        )
    )


def test_k17_a_creeping_unit_stays_hidden_at_one_hex_a_turn():
    game = turn(creeper(), ("b", "creep", (4, 6)))
    game.step(7)
    assert (unit(game, "b").hex, unit(game, "b").hidden) == ((4, 6), True)
    assert game.view("red").events == []


def test_k17_faster_it_is_seen_and_cannot_creep_again():
    game = turn(creeper(), ("b", "move", (4, 12)))
    assert "b" in game.view("red").units.index
    with pytest.raises(lab.IllegalOrderError, match="K17"):
        game.order("b", "creep", to=(4, 11))


def test_k9_k17_an_adjacent_enemy_finds_it():
    game = turn(creeper(("r2", "truck", (4, 12))), ("b", "creep", (4, 13)))
    assert not unit(game, "b").hidden
