"""A script written for version 1, using the whole public API. It must run unchanged in every release.

It writes into the present folder. `MAP_SERVERS` tells `download_layers` where to ask for `BAY`.
"""

import json
import warnings
from pathlib import Path

from PIL import Image

import lab
from lab import rulekit
from lab.study import delay, remove, strengthen

MAP_SERVERS, BAY = globals()["MAP_SERVERS"], globals()["BAY"]

# Ground
bounds = (123.1, 41.55, 123.5, 41.85)
mukden = lab.Board.from_layers(bounds, hex_km=2, **lab.shipped_layers(bounds))
assert min(len(table) for table in (mukden.hexes(), mukden.rail(), mukden.roads(), mukden.rivers())) > 0
assert mukden.hex_at(lon=mukden.lon_lat((3, 4))[0], lat=mukden.lon_lat((3, 4))[1]) == lab.Hex(3, 4)
assert lab.data_path("geo/mukden").is_dir()

Path("places.csv").write_text("name,lon,lat\nFord,123.3,41.7\n", encoding="utf-8")
assert len(lab.read_layer("places.csv")) == 1
with warnings.catch_warnings():
    warnings.simplefilter("ignore", lab.LabWarning)
    bay = lab.Board.from_layers(BAY, 4, **lab.download_layers(BAY, 4, layers=["rail"], **MAP_SERVERS))
assert len(bay.rail()) > 0

board = lab.Board.from_layers(bounds, hex_km=2, places="places.csv")
board = board.with_terrain([(6, 6)], "hill").with_rail([(4, 0), (4, 15)]).with_road([(0, 8), (9, 8)])
pair = [((8, 3), (8, 4))]
board = board.with_river(pair).with_bridge(pair).with_border(pair).with_escarpment([((9, 3), (9, 4))])
board = board.with_line("road", pair).without("border", pair).with_thresholds({"forest": 0.5})
board = board.with_label((6, 6), "Height 203").with_annotation([(1, 1), (3, 1)], "trench")
assert (board.find("Height 203"), board.terrain_at((6, 6)), len(board.bridges())) == ((6, 6), "hill", 1)
assert {board.distance((6, 6), where) for where in board.neighbours((6, 6))} == {1}
assert len(board.without_label((6, 6)).without_annotations([(1, 1)]).features) < len(board.features)
assert lab.Board.blank(cols=3, rows=4, hex_km=2).rows == 4

# A scenario
scenario = lab.Scenario(board, rules="realtime", sides={"blue": "south", "red": "north"}, name="The height")
scenario.add_unit(
    "b1", side="blue", kind="infantry", at=(6, 9), strength=8, formation="Van", posture="offensive"
)
scenario.add_unit("b2", side="blue", kind="cavalry", at=(4, 12), formation="Horse", arrives=5)
scenario.add_unit("r1", side="red", kind="infantry", at=(6, 7), strength=2, withdraws=50)
scenario.add_unit("bq", side="blue", kind="hq", at=(6, 10), formation="Staff")
scenario.add_unit("spare", side="red", kind="hq", at=(0, 0))
scenario.change_unit("b1", name="Guards")
scenario.remove_units(["spare"])
scenario.add_objective((6, 6), attacker="blue")
scenario.add_fort((1, 1), side="red")
scenario.add_depot((4, 3), side="red")
scenario.add_supply((6, 11), side="blue")
scenario.add_exit((0, 0), side="red")
scenario.add_site("cut", (4, 1))
scenario.set_zone("blue", [(6, 9), (6, 10)])
scenario.set_plan("blue", "Van", [(6, 6)])
scenario.params.update({"time_limit": 60, "hold_seconds": 10, "command_radius.blue": 4})
assert scenario.problems(blocking=True) == []

Image.new("RGB", (8, 8), "tan").save("scan.png")
scenario.underlay = lab.read_underlay("scan.png", board.grid, bounds)
scenario = lab.load_scenario(scenario.save("height.json"))
assert lab.read_units(scenario, lab.write_units(scenario, "units.csv"), replace=True).units == scenario.units
finer, _ = lab.regrid(scenario.copy(), lab.Board.from_layers(bounds, hex_km=1.5))
assert finer.units.keys() == scenario.units.keys()


# A game
def stand(view: lab.View) -> list[lab.Order]:
    return [lab.Order(unit.id, "halt") for unit in view.pieces if unit.side == view.side]


game = lab.Game(scenario, seed=1, bots={"red": stand})
view = game.view("blue")
assert view.preview("b1", "attack", to=(6, 7)).route
assert view.odds(["b1"], (6, 7)).column
assert (6, 7) in view.visible
assert (6, 8) in view.zoc("red")
assert (6, 10) in view.supply("blue")
assert (view.markers, view.date, view.outcome, view.piece("b1").name) == ([], None, None, "Guards")
assert all(answer.text for answer in view.why("b1"))

for mistake, kind in ((("b1", "fly"), lab.BadInputError), (("b1", "repair"), lab.IllegalOrderError)):
    try:
        game.order(*mistake)
    except lab.LabError as error:
        assert isinstance(error, kind)
    else:
        raise AssertionError(mistake)

assert game.order_group("Van", "attack", to=(6, 7)) == game.give([lab.Order("b1", "attack", to=(6, 7))]) == {}
game.delegate("blue", "Horse")
game.step(40)
game.bookmark("The assault", "blue")
game.take_back("blue", "Horse")
melee = next(event for event in game.view("blue").events if event.kind == "melee")
assert melee.data.keys() >= {"attack", "defence", "column", "roll", "result"}
assert game.view("blue").units.loc["b1", "side"] == "blue"
outcome = game.run()
assert (outcome, set(outcome.score), bool(outcome.reason)) == (game.outcome, {"blue", "red"}, True)

game.seek(10)
game.edit("remove", "r1")
game.rename_branch("unopposed")
assert (game.time, game.branch, game.branches) == (10, "unopposed", ["main", "unopposed"])
loaded = lab.load_game(game.save("height.game.json"), bots={"red": "idle"})
assert json.dumps(loaded.view().to_dict()) == json.dumps(game.view().to_dict())
assert (loaded.delegated("blue"), loaded.continuation(2).run().winner) == (["Horse"], "blue")

turns = lab.Scenario(board, rules="wego")
turns.add_unit("tank", side="blue", kind="tank", at=(8, 4))
turns.add_crossing((8, 3), (8, 4), side="red")
by_phase = lab.Game(turns, bots={"blue": "charge", "red": "random"})
by_phase.step_phase()
first = by_phase.phase
by_phase.step()
by_phase.seek(1, phase=first)
assert (by_phase.time, by_phase.phase) == (1, first)

# Studies
changes = [None, remove("Horse"), delay("Van", 20), strengthen("Van", 0.5)]
study = lab.run_study(scenario, games=2, seed=0, vary={"change": changes}, workers=1, progress=False)
assert isinstance(study, lab.Study)
assert (len(study.games), len(study.failures), study.complete) == (8, 0, True)
assert min(len(table) for table in (study.win_rates, study.differences, study.endings, study.points)) > 0
assert study.game(0).outcome.reason == study.games.reason[0]
assert study.to_csv("study.csv").stat().st_size
assert len(lab.run_continuations(loaded, 2, workers=1, progress=False).games) == 2

# Teaching, exports and the lab
lesson = lab.load_lesson(lab.Lesson.from_game(game).save("height.lesson.json"))
assert [step.text for step in lesson.steps] == [mark.note for mark in game.bookmarks]
assert "b1" in lab.Lesson.from_scenario(scenario).scenario_at(0).units
assert lab.export_game(game, "height.html", side="blue").stat().st_size
assert lab.export_scenario(scenario, "height.gpkg").stat().st_size
assert lab.Board.from_geopackage(board.export("ground.gpkg")).terrain_at((6, 6)) == "hill"
tiny = lab.Scenario(lab.Board.blank(3, 3))
tiny.add_unit("b1", side="blue", kind="infantry", at=(1, 1))
assert lab.print_and_play(tiny, "tiny.pdf", hex_mm=19, paper="A4").read_bytes().startswith(b"%PDF")
shown = lab.show(game, "blue")
assert shown.game is game
shown.close()


# Rules of one's own
@lab.register_rules
class Truce(lab.RuleSet):
    name, state_type, params_type, kinds, order_types, length = (
        "truce",
        rulekit.State,
        rulekit.Params,
        (),
        (),
        1,
    )

    def start(self, units):
        return rulekit.State()

    def advance(self, state, dice):
        state.time, state.outcome = 1, rulekit.Outcome(None, "Nobody came", {})
        return []

    def known(self, state, side):
        return state.copy()

    def preview(self, known, order):
        raise lab.IllegalOrderError("There is a truce.")


assert lab.Game(lab.Scenario(board, rules="truce")).run().reason == "Nobody came"
