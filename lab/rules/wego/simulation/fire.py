"""The phases of ground fire, with K6 and K7 against crossings."""

from collections.abc import Iterable

from lab.engine.dice import Dice
from lab.engine.sightings import in_sight
from lab.engine.state import Report
from lab.rules.wego.simulation.fog import reveal
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.scoring import damage_crossing
from lab.rules.wego.simulation.shells import spend_shells
from lab.rules.wego.simulation.shots import FireMode, Shot, aim, best_shot, dice_of, dice_words, reach
from lab.rules.wego.simulation.state import TurnState, Unit
from lab.rules.wego.simulation.volley import TWO_DICE, throw, volley
from lab.scenario.setting import UMPIRE


def enemies_seen(state: TurnState, firer: Unit, there: Iterable[Unit]) -> list[Unit]:
    return [u for u in there if u.side != firer.side and in_sight(state.sightings, firer.side, u.id)]


def shot_at_hex(
    ground: Ground, state: TurnState, mode: FireMode, firer: Unit, cell: int, there: Iterable[Unit]
) -> Shot | None:
    """At the best target in sight among those `there`. Guns and aircraft that see none fire blind."""
    shot = best_shot(ground, mode, firer, enemies_seen(state, firer, there))
    return shot or (None if mode in ("fire", "suppress", "assault") else aim(ground, mode, firer, None, cell))


def ordered_shots(ground: Ground, state: TurnState, order: str, mode: FireMode) -> list[Shot]:
    aims = [(unit, unit.target) for unit in state.ordered_to(order) if unit.target is not None]
    stacks = state.stacks_at({cell for _, cell in aims})
    return [s for unit, cell in aims if (s := shot_at_hex(ground, state, mode, unit, cell, stacks[cell]))]


def suppressive_fire(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    return volley(ground, state, dice, ordered_shots(ground, state, "suppress", "suppress"))


def direct_and_indirect_fire(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    shots = ordered_shots(ground, state, "fire", "fire") + ordered_shots(ground, state, "bombard", "indirect")
    reports = attack_crossings(ground, state, dice, state.ordered_to("shell_crossing"))
    return reports + volley(ground, state, dice, shots)


def crossing_shot(ground: Ground, gun: Unit, key: str) -> Shot | None:
    """K7: direct fire on a crossing, if the gun can reach either end of it."""
    ends = [cell for cell in ground.crossings[key][0] if gun.at is not None and cell in reach(ground, gun)]
    if not ends:
        return None
    cell, card = min(ends, key=lambda end: ground.grid.distance(gun.cell, end)), ground.card(gun)
    count = dice_of(ground, gun, card.soft)
    accuracy, defence = (
        card.accuracy[ground.grid.distance(gun.cell, cell) - 1],
        ground.params.crossing_defence,
    )
    return Shot("fire", gun, None, cell, count, accuracy, defence)


def bombing_hits(ground: Ground, order: str, thrown: list[int]) -> bool:
    """K6: two dice, summed or, in the variant, each read alone."""
    return (sum if ground.params.bombing_dice == "summed" else min)(thrown) <= bombing_limit(ground, order)


def bombing_limit(ground: Ground, order: str) -> int:
    return ground.params.low_bombing if order == "bomb_low" else ground.params.high_bombing


def bombing_chance(ground: Ground, order: str) -> float:
    limit = bombing_limit(ground, order)
    return TWO_DICE[limit] if ground.params.bombing_dice == "summed" else 1 - (1 - min(limit, 6) / 6) ** 2


def bombing_damage(ground: Ground) -> int:
    params = ground.params
    return min(params.bombing_damage or params.crossing_strength, params.crossing_strength)


def bombing_effect(ground: Ground) -> str:
    params = ground.params
    mended = f"; infantry or cavalry defending there mend {params.crossing_repair} a turn"
    damage = f"Takes {bombing_damage(ground)} of the crossing's {params.crossing_strength} strength"
    return f"{damage}{mended * bool(params.crossing_repair)} (ours)"


def attack_crossings(ground: Ground, state: TurnState, dice: Dice, attackers: list[Unit]) -> list[Report]:
    reports, damage = [], dict.fromkeys(ground.crossings, 0)
    for unit in attackers:
        key = None if unit.target is None else ground.enemy_crossing(state, unit.side, unit.target)
        if key is None:
            continue
        reveal(state, unit.id)
        spend_shells(ground, state, unit)
        if shot := crossing_shot(ground, unit, key):
            state.change(unit.id, fired=state.time)
            thrown, chance = throw(dice, state.time, "K7", unit, shot.dice), shot.chance
            working = [
                ["Dice", dice_words(ground, unit, ground.card(unit).soft, "a crossing")],
                ["Hits on", f"{shot.accuracy} or less (K7)"],
                ["Defence", str(shot.defence)],
            ]
            loss = max(0, sum(die <= shot.accuracy for die in thrown) - shot.defence)
        else:
            reading = "summed" if ground.params.bombing_dice == "summed" else "on either die"
            thrown, chance = throw(dice, state.time, "K6", unit, 2), bombing_chance(ground, unit.order)
            working = [["Hits on", f"{bombing_limit(ground, unit.order)} or less, {reading} (K6)"]]
            if ground.params.bombing_damage:
                working.append(["A hit", bombing_effect(ground)])
            loss = bombing_damage(ground) * bombing_hits(ground, unit.order, thrown)
        damage[key] += loss
        data = {
            "side": unit.side,
            "dice": thrown,
            "loss": loss,
            "chance": round(chance, 4),
            "working": working,
        }
        rest = f"attacked the {ground.crossing_name(key)}: {'a hit' if loss else 'no effect'}."
        origin = {"unit": unit.id, "from": None if unit.at is None else ground.grid.label(unit.at)}
        told = ground.report(
            state.time, "fire", f"{unit.name} {rest}", unit.target, ground.sides, **data, **origin
        )
        enemy = ground.enemy[unit.side]
        if shot or unit.at is None or in_sight(state.sightings, enemy, unit.id):
            reports.append(told)
        else:
            felt = ground.news(state.time, "fire", f"An unseen enemy {rest}", unit.target, enemy, **data)
            reports += [told._replace(to=(unit.side, UMPIRE)), felt]
    return reports + [
        r for key, hits in sorted(damage.items()) if hits for r in damage_crossing(ground, state, key, hits)
    ]
