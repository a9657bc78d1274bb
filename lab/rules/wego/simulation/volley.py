"""Throwing shots whose losses are simultaneous, and telling each side what it may know of them."""

from collections.abc import Iterable
from typing import Any

from lab.base.words import counted
from lab.engine.battlefield import UNTOLD
from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Event, Report
from lab.rules.wego.simulation.cards import GUNS
from lab.rules.wego.simulation.fog import release, replace_advance, reveal
from lab.rules.wego.simulation.formation_morale import count_loss
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.scoring import count_kill
from lab.rules.wego.simulation.shells import FREE_MODES, spend_shells
from lab.rules.wego.simulation.shots import DIRECT, Shot, defence_total, working
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.scenario.setting import UMPIRE

VERBS = {
    "fire": "fired on",
    "sector": "opened sector fire on",
    "suppress": "laid suppressive fire on",
    "assault": "fought hand to hand with",
    "indirect": "shelled",
    "strike_low": "struck low at",
    "strike_high": "bombed",
    "dogfight": "fought in the air with",
    "flak": "fired up at",
}
# The chance that two dice sum to at most 0, 1, 2 and so on.
TWO_DICE = [sum(a + b <= most for a in range(1, 7) for b in range(1, 7)) / 36 for most in range(13)]


def throw(dice: Dice, time: int, rule: str, unit: Unit, count: int, *more: str) -> list[int]:
    return [dice.roll(6, time, rule, unit.id, *more, draw=draw) for draw in range(count)]


def volley(ground: Ground, state: TurnState, dice: Dice, shots: Iterable[Shot]) -> list[Report]:
    reports: list[Report] = []
    losses: dict[str, int] = {}
    fired = list(shots)
    for shot in fired:
        # An aircraft can meet several others, and a gun can fire up at several, in one turn.
        foe = [shot.target.id] if shot.target and shot.mode in ("dogfight", "flak") else []
        thrown = throw(dice, state.time, shot.mode, shot.firer, shot.dice, *foe)
        hits = len([die for die in thrown if die <= shot.accuracy])
        victim = shot.target or _unseen_victim(ground, state, dice, shot)
        defence = shot.defence if shot.target or not victim else defence_total(ground, victim)
        loss = 0 if shot.mode == "suppress" or not victim else min(max(0, hits - defence), victim.strength)
        if victim and (loss or (hits and shot.mode == "suppress")):
            losses[victim.id] = losses.get(victim.id, 0) + loss
        reports += (
            [UNTOLD] if ground.setting.quiet else _reports(ground, state, shot, thrown, hits, victim, loss)
        )
    for shot in fired:
        reveal(state, shot.firer.id)
        if shot.firer.kind in GUNS and shot.mode not in FREE_MODES:
            spend_shells(ground, state, shot.firer)
        if shot.mode in DIRECT:
            state.change(shot.firer.id, fired=state.time)
        if shot.target and shot.target.advance:
            reports += release(ground, state, shot.target, [shot.firer])
    return reports + _take_losses(ground, state, losses)


def _unseen_victim(ground: Ground, state: TurnState, dice: Dice, shot: Shot) -> Unit | None:
    there = sorted([u for u in state.units.values() if u.at == shot.at and u.side != shot.firer.side])
    return there[dice.roll(len(there), state.time, "blind", shot.firer.id) - 1] if there else None


def _take_losses(ground: Ground, state: TurnState, losses: dict[str, int]) -> list[Report]:
    reports, fallen = [], []
    for unit_id, loss in sorted(losses.items()):
        unit = state.change(unit_id, strength=state.units[unit_id].strength - loss, shaken=True)
        if unit.at is not None:
            state.tally(unit.side, "lost", loss + min(0, unit.strength))
            count_loss(state, unit, loss + min(0, unit.strength))
        if unit.strength <= 0:
            fallen.append(state.units.pop(unit_id))
    for unit in fallen:
        enemy, points = ground.enemy[unit.side], count_kill(ground, state, unit)
        witnessed = unit.at is None or in_sight(state.sightings, enemy, unit.id)
        text = f"Destroyed: {unit.name}" + f", for {counted(points, 'point')}" * bool(points) + "."
        to = ground.sides if witnessed else (unit.side,)
        reports.append(
            ground.report(state.time, "destroyed", text, unit.at, to, unit=unit.id, side=unit.side)
        )
        if unit.advance:
            reports += replace_advance(ground, state, unit)
    return reports


def _reports(
    ground: Ground, state: TurnState, shot: Shot, thrown: list[int], hits: int, victim: Unit | None, loss: int
) -> list[Report]:
    """One event if both sides see all of it, and otherwise one for each with only its part."""
    firer, places = shot.firer, ground.places
    sees_firer = (
        shot.mode in DIRECT
        or firer.at is None
        or in_sight(state.sightings, ground.enemy[firer.side], firer.id)
    )

    label = None if shot.at is None else ground.labels[shot.at]

    def told(knows_firer: bool, knows_result: bool, to: tuple[str, ...]) -> Report:
        data: dict[str, Any] = {
            "way": shot.mode,
            "side": firer.side,
            "dice": thrown,
            "accuracy": shot.accuracy,
            "hits": hits,
        }
        who = firer.name if knows_firer else "An unseen enemy"
        where = f" at {places[shot.at]}" if shot.at is not None else ""
        if knows_firer:
            data["unit"], data["working"] = firer.id, working(ground, shot)
            data["from"] = None if firer.at is None else ground.labels[firer.at]
        if knows_result and victim:
            data["target"], data["loss"] = victim.id, loss
            result = (
                f"{loss} strength lost"
                if loss
                else "a test of fortitude follows"
                if hits and shot.mode == "suppress"
                else "no effect"
            )
            text = f"{who} {VERBS[shot.mode]} {victim.name}{where}: {result}."
        else:
            text = f"{who} {VERBS[shot.mode]} {places[shot.at or 0]}, with no result seen."
        if shot.target:
            data["defence"], data["chance"] = shot.defence, round(shot.chance, 4)
        return Report(Event(state.time, "fire", text, data, label, state.phase), to)

    if shot.target and sees_firer:
        return [told(True, True, (*ground.sides, UMPIRE))]
    reports = [told(True, shot.target is not None, (firer.side,)), told(True, True, (UMPIRE,))]
    return reports + ([told(sees_firer, True, (victim.side,))] if victim else [])
