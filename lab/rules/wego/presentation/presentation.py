"""What the lab shows and says of these rules, to players and to designers."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from lab.engine.display import Answer, Cause, Facts, Headline, Meter, Round, Shape, Table
from lab.engine.presentation import DesignAids, Presentation
from lab.engine.state import Event
from lab.rules.wego.presentation import facts, overlays, reasons, story
from lab.rules.wego.presentation.checks import warnings
from lab.rules.wego.presentation.reference import reference
from lab.rules.wego.simulation import setup
from lab.rules.wego.simulation.conditions import update_conditions
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.rules import PHASE_LABELS
from lab.rules.wego.simulation.state import Trench, TurnState, Unit
from lab.scenario.problems import Problem
from lab.scenario.setting import UnitSpec


class TurnPresentation(Presentation[TurnState]):
    ground: Ground

    title = "Simultaneous turns"
    overlay_types = overlays.OVERLAY_TYPES
    activity_legend = overlays.ACTIVITY_LEGEND
    badge_names = facts.BADGES
    default_speed = 2
    combat_events = ("fire",)
    key_events = ("objective", "outcome", "released", "crossing_destroyed", "morale", "deadline")
    alerts: ClassVar[Mapping[str, str]] = {"sighting": "sighting", "destroyed": "kill"}
    loss_events = ("destroyed",)
    event_weights: ClassVar[Mapping[str, float]] = {
        "objective": 0.12,
        "crossing_destroyed": 0.2,
    }

    def status(self, known: TurnState) -> str:
        return self.clock(known.time + (not known.phase and not known.outcome))

    def meters(self, known: TurnState) -> list[Meter]:
        return [
            Meter(side.name, sum(known.scores[key]), None, key)
            for key, side in self.ground.setting.sides.items()
        ]

    def overlay(
        self, known: TurnState, name: str, viewer: str | None, selected: Sequence[Unit]
    ) -> list[Shape]:
        return overlays.overlay(self.ground.under(known), known, name, viewer, selected)

    def activity(self, known: TurnState, events: Sequence[Event]) -> list[Shape]:
        return overlays.activity(self.ground.under(known), known, events)

    def options(self, known: TurnState, unit: Unit | Trench, order: str | None) -> list[Shape]:
        return overlays.options(self.ground.under(known), known, unit, order)

    def columns(self, unit: Unit) -> dict[str, Any]:
        to_hex = self.ground.grid.hex
        return {
            "card": unit.card,
            "supplied": unit.supply and unit.supply == "full",
            "supply": unit.supply,
            "hidden": unit.hidden,
            "suppressed": unit.suppressed is not None,
            "entrenched": unit.entrenched,
            "held_back": unit.held_back,
            "order": unit.order,
            "facing": unit.facing,
            "route": [to_hex(cell) for cell in unit.route],
            "target": None if unit.target is None else to_hex(unit.target),
        }

    def badges(self, known: TurnState, unit: Unit | Trench) -> list[str]:
        return facts.badges(self.ground, known, unit)

    def unit_facts(self, known: TurnState, unit: Unit | Trench, viewer: str | None) -> Facts:
        return facts.unit_facts(self.ground.under(known), known, unit, viewer)

    def hex_facts(self, known: TurnState, cell: int) -> Facts:
        return facts.hex_facts(self.ground.under(known), known, cell)

    def explain(self, event: Event) -> Facts:
        return facts.explain(event)

    def glossary(self, event: Event) -> Facts:
        return reasons.GLOSSARY if "hits" in event.data else []

    def table(self, event: Event) -> Table:
        return reasons.table_of(event)

    def bystanders(self, known: TurnState, event: Event, viewer: str | None) -> Facts:
        return reasons.bystanders(self.ground.under(known), known, event, viewer)

    def veiled(self, event: Event, unseen: Mapping[str, str]) -> Event:
        return story.veiled(self.ground, event, unseen)

    def round_of(self, event: Event) -> Round:
        return story.round_of(self.ground, event)

    def causes(self, known: TurnState, event: Event) -> list[Cause]:
        return story.causes(self.ground.under(known), known, event)

    def is_fleeing(self, unit: Unit) -> bool:
        return unit.suppressed is not None

    def headlines(
        self, known: TurnState, events: Sequence[Event], units: Mapping[str, Any]
    ) -> list[Headline]:
        return story.headlines(self.ground, events, units)

    def answers(self, known: TurnState, unit: Unit, events: Sequence[Event]) -> list[Answer]:
        return reasons.answers(self.ground.under(known), known, unit, events)


class TurnDesignAids(DesignAids):
    ground: Ground

    topics: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("K1", "K2", "K3", "K4", "Victory"), "Victory"),
        "Base": "The base game",
        "Fire": "Combat table",
        **dict.fromkeys(("K22", "K23", "Supply"), "Supply"),
        **dict.fromkeys(("K11", "K14", "K15", "Movement"), "Movement"),
        **dict.fromkeys(("K9", "K10", "K18", "Forts"), "Defence and fortitude"),
        "Morale": "Morale and breaking off",
        **dict.fromkeys(("K6", "K7"), "Crossings"),
        **dict.fromkeys(("K16", "K17"), "Special rules"),
    }
    variants = ("fog", "bombing_dice", "bombing_damage")

    def warnings(self, units: Sequence[UnitSpec]) -> list[Problem]:
        state = setup.deploy(self.ground, units)
        update_conditions(self.ground, state)
        return warnings(self.ground, state)

    def usual_figures(self, side: str, kind: str) -> dict[str, int]:
        card = self.ground.printed_cards.get(kind)
        return {"range": card.indirect_range or card.range, "sight": card.sight, "zoc": False} if card else {}

    def reference(self) -> list[tuple[str, Table]]:
        return reference(self.ground, PHASE_LABELS.values())
