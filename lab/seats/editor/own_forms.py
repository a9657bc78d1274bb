"""The forms for a scenario's own unit types, terrains and contingents. One that is open fills the panel."""

from typing import Any

from lab.board.terrain_types import TerrainType
from lab.draw.terrain_styles import terrain_style
from lab.scenario.armies import SYMBOLS, Contingent, TerrainEffect, UnitType
from lab.scenario.setting import UnitSpec
from lab.seats import forms
from lab.seats.editor import chain
from lab.seats.editor.draft import Draft
from lab.seats.editor.own_types import MODELS, PERCENTAGES, label, records
from lab.seats.forms import Data
from lab.seats.messages.own_types import Sort

_EFFECTS = {"movement": "Speed", "attack": "Attack", "defence": "Defence"}
_MOST_FORMATIONS = 40


def add_button(words: str, sort: Sort, side: str = "") -> Data:
    return forms.button(words, {"do": "add_own", "sort": sort, "side": side})


def edit_button(draft: Draft, sort: Sort, name: str) -> Data | None:
    """None, unless `name` is one of the scenario's own."""
    names = [own.name for own in records(draft.scenario, sort)]
    if name not in names:
        return None
    return forms.button(f"Edit {name}…", {"do": "open_own", "sort": sort, "index": names.index(name)})


def terrain_button(draft: Draft, name: str, words: str = "") -> Data:
    own = next((each for each in draft.scenario.board.terrain_types if each.name == name), None)
    look = own and [own.colour, own.pattern]
    return draft.tool_button(words or forms.title(name), "paint", name, swatch=terrain_style(name), look=look)


def kind_button(draft: Draft, kind: str, words: str = "") -> Data:
    own = draft.scenario.unit_types.get(kind)
    symbol = (own.symbol or own.base) if own else kind
    return draft.tool_button(
        words or (kind if own else forms.title(kind)), "unit", kind, symbol=f"{symbol}/", colour=draft.colour
    )


def contingents(draft: Draft, side: str) -> list[Data]:
    units, entries = draft.scenario.units.values(), []
    for index, own in enumerate(draft.scenario.contingents.values()):
        if own.side == side:
            count = sum(unit.contingent == own.name for unit in units)
            message = {"do": "open_own", "sort": "contingent", "index": index}
            words = f"{own.name}, {count} unit{'s' * (count != 1)}"
            entries.append(forms.button(words, message, symbol="infantry/", colour=own.colour, aside="Edit…"))
    add = forms.buttons(add_button("Add an allied contingent…", "contingent", side))
    return [forms.buttons(*entries, layout="list"), add]


def sections(draft: Draft, sort: Sort, index: int) -> list[Data]:
    return _Form(draft, sort, index, records(draft.scenario, sort)[index]).sections()


class _Form:
    def __init__(self, draft: Draft, sort: Sort, index: int, own: Any) -> None:
        self._draft, self._sort, self._index, self._own = draft, sort, index, own

    def sections(self) -> list[Data]:
        match self._own:
            case UnitType():
                return self._unit_type(self._own)
            case TerrainType():
                return self._terrain(self._own)
        return self._contingent(self._own)

    def _about(self, name: str) -> Data:
        return {"do": "set_own", "sort": self._sort, "index": self._index, "name": name}

    def _head(self, use: Data | None, *items: Data) -> list[Data]:
        done = forms.button("‹ Done", {"do": "open_own", "sort": self._sort, "index": None})
        delete = forms.button("Delete", {"do": "drop_own", "sort": self._sort, "index": self._index})
        name = forms.field("Name", self._own.name, self._about("name"))
        bar = forms.section(self._sort.capitalize(), forms.buttons(done, use, delete)) | {"pinned": True}
        return [bar, forms.section("", name, *items)]

    def _number(self, name: str, unit: str = "", blank: str = "", note: str = "") -> Data:
        value = getattr(self._own, name)
        return forms.field(
            ", ".join(filter(None, [label(name), unit])),
            100 * value if value and name in PERCENTAGES else value,
            self._about(name),
            "number",
            placeholder=blank,
            note=note or forms.schemas(MODELS[self._sort])[name]["description"],
        )

    def _unit_type(self, own: UnitType) -> list[Data]:
        draft, base = self._draft, forms.title(own.base)
        usual = f"as {base if own.base == 'hq' else base.lower()}"
        blanks = {name: f"{words}, {usual}" for name, words in self._usual_figures(own.base).items()}
        letters = "" if own.symbol in SYMBOLS else own.symbol
        symbols = [("", usual), *((name, forms.title(name)) for name in SYMBOLS)]
        symbols += [(letters, "Letters")] * bool(letters)
        return [
            *self._head(
                kind_button(draft, own.name, "Place units"),
                forms.choice(
                    label("base"),
                    own.base,
                    self._about("base"),
                    [(kind, forms.title(kind)) for kind in draft.rules.kinds],
                ),
                forms.choice("Symbol", own.symbol, self._about("symbol"), symbols),
                forms.field("Or letters", letters, self._about("symbol"), placeholder="up to three, as Gd"),
            ),
            forms.section(
                "Figures",
                self._number("strength", blank=blanks["strength"], note="Unless a unit has its own"),
                self._number("quality", "×", note="On its fighting and its fire: 1.5 is half as good again"),
                self._number("speed", "×", note=f"1 is as fast {usual}"),
                self._number("range", "hexes", blanks.get("range", usual), "How far it fires"),
                self._number("sight", "hexes", blanks.get("sight", usual), "How far it sees"),
                forms.choice(
                    label("zoc"),
                    own.zoc,
                    self._about("zoc"),
                    [(None, blanks.get("zoc", usual)), (True, "yes"), (False, "no")],
                ),
            ),
            forms.section(
                "In each terrain",
                forms.text(
                    "Fill in only what is special. A speed of 1 is as on clear ground, and 0 keeps it out. "
                    "An attack or a defence of 2 is twice as strong."
                ),
                forms.row("", *map(forms.text, _EFFECTS.values())),
                *(self._effects(own, name) for name in draft.scenario.board.terrain_names if name != "water"),
            ),
        ]

    def _usual_figures(self, kind: str) -> dict[str, str]:
        """Where the sides differ, both are given."""
        analysis, found = self._draft.analysis, dict[str, dict[str, None]]()
        for side in self._draft.scenario.sides:
            strength = analysis.strength(UnitSpec.model_construct(id="", side=side, kind=kind, at=None))
            for name, value in {"strength": strength, **analysis.rules.usual_figures(side, kind)}.items():
                found.setdefault(name, {})[("no", "yes")[value] if name == "zoc" else str(value)] = None
        return {name: " or ".join(values) for name, values in found.items()}

    def _effects(self, own: UnitType, terrain: str) -> Data:
        given = own.terrain.get(terrain, TerrainEffect()).model_dump(exclude_defaults=True)
        return forms.row(
            forms.title(terrain),
            *(
                forms.field(
                    f"{words} in {terrain}",
                    given.get(name),
                    {**self._about(name), "terrain": terrain},
                    "number",
                )
                for name, words in _EFFECTS.items()
            ),
        )

    def _terrain(self, own: TerrainType) -> list[Data]:
        pattern = forms.schemas(TerrainType)["pattern"]
        return [
            *self._head(
                terrain_button(self._draft, own.name, "Paint it"),
                forms.field("Colour", own.colour, self._about("colour"), "colour"),
                forms.described(pattern, "Pattern", own.pattern, self._about("pattern")),
            ),
            forms.section(
                "Effects",
                self._number(
                    "movement", "×", note="Off the road. 1 is as on clear ground, and 0.5 half that"
                ),
                self._number("defence", "×", note="2 doubles the defence of units in it"),
                self._number("sight", "hexes", note="Added to the sight of units in it. It can be below 0"),
                self._number("cover", "m", note="The height of its trees or walls, which block sight"),
                self._number("height", "m", note="How far it stands above the ground, as a bank does"),
                *sight_switch(self._draft) if own.cover or own.height else (),
            ),
        ]

    def _contingent(self, own: Contingent) -> list[Data]:
        scenario = self._draft.scenario
        usual = f"as {scenario.sides[own.side].name}"
        sources = sum(site.contingent == own.name for site in scenario.sites)
        drawn = f"its own {sources} sources" if sources > 1 else "its own source" if sources else ""
        place = forms.button("Place a source of its own", {"do": "place_source", "index": self._index})
        return [
            *self._head(None, forms.field("Colour", own.colour, self._about("colour"), "colour")),
            forms.section("Troops", *self._members(own)),
            forms.section(
                "Leaders",
                forms.field(
                    "It obeys only its own HQs, which command nobody else",
                    own.own_leaders,
                    self._about("own_leaders"),
                    "switch",
                ),
                self._number("command_radius", blank=usual),
            ),
            forms.section(
                "Supply",
                forms.text(f"It draws on {drawn} alone." if drawn else "It shares its side's supply."),
                forms.buttons(place) if "supply" in self._draft.rules.site_kinds else None,
                self._number("supply_range", blank=usual),
            ),
            forms.section(
                "Morale",
                self._number("shaken_at", "%", usual, "With these losses it stops attacking"),
                self._number("broken_at", "%", usual, "With these it gives way"),
            ),
        ]

    def _members(self, own: Contingent) -> list[Data]:
        """The highest formations. Any other troops join it from their own form."""
        switches = []
        for path, units in chain.tree(self._draft.scenario, own.side):
            if len(path) == 1 and path[0]:
                inside = {unit.contingent == own.name for unit in units}
                message = {"do": "set_member", "index": self._index, "formation": path[0]}
                switches.append(
                    forms.field(path[0], inside.pop() if len(inside) == 1 else None, message, "switch")
                )
        how = f"Under Units, choose {own.name} for new units, or as the Contingent of those you select."
        return [*switches[:_MOST_FORMATIONS], forms.text(how)]


def sight_switch(draft: Draft) -> list[Data]:
    """For rules in which heights and cover block sight only if the designer says so."""
    name, params = "line_of_sight", draft.scenario.params
    if name not in params:
        return []
    words = "Line of sight: heights and cover hide what is behind them"
    return [forms.field(words, params[name], {"do": "set_param", "name": name}, "switch")]
