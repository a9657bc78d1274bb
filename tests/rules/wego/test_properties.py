import random
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.rules.wego.simulation.cards import KINDS
from lab.rules.wego.simulation.ground_tables import ground_tables
from lab.seats.game.viewer import Viewer
from lab.seats.rights import Role
from tests.rules.wego.steppe import BLANK, loaded, shots, steppe, turn, unit

SMALL = lab.Board.blank(7, 9, hex_km=1)
HEXES = [(col, row) for col in range(7) for row in range(9)]
RIVER = [(a, b) for a in HEXES if a[1] == 4 for b in SMALL.neighbours(a) if b.row > 4]
BORDER = [(a, b) for a in HEXES if a[0] == 5 for b in SMALL.neighbours(a) if b.col > 5]
BRIDGE = {(2, 4), (2, 5)}
BOARD = SMALL.with_river(RIVER).with_border(BORDER).with_terrain([(1, 2), (4, 6)], "dunes")
ARMOUR, VEHICLES = {"tank", "armoured_car", "truck"}, {"tank", "armoured_car", "truck", "artillery"}


def skirmish(seed, sides=("blue", "red"), reverse=False):
    chance = random.Random(seed)
    scenario = lab.Scenario(BOARD, "wego", {side: {"blue": "south", "red": "north"}[side] for side in sides})
    scenario.params["crosses_border.red"] = False
    scenario.add_crossing(*sorted(BRIDGE), side="blue", bars=["tank"])
    scenario.add_objective((3, 3), attacker="blue")
    spots = chance.sample(HEXES, 12) * 2
    units = [
        (f"u{i}", ["blue", "red"][i % 2], chance.choice(KINDS), at, chance.random() < 0.3)
        for i, at in enumerate(spots)
    ]
    for unit_id, side, kind, at, hidden in reversed(units) if reverse else units:
        scenario.add_unit(unit_id, side=side, kind=kind, at=at, hidden=hidden, creeps=hidden)
    return scenario


def give_random_orders(game, chance):
    """Four tries a unit. Moves and attacks come last, so that one of them stands if any is legal."""
    types, orders = [t for t in game.rules.order_types if not t.setup_only], []
    foes = {
        side: [BOARD.grid.hex(p.at) for p in game.view(side).pieces if p.side != side and p.at is not None]
        for side in game.scenario.sides
    }
    for piece in game.view().pieces:
        tries = chance.choices([t for t in types if piece.kind in t.kinds], k=4)
        for order_type in sorted(tries, key=lambda t: t.argument in ("to", "target")):
            where = chance.choice((order_type.argument == "target" and foes[piece.side]) or HEXES)
            args = {order_type.argument: where} if order_type.argument else {}
            orders.append(lab.Order(piece.id, order_type.name, **args))
    assert len(game.give(orders)) < len(orders)


@given(st.integers(0, 10**6))
def test_no_phase_breaks_the_stacking_river_or_border_rules(seed):
    game, chance, steps = lab.Game(skirmish(seed), seed), random.Random(seed), 0
    river, border = ({frozenset(pair) for pair in pairs} for pairs in (RIVER, BORDER))
    for _ in range(6):
        give_random_orders(game, chance)
        starts = {piece.id: piece.at for piece in game.view().pieces}
        for _ in game.rules.phases:
            game.step_phase()
            on_board = [piece for piece in game.view().pieces if piece.at is not None]
            for cell in {piece.at for piece in on_board}:
                stack = [piece for piece in on_board if piece.at == cell]
                armour = sum(piece.kind in ARMOUR for piece in stack)
                assert (len({piece.side for piece in stack}), armour <= 2, len(stack) - armour <= 3) == (
                    1,
                    True,
                    True,
                )
        for piece in on_board:
            trail = piece.trail or (piece.at,)
            assert (trail[0], trail[-1]) == (starts[piece.id], piece.at)
            for step in pairwise(map(BOARD.grid.hex, trail)):
                steps += 1
                assert BOARD.distance(*step) == 1
                assert frozenset(step) not in border or piece.side == "blue"
                if frozenset(step) in river:
                    assert piece.kind != "tank"
                    assert set(step) == BRIDGE or (piece.kind not in VEHICLES and len(trail) == 2)
    assert steps


@given(st.integers(0, 10**6), st.booleans())
def test_neither_side_gains_from_being_listed_first(seed, with_bots):
    ends = []
    for scenario in (skirmish(seed), skirmish(seed, ("red", "blue"), reverse=True)):
        game, chance = lab.Game(scenario, seed, bots=list(scenario.sides) * with_bots), random.Random(seed)
        for _ in range(4):
            give_random_orders(game, chance)
            game.step()
        ends.append([game.view(side).to_dict() for side in (None, "blue", "red")])
    assert ends[0] == ends[1]


def test_a_mirrored_fight_favours_neither_side():
    margin = 0
    for seed in range(150):
        units = [
            (f"{s}{i}", kind, (4, row))
            for s, row in (("b", 10), ("r", 9))
            for i, kind in enumerate(("infantry", "tank"))
        ]
        game = lab.Game(steppe(*units), seed)
        turn(
            game,
            ("b0", "assault", (4, 9)),
            ("r0", "assault", (4, 10)),
            ("b1", "fire", (4, 9)),
            ("r1", "fire", (4, 10)),
        )
        margin += sum(piece.strength * (1 if piece.side == "blue" else -1) for piece in game.view().pieces)
    # A game's margin has a spread of about 2, so this is three standard errors.
    assert abs(margin / 150) < 0.5


def shown_to_red(game, probe):
    view, viewer = game.view("red"), Viewer(game, Role.local("red"))
    viewer.overlays = {overlay.name for overlay in game.rules.overlay_types}
    viewer.selection.select(["r"])
    viewer.selection.pointer = BLANK.grid.cell(probe)
    answers = []
    for unit_id, kind, argument in (
        ("r", "move", "to"),
        ("r", "fire", "target"),
        ("rg", "bombard", "target"),
    ):
        try:
            answers.append(view.preview(unit_id, kind, **{argument: probe}))
        except lab.LabError as refusal:
            answers.append(str(refusal))
    return view.to_dict(), view.zoc("blue"), view.supply("blue"), answers, viewer.frame()


RED = ("r", "tank", (6, 10)), ("rg", "long_range_artillery", (9, 5))


@given(st.tuples(st.integers(2, 8), st.integers(4, 16)), st.integers(0, 99))
def test_the_71st_creeping_past_changes_nothing_that_the_enemy_is_shown(probe, seed):
    creeper = ("b", "infantry", (4, 14), {"hidden": True, "creeps": True})
    quiet, busy = lab.Game(steppe(*RED), seed), lab.Game(steppe(*RED, creeper), seed)
    busy.order("b", "creep", to=(4, 7))
    for _ in range(6):
        assert shown_to_red(turn(quiet), probe) == shown_to_red(turn(busy), probe)
    assert unit(busy, "b").hex == (4, 8)


def test_an_ambush_on_a_planned_route_does_not_bend_it_and_then_stops_it():
    quiet, busy = loaded(steppe(*RED)), loaded(steppe(*RED, ("b", "infantry", (6, 13), {"hidden": True})))
    assert shown_to_red(quiet, (6, 16)) == shown_to_red(busy, (6, 16))
    turn(busy, ("r", "move", (6, 16)))
    assert (unit(busy, "r").hex, len(shots(busy, "sector", "red"))) == ((6, 12), 1)


def test_blind_fire_does_not_tell_whether_anyone_was_there():
    games = [
        loaded(steppe(*RED, *more), indirect=[1, 1, 1, 6, 6, 6])
        for more in ([], [("b", "infantry", (9, 18))])
    ]
    shown = [shown_to_red(turn(game, ("rg", "bombard", (9, 18))), (9, 18)) for game in games]
    assert shown[0] == shown[1]
    assert unit(games[1], "b").strength == 5


def test_hiding_under_unseen_eyes_fails_without_telling_the_unit():
    board, watcher = BLANK.with_terrain([(6, 10)], "dunes"), ("b", "cavalry", (6, 14))
    games = [
        turn(loaded(steppe(*RED, *more, board=board)), ("r", "ambush", None)) for more in ([], [watcher])
    ]
    assert shown_to_red(games[0], (6, 14)) == shown_to_red(games[1], (6, 14))
    assert "r" in games[1].view("blue").units.index


def test_phases_can_be_stepped_sought_and_saved(tmp_path):
    by_turn, by_phase = (lab.Game(skirmish(1), 1, ["blue", "red"]) for _ in range(2))
    by_turn.step(3)
    by_phase.step()
    for _ in range(3):
        by_phase.step_phase()
    mid_turn = by_phase.view("red").to_dict()
    with pytest.raises(lab.IllegalOrderError, match="being resolved"):
        by_phase.order(by_phase.view().pieces[0].id, "cancel")
    by_phase = lab.load_game(by_phase.save(tmp_path / "a.json"))
    by_phase.step(2)
    assert by_phase.view().to_dict() == by_turn.view().to_dict()
    by_turn.seek(2, phase="fire")
    assert by_turn.view("red").to_dict() == mid_turn


def test_tables_kept_from_earlier_games_change_no_game_and_are_never_shared_by_two_viewers():
    ground_tables.cache_clear()
    cold, other, warm = (lab.Game(skirmish(3), seed, ["blue", "red"]) for seed in (3, 4, 3))
    for game in (cold, other, warm):
        game.step(5)
    assert cold.view().to_dict() == warm.view().to_dict()
    sights = [game.view(side).rules.ground.sight for game in (cold, warm) for side in (None, "blue", "red")]
    assert (sights[:3], len(set(sights))) == (sights[3:], 3)
