"""A battle that is not ours, made by clicking in the editor, and played by bots under both rule sets."""

import re

from playwright.sync_api import expect

import lab

BLANK = """import lab
scenario = lab.Scenario(lab.Board.blank(24, 20, hex_km=0.35), sides={"french": "south", "allies": "north"})
lab.show(scenario)"""
PRUSSIANS = "IV Corps"
PLACES = {
    "Mont-Saint-Jean": (11, 4),
    "Hougoumont": (7, 10),
    "La Haye Sainte": (11, 9),
    "Plancenoit": (15, 16),
}
FARMS = ("Hougoumont", "La Haye Sainte")
CREST, REVERSE_SLOPE = 7, 6
# Reconstructed loosely, and no source for the battle.
ARMIES = """Side,Formation,Name,Type,Hex
French,I Corps,d'Erlon,HQ,1314
",",Quiot,Line,1213
",",Donzelot,Line,1313
",",Marcognet,Line,1413
",",Durutte,Line,1513
",",Grand Battery,Arty,1312
",II Corps,Reille,HQ,0814
",",Jérôme,Line,0713
",",Foy,Line,0813
",",Bachelu,Line,0913
Allies,Centre,Wellington,HQ,1105
",",Cooke,Line,0906
",",Alten,Line,1106
",",Picton,Line,1306
",",Mercer,Arty,1007
",",Somerset,Heavy horse,1204
",Farms,Macdonell,Line,0710
",",Baring,Line,1109
",IV Corps,Blücher,HQ,
",",Losthin,Line,
",",Hiller,Line,
",",Ryssel,Line,
""".replace('"', "〃")


class Editor:
    def __init__(self, view):
        self.view, self.form = view, view(".sl-form")

    def press(self, name):
        self.view.root.get_by_role("button", name=name, exact=True).last.click()

    def take(self, tool, hint):
        self.press(tool)
        expect(self.view(".sl-setup")).to_contain_text(hint)

    def tab(self, name):
        self.view(f'[data-tab="{name}"]').click()
        expect(self.view(f'[data-tab="{name}"]')).to_have_attribute("aria-pressed", "true")

    def side(self, name):
        self.press(name)
        expect(self.form.get_by_role("button", name=name, exact=True)).to_have_attribute(
            "aria-pressed", "true"
        )

    def field(self, label):
        return self.form.get_by_label(label, exact=True).first

    def fill(self, entries):
        for label, text in entries.items():
            self.field(label).fill(text)
            self.view.page.keyboard.press("Enter")

    def choose(self, label, words):
        option = self.field(label).locator("option", has_text=words).first
        self.field(label).select_option(option.get_attribute("value"))

    def open(self, button, heading):
        self.press(button)
        expect(self.form.locator("h4").first).to_have_text(heading)


def ground(editor):
    editor.tab("story")
    editor.fill({"Name": "Waterloo", "Starts on": "18 June 1815 10:00"})
    editor.fill({"Minutes a second": "1", "Length, seconds": "690"})
    editor.tab("map")
    editor.take("Raise the ground", "raise the ground by 20 m")
    editor.view.stroke((3, CREST), (19, CREST))
    editor.open("New terrain…", "Terrain")
    editor.fill({"Name": "Walled farm", "Speed, ×": "0.5", "Defence, ×": "2", "Cover, m": "8"})
    editor.choose("Pattern", "walls")
    editor.form.get_by_label("Line of sight").check()
    editor.take("Paint it", "paint Walled farm")
    for farm in FARMS:
        editor.view.stroke(PLACES[farm])


def unit_types(editor):
    editor.tab("units")
    editor.open("New unit type…", "Unit type")
    editor.fill({"Name": "Line", "Strength": "6", "Sight, hexes": "7"})
    editor.press("‹ Done")
    editor.open("New unit type…", "Unit type")
    editor.choose("Plays as", "Cavalry")
    editor.choose("Symbol", "Heavy cavalry")
    editor.fill({"Name": "Heavy horse", "Quality, ×": "1.25", "Speed in Walled farm": "0"})
    editor.take("Place units", "Heavy horse")
    editor.fill({"Formation": "I Corps"})
    editor.view.click_hex((15, 14))
    expect(editor.view.counter("french-heavy-horse-1")).to_be_visible()


def armies(editor, folder):
    (folder / "armies.csv").write_text(ARMIES, encoding="utf-8")
    editor.field("Import…").set_input_files(folder / "armies.csv")
    expect(editor.form).to_contain_text("4 still to place")
    view = editor.view
    view.drag("blücher", (23, 11))
    expect(view('.leaflet-container [data-units~="blücher"]')).to_be_visible()
    view(".sl-tray").get_by_role("button", name=f"Place {PRUSSIANS}").click()
    view.stroke((23, 12), (23, 14))
    expect(view(".sl-tray")).to_be_hidden()


def allies(editor):
    editor.tab("story")
    editor.open("Add an allied contingent…", "Contingent")
    editor.fill({"Name": "Prussians", "Supply range": "16"})
    editor.field(PRUSSIANS).check()
    editor.take("Place a source of its own", "feeds Prussians alone")
    editor.view.click_hex((23, 10))


def objectives(editor):
    def place(name, entries):
        editor.view.click_hex(PLACES[name])
        expect(editor.form).to_contain_text("Objective at {:02}{:02}".format(*PLACES[name]))
        editor.fill({"Name": name, **entries})

    editor.take("Objective", "Allies must take")
    place("Plancenoit", {})
    editor.choose("With", "Prussians")
    editor.side("French")
    place("Mont-Saint-Jean", {"Value": "3", "Needed to win": "3"})
    place("Hougoumont", {"Deadline": "16:00"})
    expect(editor.form).to_contain_text("18 June 1815, 16:00")


def plans(editor):
    editor.tab("plan")
    editor.side("French")
    editor.choose("Formation", re.compile("^I Corps"))
    editor.take("Attack directive", "axis of attack")
    editor.choose("Begin", "at a time")
    editor.choose("At", "13:30")
    editor.view.stroke((13, 12), PLACES["Mont-Saint-Jean"])
    editor.choose("Formation", "II Corps")
    editor.take("Attack directive", "II Corps")
    editor.view.stroke(PLACES["Hougoumont"])
    editor.side("Allies")
    editor.choose("Formation", "Centre")
    editor.take("Hold directive", "line to hold")
    editor.view.stroke((9, REVERSE_SLOPE), (13, REVERSE_SLOPE))
    expect(editor.form).to_contain_text("Centre: ")


def events(editor):
    editor.tab("events")
    editor.open("Change the weather", "Event")
    editor.choose("At", "the start")
    editor.choose("Weather", "mud")
    editor.fill({"Movement in mud, %": "40", "Or until": "12:00"})
    editor.press("‹ Done")
    editor.open("Bring troops", "Event")
    editor.choose("Bring", PRUSSIANS)
    editor.choose("Try again", "until it happens")
    editor.fill({"Or a date": "14:30", "Chance, %": "30", "Every, seconds": "30"})
    editor.press("‹ Done")


def saved(editor, folder, name):
    editor.press("Save…")
    editor.view(".sl-menu").get_by_label("Name").fill(name)
    editor.press("Save")
    expect(editor.view(".sl-notice")).to_contain_text(f"Saved as {name}")
    return lab.load_scenario(folder / f"{name}.scenario.json")


def check_the_battle(scenario):
    """Nothing here depends on who wins."""
    game = lab.Game(scenario, bots=list(scenario.sides))
    seen = {unit.id for unit in game.view("french").pieces}
    assert (scenario.problems(), {"alten", "baring"} & seen) == ([], {"baring"}), "the ridge hides Alten"

    def at(hour):
        game.step(scenario.setting().time_of(f"1815-06-18 {hour}") - game.time)
        return game.view()

    assert (at("11:00").weather.movement, at("12:30").weather.movement) == (0.4, 1)
    assert at("13:00").piece("hiller") is None
    assert game.run()
    hours = {}
    for event in game.view().events:
        hours.setdefault(event.text.partition(" toward ")[0], f"{scenario.calendar.date(event.time):%H:%M}")
    assert hours["I Corps will attack"] == "13:30"
    assert any(event.kind in game.view().rules.combat_events for event in game.view().events)


def test_a_battle_like_waterloo_is_made_by_clicks_and_played_under_both_rule_sets(notebook_with, jupyter):
    notebook, folder = notebook_with(BLANK), jupyter[2]
    notebook.run_cell(0)
    editor = Editor(notebook.lab())
    ground(editor)
    unit_types(editor)
    armies(editor, folder)
    for make in (allies, objectives, plans, events):
        make(editor)
    real_time = saved(editor, folder, "waterloo")
    editor.tab("story")
    editor.choose("Rules", "turns")
    expect(editor.field("Minutes a turn")).to_have_value("30")
    turns = saved(editor, folder, "waterloo-turns")

    horse, [farm] = real_time.unit_types["Heavy horse"], real_time.board.terrain_types
    assert (horse.base, horse.quality, horse.terrain[farm.name].movement) == ("cavalry", 1.25, 0)
    assert (farm.pattern, farm.defence, real_time.board.terrain_mask(farm.name).sum()) == ("walls", 2, 2)
    prussians = [unit for unit in real_time.units.values() if unit.contingent == "Prussians"]
    assert sorted(unit.at for unit in prussians) == [(23, row) for row in range(11, 15)]
    assert [(site.value, site.deadline, site.formation or site.contingent) for site in real_time.sites] == [
        (1, None, "Prussians"),
        (1, None, "Prussians"),
        (3, None, ""),
        (1, 360, ""),
    ]
    arrival = real_time.events[1]
    assert (arrival.bring, arrival.at, arrival.chance, arrival.every) == (PRUSSIANS, 270, 0.3, 30)
    for scenario in (real_time, turns):
        check_the_battle(scenario)
