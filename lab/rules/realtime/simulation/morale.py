"""M24: a formation that has lost too much, or been cut off too long, stops attacking and then gives way."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from lab.engine.state import Report
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.params import RealTimeParams
from lab.rules.realtime.simulation.state import Morale, RealTimeState, Unit
from lab.rules.realtime.simulation.tracker import Tracker

_NEWS = {
    "steady": "rallied",
    "shaken": "became shaken, and cannot attack",
    "broken": "broke, and will give way when attacked",
}
_bearing_on_morale = attrgetter("id", "side", "formation", "contingent", "strength", "morale")


class Strain(NamedTuple):
    """Of a formation's `whole` strength, what is lost and what has long been out of supply."""

    lost: int
    cut_off: int
    whole: int

    def share(self, params: RealTimeParams) -> float:
        return round((self.lost + params.cut_off_share * self.cut_off) / self.whole, 9)

    def morale(self, params: RealTimeParams) -> Morale:
        share = self.share(params)
        return "steady" if share < params.shaken_at else "shaken" if share < params.broken_at else "broken"

    def words(self) -> str:
        return f"has lost {self.lost} of {self.whole}" + f", with {self.cut_off} cut off" * bool(self.cut_off)


def formation_key(ground: Ground, unit: Unit) -> str:
    """Morale is that of a unit's lowest formation or, by M26, of a contingent that has its own."""
    if unit.contingent and ground.own.has_own_morale(unit):
        return f"{unit.side}//{unit.contingent}"
    return f"{unit.side}/{ground.setting.chain.of(unit)[0]}"


def formations(ground: Ground, state: RealTimeState) -> dict[str, list[Unit]]:
    found: dict[str, list[Unit]] = {}
    for unit in (*state.units.values(), *state.waiting.values(), *state.departed.values()):
        if ground.params_of(unit).shaken_at:
            found.setdefault(formation_key(ground, unit), []).append(unit)
    return found


def _long_cut_off(ground: Ground, state: RealTimeState, units: Iterable[Unit]) -> list[Unit]:
    since = state.time - ground.params.cut_off_seconds
    return [u for u in units if u.cut_off_at is not None and u.cut_off_at <= since and u.id in state.units]


def strain(ground: Ground, state: RealTimeState, key: str, members: Sequence[Unit]) -> Strain:
    lost = state.losses[key].lost if key in state.losses else 0
    cut_off = sum(unit.strength for unit in _long_cut_off(ground, state, members))
    return Strain(lost, cut_off, lost + sum(unit.strength for unit in members))


def update_morale(tracker: Tracker) -> list[Report]:
    ground, state, reports = tracker.ground, tracker.state, list[Report]()
    cut_off = [unit.id for unit in _long_cut_off(ground, state, state.units.values())]
    tables = (state.units, state.waiting, state.departed)
    strains = cut_off, dict(state.losses), [list(map(_bearing_on_morale, t.values())) for t in tables]
    if strains == tracker.strains:
        return reports
    for key, members in sorted(formations(ground, state).items()):
        first, side = members[0], members[0].side
        burden = strain(ground, state, key, members)
        morale = burden.morale(ground.params_of(first))
        if changed := sorted([unit for unit in members if unit.morale != morale and unit.id in state.units]):
            name = first.contingent if ground.own.has_own_morale(first) else ground.setting.chain.of(first)[0]
            for unit in changed:
                state.change(unit.id, morale=morale)
            text = (
                f"{name or ground.setting.sides[side].name} {_NEWS[morale]}: the formation {burden.words()}."
            )
            data = {"formation": name, "morale": morale}
            reports.append(ground.report(state.time, "morale", text, changed[0].at, (side,), **data))
    tracker.strains = None if reports else strains
    return reports
