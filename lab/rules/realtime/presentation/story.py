"""The real-time rules' events as a story: who fought, what told, and the day's news."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lab.base.words import listed
from lab.engine.display import Headline, Reason, Round
from lab.engine.state import Event
from lab.rules.realtime.presentation.causes import supply_way
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.resolution import result_words
from lab.rules.realtime.simulation.state import RealTimeState

_REASONS = {
    "quality": "had the better troops",
    "quality of its type": "had the better troops",
    "tired": "fought tired",
    "out of supply": "fought out of supply",
    "no leader": "had no leader near",
    "bombarded": "came under bombardment",
    "friends nearby": "had support close by",
    "across a river": "had to attack across a river",
    "into a hill": "had to attack uphill",
    "own fort": "stood behind fortifications",
}
# A result is lucky if it, or one as good, comes on no more than this share of the die's faces.
_LUCKY = 0.25
_WINS = ("DR", "DE", "EX")
_FATES = {"lost": "Destroyed", "surrendered": "Surrendered", "weakened": "Weakened", "escaped": "Escaped"}
_MORALE = {
    "broken": ("Broken, and giving way when attacked", 0.8),
    "shaken": ("Shaken, and unable to attack", 0.4),
    "steady": ("Rallied", 0.1),
}


def tell(ground: Ground, event: Event) -> str:
    data = event.data
    if event.kind == "objective" and len(goals := ground.objectives[data["side"]]) == 1:
        return re.sub(r"(the|its) objective", f"hex {ground.labels[goals[0]]}", event.text)
    if event.kind != "melee":
        return event.text
    attackers, defenders = (
        listed(share["name"] for share in data[role]) for role in ("attackers", "defenders")
    )
    text = (
        f"{attackers} attacked {defenders} at hex {event.hex}. "
        f"At {data['column']}, a roll of {data['roll']}: {result_words(ground.params)[data['result']]}."
    )
    for fate, words in _FATES.items():
        names = [u["name"] + f" by {u.get('points')}" * ("points" in u) for u in data["fates"].get(fate, ())]
        text += f" {words}: {listed(names, len(names))}." * bool(names)
    return text


def round_of(ground: Ground, event: Event) -> Round:
    data = event.data
    fates = {fate: [unit["unit"] for unit in units] for fate, units in data["fates"].items()}
    destroyed = [*fates.get("lost", ()), *fates.get("surrendered", ())]
    shares = (*data["attackers"], *data["defenders"])
    losses = {share["unit"]: share["strength"] for share in shares if share["unit"] in destroyed}
    return Round(
        data["side"],
        [share["unit"] for share in data["attackers"]],
        [share["unit"] for share in data["defenders"]],
        dice=[data["roll"]],
        losses=losses | {unit["unit"]: unit["points"] for unit in data["fates"].get("weakened", ())},
        destroyed=destroyed,
        retreated=[*fates.get("retreated", ()), *fates.get("escaped", ())],
        advanced=fates.get("advanced", ()),
        trapped=fates.get("stood", ()),
        places={share["unit"]: ground.grid.cell(event.hex or "") for share in data["defenders"]},
        reasons=_reasons(ground, data),
        names={share["unit"]: share["name"] for share in shares},
    )


def _reasons(ground: Ground, data: Mapping[str, Any]) -> list[Reason]:
    """A factor weighs by its logarithm, so that a halving counts as much as a doubling."""
    attacker, defender = data["side"], ground.enemy[data["side"]]
    reasons, strength = [], {}
    for role, side in (("attackers", attacker), ("defenders", defender)):
        strength[side] = whole = sum(share["strength"] for share in data[role])
        for share in data[role]:
            for name, factor in ((each["name"], each["factor"]) for each in share["modifiers"]):
                words = _REASONS.get(name, f"had to attack {name}" * name.startswith("into "))
                if name.startswith("quality") and factor < 1:
                    words = "had the weaker troops"
                if words and factor > 0:
                    weight = abs(math.log(factor)) * share["strength"] / whole
                    reasons.append(Reason(side, words, side if factor > 1 else ground.enemy[side], weight))
    larger, smaller = sorted(strength, key=strength.__getitem__, reverse=True)
    reasons.append(Reason(larger, "had the numbers", larger, math.log(strength[larger] / strength[smaller])))
    column = ground.table.results[data["column"]]
    for side, wins in ((attacker, _WINS), (defender, ("AR", "AE"))):
        if data["result"] in wins and (chance := sum(map(wins.__contains__, column)) / len(column)) <= _LUCKY:
            reasons.append(Reason(side, "had the luck of the die", side, -math.log(chance) / 2))
    return reasons


def headlines(
    ground: Ground, known: RealTimeState, events: Sequence[Event], units: Mapping[str, Any]
) -> list[Headline]:
    return [
        line
        for side in ground.sides
        for line in (
            *_destroyed(events, side),
            *_supply(ground, known, events, side),
            *_morale(ground, events, [unit for unit in units.values() if unit.side == side]),
        )
    ]


def _destroyed(events: Sequence[Event], side: str) -> list[Headline]:
    found = []
    for fate, words in (("lost", "Destroyed"), ("surrendered", "Surrounded, and forced to surrender")):
        fallen = [
            (event, share)
            for event in events
            if event.kind == "melee"
            for share in event.data["attackers" if event.data["side"] == side else "defenders"]
            if any(unit["unit"] == share["unit"] for unit in event.data["fates"].get(fate, ()))
        ]
        if fallen:
            names = listed(share["name"] for _, share in fallen)
            strength = sum(share["strength"] for _, share in fallen)
            found.append(Headline((), f"{words}:", fallen[0][0], "", 0.01, strength / 2, side, names))
    return found


def _supply(ground: Ground, known: RealTimeState, events: Sequence[Event], side: str) -> list[Headline]:
    """Only what lasted to the end of the day."""
    changes: dict[str, list[Event]] = {}
    for event in events:
        if event.kind in ("supply_lost", "supply_restored"):
            changes.setdefault(event.data["unit"], []).append(event)
    own = sorted((u for u in known.units.values() if u.side == side), key=lambda unit: -unit.strength)
    found = []
    for kind, words, share in (
        ("supply_lost", "Out of supply", 0.4),
        ("supply_restored", "In supply again", 0.1),
    ):
        units = [u for u in own if (told := changes.get(u.id)) and told[0].kind == kind == told[-1].kind]
        if units:
            why = supply_way(ground, known, units[0]).words if kind == "supply_lost" else ""
            names, strength = listed(u.name for u in units), share * sum(u.strength for u in units)
            event = changes[units[0].id][-1]
            found.append(Headline((kind,), f"{words}:", event, why, 0, strength, side, names))
    return found


def _morale(ground: Ground, events: Sequence[Event], units: Sequence[Any]) -> list[Headline]:
    """An event names no side, so it is matched with one side's `units`. An enemy's have no `supplied`."""
    latest = {event.data["formation"]: event for event in events if event.kind == "morale"}
    found = []
    for morale, (words, share) in _MORALE.items():
        members = [
            (event, unit)
            for unit in units
            if (event := latest.get(ground.setting.chain.of(unit)[0]))
            and event.data["morale"] == morale == getattr(unit, "morale", None)
            and unit.supplied is not None
        ]
        if members:
            first, side = members[0][0], members[0][1].side
            names = [event.data["formation"] or "the main body" for event, _ in members]
            why = _strain(first, names[0] if len(set(names)) > 1 else "It") if morale != "steady" else ""
            strength = share * sum(unit.strength for _, unit in members)
            found.append(Headline(("morale",), f"{words}:", first, why, 0, strength, side, listed(names)))
    return found


def _strain(event: Event, who: str) -> str:
    """From the event's own words, which alone have the figures."""
    if not (found := re.search(r"lost (\d+) of (\d+)(?:, with (\d+) cut off)?", event.text)):
        return ""
    lost, whole, cut_off = found.groups()
    if lost == "0" and cut_off:
        return f"{who} had {cut_off} of its {whole} strength cut off."
    return (
        f"{who} had lost {lost} of its {whole} strength"
        + f", and {cut_off} was cut off" * bool(cut_off)
        + "."
    )
