"""An engagement as steps on the map: the approach, the bombardment, each round and the retreat."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile
from typing import Any, NamedTuple

from lab.base.words import capital, listed
from lab.engine.display import Cause, Facts, Round
from lab.engine.places import compass, distance_text, parted, places_of
from lab.engine.state import Event
from lab.engine.view import View
from lab.story.log import told
from lab.story.past import Past

# The approach is traced at this many earlier times, an `engagement_gap` apart in all.
_LOOKS_BACK = 3


class Arrow(NamedTuple):
    """`kind` is "march", "attack", "fire", "retreat" or "advance"."""

    kind: str
    side: str
    cells: Sequence[int]


class Step(NamedTuple):
    """`units` take part, and are shown as they stood. All others are as in `view`.

    A round has its `event`, with its `serial` among the viewer's. `notes` are a few words on a hex.
    """

    title: str
    text: str
    view: View
    units: Sequence[Any]
    arrows: Sequence[Arrow] = ()
    causes: Sequence[Cause] = ()
    notes: Sequence[tuple[int, str]] = ()
    serial: int | None = None
    event: Event | None = None
    bystanders: Facts | None = None


class _Fought(NamedTuple):
    """`units` are those of its units that the viewer knew of, as the round found them."""

    serial: int
    event: Event
    round: Round
    before: View
    after: View
    units: dict[str, Any]

    @property
    def cell(self) -> int | None:
        return self.after.board.grid.cell(self.event.hex) if self.event.hex else None


def steps(past: Past, events: Sequence[Event], rounds: Sequence[int]) -> list[Step]:
    """`rounds` are places among the viewer's `events`. All comes from them and from his own views."""
    fought = [_fought(past, i, events[i]) for i in rounds]
    firers = {key for each in fought for key in each.round.attackers if each.round.stage}
    found, shelled = list(_approach(past, fought)), False
    for time, same_time in groupby(enumerate(fought, 1), lambda pair: pair[1].event.time):
        group = list(same_time)
        for number, each in group:
            if not shelled and (causes := each.before.rules.bombardment(each.before.known, each.event)):
                found.append(_bombardment(each, causes))
                shelled = True
            found.append(_round(each, number, firers))
        last = time == fought[-1].event.time
        found += _aftermath(past, events, [each for _, each in group], fought if last else ())
    return found


def _fought(past: Past, index: int, event: Event) -> _Fought:
    before, after = past.before(event), past.after(event)
    fought, units = before.rules.round_of(event), {}
    keys = [*fought.attackers, *fought.defenders]
    if not keys and event.hex:
        cell = before.board.grid.cell(event.hex)
        keys = [unit.id for unit in before.pieces if unit.at == cell]
    for key in keys:
        if unit := before.known.units.get(key) or after.known.units.get(key):
            units[key] = unit._replace(at=fought.places.get(key, unit.at))
    return _Fought(index, event, fought, before, after, units)


def _names(units: Iterable[Any]) -> str:
    return listed((unit.name for unit in units), 4)


def _approach(past: Past, fought: list[_Fought]) -> Iterator[Step]:
    """Those who fought at the first time, with the way that each came, as far as it was seen."""
    first = fought[0]
    if first.cell is None:
        return
    rules, grid, time = first.before.rules, first.before.board.grid, first.event.time
    opening = [each for each in fought if each.event.time == time]
    units = {key: u for each in reversed(opening) for key, u in each.units.items() if u.at is not None}
    stride = -(-rules.engagement_gap // _LOOKS_BACK)
    times = range(time - rules.engagement_gap - 1, time, stride)
    # To be set up elsewhere is not to march there.
    views = [*(view for view in map(past.end_of, times) if not view.setting_up), first.before]
    arrows, sentences = [], []
    for side, record in rules.setting.sides.items():
        own = sorted((u for u in units.values() if u.side == side), key=lambda unit: -unit.strength)
        ways = {unit.id: way for unit in own if len(way := _way(views, unit)) > 1}
        arrows += [Arrow("march", side, way) for way in dict.fromkeys(map(tuple, ways.values()))]
        parts = []
        if ways:
            way = max(ways.values(), key=lambda way: grid.distance(way[0], way[-1]))
            offset = complex(*(grid.centres[way[0]] - grid.centres[way[-1]]))
            came = _names(unit for unit in own if unit.id in ways)
            parts.append(f"{came} came {distance_text(abs(offset))} from the {compass(offset)}")
        for seen, words in ((True, "stood in place"), (False, "came into sight")):
            still = [u for u in own if u.id not in ways and (u.id in views[0].known.units) == seen]
            parts += [f"{_names(still)} {words}"] * bool(still)
        if parts:
            sentences.append(f"{record.name}: {', and '.join(parts)}.")
    ground = first.before.board.terrain_at(grid.hex(first.cell))
    text = parted(" ".join([*sentences, f"The ground: {ground}."]))
    yield Step("The approach", text, first.after, list(units.values()), arrows)


def _way(views: Sequence[View], unit: Any) -> list[int]:
    """A way that comes back to a hex is told from there."""
    way: list[int] = []
    seen = [was.at for view in views if (was := view.known.units.get(unit.id)) and was.at is not None]
    for cell in [*seen, unit.at]:
        way = [*way[: way.index(cell)], cell] if cell in way else [*way, cell]
    return way


def _bombardment(each: _Fought, causes: list[Cause]) -> Step:
    places = places_of(each.before.rules.setting)
    text = places.named(" ".join(cause.note for cause in causes))
    bare = [cause._replace(note="") for cause in causes]
    return Step("The bombardment", text, each.after, list(each.units.values()), causes=bare)


def _round(each: _Fought, number: int, firers: set[str]) -> Step:
    before, event, fought = each.before, each.event, each.round
    rules, named = before.rules, places_of(before.rules.setting).named
    origins = {u.at for key in fought.attackers if (u := each.units.get(key)) and u.at is not None}
    kind = "fire" if fought.stage else "attack"
    arrows = [
        Arrow(kind, str(fought.side), (origin, each.cell))
        for origin in sorted(origins)
        if each.cell is not None and each.cell != origin
    ]
    # A unit that has a round of its own in this fight is no bystander.
    others = replace(before.known, units={k: u for k, u in before.known.units.items() if k not in firers})
    return Step(
        fought.stage or f"Round {number}",
        told(rules, event),
        each.after,
        list(each.units.values()),
        arrows,
        [cause._replace(note=named(cause.note)) for cause in rules.causes(before.known, event)],
        _losses([each], each.units) if fought.stage else (),
        each.serial,
        event,
        [(name, named(why)) for name, why in rules.bystanders(others, event, before.side)],
    )


def _losses(group: Iterable[_Fought], units: dict[str, Any]) -> list[tuple[int, str]]:
    lost: dict[int, int] = {}
    for each in group:
        for key, points in each.round.losses.items():
            cell = units[key].at if key in units else each.round.places.get(key)
            if cell is not None and points:
                lost[cell] = lost.get(cell, 0) + points
    return [(cell, f"−{points} strength") for cell, points in lost.items()]


def _aftermath(
    past: Past, events: Sequence[Event], group: list[_Fought], whole: Sequence[_Fought]
) -> Iterator[Step]:
    """What came of one time's rounds, if anything. The last are given the `whole` fight, to sum it up."""
    units = {key: unit for each in reversed(group) for key, unit in each.units.items()}
    view, fled, now = _places_after(past, group[-1], units, waiting=bool(whole))
    moved = {key for key, unit in now.items() if unit.at != units[key].at}

    def those(fate: str) -> set[str]:
        return {key for each in group for key in getattr(each.round, fate) if key in units}

    destroyed = those("destroyed") | (_fallen(events, group) & units.keys())
    back, hidden = (those("retreated") | fled) & moved, those("retreated") - now.keys() - destroyed
    entered = {key for key in those("attackers") & moved if now[key].at in {each.cell for each in group}}
    forward = ((those("advanced") & moved) | entered) - back
    fates = {
        "Destroyed: {}.": destroyed,
        "{} fell back.": back,
        "{} fell back out of sight.": hidden,
        "{} had nowhere to retreat to, and stood.": those("trapped"),
        "Suppressed: {}.": {key for key, u in now.items() if whole and view.rules.is_fleeing(u)} - back,
        "{} took the ground.": forward,
    }
    sentences = [words.format(_names(map(units.get, sorted(keys)))) for words, keys in fates.items() if keys]
    if not (sentences or whole):
        return
    arrows = {
        Arrow(kind, units[key].side, (units[key].at, now[key].at)): None
        for kind, keys in (("retreat", back), ("advance", forward))
        for key in sorted(keys)
    }
    graves = sorted({units[key].at for key in destroyed if units[key].at is not None})
    # A loss is noted where the unit now stands.
    notes = dict(_losses(group, now)) | dict.fromkeys(graves, "Destroyed")
    quiet = "No aircraft fell." if group[-1].cell is None else "Nobody gave ground."
    text = " ".join([*(sentences or [quiet]), *_cost(whole)])
    title = "The retreat" if back or hidden else "The outcome" if whole else "So far"
    yield Step(title, capital(text), view, list(now.values()), list(arrows), notes=list(notes.items()))


def _places_after(
    past: Past, last: _Fought, units: dict[str, Any], *, waiting: bool
) -> tuple[View, set[str], dict[str, Any]]:
    """The view to show, who fled, and the units as they then are. `waiting` is for next turn's flight."""
    view = past.end_of(last.event.time)
    is_fleeing = view.rules.is_fleeing
    now = {key: view.known.units[key] for key in units if key in view.known.units}
    fled = {key for key, unit in units.items() if is_fleeing(unit)}
    if waiting and (broken := [key for key, unit in now.items() if is_fleeing(unit) and key not in fled]):
        later = past.end_of(last.event.time + 1)
        if ran := {key: u for key in broken if (u := later.known.units.get(key)) and u.at != now[key].at}:
            return later, fled | ran.keys(), now | ran
    return view, fled, now


def _fallen(events: Sequence[Event], group: list[_Fought]) -> set[str]:
    first, kinds = group[0], group[0].after.rules.loss_events
    same_time = takewhile(lambda event: event.time == first.event.time, islice(events, first.serial, None))
    return {event.data["unit"] for event in same_time if event.kind in kinds}


def _cost(whole: Sequence[_Fought]) -> list[str]:
    lost, left = Counter[str](), dict[str, int]()
    for each in whole:
        for key, points in each.round.losses.items():
            sides = each.after.rules.setting.sides
            side = next(s for s in sides if (s == each.round.side) == (key in each.round.attackers))
            if key in each.units:
                # Shots that fall together may do more harm than there was strength to take it.
                strength = left.get(key, each.units[key].strength)
                points = min(points, strength)
                left[key] = strength - points
            lost[side] += points
    if not lost.total():
        return []
    words = ", ".join(f"{side.name} {lost[key]}" for key, side in whole[0].after.rules.setting.sides.items())
    blind = whole[0].after.side and any(not each.round.defenders for each in whole)
    return [f"Strength {'seen to be ' * bool(blind)}lost in the whole fight: {words}."]
