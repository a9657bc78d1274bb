"""The scenario's cards and tables, for playing on paper."""

from collections.abc import Iterable, Iterator, Sequence

from lab.engine import own_words
from lab.engine.display import Table
from lab.rules.wego.presentation.facts import end_of_turn, terrain_facts
from lab.rules.wego.simulation.fire import bombing_chance, bombing_effect
from lab.rules.wego.simulation.formation_morale import EFFECTS
from lab.rules.wego.simulation.ground import Ground


def reference(ground: Ground, phases: Iterable[str]) -> list[tuple[str, Table]]:
    return [
        ("A turn", _table(["Step", "Phase"], enumerate(["Secret orders, one a unit", *phases], 1))),
        ("Unit cards", _cards(ground)),
        ("Fire", _fire(ground)),
        ("Movement", _movement(ground)),
        ("Defence, fortitude and supply", _standing(ground)),
        ("Victory", _victory(ground)),
        *((title, table) for title, table in _optional(ground) if table.rows),
        *own_words.tables(ground.setting, end_of_turn),
    ]


def _table(header: list[str], rows: Iterable[Sequence[object]], note: str = "") -> Table:
    return Table(header, [[str(value) for value in row] for row in rows], None, note)


def _cards(ground: Ground) -> Table:
    header = ["Card", "Strength", "Speed", "Sight", "Defence", "Fortitude", "Soft", "Armour", "Air"]
    rows = [
        (
            name.replace("_", " "),
            *(card.strength, card.speed, card.sight, card.defence, card.fortitude, card.soft),
            f"{card.armour}" + f" ({card.close_armour})" * (card.close_armour is not None),
            card.air,
            " / ".join(map(str, card.accuracy)),
            card.indirect_range or "",
        )
        for name, card in ground.printed_cards.items()
    ]
    note = "Soft, Armour and Air are dice at full strength; in brackets, dice in an assault."
    return _table([*header, "Hits on, by range", "Indirect range"], rows, note)


def _fire(ground: Ground) -> Table:
    p = ground.params
    reading = "two dice summed" if p.bombing_dice == "summed" else "either of two dice"
    rows = [
        ("Direct and sector fire", "The card, by range"),
        ("Suppressive fire: a test, and no losses", f"The card + {p.suppress_bonus}"),
        ("Assault", p.assault_accuracy),
        ("Indirect, on a target that a friend sees", p.observed_accuracy),
        ("Guns and aircraft, blind", p.blind_accuracy),
        ("Air strike, low / high", f"{p.low_accuracy} / {p.high_accuracy}"),
        ("Between aircraft", p.dogfight_accuracy),
        ("Ground fire on low aircraft", p.flak_accuracy),
    ]
    crossings = [
        (
            "Crossing, low aircraft",
            f"{p.low_bombing} on {reading} ({bombing_chance(ground, 'bomb_low'):.0%})",
        ),
        (
            "Crossing, high or indirect",
            f"{p.high_bombing} on {reading} ({bombing_chance(ground, 'bomb_high'):.0%})",
        ),
        ("Crossing, direct fire", f"The card; defence {p.crossing_defence}, strength {p.crossing_strength}"),
    ]
    note = "Dice go by strength left, rounded up. Defence cancels hits, and the rest remove strength."
    if p.bombing_damage:
        crossings.insert(2, ("Crossing, a hit by either", bombing_effect(ground)))
    return _table(["Attack", "Hits at or below"], [*rows, *crossings * bool(ground.crossings)], note)


def _movement(ground: Ground) -> Table:
    p, whole = ground.params, "The whole move"
    rows = [
        ("Clear, hill, town, road or bridge", 1, 1),
        ("Dunes, marsh or forest", 1, p.rough_cost),
        ("Escarpment", p.climb_cost, "Barred"),
        ("River", whole, "Barred"),
        *((name, whole, whole) for name in p.shallow_rivers),
        ("Water", "Barred", "Barred"),
    ]
    note = f"A unit can always move one hex, and {ground.stacking_rule}."
    return _table(["Ground", "Foot and horse", "Vehicles and guns"], rows, note)


def _by_side(ground: Ground, title: str, lines: dict[str, str], note: str) -> Table:
    """A row for each parameter that is not nought for both sides."""
    values = {
        label: [getattr(ground.side_params[s], name) for s in ground.sides] for name, label in lines.items()
    }
    rows = [(label, *(f"{value:g}" for value in row)) for label, row in values.items() if any(row)]
    return _table([title, *(ground.setting.sides[side].name for side in ground.sides)], rows, note)


def _standing(ground: Ground) -> Table:
    forts = {
        "fort_defence": "Defence added in its own fort",
        "fort_fortitude": "Fortitude added there",
        "fort_radius": "Hexes round a fort that count as in it",
    }
    lines = {
        "defend_bonus": "Defence added by defending or hiding",
        "trench_bonus": "Defence added by a trench",
        **(forts if any(ground.forts.values()) else {}),
        "fortitude_bonus": "Fortitude added, auxiliaries apart",
        "hq_bonus": f"Fortitude added within {ground.params.hq_radius} hexes of a headquarters",
        "supply_radius": "Radius of a supply unit's zone",
        **({"source_radius": "Radius of a fixed source's zone"} if any(ground.sources.values()) else {}),
        "truck_radius": "Radius of a truck's zone, which restores fire only",
        "unsupplied_fortitude": "Fortitude lost out of supply",
        "unsupplied_fire": "Share of the dice thrown out of supply",
    }
    note = "After a loss or suppressive fire, two dice above its fortitude suppress a unit, and it flees."
    return _by_side(ground, "Rule", lines, note)


def _optional(ground: Ground) -> Iterator[tuple[str, Table]]:
    sides, terrains = ground.side_params.values(), ground.own.terrains.values()
    rows = [
        (own.name, label, words.removesuffix(" (ours)"))
        for own in terrains
        for label, words in terrain_facts(own)
    ]
    rows += [
        (own.name, "Cover", f"Allows an ambush; blocks sight to {own.cover:g} m")
        for own in terrains
        if own.cover
    ]
    yield "Terrains (ours)", _table(["Terrain", "Effect on", "Effect"], sorted(rows))
    if any(params.shells for params in sides):
        lines = {"shells": "Volleys that a gun has", "shell_interval": "Turns between deliveries"}
        note = (
            "All fire but an assault spends a volley. A delivery comes at the end of a turn, and gives one "
            "back to each gun in a supply or truck zone. A side with 0 volleys here has no limit."
        )
        yield "Shells (ours)", _by_side(ground, "Rule", lines, note)
    lines = {
        "halt_losses": "Share lost at which it stops attacking",
        "give_way_losses": "Share lost at which it gives way",
    }
    if any(params.give_way_losses for params in sides):
        lines["give_way_fortitude"] = "Fortitude that its units then lose"
    note = f"First it {EFFECTS['halted']}. Then it {EFFECTS['broken']}."
    yield "A formation's morale (ours)", _by_side(ground, "Rule", lines, note)
    note = "Its move begins under fire, comes no nearer to the nearest enemy in sight, and ends further off."
    yield (
        "Breaking off (ours)",
        _by_side(ground, "Rule", {"break_off_defence": "Defence added that turn"}, note),
    )


def _victory(ground: Ground) -> Table:
    lines = {
        "points_per_turn": "Each enemy victory point, each turn",
        "points_at_end": "Each enemy victory point, at the end",
        "task_points": "The enemy's crossing; his main headquarters",
        "tank_points": "A tank unit",
        "aircraft_points": "An air unit",
        "long_range_points": "A long-range battery",
        "unit_points": "Any other unit",
        "exit_points": "Each combat unit led off by an exit",
        "objectives_to_win": "Wins at once with this many victory points",
        "exits_to_win": "Wins at once with this much strength led off",
        "decisive_lead": "A lead that makes the win decisive, and not marginal (ours)",
        "losses_to_lose": "Loses at once with this share of its strength lost",
    }
    return _by_side(ground, "Points", lines, f"Most points after {ground.params.turns} turns win.")
