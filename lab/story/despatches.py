"""Each day or turn in a few lines, from what one viewer knew, and the moments that mattered most."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Any

from lab.base.words import day_text
from lab.engine.commanders.knowledge import PublicView
from lab.engine.game import Game
from lab.engine.moments import Moment, Moments
from lab.engine.ruleset import RuleSet
from lab.engine.state import Event
from lab.engine.view import View
from lab.story import fighting, marches
from lab.story.lines import Line, Period
from lab.story.log import told
from lab.story.past import views_of

_MOST_LINES = 5
_MOST_OF_TOPIC = 2
_MOST_QUOTED = 2
_MOMENTS = 3
_KEY_EVENT = 0.04
# A game this short has a despatch for each step. A longer one without a calendar has about twenty.
_FEW_STEPS, _PERIODS = 48, 20
_ROUND_STEPS = (1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 3600)
_DAY, _HOUR = 1440, 60
# The order in which a despatch is read. The rules' own news comes after the fighting.
_ORDER = {
    "event": 0,
    "weather": 0,
    "fight": 1,
    "air": 1,
    "sighting": 3,
    "march": 4,
    "orders": 5,
    "outcome": 6,
}
_NO_MOMENT = ("outcome", "march", "sighting", "weather", "quiet")


@dataclass(frozen=True)
class Despatch:
    """What changed in the steps after `start`, up to `end`. `tally` gives the losses and the points."""

    title: str
    subtitle: str
    start: int
    end: int
    lines: tuple[Line, ...]
    tally: str

    def __str__(self) -> str:
        heading = self.title + f" ({self.subtitle})" * bool(self.subtitle)
        return "\n".join(filter(None, [heading, *(f"- {line}" for line in self.lines), self.tally]))


def despatches(game: Game, side: str | None = None) -> list[Despatch]:
    """One for each day or turn that has ended, from what a side knew then. Without a side, the umpire's."""
    game.view(side)
    return Chronicle(side).despatches(game)


def key_moments(game: Game, side: str | None = None) -> list[Line]:
    """The three lines of a side's despatches that mattered most, in the order of their time."""
    return weightiest(despatches(game, side))


def weightiest(written: Iterable[Despatch]) -> list[Line]:
    """A topic or a day counts for less each time that it is chosen, so that three things are told."""
    left = [(each.end, line) for each in written for line in each.lines if line.topic not in _NO_MOMENT]
    chosen: list[tuple[int, Line]] = []

    def worth(candidate: tuple[int, Line]) -> float:
        end, line = candidate
        alike = sum((end == day) + (line.topic == other.topic) for day, other in chosen)
        return line.weight * 0.6**alike

    for _ in range(_MOMENTS):
        if best := max(left, key=worth, default=None):
            left.remove(best)
            chosen.append(best)
    return sorted((line for _, line in chosen if line.weight), key=lambda line: line.time)


class Chronicle:
    """One viewer's despatches. Each is written once, and kept for as long as its moment is in the branch."""

    def __init__(self, viewer: str | None) -> None:
        self._viewer = viewer
        self._written: list[tuple[int, Moment, Despatch]] = []

    def despatches(self, game: Game, until: int | None = None) -> list[Despatch]:
        """Those that had been written by a position of the game's branch: by default, the present."""
        moments, written = game.history.moments, self._written
        until = game.history.position if until is None else until
        while written and (written[-1][0] >= len(moments) or moments[written[-1][0]] is not written[-1][1]):
            written.pop()
        view_at = views_of(game, self._viewer)
        last, start = moments[until], written[-1][2].end if written else moments[0].time
        ended = last.time - bool(last.phase)
        for end in _ends(game.rules, start):
            if (end := min(end, last.time) if last.outcome else end) > ended or end <= start:
                break
            position = bisect_left(moments, (end, True), key=lambda each: (each.time, not each.phase))
            period = _period(moments, view_at, written[-1][0] if written else None, position)
            written.append((position, moments[position], write(period)))
            start = end
        return [despatch for position, _, despatch in written if position <= until]


def _period(moments: Moments, view_at: Callable[[int], View], earlier: int | None, position: int) -> Period:
    """Orders given at its last moment come after `position`, and belong to the next."""
    before = view_at(earlier or 0)
    start, first = before.time, len(before.events)
    if earlier is None:
        first = sum(event.time < start for event in before.events)
        if before.setting_up:
            # To be set up elsewhere is not to march there.
            before = view_at(bisect_left(moments, start + 1, key=lambda each: each.time))
    return Period(before, view_at(position), start, first)


def _unit_minutes(rules: RuleSet[Any]) -> int | None:
    """A day or an hour, if despatches go by the calendar."""
    calendar, steps = rules.setting.calendar, rules.length - rules.setting.start_time
    if calendar is None or rules.phases or rules.length <= _FEW_STEPS:
        return None
    minutes = calendar.minutes_per_step
    return next((unit for unit in (_DAY, _HOUR) if 2 * minutes <= unit <= steps * minutes / 2), None)


def _ends(rules: RuleSet[Any], after: int) -> Iterator[int]:
    """The times at which periods end."""
    calendar, unit = rules.setting.calendar, _unit_minutes(rules)
    if calendar is None or unit is None:
        least = 1 if rules.phases or rules.length <= _FEW_STEPS else rules.length // _PERIODS
        each = max(steps for steps in _ROUND_STEPS if steps <= least)
        return count((after // each + 1) * each, each)
    offset, minutes = calendar.start.hour * _HOUR + calendar.start.minute, calendar.minutes_per_step
    first = math.floor(round((after * minutes + offset) / unit, 6)) + 1
    return (math.ceil(round((n * unit - offset) / minutes, 6)) for n in count(first))


def _titles(rules: RuleSet[Any], start: int, end: int) -> tuple[str, str]:
    calendar, unit = rules.setting.calendar, _unit_minutes(rules)
    steps = (
        rules.clock(end) if end - start == 1 and not unit else f"{rules.clock(start)} to {rules.clock(end)}"
    )
    if calendar is None:
        return steps, ""
    began = calendar.date(start) + timedelta(seconds=1)
    if unit == _DAY:
        return day_text(began), steps
    when = f"{day_text(began)}, from {began.hour:02}:{began.minute:02}"
    return (when, steps) if unit else (steps, when)


def write(period: Period) -> Despatch:
    fought = fighting.combats(period)
    lines = [
        *fighting.fighting(period, fought),
        *_news(period),
        *marches.marches(period),
        *marches.new_orders(period),
        *marches.sightings(period),
    ]
    chosen, topics = list[Line](), Counter[str]()
    for line in sorted(lines, key=lambda line: (line.topic != "outcome", -line.weight)):
        if len(chosen) - topics["outcome"] < _MOST_LINES and topics[line.topic] < _MOST_OF_TOPIC:
            chosen.append(line)
            topics[line.topic] += 1
    chosen.sort(key=lambda line: _ORDER.get(line.topic, 2))
    end = period.after.time
    is_public = isinstance(period.after, PublicView)
    nothing = "No news that both sides have." if is_public else "No fighting, and no movement of note."
    quiet = Line("quiet", nothing, "", 0, end)
    titles = _titles(period.rules, period.start, end)
    chosen = chosen or [quiet]
    return Despatch(*titles, period.start, end, tuple(chosen), _tally(period, fought, chosen))


def _news(period: Period) -> list[Line]:
    rules, lines, covered = period.rules, [], set[str]()

    def line(topic: str, text: str, why: str, weight: float, event: Event) -> Line:
        where = event.hex or period.places.first_hex(rules.tell(event))
        return Line(topic, text, why, weight, event.time, event.phase, where)

    for each in rules.headlines(period.after.known, period.events, period.units):
        covered.update(each.kinds)
        text, why = (period.places.named(words) for words in (each.text, each.why))
        text += f" {period.whose(each.side, each.names)}." if each.side else ""
        topic = each.kinds[0] if each.kinds else "destroyed"
        lines.append(line(topic, text, why, each.weight + each.strength / period.army, each.event))
    by_kind: dict[str, list[Event]] = {}
    for event in period.events:
        is_news = (
            event.kind in (*rules.key_events, "event", "weather", "arrival") and event.kind not in covered
        )
        # Under friction, a subordinate's news comes late, as his report.
        if is_news or (
            event.kind == "report" and event.data.get("of") in (*rules.key_events, *rules.loss_events)
        ):
            by_kind.setdefault(event.kind, []).append(event)
    for kind, events in by_kind.items():
        texts = list(dict.fromkeys(told(rules, event) for event in events))
        more = f" There were {len(texts)} such reports in all." * (len(texts) > _MOST_QUOTED)
        weight = rules.event_weights.get(kind, _KEY_EVENT)
        if kind == "objective":
            # The later that ground changes hands, the less can be done about it.
            weight *= 0.5 + events[-1].time / rules.length
        lines.append(line(kind, " ".join(texts[:_MOST_QUOTED]) + more, "", weight, events[0]))
    return lines


def _tally(period: Period, fought: list[fighting.Combat], lines: list[Line]) -> str:
    """A side counts its own losses, and of the enemy's only those that its rounds showed."""
    lost, now = fighting.total(fought), period.after.known.units
    if fought and not any(combat.round.losses for combat in fought):
        own = [unit for unit in period.before.pieces if period.before.commands(unit)]
        left = {e.data.get("unit") for e in period.events if e.kind in ("exit", "withdrawal")}
        for unit in (unit for unit in own if unit.id not in left):
            lost[unit.side] += max(0, unit.strength - (now[unit.id].strength if unit.id in now else 0))
    was, score = (
        {side: sum(row[side] for row in view.rules.score_sheet(view.known).values()) for side in period.sides}
        for view in (period.before, period.after)
    )
    points = ", ".join(f"{period.name(side)} {score[side]}" for side in period.sides)
    cost = fighting.losses_text(period, fought, lost)
    repeated = any(line.text.endswith(cost) for line in lines)
    in_all = f"In all, {cost[:1].lower()}{cost[1:]}" if period.side else cost.replace(":", " in all:", 1)
    parts = [in_all] * (not repeated)
    return " ".join(parts + [f"Score: {points}."] * (was != score))
