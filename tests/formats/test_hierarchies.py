"""One order of battle, in each of the ways that people write a chain of command."""

import csv

import openpyxl
import pytest
from openpyxl.styles import Alignment

import lab
from lab.base.errors import collected_warnings

I_CORPS = ("Army of the North", "I Corps")
EXPECTED = {
    "Quiot": ("infantry", (1, 1), (*I_CORPS, "1st Division")),
    "Bourgeois": ("infantry", (1, 2), (*I_CORPS, "1st Division")),
    "Schmitz": ("infantry", (1, 3), (*I_CORPS, "2nd Division")),
    "Pire": ("cavalry", (1, 4), ("Army of the North", "II Corps")),
}
OUTLINE = [
    (0, "Army of the North", "", ""),
    (1, "I Corps", "", ""),
    (2, "1st Division", "", ""),
    (3, "Quiot", "Inf", "0101"),
    (3, "Bourgeois", "Inf.", "0102"),
    (2, "2nd Division", "", ""),
    (3, "Schmitz", "INF", "0103"),
    (1, "II Corps", "", ""),
    (2, "Pire", "Cav", "0104"),
]
NUMBERS = ["1", "1.1", "1.1.1", "1.1.1.1", "1.1.1.2", "1.1.2", "1.1.2.1", "1.2", "1.2.1"]
PARENTS = [None, 0, 1, 2, 2, 1, 5, 0, 7]


def table(header, cells):
    """`cells` gives a row's first cells, from its number, its depth and its name."""
    rows = [f"{cells(i, depth, name)},{kind},{at},Blue" for i, (depth, name, kind, at) in enumerate(OUTLINE)]
    return "\n".join([f"{header},type,hex,side", *rows])


def parent_name(i):
    return "" if PARENTS[i] is None else OUTLINE[PARENTS[i]][1]


BY_PARENT = table("name,parent", lambda i, _, name: f"{name},{parent_name(i)}").splitlines()
WAYS = {
    "indents": table("name", lambda _, depth, name: "  " * depth + name),
    "one space a level": table("name", lambda _, depth, name: " " * depth + name),
    "tabs": table("name", lambda _, depth, name: "\t" * depth + name),
    "dashes": table("name", lambda _, depth, name: f"{'-' * depth} {name}"),
    "bullets": table("name", lambda _, depth, name: f"{'  ' * depth}• {name}"),
    "numbers": table("no.,name", lambda i, _, name: f"{NUMBERS[i]},{name}"),
    "numbered names": table("name", lambda i, _, name: f"{NUMBERS[i]}. {name}"),
    "depths": table("level,name", lambda _, depth, name: f"{depth},{name}"),
    "stairs": table("name,,,", lambda _, depth, name: "," * depth + name + "," * (3 - depth)),
    "headings": table("name", lambda _, __, name: name),
    "counted rows": table("#,name", lambda i, _, name: f"{i + 1},{name}"),
    "parents": "\n".join(BY_PARENT),
    "parents, last first": "\n".join([BY_PARENT[0], *BY_PARENT[:0:-1]]),
    "parents by id": table("id,name,parent id", lambda i, _, n: f"u{i},{n},{f'u{PARENTS[i]}' * bool(i)}"),
    "headings in the first column": """side,name,kind,hex
Blue
Army of the North
I Corps,,,
1st Division
,Quiot,infantry,0101
,Bourgeois,infantry,0102
2nd Division
,Schmitz,infantry,0103
II Corps
,Pire,cavalry,0104""",
    "a column a level": """Side,Army,Corps,Div,Unit,Type,Hex
Blue,Army of the North,I Corps,1st Division,Quiot,Inf,0101
Blue,Army of the North,I,1st,Bourgeois,Inf,0102
Blue,Army of the North,I Corps,2nd Division,Schmitz,Inf,0103
Blue,Army of the North,II Corps,,Pire,Cav,0104""",
    "levels written once": """Side,Army,Corps,Division,Brigade,Type,Hex
Blue,Army of the North,I Corps,1st Division,Quiot,Inf,0101
,,,,Bourgeois,Inf,0102
,,,2nd Division,Schmitz,Inf,0103
,,II Corps,,Pire,Cav,0104""",
    "levels on rows of their own": table(
        "Level 1,Level 2,Level 3,Level 4", lambda _, depth, name: "," * depth + name + "," * (3 - depth)
    ),
    "ditto marks": """Side,Army,Corps,Div,Unit,Type,Hex
Blue,Army of the North,I Corps,1st Division,Quiot,Inf,0101
",",",",Bourgeois,",0102
do.,\"\"\"\",〃,2nd ",Schmitz,Ditto,0103
-"-,'',II do.,,Pire,Cav,0104""",
    "paths": """side,formation,name,kind,hex
Blue,Army of the North > I Corps > 1st Division,Quiot,inf,0101
Blue,Army of the North / I Corps / 1st Division,Bourgeois,inf,0102
Blue,Army of the North > I Corps > 2nd Division,Schmitz,inf,0103
Blue,Army of the North > II Corps,Pire,cav,0104""",
    "lined up with spaces": """Order of battle

Unit name            Side  Unit type  Hex
-------------------  ----  ---------  ----
Army of the North
  I Corps
    1st Division
      Quiot          Blue  Inf        0101
      Bourgeois      "     "          0102
    2nd Division
      Schmitz        Blue  Inf        0103
  II Corps
    Pire             Blue  Cav        0104""",
}


@pytest.fixture
def read(tmp_path):
    def read_it(content, scenario=None):
        path = tmp_path / "units.txt"
        path.write_text(content, encoding="utf-8") if isinstance(content, str) else content.save(path)
        with collected_warnings() as notes:
            scenario = lab.read_units(scenario or lab.Scenario(lab.Board.blank(9, 9)), path)
        return scenario, " ".join(notes)

    return read_it


def forces(scenario):
    return {u.name: (u.kind, u.at, scenario.chain.of(u)[::-1]) for u in scenario.units.values()}


@pytest.mark.parametrize("way", WAYS)
def test_each_way_gives_the_same_chain_of_command(read, way):
    scenario, notes = read(WAYS[way])
    assert (forces(scenario), notes) == (EXPECTED, "")
    assert {unit.side for unit in scenario.units.values()} == {"blue"}


@pytest.mark.parametrize("way", ["indent", "outline"])
def test_a_workbook_indents_its_cells_or_groups_its_rows(read, way):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Blue"
    sheet.append(["Unit", "Type", "Hex"])
    for number, (depth, *cells) in enumerate([*OUTLINE, (1, "Gourgaud", "HQ", "0105")], 2):
        sheet.append(cells)
        if way == "indent":
            sheet.cell(number, 1).alignment = Alignment(indent=depth)
        else:
            sheet.row_dimensions[number].outline_level = depth
    assert forces(read(book)[0]) == EXPECTED | {"Gourgaud": ("hq", (1, 5), ("Army of the North",))}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_export_keeps_the_chain_the_types_and_the_allies(read, tmp_path, suffix):
    empty = lab.Scenario(lab.Board.blank(9, 9))
    empty.add_unit_type("Lancers", base="cavalry")
    scenario, _ = read(WAYS["indents"].replace("Cav", "lancers"), empty)
    scenario.add_contingent("Poles", side="blue", units=["II Corps"])
    with pytest.warns(lab.LabWarning, match="Made the contingent 'Poles'"):
        back = lab.read_units(empty, lab.write_units(scenario, tmp_path / f"a{suffix}"))
    assert (back.units, back.formations) == (scenario.units, scenario.formations)
    assert (back.units["pire"].unit_type, back.units["pire"].contingent) == ("Lancers", "Poles")


def test_a_shipped_chain_of_command_comes_back_from_an_export(mukden, tmp_path):
    bare = lab.Scenario(mukden.board, mukden.rules, mukden.sides)
    with collected_warnings():
        back = lab.read_units(bare, lab.write_units(mukden, tmp_path / "a.csv"))
    assert forces(back) == forces(mukden)


def test_a_row_with_units_under_it_is_a_formation_and_perhaps_its_hq(read):
    scenario, notes = read(
        "side,name,kind,strength,hex,leader\nBlue,I Corps,HQ,,0101,\nBlue,  1st Division,Inf,12,,Allix\n"
        "Blue,    Quiot,Inf Bde,6,,\nBlue,  Total,,6,,\nBlue,  Reserve,,,,\n"
    )
    assert forces(scenario) == {
        "I Corps": ("hq", (1, 1), ("I Corps",)),
        "Quiot": ("infantry", None, ("I Corps", "1st Division")),
    }
    assert scenario.units["quiot"].size == "brigade"
    told = ["not units: '1st Division'", "leaders were not kept", "totals", "no units under them", "tray"]
    assert [part for part in told if part not in notes] == []


def test_formations_of_one_name_stay_apart(read):
    rows = [f"Blue,{corps},1st Brigade,hq,010{i}" for i, corps in enumerate(["I", "I", "II", "II"])]
    scenario, notes = read("\n".join(["side,corps,brigade,kind,hex", *rows]))
    assert {scenario.chain.of(unit) for unit in scenario.units.values()} == {
        ("1st Brigade, I Corps", "I Corps"),
        ("1st Brigade, II Corps", "II Corps"),
    }
    assert "told apart" in notes


def test_a_parent_beside_a_formation_is_the_formations(read):
    scenario, _ = read("side,name,kind,formation,parent\nBlue,a,inf,1st Div,I Corps\nBlue,b,hq,I Corps,Army")
    assert forces(scenario)["a"][2] == ("Army", "I Corps", "1st Div")


@pytest.mark.parametrize(
    "rows",
    ["Blue,Oak,inf\nBlue, Elm,inf\nBlue,Ash,inf", "Blue,Hornbeam,inf\nBlue,     Elm,inf\nBlue,   Beech,inf"],
)
def test_a_stray_space_or_names_set_to_the_right_make_no_hierarchy(read, rows):
    assert [unit.formation for unit in read(f"side,name,kind\n{rows}")[0].units.values()] == [""] * 3


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Blue,a,inf,b\nBlue,b,inf,a", "row 2: Its parents go round in a circle"),
        ('Blue,a,inf,"', "row 2: Its ditto mark"),
        ("\n".join(f"Blue,u{i},hq,u{i + 1}" for i in range(12)), "at most 8 deep"),
    ],
)
def test_a_broken_chain_is_refused(read, rows, message):
    with pytest.raises(lab.LabError, match=message):
        read(f"side,name,kind,parent\n{rows}")


def test_short_words_for_kinds_and_sizes(read):
    rows = [("Inf", "Div"), ("Cav.", "Bde"), ("Arty", "Regt"), ("Horse Artillery", "Bty"), ("H.Q.", "XXX")]
    scenario, _ = read("\n".join(["side,kind,size", *(f"Blue,{kind},{size}" for kind, size in rows)]))
    assert [(unit.kind, unit.size) for unit in scenario.units.values()] == [
        *(("infantry", "division"), ("cavalry", "brigade"), ("artillery", "regiment")),
        *(("artillery", "company"), ("hq", "corps")),
    ]


def test_with_no_column_of_kinds_the_names_tell(read):
    scenario, notes = read("side,unit,hex\nBlue,I Corps,\nBlue,2nd Cav Bde,0101\nBlue,1st Division,0102")
    assert forces(scenario) == {
        "2nd Cav Bde": ("cavalry", (1, 1), ("I Corps",)),
        "1st Division": ("infantry", (1, 2), ("I Corps",)),
    }
    assert "told from names" in notes


def test_single_spaces_part_cells_and_dates_have_dots(read):
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.calendar = {"start": "1905-02-20 06:00", "minutes_per_step": 60}
    text = "side name kind hex arrives\nBlue 1st Foot Guards inf 0101 23.02.1905 06:00\n"
    text += 'Red "Don Host" cav 0505 21.2.1905'
    assert [(u.name, u.at, u.arrives) for u in read(text, scenario)[0].units.values()] == [
        ("1st Foot Guards", (1, 1), 72),
        ("Don Host", (5, 5), 18),
    ]


def test_a_quoted_cell_may_start_with_its_delimiter(read, tmp_path):
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["side", "kind", "note"], ["Blue", "hq", ", and more"], ["Red", "hq", "a,"]]
        )
    assert [unit.note for unit in read((tmp_path / "a.csv").read_text())[0].units.values()] == [
        ", and more",
        "a,",
    ]


def test_a_formation_is_the_same_with_a_hard_space_or_padded_with_nulls(tmp_path):
    rows = "name,side,kind,formation,hex\nA\0,blue,Inf,I\xa0Corps,0101\nB,blue,Inf,I Corps\0\0,0102"
    (tmp_path / "a.csv").write_text(rows, "utf-8")
    units = lab.read_units(lab.Scenario(lab.Board.blank(4, 4)), tmp_path / "a.csv").units.values()
    assert [(unit.name, unit.formation) for unit in units] == [("A", "I Corps"), ("B", "I Corps")]


def names_and_chains(scenario):
    return [(u.side, u.kind, u.name, *scenario.chain.of(u)) for u in scenario.units.values()]


BLUE_CORPS = [
    ("blue", "infantry", "1st Division", "I Corps"),
    ("blue", "cavalry", "Cavalry Division", "I Corps"),
]


@pytest.mark.parametrize(
    "text",
    [
        "Waterloo, 1815\n\nBlue\n  I Corps\n    1st Division\n    Cavalry Division",
        "Unit\nBlue\n\tI Corps\n\t\t1st Division\n\t\tCavalry Division",
        "Side,Name,Type\nBlue,I Corps,Corps\nBlue,1st Division,Div\nBlue,Cavalry Division,Div",
        "Side,Name,Type,Str\nBlue,I Corps,Inf Corps,\nBlue,1st Division,Inf,4\nBlue,Cavalry Division,Cav,2",
        "Side,Name,Type,Higher HQ\nBlue,1st Division,Line,I Corps\nBlue,Cavalry Division,Hussar,I Corps",
        *(
            f"id,parent,side,name,type\n1,{top},Blue,I Corps,\n2,{one},Blue,1st Division,Inf\n"
            f"3,{one},Blue,Cavalry Division,Cav"
            for top, one in [("0", "1"), ("-1", "1"), ("1", "1"), ("", "1.0")]
        ),
    ],
)
def test_bare_outlines_sizes_for_kinds_and_a_databases_parents_give_the_same_corps(read, text):
    assert names_and_chains(read(text)[0]) == BLUE_CORPS


def test_a_parent_that_is_no_rows_id_is_refused(read):
    with pytest.raises(lab.LabError, match="row 3: Its parent, 7, is the id of no row"):
        read("id,parent,side,name,type\n1,,Blue,I Corps,\n2,7,Blue,Quiot,Inf")


def test_a_corps_that_holds_nothing_is_pointed_out(read):
    scenario, notes = read("Side,Name,Type\nBlue,I Corps,HQ\nBlue,1st Div,Inf")
    assert len(scenario.units) == 2
    assert "read as single units: 'I Corps' (row 2)" in notes


@pytest.mark.parametrize(
    "text",
    [
        "Name,Type\nFrench Army,\nQuiot,Inf\nAllied Army,\nPicton,Inf\nPrussian Army,\nHiller,Inf",
        "Name,Type\nFRENCH,\nQuiot,Inf\nPRUSSIANS,\nHiller,Inf\nALLIES,\nPicton,Inf",
        "Army,Name,Type\nFrench,Quiot,Inf\nAllies,Picton,Inf\nPrussians,Hiller,Inf",
    ],
)
def test_an_armys_name_says_whose_it_is(read, text):
    scenario = lab.Scenario(lab.Board.blank(9, 9), sides={"french": "south", "allies": "north"})
    scenario.add_contingent("Prussians", side="allies")
    whose = {u.name: (u.side, u.contingent) for u in read(text, scenario)[0].units.values()}
    assert whose == {"Quiot": ("french", ""), "Picton": ("allies", ""), "Hiller": ("allies", "Prussians")}


def test_men_for_strength_and_a_soldiers_clock_are_explained(read):
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.calendar = {"start": "1815-06-18 08:00", "minutes_per_step": 1}
    assert "write 09:30" in read("side,kind,arrives\nBlue,Inf,0930", scenario)[1]
    with pytest.raises(lab.LabError, match="points, not men"):
        read("side,kind,strength\nBlue,Inf,4183")


def test_a_formation_may_have_the_chains_mark_in_its_name(tmp_path):
    scenario = lab.Scenario(lab.Board.blank(9, 9))
    scenario.add_unit("a", side="blue", kind="infantry", at=(1, 1), formation="Guard > Old")
    scenario.add_formation("Guard > Old", side="blue", parent="Left > centre >")
    back = lab.read_units(scenario, lab.write_units(scenario, tmp_path / "units.csv"), replace=True)
    assert back.chain.of(back.units["a"]) == ("Guard > Old", "Left > centre >")


def test_nameless_rows_with_a_size_for_a_kind_are_each_a_unit(read):
    scenario, _ = read("side,formation,type,strength\nBlue,I Corps,Div,4\nBlue,I Corps,Div,2\nRed,,Bde,")
    units = [(u.side, u.formation, u.size, u.strength) for u in scenario.units.values()]
    assert units == [
        ("blue", "I Corps", "division", 4),
        ("blue", "I Corps", "division", 2),
        ("red", "", "brigade", None),
    ]
