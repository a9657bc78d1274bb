"""The turn rules in words, for the inspector and the log."""

from collections.abc import Mapping
from typing import Any

from lab.base.words import counted
from lab.board.terrain_types import TerrainType
from lab.engine import own_words
from lab.engine.display import Facts
from lab.engine.state import Event
from lab.rules.wego.simulation.cards import COMBAT
from lab.rules.wego.simulation.conditions import SHELTERS, fortitude, headquarters, needs_supply
from lab.rules.wego.simulation.contact import EnemyFire
from lab.rules.wego.simulation.formation_morale import EFFECTS
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.ground_tables import ROUGH, entry_cost
from lab.rules.wego.simulation.movement import breaks_off, turns_along
from lab.rules.wego.simulation.orders import ORDER_TYPES
from lab.rules.wego.simulation.scoring import holding_key
from lab.rules.wego.simulation.shells import next_delivery, shells_left
from lab.rules.wego.simulation.shots import defence_of, defence_points, summed
from lab.rules.wego.simulation.state import COMPASS, Trench, TurnState, Unit
from lab.scenario.events import ON_CALL

BADGES = (
    "hidden",
    "suppressed",
    "entrenched",
    "held_back",
    "unsupplied",
    "ordered",
    "rearming",
    "shaken",
    "no_shells",
)
_LABELS = {order_type.name: order_type.label for order_type in ORDER_TYPES}
_SUPPLY = {
    "full": "In the zone of its formation or of a fixed source",
    "truck": "In a truck's zone only: fortitude −1 (K23)",
    "none": "Outside all zones: fortitude −1, half fire (K22)",
}
_NO_SUPPLY = "Always: its side has no supply unit, truck or source"


def badges(ground: Ground, known: TurnState, unit: Unit | Trench) -> list[str]:
    if isinstance(unit, Trench):
        return []
    flying = unit.kind == "aircraft" and bool(unit.order)
    rearming = unit.ready > known.time + 1 and not flying
    shown = (
        unit.hidden,
        unit.suppressed is not None,
        unit.entrenched,
        unit.held_back,
        unit.supply == "none",
        flying,
        rearming,
        bool(known.stage(unit)) and unit.kind in COMBAT,
        shells_left(ground, unit) == 0,
    )
    return [name for name, holds in zip(BADGES, shown, strict=True) if holds]


def unit_facts(ground: Ground, known: TurnState, unit: Unit | Trench, viewer: str | None) -> Facts:
    if isinstance(unit, Trench):
        takes = " or ".join(SHELTERS[unit.kind]).replace("_", " ")
        return [("Gives", f"+{ground.params.trench_bonus} defence to one {takes} unit (K10)")]
    card, facts = ground.card(unit), []
    if viewer in (None, unit.side):
        facts.append(("Order", order_words(ground, known, unit)))
        if unit.withdraws:
            facts.append(("Withdraws", f"At the end of turn {unit.withdraws}"))
        if unit.at is not None:
            ours = {"Shells": shell_words(ground, known, unit), "Morale": morale_words(ground, known, unit)}
            facts += [(label, words) for label, words in ours.items() if words]
            supply = _SUPPLY[unit.supply or "none"] if needs_supply(ground, known, unit) else _NO_SUPPLY
            facts += [
                ("Supply", supply),
                ("Fortitude", summed(fortitude(ground, known, headquarters(ground, known), unit))[1]),
                ("Defence", summed(defence_of(ground, unit))[1]),
            ]
    states = {
        "Hidden, until it fires, moves or has an enemy next to it (K9)": unit.hidden,
        "Stays hidden at a hex a turn (K17)": unit.creeps,
        "Held back until an advance unit finds the enemy (K16)": unit.held_back,
        "Advance unit: finding the enemy releases the main bodies (K16)": bool(unit.advance),
        "Main headquarters (K3)": unit.main,
        "Suppressed": unit.suppressed is not None,
    }
    facts += [("State", words) for words, holds in states.items() if holds]
    figures = (
        f"{unit.card.replace('_', ' ')}: strength {card.strength}, speed {card.speed}, sight {card.sight}"
    )
    facts += own_words.unit_facts(ground.setting, unit)
    facts += [("Card", figures), ("Dice", f"{card.soft} soft, {card.armour} armour, {card.air} air")]
    if ground.weather.effects:
        weather = ground.weather
        facts.append(("Weather", f"{weather.name.capitalize()}: {weather.effects} (ours)"))
    if card.accuracy:
        indirect = f"; indirect to {card.indirect_range}" if card.indirect_range else ""
        facts.append(("Hits on", " / ".join(map(str, card.accuracy)) + f" by range{indirect}"))
    return facts


def shell_words(ground: Ground, known: TurnState, unit: Unit) -> str:
    if (left := shells_left(ground, unit)) is None:
        return ""
    words = f"{left} of {ground.side_params[unit.side].shells} volleys (ours)"
    turn = next_delivery(ground, known.time + (not known.phase), unit.side)
    return f"{words}. If in supply, it gets one at the end of turn {turn}" if turn and unit.spent else words


def morale_words(ground: Ground, known: TurnState, unit: Unit) -> str:
    if not (morale := known.morale.get(known.morale_key(unit))):
        return ""
    params = ground.params_of(unit)
    whose = "contingent" if morale.contingent else "formation"
    lost = f"Its {whose} has lost {morale.lost} of {morale.strength}"
    if morale.stage:
        return f"{lost}, and {EFFECTS[morale.stage]} (ours)"
    limits = {"stops attacking": params.halt_losses, "gives way": params.give_way_losses}
    told = " and ".join(f"{what} at {share:.0%}" for what, share in limits.items() if share)
    return f"{lost}. It {told} (ours)"


def order_words(ground: Ground, known: TurnState, unit: Unit) -> str:
    describe = ground.board.describe
    if unit.suppressed is not None:
        return "None: it flees, and recovers out of the enemy's sight or by a test (K19-K21)"
    if unit.route:
        arrival = known.time + list(turns_along(ground, known, unit, unit.route))[-1]
        words = f"{_LABELS[unit.order]} to {describe(unit.route[-1])}, arriving in turn {arrival}"
        bonus = 0 if known.phase else ground.params.break_off_defence
        if bonus and breaks_off(ground, known, unit, EnemyFire(ground, known, unit.side)):
            words += f". It breaks off, with +{bonus} defence (ours)"
        return words
    if unit.target is not None:
        return f"{_LABELS[unit.order]}: {describe(unit.target)}"
    if unit.kind == "aircraft":
        return _LABELS.get(unit.order) or (
            f"Rearming until turn {unit.ready}" if unit.ready > known.time + 1 else "Ready"
        )
    if unit.at is None:
        return "Not placed yet"
    return f"{_LABELS.get(unit.order, 'None, so it defends')}, facing {COMPASS[unit.facing or 0]}"


def end_of_turn(time: int) -> str:
    return f"the end of turn {time}"


def terrain_facts(own: TerrainType) -> Facts:
    facts = {
        "Movement": own.movement != 1 and f"Costs {entry_cost(own.movement):.3g} off the road",
        "Defence": defence_points(own.defence) and f"{defence_points(own.defence):+}",
        "Sight from it": own.sight and f"{own.sight:+}",
        "Height": own.height and f"{own.height:g} m above the ground",
    }
    return [(label, f"{words} (ours)") for label, words in facts.items() if words]


def hex_facts(ground: Ground, known: TurnState, cell: int) -> Facts:
    terrain, names, facts = ground.terrain[cell], ground.setting.sides, []
    if terrain == "water" or terrain in ROUGH:
        rough = f"Vehicles spend {ground.params.rough_cost} off the road"
        facts.append(("Movement", "Impassable" if terrain == "water" else rough))
    if own := ground.own.terrains.get(terrain):
        facts += terrain_facts(own)
    if terrain in ground.covers:
        facts.append(("Cover", "Allows an ambush, and blocks sight"))
    for side in (side for side in ground.sides if cell in ground.forts[side]):
        gains = f"+{ground.params.fort_defence} defence and +{ground.params.fort_fortitude} fortitude"
        facts.append(("In a fort", f"{gains} for {names[side].name}, and cover for an ambush (ours)"))
    facts += own_words.objective_facts(ground.setting, ground.terms, known.deadlines, cell, end_of_turn)
    for attacker, cells in ground.terms.still_open(known.deadlines).items():
        if cell in cells:
            holder = (
                attacker if holding_key(ground, attacker, cell) in known.holdings else ground.enemy[attacker]
            )
            facts.append(
                ("Victory point", f"Held by {names[holder].name}; it scores for {names[attacker].name}")
            )
    for key, (pair, site) in ground.crossings.items():
        if cell in pair:
            strength, bars = (
                known.crossings[key].strength,
                f"; bears no {' or '.join(site.bars)}" * bool(site.bars),
            )
            whole = ground.params.crossing_strength
            state = f"Strength {strength}" + f" of {whole}" * (strength < whole) + bars
            facts.append((ground.crossing_name(key), state if strength else "Destroyed"))
    for side in ground.sides:
        if cell in ground.sources[side]:
            radius = ground.side_params[side].source_radius
            facts.append(
                (
                    "Supply",
                    f"Feeds {names[side].name} within {counted(radius, 'hex')}, unless an enemy is on it",
                )
            )
        for ally in ground.setting.contingents.values():
            if ally.side == side and cell in ground.own.sources.get(ally.name, ()):
                facts.append(("Supply", f"Feeds only {ally.name}, unless an enemy is on it"))
        if cell in ground.exits[side]:
            facts.append(("Exit", f"A unit of {names[side].name} that ends a move here leaves the board"))
    due = sorted((unit.arrives, unit.name) for unit in known.awaited.values() if unit.home == cell)
    facts += [
        ("Arrives", f"{name}, on an event" if turn == ON_CALL else f"{name}, at the end of turn {turn}")
        for turn, name in due
    ]
    return facts + [("Trench", trench.name) for trench in known.trenches.values() if trench.at == cell]


def _in_short(data: Mapping[str, Any]) -> str:
    hits, thrown, loss = data["hits"], len(data["dice"]), data.get("loss")
    told = (
        f"{hits or 'None'} of {thrown} dice hit"
        if thrown != 1
        else f"The one die {'hit' if hits else 'missed'}"
    )
    if not hits:
        return f"{told}, so nothing happened."
    if loss is None:
        return f"{told}, but nobody saw with what effect."
    if data["way"] == "suppress":
        return f"{told}, so the target must test its fortitude."
    if defence := data.get("defence"):
        told += f", and the target's defence of {defence} cancelled {min(defence, hits)}"
    return (
        f"{told}, so it lost {loss or 'nothing'}."
        if defence
        else f"{told}, and the target lost {loss or 'nothing'}."
    )


def explain(event: Event) -> Facts:
    data = event.data
    if "dice" not in data:
        return []
    facts = [("In short", _in_short(data))] if "hits" in data else []
    facts += [(label, words) for label, words in data.get("working", ())]
    facts.append(("Thrown", " ".join(map(str, data["dice"]))))
    if "hits" in data:
        facts.append(("Hits", str(data["hits"])))
    if "chance" in data:
        facts.append(
            (
                "Chance",
                f"{data['chance']:.0%} " + ("to pass" if event.kind == "fortitude" else "of an effect"),
            )
        )
    return facts
