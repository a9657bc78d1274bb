import lab
from tests.rules.realtime.field import BLANK, attacker, column, field, inf, rolled
from tests.rules.wego.steppe import loaded, steppe, turn
from tests.story.battles import crossing, firefight
from tests.story.walks import walk
from tests.waterloo import waterloo

cell = BLANK.grid.cell
MILL, BANK = cell((4, 9)), cell((4, 10))


def test_a_melee_has_its_approach_bombardment_round_and_retreat_with_each_modifier_on_its_ground():
    steps = walk(crossing(), "blue")
    assert [step.title for step in steps] == ["The approach", "The bombardment", "Round 1", "The retreat"]
    _, shelling, fought, retreat = steps
    assert shelling.text.startswith("Battery shelled the defenders.")
    assert shelling.causes[0].lines == [(cell((4, 12)), MILL)]
    causes = {cause.name: cause for cause in fought.causes}
    river, fort = causes["Across a river"], causes["Fort"]
    assert (river.effect, river.helps, river.hexsides) == ("attack ×0.5", "red", [(MILL, BANK)])
    assert (fort.effect, fort.helps, fort.hexes) == ("defence ×2", "red", [MILL])
    # 12 × 1.2 × 0.5 = 7.2 against 2 × 2 × 0.8 = 3.2.
    assert fought.text.startswith("Guards attacked Rifles at Mill. At 2:1")
    assert {unit.id: unit.at for unit in fought.units} == {"b": BANK, "r": MILL}
    assert retreat.text == "Rifles fell back."
    assert retreat.arrows == [("retreat", "red", (MILL, cell((4, 8))))]


def test_a_cut_supply_line_runs_back_to_the_enemy_who_cuts_it():
    board = BLANK.with_terrain([(c, r) for c in (3, 5) for r in range(29)], "water")
    scenario = field(attacker("b", (4, 10)), inf("r", (4, 9)), inf("b2", (4, 6)), board=board)
    [fought] = [step for step in walk(rolled(scenario, "ST"), "red") if step.event]
    [supply] = [c for c in fought.causes if (c.name, c.helps) == ("Out of supply", "blue")]
    # The first hex in the zone of control of the troops behind it.
    assert supply.blocked == [cell((4, 7))]
    assert supply.lines == [tuple(map(cell, reversed(column(4, 5, 9))))]


def test_fire_and_its_answer_are_one_engagement_from_the_march_to_the_flight():
    approach, halted, fired, flight = walk(firefight(), "blue")
    assert "Guards came 1 km from the south" in approach.text
    assert approach.arrows == [("march", "blue", (cell((4, 11)), BANK))]
    assert (halted.title, fired.title, flight.title) == ("Fire on the move", "Fire", "The retreat")
    # Three hits, less 1 for the card and 1 for defending.
    assert fired.notes == [(MILL, "−1 strength")]
    assert [(c.name, c.effect, c.hexes) for c in fired.causes if c.of_ground] == [
        ("Range 1", "hits on 4 or less", ()),
        ("Defending", "defence +1", [MILL]),
    ]
    assert flight.text == "Rifles fell back. Strength lost in the whole fight: Blue 0, Red 1."
    assert [(arrow.kind, arrow.cells[0]) for arrow in flight.arrows] == [("retreat", MILL)]


def test_to_be_set_up_elsewhere_is_no_approach_march():
    game = loaded(steppe(("b", "infantry", (4, 14)), ("r", "infantry", (4, 9))))
    game.edit("move", "b", to=(4, 10))
    assert walk(turn(game, ("b", "fire", (4, 9))), "blue")[0].arrows == []


def test_every_round_of_a_battle_with_its_own_types_can_be_stepped_through():
    for rules, steps in (("realtime", 240), ("wego", 6)):
        scenario = waterloo(rules)
        game = lab.Game(scenario, 0, list(scenario.sides))
        game.step(steps)
        for side in scenario.sides:
            assert walk(game, side)[-1].title in ("The retreat", "The outcome")
            assert any(line.topic == "fight" for each in lab.despatches(game, side) for line in each.lines)
