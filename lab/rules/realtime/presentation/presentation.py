"""What the lab shows and says of these rules, to players and to designers."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from lab.engine.display import Answer, Area, Cause, Facts, Headline, Meter, Round, Shape, Table
from lab.engine.presentation import DesignAids, Presentation
from lab.engine.state import Event
from lab.rules.realtime.presentation import causes, checks, facts, overlays, reasons, reference, story
from lab.rules.realtime.simulation import fog
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.positions import Positions
from lab.rules.realtime.simulation.state import RealTimeState, Unit
from lab.scenario.problems import Problem
from lab.scenario.setting import UnitSpec


class RealTimePresentation(Presentation[RealTimeState]):
    ground: Ground

    title = "Real time"
    overlay_types = overlays.OVERLAY_TYPES
    activity_legend = overlays.ACTIVITY_LEGEND
    badge_names = ("offensive", "unsupplied", "uncommanded", "tired", "shaken")
    step_name = "second"
    default_speed = 5
    combat_events = ("melee",)
    key_events = (
        "objective",
        "outcome",
        "sabotage",
        "repair",
        "depot",
        "rail_cut",
        "arrival",
        "withdrawal",
        "exit",
        "morale",
        "deadline",
    )
    alerts: ClassVar[Mapping[str, str]] = {"contact": "contact", "supply_lost": "lost supply"}
    engagement_gap = 45
    event_weights: ClassVar[Mapping[str, float]] = {"objective": 0.2, "sabotage": 0.06, "rail_cut": 0.06}

    def clock(self, time: int) -> str:
        return facts.clock(time)

    def meters(self, known: RealTimeState) -> list[Meter]:
        return facts.meters(self.ground, known)

    def overlay(
        self, known: RealTimeState, name: str, viewer: str | None, selected: Sequence[Unit]
    ) -> list[Shape]:
        return overlays.overlay(self.ground, known, name, viewer, selected)

    def activity(self, known: RealTimeState, events: Sequence[Event]) -> list[Shape]:
        return overlays.activity(self.ground, known)

    def options(self, known: RealTimeState, unit: Unit, order: str | None) -> list[Shape]:
        zone = self.ground.zone(unit)
        if order == "place" and zone is not None:
            return [Area("deployment", zone, unit.side)]
        if order == "bombard":
            in_range = self.ground.grid.cover([(unit.at, self.ground.range_of(unit))])
            return [Area("legal", in_range & fog.visible(self.ground, known, unit.side))]
        return []

    def columns(self, unit: Unit) -> dict[str, Any]:
        to_hex = self.ground.grid.hex
        return {
            "posture": unit.posture,
            "supplied": unit.supplied,
            "in_command": unit.in_command,
            "route": [to_hex(cell) for cell in unit.route],
            "progress": unit.progress,
            "task": unit.task,
            "target": None if unit.target is None else to_hex(unit.target),
            "attacking": None if unit.attacking is None else to_hex(unit.attacking),
        }

    def badges(self, known: RealTimeState, unit: Unit) -> list[str]:
        return facts.badges(self.ground, unit)

    def unit_facts(self, known: RealTimeState, unit: Unit, viewer: str | None) -> Facts:
        return facts.unit_facts(Positions(self.ground, known), unit, viewer)

    def hex_facts(self, known: RealTimeState, cell: int) -> Facts:
        return facts.hex_facts(Positions(self.ground, known), cell)

    def explain(self, event: Event) -> Facts:
        return facts.explain(self.ground, event)

    def glossary(self, event: Event) -> Facts:
        return reasons.glossary(self.ground.params, event)

    def table(self, event: Event) -> Table:
        return reasons.table_of(self.ground.table, event)

    def bystanders(self, known: RealTimeState, event: Event, viewer: str | None) -> Facts:
        return reasons.bystanders(Positions(self.ground, known), event, viewer)

    def tell(self, event: Event) -> str:
        return story.tell(self.ground, event)

    def round_of(self, event: Event) -> Round:
        return story.round_of(self.ground, event)

    def causes(self, known: RealTimeState, event: Event) -> list[Cause]:
        return causes.causes(self.ground, known, event)

    def bombardment(self, known: RealTimeState, event: Event) -> list[Cause]:
        return causes.bombardment(self.ground, known, event)

    def headlines(
        self, known: RealTimeState, events: Sequence[Event], units: Mapping[str, Any]
    ) -> list[Headline]:
        return story.headlines(self.ground, known, events, units)

    def answers(self, known: RealTimeState, unit: Unit, events: Sequence[Event]) -> list[Answer]:
        return reasons.answers(Positions(self.ground, known), unit, events)


class RealTimeDesignAids(DesignAids):
    ground: Ground

    topics: ClassVar[Mapping[str, str]] = {
        "M17": "Victory",
        **dict.fromkeys(("M2", "M3", "M4", "M5", "M18"), "Units"),
        **dict.fromkeys(("M6", "M7"), "Movement"),
        "M8": "Command",
        **dict.fromkeys(("M9", "M10", "M11"), "Combat"),
        "M13": "Combat table",
        **dict.fromkeys(("M15", "M16"), "Supply and rail"),
        **dict.fromkeys(("M19", "M27"), "Fog"),
        "M20": "Set-up",
        **dict.fromkeys(("M22", "M23", "M24"), "Losses, fatigue and morale"),
    }
    variants = ("fog", "frozen_rivers", "table")

    def warnings(self, units: Sequence[UnitSpec]) -> list[Problem]:
        return checks.warnings(self.ground, units)

    def usual_figures(self, side: str, kind: str) -> dict[str, int]:
        ground = self.ground
        sight, zoc = ground.sights[side][kind], kind in ground.with_zoc
        return {"range": ground.ranges[side][kind], "sight": sight, "zoc": zoc}

    def reference(self) -> list[tuple[str, Table]]:
        return reference.tables(self.ground)
