"""The turn rules' events as a story: who fired, what told, where, and the turn's news."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lab.base.words import capital, counted, listed
from lab.engine.display import Cause, Headline, Reason, Round
from lab.engine.state import Event
from lab.rules.wego.simulation.fog import sees
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.state import TurnState
from lab.rules.wego.simulation.volley import VERBS

# For each way of firing: its stage of an engagement, and how a side did harm by it.
_WAYS = {
    "indirect": ("Bombardment", "by shelling"),
    "suppress": ("Suppressive fire", ""),
    "fire": ("Fire", "by aimed fire"),
    "sector": ("Fire on the move", "by firing on troops as they moved"),
    "assault": ("Assault", "hand to hand"),
    "strike_low": ("Air strike", "from the air"),
    "strike_high": ("Air strike", "from the air"),
    "dogfight": ("Air combat", "in air combat"),
    "flak": ("Fire from the ground", "by fire from the ground"),
}
_DEFENCES = {
    "trench": "The target lay in a trench",
    "hidden": "The target lay hidden",
    "defending": "The target stood ready to defend the hex",
    "breaking off": "The target was drawing back out of the fight",
    "own fort": "The target stood in a fort of its side",
    "card": "The target's own armour or toughness, from its card",
}
_SHELTERS = {"trench": "had the shelter of trenches", "own fort": "stood behind fortifications"}


def _working(event: Event) -> dict[str, str]:
    return dict(event.data.get("working", ()))


def _defences(event: Event) -> list[tuple[str, int]]:
    """From such as "3 = 1 card, +1 defending, +1 trench (K10)", or "1, from its card"."""
    words = _working(event).get("Defence", "").replace(", from its card", " card").rpartition(" = ")[2]
    return [(name.strip(), int(points)) for points, name in re.findall(r"([+-]?\d+) ([^,(]+)", words)]


def veiled(ground: Ground, event: Event, unseen: Mapping[str, str]) -> Event:
    """As the rules tell a whole side of fire from, or on, a unit that it cannot see."""
    data, text = event.data, event.text
    if data.get("unit") in unseen and data.get("from"):
        hidden = {"unit", "from", "working"}
        text = "An unseen enemy" + text.removeprefix(unseen[data["unit"]])
    elif data.get("target") in unseen and data["way"] == "indirect":
        hidden, verb = {"target", "loss", "defence", "chance", "working"}, VERBS["indirect"]
        firer = text.partition(f" {verb} {unseen[data['target']]}")[0]
        text = (
            f"{firer} {verb} {ground.board.describe(ground.grid.cell(str(event.hex)))}, with no result seen."
        )
    else:
        return event
    return event._replace(text=text, data={key: each for key, each in data.items() if key not in hidden})


def round_of(ground: Ground, event: Event) -> Round:
    data, cell = event.data, ground.grid.cell
    side, loss = data["side"], data.get("loss", 0)
    stage, means = _WAYS.get(data.get("way", ""), ("Attack on the crossing", ""))
    firer, target = ([data[key]] if key in data else [] for key in ("unit", "target"))
    places = {
        key: cell(at) for keys, at in ((firer, data.get("from")), (target, event.hex)) if at for key in keys
    }
    enemy, reasons = ground.enemy[side], [Reason(side, f"did most harm {means}", side, loss)] * bool(means)
    stopped = max(0, data.get("hits", 0) - loss)
    for name, points in _defences(event):
        if name in _SHELTERS:
            reasons.append(Reason(enemy, _SHELTERS[name], enemy, min(points, stopped)))
    if "out of supply" in _working(event).get("Dice", ""):
        reasons.append(Reason(side, "fired at half strength for want of supply", enemy, data.get("hits", 0)))
    losses = dict.fromkeys(target, loss)
    return Round(side, firer, target, stage, data["dice"], losses, places=places, reasons=reasons)


def causes(ground: Ground, known: TurnState, event: Event) -> list[Cause]:
    data, working = event.data, _working(event)
    if event.hex is None:
        return []
    side, enemy, cell = data["side"], ground.enemy[data["side"]], ground.grid.cell(event.hex)
    origin = [ground.grid.cell(data["from"])] if data.get("from") else []
    found = []
    if "Hits on" in working and "accuracy" in data:
        why = working["Hits on"].partition(": ")[2]
        aim = Cause(capital(why), f"hits on {data['accuracy']} or less", "", side, lines=[(*origin, cell)])
        if why.startswith("range"):
            aim = aim._replace(note="Accuracy falls with range.", helps=None)
        elif why == "a friend sees the target":
            eyes = [unit for unit in known.ground_units(side) if cell in sees(ground, unit)]
            if eyes := sorted(eyes, key=lambda unit: ground.grid.distance(unit.cell, cell))[:1]:
                aim = aim._replace(note=f"Seen by {eyes[0].name}.", hexes=[eyes[0].cell])
            aim = aim._replace(name="Observed fire")
        found.append(aim if origin else aim._replace(lines=(), hexes=aim.hexes or [cell]))
    elif "accuracy" in data:
        found.append(Cause("Unseen fire", f"hits on {data['accuracy']} or less", "", side, [cell]))
    for name, points in _defences(event):
        note = f"{_DEFENCES.get(name, 'The ground that the target stood on')}. Each point cancels a hit."
        label, helps = "The target’s card" if name == "card" else capital(name), enemy if points > 0 else side
        found.append(Cause(label, f"defence {points:+}", note, helps, [cell], of_ground=name != "card"))
    dice = working.get("Dice", "")
    for factor, what in re.findall(r"× (\S+) (?:for )?([^,(]+)", dice):
        name = "Weakened" if what == "strength" else capital(what.strip())
        helps = side if factor.replace(".", "").isdecimal() and float(factor) > 1 else enemy
        of_ground = "against" in what
        hexes = [cell] if of_ground else origin
        found.append(Cause(name, f"dice ×{factor}", "", helps, hexes, of_ground=of_ground))
    if "out of supply" in dice:
        found.append(_supply(ground, known, event, origin))
    return found


def _supply(ground: Ground, known: TurnState, event: Event, origin: list[int]) -> Cause:
    side, firer = event.data["side"], known.units.get(event.data.get("unit", ""))
    note = "The firer stood outside every supply zone (K22)."
    cause = Cause("Out of supply", "dice halved", note, ground.enemy[side], origin)
    formation = firer.formation if firer else None
    trains = [u for u in known.ground_units(side) if u.kind == "supply" and u.formation == formation]
    if not (trains and origin):
        return cause
    train = min(trains, key=lambda unit: ground.grid.distance(unit.cell, origin[0]))
    way, reach = ground.grid.line(train.cell, origin[0]), ground.params_of(firer or train).supply_radius
    note += f" From {train.name} it is {counted(len(way) - 1, 'hex')}, and supply reaches {reach}."
    return cause._replace(note=note, lines=[way[::-1]], blocked=way[reach + 1 : reach + 2])


def headlines(ground: Ground, events: Sequence[Event], units: Mapping[str, Any]) -> list[Headline]:
    found = []
    for side in ground.sides:
        if fallen := [e for e in events if e.kind == "destroyed" and e.data["side"] == side]:
            ids = [event.data["unit"] for event in fallen]
            names = [_fallen_name(event) for event in fallen]
            strength = sum(units[key].strength for key in ids if key in units)
            line = Headline(("destroyed",), "Destroyed:", fallen[0], "", 0.01, strength / 2)
            found.append(line._replace(side=side, names=listed(names)))
        routed = {
            event.data["unit"]: event
            for event in events
            if event.kind == "suppressed" or (event.data.get("rule") == "K18" and not event.data["passed"])
        }
        if fled := [unit for key in routed if (unit := units.get(key)) and unit.side == side]:
            text, who = "Suppressed, and about to flee:", listed(unit.name for unit in fled)
            if fled[1:] and all(unit.formation for unit in fled):
                text, who = f"{text} {len(fled)} units of", listed(unit.formation for unit in fled)
            share = sum(unit.strength for unit in fled) / 6
            found.append(Headline(("suppressed",), text, routed[fled[0].id], "", 0, share, side, who))
    for event in (event for event in events if event.kind == "morale"):
        shaken = event.data["side"], event.data["formation"]
        left = sum(unit.strength for unit in units.values() if (unit.side, unit.formation) == shaken)
        found.append(Headline(("morale",), event.text, event, "", 0.03, left))
    return found


def _fallen_name(event: Event) -> str:
    """An enemy aircraft is known by name from this text alone. Older saves say "… is destroyed"."""
    return re.sub(r"^Destroyed: |( is destroyed)?(, for \d+ points?)?\.$", "", event.text)
