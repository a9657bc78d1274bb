"""The third rule set of docs/own-rules.md, in every part of the lab."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lab
from lab import rulekit
from lab.scenario import registry

PAGE = (Path(__file__).parents[1] / "docs/own-rules.md").read_text(encoding="utf-8")
[SOURCE] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def raid(monkeypatch):
    monkeypatch.setattr(registry, "_registered", dict(registry._registered))
    names = {"__name__": "__main__"}
    exec(SOURCE, names)
    return names


def test_it_saves_and_exports(raid, tmp_path):
    game = raid["game"]
    assert lab.load_game(game.save(tmp_path / "a.json")).view("red").to_dict() == game.view("red").to_dict()
    assert lab.load_scenario(game.scenario.save(tmp_path / "b.json")).params["hits_on"] == 4
    for suffix in (".html", ".geojson"):
        assert lab.export_game(game, tmp_path / f"raid{suffix}").stat().st_size


def test_a_study_varies_its_parameter_with_the_simple_bots(raid):
    study = lab.run_study(raid["scenario"], 6, vary={"hits_on": [1, 6]}, bots={"red": "idle"}, workers=1)
    times = study.games.groupby("hits_on").time
    # Eight hexes to march, and two sure hits on the way.
    assert (times.max()[1], times.mean()[6] > 10) == (10, True)


def test_an_order_that_changes_more_than_its_unit_is_known_to_the_bots_next_order(raid):
    class Rationed(raid["Raid"]):
        """Each order costs every other band a point, and a band of 1 takes none."""

        def preview(self, known, order):
            if known.units[order.unit].strength < 2:
                raise lab.IllegalOrderError("Too weak.")
            return super().preview(known, order)

        def obey(self, state, order, preview):
            state.units = {
                key: band._replace(strength=band.strength - 1) for key, band in state.units.items()
            }
            return super().obey(state, order, preview)

    lab.register_rules(Rationed)
    raid["scenario"].add_unit("Second", side="blue", kind="infantry", at=(1, 10), strength=2)
    game = lab.Game(raid["scenario"], bots=["blue"])
    game.step()
    assert [order.unit for order in game.history.moments[-1].orders] == ["Raiders"]


def test_it_is_edited_and_played_on_the_map(open_notebook):
    play = "game = lab.Game(scenario, seed=1, bots={'red': 'idle'})\nlab.show(game)"
    notebook = open_notebook("raid.ipynb", [SOURCE, play, "lab.show(scenario)"])
    notebook.run_cell(0)
    notebook.run_cell(1)
    shown = notebook.lab()
    expect(shown.counter("Raiders")).to_be_visible()
    expect(shown.counter("Guards")).to_have_count(0)
    shown.root.get_by_role("button", name="The bot commands Units").click()
    expect(shown(".sl-notice")).to_contain_text("The bot commands")
    shown(".sl-play").click()
    expect(shown.root).to_contain_text("Victory for Blue", timeout=60_000)
    notebook.run_cell(2)
    expect(notebook.lab(1).counter("Guards")).to_be_visible()


@pytest.mark.parametrize("name", ["doubts", "warnings"])
def test_a_method_serves_under_its_name_in_version_1_and_under_its_present_one(raid, name):
    def one_more(self, units):
        return [*getattr(super(type(self), self), name)(units), rulekit.Problem("Too quiet.")]

    for scenario in (raid["scenario"], lab.load_scenario("tutorial")):
        base, before = type(lab.Game(scenario).rules), scenario.problems()
        lab.register_rules(type("Fussy", (base,), {name: one_more}))
        assert set(scenario.problems()) - set(before) == {("Too quiet.", None, False)}
        rules = lab.Game(scenario).rules
        assert rules.warnings([]) == rules.warnings([])


def test_every_member_of_version_1_is_still_on_a_rule_set():
    released = """activity activity_legend advance alerts answers badge_names badges bot_interval bots
        bystanders clock columns combat_events default_speed doubts engagement_gap explain front_line_kinds
        glossary hex_facts key_events known length length_param markers meters obey options overlay
        overlay_types phases preview problems prospect put reference score_sheet site_kinds stage start
        step_name steps_per_second strengths supply table take_stock title toggle_cut tokens topics
        traits_type unit_facts variants visible zoc"""
    assert [name for name in released.split() if not hasattr(lab.RuleSet, name)] == []


def test_a_side_can_look_ahead_and_ask_its_staff(raid):
    scenario = raid["scenario"]
    scenario.add_estimate("blue", "infantry", (4, 4), radius=0, strength=30)
    view = lab.Game(scenario).view("blue")
    assert rulekit.Staff(view).travel_time(view.piece("Raiders"), scenario.board.grid.cell((4, 2))) == 8
    future = view.imagine(1)
    future.give([lab.Order("Raiders", "move", to=(4, 2))])
    future.step(20)
    assert (future.outcome.reason, future.view().units.loc["Raiders", "hex"]) == ("Night fell", (4, 5))


def test_events_hold_its_units_and_change_its_weather_but_bring_nobody(raid):
    scenario = raid["scenario"]
    scenario.add_event("Dawn", side="blue", at=2, release="Raiders", weather="fog")
    game = lab.Game(scenario)
    with pytest.raises(lab.IllegalOrderError, match="released"):
        game.order("Raiders", "move", to=(4, 2))
    game.step(2)
    game.order("Raiders", "move", to=(4, 2))
    assert rulekit.conditions(game.view("red").known).name == "fog"
    scenario.add_event("Help", side="red", at=2, bring="Guards")
    with pytest.raises(lab.BadInputError, match="no late arrivals"):
        lab.Game(scenario)


def test_a_variant_of_shipped_rules_judges_orders_by_its_own_preview(tutorial, monkeypatch):
    class Mutiny(type(lab.Game(tutorial).rules)):
        def preview(self, known, order):
            raise lab.IllegalOrderError("The men refuse.")

    monkeypatch.setattr("lab.engine.game.find_rules", lambda name: Mutiny)
    with pytest.raises(lab.IllegalOrderError, match="The men refuse"):
        lab.Game(tutorial).order("jp-4", "move", to=(10, 6))
