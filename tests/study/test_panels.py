import asyncio
import csv
import threading

import pytest
from playwright.sync_api import expect

import lab
from lab.seats.dialogs.opening import open_dialog
from lab.seats.dialogs.study.keeping import KeptStudy
from lab.seats.game.viewer import Viewer
from lab.seats.messages import parse
from lab.seats.rights import Role
from lab.study.pools import ExecutorPool
from tests.study.skirmish import BOTS, Here, skirmish

QUALITY = {"kind": "rule", "key": "quality.blue", "low": 0.5, "high": 2}


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Owner:
    def __init__(self, subject, viewer=None):
        self.subject, self.viewer = subject, viewer


def luck_branches(game, side=None, hot_seat=False):
    offer = open_dialog(
        Owner(game, Viewer(game, Role.local(side), hot_seat=hot_seat)),
        parse({"do": "dialog", "name": "luck"}),
    ).frame()["offer"]
    return [offer["branch"], *(name for name, _ in offer["others"])]


def test_a_side_has_continuations_only_of_branches_that_are_over_and_the_umpire_of_all():
    game = lab.Game(skirmish(), bots=["red"])
    game.step(2)
    with pytest.raises(lab.LabError, match="Finish the game, or look as the umpire"):
        luck_branches(game, "blue")
    game.run()
    game.seek(1)
    game.order("b1", "halt")
    game.rename_branch("second try")
    with pytest.raises(lab.LabError, match="secrets"):
        luck_branches(game, "blue")
    game.seek(1, branch="main")
    assert (luck_branches(game, "blue"), luck_branches(game, "umpire")) == (["main"], ["main", "second try"])
    dialog = open_dialog(
        Owner(game, Viewer(game, Role.local("blue"))), parse({"do": "dialog", "name": "luck"})
    )
    with pytest.raises(lab.LabError, match="no branch 'second try'"):
        dialog.act(
            parse(
                {
                    "to": "dialog",
                    "do": "run",
                    "form": {"games": 1, "time": 1, "other": "second try", "replay": True},
                }
            )
        )


@pytest.mark.parametrize("name", ["luck", "study"])
def test_neither_panel_opens_for_two_players_at_one_screen_before_the_end(name):
    game = lab.Game(lab.Scenario(lab.Board.blank(cols=4, rows=4), "wego"))
    owner = Owner(game, Viewer(game, Role.local(), hot_seat=True))
    with pytest.raises(lab.LabError):
        open_dialog(owner, parse({"do": "dialog", "name": name}))
    game.run()
    assert open_dialog(owner, parse({"do": "dialog", "name": name})).frame()["results"] is None


@pytest.mark.parametrize("name", ["mukden", "bain-tsagan"])
def test_the_form_offers_a_shipped_battles_variants_and_all_its_units(name):
    scenario = lab.load_scenario(name)
    offer = open_dialog(Owner(scenario), parse({"do": "dialog", "name": "study"})).frame()["offer"]
    assert {param["name"] for param in offer["topics"][0][1]} >= {"fog"}
    assert {unit for force in offer["forces"] for unit, _ in force["units"]} == set(scenario.units)


def test_stop_returns_at_once_and_the_panel_reopens_on_its_last_study():
    owner, form = Owner(skirmish()), {"games": 5000, "seed": 0, "bots": {}, "cards": []}
    owner.refresh = lambda: None

    async def run_and_close():
        dialog = open_dialog(owner, parse({"do": "dialog", "name": "study"}))
        dialog.act(parse({"to": "dialog", "do": "run", "form": form}))
        assert dialog.frame()["running"]
        dialog.release()

    asyncio.run(run_and_close())
    owner.subject.params["fog"] = False
    frame = open_dialog(owner, parse({"do": "dialog", "name": "study"})).frame()
    assert (frame["running"], frame["stale"], frame["form"]) == (False, True, form)
    assert frame["results"]["done"] < frame["results"]["total"] == 5000


@pytest.mark.parametrize(
    "form",
    [
        {"games": 6, "cards": []},
        {"games": 1, "cards": [], "question": "balance", "trials": 2, "ranges": [QUALITY]},
    ],
)
def test_a_new_lab_finds_the_games_of_one_that_died(form, monkeypatch):
    monkeypatch.setattr(
        "lab.study.study._pool", lambda payload, *_: ExecutorPool(payload, Here(stop_after=4))
    )
    form = {"seed": 0, "bots": BOTS, **form}
    message, owner = parse({"do": "dialog", "name": "study"}), Owner(skirmish())
    first = open_dialog(owner, message)
    work = first.make_study(filled := parse({"to": "dialog", "do": "run", "form": form}).form)
    KeptStudy(skirmish()).keep(work, filled)
    with pytest.raises(KeyboardInterrupt):
        work.play(threading.Event())

    again = open_dialog(Owner(skirmish()), message)
    assert (again.work.done, again.frame()["form"], again.frame()["running"]) == (4, form, False)
    assert open_dialog(Owner(skirmish("Another")), message).work is None


def test_a_designer_runs_stops_and_resumes_a_study_opens_a_game_and_asks_about_its_luck(
    notebook_with, tmp_path
):
    scenario = skirmish()
    scenario.change_unit("r1", formation="<b>Garrison</b>")
    path = scenario.save(tmp_path / "skirmish.json")
    notebook = notebook_with(f"import lab\nshown = lab.show(lab.load_scenario({str(path)!r}))\nshown")
    notebook.run_cell(0)
    page = notebook.lab()
    field, count = page.root.get_by_label, page(".sl-st-count").last
    page.button("Study balance…").click()
    field("Vary a rule").select_option(label="Second at which the game ends")
    field("Value to try").fill("0")
    page.button("Run").click()
    expect(page(".sl-dialog-fault")).to_contain_text("time_limit cannot be 0")
    page.button("Do not vary Time limit").click()
    field("Vary a force").select_option(label="<b>Garrison</b>")
    field("Games for each case").fill("9000")
    page.root.get_by_text("Bots and seeds").click()
    field("Bot for Blue").select_option("charge")
    field("Bot for Red").select_option("idle")
    page.button("Run").click()
    page.button("Stop").click()
    expect(count).to_contain_text("stopped")
    page.button("Resume").click()
    expect(count).to_contain_text("left", timeout=90_000)
    page.button("Stop").click()
    field("Games for each case").fill("12")
    page.button("Run").click()
    expect(count).to_have_text("24 of 24 games", timeout=90_000)
    expect(page(".sl-st-case").last).to_contain_text("<b>Garrison</b>: removed")
    expect(page(".sl-st-case").last.locator(".sl-st-rate b").first).to_have_text("100%")

    page.button("Score and losses").click()
    expect(page(".sl-st-histogram")).to_have_count(4)
    page.button("Map of the fighting").click()
    expect(page(".sl-st-place").first).to_contain_text("0303", timeout=90_000)
    with notebook.page.expect_download() as download:
        page.button("Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        lost = [row for row in csv.DictReader(file) if row["winner"] == "red"]
    page.button("Games").click()
    field("Winner").select_option(label="Won by Red")
    expect(page(".sl-st-games tbody tr")).to_have_count(len(lost))
    page.button("Open").first.click()
    expect(page.button("Back to the results")).to_be_visible()
    assert notebook.python("[shown.game.seed, shown.game.time]") == [int(lost[0]["seed"]), 0]

    page.button("Game…").click()
    page.button("Bad luck or bad plan?").click()
    field("Continuations").fill("5")
    page.button("Run").click()
    expect(count).to_have_text("5 of 5 games", timeout=90_000)
    expect(page(".sl-st-luck")).to_contain_text("As played Red won")
    field("Question").select_option(label="Where was it decided?")
    page.button("Run").click()
    expect(page(".sl-st-chances circle")).to_have_count(24, timeout=90_000)
    page.button("Close").click()
    page.button("Back to the results").click()
    expect(page(".sl-st-games tbody tr")).to_have_count(len(lost))
    page.button("Close").click()


def test_a_designer_ranks_causes_has_the_game_balanced_and_undoes_it(notebook_with, tmp_path):
    scenario = skirmish("Lopsided")
    scenario.params["quality.blue"] = 0.2
    path = scenario.save(tmp_path / "lopsided.json")
    notebook = notebook_with(f"import lab\nshown = lab.show(lab.load_scenario({str(path)!r}))\nshown")
    notebook.run_cell(0)
    page = notebook.lab()
    field = page.root.get_by_label
    page.button("Study balance…").click()
    page.root.get_by_text("Bots and seeds").click()
    field("Bot for Blue").select_option("charge")
    field("Bot for Red").select_option("idle")
    field("Question").select_option(label="What matters most?")
    field("Games", exact=True).fill("64")
    field("A rule", exact=True).select_option(
        label="What a point of a side's infantry and cavalry is worth (Blue)"
    )
    field("To", exact=True).fill("3")
    field("A force’s arrival").select_option(label="Reserve")
    field("Also measure").select_option(label="Losses of Garrison (Red)")
    page.button("Run").click()
    expect(page(".sl-st-count").last).to_have_text("64 of 64 games", timeout=90_000)
    expect(page(".sl-st-effect").first).to_contain_text("Quality (Blue): 0.1 to 3")
    field("Effect on").select_option(label="Share lost by Garrison (Red)")
    expect(page(".sl-st-luck")).to_contain_text("Share lost by Garrison (Red)")
    page(".sl-st-results").get_by_text("Games", exact=True).click()
    expect(page(".sl-st-own").first).to_contain_text("Quality (Blue): ")

    given = field("A rule", exact=True).get_by_text("Seconds of holding an objective that win")
    expect(given).to_have_count(1)
    field("Question").select_option(label="Balance it for me")
    expect(given).to_have_count(0)
    page.button("Take away Reserve").click()
    field("Trials").fill("3")
    page.button("Run").click()
    expect(page(".sl-st-changes")).to_contain_text("Quality (Blue): 0.2 → ", timeout=120_000)
    page.button("Apply these changes").click()
    expect(page(".sl-st-panel")).to_have_count(0)
    expect(page.root).to_contain_text("The changes are made. Undo takes them back.")
    assert notebook.python("shown.scenario.params['quality.blue']") > 0.2
    page.button("Undo").click()
    expect(page.button("Undo")).to_be_disabled()
    assert notebook.python("shown.scenario.params['quality.blue']") == 0.2
