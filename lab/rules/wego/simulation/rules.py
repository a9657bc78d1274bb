"""The order of a turn's phases, and what the engine asks of these rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from lab.base.errors import IllegalOrderError
from lab.board.hexes import Mask
from lab.board.routes import Steps
from lab.engine.dice import Dice
from lab.engine.display import Marker, Odds
from lab.engine.orders import Order, Preview
from lab.engine.rules import Rules
from lab.engine.sightings import markers
from lab.engine.state import Event, Piece, Report
from lab.rules.wego.simulation import (
    air,
    fire,
    fog,
    imagination,
    morale,
    movement,
    odds,
    orders,
    scoring,
    setup,
)
from lab.rules.wego.simulation.assault import assault
from lab.rules.wego.simulation.cards import ASSAULTERS, KINDS
from lab.rules.wego.simulation.conditions import supply_zone, update_conditions
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.params import TurnParams
from lab.rules.wego.simulation.shells import deliver_shells
from lab.rules.wego.simulation.shots import fire_zone, reach
from lab.rules.wego.simulation.state import NO_ORDER, Traits, TurnState, Unit
from lab.rules.wego.simulation.timetable import keep_timetable
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, Site, UnitSpec


def _open_turn(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    if state.time == ground.setting.start_time + 1:
        setup.settle(ground, state, dice)
        update_conditions(ground, state)
    for unit in [u for u in state.units.values() if u.order in ("defend", "ambush") or u.primed]:
        primed = unit.order == "defend" and scoring.can_demolish(ground, state, unit) is not None
        state.change(unit.id, primed=primed, hidden=unit.hidden or unit.order == "ambush")
    for unit in [u for u in state.units.values() if u.trail or u.shaken or u.reacted]:
        state.units[unit.id] = unit.changed({"trail": (), "shaken": False, "reacted": False})
    movement.break_off(ground, state)
    return morale.rally(ground, state, dice)


def _work_on_crossings(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    return scoring.demolish(ground, state) + scoring.mend(ground, state)


def _close_turn(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    movement.clear_orders(state)
    deliver_shells(ground, state)
    return keep_timetable(ground, state, dice) + scoring.score_turn(ground, state)


_PHASES = {
    "defend": ("Defend and ambush", _open_turn),
    "suppress": ("Suppressive fire", fire.suppressive_fire),
    "fire": ("Fire", fire.direct_and_indirect_fire),
    "air": ("Air", air.fly),
    "assault": ("Assault", assault),
    "move": ("Movement", movement.move),
    "fortitude": ("Fortitude", morale.fortitude_tests),
    "demolition": ("Demolition", _work_on_crossings),
    "score": ("Score", _close_turn),
}
PHASE_LABELS = {name: label for name, (label, _) in _PHASES.items()}


class TurnRules(Rules[TurnState]):
    state_type = TurnState
    params_type = TurnParams
    traits_type = Traits
    kinds = KINDS
    site_kinds = ("objective", "fort", "crossing", "supply", "exit")
    order_types = orders.ORDER_TYPES
    phases: ClassVar[Mapping[str, str]] = PHASE_LABELS
    front_line_kinds = ASSAULTERS
    off_map_kinds = ("aircraft",)
    length_param = "turns"
    public_tables = ("crossings", "holdings", "scores")
    public_events = ("found",)

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.ground = Ground(setting)

    @property
    def length(self) -> int:
        return self.ground.params.turns

    def problems(self, units: Sequence[UnitSpec]) -> list[Problem]:
        return setup.problems(self.ground, units)

    def deploy(self, units: Sequence[UnitSpec]) -> TurnState:
        return setup.deploy(self.ground, units)

    def start(self, units: Sequence[UnitSpec]) -> TurnState:
        state = self.deploy(units)
        self.refresh(state)
        return state

    def advance(self, state: TurnState, dice: Dice) -> list[Report]:
        names = list(_PHASES)
        name = names[names.index(state.phase) + 1 if state.phase else 0]
        state.time += not state.phase
        state.phase = "" if name == names[-1] else name
        ground, before, scouted = self.ground.under(state), dict(state.units), bool(state.scouting)
        assaults = name == "assault" and bool(state.ordered_to("assault"))
        reports = _PHASES[name][1](ground, state, dice)
        # Standing changes only as units come, go or change places, and movement sees to its own.
        if assaults or len(before) != len(state.units) or (reports and name == "score"):
            update_conditions(ground, state)
        opening = name == "defend" and state.time == self.setting.start_time + 1
        scouts = name == "air" and (scouted or state.scouting)
        if opening or assaults or scouts or (reports and name == "score"):
            reports += fog.update_knowledge(ground, state)
        elif reports and name in ("suppress", "fire", "air"):
            reports += fog.update_after_fire(ground, state, before)
        if opening or assaults or reports:
            reports += scoring.update_holdings(ground, state)
        return [r if r.event.phase == name else Report(r.event._replace(phase=name), r.to) for r in reports]

    def known(self, state: TurnState, side: str) -> TurnState:
        return fog.known(self.ground, state, side)

    def known_to_troops(
        self,
        state: TurnState,
        known: TurnState,
        side: str,
        is_own: Callable[[Any], bool],
        reports: Sequence[TurnState],
    ) -> tuple[TurnState, Mask]:
        return fog.known_to_troops(self.ground.under(known), state, known, side, is_own, reports)

    def preview(self, known: TurnState, order: Order) -> Preview:
        return orders.preview(self.ground.under(known), known, order)

    def ordered(self, known: TurnState, order: Order) -> Any:
        return orders.judge(self.ground.under(known), known, order)

    def put(self, state: TurnState, unit: Unit, cell: int) -> None:
        if unit.kind == "aircraft":
            state.units[unit.id] = unit
        elif reason := orders.why_not_there(self.ground, unit, cell, state.stacks_at([cell])[cell]):
            raise IllegalOrderError(
                f"{unit.name} cannot stand at {self.ground.board.describe(cell)}: {reason}."
            )
        else:
            state.units[unit.id] = unit._replace(at=cell, trail=(), **NO_ORDER)

    def refresh(self, state: TurnState) -> list[Report]:
        update_conditions(self.ground, state)
        return fog.update_knowledge(self.ground.under(state), state)

    def tokens(self, known: TurnState) -> list[Piece]:
        return [*sorted(known.trenches.values())] if self.ground.setting_up(known) else []

    def reinforcements(self, known: TurnState, side: str) -> list[Piece]:
        unplaced = [unit for unit in known.units.values() if unit.at is None and unit.kind != "aircraft"]
        return [unit for unit in sorted([*known.awaited.values(), *unplaced]) if unit.side == side]

    def visible(self, known: TurnState, side: str) -> Mask:
        return fog.visible(self.ground.under(known), known, side)

    def zoc(self, known: TurnState, side: str) -> Mask:
        return fire_zone(self.ground, known, side)

    def supply(self, known: TurnState, side: str) -> Mask:
        return supply_zone(self.ground, known, side, "supply") | supply_zone(
            self.ground, known, side, "truck"
        )

    def markers(self, known: TurnState, viewer: str | None) -> list[Marker]:
        return markers(known.sightings, viewer)

    def odds(self, known: TurnState, units: Sequence[Unit], cell: int) -> Odds:
        return odds.attack_odds(self.ground.under(known), known, units, cell)

    def score_sheet(self, known: TurnState) -> dict[str, dict[str, int]]:
        return {
            label: {side: getattr(score, source) for side, score in known.scores.items()}
            for source, label in scoring.sources(self.ground).items()
        }

    def destroyed_sites(self, state: TurnState) -> list[Site]:
        return [site for key, (_, site) in self.ground.crossings.items() if not state.crossings[key].strength]

    def verdict(self, known: TurnState) -> str:
        return scoring.verdict(self.ground, known)

    def strengths(self, state: TurnState) -> dict[str, int]:
        living = {
            side: state.forces[side].departed if side in state.forces else 0 for side in self.setting.sides
        }
        for unit in state.roster():
            living[unit.side] += unit.strength
        return living

    def step_times(self, known: TurnState, unit: Unit) -> Steps:
        speed = self.ground.under(known).card(unit).speed
        if not speed:
            return lambda cell: {}
        paces = self.ground.terrain_costs(known, unit).paces[speed]
        return lambda cell: {near: used / speed for near, used in paces.steps(cell).items()}

    def fire_reach(self, known: TurnState, unit: Unit) -> Iterable[int]:
        if unit.at is None:
            return range(self.ground.grid.size) if unit.kind == "aircraft" else ()
        shelled = self.ground.sight.disc[unit.at, self.ground.card(unit).indirect_range]
        return reach(self.ground, unit) | (shelled - {unit.at})

    def kills(self, events: Sequence[Event], side: str) -> list[int | None]:
        fallen = [event for event in events if event.kind == "destroyed" and event.data["side"] != side]
        return [None if event.hex is None else self.ground.grid.cell(event.hex) for event in fallen]

    def imagine(self, known: TurnState, side: str, guessed: TurnState) -> TurnState:
        return imagination.imagine(self.ground, known, side, guessed)
