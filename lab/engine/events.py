"""A scenario's events in play. They are tried between steps, and move, harm and decide nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lab.base.errors import unknown
from lab.base.memo import Memo
from lab.engine.dice import Dice
from lab.engine.event_text import news_of, sky_news, with_names
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event, Hold, Progress, Report, Sky, State
from lab.engine.triggers import is_met
from lab.engine.weather import with_factors
from lab.scenario.event_checks import starting_units
from lab.scenario.events import ON_CALL, TROOP_EFFECTS, ScenarioEvent, troops
from lab.scenario.setting import UMPIRE, UnitSpec

_FACES = 1_000_000
_UNTRIED = Progress()


class Events:
    """`rules` run the true state. `known` gives what a side knows of it."""

    def __init__(self, rules: RuleSet[Any], known: Callable[[State, str], State]) -> None:
        self._rules, self._known, self._setting = rules, known, rules.setting
        self._events = rules.setting.events
        # A simulation that is given the game's seed must not foresee its luck.
        self._die = "imagined event" if rules.setting.quiet else "event"

    def start(self, units: Sequence[UnitSpec], dice: Dice) -> tuple[State, list[Report]]:
        """The first state of a game."""
        units = starting_units(self._setting, units)
        state = self._rules.start(units)
        reports = self._open(state, dice)
        if state.sky:
            # Nobody may remember what he would have seen on a clear day.
            state = self._rules.deploy(units)
            reports = self._open(state, dice)
            self._rules.refresh(state)
        return state, reports

    def _open(self, state: State, dice: Dice) -> list[Report]:
        for event in self._events:
            for unit in self._troops(state, event, event.release):
                state.held_units[unit.id] = Hold(unit.side, str(event.release))
            if event.when and event.when.losses:
                state.event_progress[event.name] = Progress(strength=self._strengths(state, event)[0])
        # The sides have yet to set up, so what they hold and see is not judged.
        return self._try([e for e in self._events if not e.when or e.when.event], state, dice)

    def advance(self, state: State, dice: Dice) -> list[Report]:
        """The rules' next phase or step and, if that ends a step, the events that are due."""
        if not self._events:
            return self._rules.advance(state, dice)
        watched = [e for e in self._events if e.when and e.when.losses and self._is_pending(state, e)]
        before = [self._strengths(state, event) for event in watched]
        reports = self._rules.advance(state, dice)
        for event, earlier in zip(watched, before, strict=True):
            # Troops that leave the board are not lost, and the side's total tells them apart.
            lost = min(a - b for a, b in zip(earlier, self._strengths(state, event), strict=True))
            if lost > 0 and (progress := state.event_progress.get(event.name)):
                state.event_progress[event.name] = progress._replace(lost=progress.lost + lost)
        if state.phase or state.outcome:
            return reports
        sky = dict(state.sky)
        reports = reports + self._try(self._events, state, dice)
        return reports + (self._rules.refresh(state) if state.sky != sky else [])

    def share(self, state: State, known: State, side: str) -> None:
        """Put in `known` what a side knows of the sky, the events and the troops that are held."""
        known.sky = dict(state.sky)
        known.held_units = {key: hold for key, hold in state.held_units.items() if hold.side == side}
        known.event_progress = {}
        # In a simulation, the state also remembers surprises that its setting does not describe.
        events = {event.name: event for event in self._events}
        for name, progress in state.event_progress.items():
            event = events.get(name)
            if event and event.is_foreseen_by(side) and (event.side == side or not event.when):
                known.event_progress[name] = progress
            elif progress.happened is not None and (not event or event.is_told_to(side)):
                known.event_progress[name] = Progress(progress.happened, progress.happened)

    def _troops(self, state: State, event: ScenarioEvent, name: str | None) -> list[Any]:
        """On the map, or yet to come."""
        if not (name and event.side):
            return []
        units = {unit.id: unit for unit in self._rules.reinforcements(state, event.side)} | state.units
        return troops(self._setting.chain, (units[key] for key in sorted(units)), event.side, name)

    def _strengths(self, state: State, event: ScenarioEvent) -> tuple[int, int]:
        """Of the troops whose losses count, and of their whole side."""
        whole = self._rules.strengths(state)[str(event.side)]
        part = sum(unit.strength for unit in self._troops(state, event, event.formation))
        return part if event.formation else whole, whole

    def _is_pending(self, state: State, event: ScenarioEvent) -> bool:
        progress = state.event_progress.get(event.name, _UNTRIED)
        return progress.tried is None or (bool(event.every) and (event.repeats or progress.happened is None))

    def _due(self, state: State, event: ScenarioEvent) -> int | None:
        """The time of the try that is due. It is past if the scenario starts later than the event."""
        first, tried = event.at or 0, state.event_progress.get(event.name, _UNTRIED).tried
        now = state.time if event.until is None else min(state.time, event.until)
        if first > now or not self._is_pending(state, event):
            return None
        if event.when:
            rested = tried is None or now >= tried + (event.every or 0)
            return now if rested and now == state.time else None
        if event.at is None:
            first = min(self._setting.start_time, now)
        due = now - (now - first) % event.every if event.every else first
        return due if tried is None or due > tried else None

    def _try(self, events: Sequence[ScenarioEvent], state: State, dice: Dice) -> list[Report]:
        known, reports, happened = Memo(partial(self._known, state)), [], []
        for event in events:
            if (due := self._due(state, event)) is None:
                continue
            progress = state.event_progress.get(event.name, _UNTRIED)
            if event.when:
                seen = known[event.side] if event.side and event.when.event is None else state
                lost = progress.lost / progress.strength if progress.strength else 0
                if not is_met(event.when, self._setting, seen, event.side, lost):
                    continue
            progress = progress._replace(tried=due)
            if dice.roll(_FACES, due, self._die, event.name) <= event.chance * _FACES:
                progress = progress._replace(happened=due)
                happened.append(event)
                reports += self._happen(state, event) * (due == state.time)
            state.event_progress[event.name] = progress
        return reports + self._change_sky(state, happened)

    def trigger(self, state: State, name: str) -> list[Report]:
        """The umpire has an event happen now, whatever its time, condition and chance."""
        event = next((event for event in self._events if event.name == name), None)
        if event is None:
            raise unknown("event", name, (event.name for event in self._events))
        progress = state.event_progress.get(name, _UNTRIED)
        state.event_progress[name] = progress._replace(tried=state.time, happened=state.time)
        return self._happen(state, event) + self._change_sky(state, [event])

    def set_sky(self, state: State, sky: Sky) -> list[Report]:
        sky = with_factors(sky, self._setting.weathers)
        if sky == state.sky.get("now", Sky()):
            return []
        state.sky = {} if sky == Sky() else {"now": sky}
        return self._report(
            state,
            "weather",
            sky_news(state),
            sorted(self._setting.sides),
            weather=sky.weather,
            light=sky.light,
        )

    def _happen(self, state: State, event: ScenarioEvent) -> list[Report]:
        named = (unit for part in TROOP_EFFECTS for unit in self._troops(state, event, getattr(event, part)))
        text = news_of(self._rules, with_names(event, named), self._act_on_troops(state, event))
        told = [side for side in sorted(self._setting.sides) if event.is_told_to(side)]
        return self._report(state, "event", text, told, event=event.name) if text else []

    def _act_on_troops(self, state: State, event: ScenarioEvent) -> list[str]:
        """Returns the effects that found any troops to act on."""
        coming = [u for u in self._troops(state, event, event.bring) if u.id not in state.units]
        for unit in coming:
            self._rules.reschedule(state, unit, state.time + 1)
        late = self._troops(state, event, event.delay)
        late = [unit for unit in late if unit.id not in state.units and unit.arrives < ON_CALL]
        for unit in late:
            self._rules.reschedule(state, unit, min(max(unit.arrives, state.time) + (event.by or 0), ON_CALL))
        held = [unit for unit in self._troops(state, event, event.release) if unit.id in state.held_units]
        for unit in held:
            del state.held_units[unit.id]
        return [name for name, units in (("bring", coming), ("delay", late), ("release", held)) if units]

    def _change_sky(self, state: State, happened: Sequence[ScenarioEvent]) -> list[Report]:
        """The latest weather that has not run out is the one in force, and likewise the light."""
        lasting, changing = list[tuple[int, ScenarioEvent]](), list(happened)
        for event in self._events:
            if (since := state.event_progress.get(event.name, _UNTRIED).happened) is not None:
                if not event.lasts or state.time < since + event.lasts:
                    lasting.append((since, event))
                elif state.time == since + event.lasts:
                    changing.append(event)
        if not changing:
            return []
        sky = state.sky.get("now", Sky())
        for part, usual in (("weather", Sky().weather), ("light", Sky().light)):
            if any(getattr(event, part) for event in changing):
                values = [getattr(event, part) for _, event in sorted(lasting, key=lambda pair: pair[0])]
                value: Any = next(filter(None, reversed(values)), usual)
                sky = sky._replace(**{part: value})
        return self.set_sky(state, sky)

    def _report(self, state: State, kind: str, text: str, to: Sequence[str], **data: Any) -> list[Report]:
        return [] if self._setting.quiet else [Report(Event(state.time, kind, text, data), (*to, UMPIRE))]
