"""The order of one second, and what the engine asks of these rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from lab.base.errors import IllegalOrderError
from lab.board.hexes import Mask
from lab.board.routes import Steps
from lab.engine.dice import Dice
from lab.engine.display import Marker, Odds
from lab.engine.orders import Order, Preview
from lab.engine.rules import Rules
from lab.engine.sightings import markers
from lab.engine.state import Event, Piece, Report
from lab.engine.weather import conditions
from lab.rules.realtime.simulation import (
    fog,
    imagination,
    melee,
    odds,
    orders,
    railway,
    resolution,
    schedule,
    setup,
    supply,
    victory,
)
from lab.rules.realtime.simulation.artillery import bombard
from lab.rules.realtime.simulation.fatigue import update_fatigue
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.morale import update_morale
from lab.rules.realtime.simulation.movement import make_room, march
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.positions import Positions, zoc
from lab.rules.realtime.simulation.routes import own_speed
from lab.rules.realtime.simulation.state import FIGHTERS, RealTimeState, Traits, Unit, halted
from lab.rules.realtime.simulation.tracker import Tracker, update_command
from lab.scenario.problems import Problem
from lab.scenario.setting import Setting, UnitSpec


class RealTimeRules(Rules[RealTimeState]):
    state_type = RealTimeState
    params_type = RealTimeParams
    traits_type = Traits
    kinds = orders.KINDS
    site_kinds = ("objective", "fort", "depot", "cut", "supply", "exit")
    order_types = orders.ORDER_TYPES
    front_line_kinds = FIGHTERS
    length_param = "time_limit"
    public_tables = ("tallies",)
    public_events = ("contact", "melee", "evade")

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.ground = Ground(setting)
        self._idle_tracker: Tracker | None = None

    @property
    def length(self) -> int:
        return self.ground.params.time_limit

    def problems(self, units: Sequence[UnitSpec]) -> list[Problem]:
        return setup.problems(self.ground, units)

    def deploy(self, units: Sequence[UnitSpec]) -> RealTimeState:
        return setup.deploy(self.ground, units)

    def start(self, units: Sequence[UnitSpec]) -> RealTimeState:
        state = self.deploy(units)
        self.refresh(state)
        return state

    def advance(self, state: RealTimeState, dice: Dice) -> list[Report]:
        return self._tracking(state, lambda tracker: self._play_second(tracker, dice))

    def _tracking(self, state: RealTimeState, work: Callable[[Tracker], list[Report]]) -> list[Report]:
        # The tracker is put back only after success, so an interrupt leaves none that is half up to date.
        tracker, self._idle_tracker, clarity = self._idle_tracker, None, conditions(state).sight
        if tracker is None or tracker.clarity != clarity:
            tracker = Tracker(self.ground, clarity)
        tracker.follow(state)
        reports = work(tracker)
        tracker.leave()
        self._idle_tracker = tracker
        return reports

    def _play_second(self, tracker: Tracker, dice: Dice) -> list[Report]:
        ground, state = self.ground, tracker.state
        if state.time == self.setting.start_time and setup.part_enemies(tracker, dice):
            self._refresh(tracker)
        state.time += 1
        holders = victory.holders(tracker)
        reports = melee.engage(tracker)
        pinned = melee.pinned(tracker)
        update_fatigue(ground.params, state, pinned)
        reports += march(tracker, pinned, dice)
        bombard(tracker)
        reports += railway.work_on_rail(tracker)
        reports += railway.update_depots(tracker)
        update_command(tracker)
        rolls_due = resolution.due(state, ground.params.melee_seconds)
        traces = bool(rolls_due) or state.time % ground.params.supply_seconds == 0
        if traces:
            reports += supply.update_supply(ground, state)
        if rolls_due:
            reports += resolution.resolve(tracker, dice)
            update_command(tracker)
        if traces:
            reports += update_morale(tracker)
        if changes := schedule.arrive_and_leave(tracker):
            reports += changes + self._refresh(tracker)
        make_room(tracker)
        reports += fog.update_knowledge(tracker)
        return reports + victory.count(tracker, holders & victory.holders(tracker))

    def known(self, state: RealTimeState, side: str) -> RealTimeState:
        return fog.known(self.ground, state, side)

    def known_to_troops(
        self,
        state: RealTimeState,
        known: RealTimeState,
        side: str,
        is_own: Callable[[Unit], bool],
        reports: Sequence[RealTimeState],
    ) -> tuple[RealTimeState, Mask]:
        return fog.known_to_troops(self.ground, known, side, is_own, reports)

    def preview(self, known: RealTimeState, order: Order) -> Preview:
        return orders.preview(self.ground, known, order)

    def ordered(self, known: RealTimeState, order: Order) -> Any:
        return orders.ordered(self.ground, known, order)

    def put(self, state: RealTimeState, unit: Unit, cell: int) -> None:
        if reason := orders.why_not_there(Positions(self.ground, state), unit, cell):
            raise IllegalOrderError(
                f"{unit.name} cannot stand at {self.ground.board.describe(cell)}: {reason}."
            )
        state.units[unit.id] = unit._replace(at=cell, attacking=None, **halted(unit))

    def toggle_cut(self, state: RealTimeState, cell: int) -> None:
        railway.toggle_cut(self.ground, state, cell)

    def refresh(self, state: RealTimeState) -> list[Report]:
        return self._tracking(state, self._refresh)

    def _refresh(self, tracker: Tracker) -> list[Report]:
        melee.drop_lost_targets(tracker)
        update_command(tracker)
        return supply.update_supply(self.ground, tracker.state) + fog.update_knowledge(tracker)

    def reinforcements(self, known: RealTimeState, side: str) -> list[Piece]:
        return [unit for unit in known.waiting.values() if unit.side == side]

    def visible(self, known: RealTimeState, side: str) -> Mask:
        return fog.visible(self.ground, known, side)

    def zoc(self, known: RealTimeState, side: str) -> Mask:
        return zoc(self.ground, known, side)

    def supply(self, known: RealTimeState, side: str) -> Mask:
        return supply.trace_side(self.ground, known, side).area

    def markers(self, known: RealTimeState, viewer: str | None) -> list[Marker]:
        return markers(known.sightings, viewer)

    def odds(self, known: RealTimeState, units: Sequence[Unit], cell: int) -> Odds:
        return odds.attack_odds(Positions(self.ground, known), units, cell)

    def score_sheet(self, known: RealTimeState) -> dict[str, dict[str, int]]:
        return {"Enemy strength destroyed": {side: tally.score for side, tally in known.tallies.items()}}

    def verdict(self, known: RealTimeState) -> str:
        return victory.verdict(self.ground, known)

    def strengths(self, state: RealTimeState) -> dict[str, int]:
        living = [*state.units.values(), *state.waiting.values(), *state.departed.values()]
        return {side: sum(u.strength for u in living if u.side == side) for side in self.ground.sides}

    def step_times(self, known: RealTimeState, unit: Unit) -> Steps:
        ways, seconds = (
            self.ground.terrain_costs[unit.unit_type].steps_out,
            self.ground.params.seconds_per_hex,
        )
        speed = own_speed(self.ground, unit) * conditions(known).movement
        return lambda cell: {near: seconds * cost / speed for near, cost in ways[cell].items()}

    def fire_reach(self, known: RealTimeState, unit: Unit) -> Iterable[int]:
        if hexes := self.ground.range_of(unit):
            return self.ground.within[unit.at, hexes] - {unit.at}
        return self.ground.grid.neighbours[unit.at] if unit.fights else ()

    def kills(self, events: Sequence[Event], side: str) -> list[int | None]:
        return imagination.kills(self.ground, events, side)

    def imagine(self, known: RealTimeState, side: str, guessed: RealTimeState) -> RealTimeState:
        return imagination.imagine(self.ground, known, guessed)
