"""A hard case shaped like Waterloo, made only of what the editor offers.

The ground, the forces and the hours are reconstructed loosely from memory of the battle, and are no source
for it. It is a battle that neither rule set and no bot was made for. A hex is 350 m.
"""

import lab

DAY = "1815-06-18"
MINUTES = {"realtime": 1, "wego": 30}
PLACES = {
    "Mont-Saint-Jean": (11, 4),
    "Hougoumont": (7, 10),
    "La Haye Sainte": (11, 9),
    "Papelotte": (16, 9),
    "La Belle Alliance": (11, 13),
    "Plancenoit": (15, 16),
}
FARMS = ("Hougoumont", "La Haye Sainte", "Papelotte")
CREST, REVERSE_SLOPE = 7, 6
NO_HORSES = {"walled farm": {"movement": 0}}
TYPES = {
    "Line": {"base": "infantry", "strength": 6, "range": 1, "sight": 7, "zoc": True},
    "Guard": {"base": "infantry", "strength": 6, "range": 1, "sight": 7, "zoc": True, "quality": 1.5},
    "Militia": {"base": "infantry", "strength": 6, "range": 1, "sight": 7, "zoc": True, "quality": 0.75},
    "Light": {
        "base": "infantry",
        "symbol": "light_infantry",
        "strength": 3,
        "range": 2,
        "sight": 7,
        "terrain": {"walled farm": {"defence": 1.25}},
    },
    "Heavy horse": {
        "base": "cavalry",
        "symbol": "heavy_cavalry",
        "strength": 4,
        "speed": 0.8,
        "range": 1,
        "sight": 7,
        "quality": 1.25,
        "terrain": NO_HORSES,
    },
    "Battery": {"base": "artillery", "range": 4, "sight": 7},
    "Grand battery": {"base": "artillery", "range": 5, "sight": 7, "quality": 1.5},
}
# By side and formation: its leader and his hex, and then each unit's type and hex.
ARMIES = {
    ("french", "I Corps"): (
        "d'Erlon",
        (14, 14),
        {"Line": [(12, 13), (13, 13), (14, 13), (15, 13)], "Grand battery": [(12, 12), (13, 12)]},
    ),
    ("french", "II Corps"): ("Reille", (8, 14), {"Line": [(7, 13), (8, 13), (9, 13)], "Battery": [(8, 13)]}),
    ("french", "Reserve Cavalry"): ("Ney", (10, 14), {"Heavy horse": [(9, 15), (10, 15), (12, 15)]}),
    ("french", "VI Corps"): ("Lobau", (13, 15), {"Line": [(13, 15), (14, 15)]}),
    ("french", "Imperial Guard"): (
        "Napoleon",
        (11, 15),
        {"Guard": [(10, 14), (11, 14)], "Battery": [(11, 15)]},
    ),
    ("french", "Young Guard"): ("", None, {"Guard": [(12, 17)]}),
    ("allies", "Right"): ("Hill", (7, 5), {"Line": [(6, 6), (8, 6)], "Guard": [(9, 6)], "Battery": [(8, 7)]}),
    ("allies", "Centre"): ("Wellington", (11, 5), {"Line": [(11, 6), (13, 6)], "Battery": [(12, 7)]}),
    ("allies", "Netherlanders"): ("Orange", (15, 5), {"Militia": [(14, 6), (16, 6)]}),
    ("allies", "Cavalry"): ("Uxbridge", (12, 4), {"Heavy horse": [(10, 4), (12, 4)]}),
    ("allies", "Hougoumont garrison"): ("", None, {"Light": [(7, 10), (7, 10)]}),
    ("allies", "La Haye Sainte garrison"): ("", None, {"Light": [(11, 9)]}),
    ("allies", "Papelotte garrison"): ("", None, {"Light": [(16, 9)]}),
    ("allies", "Bülow's Corps"): (
        "Blücher",
        (23, 13),
        {
            "Line": [(23, 12), (23, 13), (23, 14), (23, 14)],
            "Militia": [(23, 15), (23, 15)],
            "Battery": [(23, 13)],
        },
    ),
}


def at(hour):
    return f"{DAY} {hour}"


def row(number, first, last):
    return [(col, number) for col in range(first, last + 1)]


def waterloo(rules):
    sides = {"french": "south", "allies": "north"}
    scenario = lab.Scenario(lab.Board.blank(24, 20, hex_km=0.35), rules, sides, name="Waterloo")
    scenario.calendar = {"start": at("10:00"), "minutes_per_step": MINUTES[rules]}
    for part in (_ground, _armies, _objectives, _events, _plans, _parameters):
        part(scenario)
    return scenario


def _ground(scenario):
    scenario.add_terrain_type("ridge", colour="#c9b37e", pattern="hills", movement=0.8, height=25)
    scenario.add_terrain_type(
        "walled farm", colour="#b5705a", pattern="walls", movement=0.5, defence=2, cover=8
    )
    woods = [*row(0, 2, 20), *row(1, 4, 18), *(h for number in (11, 12, 13) for h in row(number, 20, 21))]
    board = scenario.board.with_terrain([*row(CREST, 4, 18), *row(13, 6, 16)], "ridge")
    board = board.with_terrain(woods, "forest").with_terrain([PLACES[farm] for farm in FARMS], "walled farm")
    board = board.with_terrain([PLACES["Mont-Saint-Jean"], PLACES["Plancenoit"]], "town")
    board = board.with_road([(11, number) for number in range(20)], "Brussels road")
    for name, where in PLACES.items():
        board = board.with_label(where, name)
    scenario.board = board
    for farm in FARMS:
        scenario.add_fort(PLACES[farm], side="allies", name=farm)


def _armies(scenario):
    for name, figures in TYPES.items():
        scenario.add_unit_type(name, **figures)
    for (side, formation), (leader, post, troops) in ARMIES.items():
        units = [(kind, where) for kind, hexes in troops.items() for where in hexes]
        for number, (kind, where) in enumerate(units, 1):
            scenario.add_unit(f"{number}/{formation}", side=side, kind=kind, at=where, formation=formation)
        if leader:
            scenario.add_unit(leader, side=side, kind="hq", at=post, formation=formation)
    scenario.add_contingent(
        "Dutch-Belgians",
        side="allies",
        units=["Netherlanders"],
        colour="#2e7d4f",
        own_leaders=False,
        shaken_at=0.25,
        broken_at=0.4,
    )
    scenario.add_contingent(
        "Prussians", side="allies", units=["Bülow's Corps"], colour="#2b2b2b", supply_range=16
    )
    scenario.add_supply((23, 14), side="allies", name="Wavre", contingent="Prussians")


def _objectives(scenario):
    for name, terms in {
        "Mont-Saint-Jean": {"attacker": "french", "value": 3},
        "La Haye Sainte": {"attacker": "french"},
        "Hougoumont": {"attacker": "french", "deadline": at("16:00")},
        "Plancenoit": {"attacker": "allies", "value": 2, "formation": "Prussians"},
    }.items():
        scenario.add_objective(PLACES[name], name=name, **terms)


def _events(scenario):
    hour = 60 // MINUTES[scenario.rules]
    scenario.set_weather("mud", movement=0.4, fire=0.5)
    scenario.add_event("Wet ground", at=0, weather="mud", lasts=2 * hour)
    scenario.add_event("Dusk", at=at("20:30"), light="dusk")
    scenario.add_event(
        "Blücher comes",
        side="allies",
        at=at("14:30"),
        chance=0.3,
        every=hour // 2,
        bring="Bülow's Corps",
        message="The Prussians are in the Bois de Paris.",
    )


def _plans(scenario):
    def plan(side, formation, kind, **options):
        scenario.add_directive(side, formation, kind, **options)

    village = PLACES["Mont-Saint-Jean"]
    for formation in ("I Corps", "II Corps", "Reserve Cavalry", "VI Corps", "Imperial Guard"):
        plan("french", formation, "reserve")
    plan("french", "II Corps", "attack", to=PLACES["Hougoumont"], start=at("11:30"))
    plan("french", "I Corps", "attack", to=village, via=[(13, 8)], start=at("13:30"))
    plan("french", "Reserve Cavalry", "attack", to=village, via=[(9, 8)], start=at("16:00"))
    plan("french", "VI Corps", "hold", line=[(16, 14), (16, 17)], when={"enemy_near": (20, 14), "radius": 4})
    plan("french", "Imperial Guard", "attack", to=village, start=at("18:30"))
    plan("french", "Young Guard", "hold", line=[PLACES["Plancenoit"]])
    for formation, ends in {"Right": (6, 9), "Centre": (10, 13), "Netherlanders": (14, 16)}.items():
        plan("allies", formation, "hold", line=[(col, REVERSE_SLOPE) for col in ends])
    for farm in FARMS:
        plan("allies", f"{farm} garrison", "hold", line=[PLACES[farm]])
    plan("allies", "Cavalry", "hold", line=[village])
    plan("allies", "Bülow's Corps", "attack", to=PLACES["Plancenoit"])


def _parameters(scenario):
    if scenario.rules == "wego":
        scenario.params.update({"turns": 23, "unit_points": 2, "halt_losses": 0.4, "give_way_losses": 0.6})
        scenario.params["source_radius"] = 20
        # Only objectives score in turns, so holding the village has to be one.
        scenario.add_objective(PLACES["Mont-Saint-Jean"], attacker="allies", name="Mont-Saint-Jean", value=2)
        scenario.add_supply((11, 0), side="allies", name="Brussels")
        scenario.add_supply((11, 19), side="french", name="Charleroi")
        return
    scenario.params.update({"time_limit": 690, "line_of_sight": True, "step_losses": True, "shaken_at": 0.4})
    scenario.params.update({"command_radius": 5, "wagon_range": 24, "fort_radius": 0, "escape_hexes": 4})
    scenario.params.update(
        {"objectives_to_hold.french": 3, "objectives_to_hold.allies": 2, "hold_seconds": 60}
    )
    scenario.params["default_winner"] = "allies"
