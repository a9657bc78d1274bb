"""The bots, the checks, saving and re-gridding, on a battle made of a designer's own armies and ground."""

from statistics import median

import pytest

import lab
from lab.geo.regrid import bounds_of, regrid, rescaled
from tests.waterloo import CREST, FARMS, PLACES, at, waterloo

both = pytest.mark.parametrize("rules", ["realtime", "wego"])


def play_to(game, hour):
    game.step(game.rules.setting.time_of(at(hour)) - game.time)


def infantry(game, side, viewer=None):
    grid, units = game.scenario.board.grid, game.view(viewer).known.units.values()
    return {u.id: grid.hex(u.at) for u in units if (u.side, u.kind) == (side, "infantry")}


@both
@pytest.mark.parametrize("seed", [0, 1])
def test_the_bots_fight_the_battle_that_was_designed(rules, seed):
    scenario = waterloo(rules)
    assert not scenario.problems()
    game = lab.Game(scenario, seed, list(scenario.sides))
    play_to(game, "11:30")
    assert game.view().weather.movement == 0.4
    farms = {PLACES[farm] for farm in FARMS}
    line = {key for key, where in infantry(game, "allies").items() if where.row < CREST}
    assert len(line) == 7
    assert line.isdisjoint(infantry(game, "allies", viewer="french"))
    assert PLACES["Papelotte"] in farms & set(infantry(game, "allies").values())

    play_to(game, "13:30")
    assert not game.view().weather.effects
    corps = [where for key, where in infantry(game, "french").items() if key.endswith("/I Corps")]
    assert median(where.row for where in corps) >= 12
    crossed = False
    while not game.outcome:
        game.step(game.rules.length // 23)
        crossed |= any(where.row <= CREST for where in infantry(game, "french").values())
    assert crossed
    fights = [e for e in game.view().events if e.kind in game.rules.combat_events and e.hex]
    assert any(scenario.board.distance(e.hex, PLACES["Hougoumont"]) == 0 for e in fights)


@both
def test_the_french_are_not_told_when_the_prussians_come(rules):
    scenario, times = waterloo(rules), set()
    for seed in range(4):
        game = lab.Game(scenario, seed)
        game.step(game.rules.length)
        times |= {event.time for event in game.view("allies").events if "Blücher comes" in event.text}
        assert not any("Blücher comes" in event.text for event in game.view("french").events)
    assert len(times) > 1
    assert min(times) >= game.rules.setting.time_of(at("14:30"))


@both
def test_a_saved_game_goes_on_as_it_would_have(rules, tmp_path):
    game = lab.Game(waterloo(rules), 0, ["french", "allies"])
    play_to(game, "11:00")
    loaded = lab.load_game(game.save(tmp_path / "game.json"))
    for each in (game, loaded):
        play_to(each, "13:00")
    assert loaded.view().known == game.view().known


@both
def test_every_unit_and_place_explains_itself_and_paper_has_the_tables(rules):
    view = lab.Game(waterloo(rules)).view("allies")
    told = dict(view.rules.unit_facts(view.known, view.known.units["1/Netherlanders"], "allies"))
    assert told["Type"] == "Militia: infantry, quality ×0.75, range 1, sight 7, a ZOC (ours)"
    assert told["Contingent"].startswith(
        "Dutch-Belgians: obeys any leader of its side; stops attacking at 25%"
    )
    tables = dict(view.rules.reference())
    assert ["Plancenoit", "Allies", "2", "The end", "Certain troops"] in tables["Objectives (ours)"].rows
    assert "walled farm" in str([table.rows for title, table in tables.items() if "types" not in title])


def test_the_check_names_terms_and_contingents_that_come_to_nothing():
    scenario = waterloo("wego")
    scenario.add_contingent("Hanoverians", side="allies")
    scenario.add_objective((3, 12), attacker="french", formation="III Corps", deadline=24)
    assert [problem.text for problem in scenario.problems()] == [
        "The contingent Hanoverians has no units.",
        "The objective at 0312 must be taken by III Corps, and French has no such troops.",
        "The objective at 0312 has a deadline after the end of the game.",
    ]


def on_half_the_hexes(scenario, **options):
    return regrid(scenario, rescaled(scenario.board, bounds_of(scenario.board), 0.175), **options)


def test_regridding_keeps_own_terrain_and_can_keep_ranges_and_speeds_on_the_ground():
    scenario = waterloo("realtime")
    scenario.params["artillery_range.french"] = 6
    plain, _ = on_half_the_hexes(scenario)
    assert (dict(plain.params), plain.unit_types) == (dict(scenario.params), scenario.unit_types)
    assert plain.board.terrain_at(plain.board.find("Hougoumont")) == "walled farm"

    fine, notes = on_half_the_hexes(scenario, rescale=True)
    keys = ("seconds_per_hex", "artillery_range", "artillery_range.french", "wagon_range", "fort_radius")
    assert [fine.params[key] for key in keys] == [4, 10, 12, 48, 0]
    types = fine.unit_types
    assert (types["Battery"].range, types["Line"].range, types["Line"].sight) == (8, 1, 14)
    assert fine.contingents["Prussians"].supply_range == 32
    assert notes[-1].text == "Ranges and speeds that count hexes are multiplied by 2, and rounded."
    assert scenario.params["seconds_per_hex"] == 8


def test_regridding_in_turns_rescales_the_cards_and_names_what_is_at_its_limit():
    scenario = waterloo("wego")
    scenario.params["source_radius"] = 60
    fine, notes = on_half_the_hexes(scenario, rescale=True)
    card = fine.params["cards"]["infantry"]
    assert (card["speed"], card["sight"], card["accuracy"]) == (4, 6, [4, 4, 3, 3])
    assert (fine.params["hq_radius"], fine.params["source_radius"]) == (4, 100)
    assert "source_radius" in notes[-1].text
